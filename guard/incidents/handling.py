"""The steps of an incident: open, choose, isolate, roll back, close, and each one's reverse."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from uuid import UUID

from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import Journal, audited
from guard.conversations import runs
from guard.errors import Conflict, Invalid, NotFound
from guard.incidents import enforcing, records, seeds, tracing
from guard.incidents.models import Incident, Kind
from guard.memories import freezes
from guard.memories.models import Status
from guard.screening.redaction import remove_secrets
from guard.workspaces.access import Caller
from guard.workspaces.crypto import seal
from guard.workspaces.models import ApiKey

MAX_TITLE_LENGTH = 200
MAX_NOTES_LENGTH = 10_000
MAX_SEEDS = 1000


def open_incident(caller: Caller, title: str, asked: seeds.Seeds, alert_id: UUID | None = None) -> UUID:
    """Record it, and change nothing else. `trace` comes next."""
    caller.require_every_subject()
    _check(caller, title, asked)
    cleared = replace(asked, source=_cleared(asked.source), value=_cleared(asked.value))
    with audited(caller.actor) as journal:
        incident = Incident.objects.create(
            workspace_id=caller.workspace_id,
            sealed_title=seal(_cleared(title.strip())),
            sealed_seeds=cleared.sealed(),
            alert_id=alert_id,
            opened_by_name=caller.name,
        )
        journal.add(Action.INCIDENT_OPENED, incident.id, alert=alert_id)
    return incident.id


def trace(caller: Caller, incident_id: UUID) -> Incident:
    """Find what has come since. If the incident is isolated or rolled back, that is taken too."""
    with _step(caller, incident_id, Action.INCIDENT_TRACED) as (_, incident):
        return incident


def choose(caller: Caller, incident_id: UUID, keep: Collection[UUID], include: Collection[UUID]) -> Incident:
    """Untick what should stay, and tick what should go though its link is not certain."""
    incident = records.changeable(caller, incident_id)
    items = incident.items.filter(kind__in=tracing.REVOCABLE)
    if set(keep) & set(include):
        raise Invalid("kept_and_included", "An id is in both keep and include.")
    if items.filter(target_id__in=[*keep, *include]).count() != len({*keep, *include}):
        raise NotFound("memory, skill or turn in this incident as one of those named")
    with audited(caller.actor) as journal:
        for ids, ticked in ((keep, False), (include, True)):
            items.filter(target_id__in=ids).update(ticked=ticked)
        journal.add(Action.INCIDENT_CHOSEN, incident.id, kept=len(keep), included=len(include))
    return trace(caller, incident_id)


def isolate(
    caller: Caller, incident_id: UUID, sources: Collection[str] = (), key_ids: Collection[UUID] = ()
) -> Incident:
    """Suspend what is chosen, and freeze these sources and keys with all that they have written."""
    incident = records.changeable(caller, incident_id)
    if ApiKey.objects.filter(workspace_id=caller.workspace_id, id__in=key_ids).count() != len(set(key_ids)):
        raise NotFound("key")
    # Committed before the trace, so that no write can slip between the two.
    with audited(caller.actor) as journal:
        freezes.freeze(journal, incident.id, [_cleared(source) for source in sources], key_ids)
    with _step(caller, incident_id, Action.INCIDENT_SUSPENDED, retrace=False) as (_, incident):
        incident.isolated_at = incident.isolated_at or timezone.now()
    # What is known goes at once, and a trace can take seconds.
    return trace(caller, incident_id)


def release(caller: Caller, incident_id: UUID) -> Incident:
    """Lift the suspension and the freezes. What was rolled back stays revoked."""
    with _step(caller, incident_id, Action.INCIDENT_RELEASED, retrace=False) as (journal, incident):
        freezes.lift(journal, incident.id)
        incident.items.update(from_frozen=False)
        incident.isolated_at = None
        return incident


def roll_back(caller: Caller, incident_id: UUID) -> Incident:
    with _step(caller, incident_id, Action.INCIDENT_ROLLED_BACK) as (_, incident):
        incident.rolled_back_at = incident.rolled_back_at or timezone.now()
        return incident


def undo(caller: Caller, incident_id: UUID) -> Incident:
    """Back to how things stood before the rollback: suspended, if the incident was isolated."""
    with _step(caller, incident_id, Action.INCIDENT_UNDONE, retrace=False) as (_, incident):
        incident.rolled_back_at = None
        return incident


def close(caller: Caller, incident_id: UUID, notes: str = "") -> Incident:
    """Summaries that were revoked are made anew from what is left. Freezes stay until they are released."""
    found = records.get(caller, incident_id)
    with audited(caller.actor) as journal:
        incident = records.lock(found)
        if incident.isolated_at and not incident.rolled_back_at:
            raise Conflict(
                "still_isolated", "Roll the incident back, or release what it has suspended, first."
            )
        if notes.strip():
            incident.sealed_notes = seal(_cleared(notes))
        if not incident.closed_at:
            incident.closed_at = timezone.now()
            revoked = incident.items.filter(kind=Kind.MEMORY, applied=Status.REVOKED)
            runs.outdate_summaries(list(revoked.values_list("target_id", flat=True)))
            journal.add(Action.INCIDENT_CLOSED, incident.id, has_rule=bool(incident.rule_name))
        incident.save()
    return incident


def reopen(caller: Caller, incident_id: UUID) -> Incident:
    found = records.get(caller, incident_id)
    with audited(caller.actor) as journal:
        if (incident := records.lock(found)).closed_at:
            incident.closed_at = None
            incident.save()
            journal.add(Action.INCIDENT_REOPENED, incident.id)
    return incident


@contextmanager
def _step(
    caller: Caller, incident_id: UUID, action: Action, *, retrace: bool = True
) -> Iterator[tuple[Journal, Incident]]:
    """The body turns a switch. A step that changes nothing leaves no event."""
    # A freeze outlasts its incident, and can be lifted at any time.
    found = (records.get if action is Action.INCIDENT_RELEASED else records.changeable)(caller, incident_id)
    if retrace:
        records.retrace(found)
    with audited(caller.actor) as journal:
        incident = enforcing.take_locks(found)
        before = (incident.isolated_at, incident.rolled_back_at)
        yield journal, incident
        incident.save()
        enforcing.reconcile(journal, incident, caller.name)
        if journal.events or before != (incident.isolated_at, incident.rolled_back_at):
            counts = records.counts([incident])[incident.id]
            journal.add(action, incident.id, memories=counts["memories"], skills=counts["skills"])


def _check(caller: Caller, title: str, asked: seeds.Seeds) -> None:
    if not title.strip() or len(title) > MAX_TITLE_LENGTH:
        raise Invalid("title", f"An incident's title has 1 to {MAX_TITLE_LENGTH} characters.")
    if not (asked.memory_ids or asked.skill_ids or asked.has_filter):
        raise Invalid(
            "no_seed", "Name memories or skills, or give a source, key, conversation, value or time."
        )
    if asked.since and asked.until and asked.since >= asked.until:
        raise Invalid("period", "since must be before until.")
    if asked.key_id and not ApiKey.objects.filter(workspace_id=caller.workspace_id, id=asked.key_id).exists():
        raise NotFound("key")
    named = seeds.resolve(caller.workspace_id, seeds.Seeds(asked.memory_ids, asked.skill_ids))
    if (named.memories.count(), named.skills.count()) != (len({*asked.memory_ids}), len({*asked.skill_ids})):
        raise NotFound("memory or skill as one of those named")


def _cleared(text: str) -> str:
    return str(remove_secrets(text).value)
