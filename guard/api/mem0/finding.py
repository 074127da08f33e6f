"""Find the memories that a Mem0 id or filter names. An id is a series, so it outlasts an update."""

from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from itertools import islice
from operator import or_
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from guard.api.mem0 import filters, replies, scopes
from guard.api.mem0.filters import Condition, Filter
from guard.api.mem0.scopes import IDS, NO_USER, RUN, TAGS, USER
from guard.errors import Invalid, NotFound, Unavailable
from guard.intake import waiting
from guard.memories import records, vault
from guard.memories.models import Archival, Making, Memory, Status
from guard.workspaces.access import Caller
from guard.workspaces.clearance import open_to

MAX_EXAMINED = 50_000
CHUNK = 2000
STANDING = (Status.ACTIVE, Status.ARCHIVED)


def own(caller: Caller) -> QuerySet[Memory]:
    """Mem0 has no spaces, and its callers expect no summary that they did not add."""
    return records.known(caller).filter(space=None).exclude(making=Making.SUMMARY)


def versions(caller: Caller, name: str) -> QuerySet[Memory]:
    try:
        id_ = UUID(name)
    except ValueError:
        raise NotFound("memory") from None
    rows = own(caller)
    # A write that was held or pending has since become a version or a repeat of another memory.
    named = rows.filter(series=id_, duplicate_of=None).first() or rows.filter(id=id_).first()
    if named is None:
        raise NotFound("memory")
    return rows.filter(series=(named.duplicate_of or named).series, duplicate_of=None)


def latest(caller: Caller, name: str) -> Memory:
    """The version that is active, or else that last was, or else the newest."""
    rows = versions(caller, name)
    last_active = rows.exclude(activated_at=None).order_by(F("retired_at").desc(nulls_first=True))
    if (memory := last_active.first() or rows.order_by("sequence").last()) is None:
        raise NotFound("memory")
    return memory


def standing(caller: Caller, name: str) -> Memory:
    memory = latest(caller, name)
    if memory.status not in STANDING or memory.held:
        raise NotFound(f"memory in use: it is {memory.status}")
    return records.get(caller, memory.id)


def each_once(memories: Sequence[Memory]) -> None:
    if len({memory.series for memory in memories}) < len(memories):
        raise Invalid("invalid", "memories: The same memory is named twice.")


def require_few(rows: QuerySet[Memory]) -> None:
    if rows[MAX_EXAMINED:].exists():
        raise Invalid(
            "filter", f"filters: It would examine over {MAX_EXAMINED:,} memories. Name fewer users."
        )


def require_settled(caller: Caller, series: Collection[UUID], seconds: float) -> bool:
    """An update that settled after a deletion would undo it. Return whether one was pending."""
    pending = own(caller).filter(series__in=series, status=Status.PENDING)
    if not pending.exists():
        return False
    waiting.wait_for(pending, seconds)
    if pending.exists():
        raise Unavailable("update_pending", "An earlier update has no outcome yet. Try again.", retry_after=2)
    return True


def readable(caller: Caller, wanted: Filter, *, show_expired: bool) -> QuerySet[Memory]:
    current = records.current(timezone.now())
    if show_expired:
        current = Q(status=Status.ACTIVE) | Q(status=Status.ARCHIVED, archival=Archival.EXPIRED)
    rows = own(caller).filter(current, open_to(caller))
    return _matching(caller, rows, wanted, across_users=False)


def deletable(caller: Caller, wanted: Filter) -> QuerySet[Memory]:
    rows = own(caller).filter(status__in=STANDING)
    # A match would tell what a memory of a closed class says.
    if any(one.path[0] not in IDS for one in filters.conditions(wanted)):
        rows = rows.filter(open_to(caller))
    return _matching(caller, rows, wanted, across_users=True)


def scope_of(wanted: Filter) -> scopes.Scope | None:
    """The ids that the filter pins to one value."""
    pinned = {
        one.path[0]: one.value[0]
        for one in _required(wanted)
        if one.path[0] in IDS and one.operator == "in" and len(one.value) == 1
    }
    return scopes.Scope({name: pinned[name] for name in IDS if name in pinned}) if pinned else None


def _required(node: Filter) -> Iterator[Condition]:
    if isinstance(node, Condition):
        yield node
    elif node.join == "AND":
        for member in node.members:
            yield from _required(member)


def _matching(
    caller: Caller, rows: QuerySet[Memory], wanted: Filter, *, across_users: bool
) -> QuerySet[Memory]:
    if (reach := _reach(caller, wanted, across_users)) is None:
        raise Invalid("filter", f"filters: Name one of {', '.join(IDS)}, in every branch of an OR.")
    rows, required = rows.filter(reach), list(_required(wanted))
    users = [one for one in required if one.path[0] == USER and one.operator in ("in", "any")]
    for one in users:
        rows = rows.filter(_named(caller, one, across_users))
    if len(users) == len(list(filters.conditions(wanted))):
        return rows
    require_few(rows)
    found: list[UUID] = []
    remaining = rows.iterator(CHUNK)
    while chunk := list(islice(remaining, CHUNK)):
        writes = vault.reveal(chunk)
        found += [one.id for one in chunk if wanted.holds(replies.facts(one, writes[one.id]))]
    return rows.filter(id__in=found)


def _reach(caller: Caller, node: Filter, across_users: bool) -> Q | None:
    """Whose memories a filter may match. None if it names nobody, as a NOT never does."""
    if isinstance(node, Condition):
        names_somebody = node.path[0] in IDS and node.operator in ("in", "any")
        return _named(caller, node, across_users) if names_somebody else None
    reaches = [_reach(caller, member, across_users) for member in node.members] if node.join != "NOT" else []
    known = [reach for reach in reaches if reach is not None]
    return reduce(or_, known) if known and (node.join == "AND" or len(known) == len(reaches)) else None


def _named(caller: Caller, condition: Condition, across_users: bool) -> Q:
    name, no_user = condition.path[0], Q(subject__startswith=NO_USER)
    if name == USER:
        for subject in condition.value or ():
            caller.require_subject(subject)
        return Q(subject__in=condition.value) if condition.value else ~no_user
    if name == RUN and condition.value:
        return Q(conversation__in=condition.value)
    # An agent serves many users, and a read by agent must not put one's memories into another's prompt.
    return Q(**{f"metadata__{TAGS}__has_key": name}) if across_users else no_user
