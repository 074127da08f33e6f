"""Find URLs and bare domains, and say which of them lead to the same place."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from classifier.data_files import read_yaml

_DOMAINS = read_yaml(__package__, "data/domains.yaml")
ENDINGS = frozenset(_DOMAINS["endings"].split())
SECOND_LEVEL = frozenset(_DOMAINS["second_level"].split())

_DEFAULT_PORTS = {"http": "80", "https": "443"}
_HAN = "\u3400-\u9fff"
_LETTER = rf"[^\W_{_HAN}]"
_STOP = r"\s<>\"`|«»“”\u3000-\u303f，；：！？（）"
# Chinese runs on after a URL without a space, so it counts only at the start of a label or segment.
_TAIL = rf"(?:[^{_STOP}{_HAN}]|(?<=[/=.@-])[{_HAN}]++)*+"
# Possessive, and started only at the edge of a word, which keeps the scan linear.
_CANDIDATE = re.compile(
    rf"(?<![a-z])[a-z]{{2,10}}://{_TAIL}"
    rf"|(?<!{_LETTER})(?<![@_-])(?<!{_LETTER}\.)(?:{_LETTER}|-)++(?:\.(?:(?:{_LETTER}|-)++|中国|公司|网络))++"
    rf"(?:(?=[/\\@]|:\d|[?#]\w){_TAIL})?",
    re.IGNORECASE,
)
_PARTS = re.compile(r"(?:([a-z]{2,10})://)?([^/?#]*+)([^?#]*+)(.*)", re.IGNORECASE | re.DOTALL)
_AUTHORITY = re.compile(r"([\w.-]{1,253}|\[[0-9a-fA-F:.]{2,45}\])(?::([0-9]{1,5}))?")
# Parsers disagree on these, so the host that we read may not be the one that gets the request.
_AMBIGUOUS = re.compile(r"[\\\s]")
_CLOSERS = {")": "(", "]": "[", "}": "{"}


@dataclass(frozen=True)
class Url:
    scheme: str  # "" where none was written
    host: str
    port: str  # "" for the scheme's own
    rest: str  # path, query and fragment

    @property
    def site(self) -> str:
        return f"{self.host}:{self.port}" if self.port else self.host

    @property
    def is_web(self) -> bool:
        return self.scheme in ("", "http", "https")

    @property
    def normalised(self) -> str:
        return f"{self.site}{self.rest}" if self.is_web else f"{self.scheme}://{self.site}{self.rest}"


def parse(text: str) -> Url | None:
    """Return None unless every parser would read the same host: no user name, backslash or escape in it."""
    parts = _PARTS.fullmatch(text)
    if not parts or _AMBIGUOUS.search(text) or not text.isprintable():
        return None
    authority = _AUTHORITY.fullmatch(parts[2])
    if not authority:
        return None
    scheme, port = (parts[1] or "").lower(), authority[2] or ""
    port = "" if port == _DEFAULT_PORTS.get(scheme or "https") else port
    return Url(scheme, _host(authority[1]), port, parts[3].removesuffix("/") + parts[4])


def normalise(text: str) -> str:
    url = parse(text)
    return url.normalised if url else text


def spans(text: str) -> Iterator[tuple[int, int]]:
    for match in _CANDIDATE.finditer(text):
        found = _trimmed(match[0].partition("](")[0])
        if _is_address(found):
            yield match.start(), match.start() + len(found)
        if (link := match[0].find("](")) > 0:  # Markdown, whose label and target may differ
            target = _trimmed(match[0][link + 2 :].partition("](")[0])
            if _is_address(target):
                yield match.start() + link + 2, match.start() + link + 2 + len(target)


def _trimmed(found: str) -> str:
    """Drop the punctuation of the sentence around it."""
    spare = {closer: found.count(closer) - found.count(opener) for closer, opener in _CLOSERS.items()}
    end = len(found)
    while end and ((last := found[end - 1]) in ".,;:!?'’*…" or spare.get(last, 0) > 0):
        spare[last] = spare.get(last, 0) - 1
        end -= 1
    return found[:end]


def _is_address(found: str) -> bool:
    parts = _PARTS.fullmatch(found)
    if not parts or parts[1]:
        return bool(parts and parts[2])
    name, _, ending = parts[2].partition(":")[0].partition("\\")[0].rpartition(".")
    if not name or "@" in name:
        return False
    # "done.It" is two sentences.
    return name.lower().startswith("www.") or (ending.lower() in ENDINGS and not ending.istitle())


def _host(host: str) -> str:
    return ".".join(map(_label, unicodedata.normalize("NFC", host).lower().removesuffix(".").split(".")))


def _label(label: str) -> str:
    if not label.startswith("xn--"):
        return label
    try:
        decoded = label[4:].encode("ascii").decode("punycode")
    except UnicodeError:
        return label
    # "xn--bank-" decodes to "bank", and must not pass for it.
    return decoded if decoded.isprintable() and not decoded.isascii() else label
