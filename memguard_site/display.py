"""Show text that others wrote on a terminal. It can send no escape sequence, and is never read as markup."""

import json
from collections.abc import Iterable
from typing import Any

from rich.console import Console
from rich.text import Text

from guard.console.evidence import Run, runs

_MARKS = {"": "", "danger": "bold red underline", "sensitive": "yellow"}


def console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def marked(pieces: Iterable[Run]) -> Text:
    """Keeps line breaks, so print it behind a gutter, or its lines could pass for ours."""
    text = Text()
    for run in pieces:
        shown = "".join(map(_printable, run.text.replace("\r\n", "\n")))
        if run.invisible:
            text.append(f"‹{shown}›", "reverse")
        else:
            text.append(shown, _MARKS[run.mark])
    return text


def plain(value: object) -> str:
    """One line, with its invisible characters spelt out."""
    return marked(runs(str(value))).plain.replace("\n", " ⏎ ")


def print_json(document: Any) -> None:
    # ASCII only, which leaves no control character to act on a terminal.
    print(json.dumps(document, indent=2))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _printable(char: str) -> str:
    if char == "\n" or char.isprintable():
        return char
    return " " if char in "\t\u00a0\u202f\u3000" else f"‹U+{ord(char):04X}›"
