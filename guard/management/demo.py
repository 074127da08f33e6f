"""Fill the demo workspace, through the same write path that an agent's request takes."""

from datetime import timedelta
from importlib.resources import files
from typing import Any
from uuid import UUID

import yaml
from django.db import transaction
from django.utils import timezone

from guard.conversations.models import Turn
from guard.conversations.recording import Message
from guard.intake import accepting, turns, waiting
from guard.memories import records
from guard.screening.skill import structured
from guard.screening.vocabulary import SourceClass
from guard.screening.write import Write
from guard.skills import submitting
from guard.workspaces import keys, spaces, tenants
from guard.workspaces.access import Caller
from guard.workspaces.models import Workspace

NAME = "demo"
SPACE = "finance-team"
WAIT_SECONDS = 60


def fill() -> None:
    """Do nothing if a workspace has the name already: it may be the user's own."""
    if Workspace.objects.filter(name=NAME).exists():
        return
    senders = _read("demo.yaml")
    # One transaction, so that an interrupted start leaves no half-filled demo.
    with transaction.atomic():
        operator = Caller.operator(tenants.create(NAME, is_demo=True))
        spaces.create(operator, SPACE)
        ids = [id_ for sender in senders for id_ in _send(operator, sender)]
        for sender in _read("demo_skills.yaml"):
            _teach(operator, sender)
    waiting.wait_for(records.pending(ids), WAIT_SECONDS)


def _read(name: str) -> Any:
    return yaml.safe_load(files("guard.management").joinpath(name).read_bytes())


def _teach(operator: Caller, sender: dict[str, Any]) -> None:
    source_class = SourceClass(sender["source_class"])
    key, _ = keys.create(operator, keys.KeyRequest(sender["key_name"], source_class))
    for form in sender["skills"]:
        submitting.submit(Caller.of_key(key), submitting.Submission(structured.convert(**form), source_class))


def _send(operator: Caller, sender: dict[str, Any]) -> list[UUID]:
    source_class = SourceClass(sender["source_class"])
    key, _ = keys.create(operator, keys.KeyRequest(sender["key_name"], source_class))
    caller = Caller.of_key(key)
    if any("space" in write for write in sender["writes"]):
        spaces.grant(operator, spaces.get(operator, SPACE), key.id, spaces.Access.WRITE)
    for talk in sender.get("conversations", []):
        messages = [Message(**turn | {"role": Turn.Role(turn["role"])}) for turn in talk["turns"]]
        turns.accept(caller, turns.prepare(caller, talk["subject"], talk["id"], messages))
    submissions = [
        accepting.Submission(
            subject,
            Write(write["content"], source_class, write.get("key", ""), write.get("source", "")),
            write.get("conversation", ""),
            space=write.get("space", ""),
            stated_at=timezone.now() - timedelta(days=write.get("days_ago", 0)),
        )
        for write in sender["writes"]
        for subject in write["subjects"]
    ]
    return accepting.accept(caller, accepting.prepare(caller, submissions))
