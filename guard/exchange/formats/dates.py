"""Read dates as people and spreadsheets spell them. One without an offset is UTC."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import cast

from dateutil import parser

from guard.exchange.formats import words
from guard.exchange.formats.rows import DateOrder, fault, quoted

_YEARS = range(1900, 3000)
_LONGEST = 80
_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
# From 1954 to 2119. A smaller number is more likely a year or a count.
_SERIALS = range(20_000, 80_000)
_NUMBER = re.compile(r"\d{1,13}(?:[.,]\d+)?")
_NUMERIC = re.compile(r"(?<![\d:./-])(\d{1,2}) ?([./-]) ?(\d{1,2}) ?\2 ?(\d{4}|\d{1,2})(?![\d:])")
_CHINESE_DAY = re.compile(r"(\d{4}) ?年 ?(\d{1,2}) ?月 ?(\d{1,2}) ?[日号]?")
_CHINESE_TIME = re.compile(r"(\d{1,2})[时点](?:(\d{1,2})分?)?(?:(\d{1,2})秒)?")
_HALF_FIRST = re.compile(r"\b([ap]m) +(\d[\d:]+)")
_ZONES = {
    "UTC": 0,
    "GMT": 0,
    "Z": 0,
    "MSK": 3,
    "CET": 1,
    "CEST": 2,
    "EST": -5,
    "EDT": -4,
    "PST": -8,
    "PDT": -7,
}
ORDER_NAMES = {DateOrder.DMY: "day first", DateOrder.MDY: "month first", DateOrder.YMD: "year first"}


def order_of(cells: Iterable[tuple[int, str]]) -> DateOrder | None:
    """The one order that fits all of a file's dates, given with their lines. None if none needs one."""
    numeric = [(line, found) for line, cell in cells if (found := _NUMERIC.search(_plain(cell)))]
    fitting = [(line, found, _days(found)) for line, found in numeric]
    fitting = [one for one in fitting if one[2]]
    possible, witness = set(DateOrder), 0
    for line, found, days in fitting:
        if not possible & days.keys():
            cause = f"The date {quoted(found[0])} has day and month in another order than row {witness}."
            raise fault(line, f"{cause} Spell all dates in one way.")
        if possible - days.keys():
            possible, witness = possible & days.keys(), line
    if not fitting:
        return None
    # A short year comes last unless nothing else fits, and nobody writes the month first with dots.
    possible = possible - {DateOrder.YMD} or possible
    if DateOrder.DMY in possible and all(found[2] == "." for _, found, _ in fitting):
        return DateOrder.DMY
    for line, found, days in fitting:
        if len(readings := sorted({days[order] for order in possible})) > 1:
            either = " or ".join(f"{day.day} {day:%B %Y}" for day in readings)
            cause = f"The date {quoted(found[0])} could be {either}, and no other row tells which."
            raise fault(line, f"{cause} Set the date order to dmy or mdy.", "date_order")
    return min(possible)


def moment(cell: str, order: DateOrder | None) -> datetime | None:
    """None if it is not a whole date."""
    if len(cell) > _LONGEST:
        return None
    try:
        found = _parse(cell, order)
        found = found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
    except (ValueError, OverflowError, KeyError):
        return None
    return found if found.year in _YEARS else None


def _parse(cell: str, order: DateOrder | None) -> datetime:
    if _NUMBER.fullmatch(cell) and len(cell) != len("20240131"):
        return _counted(float(cell.replace(",", ".")))
    with suppress(ValueError):
        return datetime.fromisoformat(cell)
    if _NUMBER.fullmatch(cell) and not cell.isdigit():
        return _counted(float(cell.replace(",", ".")))
    text = _NUMERIC.sub(lambda found: f"{_days(found)[order or DateOrder.DMY]:%Y-%m-%d}", _plain(cell))
    # The parser fills in what is missing, which shows when it is given two different defaults.
    first, second = (
        parser.parse(text, default=datetime(year, month, month), tzinfos=_zone)  # noqa: DTZ001
        for year, month in ((2000, 1), (2004, 3))
    )
    if first != second:
        raise ValueError(cell)
    return cast(datetime, first)


def _zone(name: str | None, offset: int | None) -> int | None:
    return _ZONES[name] * 3600 if name and offset is None else offset


def _counted(number: float) -> datetime:
    if int(number) in _SERIALS:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < 1e8:
        raise ValueError(number)
    return datetime.fromtimestamp(number / 1000 if number >= 1e11 else number, UTC)


def _plain(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell[:_LONGEST]).lstrip("'")
    text = _CHINESE_DAY.sub(r"\1-\2-\3 ", text)
    text = _CHINESE_TIME.sub(lambda found: f"{found[1]}:{found[2] or 0:0>2}:{found[3] or 0:0>2}", text)
    for pattern, english in words.date_words() if not text.isascii() else ():
        text = pattern.sub(f" {english} ", text)
    # In "GMT+3" the parser would turn the sign round, as POSIX does. Browsers add the zone's name.
    text = re.sub(r"(?:GMT|UTC)(?=[+-]\d)|\([^()]*\)$", "", text)
    return _HALF_FIRST.sub(r"\2 \1", text).strip()


def _days(found: re.Match[str]) -> dict[DateOrder, datetime]:
    """The date under each order in which it exists."""
    a, b, c = found[1], found[3], found[4]
    days = {}
    for order, parts in {
        DateOrder.DMY: (c, b, a),
        DateOrder.MDY: (c, a, b),
        DateOrder.YMD: (a, b, c),
    }.items():
        with suppress(ValueError):
            spelling = "%Y %m %d" if len(parts[0]) == 4 else "%y %m %d"
            days[order] = datetime.strptime(" ".join(parts), spelling).replace(tzinfo=UTC)
    return days
