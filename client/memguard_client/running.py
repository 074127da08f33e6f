"""Run plans, blocking or on an event loop. All of the client's input and output is here."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

import httpx2

from memguard_client.exchange import Outcome, Plan
from memguard_client.link import Link

P = ParamSpec("P")
T = TypeVar("T")
State = TypeVar("State")
State_co = TypeVar("State_co", covariant=True)


class Runner:
    def __init__(self, link: Link) -> None:
        self.link = link
        self.http: httpx2.Client | None = None

    def run(self, plan: Plan[T]) -> T:
        outcome = None
        while True:
            try:
                step = plan.send(outcome)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            outcome = self._take(step)

    def _take(self, step: httpx2.Request | float) -> Outcome:
        if not isinstance(step, httpx2.Request):
            time.sleep(step)
            return None
        self.http = self.http or httpx2.Client(**_options(self.link))
        try:
            return self.http.send(step)
        except httpx2.RequestError as error:
            return error

    def close(self) -> None:
        http, self.http = self.http, None
        if http:
            http.close()


class AsyncRunner:
    def __init__(self, link: Link) -> None:
        self.link = link
        # A connection belongs to the loop that opened it, and one client may outlive many loops.
        self.pools: dict[asyncio.AbstractEventLoop, httpx2.AsyncClient] = {}

    async def run(self, plan: Plan[T]) -> T:
        outcome = None
        while True:
            try:
                step = plan.send(outcome)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            outcome = await self._take(step)

    async def _take(self, step: httpx2.Request | float) -> Outcome:
        if not isinstance(step, httpx2.Request):
            await asyncio.sleep(step)
            return None
        try:
            return await self._pool().send(step)
        except httpx2.RequestError as error:
            return error

    def _pool(self) -> httpx2.AsyncClient:
        loop = asyncio.get_running_loop()
        if loop not in self.pools:
            for ended in [one for one in list(self.pools) if one.is_closed()]:
                self.pools.pop(ended, None)
            self.pools[loop] = httpx2.AsyncClient(**_options(self.link))
        return self.pools[loop]

    async def close(self) -> None:
        if http := self.pools.pop(asyncio.get_running_loop(), None):
            await http.aclose()


def _options(link: Link) -> dict[str, Any]:
    # A proxy named in the environment could not reach this machine's server, and would see the key.
    return {"follow_redirects": False, "trust_env": not link.is_local}


class _Blocking(Protocol[State_co]):
    @property
    def _runner(self) -> Runner: ...

    @property
    def _state(self) -> State_co: ...


class _Awaiting(Protocol[State_co]):
    @property
    def _runner(self) -> AsyncRunner: ...

    @property
    def _state(self) -> State_co: ...


def blocking(plan: Callable[Concatenate[State, P], Plan[T]]) -> Callable[Concatenate[_Blocking[State], P], T]:
    """Make a method of a plan, with its arguments, types and docstring."""

    @wraps(plan)
    def method(self: _Blocking[State], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._runner.run(plan(self._state, *args, **kwargs))

    return method


def awaiting(
    plan: Callable[Concatenate[State, P], Plan[T]],
) -> Callable[Concatenate[_Awaiting[State], P], Coroutine[Any, Any, T]]:
    @wraps(plan)
    async def method(self: _Awaiting[State], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._runner.run(plan(self._state, *args, **kwargs))

    return method
