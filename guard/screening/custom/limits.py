"""What keeps a rule that an admin typed from occupying a worker."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

import re2

MAX_PATTERN_LENGTH = 500
# RE2's instructions. Matching costs at worst this much for each byte of text.
MAX_PROGRAM_SIZE = 3000
MAX_PROGRAM_BYTES = 2 << 20
SECONDS = 8.0

_deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))


class RuleError(ValueError):
    pass


@lru_cache(maxsize=512)
def compiled(pattern: str, *, ignore_case: bool = False) -> Any:
    """The pattern runs on UTF-8 bytes."""
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise RuleError(f"A pattern has at most {MAX_PATTERN_LENGTH} characters.")
    options = re2.Options()
    options.max_mem, options.case_sensitive = MAX_PROGRAM_BYTES, not ignore_case
    options.log_errors, options.never_capture = False, True
    try:
        program = re2.compile(pattern.encode(), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        raise RuleError(f"The pattern is not valid RE2, which has no look-around or \\1: {cause}.") from None
    if program.programsize > MAX_PROGRAM_SIZE:
        raise RuleError("The pattern is too large once compiled. Use fewer or shorter counted repeats.")
    return program


@contextmanager
def timed() -> Iterator[None]:
    token = _deadline.set(time.monotonic() + SECONDS)
    try:
        yield
    finally:
        _deadline.reset(token)


def require_time() -> None:
    if time.monotonic() > _deadline.get():
        raise TimeoutError
