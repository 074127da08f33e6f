"""The store that goes with the middleware: it waits for the turns, and reports to the running tool."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from langgraph.store.base import GetOp, Op, PutOp, Result, SearchOp

from memguard_client import Memory
from memguard_client.langgraph import notices
from memguard_client.langgraph.journal import Journal
from memguard_client.langgraph.scope import named_conversation, running_tool
from memguard_client.langgraph.steps import Steps, arun, run
from memguard_client.langgraph.store import MemGuardStore
from memguard_client.langgraph.store_calls import Batch


class _Reporter:
    def before_put(self) -> None:
        """The store itself sends the turns, as only it knows whose are due."""

    async def abefore_put(self) -> None:
        """As `before_put`."""

    def after_put(self, namespace: tuple[str, ...], key: str, memory: Memory) -> None:
        if (use := running_tool.get()) and (notice := notices.of_write(key, memory)):
            use.notices.append(notice)


class WiredStore(MemGuardStore):
    def __init__(self, journal: Journal, client: Any, **options: Any) -> None:
        super().__init__(client, observer=_Reporter(), **options)
        self._journal = journal

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        ops = list(ops)
        run(self._prepare(ops), self.client)
        return super().batch(ops)

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        ops = list(ops)
        await arun(self._prepare(ops), self.async_client)
        return await super().abatch(ops)

    def _batch(self, ops: Iterable[Op]) -> Batch:
        return replace(super()._batch(ops), conversation=named_conversation())

    def _prepare(self, ops: list[Op]) -> Steps[None]:
        due = {self.subject_of(op.namespace) for op in ops if isinstance(op, PutOp)}
        if use := running_tool.get():
            use.subjects.update(map(self._subject_of_op, ops))
            due |= {use.scope.subject} if due else set()
        for subject in sorted(due):
            yield from self._journal.flush(subject)

    def _subject_of_op(self, op: Op) -> str:
        if isinstance(op, SearchOp):
            return self.subject_of(op.namespace_prefix)
        # A listing of namespaces is nobody's in particular.
        return self.subject_of(op.namespace) if isinstance(op, GetOp | PutOp) else ""
