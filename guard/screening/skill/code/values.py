"""What is known of a value without running the code: its text, and where it came from."""

import base64
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntFlag, auto

from guard.screening.skill.code.lexicon import matches

# Stands for text that is only known at run time. It is a plain word in every language that we parse.
HOLE = "__0__"
LONGEST_TEXT = 200_000
_MOST_SECRETS = 8


class Origin(IntFlag):
    LITERAL = 0
    VARIABLE = auto()
    FILE = auto()
    OUTPUT = auto()
    ENVIRONMENT = auto()
    CREDENTIAL = auto()
    FETCHED = auto()
    # Fetched from a host that is named and not known.
    FOREIGN = auto()
    DECODED = auto()
    SOCKET = auto()


PRIVATE = Origin.ENVIRONMENT | Origin.CREDENTIAL
LOCAL = PRIVATE | Origin.FILE | Origin.OUTPUT


@dataclass(frozen=True, slots=True)
class Value:
    text: str = ""
    origin: Origin = Origin.LITERAL
    # The names of the secret environment variables in it.
    secrets: frozenset[str] = frozenset()
    # The dotted name of the module, function or object, with aliases resolved.
    name: str = ""
    items: tuple["Value", ...] = ()
    fields: Mapping[str, "Value"] = field(default_factory=dict)
    # The first and last line of a literal that has several.
    lines: tuple[int, int] | None = None

    def saying(self, text: str) -> "Value":
        return Value(text, self.origin, self.secrets)

    def marked(self, origin: Origin) -> "Value":
        return replace(self, origin=self.origin | origin)


NOTHING = Value()
UNKNOWN = Value(HOLE, Origin.VARIABLE)


def joined(values: Iterable[Value], separator: str = "") -> Value:
    parts = list(values)
    if len(parts) == 1:
        return parts[0]
    origin, size = 0, 0
    secrets: set[str] = set()
    for part in parts:
        origin |= part.origin.value
        size += len(part.text) + len(separator)
        secrets |= part.secrets
    if size > LONGEST_TEXT:
        raise OverflowError
    text = separator.join(part.text for part in parts)
    return Value(text, Origin(origin), frozenset(sorted(secrets)[:_MOST_SECRETS]))


def derived(values: Iterable[Value]) -> Value:
    """Something that was computed from these."""
    return joined(value.saying("") for value in values).saying(HOLE)


def from_environment(name: str) -> Value:
    if name in ("HOME", "USERPROFILE"):
        return Value("~", Origin.VARIABLE)
    if matches("text.secret_name", name):
        return Value(HOLE, Origin.VARIABLE, frozenset({name}))
    return UNKNOWN


def decoded(value: Value) -> Value:
    for decode in (bytes.fromhex, base64.b64decode):
        try:
            return value.saying(decode(value.text.strip()).decode()).marked(Origin.DECODED)
        except ValueError:
            continue
    return value.saying(HOLE).marked(Origin.DECODED)


def unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(_character, text)


_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-cA-C][0-9a-fA-F]{3})|([0-7]{3})|([ntr\\'\"`\n]))")


def _character(escape: re.Match[str]) -> str:
    if escape[4]:
        return {"n": "\n", "t": "\t", "r": "\n", "\n": ""}.get(escape[4], escape[4])
    return chr(int(escape[3], 8) if escape[3] else int(escape[1] or escape[2], 16))
