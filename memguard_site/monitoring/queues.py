"""What waits for a worker or a reviewer. The cost follows the length of the queues, not the store's size."""

from collections.abc import Iterator, Sequence

from django.db import connection, transaction
from prometheus_client.core import GaugeMetricFamily, Metric

from guard.outbox.delivery import Queue, Topic
from guard.screening.vocabulary import Stakes

_SIZE_AND_AGE = "count(*), greatest(extract(epoch FROM now() - min(created_at)), 0)::float"
# The index on status begins with the workspace. OFFSET keeps the planner from scanning the table instead.
_WRITES = f"""
    SELECT {_SIZE_AND_AGE} FROM (SELECT id FROM workspaces_workspace) AS workspace, LATERAL (
        SELECT created_at FROM memories_memory
        WHERE workspace_id = workspace.id AND status = 'pending' OFFSET 0
    ) AS pending
"""  # noqa: S608 - constants
# A notification that waits for its next attempt is not late.
_TASKS = f"SELECT queue, {_SIZE_AND_AGE} FROM outbox_message WHERE topic <> '{Topic.NOTIFY}' GROUP BY 1"  # noqa: S608
_CASES = f"SELECT stakes, {_SIZE_AND_AGE} FROM review_case WHERE status = 'open' GROUP BY 1"  # noqa: S608


def gauges() -> Iterator[Metric]:
    with transaction.atomic(), connection.cursor() as cursor:
        # Statistics from a time of many pending writes would make a scan of every memory look cheap.
        cursor.execute(
            "SET LOCAL statement_timeout = '5s'; SET LOCAL enable_seqscan = off; SET LOCAL jit = off"
        )
        [(writes, age)], tasks, cases = (cursor.execute(sql).fetchall() for sql in (_WRITES, _TASKS, _CASES))
    yield GaugeMetricFamily("memguard_pending_writes", "Writes that have no verdict yet.", writes)
    yield GaugeMetricFamily("memguard_oldest_pending_write_age_seconds", "The wait of the oldest.", age)
    yield from _by("queue", list(Queue), tasks, "queued_task", "Work that is queued or running.")
    yield from _by("stakes", list(Stakes), cases, "open_case", "Cases that wait for a reviewer.")


def _by(
    label: str, values: Sequence[str], rows: Sequence[tuple[str, int, float]], noun: str, meaning: str
) -> list[Metric]:
    sizes = GaugeMetricFamily(f"memguard_{noun}s", meaning, labels=[label])
    ages = GaugeMetricFamily(f"memguard_oldest_{noun}_age_seconds", "The wait of the oldest.", labels=[label])
    for value, size, age in {
        row[0]: row for row in [*((str(one), 0, 0.0) for one in values), *rows]
    }.values():
        sizes.add_metric([value], size)
        ages.add_metric([value], age)
    return [sizes, ages]
