"""The parts of a value that LangGraph's `index` paths name: `a.b`, `a[0]`, `a[*].b`, `*`, `{a,b.c}`, `$`."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

MAX_PATHS = 100
_STEP = re.compile(r"\[[^\]]*\]|\{[^}]*\}|[^.\[{]+")
_PLACE = re.compile(r"\[\s*(-?[0-9]{1,9})\s*\]")


def parts(value: Any, paths: Iterable[str]) -> list[Any]:
    return [part for path in dict.fromkeys(paths) for part in _at(value, path) if part is not None]


def _at(value: Any, path: str) -> list[Any]:
    found = [value]
    for step in () if path == "$" else _STEP.findall(path):
        if step.startswith("{"):
            chosen = dict.fromkeys(name.strip() for name in step[1:-1].split(","))
            return [part for node in found for name in chosen if name for part in _plainly_at(node, name)]
        found = [child for node in found for child in _children(node, step)]
    return found


def _plainly_at(node: Any, path: str) -> Iterator[Any]:
    for name in path.split("."):
        if not isinstance(node, dict) or name not in node:
            return
        node = node[name]
    yield node


def _children(node: Any, step: str) -> Iterable[Any]:
    if isinstance(node, dict):
        return node.values() if step == "*" else [node[step]] if step in node else ()
    if not isinstance(node, list):
        return ()
    if place := _PLACE.fullmatch(step):
        return [node[int(place[1])]] if -len(node) <= int(place[1]) < len(node) else ()
    return node if step in ("*", "[*]") else ()
