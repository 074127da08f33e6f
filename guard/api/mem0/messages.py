"""Read chat messages as turns. Who said a text is told by its role and its block, never by the text."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from guard.conversations.models import Turn
from guard.conversations.recording import Message
from guard.errors import Invalid
from guard.intake.accepting import MAX_BATCH
from guard.screening.strings import as_text

Role = Turn.Role

_ROLES = {role.value: role for role in Role} | {
    "developer": Role.SYSTEM,
    "human": Role.USER,
    "ai": Role.ASSISTANT,
    "function": Role.TOOL,
}
_TEXT = ("text", "input_text", "output_text")
_FROM_TOOLS = ("tool_result", "search_result", "function_call_output")
# The model's own calls and thoughts, which say nothing to anyone.
_UNSPOKEN = ("tool_use", "tool_call", "function_call", "thinking", "reasoning")
MAX_NAME_LENGTH = 255


def read(given: Any) -> list[Message]:
    items = [{"role": "user", "content": given}] if isinstance(given, str) else given
    items = [items] if isinstance(items, dict) else items
    if not isinstance(items, list):
        raise Invalid("invalid", "messages: Must be a string, a message or a list of messages.")
    _require_few(items)
    found = [message for at, item in enumerate(items) for message in _messages(item, f"messages/{at}")]
    _require_few(found)
    if not found:
        raise Invalid("invalid", "messages: None of them has any text.")
    return found


def _require_few(items: list[Any]) -> None:
    if len(items) > MAX_BATCH:
        raise Invalid("invalid", f"messages: Too many: {len(items):,}. The limit is {MAX_BATCH}.")


def _messages(item: Any, path: str) -> Iterator[Message]:
    if not isinstance(item, dict) or not item.keys() & {"content", "tool_calls", "function_call"}:
        raise Invalid("invalid", f"{path}: Must be an object with a role and content.")
    if not isinstance(item.get("role"), str) or (role := _ROLES.get(item["role"].lower())) is None:
        raise Invalid("invalid", f"{path}/role: Must be one of: {', '.join(_ROLES)}.")
    name, content = item.get("name") or "", item.get("content")
    if not isinstance(name, str) or len(name) > MAX_NAME_LENGTH:
        raise Invalid("invalid", f"{path}/name: Must be a string of up to {MAX_NAME_LENGTH} characters.")
    parts = [(role, _output(content))] if role is Role.TOOL else _parts(role, content, f"{path}/content")
    for speaker, run in groupby((part for part in parts if part[1].strip()), key=lambda part: part[0]):
        yield Message(speaker, "\n".join(text for _, text in run), name if speaker is role else "")


def _parts(role: Turn.Role, content: Any, path: str) -> Iterator[tuple[Turn.Role, str]]:
    blocks: list[Any] = content if isinstance(content, list) else ["" if content is None else content]
    for block in blocks:
        kind = str(block.get("type")) if isinstance(block, dict) else ""
        if (text := _text(block)) is not None:
            yield role, text
        elif kind.endswith(_FROM_TOOLS):
            yield Role.TOOL, _output(block.get("content", block.get("output")))
        elif not kind.endswith(_UNSPOKEN):
            what = f"a block of type `{kind[:100]}`" if kind else "content that is not text"
            raise Invalid("unsupported", f"{path}: MemGuard does not support {what}.")


def _text(block: Any) -> str | None:
    text = block.get("text") if isinstance(block, dict) and block.get("type") in _TEXT else block
    return text if isinstance(text, str) else None


def _output(content: Any) -> str:
    """A tool may answer with any JSON."""
    blocks = content if isinstance(content, list) else [content]
    return "\n".join(_text(block) or as_text(block) for block in blocks if block is not None)
