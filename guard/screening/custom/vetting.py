"""Make rules fit to store. Policy versions are never erased, and auditors read them."""

import re
from uuid import UUID

from guard.screening.custom import terms
from guard.screening.custom.limits import RuleError
from guard.screening.custom.rules import CustomRule, Kind
from guard.screening.redaction import Contact, find_contacts, remove_secrets

_CLASS_ESCAPE = re.compile(r"\\[A-Za-z]")
# A pattern for passwords reads much like one, so those are not sought.
_VERBATIM = ("secret.token", "secret.private_key", "secret.card", "secret.national_id")


def storable(rule: CustomRule, workspace_id: UUID) -> CustomRule:
    if rule.kind is Kind.TERM:
        if not rule.fingerprints and remove_secrets(rule.value).findings:
            raise RuleError("The term is a secret. Those are removed before any rule reads a text.")
        rule = terms.conceal(rule, workspace_id)
    for text in (rule.name, rule.value, rule.key, rule.schema, *rule.forbidden_tools):
        if any(map(_is_personal, find_contacts(_CLASS_ESCAPE.sub(" ", text).replace("\\", "")))):
            raise RuleError("Only a term may hold a contact value, since only there can it be concealed.")
        if rule.kind is not Kind.TERM and any(
            one.hit.code in _VERBATIM for one in remove_secrets(text).findings
        ):
            raise RuleError("A rule may not hold a secret.")
    return rule


def _is_personal(contact: Contact) -> bool:
    """`.+@mail.example` names nobody."""
    return contact.kind != "internal_address" and any(map(str.isalnum, contact.text.partition("@")[0]))
