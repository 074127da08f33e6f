"""Which subject a namespace belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from memguard_client.errors import Misconfigured

# No label of a namespace may hold a period, so no user can have this name.
SHARED_SUBJECT = "langgraph.store"
_SUBJECT = "{subject}"


@dataclass(frozen=True)
class Layout:
    # The labels that stand before the subject's, with None for any label. None if there is no template.
    before_subject: tuple[str | None, ...] | None
    shared_subject: str

    @classmethod
    def of(cls, template: Sequence[str] | None, shared_subject: str) -> Self:
        if template is None:
            return cls(None, shared_subject)
        labels = [template] if isinstance(template, str) else list(template)
        open_places = [at for at, label in enumerate(labels) if label.startswith("{") and label.endswith("}")]
        # LangMem's templates name their one placeholder after a configuration key.
        places = [at for at in open_places if labels[at] == _SUBJECT] or open_places
        if len(places) != 1:
            raise Misconfigured(
                "bad_template",
                'One whole label of the namespace must name the subject, as in ("memories", "{subject}").',
            )
        before = (None if at in open_places else label for at, label in enumerate(labels[: places[0]]))
        return cls(tuple(before), shared_subject)

    def subject_of(self, namespace: Sequence[str]) -> str:
        before = self.before_subject
        if before is None or len(namespace) <= len(before):
            return self.shared_subject
        fits = all(wanted in (None, label) for wanted, label in zip(before, namespace, strict=False))
        return (fits and namespace[len(before)]) or self.shared_subject
