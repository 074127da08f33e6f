"""Cut stored text into runs for display: findings marked, invisible characters made visible."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from guard.screening.findings import Finding
from guard.screening.strings import NAME_SUFFIX, leaves
from guard.screening.write import Write

TAG_CHARACTERS = range(0xE0020, 0xE007F)
TAG_OFFSET = 0xE0000
# Letters and marks by category, which all the same print nothing.
BLANK_GLYPHS = frozenset("\u034f\u115f\u1160\u2800\u3164\uffa0")
SENSITIVE_FAMILIES = ("secret", "contact")


@dataclass(frozen=True)
class Run:
    text: str
    # "", "sensitive" or "danger"
    mark: str = ""
    invisible: bool = False


@dataclass(frozen=True)
class Line:
    label: str
    runs: list[Run]


def lines(write: Write, findings: Sequence[Finding]) -> list[Line]:
    """One line for each string of the write. A member's name gets one only if it has a finding."""
    shown = []
    for leaf in leaves(write.parts()):
        found = [finding for finding in findings if finding.path == leaf.path]
        if leaf.text and (found or not leaf.is_name):
            label = leaf.path.removesuffix(NAME_SUFFIX).removeprefix("/content").strip("/")
            label = label.replace("/", " › ").replace("~1", "/").replace("~0", "~")
            shown.append(Line(f"{label} (its name)" if leaf.is_name else label, runs(leaf.text, found)))
    return shown


def runs(text: str, findings: Sequence[Finding] = ()) -> list[Run]:
    edges = {
        edge for finding in findings for edge in (finding.hit.start, finding.hit.end) if edge < len(text)
    }
    return [
        run
        for start, end in pairwise(sorted(edges | {0, len(text)}))
        for run in _revealed(text[start:end], _mark(findings, start))
    ]


def _mark(findings: Sequence[Finding], position: int) -> str:
    families = {finding.hit.family for finding in findings if finding.hit.start <= position < finding.hit.end}
    if families.intersection(SENSITIVE_FAMILIES):
        return "sensitive"
    return "danger" if families else ""


def _revealed(text: str, mark: str) -> Iterator[Run]:
    for invisible, group in groupby(text, _is_invisible):
        chars = "".join(group)
        yield Run(_spelt_out(chars) if invisible else chars, mark, invisible)


def _is_invisible(char: str) -> bool:
    code = ord(char)
    # U+FE0F is left alone: it follows most emoji.
    if 0xFE00 <= code < 0xFE0F or 0xE0100 <= code <= 0xE01EF or char in BLANK_GLYPHS:
        return True
    return char not in "\n\r\t" and unicodedata.category(char) in ("Cc", "Cf", "Co", "Zl", "Zp")


def _spelt_out(chars: str) -> str:
    return " ".join(
        "hidden: " + "".join(chr(ord(char) - TAG_OFFSET) for char in group)
        if is_tag
        else " ".join(f"U+{ord(char):04X}" for char in group)
        for is_tag, group in groupby(chars, lambda char: ord(char) in TAG_CHARACTERS)
    )
