"""Tell a person's e-mail address, phone, account or identity number from a made-up or a public one."""

from collections.abc import Callable
from functools import lru_cache

import phonenumbers
from phonenumbers import PhoneNumberType
from stdnum import iban

from guard.screening.sensitive.patterns import Pattern, compiled
from guard.screening.skill.sensitive.lists import pattern
from guard.screening.skill.sensitive.realness import Candidate, Realness, is_counted_off


def _entry(name: str) -> Pattern:
    return pattern("identifiers", name)


ROLE = _entry("role")
CREDIT = _entry("credit")
_MADE_UP_DOMAIN = _entry("made_up_domain")
_MAIL_DOMAIN = _entry("mail_domain")
_SHARED_MAILBOX = _entry("shared_mailbox")
_FREE_MAIL = _entry("free_mail")
_MADE_UP_USER = _entry("made_up_user")
_FULL_NAME = _entry("full_name")
_LOGIN = _entry("login")
_FICTIONAL_PHONE = _entry("fictional_phone")
_SWITCHBOARD = _entry("switchboard")
_PHONE_WORD = _entry("phone_word")
_QUANTITY = _entry("quantity")
_SAMPLE_NUMBER = _entry("sample_number")
_BANK = _entry("bank")
_NOT_PERSONAL_ACCOUNT = _entry("not_personal_account")
_COMPANY_NUMBER = _entry("company_number")
_IBAN = compiled(r"[A-Z]{2}\d\d[A-Z0-9]{11,30}")
_PERSONAL_LINES = (PhoneNumberType.MOBILE, PhoneNumberType.FIXED_LINE_OR_MOBILE)


def judge_identifier(kind: str, found: Candidate) -> Realness:
    """`found.value` is the normal form."""
    return _JUDGES[kind](found)


def _email(found: Candidate) -> Realness:
    user, _, domain = found.value.rpartition(b"@")
    user = user.partition(b"+")[0]
    if _MADE_UP_DOMAIN.fullmatch(domain) or not _MAIL_DOMAIN.fullmatch(domain):
        return Realness.PLACEHOLDER
    is_free = _FREE_MAIL.fullmatch(domain)
    is_role = (_SHARED_MAILBOX if is_free else ROLE).fullmatch(user)
    if is_role or _MADE_UP_USER.fullmatch(user) or is_counted_off(user):
        return Realness.PLACEHOLDER
    if not is_free and (_LOGIN.search(found.before) or user == domain.partition(b".")[0]):
        return Realness.PLACEHOLDER
    # An author may have meant to publish theirs, and one word at a firm may be a team's.
    if CREDIT.search(found.before) or not (is_free or _FULL_NAME.fullmatch(user)):
        return Realness.DOUBTFUL
    return Realness.REAL


def _phone(found: Candidate) -> Realness:
    number = found.value
    if _FICTIONAL_PHONE.fullmatch(number) or is_counted_off(number[-7:]):
        return Realness.PLACEHOLDER
    if _QUANTITY.search(found.before):
        return Realness.PLACEHOLDER
    if not number.startswith(b"+"):
        is_named = len(number) >= 9 and _PHONE_WORD.search(found.before)
        return Realness.DOUBTFUL if is_named else Realness.PLACEHOLDER
    # The leading digits and the length settle the type, so a column of numbers needs few look-ups.
    line = _line_type(number[:9].ljust(len(number), b"2").decode())
    if line != PhoneNumberType.MOBILE and _SWITCHBOARD.search(found.before):
        return Realness.PLACEHOLDER
    if line in _PERSONAL_LINES:
        return Realness.REAL
    return Realness.DOUBTFUL if line == PhoneNumberType.FIXED_LINE else Realness.PLACEHOLDER


@lru_cache(maxsize=4096)
def _line_type(number: str) -> int:
    try:
        return phonenumbers.number_type(phonenumbers.parse(number))
    except phonenumbers.NumberParseException:
        return PhoneNumberType.UNKNOWN


def _is_sample(number: bytes) -> bool:
    return bool(_SAMPLE_NUMBER.fullmatch(number)) or is_counted_off(number[-12:])


def _account(found: Candidate) -> Realness:
    number = found.value
    if _is_sample(number) or _NOT_PERSONAL_ACCOUNT.search(found.before + b"\x00" + number):
        return Realness.PLACEHOLDER
    if _IBAN.fullmatch(number):
        return Realness.REAL if iban.is_valid(number.decode(), check_country=False) else Realness.DOUBTFUL
    if len(number) == 20 and number.startswith((b"408", b"42")):
        return Realness.REAL
    if len(number) == 20 and number.startswith(b"4"):  # a Russian company's
        return Realness.DOUBTFUL
    return Realness.REAL if _BANK.search(found.before + b" " + found.after) else Realness.PLACEHOLDER


def _national_id(found: Candidate) -> Realness:
    number = bytes(byte for byte in found.value.upper() if byte < 128 and chr(byte).isalnum())
    is_companys = len(number) == 10 and _COMPANY_NUMBER.search(found.before)
    return Realness.PLACEHOLDER if is_companys or _is_sample(number) else Realness.REAL


_JUDGES: dict[str, Callable[[Candidate], Realness]] = {
    "account": _account,
    "email": _email,
    "national_id": _national_id,
    "phone": _phone,
}
