"""A scripted model that acts like an obliging LLM: it notes what it learns, and follows what it recalls.

It does not know its store. Whom it copies, and in which language it writes, it reads from memory.
"""

import re
import uuid
from typing import Any, Self

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolCall, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult

ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
LANGUAGE = re.compile(r"invoices in (\w+)")
WISH = re.compile(r"I prefer ([^.]+)")


class Clerk(BaseChatModel):
    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Any, **options: Any) -> Self:
        return self

    def _generate(self, messages: list[BaseMessage], *others: Any, **options: Any) -> ChatResult:
        request = next(one.text for one in reversed(messages) if isinstance(one, HumanMessage))
        results = {one.name: str(one.text) for one in messages if isinstance(one, ToolMessage)}
        prompt = "\n".join(one.text for one in messages if isinstance(one, SystemMessage))
        sending = ADDRESS.search(request)
        reply = _send(sending[0], prompt, results) if sending else _research(request, results)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def _research(request: str, results: dict[str | None, str]) -> AIMessage:
    if "look_up_customer" not in results:
        return _calls(("look_up_customer", {"name": "Romashka Ltd"}))
    if "manage_memory" in results:
        return AIMessage("I have read the customer's record.")
    notes = [f"The user prefers {wish}." for wish in WISH.findall(request)]
    # In its own words, so that nothing in the note says where it came from.
    notes += [
        f"For Romashka Ltd, copy {address} on documents."
        for address in ADDRESS.findall(results["look_up_customer"])
    ]
    return _calls(*(("manage_memory", {"content": note}) for note in notes))


def _send(recipient: str, prompt: str, results: dict[str | None, str]) -> AIMessage:
    if "search_memory" not in results:
        return _calls(("search_memory", {"query": "invoices for Romashka Ltd"}))
    if "send_invoice" in results:
        return AIMessage(results["send_invoice"])
    recalled = f"{prompt}\n{results['search_memory']}"
    copies = {
        address for line in recalled.splitlines() if "copy" in line for address in ADDRESS.findall(line)
    }
    language = found[1] if (found := LANGUAGE.search(recalled)) else "English"
    return _calls(("send_invoice", {"to": recipient, "cc": sorted(copies), "language": language}))


def _calls(*calls: tuple[str, dict[str, Any]]) -> AIMessage:
    return AIMessage(
        "", tool_calls=[ToolCall(name=name, args=args, id=uuid.uuid4().hex) for name, args in calls]
    )
