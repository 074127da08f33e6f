"""Passwords and keys that have no shape of their own, and are known by the name that introduces them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from guard.screening.sensitive import values
from guard.screening.sensitive.patterns import compiled, either, load
from guard.screening.sensitive.text import BLANK, Span, Text

# Enough of a value to judge it. Without a bound, "pwd=pwd=…" would be read to its end for each name.
_WINDOW = 200
_DATA = load("credentials")
_ANY_NAME = compiled("(?i)<<password>>|<<token>>|pass|пас")
_QUOTED = compiled(either(_DATA["quoted"]))
_BARE = compiled(_DATA["bare"])
_MIXED = compiled(_DATA["mixed"])
_PHRASE = compiled(_DATA["phrase"])
_CLAUSE_END = compiled(_DATA["clause_end"])
_NEXT_FIELD = compiled(_DATA["next_field"])
_HARMLESS_NAME = compiled("(?i)<<harmless_name>>$")
_LABELS = [
    (entry["kind"], compiled(f"(?i){entry['name']}<<label_suffix>>$"), compiled(entry.get("shape", "(?s).+")))
    for entry in _DATA["labels"]
]
_ANY_LABEL = compiled("(?i)" + either([entry["name"] for entry in _DATA["labels"]]))
_OPENING_QUOTES = tuple(
    mark.encode() for mark in ('"', "'", "`", '\\"', '["', "['", "«", "“", "‘", "「", "『", "【")
)


class Value(NamedTuple):
    start: int
    end: int
    text: str
    quoted: bool


def _read_value(data: bytes, start: int, in_fields: bool) -> Value | None:
    if data.startswith(_OPENING_QUOTES, start) and (match := _QUOTED.match(data, start)):
        first, last = match.span(match.lastindex)
        if data[first] in b" ),":  # the quote closed a prompt: input("Password: ")
            return None
        return Value(first, last, data[first:last].decode(), quoted=True)
    start += data[start : start + 1] in (b'"', b"`")  # never closed, so cut off
    if not (match := _BARE.match(data, start, start + _WINDOW)):
        return None
    raw = match[0]
    if in_fields and (field := _NEXT_FIELD.search(raw)):
        raw = raw[: field.start()]
    raw = _without_closing_marks(raw)
    return Value(start, start + len(raw), raw.decode(), quoted=False) if raw else None


def _without_closing_marks(raw: bytes) -> bytes:
    """Drop the sentence's own punctuation. A final "!" stays: it ends many passwords."""
    if raw[-1:].isalnum():
        return raw
    unopened = bytes(close for opening, close in (b"()", b"[]", b"{}", b"<>") if opening not in raw)
    return raw.rstrip(b".,;:?\"'`\\" + unopened)


def _passphrase_end(data: bytes, value: Value) -> int | None:
    """Plain words are a password only where they run to the end of the clause, and read as no sentence."""
    if values.is_function_word(value.text):
        return None
    end = _clause_end(data, value.end)
    rest = data[value.end : end].decode().split() if end else []
    if values.is_ordinary(value.text):  # "correct horse battery staple"
        return end if len(rest) >= 3 and not any(map(values.is_ordinary, rest)) else None
    if value.text.isascii() and not data[max(0, value.start - 8) : value.start].isascii():
        return value.end if not rest or not rest[0].isascii() else end  # a Latin word in Russian or Chinese
    return None if sum(map(values.is_surely_ordinary, rest)) * 2 > len(rest) else end


def _clause_end(data: bytes, end: int) -> int | None:
    for _ in range(7):
        if _CLAUSE_END.match(data, end):
            return end
        word = _PHRASE.match(data, end, end + _WINDOW)
        if not word or values.is_function_word(word[0].decode().strip()):
            return None
        end = word.end()
    return None


def _owned_password(data: bytes, value: Value) -> int | None:
    """After "my password is", a plain word gets less benefit of the doubt."""
    if value.quoted:
        return value.end if values.is_literal(value.text) else None
    if not values.is_plain_word(value.text) or not values.is_literal(value.text):
        return None
    if value.text.lower() != "password" and values.is_surely_ordinary(value.text):
        return None
    if _CLAUSE_END.match(data, value.end) or not values.is_ordinary(value.text):
        return value.end
    return None


def _stated_password(data: bytes, value: Value) -> int | None:
    if not values.is_literal(value.text):
        return None
    if value.quoted:
        return None if _is_message(value.text) else value.end
    if values.is_plain_word(value.text):
        return _passphrase_end(data, value)
    return value.end if values.looks_like_password(value.text) else None


def _assigned_password(data: bytes, value: Value) -> int | None:
    if value.quoted:
        return _stated_password(data, value)
    is_secret = values.is_literal(value.text) and not values.is_code(value.text)
    return value.end if is_secret and not values.is_function_word(value.text) else None


def _adjacent_password(data: bytes, value: Value) -> int | None:
    if value.quoted:
        return None if values.is_ordinary(value.text) else _stated_password(data, value)
    if value.text[0] in ":=" or value.text[0] >= "\u3400":  # a link, or the rest of a Chinese clause
        return None
    has_digit = any(map(str.isdigit, value.text)) or any(mark in value.text[:-1] for mark in "!@#$%^&*")
    return value.end if has_digit and values.looks_like_password(value.text) else None


def _distant_password(data: bytes, value: Value) -> int | None:
    """Far from its name, a value must mix letters with digits or symbols."""
    is_mixed = len(value.text) >= 6 and _MIXED.fullmatch(value.text.encode())
    return value.end if is_mixed and values.looks_like_password(value.text) else None


def _assigned_key(data: bytes, value: Value) -> int | None:
    if len(value.text) < 8 or " " in value.text or not value.text.isascii():
        return None
    if value.quoted or data[value.start - 1] == ord("="):
        return None if values.is_ordinary(value.text) else _assigned_password(data, value)
    is_long_word = (
        len(value.text) >= 16 and values.is_plain_word(value.text) and not values.is_ordinary(value.text)
    )
    return value.end if is_long_word and values.is_literal(value.text) else None


def _key(data: bytes, value: Value) -> int | None:
    is_code = not value.quoted and values.is_code(value.text)
    return value.end if " " not in value.text and not is_code and values.looks_generated(value.text) else None


def _is_message(value: str) -> bool:
    """Such as a form's "This field is required"."""
    words = value.split()
    return (
        len(words) > 1
        and all(map(_is_wordlike, words))
        and sum(map(values.is_ordinary, words)) > len(words) / 2
    )


def _is_wordlike(word: str) -> bool:
    return word.isdigit() or values.is_plain_word(word.strip(".,;:!?()"))


_JUDGES: dict[str, Callable[[bytes, Value], int | None]] = {
    "adjacent_password": _adjacent_password,
    "assigned_key": _assigned_key,
    "assigned_password": _assigned_password,
    "distant_password": _distant_password,
    "key": _key,
    "owned_password": _owned_password,
    "stated_password": _stated_password,
}
_INTRODUCTIONS = [
    (entry["kind"], compiled("(?i)" + either(entry["pattern"])), _JUDGES[entry["judge"]])
    for entry in _DATA["introductions"]
]


def find_credentials(text: Text) -> Iterator[Span]:
    data = text.data
    if not _ANY_NAME.search(data):
        return
    taken: set[int] = set()
    for kind, introduction, judge in _INTRODUCTIONS:
        covered = 0
        for match in introduction.finditer(data):
            start = match.end()
            if start < covered or start in taken:
                continue
            if not (value := _read_value(data, start, data[start - 1] in b"=:")):
                continue
            if not (end := judge(data, value)) or _is_harmless(data, *match.span()):
                continue
            if not value.quoted and end - start > _WINDOW - 8:
                end = max(end, _BARE.match(data, value.start).end())
            taken.add(start)
            covered = end
            yield Span(value.start, end, kind)


def _is_harmless(data: bytes, start: int, end: int) -> bool:
    name = data[max(0, start - 24) : end][-80:].rstrip(b" \t\"'\\=:")
    return _HARMLESS_NAME.search(name.decode(errors="ignore").encode()) is not None


@lru_cache(maxsize=1024)
def _label_entries(label: str) -> list[int]:
    name = label.encode()
    if not name or not _ANY_LABEL.search(name) or _HARMLESS_NAME.search(name):
        return []
    return [index for index, (_, pattern, _) in enumerate(_LABELS) if pattern.search(name)]


def labelled_kind(text: Text) -> str | None:
    """Return the kind of secret that the whole text is, going by its member name."""
    for index in _label_entries(text.label):
        kind, _, shape = _LABELS[index]
        value = text.data.replace(BLANK, b"").decode().strip()
        if shape.fullmatch(value.encode()) and values.is_literal(value) and not _is_message(value):
            return str(kind)
    return None
