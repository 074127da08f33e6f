"""The blocking client and the async one."""

from __future__ import annotations

from dataclasses import asdict
from functools import cached_property
from typing import Self

from memguard_client.calls import containment, conversations, general, skills
from memguard_client.calls import memories as memory_calls
from memguard_client.conversation import AsyncConversation, Conversation
from memguard_client.link import Link, api_key, server_url
from memguard_client.running import AsyncRunner, Runner, awaiting, blocking


class _Client:
    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout: float = 30,
        retries: int = 3,
        wait: float = 30,
    ) -> None:
        """`url` and `key` default to $MEMGUARD_URL and $MEMGUARD_KEY.

        `timeout` is the seconds that one attempt may be silent, `retries` the attempts after the first,
        and `wait` the seconds that a write waits for its outcome before it returns as pending.
        """
        self._state = Link(server_url(url), api_key(key), timeout, retries, wait)

    @property
    def url(self) -> str:
        return self._state.url

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.url!r})"


class MemGuard(_Client):
    """A MemGuard server, as one key sees it. Threads may share it."""

    remember = blocking(memory_calls.remember)
    remember_many = blocking(memory_calls.remember_many)
    get = blocking(memory_calls.get)
    wait_for = blocking(memory_calls.wait_for)
    memories = blocking(memory_calls.memories)
    versions = blocking(memory_calls.versions)
    forget = blocking(memory_calls.forget)
    restore = blocking(memory_calls.restore)
    recall = blocking(memory_calls.recall)
    context = blocking(containment.context)
    check = blocking(containment.check)
    check_arguments = blocking(containment.check_arguments)
    record = blocking(conversations.record)
    close_conversation = blocking(conversations.close_conversation)
    find_skills = blocking(skills.find_skills)
    skill = blocking(skills.skill)
    submit_skill = blocking(skills.submit_skill)
    report_skill = blocking(skills.report_skill)
    whoami = blocking(general.whoami)
    request = blocking(general.request)
    request_all = blocking(general.request_all)

    @cached_property
    def _runner(self) -> Runner:
        return Runner(self._state)

    def conversation(self, subject: str, id: str | None = None) -> Conversation:
        """Begin a conversation, or go on with the one that has this id."""
        return Conversation(self._runner, subject, id)

    def as_async(self) -> AsyncMemGuard:
        """An async client with the same address, key and settings."""
        return AsyncMemGuard(**asdict(self._state))

    def close(self) -> None:
        """Close the connections. A later call opens new ones."""
        self._runner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncMemGuard(_Client):
    """`MemGuard` for asyncio. Tasks and event loops may share it."""

    remember = awaiting(memory_calls.remember)
    remember_many = awaiting(memory_calls.remember_many)
    get = awaiting(memory_calls.get)
    wait_for = awaiting(memory_calls.wait_for)
    memories = awaiting(memory_calls.memories)
    versions = awaiting(memory_calls.versions)
    forget = awaiting(memory_calls.forget)
    restore = awaiting(memory_calls.restore)
    recall = awaiting(memory_calls.recall)
    context = awaiting(containment.context)
    check = awaiting(containment.check)
    check_arguments = awaiting(containment.check_arguments)
    record = awaiting(conversations.record)
    close_conversation = awaiting(conversations.close_conversation)
    find_skills = awaiting(skills.find_skills)
    skill = awaiting(skills.skill)
    submit_skill = awaiting(skills.submit_skill)
    report_skill = awaiting(skills.report_skill)
    whoami = awaiting(general.whoami)
    request = awaiting(general.request)
    request_all = awaiting(general.request_all)

    @cached_property
    def _runner(self) -> AsyncRunner:
        return AsyncRunner(self._state)

    def conversation(self, subject: str, id: str | None = None) -> AsyncConversation:
        """Begin a conversation, or go on with the one that has this id."""
        return AsyncConversation(self._runner, subject, id)

    def as_sync(self) -> MemGuard:
        """A blocking client with the same address, key and settings."""
        return MemGuard(**asdict(self._state))

    async def aclose(self) -> None:
        """Close this event loop's connections. A later call opens new ones."""
        await self._runner.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
