"""Read and change how a workspace's memory engine classifies and forgets."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet

from classifier import Engine, RuleError, Rules
from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import Conflict, Invalid
from guard.policy import judges
from guard.policy.decay import Decay
from guard.policy.models import EngineSettings
from guard.screening.classes import restricted
from guard.sql.queries import prepared
from guard.workspaces.access import Caller


@dataclass(frozen=True)
class Tuning:
    revision: int
    decay: Decay
    rules: str
    ask_llm: bool


def current(workspace_id: UUID) -> Tuning:
    return _read(next(iter(_stored(workspace_id)), None) or EngineSettings())


@prepared
def _stored(workspace_id: UUID) -> QuerySet[EngineSettings]:
    return EngineSettings.objects.filter(workspace_id=workspace_id)


def engine(workspace_id: UUID) -> Engine:
    """The workspace's classifier, for one request or one chunk of writes."""
    tuning = current(workspace_id)
    consult = judges.consultant(workspace_id) if tuning.ask_llm else None
    return Engine(settings.MEMGUARD_ENCODER_DIR, Rules.from_yaml(tuning.rules), consult)


def confined(engine: Engine, classes: Iterable[str]) -> Engine:
    """The classifier for a text of these classes. No LLM has a grant, or a subject's consent."""
    return replace(engine, consult=None) if restricted(classes) else engine


def draft_engine(rules: str) -> Engine:
    """A classifier with rules that are not saved yet."""
    try:
        return Engine(settings.MEMGUARD_ENCODER_DIR, Rules.from_yaml(rules))
    except RuleError as error:
        raise Invalid("rules", str(error)) from None


def set_decay(caller: Caller, decay: Decay, based_on: int | None = None) -> Tuning:
    return _change(caller, based_on, decay=decay.to_document())


def set_rules(caller: Caller, rules: str, *, ask_llm: bool, based_on: int | None = None) -> Tuning:
    draft_engine(rules)
    return _change(caller, based_on, rules=rules, ask_llm=ask_llm)


def _change(caller: Caller, based_on: int | None, **changes: Any) -> Tuning:
    """`based_on` is the revision that the author saw, so that two admins cannot overwrite each other."""
    caller.require_every_subject()
    with audited(caller.actor) as journal:
        stored, _ = EngineSettings.objects.select_for_update().get_or_create(workspace_id=caller.workspace_id)
        if based_on is not None and based_on != stored.revision:
            raise Conflict(
                "settings_changed", "Someone changed the settings in the meantime. Load them again."
            )
        for name, value in changes.items():
            setattr(stored, name, value)
        stored.revision += 1
        stored.save()
        journal.add(Action.ENGINE_SET, revision=stored.revision, changed=list(changes))
    return _read(stored)


def _read(stored: EngineSettings) -> Tuning:
    return Tuning(stored.revision, Decay.from_document(stored.decay), stored.rules, stored.ask_llm)
