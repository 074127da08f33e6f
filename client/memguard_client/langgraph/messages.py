"""Read LangChain's messages as turns, and mark how far each has got.

The mark is in the message's `response_metadata`, which no model is sent. It travels with the message, through
checkpoints and between graphs, so it needs no field in the state.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    ChatMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
    convert_to_messages,
)
from langgraph.types import Command

from memguard_client import Turn, turns_from
from memguard_client.langgraph.scope import Scope, digest

MARK = "memguard"
# The role of a message that only retells what is recorded already.
NOBODY = "nobody"

_ROLES = ((HumanMessage, "user"), (AIMessage, "assistant"), (SystemMessage, "system"))
_CHAT_ROLES = {"user": "user", "human": "user", "assistant": "assistant", "system": "system"}
_CALLS = ("tool_use", "tool_call", "function_call")


def messages_of(state: Any) -> list[BaseMessage]:
    if not isinstance(state, list | tuple):
        state = state.get("messages", ()) if isinstance(state, Mapping) else getattr(state, "messages", ())
    return convert_to_messages(state)


def stated_role(message: BaseMessage) -> str:
    if isinstance(message, ChatMessage):
        return _CHAT_ROLES.get(message.role, "tool")
    return next((role for kind, role in _ROLES if isinstance(message, kind)), "tool")


def turns_of(message: BaseMessage, role: str) -> list[Turn]:
    content = message.content
    # A call's arguments may be the very text that is then held.
    if role == "assistant" and isinstance(content, list):
        content = [one for one in content if not (isinstance(one, dict) and one.get("type") in _CALLS)]
    name = message.name or message.additional_kwargs.get("lc_source")
    return [] if role == NOBODY else turns_from([{"role": role, "content": content, "name": name}])


def fingerprint(message: BaseMessage) -> str:
    """A host that keeps the history itself often keeps only the text of a reply."""
    role = stated_role(message)
    return digest(role, str(message.text) if role == "assistant" else message.content)


def last_request(messages: Sequence[BaseMessage]) -> str | None:
    asked = (one for one in reversed(messages) if stated_role(one) == "user")
    return next((str(one.text) for one in asked if one.text and mark_of(one).get("role") != "tool"), None)


def mark_of(message: BaseMessage) -> Mapping[str, Any]:
    found = message.response_metadata.get(MARK)
    return found if isinstance(found, Mapping) else {}


def mark_in(message: BaseMessage, scope: Scope) -> Mapping[str, Any]:
    found = mark_of(message)
    same = (found.get("subject"), found.get("conversation")) == (scope.subject, scope.conversation)
    return found if same else {}


def mark(message: BaseMessage, scope: Scope, role: str, *, recorded: bool, taken_as: str = "") -> None:
    """`taken_as` names a message while it waits, since other middleware may change its text meanwhile."""
    state = {"subject": scope.subject, "conversation": scope.conversation, "role": role, "recorded": recorded}
    if taken_as:
        state["taken_as"] = taken_as
    # A new dict, as a checkpointer's thread may be reading the old one.
    message.response_metadata = {**message.response_metadata, MARK: state}


def marked_conversation(messages: Sequence[BaseMessage], subject: str) -> str | None:
    """The conversation that these messages go on from. One system message may open many."""
    marks = (mark_of(one) for one in reversed(messages) if stated_role(one) != "system")
    return next((str(one.get("conversation")) for one in marks if one.get("subject") == subject), None)


def finished(result: Any, call_id: str | None, scope: Scope, notices: Sequence[str], *, record: bool) -> Any:
    """Add the notices to a tool's result. Whatever role a tool gives its messages, they are the tool's."""
    if isinstance(result, list):
        return [finished(one, call_id, scope, notices, record=record) for one in result]
    if isinstance(result, Command) and isinstance(result.update, dict) and "messages" in result.update:
        given = result.update["messages"]
        if not isinstance(given, list | BaseMessage | dict | str | tuple):
            return result
        added = convert_to_messages(given if isinstance(given, list) else [given])
        update = {**result.update, "messages": finished(added, call_id, scope, notices, record=record)}
        return replace(result, update=update)
    if not isinstance(result, BaseMessage) or mark_in(result, scope):
        return result
    own = isinstance(result, ToolMessage) and result.tool_call_id == call_id
    message = result.model_copy(update={"content": extended(result.content, notices if own else ())})
    left_out = own and not record
    mark(message, scope, NOBODY if left_out else "tool", recorded=left_out)
    return message


def extended(content: str | list[Any], texts: Sequence[str]) -> str | list[Any]:
    if isinstance(content, str):
        return "\n\n".join(filter(None, [content, *texts]))
    return [*content, *({"type": "text", "text": text} for text in texts)]
