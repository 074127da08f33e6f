"""Agent middleware: record the turns, add the context block, report held writes and check tool calls."""

import json
import logging
import uuid
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Annotated, Any, NotRequired

from langchain.agents.middleware import (
    AgentMiddleware,
    AgentState,
    ModelRequest,
    ModelResponse,
    ToolCallRequest,
)
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.messages import BaseMessage, SystemMessage, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.store.base import IndexConfig, TTLConfig

from memguard_client import AsyncMemGuard, MemGuard, Unavailable
from memguard_client.langgraph import arguments, messages, notices
from memguard_client.langgraph.journal import Journal
from memguard_client.langgraph.messages import messages_of
from memguard_client.langgraph.review import Refusal, Review
from memguard_client.langgraph.scope import (
    Scope,
    Template,
    ToolUse,
    is_delegated,
    named_conversation,
    running_tool,
)
from memguard_client.langgraph.steps import Steps, arun, run
from memguard_client.langgraph.store import MemGuardStore
from memguard_client.langgraph.wired_store import WiredStore

log = logging.getLogger("memguard_client.langgraph")

CONVERSATION = "memguard_conversation"
# The conversations left by an outage that one run sends as it ends.
CAUGHT_UP_AT_ONCE = 5


class GuardedState(AgentState[Any]):
    # Only for a run with no `thread_id`.
    memguard_conversation: NotRequired[Annotated[str, PrivateStateAttr]]


class MemGuardMiddleware(AgentMiddleware[Any, Any, Any]):
    """Give its `store` to the same agent, as `guard()` does. One instance serves all users and threads."""

    state_schema = GuardedState

    def __init__(
        self,
        *,
        key: str | None = None,
        url: str | None = None,
        client: MemGuard | AsyncMemGuard | None = None,
        namespace: str | Sequence[str] = ("memories", "{user_id}"),
        subject: str | None = None,
        check_tools: arguments.CheckTools = (),
        memory_tools: Iterable[str | BaseTool] = ("manage_memory", "search_memory"),
        max_tokens: int | None = None,
        spaces: Sequence[str] | None = None,
        max_unsent: int = 10_000,
        ttl: TTLConfig | None = None,
        index: IndexConfig | None = None,
    ) -> None:
        """docs/langgraph.md describes the options."""
        if client is None:
            # A user is waiting, so an outage is noticed sooner than by the client's defaults.
            client, url, key = MemGuard(url, key, timeout=10, retries=1, wait=15), None, None
        self._template = Template(namespace, subject)
        self._checked = arguments.chosen(check_tools)
        self._memory_tools = set(arguments.chosen(memory_tools))
        self._block_options: dict[str, Any] = {"max_tokens": max_tokens, "spaces": spaces}
        self._journal = Journal(max_unsent)
        self._has_seen_tools = False
        labels = self._template.labels if self._template.name else None
        self.store: MemGuardStore = WiredStore(
            self._journal, client, url=url, key=key, namespace=labels, ttl=ttl, index=index
        )

    # For the nodes of a plain StateGraph.

    def record(self, state: Any) -> None:
        """Record what is new in a state, or in a list of all its messages."""
        run(self._record(self._take(state, from_user=True)), self.store.client)

    async def arecord(self, state: Any) -> None:
        await arun(self._record(self._take(state, from_user=True)), self.store.async_client)

    def context(self, state: Any) -> str:
        """Record what is new, and return the block for the prompt. It is empty in an outage."""
        return run(self._context(self._take(state, from_user=True), state), self.store.client)

    async def acontext(self, state: Any) -> str:
        return await arun(self._context(self._take(state, from_user=True), state), self.store.async_client)

    def flush(self) -> None:
        """Send every turn that an outage has left, as before shutting down. It raises if that fails."""
        run(self._journal.flush(), self.store.client)

    async def aflush(self) -> None:
        await arun(self._journal.flush(), self.store.async_client)

    # The agent's hooks.

    def before_agent(self, state: Any, runtime: Any) -> dict[str, Any] | None:
        scope = self._take(state, from_user=True)
        return None if named_conversation() else {CONVERSATION: scope.conversation}

    async def abefore_agent(self, state: Any, runtime: Any) -> dict[str, Any] | None:
        return self.before_agent(state, runtime)

    def wrap_model_call(self, request: ModelRequest[Any], handler: Callable[[Any], Any]) -> Any:
        return run(self._call_model(request, handler), self.store.client)

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[Any], Awaitable[Any]]
    ) -> Any:
        return await arun(self._call_model(request, handler), self.store.async_client)

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[Any], Any]) -> Any:
        return run(self._call_tool(request, handler), self.store.client)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[Any], Awaitable[Any]]
    ) -> Any:
        return await arun(self._call_tool(request, handler), self.store.async_client)

    def after_agent(self, state: Any, runtime: Any) -> dict[str, Any] | None:
        return run(self._finish(state), self.store.client)

    async def aafter_agent(self, state: Any, runtime: Any) -> dict[str, Any] | None:
        return await arun(self._finish(state), self.store.async_client)

    def _take(self, state: Any, *, from_user: bool) -> Scope:
        """A human message is the user's only where a run's input can arrive. Later, middleware wrote it."""
        found = messages_of(state)
        subject = self.store.subject_of(self._template.filled())
        conversation = (
            named_conversation()
            or (state.get(CONVERSATION) if isinstance(state, dict) else None)
            or messages.marked_conversation(found, subject)
            or f"run-{uuid.uuid4().hex}"
        )
        scope, human = Scope(subject, conversation), "user" if from_user else "tool"
        if from_user and is_delegated():
            caller = running_tool.get()
            human = "assistant" if caller and caller.scope == scope else "tool"
        self._journal.take(scope, found, human)
        return scope

    def _record(self, scope: Scope) -> Steps[bool]:
        try:
            yield from self._journal.flush(scope.subject)
        except Unavailable as error:
            log.warning("MemGuard is unavailable, so the turns are kept to be sent later: %s", error)
            return False
        return True

    def _context(self, scope: Scope, state: Any) -> Steps[str]:
        query = messages.last_request(messages_of(state))
        try:
            yield from self._journal.flush(scope.subject)
            block = yield lambda client: client.context(
                scope.subject, query, conversation=scope.conversation, **self._block_options
            )
        except Unavailable as error:
            log.warning("MemGuard is unavailable, so the context is empty: %s", error)
            return ""
        return str(block.prompt)

    def _call_model(self, request: ModelRequest[Any], handler: Callable[[Any], Any]) -> Steps[Any]:
        self._warn_of_missing_tools(request)
        scope = self._take(request.state, from_user=False)
        if block := (yield from self._context(scope, request.state)):
            prompt = request.system_message or SystemMessage("")
            content = messages.extended(prompt.content, [block])
            request = request.override(system_message=prompt.model_copy(update={"content": content}))
        response: ModelResponse[Any] = yield lambda _: handler(request)
        for message in response.result:
            # The agent's receipt for structured output, which only repeats the model.
            if isinstance(message, ToolMessage):
                messages.mark(message, scope, messages.NOBODY, recorded=True)
        self._journal.take(scope, response.result, "tool")
        if block:
            yield from self._record(scope)
        else:
            self._journal.stall(scope.subject)
        return response

    def _warn_of_missing_tools(self, request: ModelRequest[Any]) -> None:
        offered = {tool.name for tool in request.tools if isinstance(tool, BaseTool)}
        if not self._has_seen_tools and (missing := self._checked.keys() - offered):
            log.warning(
                "check_tools names tools that the model is not offered: %s", ", ".join(sorted(missing))
            )
        self._has_seen_tools = True

    def _call_tool(self, request: ToolCallRequest, handler: Callable[[Any], Any]) -> Steps[Any]:
        scope, call = self._take(request.state, from_user=True), request.tool_call
        use = ToolUse(scope)
        if call["name"] in self._checked:
            allowed = yield from Review(request, self._checked[call["name"]], scope, self._journal).decide()
            if isinstance(allowed, Refusal):
                return _failure(request, scope, [allowed.text])
            if allowed != call["args"]:
                request = request.override(tool_call={**call, "args": allowed})
                use.notices.append(notices.EDITED + json.dumps(allowed, ensure_ascii=False, default=str))
        token = running_tool.set(use)
        try:
            result = yield lambda _: handler(request)
        except Unavailable as error:
            log.warning("MemGuard is unavailable, so the call of %s has failed: %s", call["name"], error)
            return _failure(request, scope, [*use.notices, notices.OUTAGE])
        finally:
            running_tool.reset(token)
        # The server has receipts for what it handed to this subject, and knows how far each item is trusted.
        from_memory = call["name"] in self._memory_tools and use.subjects == {scope.subject}
        return messages.finished(result, call["id"], scope, use.notices, record=not from_memory)

    def _finish(self, state: Any) -> Steps[dict[str, Any] | None]:
        found = messages_of(state)
        late: list[BaseMessage] = [one for one in found if not messages.mark_of(one).get("recorded")]
        if not (yield from self._record(self._take(state, from_user=False))):
            return None
        yield from self._journal.catch_up(CAUGHT_UP_AT_ONCE)
        # No later step writes the messages, so their new marks would not be saved.
        return {"messages": late} if late else None


def _failure(request: ToolCallRequest, scope: Scope, texts: Sequence[str]) -> Any:
    call = request.tool_call
    message = ToolMessage("", name=call["name"], tool_call_id=call["id"], status="error")
    return messages.finished(message, call["id"], scope, texts, record=False)
