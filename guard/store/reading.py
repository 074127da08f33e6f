"""Get and search items. What is handed out is scanned once more and gets a receipt, as in any read."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from typing import Any
from uuid import UUID

from django.db.models import F, IntegerField, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce
from django.utils import timezone

from guard.conversations import receipts
from guard.conversations.models import Receipt
from guard.memories import records, vault
from guard.memories.models import Memory
from guard.policy import versions
from guard.recall.reading import MAX_WITHHELD, release
from guard.screening.vocabulary import Trust
from guard.store import addresses, matching, namespaces, ranking
from guard.store.addresses import Address
from guard.store.items import Item, item_of, value_of
from guard.store.layout import Layout, Namespace
from guard.workspaces.access import Caller, Permission

CHUNK = 500

Scored = tuple[UUID, float | None]


@dataclass(frozen=True)
class Search:
    namespace_prefix: Namespace
    filter: Mapping[str, Any]
    query: str
    limit: int
    offset: int
    refresh_ttl: bool


def get(
    caller: Caller, layout: Layout, wanted: Sequence[tuple[Address, bool]], conversation: str
) -> list[Item | None]:
    """Each address comes with whether to refresh its item's time to live."""
    anywhere = Q(pk__in=[])
    for address, _ in wanted:
        caller.require_subject(address.subject)
        anywhere |= address.condition
    rows = records.visible(caller).filter(addresses.ITEMS, records.current(timezone.now()), anywhere)
    # Another writer can copy an item's address under a key of its own. The more trusted one answers.
    released = _released(caller, sorted(rows, key=lambda memory: memory.trust_rank))
    found = {(one.memory.subject, one.namespace, one.key): one for one in released}
    items = [found.get((address.subject, address.namespace, address.key)) for address, _ in wanted]
    handed = {item.memory.id: item for item in items if item}
    _hand_out(caller, layout, list(handed.values()), Receipt.Kind.FETCH, conversation)
    _refresh(caller, [item for item, (_, refresh) in zip(items, wanted, strict=True) if item and refresh])
    return items


def search(caller: Caller, layout: Layout, asked: Search, conversation: str) -> list[Item]:
    for member in asked.filter.values():
        matching.require_valid(member)
    candidates = _candidates(caller, _in_order(caller, layout, asked), asked)
    items: list[Item] = []
    while scores := dict(islice(candidates, asked.limit - len(items))):
        # One that was replaced a moment ago is still the answer. One that is held now is withheld.
        found = records.visible(caller).in_bulk(scores)
        for item in _released(caller, [found[id_] for id_ in scores if id_ in found]):
            # The scan may have removed the very secret that the filter asks about.
            if matching.passes(item.value, asked.filter):
                item.score = scores[item.memory.id]
                items.append(item)
    kind = Receipt.Kind.RECALL if asked.query else Receipt.Kind.LIST
    _hand_out(
        caller, layout, items, kind, conversation, wide=not layout.subject_under(asked.namespace_prefix)
    )
    _refresh(caller, items if asked.refresh_ttl else [])
    return items


def _in_order(caller: Caller, layout: Layout, asked: Search) -> QuerySet[Memory]:
    """Namespace by namespace, oldest first. An item that is overwritten keeps its place."""
    conditions = [matching.Condition(asked.namespace_prefix)]
    rows = namespaces.pool(caller, layout, conditions)
    places = {one.tag: place for place, one in enumerate(namespaces.within(rows, layout, conditions))}
    place = RawSQL(f"(%s::jsonb ->> {namespaces.TAG})::int", [json.dumps(places)], IntegerField())  # noqa: S611 - our own text
    first = Coalesce(Subquery(Memory.objects.filter(id=OuterRef("series")).values("sequence")), F("sequence"))
    rows = rows.alias(place=place).filter(records.current(timezone.now()), place__isnull=False)
    if texts := {name: member for name, member in asked.filter.items() if isinstance(member, str)}:
        # With no contact value in it, an item is stored as it reads.
        rows = rows.filter(Q(content__contains=texts) | ~Q(content__contains={}) | ~Q(contact_tokens=[]))
    return rows.order_by("place", first)


def _candidates(caller: Caller, rows: QuerySet[Memory], asked: Search) -> Iterator[Scored]:
    """From the offset on, with some to spare for those that the scan withholds."""
    start, stop = asked.offset, asked.offset + asked.limit + MAX_WITHHELD
    if asked.query:
        ranked = ranking.rank(caller.workspace_id, rows, asked.query)
    else:
        ranked = [(id_, None) for id_ in rows.values_list("id", flat=True)[: None if asked.filter else stop]]
    return islice(_passing(ranked, asked.filter) if asked.filter else ranked, start, stop)


def _passing(ranked: Sequence[Scored], wanted: Mapping[str, Any]) -> Iterator[Scored]:
    for start in range(0, len(ranked), CHUNK):
        scores = dict(ranked[start : start + CHUNK])
        rows = Memory.objects.filter(id__in=scores).values_list("id", "content", "metadata", "contact_tokens")
        revealed = vault.resolve([([content, metadata], tokens) for _, content, metadata, tokens in rows])
        values = {row[0]: value_of(*parts) for row, parts in zip(rows, revealed, strict=True)}
        yield from (
            one for one in scores.items() if one[0] in values and matching.passes(values[one[0]], wanted)
        )


def _released(caller: Caller, memories: Sequence[Memory]) -> list[Item]:
    """Even a reviewer's key gets only what an agent would."""
    readings = release(memories, versions.current(caller.workspace_id))
    return [item for reading in readings if (item := item_of(reading.memory, reading.write))]


def _hand_out(
    caller: Caller,
    layout: Layout,
    items: Sequence[Item],
    kind: Receipt.Kind,
    conversation: str,
    *,
    wide: bool = False,
) -> None:
    # A put of the same value is folded into the memory that has it, and still counts as a put.
    repeats = Memory.objects.filter(duplicate_of__in=[item.memory for item in items])
    repeated = dict(repeats.values_list("duplicate_of").annotate(Max("created_at")))
    by_subject: dict[str, list[Memory]] = {}
    for item in items:
        item.written_at = max(item.written_at, repeated.get(item.memory.id, item.written_at))
        by_subject.setdefault(item.memory.subject, []).append(item.memory)
    for subject, memories in by_subject.items():
        receipts.issue(caller, kind, subject, conversation, [memory.id for memory in memories])
    # Origin is traced within a subject. These may have gone to the conversation of another one.
    foreign = [item.memory for item in items if wide or item.memory.subject == layout.shared_subject]
    if foreign and conversation and layout.before_subject is not None:
        taints = any(memory.trust == Trust.UNTRUSTED for memory in foreign)
        receipts.issue(caller, kind, "", conversation, [memory.id for memory in foreign], taints=taints)


def _refresh(caller: Caller, items: Sequence[Item]) -> None:
    now = timezone.now()
    # One by one, so that no row is locked while another is awaited.
    for item in items if caller.may(Permission.WRITE) else ():
        if item.ttl:
            until = now + timedelta(minutes=item.ttl)
            living = Memory.objects.filter(records.current(now), id=item.memory.id, expires_at__lt=until)
            living.update(expires_at=until)
