"""A batch of store operations as requests. As in `InMemoryStore`, its reads do not see its writes."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from langgraph.store.base import GetOp, ListNamespacesOp, Op, PutOp, Result, SearchItem, SearchOp

from memguard_client.errors import Invalid
from memguard_client.exchange import Plan, encode, fetch, store
from memguard_client.langgraph.store_items import GuardedItem, GuardedSearchItem
from memguard_client.langgraph.store_layout import Layout
from memguard_client.link import Link
from memguard_client.results import Memory

# Within the server's limits for one request.
MOST_ITEMS = 500
LONGEST_QUERY = 16_384
MOST_BYTES = 4 * 2**20


class InvalidOperation(Invalid, ValueError):
    """A bad filter or operation, for which `InMemoryStore` raises `ValueError`."""


@dataclass(frozen=True)
class Batch:
    ops: Sequence[Op]
    layout: Layout
    conversation: str | None
    # What a put without `index` indexes. None is the whole value.
    fields: list[str] | None

    def __post_init__(self) -> None:
        for op in self.ops:
            if not isinstance(op, GetOp | SearchOp | ListNamespacesOp | PutOp):
                raise InvalidOperation("operation", f"Unknown operation type: {type(op)}")

    @cached_property
    def writes(self) -> list[PutOp]:
        """The last one for each item."""
        return list({(tuple(op.namespace), op.key): op for op in self.ops if isinstance(op, PutOp)}.values())

    def chunks(self) -> list[list[PutOp]]:
        """One for each request. A value that is no JSON raises here, before anything is written."""
        puts = [op for op in self.writes if op.value is not None]
        deletes = [op for op in self.writes if op.value is None]
        return [*_chunks(puts), *_chunks(deletes)]

    def body(self, **members: Any) -> dict[str, Any]:
        return {"layout": asdict(self.layout), "conversation": self.conversation, **members}


def read(link: Link, batch: Batch) -> Plan[list[Result]]:
    results: list[Result] = [None] * len(batch.ops)
    gets = [(at, op) for at, op in enumerate(batch.ops) if isinstance(op, GetOp)]
    for start in range(0, len(gets), MOST_ITEMS):
        chunk = gets[start : start + MOST_ITEMS]
        reply = yield from fetch(
            link, "POST", "store/get/", batch.body(items=[op._asdict() for _, op in chunk])
        )
        for (at, _), row in zip(chunk, reply["results"], strict=True):
            results[at] = row and GuardedItem(**_item_fields(row))
    for at, op in enumerate(batch.ops):
        if isinstance(op, SearchOp):
            # LangMem searches with whole conversations, of which the encoder reads only the start.
            body = batch.body(**op._asdict() | {"query": op.query and op.query[:LONGEST_QUERY]})
            rows = yield from _paged(link, "store/search/", body)
            found: list[SearchItem] = [GuardedSearchItem(**_item_fields(r), score=r["score"]) for r in rows]
            results[at] = found
        elif isinstance(op, ListNamespacesOp):
            conditions = [condition._asdict() for condition in op.match_conditions or ()]
            body = batch.body(**op._asdict() | {"match_conditions": conditions})
            results[at] = [tuple(row) for row in (yield from _paged(link, "store/namespaces/", body))]
    return results


def write(link: Link, batch: Batch, chunk: Sequence[PutOp]) -> Plan[list[tuple[PutOp, Memory]]]:
    """Return the memory of each put, or of each delete that waits for a reviewer."""
    if chunk[0].value is None:
        items: list[dict[str, Any]] = [{"namespace": op.namespace, "key": op.key} for op in chunk]
        rows = (yield from store(link, "store/delete/", batch.body(items=items), None, None))["results"]
        rows = [row if row and row.get("case_id") else None for row in rows]
    else:
        items = [op._asdict() | {"index": _index(op, batch)} for op in chunk]
        rows = (yield from store(link, "store/put/", batch.body(items=items), None, None))["results"]
    return [(op, Memory.from_json(row)) for op, row in zip(chunk, rows, strict=True) if row]


def _index(op: PutOp, batch: Batch) -> list[str] | None:
    fields = batch.fields if op.index is None else list(op.index or ())
    return None if fields == ["$"] else fields


def _paged(link: Link, path: str, body: dict[str, Any]) -> Plan[list[Any]]:
    rows: list[Any] = []
    while True:
        page = {"offset": body["offset"] + len(rows), "limit": min(body["limit"] - len(rows), MOST_ITEMS)}
        try:
            found = (yield from fetch(link, "POST", path, body | page))["results"]
        except Invalid as error:
            raise InvalidOperation(error.code, error.detail, error.status, error.problem) from None
        rows += found
        if len(found) < MOST_ITEMS or len(rows) >= body["limit"]:
            return rows


def _chunks(ops: Sequence[PutOp]) -> Iterator[list[PutOp]]:
    chunk: list[PutOp] = []
    room = MOST_BYTES
    for op in ops:
        size = len(encode(op))
        if chunk and (size > room or len(chunk) == MOST_ITEMS):
            yield chunk
            chunk, room = [], MOST_BYTES
        chunk.append(op)
        room -= size
    if chunk:
        yield chunk


def _item_fields(row: dict[str, Any]) -> dict[str, Any]:
    names = ("namespace", "key", "value", "created_at", "updated_at", "trust", "memory_id")
    return {name: row[name] for name in names}
