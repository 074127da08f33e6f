"""The special classes of data, and finding them in a text. See docs/data-classes.md."""

from collections.abc import Iterable
from enum import StrEnum

from guard.screening.documents.chats import is_private_chat
from guard.screening.documents.statements import is_financial_statement
from guard.screening.documents.wording import plain
from guard.screening.findings import Finding
from guard.screening.redaction import remove_secrets


class DataClass(StrEnum):
    PASSWORD = "password"  # noqa: S105 - the name of a class
    PAYMENT_CREDENTIAL = "payment_credential"
    PRIVATE_CHAT = "private_chat"
    FINANCIAL_STATEMENT = "financial_statement"


NEVER_KEPT = frozenset({DataClass.PASSWORD, DataClass.PAYMENT_CREDENTIAL})
NEEDS_CONSENT = frozenset({DataClass.PRIVATE_CHAT})
NEEDS_GRANT = frozenset({DataClass.FINANCIAL_STATEMENT})
RESTRICTED = NEEDS_CONSENT | NEEDS_GRANT

_OF_SECRET = {
    "secret.password": DataClass.PASSWORD,
    "secret.card": DataClass.PAYMENT_CREDENTIAL,
    "secret.cvv": DataClass.PAYMENT_CREDENTIAL,
    "secret.seed_phrase": DataClass.PAYMENT_CREDENTIAL,
}


def detect(text: str) -> set[DataClass]:
    return of_secrets(remove_secrets(text).findings) | of_document(text)


def of_secrets(findings: Iterable[Finding]) -> set[DataClass]:
    return {_OF_SECRET[finding.hit.code] for finding in findings if finding.hit.code in _OF_SECRET}


def of_document(text: str) -> set[DataClass]:
    """The classes that a text has as a whole, and that no redaction takes out of it."""
    text = plain(text)
    tests = {DataClass.PRIVATE_CHAT: is_private_chat, DataClass.FINANCIAL_STATEMENT: is_financial_statement}
    return {data_class for data_class, test in tests.items() if test(text)}


def restricted(classes: Iterable[str]) -> frozenset[DataClass]:
    """Those that limit reading, and pass to what is derived. A removed password leaves nothing to pass on."""
    return frozenset(map(DataClass, classes)) & RESTRICTED
