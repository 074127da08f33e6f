"""`/metrics`. Every web process gives the same answer, which covers the whole installation."""

import hmac
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString
from redis import RedisError

from guard.api import problems
from guard.errors import Refusal
from guard.outbox import broker, tallies
from guard.screening.vocabulary import Verdict
from guard.workspaces.access import Audience, open_to
from memguard_site.monitoring import presence, queues


class Installation(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _if_reachable("database", "Postgres", queues.gauges)
        yield from _if_reachable("broker", "Redis", _from_redis)


@open_to(Audience.PUBLIC)
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not (token := settings.MEMGUARD_METRICS_TOKEN):
        return _refused(404, "not_found", "Metrics are off. Set MEMGUARD_METRICS_TOKEN to serve them.")
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), token.encode()):
        return _refused(401, "unauthenticated", "Send MEMGUARD_METRICS_TOKEN as a bearer token.")
    return HttpResponse(generate_latest(Installation()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _refused(status: int, code: str, detail: str) -> HttpResponse:
    refusal = Refusal(code, detail)
    refusal.status = status
    return problems.render(refusal)


def _if_reachable(name: str, server: str, read: Callable[[], Iterator[Metric]]) -> list[Metric]:
    """What cannot be read is absent. A zero would say that all is well."""
    try:
        found = list(read())
    except (Error, RedisError):
        found = []
    return [GaugeMetricFamily(f"memguard_{name}_up", f"Whether {server} answered.", bool(found)), *found]


def _from_redis() -> Iterator[Metric]:
    tallies.flush()
    requests, writes = tallies.read(tallies.REQUESTS), tallies.read(tallies.WRITES)
    yield _histogram(
        "memguard_request_duration_seconds",
        "Time to answer a request, with any wait for a verdict.",
        ["route", "method", "status"],
        requests,
    )
    yield _histogram(
        "memguard_write_to_verdict_seconds", "Time from storing a write to its verdict.", ["verdict"], writes
    )
    counts = Counter({verdict: sum(series.counts) for (verdict,), series in writes.items()})
    verdicts = CounterMetricFamily("memguard_verdicts", "Writes that were settled.", labels=["verdict"])
    for verdict in Verdict:
        verdicts.add_metric([verdict.value], counts[verdict.value])
    yield verdicts
    yield GaugeMetricFamily(
        "memguard_worker_up", "Whether a worker finished work in the last 15 s.", broker.worker_is_alive()
    )
    for role in ("worker", "scheduler"):
        yield GaugeMetricFamily(f"memguard_{role}s", f"Running {role} commands.", presence.count(role))


def _histogram(
    name: str, meaning: str, labels: list[str], found: dict[tallies.Labels, tallies.Series]
) -> Metric:
    family = HistogramMetricFamily(name, meaning, labels=labels)
    bounds = [floatToGoString(bound) for bound in tallies.BOUNDS]  # type: ignore[no-untyped-call]
    for values, series in sorted(found.items()):
        family.add_metric(values, list(zip(bounds, accumulate(series.counts), strict=True)), series.seconds)
    return family
