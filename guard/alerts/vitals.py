"""Monitors of the server itself: disk, memory, CPU and the wait for a worker."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from uuid import UUID

import psutil
from django.conf import settings
from django.db.models import Min

from guard.alerts.models import Kind
from guard.alerts.raising import Check, Sighting
from guard.outbox.delivery import Topic
from guard.outbox.models import Message

CGROUP = Path("/sys/fs/cgroup")


@dataclass(frozen=True)
class Vitals:
    """Read once for a round, and held against each workspace's thresholds."""

    disk_free_percent: int
    memory_free_percent: int
    cpu_load_percent: int
    # When the oldest unfinished work of each workspace was queued.
    backlog: dict[UUID, datetime]
    # For how long no worker has given a sign of life. Only the web process can tell.
    silent_seconds: int = 0


def read(silent_seconds: int = 0) -> Vitals:
    disk, memory = shutil.disk_usage(settings.HOME.path), psutil.virtual_memory()
    # A notification that waits for its next attempt is not late.
    queued = Message.objects.exclude(topic=Topic.NOTIFY)
    return Vitals(
        100 * disk.free // max(disk.used + disk.free, 1),
        min(100 * memory.available // memory.total, container_free_percent(CGROUP)),
        round(100 * psutil.getloadavg()[1] / (psutil.cpu_count() or 1)),
        dict(queued.values_list("workspace_id").annotate(Min("created_at"))),
        silent_seconds,
    )


def container_free_percent(cgroup: Path) -> int:
    """A container is killed at its own limit, however much the host has left."""
    try:
        limit, used = (int((cgroup / name).read_text()) for name in ("memory.max", "memory.current"))
        counts = dict(line.split() for line in (cgroup / "memory.stat").read_text().splitlines())
        cache = sum(int(counts.get(name, 0)) for name in ("inactive_file", "active_file"))
    except (OSError, ValueError):
        return 100
    return max(100 * (limit - used + cache) // max(limit, 1), 0)


def troubles(check: Check, vitals: Vitals) -> Iterator[Sighting]:
    limits = check.limits
    waited = int((check.now - vitals.backlog.get(check.workspace_id, check.now)).total_seconds())
    lag = max(waited, vitals.silent_seconds)
    disk, memory, cpu = vitals.disk_free_percent, vitals.memory_free_percent, vitals.cpu_load_percent
    for kind, holds, facts in (
        (Kind.WORKER_LAG, lag > limits.lag_seconds, {"seconds": lag}),
        (Kind.DISK_LOW, disk < limits.disk_free_percent, {"percent": disk}),
        (Kind.MEMORY_LOW, memory < limits.memory_free_percent, {"percent": memory}),
        (Kind.CPU_HIGH, cpu > limits.cpu_load_percent, {"percent": cpu}),
    ):
        if holds and kind not in limits.off:
            yield Sighting(kind, check.now, facts=facts)
