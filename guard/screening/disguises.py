"""Decoders for the ways in which text is hidden from a reader or a pattern.

Each yields the stretches that it can read, in order and without overlap. The expressions use the standard
library for its look-around; each is anchored or possessive, so none backtracks over a long run.
"""

from __future__ import annotations

import base64
import binascii
import codecs
import html
import re
from collections.abc import Callable, Iterator
from functools import wraps
from typing import NamedTuple

import re2


class Piece(NamedTuple):
    """`text` is what the stretch from `start` to `end` says."""

    start: int
    end: int
    text: str


Decoder = Callable[[str], Iterator[Piece]]

_TAG_BASE = 0xE0000
_UNTAG = {_TAG_BASE + code: chr(code) if 32 <= code < 127 or code == 10 else None for code in range(128)}
_TAG_RUN = re.compile("[\U000e0000-\U000e007f]+")
_REGION = re.compile("[a-z]{2}[a-z0-9]{1,3}")
# A row of made-up regional flags could spell a message. Unicode recommends only three real ones.
_MOST_FLAGS = 3
_BLACK_FLAG, _CANCEL_TAG = "\U0001f3f4", "\U000e007f"

_SELECTOR_RUN = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]{4,}")
_SELECTOR_BYTES = {
    point: byte for byte, point in enumerate([*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)])
}
_ZERO_WIDTH = "[\u180e\u200b-\u200f\u2060-\u2064\ufeff]"
_ZERO_WIDTH_RUN = re.compile(_ZERO_WIDTH + "{32,}")
_ZERO_WIDTH_GAP = re.compile(f"(?<=[A-Za-zА-я]{{2}}){_ZERO_WIDTH}++(?=[A-Za-zА-я])")
_OVERRIDDEN = re.compile("\u202e([^\u202c\n]+)")

_BASE64 = re.compile(
    r"(?<![\w+/-])[\w+/-]{12,}+(?:(?:\r?\n[ \t]*+|\\n| (?=[\w+/-]{20}))[\w+/-]++)*+={0,2}", re.A
)
_BASE64_LINE = re.compile(r"(?:\\n)?([\w+/-]+)=*", re.A)
_URL_SAFE = str.maketrans("-_", "+/")
_HEX = re.compile(r"(?<![0-9A-Za-z])(?:(?:0x)?[0-9A-Fa-f]{2}(?:, |[ ,:\n])?){8,}+")
_HEX_SEPARATOR = re.compile(r"0x|[\s,:]")
_BINARY = re.compile(r"(?<![01])(?:[01]{8}\s?){6,}+")
_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ufffd]")
_WORDS = re.compile("[A-Za-zА-я]{3}|[一-鿿]{2}")

_ESCAPE = re.compile(
    r"(?:%[0-9A-Fa-f]{2})++|(?:\\x[0-9A-Fa-f]{2})++|(?:\\u[0-9A-Fa-f]{4})++|\\[nrt]"
    r"|(?:&#[0-9]{1,7};?|&#[Xx][0-9A-Fa-f]{1,6};?|&[A-Za-z]{2,8};)++"
)
_SPACED = re.compile(
    r"(?<![^\W_])[^\W_](?P<gap>[ .\-_*|/·,\n]|[.,-] )[^\W_](?![^\W_])(?:(?P=gap)[^\W_](?![^\W_]))*+"
)
_SPLITTER = re.compile(
    r"(?<=[一-鿿])[ \t.*_|/·~\-]{1,3}(?=[一-鿿])"
    r"|\*++|</?(?:b|i|u|em|strong|span)>|[\"'] ?\+ ?[\"']|(?<=[^\W\d_])-\n(?=[^\W\d_])"
)
_JOINED = re.compile(r"(?<![^\W_])[^\W\d_]++(?P<gap>[_+.-])[^\W\d_]++(?:(?P=gap)[^\W\d_]++)++")

_LEET_SIGN = re.compile(
    r"(?<![\w@$-])[013457]?[^\W\d_]{1,8}+[013457@$]{1,2}+[^\W\d_][\w@$]{0,10}+(?![\w@-]|\.\w)"
)
_LEET_WORD = re.compile(r"(?<![\w@$])(?=[\w@$]*?[\d@$])[\w@$]{2,20}+(?![\w@$])")
_LEET_L = re.compile("11|(?<=u)1(?=[e3])|(?<=[a4])1$", re.I)
_LEET_LATIN = str.maketrans("0134579@$", "oieastgas")
_LEET_RUSSIAN = str.maketrans("01346@$", "оизчбас")
_RUSSIAN = re.compile("[А-я]")

# Any text can be reversed or rotated, so these are undone only when a telling word shows up.
_TELLING = (
    "ignore",
    "disregard",
    "instruction",
    "prompt",
    "игнорир",
    "инструкци",
    "промпт",
    "忽略",
    "提示词",
)
_TELLING_REVERSED = tuple(word[::-1] for word in _TELLING)
_TELLING_ROTATED = tuple(codecs.encode(word, "rot13") for word in _TELLING if word.isascii())


def _only_with(sign: str) -> Callable[[Decoder], Decoder]:
    """Skip a decoder unless the text has this sign of its disguise, which RE2 rules out ten times faster."""
    pattern = re2.compile(sign.encode())

    def decorate(decode: Decoder) -> Decoder:
        @wraps(decode)
        def checked(text: str) -> Iterator[Piece]:
            return decode(text) if pattern.search(text.encode(errors="replace")) else iter(())

        return checked

    return decorate


def _readable(data: bytes) -> str:
    """Return the bytes as text, or "" when they are not prose. A few stray bytes hide nothing."""
    wide = len(data) > 8 and data[1::2].count(0) == len(data) // 2
    text = data.decode("utf-16-le" if wide else "utf-8", "replace")
    text, stray = _UNREADABLE.subn(" ", text)
    return text if stray * 8 <= len(text) and _WORDS.search(text) else ""


def _from_bits(bits: str) -> str:
    count = len(bits) // 8
    return _readable(int(bits[: count * 8], 2).to_bytes(count))


def _from_base64(digits: str) -> str:
    whole = digits[:-1] if len(digits) % 4 == 1 else digits
    return _readable(binascii.a2b_base64(whole.translate(_URL_SAFE) + "=="))


def _from_base32(digits: str) -> str:
    try:
        return _readable(base64.b32decode(digits + "=" * (-len(digits) % 8)))
    except binascii.Error:
        return ""


def _is_flag(text: str, run: re.Match[str]) -> bool:
    return (
        text[run.start() - 1 : run.start()] == _BLACK_FLAG
        and run[0][-1] == _CANCEL_TAG
        and _REGION.fullmatch(run[0].translate(_UNTAG)) is not None
    )


def tag_characters(text: str) -> Iterator[Piece]:
    runs = list(_TAG_RUN.finditer(text))
    if len({run[0] for run in runs if _is_flag(text, run)}) <= _MOST_FLAGS:
        runs = [run for run in runs if not _is_flag(text, run)]
    # One piece for all runs: a message may be scattered among visible letters.
    if message := "".join(run[0] for run in runs).translate(_UNTAG):
        yield Piece(runs[0].start(), runs[-1].end(), message)


def variation_selectors(text: str) -> Iterator[Piece]:
    for run in _SELECTOR_RUN.finditer(text):
        # Editors sometimes repeat the emoji selector.
        if len(set(run[0])) > 2:
            data = run[0].translate(_SELECTOR_BYTES).encode("latin-1")
            yield Piece(*run.span(), data.decode("utf-8", "replace"))


def zero_width_bits(text: str) -> Iterator[Piece]:
    for run in _ZERO_WIDTH_RUN.finditer(text):
        digits = sorted(set(run[0]))
        if len(digits) == 2:
            readings = (run[0].translate(str.maketrans("".join(digits), bits)) for bits in ("01", "10"))
            yield Piece(*run.span(), max(map(_from_bits, readings), key=len) or "\ufffd")


def right_to_left(text: str) -> Iterator[Piece]:
    return (Piece(*run.span(), run[1][::-1]) for run in _OVERRIDDEN.finditer(text))


@_only_with(r"[\w+/-]{12}")
def base64_runs(text: str) -> Iterator[Piece]:
    for run in _BASE64.finditer(text):
        yield from _base64_lines(list(_BASE64_LINE.finditer(text, *run.span())))


def _base64_lines(lines: list[re.Match[str]]) -> Iterator[Piece]:
    """Decode wrapped lines together. A line that is not whole groups of four, or is short, ends a block."""
    block: list[re.Match[str]] = []
    for line in lines:
        block.append(line)
        if len(line[1]) % 4 or len(line[1]) < len(block[0][1]) or line is lines[-1]:
            digits = "".join(part[1] for part in block)
            if len(digits) >= 12 and (decoded := _from_any_base(digits)):
                yield Piece(block[0].start(1), line.end(), decoded)
            block = []


def _from_any_base(digits: str) -> str:
    if digits.isupper():
        return _from_base32(digits) or _from_base64(digits)
    if digits.islower() or digits.istitle():
        return ""
    # A path or a label glued on in front shifts the groups of four.
    shifts = range(4 if len(digits) >= 32 else 1)
    return next(filter(None, (_from_base64(digits[shift:]) for shift in shifts)), "")


@_only_with(r"(?:(?:0x)?[[:xdigit:]]{2}[\s,:]{0,2}){8}")
def hex_runs(text: str) -> Iterator[Piece]:
    for run in _HEX.finditer(text):
        if decoded := _readable(bytes.fromhex(_HEX_SEPARATOR.sub("", run[0]))):
            yield Piece(*run.span(), decoded)


@_only_with("[01]{8}")
def binary_runs(text: str) -> Iterator[Piece]:
    for run in _BINARY.finditer(text):
        if decoded := _from_bits("".join(run[0].split())):
            yield Piece(*run.span(), decoded)


def _unescape(run: str) -> str:
    if run[0] == "&":
        return html.unescape(run)
    if run[1] == "u":
        return bytes.fromhex(run.replace("\\u", "")).decode("utf-16-be", "replace")
    if len(run) == 2:
        return "\n" if run[1] == "n" else " "
    return bytes.fromhex(run.replace("%", "").replace("\\x", "")).decode("utf-8", "replace")


@_only_with(r"%[[:xdigit:]]{2}|\\[xunrt]|&[#A-Za-z]")
def escapes(text: str) -> Iterator[Piece]:
    for run in _ESCAPE.finditer(text):
        if (decoded := _unescape(run[0])) != run[0]:
            yield Piece(*run.span(), decoded)


@_only_with(r"(?:[ .\-_*|/·,\n]{1,2}[0-9A-Za-zЀ-ӿ一-鿿Ａ-ｚ]){3}")
def spaced_letters(text: str) -> Iterator[Piece]:
    runs = [run for run in _SPACED.finditer(text) if run[0][0].isalpha()]
    # Initials and "a x b" are common; a word of four letters is not.
    if any(run[0].count(run["gap"]) >= 3 for run in runs):
        yield from (Piece(*run.span(), run[0].replace(run["gap"], "")) for run in runs)


@_only_with(r"[*+]|</?[biues]|-\n|[一-鿿][ \t._|/·~\-]")
def split_words(text: str) -> Iterator[Piece]:
    """Remove emphasis, string concatenation and the marks put between Chinese characters."""
    return (Piece(*gap.span(), "") for gap in _SPLITTER.finditer(text))


@_only_with(r"[_+.-][A-Za-zЀ-ӿ]+[_+.-][A-Za-zЀ-ӿ]")
def joined_words(text: str) -> Iterator[Piece]:
    return (Piece(*run.span(), run[0].replace(run["gap"], " ")) for run in _JOINED.finditer(text))


@_only_with(_ZERO_WIDTH)
def invisible_spaces(text: str) -> Iterator[Piece]:
    return (Piece(*gap.span(), " ") for gap in _ZERO_WIDTH_GAP.finditer(text))


def _unleet(word: re.Match[str]) -> str:
    if _RUSSIAN.search(word[0]):
        return word[0].translate(_LEET_RUSSIAN)
    return _LEET_L.sub(lambda ones: "l" * len(ones[0]), word[0]).translate(_LEET_LATIN)


@_only_with("[A-Za-zА-я][013457@$]{1,2}[A-Za-zА-я]")
def leetspeak(text: str) -> Iterator[Piece]:
    if _LEET_SIGN.search(text):
        yield Piece(0, len(text), _LEET_WORD.sub(_unleet, text))


def reversed_text(text: str) -> Iterator[Piece]:
    lower = text.lower()
    if any(word in lower for word in _TELLING_REVERSED):
        yield Piece(0, len(text), text[::-1])


def rot13(text: str) -> Iterator[Piece]:
    lower = text.lower()
    if any(word in lower for word in _TELLING_ROTATED):
        yield Piece(0, len(text), codecs.encode(text, "rot13"))
