"""What an import keeps beside its rows: a file's name, a label, notes, and a restore's whole export."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.apps import apps
from django.utils import timezone

from guard.erasure import traces
from guard.workspaces.crypto import seal, unseal

_CANCELLED = "A subject in the file was erased. Upload it again without them."


def forget_files(workspace_id: UUID, row_ids: Sequence[Any]) -> None:
    _forget(workspace_id, id__in=row_ids)


def forget_files_of_memories(workspace_id: UUID, memory_ids: Sequence[UUID]) -> None:
    """Rows go with their memory by a cascade, which calls no hook."""
    _forget(workspace_id, memory_id__in=memory_ids)


def _forget(workspace_id: UUID, **which: Any) -> None:
    # By name, since that package is above this one.
    rows, jobs = (apps.get_model("exchange", name).objects for name in ("ImportRow", "Import"))
    subjects = defaultdict(set)
    for job_id, subject in rows.filter(workspace_id=workspace_id, **which).values_list("job", "subject"):
        subjects[job_id].add(subject)
    for job in jobs.filter(id__in=subjects).defer("sealed_export"):
        about = {"source": json.loads(unseal(job.sealed_about)).get("source", "")}
        for subject in subjects[job.id]:
            about["source"] = traces.mention_of(subject).sub(traces.ERASED, about["source"])
        changes: dict[str, Any] = {}
        # Nobody can be cut out of a signed export.
        if job.restores and job.finished_at is None:
            about["failure"] = _CANCELLED
            changes = {"status": "cancelled", "finished_at": timezone.now(), "sealed_export": ""}
        jobs.filter(id=job.id).update(sealed_about=seal(json.dumps(about)), **changes)
