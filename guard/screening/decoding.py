"""Read a text file as people really save one."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_LOWER_CASE_CYRILLIC = 0xE0
_MOSTLY = 0.65


def decode(raw: bytes, *, legacy: bool = True) -> str | None:
    """Return the text with plain line ends, or None. `legacy` also guesses GBK and Windows code pages."""
    for encoding in _candidates(raw, legacy):
        try:
            text = raw.decode(encoding)
        except UnicodeError:
            continue
        if not _CONTROL.search(text):
            return plain_lines(text)
    return None


def plain_lines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _candidates(raw: bytes, legacy: bool) -> list[str]:
    if marked := [encoding for mark, encoding in _MARKS if raw.startswith(mark)]:
        return marked[:1]
    if not legacy:
        return ["utf-8"]
    if b"\0" in raw:
        return ["utf-16-le" if raw[1::2].count(0) > raw[::2].count(0) else "utf-16-be"]
    runs = _HIGH_RUN.findall(raw)
    high = b"".join(runs)
    # Accents stand alone. Chinese takes two such bytes a character, and lower-case Russian only the highest.
    in_words = sum(len(run) for run in runs if len(run) > 2) >= len(high) / 2
    paired = sum(len(run) for run in runs if len(run) % 2 == 0) >= len(high) / 2
    russian = sum(byte >= _LOWER_CASE_CYRILLIC for byte in high) >= _MOSTLY * len(high)
    chinese = ["gb18030"] if in_words and paired and not russian else []
    return ["utf-8", *chinese, "cp1251" if in_words else "cp1252"]
