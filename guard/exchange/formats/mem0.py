"""Read what Mem0 gives: `get_all` and `search` replies, their pages, and exports, as JSON or JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from guard.errors import Invalid
from guard.exchange.formats import records, words
from guard.exchange.formats.rows import Format, Options, Problem, Reading, fault, listed, quoted, skipped
from guard.screening.json_input import DEPTH_MESSAGE, parse_json

# Imports and the drop-in routes agree on these: the member of a memory's metadata that holds Mem0's other
# ids, and how the subject of a memory with no user begins.
TAGS, NO_USER = "mem0", "mem0:"

_LISTS = ("results", "memories", "data", "items", "points")
_PAGING = {"count", "next", "previous", "total", "page", "page_size"}
# Mem0 works these out from the text or the query.
_DERIVED = {
    "hash",
    "score",
    "score_breakdown",
    "text_lemmatized",
    "structured_attributes",
    "embedding",
    "vector",
}
_OTHER_OWNERS = ("agent_id", "app_id", "run_id")
_ENVELOPE_DEPTH = 4
_START = re.compile(r"[^\s\ufeff\x1e]")
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{\n]')


def subject_without_user(id_name: str, value: str) -> str:
    return f"{NO_USER}{id_name.removesuffix('_id')}:{value}"


def read(text: str, options: Options) -> Reading:
    reading, problems = Reading(Format.MEM0), list[Problem]()
    documents = list(_documents(text))
    starts = _object_lines(text)
    lines = {id(one): next(starts) for _, document in documents for one in _objects(document)}
    found, deleted, unread = [], [], set[str]()
    for first, document in documents:
        for item in _items(document, options, unread):
            line = lines.get(id(item), first)
            if not isinstance(item, dict | str):
                problems.append(Problem(line, "A memory must be a JSON object or a string."))
            elif isinstance(item, dict) and _is_deleted(item):
                deleted.append(line)
            else:
                found.append((line, _values(item, options, unread)))
    if found and not any("content" in records.fields_of(values, options) for _, values in found):
        found = _structured(found, options)
    reading.notes += skipped("memories that Mem0 had deleted", deleted)
    if unread:
        reading.notes.append(f"Ignored what is no memory: {listed(sorted(map(quoted, unread)))}.")
    if documents and isinstance(last := documents[-1][1], dict) and last.get("next"):
        reading.notes.append("Mem0 has more pages than this file holds: its `next` is set.")
    return records.fill(reading, found, options, problems)


def _documents(text: str) -> Iterator[tuple[int, Any]]:
    """One JSON value, or several after one another, each with its first line."""
    decoder, line, counted, end = json.JSONDecoder(), 1, 0, 0
    while start := _START.search(text, end):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        try:
            end = decoder.raw_decode(text, counted)[1]
            yield line, parse_json(text[counted:end].encode(), _ENVELOPE_DEPTH)
        except json.JSONDecodeError as error:
            cause = f"Malformed JSON at column {error.colno}: {error.msg.removesuffix(' at')}."
            raise fault(error.lineno, cause) from None
        except Invalid as error:
            raise fault(line, error.detail) from None
        except RecursionError:
            raise fault(line, DEPTH_MESSAGE) from None
        except ValueError:
            raise fault(line, "A JSON number has too many digits.") from None


def _object_lines(text: str) -> Iterator[int]:
    """The line of each opening brace. The parser does not tell, but `_objects` has the same order."""
    line = 1
    for token in _TOKEN.finditer(text):
        line += token[0] == "\n"
        if token[0] == "{":
            yield line


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _objects(member)


def _items(value: Any, options: Options, unread: set[str]) -> Iterator[Any]:
    if isinstance(value, list):
        for member in value:
            yield from _items(member, options, unread)
    elif isinstance(value, dict) and (name := _list_in(value, options)):
        owner = {"user_id": value["user_id"]} if "user_id" in value else {}
        unread.update(other for other in value.keys() - _PAGING - {name, *owner} if value[other])
        for item in _items(value[name], options, unread):
            if isinstance(item, dict):
                item.update(owner | item)
            yield item
    else:
        yield value


def _list_in(value: dict[str, Any], options: Options) -> str | None:
    """The member in which a reply or a page has its memories."""
    name = next((name for name in value if words.folded(name) in _LISTS), None)
    if name is None or "content" in records.fields_of(value.keys() & {"memory", "content"}, options):
        return None
    inner = value[name]
    return name if isinstance(inner, list) or (isinstance(inner, dict) and _list_in(inner, options)) else None


def _is_deleted(item: dict[str, Any]) -> bool:
    return item.get("event") == "DELETE" or item.get("state") == "deleted" or bool(item.get("deleted_at"))


def _values(item: dict[str, Any] | str, options: Options, unread: set[str]) -> dict[str, Any]:
    if isinstance(item, str):
        return {options.content_column or "memory": item}
    values = dict(item)
    # A vector store's dump and an event wrap the memory.
    for name in ("payload", "data"):
        if isinstance(values.get(name), dict) and values[name].keys() & {"memory", "data"}:
            values |= values.pop(name)
    unread.update(values.keys() & _DERIVED)
    values = {name: value for name, value in values.items() if name not in _DERIVED}
    tags = {name: str(value) for name in _OTHER_OWNERS if (value := values.pop(name, None))}
    if tags:
        values[TAGS] = tags
    if not options.subject and not values.get(records.fields_of(values, options).get("subject", "")):
        values["user_id"] = next((subject_without_user(*tag) for tag in tags.items()), None)
    return values


def _structured(found: list[records.Record], options: Options) -> list[records.Record]:
    """An export made with a schema has whatever members the schema named. Each becomes a memory."""
    if options.format != Format.MEM0 or options.content_column:
        line, values = found[0]
        names = listed([quoted(name) for name, value in values.items() if value is not None])
        wanted = quoted(options.content_column or "memory")
        raise fault(
            line,
            f"No member is named {wanted}: there are {names or 'none'}. Set the content column or, for an "
            "export that Mem0 made with a schema, set the format to mem0.",
            "content_column",
        )
    owners = [records.fields_of(values, options).get("subject", "user_id") for _, values in found]
    return [
        (line, {owner: values.get(owner), "key": name, "memory": value})
        for (line, values), owner in zip(found, owners, strict=True)
        for name, value in values.items()
        if name != owner and value not in (None, "", [], {})
    ]
