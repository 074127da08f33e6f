"""Insert and update records. They travel as one JSON value, so one statement serves any number."""

import json
from collections.abc import Collection, Iterable
from datetime import datetime
from functools import cache
from typing import Any
from uuid import UUID

import numpy as np
from django.db import DEFAULT_DB_ALIAS, DatabaseError
from django.db.models import Field, Model
from django.utils import timezone
from psycopg.types.range import Range

from guard.sql import statements

# A JSON value in Postgres holds at most 1 GB.
ROWS_AT_ONCE = 500


def insert(records: Iterable[Model]) -> None:
    """Like `bulk_create`, for records of one model. The database sets the fields that only it can."""
    records = list(records)
    for start in range(0, len(records), ROWS_AT_ONCE):
        _insert(records[start : start + ROWS_AT_ONCE])


def update(record: Model, names: Collection[str]) -> None:
    """Like `save(update_fields=names)`."""
    sql, attributes = _updating(type(record), frozenset(names))
    if not statements.run(sql, _json({name: getattr(record, name) for name in attributes}), record.pk):
        raise DatabaseError(f"The {type(record).__name__} to update does not exist.")


def vector_text(vector: Any) -> str:
    """At half precision, as it is stored. Five digits tell any two such numbers apart."""
    values = np.asarray(vector, dtype=np.float16).tolist()
    return f"[{('%.5g,' * len(values) % tuple(values))[:-1]}]"


def _insert(records: list[Model]) -> None:
    sql, given, returned = _inserting(type(records[0]))
    for record in records:
        # Fills in the id of a related record that was saved after it was assigned.
        record._prepare_related_fields_for_save("insert")  # type: ignore[attr-defined]
        for field in given:
            if getattr(field, "auto_now_add", False):
                setattr(record, field.attname, timezone.now())
    found = statements.run(sql, _json([{f.column: vars(one)[f.attname] for f in given} for one in records]))
    for record, values in zip(records, found, strict=True):
        record._state.adding, record._state.db = False, DEFAULT_DB_ALIAS
        vars(record).update(zip(returned, values, strict=True))


@cache
def _inserting(model: type[Model]) -> tuple[str, list[Field[Any, Any]], list[str]]:
    table, fields = model._meta.db_table, model._meta.concrete_fields
    given = [field for field in fields if field.has_default() or not field.db_returning]
    returned = [field.attname for field in fields if field.primary_key or field not in given]
    columns = statements.column_list([field.attname for field in given])
    sql = f"""
        INSERT INTO {table} ({columns}) SELECT {columns} FROM json_populate_recordset(NULL::{table}, $1)
        RETURNING {statements.column_list(returned)}
    """  # noqa: S608 - the model's own names
    return sql, given, returned


@cache
def _updating(model: type[Model], names: frozenset[str]) -> tuple[str, list[str]]:
    table = model._meta.db_table
    attributes = sorted(model._meta.get_field(name).attname for name in names)  # type: ignore[union-attr]
    columns = statements.column_list(attributes)
    sql = f"""
        UPDATE {table} SET ({columns}) = (SELECT {columns} FROM json_populate_record(NULL::{table}, $1))
        WHERE {model._meta.pk.column} = $2 RETURNING 1
    """  # noqa: S608 - the model's own names
    return sql, attributes


def _json(value: Any) -> str:
    return json.dumps(value, default=_as_text, ensure_ascii=False)


def _as_text(value: Any) -> str:
    if isinstance(value, UUID | datetime):
        return str(value)
    if isinstance(value, Range):
        ends = f"{value.lower or ''},{value.upper or ''}"
        return ends.join(value.bounds) if value else "empty"
    if isinstance(value, np.ndarray):
        return vector_text(value)
    raise TypeError(f"A {type(value).__name__} cannot be stored.")
