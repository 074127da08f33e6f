"""Time the tracing of 1,000 and of 10,000 descendants in a workspace of 100,000 memories.

It fills a new workspace in bulk, so give it a home of its own:

    MEMGUARD_HOME=scratch python -m benchmarks.tracing
"""

import os
import random
import statistics
import time
import uuid
from collections.abc import Callable
from functools import partial

import django
from django.core.management import call_command
from django.db import connection

from benchmarks.metrics import markdown
from memguard_site.embedded import services
from memguard_site.home import Home

MEMORIES = 100_000
SIZES = (1_000, 10_000)
SUBJECTS = 100
ROUNDS = 5
# One descendant in so many was read, in a conversation of its own.
READ_EVERY = 20


def fill(workspace_id: uuid.UUID) -> dict[int, uuid.UUID]:
    """Random trees, with a fifth of the other memories derived from one another. Returns each tree's root."""
    from guard.conversations.models import Receipt
    from guard.memories.models import Derivation, Memory

    chance = random.Random(6)  # noqa: S311 - a sample
    memories = [
        Memory(
            id=(id_ := uuid.uuid4()),
            series=id_,
            workspace_id=workspace_id,
            subject=f"s{number % SUBJECTS}",
            source_class="agent_authored",
            content=f"Note {number}",
            content_hash=id_.hex,
            write_hash=id_.hex,
            value_hashes=[id_.hex] * (number % 10 == 0),
            status="active",
            verdict="allow",
        )
        for number in range(MEMORIES)
    ]
    Memory.objects.bulk_create(memories, batch_size=2000)
    chance.shuffle(memories)
    roots, links, read = {}, [], []
    for size in (*SIZES, MEMORIES // 5):
        tree, memories = memories[: size + 1], memories[size + 1 :]
        roots[size] = tree[0].id
        links += [
            Derivation(child=tree[at], parent=tree[chance.randrange(at)], basis="declared")
            for at in range(1, size + 1)
        ]
        read += tree[::READ_EVERY]
    Derivation.objects.bulk_create(links, batch_size=5000)
    Receipt.objects.bulk_create(
        Receipt(
            workspace_id=workspace_id,
            subject=one.subject,
            conversation=one.id.hex,
            kind="fetch",
            memory_ids=[one.id],
        )
        for one in read
    )
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    return roots


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def measure() -> None:
    from guard.incidents import handling, records
    from guard.incidents.models import Kind
    from guard.incidents.seeds import Seeds
    from guard.workspaces import tenants
    from guard.workspaces.access import Caller

    operator = Caller.operator(tenants.create(f"tracing-{uuid.uuid4().hex[:8]}"))
    roots = fill(operator.workspace_id)
    steps = {"Trace": handling.trace, "Roll back": handling.roll_back, "Undo": handling.undo}
    seconds: dict[tuple[str, int], list[float]] = {(step, size): [] for step in steps for size in SIZES}
    # By turns, since the machine's speed drifts.
    for size in SIZES * ROUNDS:
        id_ = handling.open_incident(operator, "Benchmark", Seeds(memory_ids=[roots[size]]))
        for step, run in steps.items():
            seconds[step, size].append(timed(partial(run, operator, id_)))
        if (found := len(records.chosen(records.get(operator, id_), Kind.MEMORY)) - 1) != size:
            raise SystemExit(f"The trace found {found} descendants, not {size}.")
    medians = {step: [statistics.median(seconds[step, size]) for size in SIZES] for step in steps}
    lines = (
        [step, f"{few:.2f} s", f"{many:.2f} s", f"{many / few:.1f}"] for step, (few, many) in medians.items()
    )
    print(markdown(["Step", *(f"{size:,} descendants" for size in SIZES), "Ratio"], lines))


def main() -> None:
    if "MEMGUARD_HOME" not in os.environ:
        raise SystemExit(__doc__)
    (home := Home.from_environment()).create()
    with services(home):
        os.environ["DJANGO_SETTINGS_MODULE"] = "memguard_site.settings"
        django.setup()
        call_command("migrate", verbosity=0)
        measure()
        connection.close()


if __name__ == "__main__":
    main()
