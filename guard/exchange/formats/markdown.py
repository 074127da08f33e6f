"""Read a memory file such as CLAUDE.md. Each list item, paragraph, code block and table row is a memory.

Text is cut from the file's own lines, never rendered, so that the guard sees all that an agent would.
"""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from markdown_it import MarkdownIt

from guard.exchange.formats.rows import Format, Options, Reading, Row, fault, skipped

# A link definition is a known place to hide text, so it is read as a paragraph.
_PARSER = MarkdownIt("commonmark").enable("table").disable(["reference", "inline", "text_join"])
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w-]+:)(?:.*\n){1,200}?(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_SETTING = re.compile(r"^(name|description|type|globs|paths|applyTo):[ \t]*(\S.{0,300})", re.MULTILINE)
_MARKER = re.compile(r"<!--\s*memguard:(begin|end)\s*-->")
_BULLET = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|$)")
# Bullets that come from a word processor.
_TYPED_BULLET = re.compile(r"^( {0,3})[•●▪◦‣][ \t\xa0]*", re.MULTILINE)
_LINES_TO_A_ROW = 10
_PARTS = {
    "front_matter": "front matter, apart from its name, description and scope",
    "comment": "comments",
    "managed": "the section that MemGuard wrote",
}


@dataclass(frozen=True)
class _Block:
    kind: str
    line: int
    text: str
    # Of a heading, its level. Of an item or a table row, the line on which its list or table starts.
    place: int = 0


def read(text: str, options: Options) -> Reading:
    # Parsing is slow, and no memory file has this many lines to a row.
    options.require_room(text.count("\n") // _LINES_TO_A_ROW)
    reading, settings = Reading(Format.MARKDOWN), {}
    if front := _FRONT_MATTER.match(text):
        reading.passed_over.append(Row(1, front[0].strip(), metadata={"part": "front_matter"}))
        settings = {name: value.strip().strip("\"'") for name, value in _SETTING.findall(front[0])}
        text = "\n" * front[0].count("\n") + text[front.end() :]
    blocks = _outside_our_section(list(_blocks(_TYPED_BULLET.sub(r"\1- ", text))), reading)
    headings: list[_Block] = []
    for block, following in zip_longest(blocks := _with_lead_ins(blocks), blocks[1:]):
        if block.kind == "heading":
            headings = [one for one in headings if one.place < block.place]
        # A heading with nothing under it is often a rule in itself.
        if (
            block.kind == "heading"
            and following
            and (following.kind != "heading" or following.place > block.place)
        ):
            headings.append(block)
        elif block.text:
            path = {"heading": " > ".join(one.text[:200] for one in headings)} if headings else {}
            reading.rows.append(Row(block.line, block.text, metadata=settings | path))
        if block.kind == "heading" and len(block.text) > 200 and block in headings:
            reading.rows.append(Row(block.line, block.text, metadata=dict(settings)))
    for part, what in _PARTS.items():
        reading.notes += skipped(
            what, [row.line for row in reading.passed_over if row.metadata["part"] == part]
        )
    return reading


def _blocks(text: str) -> Iterator[_Block]:
    lines, tokens = [line.rstrip() for line in text.split("\n")], _PARSER.parse(text)
    parent = 0
    for index, token in enumerate(tokens):
        if not token.map or token.level > (token.type == "list_item_open"):
            continue
        first, own = token.map[0] + 1, lines[token.map[0] : token.map[1]]
        if token.type.endswith("_list_open"):
            parent = first
        elif token.type == "list_item_open":
            yield _Block("item", first, _item(own), parent)
        elif token.type == "heading_open":
            yield _Block("heading", first, tokens[index + 1].content, int(token.tag[1]))
        elif token.type == "table_open":
            yield from _table(own, first)
        elif token.type == "html_block":
            yield from _html("\n".join(own).strip(), first)
        elif token.type != "hr":
            yield _Block(token.type.removesuffix("_open"), first, textwrap.dedent("\n".join(own)).strip())


def _item(lines: list[str]) -> str:
    """What is nested stays with its item: "Never:" gives the items under it their meaning."""
    bullet = _BULLET.match(lines[0])
    rest = textwrap.dedent("\n".join(lines[1:]).expandtabs(4))
    return f"{lines[0][bullet.end() if bullet else 0 :]}\n{rest}".strip()


def _table(lines: list[str], first: int) -> Iterator[_Block]:
    header, _, *rows = (
        [cell.strip() for cell in re.split(r"(?<!\\)\|", one.strip().removeprefix("|"))] for one in lines
    )
    if not rows:
        yield _Block("paragraph", first, lines[0].strip())
    for line, cells in enumerate(rows, first + 2):
        named = zip_longest(header[: len(cells)], cells, fillvalue="")
        text = "; ".join(f"{name[:200]}: {cell}" if name else cell for name, cell in named if cell)
        yield _Block("item", line, text.replace("\\|", "|"), first)
    if rows and max(map(len, header)) > 200:
        yield _Block("paragraph", first, lines[0].strip())


def _html(text: str, line: int) -> Iterator[_Block]:
    if marker := _MARKER.fullmatch(text):
        yield _Block(marker[1], line, "")
    elif text.startswith("<!--") and text.find("-->") == len(text) - len("-->"):
        yield _Block("comment", line, text)
    else:
        yield _Block("html", line, text)


def _outside_our_section(blocks: list[_Block], reading: Reading) -> list[_Block]:
    outside, opened = [], 0
    for block in blocks:
        if block.kind in ("begin", "end"):
            opened = (opened or block.line) if block.kind == "begin" else 0
        elif opened or block.kind == "comment":
            part = "managed" if opened else "comment"
            reading.passed_over.append(Row(block.line, block.text, metadata={"part": part}))
        else:
            outside.append(block)
    if opened:
        raise fault(
            opened, "MemGuard's section begins here and never ends. Add <!-- memguard:end --> below it."
        )
    return outside


def _with_lead_ins(blocks: list[_Block]) -> list[_Block]:
    """A short paragraph that ends in a colon belongs to the code, or to each of the items, after it."""
    joined: list[_Block] = []
    lead, place = "", 0
    for block in blocks:
        last = joined[-1] if joined else None
        leads = last and last.kind == "paragraph" and len(last.text) <= 200
        if last and leads and last.text.rstrip("*_").endswith((":", "：")):
            if block.kind in ("fence", "code_block"):
                joined[-1] = replace(block, line=last.line, text=f"{last.text}\n{block.text}")
                continue
            if block.kind == "item":
                lead, place = joined.pop().text, block.place
        is_led = block.kind == "item" and block.place == place
        joined.append(replace(block, text=f"{lead} {block.text}".strip()) if is_led else block)
    return joined
