"""Find the destinations in a tool call's arguments.

The server's finder serves redaction, and takes only what it is sure of. This one errs the other way, since
a value too many costs a question and a value too few goes unchecked. For the same reason a value is given
as it was written, and whole: a part of it might be vouched for when the whole is not.
"""

import ipaddress
import json
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from typing import Any

from memguard_client.storable import leaves

FEWEST_DIGITS = 7
MAX_NESTED_JSON = 4

_LISTS = tomllib.loads(files(__package__).joinpath("values.toml").read_text(encoding="utf-8"))
_WORDS = {name: frozenset(words.split()) for name, words in _LISTS.items()}
_CUE, _CURRENCY = ("|".join(map(re.escape, sorted(_WORDS[name]))) for name in ("cues", "currencies"))

# Chinese runs on around a value without a space, so it counts only where a label or a segment starts.
_HAN = "\u3400-\u9fff"
_LETTER = rf"[^\W{_HAN}]"
_PART = rf"(?:{_LETTER}|-)"
_TAIL = rf"(?:[^\s<>\"`«»“”\u3000-\u303f，；：！？（）{_HAN}\]]|\](?!\()|(?<=[/=.@-])[{_HAN}]++)"
_LOCAL = rf"(?:{_LETTER}|[.!#$%&'*+/=^~\\-])"
_HOST = rf"(?:\[[\w:.]{{2,50}}\]|(?:{_PART}|[.%@]|。(?=[a-z])|(?<=[@.])[{_HAN}]++)++)"
_DOT = r" ?[\[({](?:dot|\.)[\])}] ?"
_DAY = r"(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d"

_NOT_A_VALUE = re.compile(
    rf"(?:{_DAY})(?:[T ]\d\d?:[\d:.]{{2,16}}(?:Z|[+-][\d:]{{2,5}})?)?|(?:19|20)\d\d ?- ?(?:19|20)\d\d"
    r"|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}",
    re.IGNORECASE,
)
_NAME_WORD = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
_CLOSERS = {")": "(", "]": "[", "}": "{"}


def values_in(arguments: Any) -> list[str]:
    """Return the addresses, accounts, phone numbers and URLs in any JSON value, in order, each once."""
    return list(dict.fromkeys(_in_value(arguments, MAX_NESTED_JSON)))


def _in_value(value: Any, levels: int) -> Iterator[str]:
    for label, leaf in leaves(value):
        if leaf is None or isinstance(leaf, bool):
            continue
        text = str(int(leaf) if isinstance(leaf, float) and leaf.is_integer() else leaf).strip()
        name = _last_word(label)
        if levels and (inner := _parsed(text)):
            yield from _in_value({label: inner}, levels - 1)
        elif name & _WORDS["destinations"]:
            yield from _in_destination(text)
        elif not (name & _WORDS["measures"] and text.isdecimal()):
            yield from _in_text(text)


def _last_word(label: str) -> set[str]:
    """With its singular."""
    forms = [{word, word.removesuffix("s")} for word in map(str.lower, _NAME_WORD.findall(label[-100:]))]
    return next((one for one in reversed(forms) if not one & _WORDS["suffixes"]), set())


def _parsed(text: str) -> Any:
    """Escapes would hide a value in a string of JSON. Both members of a doubled name are kept."""
    if not text.startswith(("{", "[")):
        return None
    try:
        return json.loads(text, object_pairs_hook=lambda pairs: [{name: one} for name, one in pairs])
    except (ValueError, RecursionError):
        return None


def _in_destination(text: str) -> Iterator[str]:
    for part in map(str.strip, text.split("\n") if "://" in text else re.split("[,;\n]", text)):
        is_one = not re.search(r"[\s<>]|^(?:mailto|tel|sms):", part, re.IGNORECASE)
        if not is_one:
            yield from _in_text(part) or [part] * bool(re.fullmatch(r"[\d ()+-]{4,}", part))
        elif part and (not part.isalpha() or part.isupper()) and not re.match(_DAY + "(?:T|$)", part):
            yield part


def _in_text(text: str) -> list[str]:
    view, places = _folded(text)
    spans = []
    for pattern, measure in _FINDERS:
        pieces: list[str] = []
        read = 0
        for match in pattern.finditer(view):
            start, end = match.span("value")
            length = measure(match)
            if length is None:
                continue
            if length:
                spans.append((places[start], places[start + length - 1] + 1))
                end = start + length
            # Blanked, so that no later finder takes a part of it.
            pieces += (view[read:start], "\n" * (end - start))
            read = end
        view = "".join(pieces) + view[read:]
    return [text[start:end] for start, end in sorted(spans)]


def _folded(text: str) -> tuple[str, Sequence[int]]:
    """Return the text without invisible or full-width characters, and where each character came from."""
    if text.isascii():
        return text, range(len(text))
    places = [place for place, one in enumerate(text) if unicodedata.category(one) not in ("Cf", "Mn")]
    return "".join(_narrow(text[place]) for place in places), places


def _narrow(character: str) -> str:
    if unicodedata.category(character) == "Pd" and character != "—":
        return "-"
    narrow = unicodedata.normalize("NFKC", character)
    return narrow if len(narrow) == 1 and character not in "，；！？（）" else character


# Each of these returns how much of its match is a value: 0 to pass over it, None to leave it to the others.


def _whole(match: re.Match[str]) -> int:
    return len(match["value"])


def _link(match: re.Match[str]) -> int:
    """Without the punctuation of the sentence around it, if there is one."""
    found = match["value"]
    if found == match.string:
        return len(found)
    spare = {closer: found.count(closer) - found.count(opener) for closer, opener in _CLOSERS.items()}
    end = len(found)
    while end and ((last := found[end - 1]) in ".,;:!?'’*" or spare.get(last, 0) > 0):
        spare[last] = spare.get(last, 0) - 1
        end -= 1
    return end


def _email(match: re.Match[str]) -> int:
    found = match["value"].rstrip(".")
    is_version = re.fullmatch(r"v?\d+(?:\.\d+){0,2}", found.partition("@")[2])
    return 0 if is_version else len(found)


def _domain(match: re.Match[str]) -> int | None:
    ending = match["host"].rpartition(".")[2]
    if match["host"].lower().startswith("www.") or re.fullmatch(r"(?:\d{1,3}\.){3}\d{1,3}", match["host"]):
        return _link(match)
    if len(ending) < 2 or not (ending.isalpha() or ending.lower().startswith("xn--")):
        return None
    is_sentence = ending.istitle() and ending.lower() not in _WORDS["common_endings"]
    is_bare = _link(match) == len(match["host"])
    return 0 if is_bare and (is_sentence or ending.lower() in _WORDS["files"]) else _link(match)


def _ipv6(match: re.Match[str]) -> int | None:
    try:
        ipaddress.IPv6Address(match["value"])
    except ValueError:
        return None
    return _whole(match) if re.search(r"\d", match["value"]) else None


def _iban(match: re.Match[str]) -> int | None:
    """Short words after it look like more of its groups."""
    found = match["value"]
    if sum(map(str.isdigit, found)) < FEWEST_DIGITS:
        return None
    for gap in re.finditer(r" (?=[a-z ]+$)", found, re.IGNORECASE):
        code = re.sub(r"[\W_]", "", found[: gap.start()])
        if int("".join(str(int(one, 36)) for one in code[4:] + code[:4])) % 97 == 1:
            return gap.start()
    return len(found)


def _wallet(match: re.Match[str]) -> int | None:
    found = match["value"]
    is_mixed = found not in (found.lower(), found.upper()) and re.search(r"\d", found)
    return len(found) if is_mixed or found.lower().startswith(("0x", "bc1", "ltc1", "addr1")) else None


def _code(match: re.Match[str]) -> int | None:
    found = match["value"]
    is_bic = re.fullmatch(r"[A-Z]{6}[A-Z\d]{2}(?:[A-Z\d]{3})?", found)
    return len(found) if is_bic or sum(map(str.isdigit, found)) >= 4 else None


def _number(match: re.Match[str]) -> int | None:
    found, (start, end) = match["value"], match.span("value")
    if sum(map(str.isdigit, found)) < FEWEST_DIGITS or re.fullmatch(r"\d+\.\d+", found):
        return None
    before, after = match.string[max(start - 5, 0) : start].lower(), match.string[end : end + 8].lower()
    is_sum = re.fullmatch(r"[1-9]\d{6,8}|[1-9]\d{0,2}(?:[ .]\d{3}){2}", found) and (
        re.search(rf"(?:{_CURRENCY}) ?$", before) or re.match(rf" ?(?:{_CURRENCY})", after)
    )
    return None if is_sum else len(found)


def _finder(
    value: str, measure: Callable[[re.Match[str]], int | None], before: str = "", after: str = ""
) -> tuple[re.Pattern[str], Callable[[re.Match[str]], int | None]]:
    return re.compile(f"{before}(?P<value>{value}){after}", re.IGNORECASE), measure


# Repeats are bounded, or possessive and started only at the edge of a word, which keeps each scan linear.
_START, _END = rf"(?<!{_LETTER})", rf"(?!{_LETTER})"
_DIGITS = r"\d++(?:(?:[ ./-]| - | ?\(|\) ?-?)\d++)*+"
_FINDERS = [
    _finder(rf"(?:[a-z][a-z\d+]{{1,20}}://|(?:https?|ftp):(?=\S)){_TAIL}++", _link, _START),
    _finder(rf"(?://|\\\\)(?=[\w\[]){_TAIL}++", _link, r"(?<![^\s\"'(=])"),
    _finder(rf"{_LETTER}{_LOCAL}*+@{_HOST}", _email, rf"(?<!{_LOCAL})(?P<mark>'|\*\*?)", "(?P=mark)"),
    _finder(
        rf"(?:\"[^\"\n]{{1,64}}\"|(?<!{_LOCAL}){_LOCAL}++|[{_HAN}]{{1,4}})@{_HOST}(?:{_DOT}{_PART}++)*+",
        _email,
    ),
    _finder(
        rf"{_PART}++(?:\.{_PART}++)*+(?:%40| ?[\[({{]at[\])}}] ?){_HOST}(?:{_DOT}{_PART}++)*+",
        _email,
        rf"(?<!{_LOCAL})",
    ),
    _finder(r"@\w{3,64}", _whole, r"\A", r"\Z"),
    _finder(_NOT_A_VALUE.pattern, lambda _: 0, rf"(?<!{_LETTER}|[+./-])", rf"(?!{_LETTER}|[./-]\w)"),
    _finder(
        rf"(?P<host>(?:{_PART}++|[{_HAN}]{{1,8}})(?:\.(?:{_PART}++|中国|公司|网络))++)(?:(?=[/\\]|:\d|[?#]\w){_TAIL}++)?",
        _domain,
        rf"(?<!{_PART})(?<!{_PART}\.)",
    ),
    _finder(rf"localhost(?=[:/]){_TAIL}++", _link, _START),
    _finder(r"[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}", _ipv6, r"(?<![\w:])", r"(?![\w:])"),
    _finder(r"(?a:[a-z]{2}\d\d(?:[ -]?[a-z\d]{4}){2,8}(?:[ -]?[a-z\d]{1,3})?)", _iban, _START, _END),
    _finder(r"[a-z\d]{26,128}|[EU]Q[\w-]{46}", _wallet, _START, _END),
    _finder(
        rf"(?:[a-z]{{1,8}}-?)?{_DIGITS}(?:-?{_LETTER})*+|[a-z\d]{{8,11}}{_END}",
        _code,
        rf"{_START}(?:{_CUE})(?: (?:number|no|code|is))*+[ .:#№]{{0,3}}+(?<![a-z])",
    ),
    _finder(
        rf"(?:\+ ?|\((?=\+?\d{{1,5}}\))\+?)?{_DIGITS}", _number, rf"(?<!{_LETTER}|[+])(?<!{_LETTER}[-./])"
    ),
]
