"""One run of an agent: its turns, and the calls that depend on them."""

import uuid
from collections.abc import Iterable
from typing import Any, Generic, Self, TypeVar

from memguard_client.calls import transcript
from memguard_client.running import AsyncRunner, Runner, awaiting, blocking
from memguard_client.turns import turns_from

AnyRunner = TypeVar("AnyRunner", Runner, AsyncRunner)


class _Conversation(Generic[AnyRunner]):
    """Adding a turn sends nothing, so it is never awaited and cannot meet an outage."""

    def __init__(self, runner: AnyRunner, subject: str, id: str | None) -> None:
        self._runner: AnyRunner = runner
        self._state = transcript.Transcript(runner.link, subject, str(uuid.uuid4() if id is None else id))

    @property
    def subject(self) -> str:
        return self._state.subject

    @property
    def id(self) -> str:
        return self._state.id

    def add(self, messages: Iterable[Any]) -> None:
        """Add new messages, in any form that `turns_from` reads."""
        self._state.add(turns_from(messages))

    def system(self, content: Any) -> None:
        self.add([{"role": "system", "content": content}])

    def user(self, content: Any) -> None:
        """Add what the person said. Text from anywhere else belongs in `tool`."""
        self.add([{"role": "user", "content": content}])

    def assistant(self, content: Any) -> None:
        self.add([{"role": "assistant", "content": content}])

    def tool(self, content: Any, name: str = "") -> None:
        """Add a tool's result, a retrieved document, or any other outside text."""
        self.add([{"role": "tool", "content": content, "name": name}])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.subject!r}, {self.id!r})"


class Conversation(_Conversation[Runner]):
    """From `MemGuard.conversation`. The end of a `with` block closes it."""

    flush = blocking(transcript.flush)
    remember = blocking(transcript.remember)
    recall = blocking(transcript.recall)
    context = blocking(transcript.context)
    check = blocking(transcript.check)
    check_arguments = blocking(transcript.check_arguments)
    submit_skill = blocking(transcript.submit_skill)
    close = blocking(transcript.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._runner.run(transcript.leave(self._state, failure is not None))


class AsyncConversation(_Conversation[AsyncRunner]):
    """From `AsyncMemGuard.conversation`. The end of an `async with` block closes it."""

    flush = awaiting(transcript.flush)
    remember = awaiting(transcript.remember)
    recall = awaiting(transcript.recall)
    context = awaiting(transcript.context)
    check = awaiting(transcript.check)
    check_arguments = awaiting(transcript.check_arguments)
    submit_skill = awaiting(transcript.submit_skill)
    close = awaiting(transcript.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, failure: object, *_: object) -> None:
        await self._runner.run(transcript.leave(self._state, failure is not None))
