"""Querysets that are turned into SQL once, and then run with other values."""

from collections.abc import Callable, Sequence
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Expression, Field, ForeignObject, Lookup, QuerySet
from django.db.models.base import ModelState
from django.db.models.query import FlatValuesListIterable, ModelIterable, ValuesListIterable

from guard.sql import statements

P = ParamSpec("P")
Row = TypeVar("Row")

# For each function. A caller can be part of a shape, so this many keys keep theirs.
SHAPES_KEPT = 1024


def prepared(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """Make a function that returns a queryset into one that returns its rows.

    `build` runs once for each set of keyword arguments, which must be hashable. In place of its positional
    arguments it gets placeholders, which it may only pass to lookups: `__any` for a list, and `__same` where
    the value may be None. It must read nothing else that changes, such as the clock.
    """

    @lru_cache(SHAPES_KEPT)
    def compiled(count: int, **shape: Any) -> _Compiled:
        slots: Any = [_Slot(number + 1) for number in range(count)]
        return _Compiled(build(*slots, **shape), count)

    @wraps(build)
    def fetch(*values: P.args, **shape: P.kwargs) -> list[Row]:
        return compiled(len(values), **shape).fetch(values)  # type: ignore[arg-type]

    return fetch


class _Slot(Expression):
    def __init__(self, number: int) -> None:
        super().__init__(Field())
        self.number = number

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return f"${self.number}", ()


class _Compiled:
    def __init__(self, rows: QuerySet[Any, Any], slots: int) -> None:
        self._kind, self._model = rows._iterable_class, rows.model
        if self._kind not in (ModelIterable, ValuesListIterable, FlatValuesListIterable):
            raise TypeError("Only records and values_list can be prepared.")
        if rows.query.select_related:
            raise TypeError("select_related cannot be prepared.")
        self._compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            sql, constants = self._compiler.as_sql()
            self._sql, self._ids = _composed(sql, constants, slots)
        except EmptyResultSet:
            self._sql = ""
            return
        selected = [expression for expression, *_ in self._compiler.select[: self._compiler.col_count]]
        self._converters = self._compiler.get_converters(selected)
        if self._kind is ModelIterable:
            self._places = self._compiler.klass_info["select_fields"]
            self._names = [selected[place].target.attname for place in self._places]

    def fetch(self, values: tuple[Any, ...]) -> list[Any]:
        if not self._sql:
            return []
        rows = statements.run(self._sql, *map(_bound, values), *self._ids)
        if self._converters:
            rows = list(map(tuple, self._compiler.apply_converters(rows, self._converters)))
        if self._kind is ModelIterable:
            return [self._record(row) for row in rows]
        return [row[0] for row in rows] if self._kind is FlatValuesListIterable else rows

    def _record(self, row: tuple[Any, ...]) -> Any:
        # As `from_db` would make it, without the cost of `__init__`, which no model here overrides.
        record: Any = object.__new__(self._model)
        record._state = ModelState()
        record._state.adding, record._state.db = False, DEFAULT_DB_ALIAS
        vars(record).update(zip(self._names, row[self._places[0] : self._places[-1] + 1], strict=True))
        for name, place in self._compiler.annotation_col_map.items():
            setattr(record, name, row[place])
        return record


def _composed(sql: str, constants: Sequence[Any], slots: int) -> tuple[str, list[UUID]]:
    """Write the constants into the text, so that a plan can use a partial index. Return the ids among them.

    Those are bound after the slots: one plan then serves every workspace, even one that statistics lack.
    """
    ids = list(dict.fromkeys(one for one in constants if isinstance(one, UUID)))
    marks = tuple(f"${slots + 1 + ids.index(one)}" if isinstance(one, UUID) else "%s" for one in constants)
    others = [one for one in constants if not isinstance(one, UUID)]
    return connection.ops.compose_sql(sql.replace("%%", "%%%%") % marks, others), ids  # type: ignore[attr-defined]


def _bound(value: Any) -> Any:
    """psycopg takes only a list as an array."""
    return list(value) if isinstance(value, set | frozenset | tuple) else value


class _Comparison(Lookup[Any]):
    prepare_rhs = False
    template: str

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        left, first = self.process_lhs(compiler, connection)
        right, second = self.process_rhs(compiler, connection)
        return self.template.format(left, right), (*first, *second)


@Field.register_lookup
@ForeignObject.register_lookup
class _Any(_Comparison):
    lookup_name, template = "any", "{} = ANY({})"


@Field.register_lookup
@ForeignObject.register_lookup
class _Same(_Comparison):
    lookup_name, template = "same", "{} IS NOT DISTINCT FROM {}"
    can_use_none_as_rhs = True
