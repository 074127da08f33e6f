"""Begin and look up backtests and rescans. `scanning` is the worker's half."""

from uuid import UUID

from django.db.models import Count, Max, QuerySet

from guard.audit.actions import Action
from guard.audit.journal import Journal, audited
from guard.errors import Invalid, NotFound
from guard.learning import replaying
from guard.learning.models import Run
from guard.memories.models import Memory, Status
from guard.outbox.delivery import Topic, send
from guard.policy import versions
from guard.screening.policy import Policy
from guard.skills.models import RESTORABLE, SkillStatus, Version
from guard.workspaces.access import Caller, Permission

DEFAULT_LIMIT = 5_000
MAX_LIMIT = 1_000_000
RUNS_KEPT = 20


def visible(caller: Caller) -> QuerySet[Run]:
    caller.require_every_subject()
    return Run.objects.filter(workspace_id=caller.workspace_id).order_by("-created_at")


def get(caller: Caller, run_id: UUID) -> Run:
    if run := visible(caller).filter(id=run_id).first():
        return run
    raise NotFound("backtest or rescan")


def backtest(caller: Caller, draft: Policy, limit: int = DEFAULT_LIMIT, based_on: int | None = None) -> Run:
    """Compare a draft with the policy in force, on the newest `limit` memories and as many skill versions."""
    if not 1 <= limit <= MAX_LIMIT:
        raise Invalid("limit", f"limit is a whole number from 1 to {MAX_LIMIT:,}.")
    versions.require_latest(versions.current(caller.workspace_id), based_on)
    document = versions.storable(caller.workspace_id, draft).to_document()
    return _by_hand(caller, Run(kind=Run.Kind.BACKTEST, document=document), limit)


def rescan(caller: Caller) -> Run:
    """Screen all that is in use under the policy in force, and send what it holds to review."""
    return _by_hand(caller, Run(kind=Run.Kind.RESCAN), None)


def rescan_after(journal: Journal, author: str, before: versions.Current, after: versions.Current) -> None:
    if replaying.may_hold_more(before.policy, after.policy):
        run = Run(
            kind=Run.Kind.RESCAN, policy_version=after.number, baseline=before.number, author_name=author
        )
        if _planned(run, journal.actor.workspace_id, None).stored:
            _begin(journal, run)


def memories_for(run: Run) -> QuerySet[Memory]:
    rows = Memory.objects.defer("terms").filter(workspace_id=run.workspace_id)
    return (
        rows.filter(status=Status.ACTIVE)
        if run.kind == Run.Kind.RESCAN
        else rows.exclude(status=Status.PENDING)
    )


def skills_for(run: Run) -> QuerySet[Version]:
    rows = Version.objects.defer("texts", "binaries", "embedding").filter(workspace_id=run.workspace_id)
    if run.kind == Run.Kind.RESCAN:
        # An earlier version can come back without meeting the gates again.
        return rows.filter(status__in=[SkillStatus.ACTIVE, *RESTORABLE])
    return rows.exclude(status=SkillStatus.PENDING)


def _by_hand(caller: Caller, run: Run, limit: int | None) -> Run:
    caller.require(Permission.ADMINISTER)
    earlier = visible(caller).filter(kind=run.kind, baseline=None, author_id=caller.actor.id)
    run.author_name, run.policy_version = caller.name, versions.current(caller.workspace_id).number
    _planned(run, caller.workspace_id, limit)
    with audited(caller.actor) as journal:
        earlier.filter(state=Run.State.RUNNING).update(state=Run.State.STOPPED)
        _begin(journal, run)
    return run


def _planned(run: Run, workspace_id: UUID, limit: int | None) -> Run:
    run.workspace_id = workspace_id
    skills, memories = (
        rows.aggregate(count=Count("id"), last=Max("sequence", default=0))
        for rows in (skills_for(run), memories_for(run))
    )
    run.stored = skills["count"] + memories["count"]
    run.skills_left, run.memories_left = (
        min(one["count"], limit or run.stored) for one in (skills, memories)
    )
    run.skill_cursor, run.memory_cursor = skills["last"] + 1, memories["last"] + 1
    return run


def _begin(journal: Journal, run: Run) -> None:
    ended = Run.objects.filter(workspace_id=run.workspace_id, kind=run.kind).exclude(state=Run.State.RUNNING)
    ended.filter(id__in=list(ended.order_by("-created_at").values_list("id", flat=True)[RUNS_KEPT:])).delete()
    run.author_id = journal.actor.id
    run.save(force_insert=True)
    send(run.workspace_id, Topic.SCAN, [run.id])
    action = Action.POLICY_RESCANNED if run.kind == Run.Kind.RESCAN else Action.POLICY_BACKTESTED
    journal.add(action, run.id, version=run.policy_version, items=run.planned)
