"""Checks that lift a weak pattern. The rule files name them."""

from __future__ import annotations

from collections.abc import Callable
from hashlib import sha256

from stdnum.cn import ric
from stdnum.ru import inn

from guard.screening.sensitive import values
from guard.screening.sensitive.patterns import compiled

_DOUBLED = bytes.maketrans(b"0123456789", b"0246813579")
_BASE58 = {c: i for i, c in enumerate("123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz")}
_NOT_AN_ACCOUNT = compiled("<<not_an_account>>")
_SEPARATORS = str.maketrans("", "", " -.")


def compact(value: str) -> str:
    return value.translate(_SEPARATORS).upper()


def luhn(digits: bytes) -> bool:
    # Ten times as fast as stdnum's, which counts in a table of numbers.
    total = sum(digits[-1::-2]) + sum(digits[-2::-2].translate(_DOUBLED))
    return (total - ord("0") * len(digits)) % 10 == 0


def _snils(value: str) -> bool:
    digits = compact(value)
    total = sum(int(digit) * (9 - index) for index, digit in enumerate(digits[:9]))
    return total > 0 and total % 101 % 100 == int(digits[9:])


def _ssn(value: str) -> bool:
    # stdnum also refuses numbers that were once published, and the 9xx taxpayer numbers.
    digits = compact(value)
    return digits[:3] not in ("000", "666") and digits[3:5] != "00" and digits[5:] != "0000"


def _resident_id(value: str) -> bool:
    # stdnum's full check needs the county in its table, which lacks some that were merged or renamed.
    number = compact(value)
    return bool(ric.calc_check_digit(number) == number[-1])


def _base58(value: str) -> bool:
    number = 0
    for character in value:
        number = number * 58 + _BASE58[character]
    payload = number.to_bytes(26)[1:]
    return sha256(sha256(payload[:-4]).digest()).digest()[:4] == payload[-4:]


CHECKS: dict[str, Callable[[str], bool]] = {
    "account": lambda value: not _NOT_AN_ACCOUNT.fullmatch(value.encode()),
    "base58": _base58,
    "generated": values.looks_generated,
    "inn": lambda value: bool(inn.is_valid(compact(value))),
    "literal": values.is_literal,
    "mixed": values.looks_like_password,
    "not_prose": lambda value: not values.reads_as_prose(value),
    "resident_id": _resident_id,
    "snils": _snils,
    "ssn": _ssn,
    "unusual_word": lambda value: values.is_literal(value) and not values.is_ordinary(value),
}
