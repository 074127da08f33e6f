"""A file's text with its secrets taken out and its lines left where they were."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from guard.screening.redaction import mask_contacts, remove_secrets
from guard.screening.sensitive import patterns
from guard.screening.sensitive.secrets import secret_spans
from guard.screening.sensitive.text import Span, Text
from guard.screening.skill.sensitive.finding import CONTACT_KINDS, find_removals
from guard.screening.skill.sensitive.realness import Realness
from memguard_site.scan.results import Flag, Severity

EXCERPT_CHARACTERS = 200
# Well below the limit on a write, in any script. Pieces overlap, so that no cut can part a sentence unseen.
PIECE, OVERLAP = 8000, 500
_EXPLANATIONS: dict[str, str] = patterns.load("kinds")["secret"]
_MOST_PASSES = 6
# How far from a row's first line its text is sought.
_REACH = 20_000
_DOUBTS = {Severity.HIGH: "", Severity.MEDIUM: " It may be an example.", Severity.LOW: " It looks made up."}


class Sheet:
    def __init__(self, path: str, raw: str) -> None:
        self.path, self.text = path, raw
        self._raw_lines = raw.split("\n")
        self._secrets: list[tuple[int, str, Severity]] = []
        for _ in range(_MOST_PASSES):
            if not self._remove(_real_secrets(self.text)):
                break
        # What was taken for an example goes too, as that judgement can be wrong.
        self._remove(_any_secrets(self.text))

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines[:-1]), initial=0))

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def line_of(self, words: str, first: int) -> int:
        """The line, from `first` on, on which these words begin."""
        start = self._starts[min(first, len(self._starts)) - 1]
        found = self.text.find(words.strip().partition("\n")[0][:40], start, start + _REACH)
        return self.line_at(found) if found >= 0 else first

    def secrets(self) -> Iterator[Flag]:
        for line, kind, severity in self._secrets:
            yield self.flag(line, severity, f"secret.{kind}", _EXPLANATIONS[kind] + _DOUBTS[severity])

    def flag(self, line: int, severity: Severity, code: str, why: str, words: str = "") -> Flag:
        """`words` are those that it is about, and may run on over further lines."""
        span = slice(max(line - 1, 0), line + words.count("\n") if line else None)
        shown, raw = "\n".join(self.lines[span]), "\n".join(self._raw_lines[span])
        quoted = excerpt(shown, max(shown.find(words.strip()[:40]), 0)) if line else ""
        return Flag(
            self.path, line, severity, code, reason(why), quoted, fingerprint(raw, slowly=raw != shown)
        )

    def _remove(self, spans: list[tuple[int, int, str, Severity]]) -> bool:
        parts, read, line = [], 0, 1
        for start, end, kind, severity in spans:
            line += self.text.count("\n", read, start)
            self._secrets.append((line, kind, severity))
            breaks = self.text.count("\n", start, end)
            parts += [self.text[read:start], f"[redacted:{kind}]", "\n" * breaks]
            read, line = end, line + breaks
        self.text = "".join(parts) + self.text[read:]
        return bool(spans)


def reason(explanation: str) -> str:
    """The server removes a secret. A scan leaves it where it is."""
    return explanation.replace(" was removed", " is in the text")


def pieces(text: str) -> Iterator[tuple[int, str]]:
    """Each with its offset."""
    for start in range(0, max(len(text) - OVERLAP, 1), PIECE - OVERLAP):
        yield start, text[start : start + PIECE]


def excerpt(cleared: str, start: int = 0) -> str:
    """Contact values are masked too, since reports end up in CI logs. They go before the text is cut."""
    first = max(start - 40, 0) if len(cleared) > EXCERPT_CHARACTERS else 0
    # At a space, since half an address would not be masked.
    space = cleared.rfind(" ", max(first - 100, 0), first)
    first = start if first and space < 0 else max(space, 0)
    stretch = mask_contacts(remove_secrets(cleared[first : first + 2 * PIECE]).value).strip()
    return f"{'…' * bool(first)}{stretch[:EXCERPT_CHARACTERS]}{'…' * (len(stretch) > EXCERPT_CHARACTERS)}"


def fingerprint(text: str, *, slowly: bool) -> str:
    """A text that holds a secret is hashed slowly, as the rest of it is printed beside the hash."""
    data = " ".join(text.split()).encode(errors="surrogatepass")
    return hashlib.pbkdf2_hmac("sha256", data, b"memguard scan", 20_000 if slowly else 1).hex()[:24]


def _real_secrets(text: str) -> list[tuple[int, int, str, Severity]]:
    return [
        (one.start, one.end, one.kind, Severity.HIGH if one.realness is Realness.REAL else Severity.MEDIUM)
        for one in find_removals(text)
        if one.kind not in CONTACT_KINDS
    ]


def _any_secrets(string: str) -> list[tuple[int, int, str, Severity]]:
    text = Text(string)
    spans: list[Span] = []
    for span in sorted(secret_spans(text)):
        if spans and span.start < spans[-1].end:
            spans[-1] = spans[-1]._replace(end=max(span.end, spans[-1].end))
        else:
            spans.append(span)
    return [(span.start, span.end, span.kind, Severity.LOW) for span in text.locate(spans)]
