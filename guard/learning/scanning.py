"""The worker's half of a backtest or rescan. Each task does a few seconds' work, and queues the next."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from uuid import UUID

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F

from guard.intake import holding
from guard.learning import replaying, runs
from guard.learning.models import Change, Effect, Run
from guard.learning.replaying import Item, Judgement, StoredMemory, StoredSkill
from guard.memories.locks import alone
from guard.memories.models import Memory, Status
from guard.outbox.delivery import Busy, Topic, send
from guard.policy import versions
from guard.screening.custom import matching
from guard.screening.policy import Policy
from guard.screening.vocabulary import Verdict
from guard.skills import rechecking

logger = logging.getLogger(__name__)

SECONDS_PER_TASK = 2.0
ITEMS_PER_TASK = 500
MAX_ATTEMPTS = 3
PAUSE_SECONDS = 0.3
# For each effect. Further changes are only counted.
CHANGES_KEPT = 1000


class _Unjudged(Exception):
    pass


def advance(workspace_id: UUID, ids: Sequence[UUID]) -> None:
    for id_ in ids:
        with alone(f"scan/{id_}") as taken:
            if not taken:
                raise Busy
            if run := Run.objects.filter(workspace_id=workspace_id, id=id_, state=Run.State.RUNNING).first():
                _step(run)


def follow(run: Run) -> Iterator[int]:
    """Yield its progress until it ends. It takes turns with the workers, and so ends without any."""
    while run.state == Run.State.RUNNING:
        examined = run.examined
        try:
            advance(run.workspace_id, [run.id])
        except Busy:
            time.sleep(PAUSE_SECONDS)
        run.refresh_from_db()
        if run.examined > examined:
            yield run.examined


def _step(run: Run) -> None:
    running = Run.objects.filter(id=run.id, state=Run.State.RUNNING)
    # Committed before the work starts: a process that dies cannot count afterwards.
    running.update(attempts=F("attempts") + 1)
    examine, deadline = _examiner(run), time.monotonic() + SECONDS_PER_TASK
    changes = []
    for item in _next_items(run):
        if change := _safely(examine, item, run):
            run.tally[change.effect] = run.tally.get(change.effect, 0) + 1
            changes += [change] * (run.tally[change.effect] <= CHANGES_KEPT)
        _pass(run, item)
        if time.monotonic() > deadline:
            break
    run.attempts = 0
    if not run.skills_left and not run.memories_left:
        run.state = Run.State.FINISHED
    with transaction.atomic():
        left = replaying.unerased(run.workspace_id, [id_ for id_ in map(_item_id, changes) if id_])
        if not running.select_for_update().first():
            return
        run.save()
        run.changes.add(*(change for change in changes if _item_id(change) in left), bulk=False)
        if run.state == Run.State.RUNNING:
            send(run.workspace_id, Topic.SCAN, [run.id])


def _next_items(run: Run) -> list[Item]:
    # After a crash one goes alone, so that only the guilty one runs out of attempts.
    most = 1 if run.attempts else ITEMS_PER_TASK
    skills = runs.skills_for(run).filter(sequence__lt=run.skill_cursor).order_by("-sequence")
    if found := list(replaying.items(skills=skills[: min(most, run.skills_left)])):
        return found
    memories = runs.memories_for(run).filter(sequence__lt=run.memory_cursor).order_by("-sequence")
    found = list(replaying.items(memories[: min(most, run.memories_left)]))
    # What was planned and is not there has been erased or taken out of use since.
    run.stored -= run.skills_left + (0 if found else run.memories_left)
    run.skills_left, run.memories_left = 0, run.memories_left if found else 0
    return found


def _pass(run: Run, item: Item) -> None:
    run.examined += 1
    if isinstance(item, StoredSkill):
        run.skill_cursor, run.skills_left = item.row.sequence, run.skills_left - 1
    else:
        run.memory_cursor, run.memories_left = item.row.sequence, run.memories_left - 1
        run.reached = item.row.created_at


def _safely(examine: Callable[[Item], Change | None], item: Item, run: Run) -> Change | None:
    try:
        if run.attempts < MAX_ATTEMPTS:
            return examine(item)
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        logger.error("Run %s failed on %s: %s", run.id, item.row.id, type(error).__name__)
    run.failed += 1
    return None


def _item_id(change: Change) -> UUID | None:
    return change.memory_id or change.skill_id


def _examiner(run: Run) -> Callable[[Item], Change | None]:
    if run.kind == Run.Kind.RESCAN:
        baseline = None if run.baseline is None else versions.get(run.workspace_id, run.baseline).policy
        return partial(_rescan, baseline=baseline, policy=versions.current(run.workspace_id).policy)
    before, draft = (
        versions.get(run.workspace_id, run.policy_version).policy,
        Policy.from_document(run.document),
    )
    rules = tuple(rule if rule in before.rules else rule.enforced() for rule in draft.rules)
    return partial(_backtest, before=before, draft=draft, unshadowed=replace(draft, rules=rules))


def _backtest(item: Item, before: Policy, draft: Policy, unshadowed: Policy) -> Change | None:
    """Both sides are replayed with today's detectors, so that a difference is the draft's doing."""
    for policy in dict.fromkeys([draft, unshadowed]):
        if not item.may_differ(before, policy):
            continue
        old, new = _sound(item.judge(before)), _sound(item.judge(policy))
        if new.verdict.rank < old.verdict.rank:
            return _change(item, Effect.LOOSER, old.verdict, new.verdict, old)
        if new.verdict.rank > old.verdict.rank:
            effect = Effect.STRICTER if policy == draft else Effect.SHADOW
            return _change(item, effect, old.verdict, new.verdict, new)
    return None


def _rescan(item: Item, baseline: Policy | None, policy: Policy) -> Change | None:
    if baseline and not item.may_differ(baseline, policy):
        return None
    return _rescan_skill(item, policy) if isinstance(item, StoredSkill) else _rescan_memory(item, policy)


def _rescan_memory(item: StoredMemory, policy: Policy) -> Change | None:
    memory, found = item.row, _sound(item.judge(policy))
    if not found.holds:
        return None
    if memory.reviewed:
        seen = found.reason in memory.reasons and {*found.rules} <= {*matching.names_in(memory.findings)}
        return None if seen else _change(item, Effect.APPROVED, memory.verdict, found.verdict, found)
    holding.rescreen(memory.workspace_id, [memory.id])
    if not Memory.objects.filter(id=memory.id, status=Status.QUARANTINED).exists():
        return None
    return _change(item, Effect.HELD, memory.verdict, found.verdict, found)


def _rescan_skill(item: StoredSkill, policy: Policy) -> Change | None:
    version, found = item.row, _sound(item.by_rules(policy))
    if not found.holds:
        return None
    if not version.reviewed:
        rechecking.hold(version, found.remarks)
        return _change(item, Effect.HELD, Verdict.ALLOW, found.verdict, found)
    seen = {(one.code, one.explanation) for gate in version.gates.all() for one in gate.objections}
    if all((one.code, one.explanation) in seen for one in found.remarks):
        return None
    return _change(item, Effect.APPROVED, Verdict.QUARANTINE, found.verdict, found)


def _sound(judgement: Judgement) -> Judgement:
    if judgement.failed and not judgement.rules:
        raise _Unjudged
    return judgement


def _change(item: Item, effect: Effect, before: str, after: str, cause: Judgement) -> Change:
    return Change(
        effect=effect.value,
        before=before,
        after=after,
        reason=cause.reason,
        rules=list(cause.rules),
        **item.link,
    )
