"""Send each conversation's turns in order, and keep them through an outage.

Every message has its own idempotency key, so two threads may send one queue at once, with no lock held.
"""

import logging
import threading
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import BaseMessage

from memguard_client import Invalid, MemGuardError, NotFound
from memguard_client.langgraph.scope import Scope, checkpointer
from memguard_client.langgraph.steps import Steps
from memguard_client.langgraph.transcript import Entry, Transcript, gap

log = logging.getLogger("memguard_client.langgraph")

MAX_CONVERSATIONS = 1000
MAX_UNSENT_CHARACTERS = 32 * 2**20


class Journal:
    def __init__(self, max_unsent: int) -> None:
        self._max_unsent = max_unsent
        self._lock = threading.Lock()
        # The least recently used comes first.
        self._transcripts: dict[Scope, Transcript] = {}
        self._warned_of_ceiling = False

    def take(self, scope: Scope, messages: Sequence[BaseMessage], human: str) -> None:
        with self._lock:
            transcript = self._transcripts.pop(scope, Transcript(scope))
            self._transcripts[scope] = transcript
            transcript.take(messages, human, checkpointed=checkpointer() is not None)
            if len(self._transcripts) > MAX_CONVERSATIONS:
                self._forget_one()

    def flush(self, subject: str | None = None) -> Steps[None]:
        """All of a subject's conversations, since a value keeps its origin from one to the next."""
        for transcript in self._waiting():
            if subject in (None, transcript.scope.subject):
                yield from self._send_all(transcript)

    def catch_up(self, most: int) -> Steps[None]:
        """Send some conversations that an outage left behind. Their faults are not the caller's."""
        for transcript in [one for one in self._waiting() if one.stalled][:most]:
            try:
                yield from self._send_all(transcript)
            except MemGuardError as error:
                log.warning("The turns of an earlier conversation are still not recorded: %s", error)
                # To the back, so that one which is always refused holds up no other.
                self.take(transcript.scope, [], "tool")
                return

    def _waiting(self) -> list[Transcript]:
        with self._lock:
            return [one for one in self._transcripts.values() if one.waiting]

    def _send_all(self, transcript: Transcript) -> Steps[None]:
        while True:
            with self._lock:
                if not transcript.waiting:
                    return
                entry = transcript.waiting[0]
            try:
                yield from self._send(transcript.scope, entry)
            except BaseException:
                self.stall(transcript.scope.subject)
                raise
            with self._lock:
                transcript.sent(entry)

    def _send(self, scope: Scope, entry: Entry) -> Steps[None]:
        def record(client: Any, what: Entry = entry) -> Any:
            return client.record(
                scope.subject, scope.conversation, what.turns, idempotency_key=what.idempotency_key
            )

        try:
            recorded = (yield record) if entry.turns else []
        except (Invalid, NotFound) as error:
            if error.code == "idempotency_key_reused":
                return
            # It is refused, or was sent before and erased. If the fault is elsewhere, this raises too.
            recorded = yield lambda client: record(client, gap())
            log.warning("A message was not recorded, and counts as untrusted content: %s", error)
        capped = any(turn.role == "user" and turn.standing == "context" for turn in recorded)
        if capped and not self._warned_of_ceiling:
            self._warned_of_ceiling = True
            log.warning("This key's ceiling is below user_input, so the user's words vouch for nothing.")

    def stall(self, subject: str) -> None:
        """Leave the subject's turns for later, and keep all that waits within the bounds."""
        with self._lock:
            waiting = [one for one in self._transcripts.values() if one.waiting]
            for one in waiting:
                one.stalled = one.stalled or one.scope.subject == subject
            count, size = map(sum, zip((0, 0), *map(_load, waiting), strict=True))
            for one in waiting:
                if count <= self._max_unsent and size <= MAX_UNSENT_CHARACTERS:
                    return
                messages, characters = _load(one)
                if messages:
                    log.warning(
                        "Too many turns are unsent: %d messages of a conversation are let go.", messages
                    )
                    one.drop()
                    count, size = count - messages, size - characters

    def _forget_one(self) -> None:
        older = list(self._transcripts.values())[:-1]
        oldest = next((one for one in older if not one.waiting), older[0])
        if oldest.waiting:
            log.warning("Too many conversations are unsent: the oldest is let go.")
        del self._transcripts[oldest.scope]


def _load(transcript: Transcript) -> tuple[int, int]:
    held = [entry for entry in transcript.waiting if entry.message is not None]
    return len(held), sum(entry.size for entry in held)
