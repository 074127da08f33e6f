"""Search the log: the chain's events, and the receipts of reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.db.models.lookups import In

from guard.audit.actions import Action
from guard.audit.categories import Category, actions_in, category_of, label_of
from guard.audit.journal import ActorKind
from guard.audit.models import Event
from guard.conversations.models import Receipt
from guard.errors import Invalid
from guard.reports import periods
from guard.screening import references
from guard.screening.vocabulary import Verdict
from guard.workspaces import members
from guard.workspaces.access import Caller
from guard.workspaces.models import ApiKey, User

MAX_WORDS = 8
HOLDING = [verdict.value for verdict in Verdict if verdict.holds]

Record = dict[str, Any]


@dataclass(frozen=True)
class Search:
    category: str = ""
    action: str = ""
    # Part of a member's or a key's name.
    actor: str = ""
    target_id: UUID | None = None
    # Named anywhere in the entry.
    object_id: UUID | None = None
    since: str = ""
    until: str = ""
    time_zone: str = ""
    q: str = ""
    # An event's number.
    after: int = 0


def events(caller: Caller, search: Search) -> QuerySet[Event]:
    caller.require_every_subject()
    rows = Event.objects.filter(_within(search, "at"), workspace_id=caller.workspace_id)
    rows = rows.alias(facts=Cast("data", TextField()))
    if search.after:
        rows = rows.filter(number__gt=search.after)
    if search.category:
        rows = rows.filter(action__in=actions_in(search.category))
    if search.action:
        rows = rows.filter(action=search.action)
    if search.actor:
        rows = rows.filter(_done_by(caller, search.actor))
    if search.target_id:
        rows = rows.filter(target_id=search.target_id)
    if id_ := search.object_id:
        rows = rows.filter(Q(target_id=id_) | Q(actor_id=id_) | Q(facts__contains=str(id_)))
    for word in _words(search):
        labelled = [action for action, label in Action.choices if word.lower() in str(label).lower()]
        rows = rows.filter(
            Q(action__icontains=word)
            | Q(action__in=labelled)
            | Q(facts__icontains=word)
            | Q(target_id__istartswith=word)
            | _named(caller, "target_id", word)
            | _done_by(caller, word)
        )
    return rows


def reads(caller: Caller, search: Search) -> QuerySet[Receipt]:
    """Subjects and conversations are neither shown nor searched: an auditor may not learn them."""
    caller.require_every_subject()
    rows = Receipt.objects.filter(_within(search, "created_at"), workspace_id=caller.workspace_id)
    if search.after:
        raise Invalid("after", "Reads have no numbers. Use since.")
    if search.action:
        return rows.none()
    if search.actor:
        rows = rows.filter(credential__name__icontains=search.actor)
    for id_ in filter(None, (search.target_id, search.object_id)):
        handed_out = Q(memory_ids__contains=[id_]) | Q(skill_ids__contains=[id_])
        rows = rows.filter(handed_out | Q(id=id_) | Q(credential_id=id_))
    rows = rows.alias(memories=Cast("memory_ids", TextField()), skills=Cast("skill_ids", TextField()))
    for word in _words(search):
        rows = rows.filter(
            Q(kind__icontains=word)
            | Q(credential__name__icontains=word)
            | Q(id__istartswith=word)
            | Q(memories__icontains=word)
            | Q(skills__icontains=word)
        )
    return rows


def event_records(workspace_id: UUID, found: Sequence[Event]) -> list[Record]:
    names = members.names(workspace_id, (id_ for event in found for id_ in (event.actor_id, event.target_id)))
    return [
        {
            "number": event.number,
            "at": event.at,
            "category": category_of(event.action).value,
            "action": event.action,
            "description": label_of(event.action),
            "actor_kind": event.actor_kind,
            "actor_id": event.actor_id,
            "actor_name": names.get(event.actor_id, event.actor_kind),
            "target_id": event.target_id,
            "target_name": names.get(event.target_id),
            "facts": event.data,
            "references": references_of(event.data),
            "digest": event.digest,
        }
        for event in found
    ]


def read_records(workspace_id: UUID, found: Sequence[Receipt]) -> list[Record]:
    names = members.names(workspace_id, (receipt.credential_id for receipt in found))
    return [
        {
            "id": receipt.id,
            "at": receipt.created_at,
            "category": Category.READS.value,
            "action": f"read.{receipt.kind}",
            "actor_id": receipt.credential_id,
            "actor_name": names.get(receipt.credential_id),
            "memory_ids": receipt.memory_ids,
            "skill_ids": receipt.skill_ids,
        }
        for receipt in found
    ]


def references_of(facts: Record) -> list[str]:
    """A claim that its source had the right to make is no sign of poisoning."""
    if "verdict" in facts and not (facts["verdict"] in HOLDING or facts.get("observed_verdict") in HOLDING):
        return []
    return references.ids_of(facts.get("reasons") or ())


def _within(search: Search, field: str) -> Q:
    zone = periods.zone_named(search.time_zone)
    start = periods.bound(search.since, zone) if search.since else None
    end = periods.bound(search.until, zone, is_end=True) if search.until else None
    if start and end and start >= end:
        raise Invalid("period", "The period ends before it starts.")
    return Q(**{f"{field}__{test}": moment for test, moment in (("gte", start), ("lt", end)) if moment})


def _words(search: Search) -> list[str]:
    if len(words := search.q.split()) > MAX_WORDS:
        raise Invalid("q", f"Search for at most {MAX_WORDS} words.")
    return words


def _done_by(caller: Caller, name: str) -> Q:
    # The server settles a write, on behalf of the key that sent it.
    senders = _keys(caller, name).annotate(text=Cast("id", TextField())).values("text")
    found = _named(caller, "actor_id", name) | Q(In(KT("data__key_id"), senders))
    return found | Q(actor_kind=name.lower()) if name.lower() in set(ActorKind) else found


def _named(caller: Caller, field: str, name: str) -> Q:
    people = User.objects.filter(username__icontains=name)
    return Q(**{f"{field}__in": _keys(caller, name).values("id")}) | Q(
        **{f"{field}__in": people.values("id")}
    )


def _keys(caller: Caller, name: str) -> QuerySet[ApiKey]:
    return ApiKey.objects.filter(workspace_id=caller.workspace_id, name__icontains=name)
