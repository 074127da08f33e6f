"""A LangGraph store whose items are MemGuard memories. See docs/langgraph-store.md."""

import logging
from collections.abc import Iterable
from typing import Protocol

from langgraph.config import get_config
from langgraph.store.base import BaseStore, IndexConfig, Op, PutOp, Result, TTLConfig

from memguard_client import AsyncMemGuard, MemGuard, Memory, Misconfigured
from memguard_client.langgraph import store_calls
from memguard_client.langgraph.store_calls import Batch
from memguard_client.langgraph.store_items import GuardedItem, GuardedSearchItem
from memguard_client.langgraph.store_layout import SHARED_SUBJECT, Layout
from memguard_client.running import awaiting, blocking

__all__ = ["GuardedItem", "GuardedSearchItem", "MemGuardStore", "PutObserver", "current_conversation"]

logger = logging.getLogger(__name__)

_read, _aread = blocking(store_calls.read), awaiting(store_calls.read)
_write, _awrite = blocking(store_calls.write), awaiting(store_calls.write)


class PutObserver(Protocol):
    """It is called in the caller's context, so `get_config()` works inside a running graph."""

    def before_put(self) -> None:
        """Called once before a batch's puts and deletes are sent. If it raises, none is sent."""

    async def abefore_put(self) -> None:
        """The same for an async batch."""

    def after_put(self, namespace: tuple[str, ...], key: str, memory: Memory) -> None:
        """Called for each put, which may be `held`, `blocked` or `pending`.

        Also called for a delete that a reviewer must allow: `memory` then stays active and has a `case_id`.
        """


class MemGuardStore(BaseStore):
    """Behaves as `InMemoryStore`, apart from what the guard holds or redacts. A held put does not raise."""

    supports_ttl = True

    def __init__(
        self,
        client: MemGuard | None = None,
        async_client: AsyncMemGuard | None = None,
        *,
        namespace: tuple[str, ...] | None = None,
        url: str | None = None,
        key: str | None = None,
        ttl: TTLConfig | None = None,
        observer: PutObserver | None = None,
        index: IndexConfig | None = None,
        shared_subject: str = SHARED_SUBJECT,
    ) -> None:
        """Give either client, or `url` and `key`, which default to $MEMGUARD_URL and $MEMGUARD_KEY.

        `namespace` is a template such as `("memories", "{subject}")`. Namespaces that it does not fit
        belong to `shared_subject`. Of `index` only `fields` counts: the server has its own encoder.
        """
        if isinstance(client, AsyncMemGuard):
            client, async_client = None, client
        if (client or async_client) and (url, key) != (None, None):
            raise Misconfigured("bad_setting", "Give the store a client, or url and key, but not both.")
        self.client: MemGuard = client or (async_client.as_sync() if async_client else MemGuard(url, key))
        self.async_client: AsyncMemGuard = async_client or self.client.as_async()
        self.ttl_config = ttl
        self.observer = observer
        self._layout = Layout.of(namespace, shared_subject)
        self._fields = (index or {}).get("fields") or None

    def subject_of(self, namespace: tuple[str, ...]) -> str:
        """Whose memories the items of this namespace are."""
        return self._layout.subject_of(namespace)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        batch = self._batch(ops)
        results = _read(self.client, batch)
        if batch.writes:
            if self.observer:
                self.observer.before_put()
            for chunk in batch.chunks():
                self._report(_write(self.client, batch, chunk))
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        batch = self._batch(ops)
        results = await _aread(self.async_client, batch)
        if batch.writes:
            if self.observer:
                await self.observer.abefore_put()
            for chunk in batch.chunks():
                self._report(await _awrite(self.async_client, batch, chunk))
        return results

    def _batch(self, ops: Iterable[Op]) -> Batch:
        return Batch(list(ops), self._layout, current_conversation(), self._fields)

    def _report(self, outcomes: list[tuple[PutOp, Memory]]) -> None:
        for op, memory in outcomes:
            # Neither the key nor the namespace is logged: either may be what was held.
            if memory.case_id:
                logger.warning("Memory %s is not deleted until a reviewer allows it.", memory.id)
            elif not memory.active:
                logger.warning("Put %s is %s: %s", memory.id, memory.status, ", ".join(memory.reasons))
            if self.observer:
                self.observer.after_put(op.namespace, op.key, memory)


def current_conversation() -> str | None:
    """The `thread_id` of the running graph."""
    try:
        thread_id = get_config().get("configurable", {}).get("thread_id")
    except RuntimeError:
        return None
    return None if thread_id is None else str(thread_id)
