"""The console's row: every page of the URL table, in a large workspace and in one a tenth of its size."""

import logging
import time
import uuid
from collections.abc import Iterator, Sequence
from typing import Any

from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, reverse

from benchmarks.speed import furnishing, loading
from benchmarks.speed.bench import Bench
from benchmarks.speed.furnishing import Furnished
from benchmarks.speed.link import Link
from benchmarks.speed.results import Figure, Row, Series
from guard.console import urls

MOST_GROWTH = 2
LEAST_VISITS, MOST_VISITS, SECONDS_A_PAGE = 3, 9, 0.8
# Tabs and filters that run other queries than the bare page. `recount` costs what a first visit does.
VIEWS = {
    "overview": ["period=14d", "period=90d", "recount"],
    **{route: ["recount"] for route in ("quality", "decay")},
    "queue": ["tab=low", "tab=decided", "page=2", "source=feed-1"],
    "memories": ["status=all", "q=invoice", "q=zeppelin", "subject=user-0", "page=2"],
    "subjects": ["subject=user-0"],
    "graph": ["subject=user-0"],
    "skills": ["tab=all"],
    "audit": ["category=reads", "page=2"],
}


def routes(
    patterns: Sequence[Any] = urls.urlpatterns, gaps: Sequence[str] = ()
) -> Iterator[tuple[str, list[str]]]:
    """Each route's name, and the names of its gaps."""
    for one in patterns:
        own = [*gaps, *one.pattern.converters]
        yield from routes(one.url_patterns, own) if isinstance(one, URLResolver) else [(one.name, own)]


class Visitor:
    """An admin, signed in over HTTP for the times and in this process for the queries."""

    def __init__(self, furnished: Furnished) -> None:
        self.furnished = furnished
        self.client = Client(headers={"host": "127.0.0.1"}, raise_request_exception=False)
        self.client.force_login(furnished.admin)
        name = settings.SESSION_COOKIE_NAME
        self.link = Link(furnished.tenant.port, Cookie=f"{name}={self.client.cookies[name].value}")

    def path(self, route: str, gaps: list[str]) -> str:
        # An action refuses a GET before it looks for its object.
        filling = self.furnished.arguments.get(route) or uuid.UUID(int=0)
        workspace = self.furnished.tenant.workspace.name
        return reverse(
            f"console:{route}", args=[workspace if gap == "workspace" else filling for gap in gaps]
        )

    def queries(self, path: str) -> int:
        with CaptureQueriesContext(connection) as queries:
            self.client.get(path)
        return len(queries)


def console(bench: Bench) -> Row:
    seeds_id = loading.seeds(bench.stack.port, bench.texts, bench.scale)
    sizes = [bench.sized(furnishing.MEMORIES // 10, 100), bench.sized(furnishing.MEMORIES, 1000)]
    visitors = [Visitor(furnishing.furnish(bench.tenant(), seeds_id, size)) for size in sizes]
    # This process would log each page that it opens.
    logging.getLogger("memguard_site.monitoring.requests").setLevel(logging.WARNING)
    row = Row(table=[["Page", "A tenth, ms", "Full, ms", "Ratio", "Queries"]])
    measured, downloads, unreached = [], [], []
    for route, gaps in routes():
        for view in ["", *VIEWS.get(route, [])]:
            paths = [f"{visitor.path(route, gaps)}?{view}" for visitor in visitors]
            name, first = f"{route}?{view}".rstrip("?"), visitors[0].link.call("GET", paths[0])
            # An action refuses a GET, or sends it back to its page.
            if first.status in (303, 405):
                continue
            if first.is_download:
                downloads.append(name)
            elif first.status == 200 or ("workspace" not in gaps and 0 < first.status < 500):
                measured.append(_measure(name, visitors, paths, first.status))
                print(".", end="", flush=True)
            else:
                unreached.append(f"{name} ({first.status})")
    print()
    measured.sort(key=lambda page: -page[2].median / page[1].median)
    ratios = [large.median / small.median for _, small, large, _ in measured]
    for (name, small, large, queries), ratio in zip(measured, ratios, strict=True):
        row.series |= {f"{name}, a tenth": small, f"{name}, full": large}
        counts = " → ".join(map(str, dict.fromkeys(queries)))
        row.table.append([f"`{name}`", f"{small.median:.1f}", f"{large.median:.1f}", f"{ratio:.2f}", counts])
    sound = all(series.sound for series in row.series.values())
    row.figures = [
        Figure(
            f"The console page that grows most (`{measured[0][0]}`)",
            ratios[0],
            "× a tenth",
            MOST_GROWTH,
            sound=sound,
        ),
        Figure(
            "Pages that grow more than twofold", sum(one > MOST_GROWTH for one in ratios), f"of {len(ratios)}"
        ),
        Figure("Pages whose queries grow", sum(large > small for *_, (small, large) in measured), "pages", 0),
        Figure("Pages that could not be opened", len(unreached), "pages", 0),
    ]
    row.notes.append(f"The workspaces held {sizes[0]:,} and {sizes[1]:,} active memories.")
    row.notes.append(f"Downloads are not pages, and were not timed: {', '.join(downloads)}.")
    if unreached:
        row.notes.append(f"Not opened: {', '.join(unreached)}.")
    return row


def _measure(
    name: str, visitors: list[Visitor], paths: list[str], status: int
) -> tuple[str, Series, Series, list[int]]:
    both = Series(), Series()
    visitors[1].link.call("GET", paths[1])
    deadline = time.monotonic() + SECONDS_A_PAGE
    for visit in range(MOST_VISITS):
        if visit >= LEAST_VISITS and time.monotonic() > deadline:
            break
        for visitor, path, series in zip(visitors, paths, both, strict=True):
            reply = visitor.link.call("GET", path)
            series.add(reply.ms, ["ok" if reply.status == status else f"error {reply.status}"])
    return name, *both, [visitor.queries(path) for visitor, path in zip(visitors, paths, strict=True)]
