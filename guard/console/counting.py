"""Counts that stop early, so that a page costs the same however much a workspace holds."""

from functools import cached_property
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

CAP = 1000
PAGE_SIZE = 50
_MAX_PAGE = 10**9


class AtLeast(int):
    """A count that was given up. The `tally` filter shows it as "1,000+"."""


def capped(found: int, cap: int = CAP) -> int:
    """`found` is of at most `cap + 1` rows."""
    return AtLeast(cap) if found > cap else found


def count(rows: QuerySet[Any, Any], cap: int = CAP) -> int:
    return capped(rows.order_by()[: cap + 1].count(), cap)


class _Pages(Paginator):  # type: ignore[type-arg]
    def __init__(self, rows: Any, cap: int) -> None:
        super().__init__(rows, PAGE_SIZE)
        self._rows, self._cap = rows, cap

    @cached_property
    def count(self) -> int:
        if not isinstance(self._rows, QuerySet):
            return len(self._rows)
        return count(self._rows, self._cap)


def page_of(rows: Any, asked: str | int) -> Page[Any]:
    """Rows are counted up to the next multiple of `CAP` beyond the page, so every page can be reached."""
    try:
        number = min(max(int(asked), 1), _MAX_PAGE)
    except ValueError:
        number = 1
    return _Pages(rows, (number * PAGE_SIZE // CAP + 1) * CAP).get_page(number)
