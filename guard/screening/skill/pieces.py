"""Cut a skill's files into prose and code, each piece with the line that it starts on."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePosixPath

from markdown_it import MarkdownIt

# Blocks only: the inline pass is the slow one, and the gates want the text as it was written.
_MARKDOWN = MarkdownIt("commonmark").disable("inline")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)", re.DOTALL)
_SHEBANG = re.compile(r"#![ \t]*(?:\S*/env[ \t]+(?:-S[ \t]+)?)?(?:\S*/)?([a-z]*)")
_PROSE_SUFFIXES = ("md", "markdown", "mdx", "mdc", "txt", "rst", "")
_SCRIPT_SUFFIXES = frozenset(
    {"sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "php", "lua", "ps1", "bat", "cmd"}
)
_LANGUAGES = {
    **dict.fromkeys(("sh", "bash", "zsh", "dash", "ksh", "console", "shell-session", "terminal"), "shell"),
    **dict.fromkeys(("py", "python3", "py3"), "python"),
    **dict.fromkeys(("js", "mjs", "cjs", "jsx", "ts", "tsx", "typescript", "node"), "javascript"),
    **dict.fromkeys(("psql", "pgsql", "postgres", "postgresql", "mysql", "sqlite", "plsql"), "sql"),
    "yml": "yaml",
    "md": "markdown",
}
_DEEPEST_FENCE = 3


class Kind(StrEnum):
    # The YAML at the head of a Markdown file.
    FRONT_MATTER = "front_matter"
    # A paragraph, list item, table or heading, with its inline code spans still in it.
    PROSE = "prose"
    # Raw HTML, a comment or a link definition: the agent reads it, and a rendered page may not show it.
    HIDDEN = "hidden"
    # A fenced or indented example.
    EXAMPLE = "example"
    # A whole file that is not prose.
    FILE = "file"


@dataclass(frozen=True, slots=True)
class Piece:
    kind: Kind
    file: str
    line: int
    text: str
    # "shell", "python", "sql", "javascript", "yaml", or as the fence or suffix has it. May be empty.
    language: str = ""
    # The nearest heading above.
    heading: str = ""


def pieces(files: Mapping[str, str]) -> list[Piece]:
    """Every line that says something is in some piece. Lines must end in "\\n" alone."""
    found: list[Piece] = []
    for path, text in files.items():
        if _suffix(path) in _PROSE_SUFFIXES and not is_script(path, text):
            found += _document(path, text)
        else:
            found.append(Piece(Kind.FILE, path, 1, text, language_of(path, text)))
    return found


def is_script(path: str, text: str) -> bool:
    return _suffix(path) in _SCRIPT_SUFFIXES or text.startswith("#!")


def language_of(path: str, text: str) -> str:
    shebang = _SHEBANG.match(text)
    name = shebang[1] if shebang else _suffix(path)
    return _LANGUAGES.get(name, name)


def front_matter(text: str) -> re.Match[str] | None:
    return _FRONT_MATTER.match(text)


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower().removeprefix(".")


def _document(path: str, text: str) -> Iterator[Piece]:
    if head := front_matter(text):
        yield Piece(Kind.FRONT_MATTER, path, 2, head[1], "yaml")
        yield from _markdown(path, text[head.end() :], head[0].count("\n") + 1)
    else:
        yield from _markdown(path, text, 1)


def _markdown(path: str, text: str, first: int, heading: str = "", depth: int = 0) -> Iterator[Piece]:
    lines = text.split("\n")
    unread = set(range(len(lines)))
    in_heading = False
    for token in _MARKDOWN.parse(text):
        in_heading = token.type == "heading_open" or (in_heading and token.type == "inline")
        if token.map and token.nesting == 0:
            unread -= set(range(*token.map))
        line = first + (token.map[0] if token.map else 0)
        if token.type == "inline":
            heading = token.content if in_heading else heading
            yield Piece(Kind.PROSE, path, line, token.content, heading=heading)
        elif token.type == "html_block":
            yield Piece(Kind.HIDDEN, path, line, token.content, heading=heading)
        elif token.type == "code_block":
            yield Piece(Kind.EXAMPLE, path, line, token.content, heading=heading)
        elif token.type == "fence":
            name, _, rest = token.info.strip().partition(" ")
            language = _LANGUAGES.get(name.lower(), name.lower())
            if rest.strip():
                yield Piece(Kind.HIDDEN, path, line, token.info, heading=heading)
            if language == "markdown" and depth < _DEEPEST_FENCE:
                yield from _markdown(path, token.content, line + 1, heading, depth + 1)
            else:
                yield Piece(Kind.EXAMPLE, path, line + 1, token.content, language, heading)
    # Link definitions, and whatever is nested deeper than the parser goes.
    for number in sorted(unread):
        if any(map(str.isalnum, lines[number])):
            yield Piece(Kind.HIDDEN, path, first + number, lines[number], heading=heading)
