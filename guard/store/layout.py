"""Which subject a namespace belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass

Namespace = tuple[str, ...]


@dataclass(frozen=True)
class Layout:
    # The labels that stand before the subject's, with None for any label. None if no label names a subject.
    before_subject: Sequence[str | None] | None
    # Has every namespace that names no subject.
    shared_subject: str

    def subject_of(self, namespace: Sequence[str]) -> str:
        return self.subject_under(namespace) or self.shared_subject

    def subject_under(self, prefix: Sequence[str | None]) -> str | None:
        """The subject of every namespace with this prefix, or None if they differ. None is any label."""
        if (before := self.before_subject) is None:
            return self.shared_subject
        fixed = [(wanted, label) for wanted, label in zip(before, prefix, strict=False) if wanted is not None]
        if any(label not in (None, wanted) for wanted, label in fixed):
            return self.shared_subject
        if len(prefix) <= len(before) or any(label is None for _, label in fixed):
            return None
        return self.shared_subject if prefix[len(before)] == "" else prefix[len(before)]
