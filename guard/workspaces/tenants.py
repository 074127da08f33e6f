"""Create and find workspaces."""

import re

from django.db import IntegrityError, transaction

from guard.audit import chain
from guard.audit.actions import Action
from guard.audit.journal import record
from guard.errors import Conflict, Invalid, NotFound
from guard.workspaces.access import Caller
from guard.workspaces.models import Workspace

# A name is one segment of the console's addresses.
_NAME = re.compile(r"\w[\w .-]{0,62}(?<! )")


def create(name: str, *, is_demo: bool = False) -> Workspace:
    if not _NAME.fullmatch(name):
        raise Invalid(
            "workspace_name",
            "A workspace name starts with a letter or digit, and has up to 63 letters, digits, "
            "spaces, dots, hyphens and underscores.",
        )
    try:
        with transaction.atomic():
            workspace = Workspace.objects.create(name=name, is_demo=is_demo)
            chain.start(workspace.id)
            record(Caller.operator(workspace).actor, Action.WORKSPACE_CREATED, workspace.id)
    except IntegrityError:
        raise Conflict("workspace_exists", f"A workspace named {name} already exists.") from None
    return workspace


def named(name: str) -> Workspace:
    if workspace := Workspace.objects.filter(name=name).first():
        return workspace
    raise NotFound(f"workspace: {name}")
