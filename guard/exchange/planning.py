"""Work out what importing a file would do. Nothing is stored here."""

import json
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, partial
from uuid import uuid4

from guard.errors import Invalid, TooLarge
from guard.exchange import restoring, staging
from guard.exchange.formats import charsets, own, reading
from guard.exchange.formats.rows import Format, Options, Problem, Row, Unreadable, fault
from guard.exchange.models import Import, ImportRow
from guard.exchange.staging import Staged
from guard.memories import freezes
from guard.policy import versions
from guard.screening.json_input import DEPTH_MESSAGE
from guard.screening.policy import MAX_DEPTH
from guard.screening.redaction import remove_secrets
from guard.screening.vocabulary import SourceClass
from guard.screening.write import depth_of, require_opaque
from guard.workspaces.access import Caller, Permission
from guard.workspaces.consents import has_consent
from guard.workspaces.crypto import fingerprint, seal

MAX_NAME_LENGTH = 255
# Digits could pass for a phone number, and be masked in the label.
_LETTERS = str.maketrans("0123456789", "ghjkmnpqrs")

# Called with what is being done, how many rows have been through it, and how many will.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Limits:
    megabytes: int
    rows: int | None = None
    # Verdicts are predicted for so many rows, or for as many as take so long.
    sample: int | None = None
    seconds: float = float("inf")

    def require_size(self, size: int) -> None:
        if size > self.megabytes * 2**20:
            way = "Split it" if self.rows is None else "Split it, or use `memguard import`"
            raise TooLarge(
                "file_too_large", f"The file is over the size limit of {self.megabytes} MB. {way}."
            )


UPLOAD = Limits(8, rows=10_000, sample=200, seconds=3)
COMMAND = Limits(200)


@dataclass(frozen=True)
class Upload:
    data: bytes = field(repr=False)
    name: str = ""
    options: Options = field(default_factory=Options)
    source_class: SourceClass = SourceClass.UNKNOWN
    # The label that its memories get. Without one, the import makes its own.
    source: str = ""
    restore: bool = False


@dataclass(frozen=True)
class Plan:
    job: Import
    rows: list[ImportRow]


def plan(caller: Caller, upload: Upload, limits: Limits, progress: Progress = lambda *_: None) -> Plan:
    """Refuse the whole file, or give what `imports.store` takes. Call it outside a transaction."""
    caller.require(Permission.ADMINISTER)
    caller.require_source(upload.source_class)
    freezes.require_unfrozen(caller)
    limits.require_size(len(upload.data))
    require_opaque("source", upload.source)
    job = Import(
        id=uuid4(),
        workspace_id=caller.workspace_id,
        actor_kind=caller.actor.kind,
        actor_id=caller.actor.id,
        source_class=upload.source_class,
        restores=upload.restore,
    )
    if upload.restore:
        return _restore(caller, job, upload, limits)
    found = reading.read(upload.data, upload.name, replace(upload.options, max_rows=limits.rows))
    if not found.rows:
        raise fault(None, " ".join(["The file holds no memories.", *found.notes]))
    _require_writable(caller, found.rows)
    job.format, job.encoding = found.format, found.encoding
    job.row_count, job.subject_count = len(found.rows), len({row.subject for row in found.rows})
    _describe(job, upload.name, upload.source or f"import-{job.id.hex[:8].translate(_LETTERS)}", found.notes)
    rows = _staged(job, found.rows, progress)
    _predict(job, [row for row in rows if not row.repeated], limits, progress)
    return Plan(job, rows)


def _describe(job: Import, name: str, source: str, notes: Sequence[str] = ()) -> None:
    name = re.sub("[\0-\x1f\ud800-\udfff]", "?", name[-MAX_NAME_LENGTH:])
    name, *notes = (remove_secrets(text).value for text in (name, *notes))
    job.sealed_about = seal(json.dumps({"name": name, "source": source, "notes": notes}))


def _restore(caller: Caller, job: Import, upload: Upload, limits: Limits) -> Plan:
    if upload.source or upload.options.subject or upload.source_class is not SourceClass.UNKNOWN:
        raise Invalid("restore_options", "A restore keeps the recorded subjects and sources, so set neither.")
    text, job.encoding = charsets.decode(upload.data, upload.options.encoding)
    export = own.parse(text)
    Options(max_rows=limits.rows).require_room(len(export.memories))
    job.format, job.summary = Format.MEMGUARD, asdict(restoring.preview(caller, export))
    subjects = {one.subject for one in export.memories} | {one["subject"] for one in export.consents}
    job.row_count, job.subject_count, job.sealed_export = len(export.memories), len(subjects), seal(text)
    _describe(job, upload.name, "")
    # An id that holds a secret must not be stored even for the length of a preview.
    kept = [subject for subject in sorted(subjects) if not _fault_in(subject)]
    return Plan(job, [ImportRow(job=job, workspace_id=job.workspace_id, subject=one) for one in kept])


def _require_writable(caller: Caller, rows: Sequence[Row]) -> None:
    if not any(row.subject for row in rows):
        raise fault(None, "The file does not say whose memories these are. Set the subject.", "subject")
    faults = {subject: _fault_in(subject) for subject in {row.subject for row in rows}}
    problems = []
    for row in rows:
        if not row.subject:
            problems.append(
                Problem(row.line, "It has no subject. Fill it in, or set the subject.", "subject")
            )
        elif faults[row.subject]:
            problems.append(Problem(row.line, faults[row.subject]))
        elif isinstance(row.content, str) and not row.content.strip():
            problems.append(Problem(row.line, "It has no content."))
        elif len(row.key) > MAX_NAME_LENGTH:
            problems.append(Problem(row.line, f"The key is longer than {MAX_NAME_LENGTH} characters."))
        elif max(depth_of(row.content), depth_of(row.metadata)) > MAX_DEPTH:
            problems.append(Problem(row.line, DEPTH_MESSAGE))
    if problems:
        raise Unreadable(problems)
    for subject in faults:
        caller.require_subject(subject)


def _fault_in(subject: str) -> str:
    if len(subject) > MAX_NAME_LENGTH:
        return f"The subject is longer than {MAX_NAME_LENGTH} characters."
    try:
        require_opaque("The subject", subject)
    except Invalid as error:
        return error.detail
    return ""


def _staged(job: Import, found: Sequence[Row], progress: Progress) -> list[ImportRow]:
    workspace_id, rows, seen = job.workspace_id, [], Counter[str]()
    consented = cache(partial(has_consent, workspace_id))
    for done, row in enumerate(found, 1):
        staged = Staged.of(row, SourceClass(job.source_class), partial(consented, row.subject))
        # A file that sets a key to A, B and A again must end with A, so its own repeats are told apart.
        seen[same := fingerprint(workspace_id, "import", staged.identity())] += 1
        rows.append(
            ImportRow(
                job=job,
                workspace_id=workspace_id,
                subject=row.subject,
                line=row.line,
                digest=f"{same}.{seen[same]}",
                sealed_write=staged.sealed(),
            )
        )
        progress("Reading", done, len(found))
    before = staging.imported_before(workspace_id, [one.digest for one in rows])
    for one in rows:
        one.repeated = one.digest in before
    return rows


def _predict(job: Import, rows: list[ImportRow], limits: Limits, progress: Progress) -> None:
    count = len(rows) if limits.sample is None else min(limits.sample, len(rows))
    policy, deadline = versions.current(job.workspace_id).policy, None
    for done in range(count):
        row = rows[done * len(rows) // count]
        outcome = Staged.unsealed(row).predict(job.about["source"], policy)
        row.predicted, row.predicted_reason = outcome.verdict, next(iter(outcome.reasons), "")
        progress("Predicting", done + 1, count)
        # The first one may have had to load the detectors.
        deadline = deadline or time.monotonic() + limits.seconds
        if time.monotonic() > deadline:
            break
