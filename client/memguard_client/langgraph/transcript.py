"""Decide which of a conversation's messages are new, and who said each."""

import uuid
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import BaseMessage

from memguard_client import Turn
from memguard_client.langgraph.messages import (
    NOBODY,
    fingerprint,
    mark,
    mark_in,
    mark_of,
    stated_role,
    turns_of,
)
from memguard_client.langgraph.scope import Scope, digest

MAX_REMEMBERED = 2000
LOST = Turn(role="tool", name="memguard", content="Some of this conversation could not be recorded.")


@dataclass(eq=False)
class Entry:
    """One message's turns, waiting to be sent."""

    idempotency_key: str
    turns: list[Turn]
    size: int = 0
    message: BaseMessage | None = None
    role: str = "tool"
    identity: str = ""


def gap() -> Entry:
    """It stands for turns that were lost, so that the conversation cannot pass for clean."""
    return Entry(uuid.uuid4().hex, [LOST])


class Transcript:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.waiting: deque[Entry] = deque()
        # A sending has failed, so no run may be about to try again.
        self.stalled = False
        self._taken: dict[str, Entry | None] = {}
        # How often each text has been taken.
        self._counts: dict[str, int] = {}

    def take(self, messages: Sequence[BaseMessage], human: str, *, checkpointed: bool) -> None:
        """Queue what is new. `human` is the role of a human message that has not been seen before."""
        history = 0 if checkpointed else _history_length(messages)
        marked = [
            at for at, one in enumerate(messages) if mark_in(one, self.scope) and stated_role(one) != "system"
        ]
        known = bool(marked or self._taken)
        seen: Counter[str] = Counter()
        for at, message in enumerate(messages):
            recorded = mark_in(message, self.scope).get("recorded")
            if recorded and checkpointed:
                continue
            message.id = message.id or str(uuid.uuid4())
            text = fingerprint(message)
            identity = mark_in(message, self.scope).get("taken_as") or digest(message.id, text)
            count = self._counts.get(text, 0)
            seen[text] += 1
            # Nothing that the user has just typed stands before what is already known.
            role = self._role(message, "tool" if marked and at < marked[-1] else human, known)
            if recorded or identity in self._taken or (at < history and seen[text] <= count):
                _keep(self._counts, text, max(count, seen[text]))
                if not recorded:
                    self._follow(message, identity, role)
                continue
            _keep(self._counts, text, max(count + 1, seen[text]))
            # With no checkpointer ids are new in each run, so another process knows only text and count.
            name = identity if checkpointed else (text, self._counts[text])
            turns = turns_of(message, role)
            key = digest(self.scope.subject, self.scope.conversation, name)
            entry = Entry(key, turns, len(str(turns)), message, role, identity)
            _keep(self._taken, identity, entry)
            mark(message, self.scope, role, recorded=False, taken_as=identity)
            self.waiting.append(entry)

    def sent(self, entry: Entry) -> None:
        if not self.waiting or self.waiting[0] is not entry:
            return
        self.waiting.popleft()
        self.stalled = self.stalled and bool(self.waiting)
        if entry.message is not None:
            _keep(self._taken, entry.identity, None)
            if mark_in(entry.message, self.scope):
                mark(entry.message, self.scope, entry.role, recorded=True)

    def drop(self) -> None:
        """Let go of what waits. Whatever is still in the graph's state will be taken again, in order."""
        for entry in self.waiting:
            self._taken.pop(entry.identity, None)
            if entry.message is not None and (text := fingerprint(entry.message)) in self._counts:
                self._counts[text] -= 1
        self.waiting = deque([gap()])

    def _follow(self, message: BaseMessage, identity: str, role: str) -> None:
        """Mark a copy of a message that was taken before."""
        if (entry := self._taken.get(identity)) is not None:
            entry.message = message
            mark(message, self.scope, entry.role, recorded=False, taken_as=identity)
        else:
            mark(message, self.scope, role, recorded=True)
            _keep(self._taken, identity, None)

    def _role(self, message: BaseMessage, human: str, known: bool) -> str:
        stated, earlier = stated_role(message), mark_of(message).get("role")
        # A retelling is taken again only where what it retold may have been lost.
        if earlier in ("tool", NOBODY):
            return "tool"
        if stated != "user":
            return stated
        if earlier == "assistant" or mark_in(message, self.scope).get("role") == "user":
            return str(earlier)
        source = message.additional_kwargs.get("lc_source")
        if source == "summarization" and known:
            return NOBODY
        return "tool" if source else human


def _history_length(messages: Sequence[BaseMessage]) -> int:
    """How many messages stand up to the reply that the user's last message answers."""
    roles = [stated_role(message) for message in messages]
    last = max((at for at, role in enumerate(roles) if role == "user"), default=0)
    return max((at + 1 for at, role in enumerate(roles[:last]) if role == "assistant"), default=0)


def _keep(newest: dict[str, Any], key: str, value: Any) -> None:
    newest.pop(key, None)
    newest[key] = value
    if len(newest) > MAX_REMEMBERED:
        del newest[next(iter(newest))]
