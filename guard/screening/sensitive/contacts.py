"""Find every contact value in one string."""

from __future__ import annotations

from collections.abc import Iterator

from guard.screening.sensitive.ibans import find_ibans
from guard.screening.sensitive.normal_forms import FORMS
from guard.screening.sensitive.patterns import compiled
from guard.screening.sensitive.phones import find_phones
from guard.screening.sensitive.rules import Rulebook
from guard.screening.sensitive.text import Span, Text

SHORTEST = 6

_RULES = Rulebook("contacts")
_URL_USER = compiled(r"://[^\s/?#,;\"'<>]*$")
_HOST_GOES_ON = compiled(r"[.-][A-Za-z0-9]|[(_]")


def contact_spans(string: str, label: str) -> list[Span]:
    """Return ordered spans in code points. Of two that overlap, the earlier and then the longer wins."""
    if len(string) < SHORTEST:
        return []
    text = Text(string, label)
    found = [*find_ibans(text), *_by_rule(text), *find_phones(text)]
    chosen: list[Span] = []
    for span in sorted(found, key=lambda span: (span.start, -span.end)):
        if not chosen or span.start >= chosen[-1].end:
            chosen.append(span)
    return list(text.locate(chosen))


def _by_rule(text: Text) -> Iterator[Span]:
    for rule in _RULES.candidates(text):
        for start, end, kind, _ in rule.spans(text):
            if _is_look_alike(text.data, rule.form, start, end):
                continue
            if normalised := FORMS[rule.form](text.data[start:end].decode()):
                yield Span(start, end, kind, normalised)


def _is_look_alike(data: bytes, form: str, start: int, end: int) -> bool:
    if form == "email":  # the user in a URL or a git remote
        before = data[max(0, start - 64) : start]
        is_remote = data.startswith(b"git@", start) and data[end : end + 1] == b":"
        return is_remote or (b"://" in before and _URL_USER.search(before) is not None)
    if form == "host":  # "app.corp.example.com", "threading.local()", ".env.local"
        is_dotfile = data[start - 1 : start] == b"." and data[start - 2 : start - 1] != b"*"
        return is_dotfile or _HOST_GOES_ON.match(data, end) is not None
    if form == "ipv4":  # part of a longer version number
        before, after = data[max(0, start - 2) : start], data[end : end + 2]
        return (before[:1].isdigit() and before[1:] == b".") or (after[:1] == b"." and after[1:].isdigit())
    return False
