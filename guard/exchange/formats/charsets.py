"""Find a file's encoding, or say that it cannot be told.

A general detector needs a paragraph or so, and always answers. A memory file may hold one foreign word, and
a wrong guess would be stored for good. So each reading is scored by how much of it is spelt like a language.
"""

import codecs
import re
from collections.abc import Callable

from guard.exchange.formats.rows import fault, quoted
from guard.screening.decoding import plain_lines

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    "\ufeff".encode("gb18030"): "gb18030",
}
_NOT_TEXT = {
    b"PK\x03\x04": "an Excel workbook or a ZIP archive. Save the sheet as CSV, or unpack the archive",
    b"\xd0\xcf\x11\xe0": "an Excel or Word document. Save it as CSV or as text",
    b"\x1f\x8b": "compressed. Unpack it first",
    b"%PDF-": "a PDF. Save it as text",
}
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 500, 50_000
_LIKELY, _MARGIN = 0.6, 0.15
_ASK = "Set the encoding, such as utf-8, windows-1251, gbk or windows-1252."

_FOREIGN = re.compile(r"[^\0-\x7f]")
_SIGNS = r"[\xa0«»„“”‘’–—…•·€£¥§©®™°±×№¿¡½¼¾²³µºª]"
_LONE_SIGN = rf"(?<![^\0-\x7f]){_SIGNS}{{1,3}}|{_SIGNS}{{1,3}}(?![^\0-\x7f])|[\xa0–—’]"
_LETTER = r"[^\W\d_]"
_RUSSIAN = re.compile(
    rf"(?<!{_LETTER})(?:[А-ЯЁІЇЄ]?[а-яёіїє]{{1,40}}|[А-ЯЁ]{{1,40}})(?!{_LETTER})|{_LONE_SIGN}"
)
_ACCENTED = r"[À-ÖØ-öø-ÿŒœŠšŽž]"
_WESTERN = re.compile(
    rf"(?<=[A-Za-z]){_ACCENTED}{{1,2}}(?!{_ACCENTED})|(?<!{_ACCENTED}){_ACCENTED}{{1,2}}(?=[A-Za-z])"
    rf"|{_LONE_SIGN}"
)


def decode(data: bytes, encoding: str = "") -> tuple[str, str]:
    """Return the text with plain line ends, and the name of its encoding."""
    for start, what in _NOT_TEXT.items():
        if data.startswith(start):
            raise fault(None, f"The file is {what}.")
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), "")
    encoding = marked or encoding or _wide(data) or _narrow(data)
    try:
        text = plain_lines(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = plain_lines(data[: error.start].decode(encoding, "replace")).count("\n") + 1
        advice = "The file is damaged, or was put together from several." if marked else _ASK
        raise fault(line, f"This is not valid {encoding}. {advice}", "" if marked else "encoding") from None
    except (LookupError, ValueError):
        raise fault(None, f"{quoted(encoding)} is not an encoding. {_ASK}", "encoding") from None
    # DOS programs end a file with Ctrl-Z, and some copies are padded.
    text = text.rstrip("\x1a\0")
    if found := re.search("[\0\ud800-\udfff]", text):
        line = text.count("\n", 0, found.start()) + 1
        raise fault(line, "This is not text: it holds a NUL character or a lone surrogate.")
    return text, encoding


def _wide(data: bytes) -> str:
    """UTF-16 with no mark shows in the zero halves of its spaces, digits and line ends."""
    head = data[:_SAMPLE_CHARACTERS].rstrip(b"\0") + b"\0"
    if b"\0" not in head[:-1] or len(data) % 2:
        return ""
    texts = {name: head.decode(name, "ignore") for name in ("utf-16-le", "utf-16-be")}
    plain = {name: len(re.findall(r"[\n\r -~]", text)) for name, text in texts.items()}
    best = max(plain, key=plain.__getitem__)
    # One stray NUL in a narrow file is not UTF-16.
    return best if plain[best] > head.count(b"\n") // 2 and plain[best] * 100 > len(texts[best]) * 2 else ""


def _narrow(data: bytes) -> str:
    try:
        data.decode()
    except UnicodeDecodeError as error:
        line = len((data[: error.start] + b".").splitlines())
    else:
        return "utf-8"
    foreign = [one for one in data.splitlines() if not one.isascii()]
    sample = b"\n".join(foreign[:: len(foreign) // _SAMPLE_LINES + 1])
    scores: dict[str, tuple[float, str]] = {}
    for name, score in _SCORES.items():
        text = sample.decode(name, "replace")[:_SAMPLE_CHARACTERS]
        # Dashes and quotation marks are the same in both Windows encodings.
        scores.setdefault(text, (score(text) / max(len(_FOREIGN.findall(text)), 1), name))
    (best, name), (second, other), *_ = sorted(scores.values(), reverse=True)
    if best < _LIKELY:
        raise fault(line, f"This is not UTF-8, and its encoding cannot be told. {_ASK}", "encoding")
    if best - second < _MARGIN:
        raise fault(line, f"This could be {name} or {other}. Set the encoding.", "encoding")
    return name


def _western(text: str) -> float:
    return sum(map(len, _WESTERN.findall(text))) + len(re.findall(r"\b[àèéÀÈÉåÅ]\b", text)) / 2


def _russian(text: str) -> float:
    # A letter that stands alone may as well be the French "à".
    return sum(0.5 if len(word) == 1 and word.isalpha() else len(word) for word in _RUSSIAN.findall(text))


def _chinese(text: str) -> float:
    """GBK's first level holds the characters of everyday text. Other encodings mostly land outside it."""
    codes = (character.encode("gbk", "ignore") for character in _FOREIGN.findall(text))
    return sum(
        1 if code[1] > 0xA0 and (0xB0 <= code[0] <= 0xD7 or code[0] in (0xA1, 0xA3)) else 0.4
        for code in codes
        if len(code) == 2
    )


def _damaged(text: str) -> float:
    """UTF-8 with a few bad bytes is reported as that, and not read as something else."""
    return max(len(_FOREIGN.findall(text)) - 2 * text.count("\ufffd"), 0)


_SCORES: dict[str, Callable[[str], float]] = {
    "windows-1252": _western,
    "windows-1251": _russian,
    "gb18030": _chinese,
    "utf-8": _damaged,
}
