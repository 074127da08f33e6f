"""Find the pages and their code blocks."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PATTERNS = ("README.md", "client/README.md", "examples/**/*.md", "docs/**/*.md")
PAGES = [path.relative_to(ROOT).as_posix() for pattern in PATTERNS for path in sorted(ROOT.glob(pattern))]

RUN, PARSED, SHOWN = ("sh", "python"), ("json", "yaml"), "text"

_LEADS_TO_OUTPUT = re.compile(r"\bprints\b[^.]*:$")


class BadExample(AssertionError):
    pass


@dataclass
class Block:
    page: str
    # Of its first line of code.
    line: int
    language: str
    text: str
    # The `text` block that follows it at once, or after a sentence with "prints" that ends in a colon.
    output: str | None = None

    def fault(self, problem):
        return BadExample(f"{self.page}:{self.line}: {problem}")


def blocks(page, markdown):
    found, last = [], None
    for token in MarkdownIt().parse(markdown):
        if token.type == "inline" and not _LEADS_TO_OUTPUT.search(token.content):
            last = None
        if token.type not in ("fence", "code_block"):
            continue
        block = Block(page, token.map[0] + 2, token.info.strip(), token.content)
        if block.language not in (*RUN, *PARSED, SHOWN):
            known = ", ".join((*RUN, *PARSED, SHOWN))
            raise block.fault(f"The language is {block.language or 'missing'}. Use one of: {known}.")
        if last and last.language in RUN and block.language == SHOWN:
            last.output = block.text
        found.append(last := block)
    return found


def read(page):
    return blocks(page, (ROOT / page).read_text())
