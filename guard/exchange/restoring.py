"""Restore one of our own exports with its recorded trust and status: all of it, or nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import IntegrityError
from psycopg.errors import UniqueViolation

from classifier.encoder import EncoderUnavailable
from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import Conflict, Invalid, NotFound, Refusal, Unavailable
from guard.exchange import restore_drafts, restore_plan, restore_rows, restore_summary
from guard.exchange.formats.archive import Archive, ArchiveError
from guard.exchange.restore_drafts import Arrival, Ids
from guard.exchange.restore_summary import Summary
from guard.exchange.selection import Progress, unwatched
from guard.memories import freezes
from guard.memories.locks import hold_off_erasure, lock_subjects
from guard.memories.models import Memory
from guard.policy import tuning, versions
from guard.policy.decay import Decay
from guard.screening.redaction import remove_secrets
from guard.screening.vocabulary import SourceClass, Trust
from guard.screening.write import require_opaque
from guard.workspaces import spaces
from guard.workspaces.access import Caller, Permission
from guard.workspaces.models import Space, Workspace

__all__ = ["Progress", "Summary", "preview", "restore"]

PROGRESS_EVERY = 20
# The ceiling that it takes to bring in each trust. Any admin may verify, by approving a case.
_CEILINGS = {Trust.SYSTEM: SourceClass.SYSTEM, Trust.USER: SourceClass.USER_INPUT}


@dataclass(frozen=True)
class _Setting:
    """What a restore changes beside the memories."""

    space_names: list[str]
    decay: Decay | None
    notes: list[str]


def preview(actor: Caller, archive: Archive) -> Summary:
    """What `restore` would do now, with the same refusals. It stores nothing and calls no model."""
    plan = _first_plan(actor, archive, unwatched)
    return restore_summary.of(archive, plan, _setting(actor, archive).notes)


def restore(
    workspace: Workspace, actor: Caller, archive: Archive, *, progress: Progress | None = None
) -> Summary:
    """Call it outside a transaction. It raises a Refusal, or stores everything. A repeat changes nothing."""
    if workspace.id != actor.workspace_id:
        raise NotFound("workspace")
    progress, total = progress or unwatched, len(archive.memories)
    first = _first_plan(actor, archive, progress)
    _index(first.arrivals, total, progress)
    progress(total, total)
    with _refusing_taken_ids(), audited(actor.actor) as journal:
        hold_off_erasure(workspace.id)
        subjects = {one.subject for one in archive.memories} | {one["subject"] for one in archive.consents}
        lock_subjects(workspace.id, subjects)
        freezes.require_unfrozen(actor)
        # Indexing takes minutes, in which anything may have been written, frozen or erased.
        plan = restore_plan.make(actor, archive, first.ids, first.arrivals)
        plan.left_out = sorted(first.left_out + plan.left_out, key=lambda pair: pair[0].record.line)
        setting = _setting(actor, archive)
        summary = restore_summary.of(archive, plan, setting.notes)
        restore_rows.store(journal, archive, plan, setting.space_names, versions.current(workspace.id).policy)
        if setting.decay:
            tuning.set_decay(actor, setting.decay)
        journal.add(
            Action.EXPORT_RESTORED,
            from_workspace=archive.workspace_id,
            signer=archive.signer or None,
            signature=summary.signature,
            memories=summary.restored,
            already_here=summary.already_here,
            left_out=summary.left_out,
            as_history=len(plan.as_history),
        )
    return summary


def _first_plan(caller: Caller, archive: Archive, progress: Progress) -> restore_plan.Plan:
    _require_right(caller, archive)
    ids, total = Ids(archive.workspace_id, caller.workspace_id), len(archive.memories)
    own = Memory.objects.filter(workspace_id=caller.workspace_id)
    here = set(own.filter(id__in=[ids.of(one.id) for one in archive.memories]).values_list("id", flat=True))
    arrivals = []
    for place, record in enumerate(archive.memories):
        if place % (10 * PROGRESS_EVERY) == 0:
            progress(0, total)
        if ids.of(record.id) not in here:
            arrivals.append(restore_drafts.arrival(record, ids))
    return restore_plan.make(caller, archive, ids, arrivals)


def _index(arrivals: list[Arrival], total: int, progress: Progress) -> None:
    for place, one in enumerate(arrivals):
        if place % PROGRESS_EVERY == 0:
            progress(total - len(arrivals) + place, total)
        try:
            restore_drafts.index(one)
        except EncoderUnavailable as error:
            raise Unavailable("encoder_unavailable", "The encoder is not ready.") from error


def _require_right(caller: Caller, archive: Archive) -> None:
    """The file's word counts only as far as the admin's own would."""
    caller.require(Permission.ADMINISTER)
    freezes.require_unfrozen(caller)
    if archive.altered:
        raise Invalid(
            "export_altered",
            "The file was changed after it was exported: its signature does not fit. "
            'If the changes are yours, remove "signature" from its last line.',
        )
    # Each value is checked once, under the first line that has it.
    checked: dict[tuple[str, str], int] = {}
    for record in archive.memories:
        ceiling = _CEILINGS.get(Trust(record.trust), SourceClass.UNKNOWN)
        with _on_line(record.line):
            caller.require_source(max(ceiling, SourceClass(record.source_class), key=lambda one: one.rank))
        for name in ("subject", "conversation", "space"):
            checked.setdefault((name, getattr(record, name) or ""), record.line)
    checked |= {("subject", one["subject"]): one["line"] for one in archive.consents}
    checked |= {("space", one["name"]): one["line"] for one in archive.spaces}
    for (name, value), line in checked.items():
        with _on_line(line):
            require_opaque(name, value)
            if name == "subject":
                caller.require_subject(value)
            elif name == "space" and value:
                spaces.require_name(value)
    _setting(caller, archive)


def _setting(caller: Caller, archive: Archive) -> _Setting:
    used = {one.space for one in archive.memories if one.space}
    names = sorted(used | {one["name"] for one in archive.spaces if not caller.subjects})
    existing = set(Space.objects.filter(workspace_id=caller.workspace_id).values_list("name", flat=True))
    notes = []
    if set(names) - existing:
        caller.require_every_subject()
        notes.append("The file brings new spaces. Only admins can read them until you grant access.")
    if used & existing and archive.workspace_id != caller.workspace_id:
        notes.append("Some memories join spaces of the same name, where those with a grant can read them.")
    if not archive.settings or archive.settings["decay"] is None:
        return _Setting(names, None, notes)
    with _on_line(archive.settings["line"]):
        decay = Decay.from_document(archive.settings["decay"])
    if decay == (own := tuning.current(caller.workspace_id).decay):
        return _Setting(names, None, notes)
    is_new = (
        own == Decay.from_document({})
        and not Memory.objects.filter(workspace_id=caller.workspace_id).exists()
    )
    if is_new and not caller.subjects:
        return _Setting(names, decay, [*notes, "This empty workspace takes the file's decay settings."])
    return _Setting(
        names, None, [*notes, "This workspace keeps its own decay settings, so weights may differ."]
    )


@contextmanager
def _on_line(line: int) -> Iterator[None]:
    try:
        yield
    except Invalid as error:
        raise ArchiveError(line, remove_secrets(error.detail).value, error.code) from None
    except Refusal as error:
        raise type(error)(error.code, f"Line {line}: {error.detail}", line=line) from None


@contextmanager
def _refusing_taken_ids() -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        if not isinstance(error.__cause__, UniqueViolation):
            raise
        raise Conflict(
            "ids_taken", "A record of the file has the id of another. Nothing was restored."
        ) from None
