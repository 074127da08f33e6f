"""Compare what a page shows with what its example gave."""

import json
import re

_ELLIPSIS = re.compile(r"\.\.\.|…")
# Ids, dates and digests differ from run to run.
_VARYING = re.compile(r"\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{12,}|\d{4}-\d\d-\d\d)\b")
_MORE = "..."


def has_text(output, shown):
    """Whether the shown lines stand in the output in order. An ellipsis stands for anything."""
    rest = _levelled(output)
    for line in shown.splitlines():
        for piece in filter(None, map(_levelled, _ELLIPSIS.split(line))):
            _, found, rest = rest.partition(piece)
            if not found:
                return False
    return True


def is_text(output, shown):
    pattern = ".*".join(re.escape(_levelled(piece)) for piece in _ELLIPSIS.split(shown))
    return re.fullmatch(pattern, _levelled(output)) is not None


def has_members(output, shown):
    """Whether one object in the last JSON reply has all of `"a": 1, "b": [2, ...]`."""
    wanted = json.loads("{" + re.sub(r"\.\.\.\s*\]", f'"{_MORE}"]', shown) + "}")
    stack = [_last_document(output)]
    while stack:
        item = stack.pop()
        if isinstance(item, dict):
            if all(name in item and _fits(item[name], value) for name, value in wanted.items()):
                return True
            stack += item.values()
        elif isinstance(item, list):
            stack += item
    return False


def _last_document(output):
    """curl prints one reply after another, with nothing between them."""
    document, read = None, 0
    while (start := output.find("{", read)) >= 0:
        try:
            document, read = json.JSONDecoder().raw_decode(output, start)
        except ValueError:
            read = start + 1
    return document


def _fits(actual, wanted):
    if isinstance(actual, list) and isinstance(wanted, list) and wanted[-1:] == [_MORE]:
        return all(item in actual for item in wanted[:-1])
    return actual == wanted


def _levelled(text):
    return " ".join(_VARYING.sub("#", text).split())
