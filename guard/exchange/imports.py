"""An import's life: stored as a preview, then confirmed, cancelled or left to expire."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import Actor, Journal, audited
from guard.errors import Conflict, NotFound
from guard.exchange import outcomes, staging
from guard.exchange.models import Import, ImportRow
from guard.exchange.planning import Plan
from guard.memories import freezes
from guard.memories.locks import hold_off_erasure
from guard.outbox.delivery import Topic, send
from guard.screening.vocabulary import SourceClass
from guard.workspaces.access import Caller, Permission
from guard.workspaces.crypto import seal

PREVIEW_LIFE = timedelta(hours=1)

Status = Import.Status
_ENDINGS = {
    Status.DONE: Action.IMPORT_FINISHED,
    Status.FAILED: Action.IMPORT_FAILED,
    Status.CANCELLED: Action.IMPORT_CANCELLED,
    Status.EXPIRED: Action.IMPORT_EXPIRED,
}


def store(caller: Caller, plan: Plan) -> UUID:
    job = plan.job
    with audited(caller.actor) as journal:
        hold_off_erasure(job.workspace_id)
        # These keep no text of their own, and go if their memory is erased.
        before = staging.imported_before(job.workspace_id, [row.digest for row in plan.rows if row.repeated])
        for row in plan.rows:
            row.memory_id, row.repeated = before.get(row.digest), row.digest in before
            row.sealed_write = "" if row.repeated else row.sealed_write
        job.save(force_insert=True)
        ImportRow.objects.bulk_create(plan.rows, batch_size=1000)
        journal.add(Action.IMPORT_UPLOADED, job.id, format=job.format, rows=job.row_count)
    return job.id


def visible(caller: Caller) -> QuerySet[Import]:
    caller.require(Permission.ADMINISTER)
    jobs = Import.objects.filter(workspace_id=caller.workspace_id).defer("sealed_export")
    return (jobs.filter(actor_id=caller.actor.id) if caller.subjects else jobs).order_by("-sequence")


def listed(caller: Caller) -> QuerySet[Import]:
    """Without the previews that came to nothing."""
    return visible(caller).filter(Q(status=Status.PREVIEW) | Q(confirmed_at__isnull=False))


def get(caller: Caller, import_id: UUID) -> Import:
    if job := visible(caller).filter(id=import_id).first():
        return job
    raise NotFound("import")


def running(ids: Sequence[UUID]) -> QuerySet[Import]:
    return Import.objects.filter(id__in=ids, status=Status.RUNNING).defer("sealed_export")


def locked(workspace_id: UUID, import_id: UUID) -> Import:
    hold_off_erasure(workspace_id)
    return Import.objects.defer("sealed_export").select_for_update(no_key=True).get(id=import_id)


def expiry_of(job: Import) -> datetime | None:
    return job.created_at + PREVIEW_LIFE if job.status == Status.PREVIEW else None


def confirm(caller: Caller, import_id: UUID) -> None:
    """Commit the promise to import it. Confirming again changes nothing."""
    freezes.require_unfrozen(caller)
    with audited(caller.actor) as journal:
        job = locked(caller.workspace_id, get(caller, import_id).id)
        if job.status in (Status.RUNNING, Status.DONE):
            return
        if not (expiry := expiry_of(job)) or expiry <= timezone.now():
            ended = {Status.FAILED.value: "failed", Status.CANCELLED.value: "was cancelled"}
            what = ended.get(job.status, "has expired")
            raise Conflict("import_ended", f"This import {what}. Upload the file again.")
        # Whoever confirms vouches for it, and need not be who uploaded it.
        caller.require_source(SourceClass(job.source_class))
        job.status, job.confirmed_at = Status.RUNNING, timezone.now()
        job.actor_kind, job.actor_id = caller.actor.kind, caller.actor.id
        job.save(update_fields=["status", "confirmed_at", "actor_kind", "actor_id"])
        send(caller.workspace_id, Topic.RESTORE if job.restores else Topic.IMPORT, [job.id])
        facts = {"restore": True} if job.restores else {"source_class": job.source_class}
        journal.add(Action.IMPORT_CONFIRMED, job.id, rows=job.row_count, **facts)


def cancel(caller: Caller, import_id: UUID) -> None:
    """Discard a preview, or stop an import. The rows that the guard has taken stay."""
    with audited(caller.actor) as journal:
        job = locked(caller.workspace_id, get(caller, import_id).id)
        if job.status == Status.DONE:
            raise Conflict("import_ended", "This import is done. An incident can roll it back by its source.")
        if job.status == Status.RUNNING and job.restores:
            raise Conflict("restore_running", "A restore that has begun cannot be stopped.")
        if job.finished_at is None:
            end(journal, job, Status.CANCELLED)


def expire_previews() -> None:
    overdue = Import.objects.filter(status=Status.PREVIEW, created_at__lt=timezone.now() - PREVIEW_LIFE)
    for workspace_id, import_id in overdue.values_list("workspace_id", "id"):
        with audited(Actor(workspace_id)) as journal:
            if (job := locked(workspace_id, import_id)).status == Status.PREVIEW:
                end(journal, job, Status.EXPIRED)


def end(journal: Journal, job: Import, status: Status, failure: str = "") -> None:
    """Keep nothing of the file but the rows that became memories. `job` is locked."""
    if status is not Status.DONE:
        (job.rows.filter(memory=None) if job.confirmed_at else job.rows.all()).delete()
    # An erasure finds an import by its rows, so one with none left must name nobody.
    about = job.about if job.rows.exists() else {}
    job.sealed_about = seal(json.dumps(about | {"failure": failure}))
    job.status, job.finished_at, job.sealed_export = status, timezone.now(), ""
    job.save(update_fields=["status", "finished_at", "sealed_export", "sealed_about", "summary"])
    journal.add(_ENDINGS[status], job.id, **outcomes.facts(job))
