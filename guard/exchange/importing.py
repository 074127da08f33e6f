"""Carry out a confirmed import, in steps that each commit, so that a crash loses only time.

A step hands one chunk to the write path and settles it. A large file so never floods the queue, and a
subject's own writes wait behind one chunk at most.
"""

import time
from collections.abc import Sequence
from dataclasses import asdict
from uuid import UUID

from django.db import transaction

from guard.audit.journal import Actor, ActorKind, audited
from guard.errors import Conflict, Forbidden, Refusal
from guard.exchange import imports, restoring, staging
from guard.exchange.formats import own
from guard.exchange.models import Import, ImportRow
from guard.exchange.staging import Staged
from guard.intake import accepting, settling
from guard.memories.locks import alone, hold_off_erasure, lock_subjects
from guard.memories.models import Status
from guard.outbox import broker
from guard.outbox.delivery import Busy, Topic, send
from guard.workspaces.access import Caller, Permission
from guard.workspaces.crypto import unseal
from guard.workspaces.models import ApiKey, Member, Role

# Then the import goes to the back of the queue.
TURN_SECONDS = 3
MAX_RESTORE_ATTEMPTS = 3
_PROGRESS_STEP = 20


def advance(workspace_id: UUID, ids: Sequence[UUID]) -> None:
    for import_id in ids:
        if not work(import_id, TURN_SECONDS):
            send(workspace_id, Topic.IMPORT, [import_id])


def work(import_id: UUID, seconds: float, show: restoring.Progress = lambda *_: None) -> bool:
    """Return whether the import has ended. A restore takes as long as it takes. Raises `Busy`."""
    deadline = time.monotonic() + seconds
    with alone(f"import/{import_id}") as taken:
        if not taken:
            raise Busy
        while job := imports.running([import_id]).first():
            try:
                _restore(job, show) if job.restores else _step(job)
            except Refusal as refusal:
                _end(job, Import.Status.FAILED, refusal.detail)
            if time.monotonic() > deadline:
                return not imports.running([import_id]).exists()
    return True


def _step(job: Import) -> None:
    if rows := list(job.rows.exclude(sealed_write="").order_by("id")[: accepting.CHUNK_WRITES]):
        settling.settle(job.workspace_id, _hand_over(job, rows))
    elif left := list(job.rows.filter(memory__status=Status.PENDING).values_list("memory_id", flat=True)):
        settling.settle(job.workspace_id, left)
    else:
        _end(job, Import.Status.DONE)


def _hand_over(job: Import, rows: list[ImportRow]) -> list[UUID]:
    # Authority was checked at the confirmation. No field is verified: a file is no system of record.
    caller = Caller(_actor(job), "import", Role.ADMIN)
    known = staging.imported_before(job.workspace_id, [row.digest for row in rows])
    fresh = {row.id: Staged.unsealed(row) for row in rows if row.digest not in known}
    prepared = accepting.prepare(caller, [one.labelled(job.about["source"]) for one in fresh.values()])
    for staged, draft in zip(fresh.values(), prepared.drafts, strict=True):
        staged.mark(draft.memory)
    with transaction.atomic():
        hold_off_erasure(job.workspace_id)
        lock_subjects(job.workspace_id, {row.subject for row in rows})
        imports.locked(job.workspace_id, job.id)
        # An erasure, a cancellation or another import of the same file came between: look again.
        if job.rows.filter(id__in=[row.id for row in rows]).count() != len(rows):
            return []
        if staging.imported_before(job.workspace_id, [row.digest for row in rows]) != known:
            return []
        made = dict(zip(fresh, accepting.accept(caller, prepared), strict=True))
        for row in rows:
            row.sealed_write, row.repeated = "", row.id not in made
            row.memory_id = made.get(row.id) or known[row.digest]
        ImportRow.objects.bulk_update(rows, ["sealed_write", "repeated", "memory"])
    return list(made.values())


def _restore(job: Import, show: restoring.Progress) -> None:
    if job.attempts >= MAX_RESTORE_ATTEMPTS:
        raise Conflict("restore_crashed", f"The restore was cut short {MAX_RESTORE_ATTEMPTS} times.")
    still_running = imports.running([job.id])
    still_running.update(attempts=job.attempts + 1, ready=0)

    def progress(ready: int, total: int) -> None:
        show(ready, total)
        due = ready == total or ready >= job.ready + _PROGRESS_STEP
        if due and not still_running.update(ready=ready):
            raise Conflict("import_ended", "An erasure cancelled it.")
        job.ready = ready if due else job.ready

    if sealed := still_running.values_list("sealed_export", flat=True).first():
        job.ready, export = 0, own.parse(unseal(sealed))
        job.summary = asdict(restoring.restore(job.workspace, _restorer(job), export, progress=progress))
        _end(job, Import.Status.DONE)


def _restorer(job: Import) -> Caller:
    """With the rights that they have now, since restoring checks them itself."""
    if job.actor_id is None:
        return Caller.operator(job.workspace)
    key = ApiKey.objects.filter(id=job.actor_id, revoked_at=None).first()
    member = Member.objects.filter(workspace_id=job.workspace_id, user_id=job.actor_id).first()
    caller = Caller.of_key(key) if key else member and Caller.of_member(member)
    if not caller or not caller.may(Permission.ADMINISTER):
        raise Forbidden("role", "Whoever confirmed the restore is no longer an admin.")
    return caller


def _actor(job: Import) -> Actor:
    return Actor(job.workspace_id, ActorKind(job.actor_kind), job.actor_id)


def _end(job: Import, status: Import.Status, failure: str = "") -> None:
    with audited(_actor(job)) as journal:
        current = imports.locked(job.workspace_id, job.id)
        if current.status == Import.Status.RUNNING:
            current.summary = job.summary
            imports.end(journal, current, status, failure)
    broker.wake([job.id])
