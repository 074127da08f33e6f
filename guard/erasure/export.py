"""Everything about a subject, as one JSON document."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import IO, Any
from uuid import UUID

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from guard.alerts.models import Report
from guard.audit.actions import Action
from guard.audit.journal import record
from guard.conversations import trajectory
from guard.conversations.models import Conversation, Feedback, Receipt, Turn, TurnLink
from guard.erasure import skills, subjects, tables, traces
from guard.intake import cosigning
from guard.memories import vault
from guard.memories.models import ConflictCase, Derivation, Memory, Settlement
from guard.review import cases
from guard.review.models import Case, Signature
from guard.screening.write import PARTS
from guard.skills import serving
from guard.skills.models import Version
from guard.workspaces import clearance
from guard.workspaces.access import Caller
from guard.workspaces.models import Consent

Row = dict[str, Any]

FORMAT = 1
FILE_NAME = "subject.json"
CHUNK = 500
IN_MEMORY_BYTES = 32 * 1024 * 1024
SHARED_NOTE = "The reviewer's note is withheld: the decision was about other subjects too."
NEVER_INCLUDED = (
    "Secrets, which are removed before storing",
    "Vectors, search terms, graph edges, findings and fingerprints, which are worked out from the text",
    "Audit events, which hold only ids",
    "Other subjects' memories, also where they were derived from this subject's",
)

FIELDS = {
    "memories": "id series version status space__name conversation source_class trust verdict reasons "
    "classes memory_type tier making relation duplicate_of_id replaces_id importance pinned credential_id "
    "created_at stated_at activated_at retired_at expires_at",
    "lineage": "child_id parent_id basis",
    "turn_links": "memory_id turn_id start end basis asserted",
    "conversations": "name last_turn_at closed_at summary_id",
    "turns": "id conversation role standing classes taints expired memory_ids credential_id created_at",
    "receipts": "id kind conversation memory_ids skill_ids credential_id created_at",
    "cases": "id kind target_id reason stakes status source_class created_at escalated_at decided_at edit_id",
    "conflicts": "id old_id new_id resolution merged_id created_at",
    "settlements": "case_id resolution ground decider_name created_at undone_at",
    "consents": "id data_class granted_at withdrawn_at",
    "feedback": "memory_id conversation given_by rating given_at",
    "reports": "id conversation memory_id created_at",
    "signatures": "case_id ruling signer_name",
    "skills": "id name number status trust source_class classes conversation created_at",
}


def export(caller: Caller, subject: str) -> IO[bytes]:
    """Return a nameless file that holds the document, as of one moment. The caller closes it."""
    subjects.require_right(caller, subject)
    file = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115
    document = _Document(caller, subject)
    with transaction.atomic(durable=True), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        for piece in document.pieces():
            file.write(piece.encode())
    record(caller.actor, Action.SUBJECT_EXPORTED, None, withheld=len(document.withheld), **document.counts)
    file.seek(0)
    return file


class _Document:
    def __init__(self, caller: Caller, subject: str) -> None:
        self.caller, self.subject = caller, subject
        self.counts: dict[str, int] = {}
        self.withheld: list[Row] = []

    def pieces(self) -> Iterator[str]:
        yield _json({"format": FORMAT, "subject": self.subject, "exported_at": timezone.now()})[:-1]
        for name, rows in self._sections().items():
            yield f',\n"{name}": ['
            self.counts[name] = 0
            for row in rows:
                yield f"{',' if self.counts[name] else ''}\n{_json(row)}"
                self.counts[name] += 1
            yield "]"
        ending = {"counts": self.counts, "withheld": self.withheld, "not_included": self._not_included()}
        yield f",\n{_json(ending)[1:]}\n"

    def _sections(self) -> dict[str, Iterable[Row]]:
        workspace_id = self.caller.workspace_id
        own = {"workspace_id": workspace_id, "subject": self.subject}
        memories, conflicts = Memory.objects.filter(**own), ConflictCase.objects.filter(**own)
        learnt = skills.learnt_for(
            workspace_id, self.subject, traces.conversations_of(workspace_id, self.subject)
        )
        bare: dict[str, QuerySet[Any]] = {
            "lineage": Derivation.objects.filter(child__in=memories).order_by("id"),
            "turn_links": TurnLink.objects.filter(memory__in=memories).order_by("id"),
            "conversations": Conversation.objects.filter(**own).order_by("sequence"),
            "receipts": Receipt.objects.filter(**own).order_by("created_at"),
            "conflicts": conflicts.order_by("created_at"),
            "settlements": Settlement.objects.filter(case__in=conflicts),
            "consents": Consent.objects.filter(**own).order_by("granted_at"),
            "feedback": Feedback.objects.filter(memory__in=memories).order_by("given_at"),
        }
        signed = Signature.objects.filter(**own).order_by("case_id")
        written = memories.defer("terms").select_related("space").order_by("sequence")
        decided = Case.objects.filter(**own).select_related("decision").order_by("created_at")
        # A skill that was only traced to this subject is somebody else's text.
        versions = Version.objects.filter(id__in=learnt, subject__in=["", self.subject]).order_by("sequence")
        return {
            "memories": self._rows("memories", written, self._memories),
            "turns": self._rows("turns", Turn.objects.filter(**own).order_by("sequence"), self._turns),
            "cases": self._rows("cases", decided, self._cases),
            "reports": self._rows(
                "reports", Report.objects.filter(**own).order_by("created_at"), self._reports
            ),
            "signatures": self._rows("signatures", signed, self._signatures),
            "skills": self._rows("skills", versions, self._skills, at_once=10),
        } | {name: rows.values(*FIELDS[name].split()).iterator(CHUNK) for name, rows in bare.items()}

    def _rows(
        self, name: str, rows: QuerySet[Any], texts: Callable[[list[Any]], list[Row]], at_once: int = CHUNK
    ) -> Iterator[Row]:
        """Each row's plain fields, and its text unless its class is closed to the caller."""
        remaining, fields = rows.iterator(at_once), FIELDS[name].split()
        while chunk := list(islice(remaining, at_once)):
            closed = self._closed(chunk)
            for one, text in zip(chunk, texts(chunk), strict=True):
                if one.id in closed:
                    self._withhold(name, one.id, clearance.why(closed[one.id]), closed[one.id])
                    text = dict.fromkeys(text)
                yield dict(_field(one, field) for field in fields) | text

    def _closed(self, rows: list[Any]) -> dict[UUID, Any]:
        if not isinstance(rows[0], Case):
            return clearance.closed(self.caller, rows)
        targets = Memory.objects.filter(id__in=[case.target_id for case in rows]).only("subject", "classes")
        closed = clearance.closed(self.caller, list(targets))
        return {case.id: closed[case.target_id] for case in rows if case.target_id in closed}

    def _memories(self, memories: list[Memory]) -> list[Row]:
        writes = vault.disclose(memories)
        return [{part: getattr(writes[memory.id], part) for part in PARTS} for memory in memories]

    def _turns(self, turns: list[Turn]) -> list[Row]:
        return [{"name": name, "content": content} for name, content in trajectory.disclose(turns)]

    def _reports(self, reports: list[Report]) -> list[Row]:
        return [
            {"text": cases.read_note(one.sealed_text), "source": cases.read_note(one.sealed_source)}
            for one in reports
        ]

    def _signatures(self, signed: list[Signature]) -> list[Row]:
        return [{"edit": cosigning.edit_of(one)} for one in signed]

    def _cases(self, found: list[Case]) -> list[Row]:
        noted = [case.decision_id for case in found if case.decision and case.decision.sealed_reason]
        others = Case.objects.filter(decision__in=noted).exclude(subject=self.subject)
        shared = set(others.values_list("decision_id", flat=True))
        rows = []
        for case in found:
            if is_shared := case.decision_id in shared:
                self._withhold("cases", case.id, SHARED_NOTE)
            sealed = case.decision.sealed_reason if case.decision else ""
            rows.append(
                {
                    "source": case.source,
                    "decider_name": case.decision and case.decision.decider_name,
                    "note": None if is_shared else cases.read_note(sealed),
                    "escalation_note": cases.read_note(case.sealed_escalation_note),
                }
            )
        return rows

    def _skills(self, versions: list[Version]) -> list[Row]:
        return [
            {
                "files": serving.cleared(version).texts,
                "binaries": version.binaries,
                "comments": [
                    cases.read_note(one.sealed_comment) for one in version.entries.exclude(sealed_comment="")
                ],
            }
            for version in versions
        ]

    def _withhold(self, section: str, id_: UUID, why: str, classes: Iterable[str] = ()) -> None:
        self.withheld.append({"section": section, "id": id_, "classes": list(classes), "why": why})

    def _not_included(self) -> list[str]:
        """A table that this module does not know is named, so that nothing is left out in silence."""
        unknown = [one for one in tables.of_subjects() if tables.name_of(one) == one._meta.db_table]
        counts = {one: tables.rows(one, self.caller.workspace_id, self.subject).count() for one in unknown}
        return [*NEVER_INCLUDED, *(f"{tables.name_of(one)}: {n:,} rows" for one, n in counts.items() if n)]


def _field(row: Any, name: str) -> tuple[str, Any]:
    name, _, inner = name.partition("__")
    value = getattr(row, name)
    return name, getattr(value, inner) if inner and value else value


def _json(value: Row) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False)
