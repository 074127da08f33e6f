"""MemGuard for LangChain and LangGraph agents. It needs the `langgraph` extra."""

from memguard_client.langgraph.middleware import MemGuardMiddleware
from memguard_client.langgraph.store import MemGuardStore
from memguard_client.langgraph.wiring import guard

__all__ = ["MemGuardMiddleware", "MemGuardStore", "guard"]
