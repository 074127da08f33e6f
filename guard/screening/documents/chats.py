"""A transcript of private chat: named people take turns, in a messenger's layout, and talk as people do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from guard.screening.documents.wording import pattern, phrases

FEWEST_MESSAGES = 3
# Without times, only a heading tells a chat from a play or an interview.
FEWEST_UNTIMED = 4
HEADING_LENGTH = 300
# Messages further apart than this many lines belong to different transcripts.
WIDEST_GAP = 30
LONGEST_LINE = 400

_CLOCK = r"(?:[上下]午 ?|晚上 ?)?\d{1,2}:\d\d(?::\d\d(?:\.\d{1,6})?)?(?: ?[ap]\.?m\.?)?z?"
_DATE = (
    r"(?:\d{1,4}[./-]\d{1,2}(?:[./-]\d{1,4})?|(?:\d{4}年)?\d{1,2}月\d{1,2}日|today|yesterday|сегодня|вчера|[今昨]天"
    r"|[a-z]{3,9}\.? \d{1,2}(?:,? \d{4})?|\d{1,2} [a-zа-я]{3,9}\.?(?: \d{4})?)"
)
_WHEN = rf"(?P<when>(?:{_DATE}(?:,? (?:at |в )?|t))?{_CLOCK}(?:,? {_DATE})?)"
_STAMP = rf"[\[(【]?{_WHEN}[\])】]?"
_WORD = r"[^\W\d][\w.'-]{0,24}"
_NAME = (
    rf"[~@]? ?(?P<name>{_WORD}(?: {_WORD}){{0,3}}(?: ?\([^()]{{1,30}}\))?|\+\d[\d ()-]{{7,18}}\d)"
    r"(?: ?[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]{1,4})?"
)
_TIMED = [
    re.compile(layout)
    for layout in (
        rf"{_STAMP}(?: ?[-–—|] ?| )?{_NAME} ?:(?!//)(?P<text>.*)",
        rf"{_STAMP} ?<{_NAME}>(?P<text>.*)",
        rf"{_STAMP}\t{_NAME}\t(?P<text>.*)",
        rf"{_NAME},? ?(?:[-–—] )?{_STAMP} ?(?::(?!\d)|$)(?P<text>.*)",
        rf"{_STAMP} {_NAME}(?P<text>)$",
    )
]
_UNTIMED = [re.compile(rf"{_NAME} ?:(?!//)(?P<text>.+)")]
_MESSENGER_DATE = re.compile(r"\d\d?[./]\d\d?[./]\d{2,4}, ")
_HAS_CLOCK = re.compile(r"\d:\d\d")
_FIELD = re.compile(r'[\s{\[,]{0,20}"?(?P<field>[a-z ]{2,16})"?: ?"?(?P<value>[^"]*)')
_JSON_MEMBER = re.compile(r'[,{] ?(?="\w{2,16}[\w ]{0,8}":)')
_SPACES = re.compile(" {2,}")
# Pasted into one line, messages are still parted by their bracketed times.
_RUN_ON = re.compile(rf"(?<=[^,\s]) (?=\[{_WHEN}\] ?[^\W\d])")


@dataclass
class _Message:
    line: int
    speaker: str
    text: str
    when: str = ""


def is_private_chat(text: str) -> bool:
    """`text` is in the form that `wording.plain` gives."""
    if text.count(":") < FEWEST_MESSAGES:
        return False
    lines = _lines(text)
    if _HAS_CLOCK.search(text) or "timestamp" in text:
        timed = _runs(_messages(_lines(_RUN_ON.sub("\n", text)), _TIMED))
        if any(_is_timed_chat(run, heading) for run, heading in timed) or _is_export(text):
            return True
    return any(
        len(run) >= FEWEST_UNTIMED and _is_named_private(heading) and _is_talk(run)
        for run, heading in _runs(_messages(lines, _UNTIMED))
    )


def _lines(text: str) -> list[str]:
    cut = (line.strip(" \t>*-")[:LONGEST_LINE] for line in text.splitlines())
    return [_SPACES.sub(" ", line.replace("**", "")) for line in cut if line]


def _messages(lines: list[str], layouts: list[re.Pattern[str]]) -> tuple[list[_Message], list[str]]:
    found: list[_Message] = []
    for place, line in enumerate(lines):
        may_match = _HAS_CLOCK.search(line) if layouts is _TIMED else ":" in line
        if may_match and (match := next(filter(None, (one.match(line) for one in layouts)), None)):
            found.append(_Message(place, match["name"], match["text"], match.groupdict().get("when", "")))
        elif found and not found[-1].text.strip():
            found[-1].text = line
    return found, lines


def _runs(parsed: tuple[list[_Message], list[str]]) -> Iterator[tuple[list[_Message], str]]:
    """Each stretch of messages, with the lines that lead up to it."""
    messages, lines = parsed
    start = 0
    for end in range(1, len(messages) + 1):
        if end == len(messages) or messages[end].line - messages[end - 1].line > WIDEST_GAP:
            first = messages[start].line
            heading = " ".join(lines[max(first - 3, 0) : first])[-HEADING_LENGTH:]
            yield messages[start:end], f"{heading} {messages[start].speaker}"
            start = end


def _is_timed_chat(run: list[_Message], heading: str) -> bool:
    # A recording's times count from zero.
    is_recording = run[0].when.startswith(("00:0", "0:0"))
    if pattern("chat", "public").search(heading) or (is_recording and not _is_named_private(heading)):
        return False
    return _is_talk(run) or _is_exchange(run)


def _is_exchange(run: list[_Message]) -> bool:
    """Two messages are enough where both are dated as a messenger dates them, and both are personal."""
    return len(run) == len({one.speaker for one in run}) == 2 and all(
        _MESSENGER_DATE.match(one.when)
        and pattern("chat", "personal").search(one.text)
        and not pattern("chat", "not_people").search(one.speaker)
        for one in run
    )


def _is_named_private(heading: str) -> bool:
    return bool(pattern("chat", "private").search(heading)) and not pattern("chat", "public").search(heading)


def _is_export(text: str) -> bool:
    """Messages as JSON records, or as the lines that such records are read into. Mail has a subject."""
    senders, bodies = [], []
    for line in _JSON_MEMBER.sub("\n", text).splitlines():
        if not (found := _FIELD.match(line[:LONGEST_LINE])):
            continue
        if found["field"] in phrases("chat", "other_fields"):
            return False
        if found["field"] in phrases("chat", "sender_fields"):
            senders.append(found["value"].strip())
        elif found["field"] in phrases("chat", "text_fields"):
            bodies.append(found["value"])
    pairs = zip(senders, bodies, strict=False)
    return _is_talk([_Message(0, name, body) for name, body in pairs if "@" not in name])


def _is_talk(run: list[_Message]) -> bool:
    roles = {name for name in {one.speaker for one in run} if pattern("chat", "not_people").search(name)}
    said = [one for one in run if one.speaker not in roles and one.text.strip()]
    if len(said) < FEWEST_MESSAGES or 2 * len(said) <= len(run):
        return False
    turns = [speaker for speaker, _ in groupby(one.speaker for one in said)]
    # Somebody answers, and somebody speaks again: a list of reviews or of fields has neither.
    if len(turns) < 2 or len(set(turns)) == len(said):
        return False
    personal = sum(bool(pattern("chat", "personal").search(one.text)) for one in said)
    return 4 * personal >= len(said)
