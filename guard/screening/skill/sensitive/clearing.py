"""Remove real secrets and personal identifiers from one file."""

from bisect import bisect_right
from dataclasses import dataclass, replace

from guard.screening.sensitive import patterns
from guard.screening.skill.remarks import Remark, Severity
from guard.screening.skill.sensitive.finding import CONTACT_KINDS, Removal, find_removals
from guard.screening.skill.sensitive.front_matter import quote_placeholders
from guard.screening.skill.sensitive.lists import load
from guard.screening.skill.sensitive.realness import Realness

_EXPLANATIONS: dict[str, str] = patterns.load("kinds")["secret"] | load("identifiers")["explanations"]
_PERSONAL = (*CONTACT_KINDS, "national_id")
_MOST_PASSES = 6


@dataclass(frozen=True, slots=True)
class Cleared:
    text: str
    remarks: list[Remark]


def clear(path: str, text: str) -> Cleared:
    """Replace each real value with "[redacted:<kind>]". The remarks' lines are those of the result.

    Removing one value can bring a cue within reach of another, so this repeats until nothing is left.
    """
    cleared = Cleared(text, [])
    for _ in range(_MOST_PASSES):
        if not (removals := find_removals(cleared.text)):
            return cleared
        cleared = _remove(path, cleared, removals)
    # Only text built to uncover one value a pass gets here, and more passes would be quadratic.
    explanation = "Each removal uncovered another secret, so the whole file was removed."
    return Cleared("[redacted:token]", [Remark("secret.token", Severity.REJECT, explanation, path)])


def _remove(path: str, earlier: Cleared, removals: list[Removal]) -> Cleared:
    text = earlier.text
    pieces: list[str] = []
    remarks: list[Remark] = []
    # From each of these old lines on, so many lines have been lost.
    from_line, lost = [0], [0]
    read, line = 0, 1
    for removal in removals:
        line += text.count("\n", read, removal.start)
        pieces += (text[read : removal.start], f"[redacted:{removal.kind}]")
        remarks.append(_remark(path, line, removal))
        for _ in range(text.count("\n", removal.start, removal.end)):
            from_line.append(line + lost[-1] + 1)
            lost.append(lost[-1] + 1)
        read = removal.end
    remarks += (
        replace(old, line=old.line - lost[bisect_right(from_line, old.line) - 1]) for old in earlier.remarks
    )
    remarks.sort(key=lambda remark: remark.line)
    return Cleared(quote_placeholders("".join(pieces) + text[read:]), remarks)


def _remark(path: str, line: int, removal: Removal) -> Remark:
    code = f"{'personal' if removal.kind in _PERSONAL else 'secret'}.{removal.kind}"
    explanation = _EXPLANATIONS[removal.kind]
    if removal.realness is Realness.REAL:
        return Remark(code, Severity.REJECT, explanation, path, line)
    return Remark(code, Severity.REVIEW, f"{explanation} It may have been an example, or public.", path, line)
