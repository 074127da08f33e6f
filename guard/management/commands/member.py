from uuid import UUID

from guard.management.base import Options, Subcommands, add_class_option
from guard.workspaces import invitations, members
from guard.workspaces.models import MEMBER_ROLES, Member, Role


class Command(Subcommands):
    help = "Manage the people who sign in to the console."

    def add_subcommands(self) -> None:
        add, role, classes = (self.subcommand(run) for run in (self.add, self.role, self.classes))
        for parser in (add, role, classes):
            parser.add_argument("username")
        invite = self.subcommand(self.invite)
        invite.add_argument("--email", default="", help="also send the link to this address")
        invite.add_argument("--days", type=int, default=invitations.DEFAULT_DAYS, help="until it expires")
        self.subcommand(self.invitations)
        self.subcommand(self.uninvite).add_argument("id", type=UUID)
        for parser in (add, classes, invite):
            add_class_option(parser)
        for parser in (add, role, invite):
            parser.add_argument("--role", required=True, choices=[role.value for role in MEMBER_ROLES])
        self.subcommand(self.remove).add_argument("username")
        self.subcommand(self.list_)
        self.subcommand(self.password, in_workspace=False).add_argument("username")

    def add(self, options: Options) -> None:
        """Add a member. For a new account, print its generated password."""
        member, password = members.add(
            self.operator(options), options["username"], Role(options["role"]), options["classes"]
        )
        self.tell(f"Added {member.user.username} as {member.role}.")
        if password:
            self.stdout.write(password)

    def invite(self, options: Options) -> None:
        """Print a link with which one person can join."""
        offer = invitations.Offer(
            Role(options["role"]), options["email"], options["classes"], options["days"]
        )
        invitation, link = invitations.create(self.operator(options), offer)
        sent = invitations.deliver(invitation, link)
        self.tell(f"Sent to {offer.email}." if sent else "No e-mail was sent. Pass this link on.")
        self.stdout.write(link)

    def invitations(self, options: Options) -> None:
        """List the invitations that can still be accepted."""
        self.table(
            ["ID", "E-MAIL", "ROLE", "INVITED BY", "EXPIRES"],
            (
                (
                    one.id,
                    invitations.email_of(one),
                    one.role,
                    one.inviter_name,
                    f"{one.expires_at:%Y-%m-%d %H:%M}",
                )
                for one in invitations.pending(self.operator(options).workspace_id)
            ),
        )

    def uninvite(self, options: Options) -> None:
        """Revoke an invitation."""
        invitations.revoke(self.operator(options), options["id"])

    def role(self, options: Options) -> None:
        """Change a member's role."""
        members.set_role(self.operator(options), options["username"], Role(options["role"]))

    def classes(self, options: Options) -> None:
        """Set the classes of data that a member may read. With no --class they may read none."""
        members.set_classes(self.operator(options), options["username"], options["classes"])

    def remove(self, options: Options) -> None:
        """Remove a member from a workspace."""
        members.remove(self.operator(options), options["username"])

    def list_(self, options: Options) -> None:
        """List a workspace's members."""
        rows = Member.objects.filter(workspace_id=self.operator(options).workspace_id).order_by(
            "user__username"
        )
        found = rows.values_list("user__username", "role", "classes")
        self.table(
            ["USERNAME", "ROLE", "CLASSES"], ((name, role, ", ".join(own)) for name, role, own in found)
        )

    def password(self, options: Options) -> None:
        """Give an account a new password, print it, sign it out everywhere and forget its address."""
        self.stdout.write(members.reset_password(options["username"]))
