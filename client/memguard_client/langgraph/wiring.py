"""The one call that gives an agent both the store and the middleware."""

from collections.abc import Iterable, Sequence
from typing import Any, TypedDict, Unpack

from langchain.agents.middleware import AgentMiddleware
from langchain_core.tools import BaseTool
from langgraph.store.base import IndexConfig, TTLConfig

from memguard_client import AsyncMemGuard, MemGuard
from memguard_client.langgraph.arguments import CheckTools
from memguard_client.langgraph.middleware import MemGuardMiddleware
from memguard_client.langgraph.store import MemGuardStore


class Options(TypedDict, total=False):
    key: str | None
    url: str | None
    client: MemGuard | AsyncMemGuard | None
    namespace: str | Sequence[str]
    subject: str | None
    check_tools: CheckTools
    memory_tools: Iterable[str | BaseTool]
    max_tokens: int | None
    spaces: Sequence[str] | None
    max_unsent: int
    ttl: TTLConfig | None
    index: IndexConfig | None


class Wiring(TypedDict):
    store: MemGuardStore
    middleware: list[AgentMiddleware[Any, Any, Any]]


def guard(*, middleware: Iterable[AgentMiddleware[Any, Any, Any]] = (), **options: Unpack[Options]) -> Wiring:
    """Arguments for `create_agent(model, tools, **guard(...))`. The options are `MemGuardMiddleware`'s.

    Ours goes after the agent's other `middleware`, so that it checks the arguments which the tool will get.
    """
    ours = MemGuardMiddleware(**options)
    return {"store": ours.store, "middleware": [*middleware, ours]}
