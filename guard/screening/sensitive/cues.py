"""Words near a number that say what it is. Distances are in bytes, so denser scripts reach fewer letters."""

from __future__ import annotations

from bisect import bisect_right
from functools import lru_cache

from guard.screening.sensitive.patterns import compiled, either, load
from guard.screening.sensitive.text import Text

REACH = 80
ADJACENT = 24

_CUES = {name: compiled("(?i)" + either(words)) for name, words in load("cues").items()}
_SAID_AFTER = compiled("(?i)<<named_after>>")
_RIVALS = ("reference", "phone")


@lru_cache(maxsize=4096)
def _distance_in_label(label: str, cue: str) -> int:
    name = label.encode()
    return min((len(name) - match.end() for match in _CUES[cue].finditer(name)), default=REACH + 1)


def _mentions(text: Text, cue: str) -> list[tuple[int, int]]:
    if cue not in text.mentions:
        # An underscore would hide the edges of the words in "user_ssn".
        text.mentions[cue] = [match.span() for match in _CUES[cue].finditer(text.data.replace(b"_", b" "))]
    return text.mentions[cue]


def mentioned(text: Text, cue: str) -> bool:
    return _distance_in_label(text.label, cue) <= REACH or bool(_mentions(text, cue))


def distance(text: Text, cue: str, start: int) -> int:
    """Return how far back the cue last ended, or more than `REACH`. The label ends where the text starts."""
    mentions = _mentions(text, cue)
    if index := bisect_right(mentions, (start, 0)):
        return max(0, start - mentions[index - 1][1])
    return start + _distance_in_label(text.label, cue)


def named(text: Text, cue: str, start: int, end: int, reach: int = REACH) -> bool:
    """Whether the cue names this span: "SSN: …" or "… is my SSN", with no rival cue in between."""
    gap = distance(text, cue, start)
    if gap <= reach:
        return not any(distance(text, rival, start) < gap for rival in _RIVALS if rival != cue)
    mentions = _mentions(text, cue)
    index = bisect_right(mentions, (end, 0))
    if index == len(mentions) or mentions[index][0] - end > ADJACENT:
        return False
    return _SAID_AFTER.fullmatch(text.data, end, mentions[index][0]) is not None


def is_reference(text: Text, start: int) -> bool:
    """Whether the number that starts here is introduced as an order number, a timestamp or the like."""
    return distance(text, "reference", start) <= 8
