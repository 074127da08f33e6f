"""Days in a time zone."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from guard.errors import Invalid

DEFAULT_DAYS = 30
MAX_DAYS = 731
FIRST_YEAR, LAST_YEAR = 1970, 2999
DAY = timedelta(days=1)


@dataclass(frozen=True)
class Period:
    """From the start of `since` to the end of `until`. Where clocks change, a day is not 24 hours."""

    since: date
    until: date
    zone: ZoneInfo

    @property
    def start(self) -> datetime:
        return midnight(self.since, self.zone)

    @property
    def end(self) -> datetime:
        return midnight(self.until + DAY, self.zone)

    @property
    def days(self) -> list[date]:
        return [self.since + DAY * step for step in range((self.until - self.since).days + 1)]


def of(since: date | None = None, until: date | None = None, time_zone: str = "") -> Period:
    """Left out, it is the last 30 days in UTC."""
    zone = zone_named(time_zone)
    for day in filter(None, (since, until)):
        _require_known_year(day)
    until = until or datetime.now(zone).date()
    since = since or until - DAY * (DEFAULT_DAYS - 1)
    if since > until:
        raise Invalid("period", "The period ends before it starts.")
    if (until - since).days >= MAX_DAYS:
        raise Invalid("period", f"A period has at most {MAX_DAYS} days.")
    return Period(since, until, zone)


@cache
def zone_names() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def zone_named(name: str) -> ZoneInfo:
    if name and name not in zone_names():
        raise Invalid("time_zone", "The time zone must be an IANA name, such as Europe/Berlin or UTC.")
    return ZoneInfo(name or "UTC")


def midnight(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time.min, zone).astimezone(UTC)


def bound(text: str, zone: ZoneInfo, *, is_end: bool = False) -> datetime:
    """One end of a search: a whole day, or a moment, which is in `zone` unless it has an offset."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise Invalid("period", "Give a date or a time in ISO 8601, such as 2026-03-31.") from None
    _require_known_year(moment)
    if len(text) <= len("2026-03-31"):
        return midnight(moment.date() + DAY * is_end, zone)
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)


def _require_known_year(day: date) -> None:
    if not FIRST_YEAR <= day.year <= LAST_YEAR:
        raise Invalid("period", f"A date must be in the years {FIRST_YEAR} to {LAST_YEAR}.")
