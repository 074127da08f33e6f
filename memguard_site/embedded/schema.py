"""Compare the migrations' files with the database's record. It spares most starts a boot of Django."""

import ast
from collections.abc import Set
from importlib.resources import files
from pathlib import Path

from memguard_site.embedded.errors import StartError
from memguard_site.home import Home

# An app and a name.
Migration = tuple[str, str]

# The libraries' apps that are installed and have migrations.
LIBRARY_APPS = {
    "django": ("contrib/auth", "contrib/contenttypes", "contrib/sessions"),
    "allauth": ("account",),
}


def shipped() -> dict[Migration, set[Migration]]:
    """Each migration on disk, with those that it replaces."""
    borrowed = (_folder(package) / app for package, apps in LIBRARY_APPS.items() for app in apps)
    apps = [*_folder("guard").iterdir(), *borrowed]
    return {
        (app.name, file.stem): _replaced_by(file) for app in apps for file in app.glob("migrations/[!_]*.py")
    }


def pending(applied: Set[Migration]) -> set[Migration]:
    """As for Django, a squashed migration is applied when all that it replaces are."""
    return {step for one, replaced in shipped().items() for step in replaced or {one}} - applied


def unknown(applied: Set[Migration]) -> set[Migration]:
    on_disk = shipped()
    return set(applied).difference(on_disk, *on_disk.values())


def require_known(applied: Set[Migration]) -> None:
    if newer := unknown(applied):
        raise StartError(
            f"The database is newer than this MemGuard: it has the migration {named(newer)}. Upgrade "
            "MemGuard, or restore the backup from before the upgrade into an empty database."
        )
    on_disk = shipped()
    for replaced in on_disk.values():
        if replaced & applied and (missing := replaced - applied - on_disk.keys()):
            raise StartError(
                f"The database is older than the first format: it lacks the migration {named(missing)}. "
                "Start it once with commit 441e2dd, and then with this version."
            )


def needs_upgrade(home: Home) -> bool:
    """Raises StartError if it is this version that is behind."""
    # The client takes a third of a second to import.
    from memguard_site.embedded import connections

    applied = connections.applied_migrations(home)
    require_known(applied)
    return bool(pending(applied))


def named(migrations: Set[Migration]) -> str:
    first = ".".join(min(migrations))
    return first if len(migrations) == 1 else f"{first} and {len(migrations) - 1} more"


def _replaced_by(file: Path) -> set[Migration]:
    source = file.read_bytes()
    # The cheap test passes over most files, and fields of that name.
    for node in ast.walk(ast.parse(source)) if b"    replaces" in source else ():
        match node:
            case (
                ast.Assign(targets=[ast.Name(id="replaces")], value=value)
                | ast.AnnAssign(target=ast.Name(id="replaces"), value=ast.expr() as value)
            ):
                return {(app, name) for app, name in ast.literal_eval(value)}
    return set()


def _folder(package: str) -> Path:
    return Path(str(files(package)))
