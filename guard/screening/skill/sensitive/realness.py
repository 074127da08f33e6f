"""How likely a value is to be real, and the test for digits and letters that were simply counted off."""

from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

_CONTEXT = 100


class Realness(IntEnum):
    PLACEHOLDER = 0
    DOUBTFUL = 1
    REAL = 2


class Candidate(NamedTuple):
    """A value with the rest of its line on each side, in UTF-8."""

    before: bytes
    value: bytes
    after: bytes


def candidate(data: bytes, start: int, end: int) -> Candidate:
    before = data[max(0, start - _CONTEXT) : start].rpartition(b"\n")[2]
    return Candidate(before, data[start:end], data[end : end + _CONTEXT].partition(b"\n")[0])


def is_counted_off(value: bytes) -> bool:
    """Such as "123456", "a1b2c3d4", "11223344" or "deadbeefdeadbeef"."""
    plain = bytes(byte for byte in value.lower() if chr(byte).isalnum())
    if len(plain) < 3:
        return False
    if len(plain) >= 6 and plain in (plain * 2)[1:-1]:
        return True
    digits = [byte for byte in plain if byte <= ord("9")]
    letters = [byte for byte in plain if byte > ord("9")]
    steps = [second - first for run in (digits, letters) for first, second in pairwise(run)]
    # -9 is the step from "9" to "0".
    counted = max(sum(step in (0, 1, -9) for step in steps), steps.count(-1))
    return counted >= 2 and counted >= 0.75 * len(steps)
