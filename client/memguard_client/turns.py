"""Turn chat messages into turns. Only the plain text of a user's message counts as the user's word."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, Literal, NotRequired, TypedDict

from memguard_client.storable import clean, plain, storable

Role = Literal["system", "user", "assistant", "tool"]

MAX_NAME_LENGTH = 255

_ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "model": "assistant",
}
_TEXTS = ("text", "input_text", "output_text", "refusal")
_THOUGHTS = ("thinking", "redacted_thinking", "reasoning")
# Calls that the host runs, or whose result has a block of its own. Any other may hold its result.
_CALLS = (
    "tool_use",
    "server_tool_use",
    "mcp_tool_use",
    "tool_call",
    "server_tool_call",
    "function_call",
    "custom_tool_call",
)
_BINARY = re.compile(r"(?:data:[^,]{0,200};base64,)[\w+/=\s-]*|[A-Za-z0-9+/_-]{256,}={0,2}")


class Turn(TypedDict):
    role: Role
    content: Any
    name: NotRequired[str]
    classes: NotRequired[list[str]]


def turns_from(messages: Iterable[Any]) -> list[Turn]:
    """Read OpenAI's and Anthropic's messages, as dicts or as the SDKs' objects. Turns pass unchanged.

    A tool result, document, image or unknown block is a tool turn in any message, and so is a message
    with an unknown role. The assistant's tool calls are kept as text, and its thinking is left out.
    """
    if isinstance(plain(messages), Mapping | str):
        messages = [messages]
    tools: dict[str, str] = {}
    turns = []
    for given in messages:
        message = plain(given)
        if not isinstance(message, Mapping):
            message = {"content": message}
        for role, content, name in _merged(_parts(message, tools)):
            turn = Turn(role=role, content=storable(content))
            if name:
                turn["name"] = clean(name[:MAX_NAME_LENGTH])
            if "role" in message and message.get("classes"):
                turn["classes"] = list(message["classes"])
            turns.append(turn)
    return turns


_Part = tuple[Role, Any, str]


def _parts(message: Mapping[str, Any], tools: dict[str, str]) -> Iterator[_Part]:
    """`tools` gathers the name of each call by its id, to name the result."""
    kind = str(message.get("type"))
    if "role" not in message and kind not in ("human", "ai", "system", "tool", "None"):
        # An item of OpenAI's Responses API is a block with no message around it.
        yield from _block("tool" if kind in _TEXTS else "assistant", message, "", tools)
        return
    said = message.get("role", kind)
    role = _ROLES.get(str(getattr(said, "value", said)), "tool")
    name = str(message.get("name") or tools.get(str(message.get("tool_call_id")), ""))
    content = plain(message.get("content", message.get("parts")))
    if role == "tool" or message.get("tool_call_id"):
        yield "tool", _outside(content if message.keys() & {"content", "parts"} else message), name
    elif isinstance(content, list | tuple):
        for block in content:
            yield from _block(role, plain(block), name, tools)
    elif isinstance(content, Mapping) and "type" in content:
        yield from _block(role, content, name, tools)
    elif content is not None:
        yield role, content, name
    for call in filter(None, [*(message.get("tool_calls") or ()), message.get("function_call")]):
        yield "assistant" if role == "assistant" else "tool", _call(plain(call), tools), name


def _block(role: Role, block: Any, name: str, tools: dict[str, str]) -> Iterator[_Part]:
    kind = block.get("type") if isinstance(block, Mapping) else None
    if (text := _text(block)) is not None:
        yield role, text, name
        # A citation quotes what the provider fetched, which may have no block of its own.
        if kind and (cited := block.get("citations") or block.get("annotations")):
            yield "tool", _outside(cited), "citations"
    elif role == "assistant" and kind in _CALLS:
        yield role, _call(block, tools), name
    elif not (role == "assistant" and kind in _THOUGHTS):
        call = kind and (block.get("tool_use_id") or block.get("call_id") or block.get("tool_call_id"))
        result = block.get("content", block.get("output", block)) if call else block
        yield "tool", _outside(result), tools.get(str(call), str(kind or ""))


def _text(block: Any) -> str | None:
    if isinstance(block, Mapping) and (block.get("type") in _TEXTS or block.keys() == {"text"}):
        block = block.get("text", block.get("refusal"))
    return block if isinstance(block, str) else None


def _call(call: Any, tools: dict[str, str]) -> str:
    if not isinstance(call, Mapping):
        return str(call)
    inner = call.get("function") or call.get("custom")
    inner = inner if isinstance(inner, Mapping) else call
    name = tools[str(call.get("call_id") or call.get("id") or "")] = str(inner.get("name") or "tool")
    arguments = storable(next((inner[key] for key in ("arguments", "input", "args") if key in inner), ""))
    return f"{name}({arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)})"


def _outside(content: Any) -> Any:
    """A list of text blocks becomes its text. Other content keeps its shape, without encoded files."""
    if isinstance(content, list | tuple) and content:
        blocks = [plain(block) for block in content]
        if all(isinstance(one, Mapping) and one.keys() <= {"type", "text"} and _text(one) for one in blocks):
            return "\n".join(block["text"] for block in blocks)
    return "" if content is None else _without_files(content, 8)


def _without_files(value: Any, levels: int) -> Any:
    value = plain(value)
    if levels and isinstance(value, list | tuple):
        return [_without_files(item, levels - 1) for item in value]
    if levels and isinstance(value, Mapping):
        return {
            name: "[file]"
            if isinstance(item, str) and _BINARY.fullmatch(item)
            else _without_files(item, levels - 1)
            for name, item in value.items()
        }
    return value


def _merged(parts: Iterable[_Part]) -> Iterator[_Part]:
    """Join the neighbouring texts of one speaker, so that a quotation stays beside what introduces it."""
    for (role, name, is_text), group in groupby(parts, lambda one: (one[0], one[2], isinstance(one[1], str))):
        if role == "tool" or not is_text:
            yield from group
        elif (text := "\n".join(content for _, content, _ in group if content)).strip():
            yield role, text, name
