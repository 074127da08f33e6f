"""Find what has to be vouched for in a tool call."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from langchain_core.tools import BaseTool

from memguard_client import values_in

# Tools, or for each tool's name the arguments to check, where None or True means all.
CheckTools = Iterable[str | BaseTool] | Mapping[str, Sequence[str] | bool | None]

_SEPARATOR = re.compile(r"[,;\n]")
_QUOTED_NAME = re.compile(r'"[^"@]{1,200}" ?(?=<)')


def chosen(tools: CheckTools) -> dict[str, tuple[str, ...]]:
    """The paths to check in each tool's arguments. No path means all of them."""
    if not isinstance(tools, Mapping):
        listed = [tools] if isinstance(tools, str | BaseTool) else tools
        return {name_of(tool): () for tool in listed}
    return {name_of(tool): _paths(paths) for tool, paths in tools.items() if paths is not False}


def name_of(tool: Any) -> str:
    return tool if isinstance(tool, str) else getattr(tool, "name", None) or tool.__name__


def _paths(paths: Sequence[str] | bool | None) -> tuple[str, ...]:
    if paths is None or isinstance(paths, bool):
        return ()
    return (paths,) if isinstance(paths, str) else tuple(paths)


def require_known(tool: BaseTool, paths: Sequence[str]) -> None:
    """A misspelt name would check nothing, in silence."""
    for path in paths:
        if tool.args and "kwargs" not in tool.args and path.partition(".")[0] not in tool.args:
            raise ValueError(
                f"check_tools names {path!r}, but the arguments of {tool.name} are: {', '.join(tool.args)}."
            )


def to_check(arguments: Mapping[str, Any], paths: Sequence[str]) -> list[str]:
    if not paths:
        return list(dict.fromkeys(values_in(arguments)))
    leaves = (leaf for path in paths for leaf in _leaves(arguments, path.split(".")))
    return list(dict.fromkeys(value for leaf in leaves for value in _destinations(leaf)))


def _leaves(arguments: Mapping[str, Any], path: list[str]) -> Iterator[str]:
    stack: list[tuple[Any, list[str]]] = [(arguments, path)]
    while stack:
        value, rest = stack.pop()
        if isinstance(value, list | tuple):
            stack += [(item, rest) for item in reversed(value)]
        elif isinstance(value, Mapping) and rest:
            stack.append((value.get(rest[0]), rest[1:]))
        elif isinstance(value, Mapping):
            yield from values_in(list(value))
            stack.append((list(value.values()), rest))
        elif value is not None and not isinstance(value, bool):
            # A text where the path expects an object may still be parsed into one.
            yield from values_in(value) if rest else [str(value)]


def _destinations(text: str) -> Iterator[str]:
    """A named argument says where something goes, so a part that is no known kind of value is asked whole."""
    yield from (found := values_in(text))
    if found == [text.strip()]:
        return
    for part in _SEPARATOR.split(_QUOTED_NAME.sub("", text)):
        if part.strip():
            yield from values_in(part) or [part.strip()]
