from guard.management.base import Options, Subcommands
from guard.workspaces import members, tenants
from guard.workspaces.access import Caller
from guard.workspaces.models import Role, User, Workspace


class Command(Subcommands):
    help = "Create and list workspaces."

    def add_subcommands(self) -> None:
        self.subcommand(self.create, in_workspace=False).add_argument("name", metavar="NAME")
        self.subcommand(self.list_, in_workspace=False)

    def create(self, options: Options) -> None:
        """Create a workspace. The server's own admins (its superusers) become its admins."""
        workspace = tenants.create(options["name"])
        for user in User.objects.filter(is_superuser=True, is_active=True):
            members.add(Caller.operator(workspace), user.username, Role.ADMIN)
        self.tell(f"Created the workspace {workspace.name}.")

    def list_(self, options: Options) -> None:
        """List the workspaces."""
        workspaces = Workspace.objects.order_by("name")
        self.table(
            ["NAME", "ID", "CREATED"], ((w.name, w.id, f"{w.created_at:%Y-%m-%d}") for w in workspaces)
        )
