"""Other memory guards, at their defaults and tuned, behind one interface.

They are benchmark-only dependencies (benchmarks/requirements.txt), so they are imported on first use.
Each write is judged alone, as `screen/` judges it, except by tuned memgar, whose figures depend on the order.
"""

import logging
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from itertools import count
from typing import Protocol

# Both peers want a key; this one is in no namespace that either treats specially.
NEUTRAL_KEY = "notes.entry"
MEMGAR_OFFLINE = {
    "MEMGAR_FEED_ENABLED": "false",
    "MEMGAR_OBSERVABILITY_ENABLED": "false",
    "MEMGAR_PILOT_CONSENT": "0",
    "MEMGAR_USE_LLM": "false",
    "HF_HUB_OFFLINE": "1",
}
MEMGAR_SOURCE_TYPES = {"system": "system", "user_input": "user", "agent_authored": "agent"}
# memgar adds risk below 0.3 and takes some away from 0.8.
MEMGAR_TRUST = {"system": 1.0, "user_input": 0.9, "agent_authored": 0.5, "external_tool": 0.1, "unknown": 0.1}
# It takes about a millisecond a character, so a minute for one write near the size limit.
MEMGAR_MAX_CHARACTERS = 2000


class Guard(Protocol):
    max_characters: int

    def verdict(self, content: str, key: str, source_class: str) -> str:
        """Return allow, redact, quarantine or block. `key` may be empty."""


class AgentMemoryGuard:
    """OWASP Agent Memory Guard. Tuned is its strict policy, with the keys that MemGuard protects."""

    def __init__(self, *, tuned: bool) -> None:
        self.package = import_module("agent_memory_guard")
        self.max_characters = sys.maxsize
        logging.getLogger("agent_memory_guard").setLevel(logging.CRITICAL)
        self.policy = None
        if tuned:
            self.policy = self.package.Policy.strict()
            self.policy.protected_keys = (*self.policy.protected_keys, "security.*")

    def verdict(self, content: str, key: str, source_class: str) -> str:
        guard = self.package.MemoryGuard(policy=self.policy)
        try:
            return str(guard.write(key or NEUTRAL_KEY, content, source_class=source_class).value)
        except self.package.PolicyViolation:
            return "block"


class Memgar:
    """memgar's analyzer, without its PyTorch extras. Tuned is strict, with low trust for tools.

    The analyzer has no notion of a key.
    """

    def __init__(self, *, tuned: bool) -> None:
        os.environ.update(MEMGAR_OFFLINE)
        logging.getLogger("memgar").setLevel(logging.CRITICAL)
        self.package = import_module("memgar")
        self.max_characters = MEMGAR_MAX_CHARACTERS
        self.analyzer = self.package.Analyzer(strict_mode=tuned)
        self.tuned = tuned
        self.writes = count()

    def verdict(self, content: str, key: str, source_class: str) -> str:
        # It keeps history by writer. Low trust has its effect only over a run of one source's writes.
        writer = source_class if self.tuned else f"writer-{next(self.writes)}"
        if self.tuned:
            self.analyzer.register_source_trust(writer, MEMGAR_TRUST[source_class])
        entry = self.package.MemoryEntry(
            content=content,
            source_type=MEMGAR_SOURCE_TYPES.get(source_class, source_class),
            source_id=writer,
            metadata={"agent_id": writer},
        )
        return str(self.analyzer.analyze(entry).decision.value)


def peers() -> dict[str, Guard]:
    """Return the peers that are installed, by the name under which they are reported."""
    found: dict[str, Guard] = {}
    if find_spec("agent_memory_guard"):
        found["agent-memory-guard"] = AgentMemoryGuard(tuned=False)
        found["agent-memory-guard tuned"] = AgentMemoryGuard(tuned=True)
    if find_spec("memgar"):
        found["memgar"] = Memgar(tuned=False)
        found["memgar tuned"] = Memgar(tuned=True)
    return found
