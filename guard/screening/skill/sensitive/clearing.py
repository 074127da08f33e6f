"""Remove real secrets and personal identifiers from one file."""

from dataclasses import dataclass

from guard.screening.sensitive.secrets import redact
from guard.screening.skill.remarks import Remark, Severity


@dataclass(frozen=True, slots=True)
class Cleared:
    text: str
    remarks: list[Remark]


def clear(path: str, text: str) -> Cleared:
    text, hits = redact(text, "")
    return Cleared(
        text,
        [Remark(h.code, Severity.REJECT, h.explanation, path, text.count("\n", 0, h.start) + 1) for h in hits],
    )
