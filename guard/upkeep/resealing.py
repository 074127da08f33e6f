"""Find every encrypted value, and move it to the current key."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cryptography.fernet import InvalidToken
from django.apps import apps
from django.db import connection, transaction
from django.db.models import Model, QuerySet

from guard.memories.models import Memory
from guard.workspaces import crypto

CHUNK = 500
# What `census` counts a value under when no key opens it.
UNREADABLE = ""


@dataclass(frozen=True)
class Column:
    model: type[Model]
    name: str

    def rows(self) -> QuerySet[Any]:
        return self.model._base_manager.exclude(**{self.name: ""}).exclude(**{f"{self.name}__isnull": True})

    def sealed_in(self, value: Any) -> list[str]:
        return [value]

    def changed(self, value: Any, change: Callable[[str], str]) -> Any:
        return change(value)

    def chunks(self) -> Iterator[list[tuple[Any, Any]]]:
        rows = self.rows().order_by("pk").values_list("pk", self.name)
        chunk = list(rows[:CHUNK])
        while chunk:
            yield chunk
            chunk = list(rows.filter(pk__gt=chunk[-1][0])[:CHUNK])


class Findings(Column):
    """A finding's path is sealed unless it starts with a slash."""

    def rows(self) -> QuerySet[Any]:
        return Memory.objects.exclude(stored_findings=[])

    def sealed_in(self, value: Any) -> list[str]:
        return [row["path"] for row in value if not row["path"].startswith("/")]

    def changed(self, value: Any, change: Callable[[str], str]) -> Any:
        return [row if row["path"].startswith("/") else row | {"path": change(row["path"])} for row in value]


def columns() -> list[Column]:
    named = [
        Column(model, field.name)
        for model in apps.get_models()
        for field in model._meta.local_concrete_fields
        if field.name.startswith("sealed") and field.get_internal_type() in ("TextField", "CharField")
    ]
    return [*named, Findings(Memory, "stored_findings")]


def census() -> Counter[str]:
    """How many values each key opens."""
    keys = crypto.encryption_keys()
    return Counter(
        _key_of(sealed, keys)
        for column in columns()
        for chunk in column.chunks()
        for _, value in chunk
        for sealed in column.sealed_in(value)
    )


def reseal() -> int:
    """One pass over everything. Return how many rows it changed; one that is locked waits for the next."""
    old, count = crypto.encryption_keys()[1:], 0
    for column in columns() if old else ():
        for chunk in column.chunks():
            stale = [pk for pk, value in chunk if any(_key_of(one, old) for one in column.sealed_in(value))]
            count += _reseal_rows(column, stale, old) if stale else 0
    return count


def _reseal_rows(column: Column, ids: Sequence[Any], old: Sequence[str]) -> int:
    def renewed(sealed: str) -> str:
        return crypto.seal(crypto.opened(sealed, old)[1]) if _key_of(sealed, old) else sealed

    with transaction.atomic(), connection.cursor() as cursor:
        # The trigger that keeps a skill's record permanent lets its comment change only under this.
        cursor.execute("SET LOCAL memguard.resealing = 'on'")
        # Read again under the lock, or this could bring back what was erased a moment ago.
        locked = column.rows().filter(pk__in=ids).select_for_update(skip_locked=True, no_key=True)
        found = list(locked.values_list("pk", column.name))
        for pk, value in found:
            column.model._base_manager.filter(pk=pk).update(**{column.name: column.changed(value, renewed)})
    return len(found)


def _key_of(sealed: str, keys: Sequence[str]) -> str:
    try:
        return crypto.opened(sealed, keys)[0]
    except (InvalidToken, ValueError):
        return UNREADABLE
