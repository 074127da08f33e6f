"""Tell a real password, key or card from one that documentation made up.

The value decides. A word such as "example" beside it never does.
"""

from base64 import b64decode
from collections.abc import Callable
from urllib.parse import unquote_to_bytes

from guard.screening.sensitive.patterns import Pattern, compiled
from guard.screening.skill.sensitive.lists import pattern
from guard.screening.skill.sensitive.realness import Candidate, Realness, is_counted_off


def _entry(name: str) -> Pattern:
    return pattern("dummies", name)


_DUMMY = _entry("dummy")
_TEMPLATE = _entry("template")
_PUBLISHED = _entry("published")
_WORDS = _entry("words")
_NAMING = _entry("naming")
_WEAK = _entry("weak")
_FILLER = _entry("filler")
_PREFIX = _entry("vendor_prefix")
_EXPRESSION = _entry("expression")
_VARIABLE = _entry("variable")
_CODE_BEFORE = _entry("code_before")
_CODE_AFTER = _entry("code_after")
_NOT_SECRET_NAME = _entry("not_secret_name")
_HASH = _entry("hash")
_TEST_CARD = _entry("test_card")
_UNSIGNED = _entry("unsigned_jwt")
_VENDOR = compiled("<<vendor_token>>|<<dotted_token>>")
_USER = compiled(r"(\w+):$")
_KEY_MATERIAL = compiled(r"[A-Za-z0-9+/]{16,}")
_RUN = compiled(r"[A-Za-z0-9]+")
_BASE64 = compiled(r"(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
_ELLIPSES = (b"...", "…".encode(), b"***")
# Less than this of a key is left when an example cuts it short.
_STUB = 24


def judge_secret(kind: str, found: Candidate) -> Realness:
    if _PUBLISHED.fullmatch(found.value):
        return Realness.PLACEHOLDER
    return _JUDGES[kind](found)


def _password(found: Candidate) -> Realness:
    value = found.value
    if _is_stand_in(found) or _is_code(found) or _repeats_user(found):
        return Realness.PLACEHOLDER
    if _HASH.match(value):
        return Realness.PLACEHOLDER if _is_cut_short(found, 50) else Realness.DOUBTFUL
    if _WORDS.fullmatch(value) or _WEAK.fullmatch(value):
        return Realness.DOUBTFUL
    return Realness.REAL


def _token(found: Candidate) -> Realness:
    value = found.value
    is_vendors = _VENDOR.fullmatch(value) is not None
    if is_vendors and len(value) >= 36 and is_counted_off(_body(value)) and len(set(value)) > 30:
        return Realness.DOUBTFUL
    if (
        _is_stand_in(found)
        or _is_cut_short(found, _STUB)
        or _UNSIGNED.fullmatch(value)
        or _is_filled_in(value)
    ):
        return Realness.PLACEHOLDER
    if is_vendors:
        return Realness.REAL
    if _is_code(found) or _NOT_SECRET_NAME.search(found.before):
        return Realness.PLACEHOLDER
    is_guessable = len(value) < 12 or _WEAK.fullmatch(value) or _WORDS.fullmatch(value)
    return Realness.DOUBTFUL if is_guessable else Realness.REAL


def _is_stand_in(found: Candidate) -> bool:
    value = found.value
    if _TEMPLATE.fullmatch(value) or _is_dummy(unquote_to_bytes(value)):
        return True
    # Basic authentication and Kubernetes secrets hold their values in base64.
    return bool(_BASE64.fullmatch(value)) and _is_dummy(b64decode(value).strip().rpartition(b":")[2])


def _is_dummy(value: bytes) -> bool:
    if _DUMMY.fullmatch(value) or (value.isalnum() and is_counted_off(value)):
        return True
    return bool(_WORDS.fullmatch(value) and _NAMING.search(value))


def _body(value: bytes) -> bytes:
    prefix = _PREFIX.match(value)
    return value[prefix.end() :] if prefix else value


def _is_filled_in(value: bytes) -> bool:
    """Whether next to nothing is left of a token without its prefix, dummy words and counted runs."""
    if is_counted_off(body := _body(value)):
        return True
    if _WORDS.fullmatch(body) and _NAMING.search(value):
        return True
    left = [run for run in _RUN.findall(_FILLER.sub(b" ", body)) if not is_counted_off(run)]
    return body.isascii() and sum(map(len, left)) <= min(6, len(body) // 3)


def _is_cut_short(found: Candidate, longest: int) -> bool:
    is_cut = found.after.startswith(_ELLIPSES) or any(mark in found.value for mark in _ELLIPSES)
    return is_cut and len(_body(found.value).translate(None, b".*")) < longest


def _is_code(found: Candidate) -> bool:
    if found.before.endswith((b'"', b"'")):
        return False
    if _EXPRESSION.fullmatch(found.value):
        return True
    if not found.before.strip() and _WORDS.fullmatch(found.value):  # the line after "if password:"
        return True
    in_code = _CODE_BEFORE.search(found.before) or _CODE_AFTER.match(found.after)
    return bool(in_code and _VARIABLE.fullmatch(found.value))


def _repeats_user(found: Candidate) -> bool:
    user = _USER.search(found.before)
    return user is not None and user[1] == found.value


def _private_key(found: Candidate) -> Realness:
    runs = [run for run in _KEY_MATERIAL.findall(found.value) if not _is_filled_in(run)]
    is_armoured = found.value.startswith((b"---", b"MII", b"b3Bl", b"LS0t"))
    # The first 48 characters of a PEM body are nearly all header.
    is_real = sum(map(len, runs)) > 48 if is_armoured else bool(runs) or found.value.startswith(b"AGE")
    return Realness.REAL if is_real else Realness.PLACEHOLDER


def _seed_phrase(found: Candidate) -> Realness:
    return Realness.PLACEHOLDER if len(set(found.value.split())) <= 3 else Realness.REAL


def _card(found: Candidate) -> Realness:
    digits = found.value.translate(None, b" -.")
    is_test = _TEST_CARD.fullmatch(digits) or is_counted_off(digits[4:-1])
    return Realness.PLACEHOLDER if is_test else Realness.REAL


def _code(found: Candidate) -> Realness:
    return Realness.PLACEHOLDER if is_counted_off(found.value) else Realness.DOUBTFUL


_JUDGES: dict[str, Callable[[Candidate], Realness]] = {
    "card": _card,
    "one_time_code": _code,
    "password": _password,
    "private_key": _private_key,
    "seed_phrase": _seed_phrase,
    "token": _token,
}
