"""Write each procedure once, for sync and async agents alike.

A procedure is a generator. It yields a call to make, and gets back the result, or the exception.
"""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from memguard_client import AsyncMemGuard, MemGuard

T = TypeVar("T")

# It is given the client. In an async run, what it returns is awaited.
Call = Callable[[Any], Any]
Steps = Generator[Call, Any, T]


def run(steps: Steps[T], client: MemGuard) -> T:
    try:
        call = next(steps)
        while True:
            try:
                result = call(client)
            except BaseException as error:
                call = steps.throw(error)
            else:
                call = steps.send(result)
    except StopIteration as done:
        outcome: T = done.value
        return outcome


async def arun(steps: Steps[T], client: AsyncMemGuard) -> T:
    try:
        call = next(steps)
        while True:
            try:
                result = await call(client)
            except BaseException as error:
                call = steps.throw(error)
            else:
                call = steps.send(result)
    except StopIteration as done:
        outcome: T = done.value
        return outcome
