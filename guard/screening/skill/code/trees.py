"""Syntax trees from tree-sitter, with a bound on the work of making and walking them."""

import re
from bisect import bisect_left
from dataclasses import replace

import tree_sitter_bash
import tree_sitter_javascript
import tree_sitter_python
from tree_sitter import Language, Node, Parser, Point

from guard.screening.skill.code.lexicon import encoded
from guard.screening.skill.code.scan import Site
from guard.screening.skill.code.values import LONGEST_TEXT, NOTHING, Value

_GRAMMARS = {
    "shell": Language(tree_sitter_bash.language()),
    "python": Language(tree_sitter_python.language()),
    "javascript": Language(tree_sitter_javascript.language()),
}
_CHUNK = 256
_MOST_REREADS = 40
_DEEPEST_NODE = 120


class Walk:
    """Evaluates a tree: `on_TYPE` gives the value of a node of that type, and `otherwise` of the rest."""

    def __init__(self, site: Site, language: str, text: str) -> None:
        if len(text) > LONGEST_TEXT:
            raise OverflowError
        self.site = site
        self.variables = site.variables(language)
        self._source = encoded(text)
        self._breaks = [found.start() for found in re.finditer(b"\n", self._source)]
        self._depth = 0
        self.root = _parse(language, self._source)
        site.scan.spend(5 + len(text) // (10 if self.root.has_error else 50))

        if site.in_script and not site.depth and self.root.has_error:
            # TypeScript's types and zsh's syntax are small errors that leave the rest of the tree sound.
            lost = sum(len(self.text(child)) for child in self.root.children if child.is_error)
            mostly = self.root.is_error or lost > len(text) // 2
            site.remark("unreadable", "syntax error", hold=mostly or language == "python")

    def text(self, node: Node | None) -> str:
        return self.between(node.start_byte, node.end_byte) if node else ""

    def between(self, start: int, end: int) -> str:
        return self._source[start:end].decode(errors="replace")

    def at(self, node: Node) -> Site:
        return self.site.below(bisect_left(self._breaks, node.start_byte))

    def placed(self, node: Node, value: Value) -> Value:
        first = self.at(node).line
        last = self.site.below(bisect_left(self._breaks, node.end_byte)).line
        return replace(value, lines=(first, last)) if last > first else value

    def value(self, node: Node | None) -> Value:
        if node is None:
            return NOTHING
        if self._depth > _DEEPEST_NODE:
            raise OverflowError
        self._depth += 1
        value: Value = getattr(self, f"on_{node.type}", self.otherwise)(node)
        self._depth -= 1
        self.site.scan.spend(1 + len(value.text) // 500 + len(value.items) // 10)
        return value

    def field(self, node: Node, name: str) -> Value:
        return self.value(node.child_by_field_name(name))

    def otherwise(self, node: Node) -> Value:
        raise NotImplementedError

    def on_comment(self, node: Node) -> Value:
        return NOTHING


def _parse(language: str, source: bytes) -> Node:
    # Error recovery can read the same bytes again and again. Ending the input is what stops it.
    reads = _MOST_REREADS * (len(source) // _CHUNK + 50)

    def read(offset: int, _: Point) -> bytes:
        nonlocal reads
        reads -= 1
        return source[offset : offset + _CHUNK] if reads > 0 else b""

    root = Parser(_GRAMMARS[language]).parse(read).root_node
    if reads <= 0:
        raise OverflowError
    return root
