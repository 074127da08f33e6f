"""The calls of one conversation. Each sends the waiting turns first, so that the server has seen them."""

import threading
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from memguard_client.calls import containment, conversations, memories, skills
from memguard_client.errors import MemGuardError
from memguard_client.exchange import Plan
from memguard_client.link import Link
from memguard_client.results import Check, Context, Memory, RecordedTurn, Skill, SourceClass
from memguard_client.turns import Turn


@dataclass
class Transcript:
    link: Link
    subject: str
    id: str
    last_said: str | None = None
    _waiting: list[Turn] = field(default_factory=list)
    # By idempotency key, oldest first. A batch stays until it is acknowledged, so one that failed, or that
    # two callers send at once, is stored once.
    _sealed: dict[str, list[Turn]] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def add(self, turns: list[Turn]) -> None:
        with self._lock:
            self._waiting += turns
            for turn in turns:
                if turn["role"] == "user" and isinstance(turn["content"], str):
                    self.last_said = turn["content"]

    def unsent(self) -> dict[str, list[Turn]]:
        with self._lock:
            if self._waiting:
                self._sealed[str(uuid.uuid4())], self._waiting = self._waiting, []
            return dict(self._sealed)

    def acknowledge(self, key: str) -> None:
        with self._lock:
            self._sealed.pop(key, None)


def flush(run: Transcript, *, wait: float | None = None) -> Plan[list[RecordedTurn]]:
    """Send the waiting turns. If that fails they are kept, and the next call sends them."""
    recorded = []
    for key, turns in run.unsent().items():
        recorded += yield from conversations.record(
            run.link, run.subject, run.id, turns, idempotency_key=key, wait=wait
        )
        run.acknowledge(key)
    return recorded


def remember(
    run: Transcript, /, content: Any, *, source_class: SourceClass = "agent_authored", **options: Any
) -> Plan[Memory]:
    """Write what the agent noted, to be traced to the turns. It takes the options of `MemGuard.remember`."""
    yield from flush(run, wait=options.get("wait"))
    return (
        yield from memories.remember(
            run.link, run.subject, content, source_class=source_class, conversation=run.id, **options
        )
    )


def recall(run: Transcript, /, query: str, **options: Any) -> Plan[list[Memory]]:
    """Search the subject's memories. It takes the options of `MemGuard.recall`."""
    yield from flush(run)
    return (yield from memories.recall(run.link, run.subject, query, conversation=run.id, **options))


def context(
    run: Transcript,
    query: str | None = None,
    *,
    max_tokens: int | None = None,
    spaces: Sequence[str] | None = None,
) -> Plan[Context]:
    """Build the block of memories for a prompt, by default for what the user said last."""
    yield from flush(run)
    query = run.last_said if query is None else query
    return (
        yield from containment.context(
            run.link, run.subject, query, conversation=run.id, max_tokens=max_tokens, spaces=spaces
        )
    )


def check(run: Transcript, values: Iterable[str]) -> Plan[list[Check]]:
    """Say whether a trusted memory, or the user in this conversation, vouches for each value."""
    yield from flush(run)
    return (yield from containment.check(run.link, run.subject, values, conversation=run.id))


def check_arguments(run: Transcript, arguments: Any) -> Plan[list[Check]]:
    """Check every address, account, phone number and URL in a tool call's arguments."""
    yield from flush(run)
    return (yield from containment.check_arguments(run.link, run.subject, arguments, conversation=run.id))


def submit_skill(
    run: Transcript,
    /,
    files: dict[str, str] | None = None,
    *,
    source_class: SourceClass = "agent_authored",
    **options: Any,
) -> Plan[Skill]:
    """Submit a skill that the agent learnt here. It takes the options of `MemGuard.submit_skill`."""
    yield from flush(run, wait=options.get("wait"))
    return (
        yield from skills.submit_skill(
            run.link, files, source_class=source_class, subject=run.subject, conversation=run.id, **options
        )
    )


def close(run: Transcript, *, wait: float | None = None) -> Plan[Memory | None]:
    """End the conversation, and return its summary if there is one. A later turn opens it again."""
    yield from flush(run, wait=wait)
    return (yield from conversations.close_conversation(run.link, run.subject, run.id, wait=wait))


def leave(run: Transcript, failed: bool) -> Plan[None]:
    """End a `with` block. A failure here must not hide the block's own."""
    try:
        yield from close(run, wait=0 if failed else None)
    except MemGuardError:
        if not failed:
            raise
