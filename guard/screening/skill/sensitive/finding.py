"""Find the values in a text that are not placeholders."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from guard.screening.redaction import find_contacts
from guard.screening.sensitive.secrets import secret_spans
from guard.screening.sensitive.text import BLANK, Span, Text
from guard.screening.skill.sensitive.dummies import judge_secret
from guard.screening.skill.sensitive.identifiers import judge_identifier
from guard.screening.skill.sensitive.lists import load, pattern
from guard.screening.skill.sensitive.realness import Candidate, Realness, candidate, is_counted_off
from guard.screening.skill.sensitive.tables import cells_under

CONTACT_KINDS = tuple(load("identifiers")["explanations"])

_COLUMN = pattern("identifiers", "column")
_CONTEXT = 100
_CARD_REACH = 200


class Removal(NamedTuple):
    start: int
    end: int
    kind: str
    realness: Realness


def find_removals(text: str) -> list[Removal]:
    """Return spans of code points, in order and without overlaps. Call it again once they are removed."""
    # The detectors do not know these placeholders, and would take the "phone" in one for a cue.
    for kind in CONTACT_KINDS:
        text = text.replace(own := f"[redacted:{kind}]", "[redacted:token]".ljust(len(own)))
    # Tables wait for a later pass, by when most of their values are gone and need no second reading.
    return _merged([*_secrets(text), *_contacts(text)] or list(_in_tables(text)))


def _secrets(string: str) -> Iterator[Removal]:
    text = Text(string)
    judge = cache(_judge)
    judged = []
    for start, end, kind, _ in secret_spans(text):
        found = candidate(text.data, start, end)
        if realness := _security_code(text.data, start, end) if kind == "cvv" else judge(kind, found):
            judged.append(Removal(start, end, kind, realness))
    removals = _merged(judged)
    places = text.locate([Span(*removal[:3]) for removal in removals])
    for place, removal in zip(places, removals, strict=True):
        yield removal._replace(start=place.start, end=place.end)


def _judge(kind: str, found: Candidate) -> Realness:
    return judge_identifier(kind, found) if kind == "national_id" else judge_secret(kind, found)


def _security_code(data: bytes, start: int, end: int) -> Realness:
    """Three digits are a secret only beside a card, which an earlier pass has removed."""
    is_beside_removal = BLANK in data[max(0, start - _CARD_REACH) : end + _CARD_REACH]
    return (
        Realness.REAL if is_beside_removal and not is_counted_off(data[start:end]) else Realness.PLACEHOLDER
    )


def _contacts(text: str) -> Iterator[Removal]:
    for contact in find_contacts(text):
        if contact.kind not in CONTACT_KINDS:
            continue
        before = text[max(0, contact.start - _CONTEXT) : contact.start].rpartition("\n")[2]
        after = text[contact.end : contact.end + _CONTEXT].partition("\n")[0]
        found = Candidate(*(part.encode(errors="replace") for part in (before, contact.normalised, after)))
        if realness := judge_identifier(contact.kind, found):
            yield Removal(contact.start, contact.end, contact.kind, realness)


def _in_tables(text: str) -> Iterator[Removal]:
    """A heading is too far from its cells to be their cue, so each is read again as "heading: value"."""
    cells = [cell for cell in cells_under(text, _COLUMN) if _is_value(text[cell.start : cell.end])]
    lines = [f"{heading}: {text[start:end]}\n" for heading, start, end in cells]
    ends = list(accumulate(map(len, lines)))
    listing = "".join(lines)
    for removal in (*_secrets(listing), *_contacts(listing)):
        index = bisect_right(ends, removal.start)
        cell = cells[index]
        shift = cell.end - (ends[index] - 1)
        start, end = max(cell.start, removal.start + shift), min(cell.end, removal.end + shift)
        if cell.start < removal.end + shift and start < end:
            yield removal._replace(start=start, end=end)


def _is_value(cell: str) -> bool:
    """A cell without digits, or with several words, is most often a remark about the column."""
    return any(map(str.isdigit, cell)) and not (" " in cell and any(map(str.islower, cell)))


def _merged(removals: list[Removal]) -> list[Removal]:
    merged: list[Removal] = []
    for removal in sorted(removals, key=lambda removal: (removal.start, -removal.end)):
        if not merged or removal.start >= merged[-1].end:
            merged.append(removal)
            continue
        last = merged[-1]
        merged[-1] = last._replace(
            end=max(last.end, removal.end), realness=max(last.realness, removal.realness)
        )
    return merged
