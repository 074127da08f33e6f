"""A skill's files against another version's, line by line, with the remarks and comments in place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from rapidfuzz.distance import Indel

from guard.screening.skill.bundle import MAIN, Bundle
from guard.screening.skill.remarks import Remark
from guard.skills.models import Entry

CONTEXT_LINES = 3
# Comparing takes a bit of memory for each pair of lines. Past this, a file is shown as replaced whole.
MAX_COMPARED = 20_000**2


@dataclass
class Row:
    # "added", "removed" or "same"
    kind: str
    old: int
    new: int
    text: str
    remarks: list[Remark] = field(default_factory=list)
    comments: list[Entry] = field(default_factory=list)


@dataclass(frozen=True)
class Stretch:
    rows: list[Row]
    folded: bool


@dataclass(frozen=True)
class FileDiff:
    path: str
    # "added", "removed", "changed" or "unchanged"
    state: str
    stretches: list[Stretch]
    added: int
    removed: int
    # Those on the whole file, or on no line that it has.
    remarks: list[Remark]
    comments: list[Entry]
    binary_size: int | None


def compare(
    old: Bundle | None, new: Bundle, remarks: Sequence[Remark], comments: Sequence[Entry]
) -> list[FileDiff]:
    """With nothing to compare with, every line is shown, and none is marked."""
    before, after = (old or new).files, new.files
    diffs = []
    for path in sorted(before.keys() | after.keys(), key=lambda path: (path != MAIN, path)):
        rows = list(_rows(_lines(old or new, path), _lines(new, path)))
        loose, at = Row("same", 0, 0, ""), {row.new: row for row in rows if row.new}
        for remark in (one for one in remarks if one.file == path):
            at.get(remark.line, loose).remarks.append(remark)
        for comment in (one for one in comments if one.file == path):
            at.get(comment.line, loose).comments.append(comment)
        diffs.append(
            FileDiff(
                path,
                _state(before.get(path), after.get(path)) if old else "",
                _stretches(rows) if old else [Stretch(rows, folded=False)],
                added=sum(row.kind == "added" for row in rows),
                removed=sum(row.kind == "removed" for row in rows),
                remarks=loose.remarks,
                comments=loose.comments,
                binary_size=len(new.binaries[path]) if path in new.binaries else None,
            )
        )
    return diffs


def _lines(bundle: Bundle, path: str) -> list[str]:
    return bundle.texts[path].removesuffix("\n").split("\n") if path in bundle.texts else []


def _state(before: bytes | None, after: bytes | None) -> str:
    if before is None or after is None:
        return "added" if before is None else "removed"
    return "unchanged" if before == after else "changed"


def _rows(old: list[str], new: list[str]) -> Iterator[Row]:
    # Numbered, since the library compares other things by their hashes.
    numbers = {line: number for number, line in enumerate(dict.fromkeys(old + new))}
    kept = []
    if len(old) * len(new) <= MAX_COMPARED or old == new:
        steps = Indel.opcodes([numbers[line] for line in old], [numbers[line] for line in new])
        kept = [(step.src_start, step.src_end, step.dest_start) for step in steps if step.tag == "equal"]
    read = written = 0
    for start, end, target in [*kept, (len(old), len(old), len(new))]:
        yield from (Row("removed", at + 1, 0, old[at]) for at in range(read, start))
        yield from (Row("added", 0, at + 1, new[at]) for at in range(written, target))
        yield from (Row("same", at + 1, at - start + target + 1, old[at]) for at in range(start, end))
        read, written = end, target + end - start


def _stretches(rows: list[Row]) -> list[Stretch]:
    notable = (at for at, row in enumerate(rows) if row.kind != "same" or row.remarks or row.comments)
    shown = {near for at in notable for near in range(at - CONTEXT_LINES, at + CONTEXT_LINES + 1)}
    runs = [
        (near, [row for _, row in run])
        for near, run in groupby(enumerate(rows), lambda pair: pair[0] in shown)
    ]
    return [Stretch(run, folded=not near and len(run) > CONTEXT_LINES) for near, run in runs]
