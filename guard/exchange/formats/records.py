"""Turn records with named values, from a table or from JSON, into rows."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from guard.errors import Invalid
from guard.exchange.formats import dates, words
from guard.exchange.formats.rows import DateOrder, Options, Problem, Reading, Row, Unreadable, listed, quoted
from guard.screening.classes import DataClass
from guard.screening.json_input import parse_json

Record = tuple[int, dict[str, Any]]
_DATES = ("stated_at", "updated_at", "expires_at")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")


def fields_of(names: Iterable[str], options: Options) -> dict[str, str]:
    """Which of the names holds each field."""
    known = dict(words.columns())
    for field, name in (("content", options.content_column), ("subject", options.subject_column)):
        if name:
            known = {other: meant for other, meant in known.items() if meant[0] != field}
            known[words.folded(name)] = (field, 0)
    ranked = [(known[folded], name) for name in names if (folded := words.folded(name)) in known]
    return {field: name for (field, _), name in sorted(ranked, key=lambda one: one[0][1])[::-1]}


def fill(reading: Reading, records: Sequence[Record], options: Options, problems: list[Problem]) -> Reading:
    """Add the records' rows. Raises for their problems together with those found before."""
    options.require_room(len(records))
    layouts = {names: _Layout(names, options) for names in {tuple(values) for _, values in records}}
    split = [(line, *layouts[tuple(values)].split(values)) for line, values in records]
    try:
        order = DateOrder(options.date_order) if options.date_order else _order(split, reading)
    except Unreadable as error:
        raise Unreadable([*problems, *error.problems]) from None
    for line, fields, rest in split:
        try:
            reading.rows.append(_row(line, fields, rest, order))
        except Invalid as error:
            problems.append(Problem(line, error.detail))
    if problems:
        raise Unreadable(problems)
    if ignored := sorted({quoted(name) for layout in layouts.values() for name in layout.ignored}):
        reading.notes.append(f"Ignored {listed(ignored)}: a file cannot set its own trust or status.")
    if kept := sorted({quoted(name) for _, _, rest in split for name in rest}):
        reading.notes.append(f"Kept as metadata: {listed(kept)}.")
    return reading


class _Layout:
    def __init__(self, names: Sequence[str], options: Options) -> None:
        self.fields = fields_of(names, options)
        self.fields.pop("standing", None)
        others = [name for name in names if name not in self.fields.values()]
        self.ignored = [name for name in others if fields_of([name], Options()).keys() == {"standing"}]
        self.rest = [name for name in others if name not in self.ignored]

    def split(self, values: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        fields = {field: values[name] for field, name in self.fields.items() if not _empty(values[name])}
        return fields, {name: values[name] for name in self.rest if not _empty(values[name])}


def _empty(value: Any) -> bool:
    return not value.strip() if isinstance(value, str) else value in (None, [], {})


def _order(split: Sequence[tuple[int, dict[str, Any], Any]], reading: Reading) -> DateOrder | None:
    cells = ((line, str(fields[name])) for line, fields, _ in split for name in _DATES if name in fields)
    if order := dates.order_of(cells):
        reading.notes.append(f"Dates were read with the {dates.ORDER_NAMES[order]}.")
    return order


def _row(line: int, fields: dict[str, Any], rest: dict[str, Any], order: DateOrder | None) -> Row:
    if "content" not in fields:
        raise Invalid("content", "It has no content. Fill it in, or remove the row.")
    stated, updated, expires = (_moment(fields.get(name), order) for name in _DATES)
    metadata = rest | _metadata(fields.get("metadata"))
    if stated and updated:
        metadata["updated_at"] = updated.isoformat()
    subject, key = (_name(name, fields.get(name, "")) for name in ("subject", "key"))
    classes = _classes(fields.get("classes", ()))
    return Row(line, fields["content"], subject, key, metadata, stated or updated, expires, classes)


def _absent(value: Any) -> bool:
    return value is None or str(value).strip().casefold() in words.listed("blanks")


def _moment(value: Any, order: DateOrder | None) -> datetime | None:
    if _absent(value):
        return None
    if found := dates.moment(str(value).strip(), order):
        return found
    how = f" with the {dates.ORDER_NAMES[order]}" if order else ""
    raise Invalid("date", f"{quoted(value)} is not a date{how}. Spell it like 2024-03-31.")


def _name(field: str, value: Any) -> str:
    if type(value) not in (str, int):
        raise Invalid(field, f"The {field} must be text or a whole number.")
    if _ROUNDED.fullmatch(name := str(value).strip()):
        # Several people would become one.
        raise Invalid(field, f"A spreadsheet has rounded the {field} to {name}. Format the column as text.")
    return name


def _metadata(value: Any) -> dict[str, Any]:
    if _absent(value):
        return {}
    if isinstance(value, str) and value.startswith("{"):
        try:
            value = parse_json(value.encode())
        except Invalid:
            return {"metadata": value}
    return value if isinstance(value, dict) else {"metadata": value}


def _classes(value: Any) -> tuple[str, ...]:
    names = re.findall(r"\w+", str(value or "").lower())
    if unknown := sorted(set(names) - set(DataClass)):
        raise Invalid("classes", f"{quoted(unknown[0])} is not a class of data: {', '.join(DataClass)}.")
    return tuple(sorted(set(names)))
