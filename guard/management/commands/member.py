from guard.management.base import Options, Subcommands
from guard.workspaces import members
from guard.workspaces.models import MEMBER_ROLES, Member, Role


class Command(Subcommands):
    help = "Manage the people who sign in to the console."

    def add_subcommands(self) -> None:
        for run in (self.add, self.role):
            parser = self.subcommand(run)
            parser.add_argument("username")
            parser.add_argument("--role", required=True, choices=[role.value for role in MEMBER_ROLES])
        self.subcommand(self.remove).add_argument("username")
        self.subcommand(self.list_)
        self.subcommand(self.password, in_workspace=False).add_argument("username")

    def add(self, options: Options) -> None:
        """Add a member. For a new account, print its generated password."""
        member, password = members.add(self.operator(options), options["username"], Role(options["role"]))
        self.tell(f"Added {member.user.username} as {member.role}.")
        if password:
            self.stdout.write(password)

    def role(self, options: Options) -> None:
        """Change a member's role."""
        members.set_role(self.operator(options), options["username"], Role(options["role"]))

    def remove(self, options: Options) -> None:
        """Remove a member from a workspace."""
        members.remove(self.operator(options), options["username"])

    def list_(self, options: Options) -> None:
        """List a workspace's members."""
        rows = Member.objects.filter(workspace_id=self.operator(options).workspace_id).order_by(
            "user__username"
        )
        self.table(["USERNAME", "ROLE"], rows.values_list("user__username", "role"))

    def password(self, options: Options) -> None:
        """Give an account a new password, print it, and sign the account out everywhere."""
        self.stdout.write(members.reset_password(options["username"]))
