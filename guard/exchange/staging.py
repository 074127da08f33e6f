"""A row between its file and the write path: without its secrets, and with what removing them found."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID

from django.db.models import Q

from guard.exchange.formats.rows import Row
from guard.exchange.models import ImportRow
from guard.intake.accepting import Submission
from guard.memories.models import DEFAULT_IMPORTANCE, Memory, Status
from guard.policy import versions
from guard.screening import classing
from guard.screening.classes import DataClass
from guard.screening.decision import Outcome, decide
from guard.screening.detection import capped, detect
from guard.screening.findings import Finding
from guard.screening.policy import Policy
from guard.screening.vocabulary import SourceClass
from guard.screening.write import Write, clear, masked
from guard.workspaces.crypto import seal, unseal

_LOOKED_UP_TOGETHER = 5000


@dataclass(frozen=True)
class Staged:
    # Without a source: that is the import's label.
    submission: Submission
    findings: list[Finding]
    classes: list[str]

    @classmethod
    def of(cls, row: Row, source_class: SourceClass, consented: Callable[[DataClass], bool]) -> "Staged":
        labels = frozenset(map(DataClass, row.classes))
        write = Write(row.content, source_class, row.key, metadata=row.metadata, classes=labels)
        classed = classing.apply(*clear(write), consented)
        submission = Submission(
            row.subject,
            classed.write,
            importance=DEFAULT_IMPORTANCE if row.importance is None else row.importance,
            stated_at=row.stated_at,
            expires_at=row.expires_at,
        )
        return cls(submission, capped(classed.findings), classed.classes)

    def sealed(self) -> str:
        submission, write = self.submission, self.submission.write
        stored = {
            "write": write.parts() | {"source_class": write.source_class, "classes": sorted(write.classes)},
            "importance": submission.importance,
            "dates": [one and one.isoformat() for one in (submission.stated_at, submission.expires_at)],
            "findings": [finding.to_json() for finding in self.findings],
            "classes": self.classes,
        }
        return seal(json.dumps(stored, ensure_ascii=False))

    @classmethod
    def unsealed(cls, row: ImportRow) -> "Staged":
        stored = json.loads(unseal(row.sealed_write))
        parts = stored["write"]
        write = Write(
            parts["content"],
            SourceClass(parts["source_class"]),
            parts["key"],
            metadata=parts["metadata"],
            classes=frozenset(map(DataClass, parts["classes"])),
        )
        stated_at, expires_at = (one and datetime.fromisoformat(one) for one in stored["dates"])
        submission = Submission(
            row.subject, write, importance=stored["importance"], stated_at=stated_at, expires_at=expires_at
        )
        return cls(submission, [Finding.from_json(one) for one in stored["findings"]], stored["classes"])

    def identity(self) -> list[object]:
        """What makes two rows the same, however their files were saved."""
        submission, write = self.submission, self.submission.write
        dates = [one and one.timestamp() for one in (submission.stated_at, submission.expires_at)]
        return [submission.subject, write.source_class, write.parts(), self.classes, dates]

    def labelled(self, source: str) -> Submission:
        return replace(self.submission, write=replace(self.submission.write, source=source))

    def mark(self, memory: Memory) -> None:
        """The write path finds nothing left to remove, and must still say that something was."""
        own = memory.findings
        memory.findings = capped([one for one in self.findings if one not in own] + own)
        memory.classes = sorted({*memory.classes, *self.classes})

    def predict(self, source: str, policy: Policy) -> Outcome:
        """By the detectors and the policy. The judge and the stored memories can only make it stricter."""
        write = self.labelled(source).write
        return decide(write, policy, self.findings + masked(write)[1] + detect(write, policy))


def imported_before(workspace_id: UUID, digests: Collection[str]) -> dict[str, UUID]:
    """The memory that an earlier import made of each row, unless there is a point in trying again."""
    removed = Q(memory__status__in=[Status.DELETED, Status.REVOKED])
    other_policy = ~Q(memory__policy_version=versions.current(workspace_id).number)
    written = ImportRow.objects.filter(workspace_id=workspace_id, memory__isnull=False).exclude(
        removed | (Q(memory__status=Status.BLOCKED) & other_policy)
    )
    wanted, found = list(digests), dict[str, UUID]()
    for start in range(0, len(wanted), _LOOKED_UP_TOGETHER):
        chunk = written.filter(digest__in=wanted[start : start + _LOOKED_UP_TOGETHER])
        found.update(chunk.values_list("digest", "memory_id"))
    return found
