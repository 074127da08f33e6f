"""Swap contact values for tokens on the way in, and back on the way out."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from guard.memories.models import Contact, Memory
from guard.screening import redaction
from guard.screening.classes import restricted
from guard.screening.findings import Finding
from guard.screening.vocabulary import Origin, SourceClass, Trust
from guard.screening.write import PARTS, Write, rewrite, swap_contacts
from guard.sql.queries import prepared
from guard.workspaces.crypto import fingerprint, seal, unseal

TOKEN_LENGTH = 20
NUMBER_MARK = "[number]"
_NUMBER = re.compile(r"\[number\]-?[1-9][0-9]*(\.[0-9]+)?")
_TOKEN = re.compile(rf"\[([a-z_]{{1,20}}):([0-9a-f]{{{TOKEN_LENGTH}}})\]")


@dataclass(frozen=True)
class Tokenised:
    write: Write
    contacts: list[Contact]
    findings: list[Finding]


def tokenise(workspace_id: UUID, subject: str, write: Write) -> Tokenised:
    """Nothing is stored here: save the contacts with the memory that holds their tokens."""
    contacts: dict[str, Contact] = {}

    def swap(found: redaction.Contact) -> str:
        token = fingerprint(workspace_id, "token", subject, found.text)[:TOKEN_LENGTH]
        if token not in contacts:
            contacts[token] = Contact(
                token=token,
                workspace_id=workspace_id,
                subject=subject,
                kind=found.kind,
                fingerprint=value_fingerprint(workspace_id, found),
                sealed=seal(found.text),
            )
        return f"[{found.kind}:{token}]"

    swapped, findings = swap_contacts(write, swap)
    if contacts:
        swapped = replace(swapped, **_with_numbers_marked(write.parts(), swapped.parts()))
    return Tokenised(swapped, list(contacts.values()), findings)


def value_fingerprint(workspace_id: UUID, contact: redaction.Contact) -> str:
    return fingerprint(workspace_id, "contact", contact.normalised)


def store(contacts: Iterable[Contact]) -> None:
    # In one order, so that two requests with the same values cannot deadlock.
    if ordered := sorted(contacts, key=lambda contact: contact.token):
        Contact.objects.bulk_create(ordered, ignore_conflicts=True, batch_size=1000)


def reveal(memories: Sequence[Memory]) -> dict[UUID, Write]:
    """Return what each memory says, with its contact values in place."""
    stored = [({name: getattr(memory, name) for name in PARTS}, memory.contact_tokens) for memory in memories]
    return {
        memory.id: Write(
            source_class=SourceClass(memory.source_class),
            inherited_trust=Trust(memory.inherited_trust) if memory.inherited_trust else None,
            origin=Origin(memory.origin),
            shared=memory.space_id is not None,
            classes=restricted(memory.classes),
            **parts,
        )
        for memory, parts in zip(memories, resolve(stored), strict=True)
    }


def disclose(memories: Sequence[Memory]) -> dict[UUID, Write]:
    """The same for a reader or a retelling, with any secret removed that the write let through."""
    return {id_: rewrite(write, redaction.remove_secrets)[0] for id_, write in reveal(memories).items()}


def resolve(stored: Sequence[tuple[Any, Sequence[str]]]) -> list[Any]:
    """Put contact values back into JSON values, each given with the tokens that it was stored with.

    Only those resolve: a token that was typed into a text must not open someone's value.
    """
    wanted = {token for _, tokens in stored for token in tokens}
    values = {token: unseal(sealed) for token, sealed in _sealed(wanted)} if wanted else {}
    return [
        _resolved(value, {token: values[token] for token in tokens if token in values}) if tokens else value
        for value, tokens in stored
    ]


@prepared
def _sealed(tokens: set[str]) -> QuerySet[Contact, tuple[str, str]]:
    return Contact.objects.filter(token__any=tokens).values_list("token", "sealed")


def reveal_one(memory: Memory) -> Write:
    return reveal([memory])[memory.id]


def masked(stored: str) -> str:
    """Stored text with only the kind of each contact value, as the models read it."""
    return _TOKEN.sub(r"[\1]", stored)


def _with_numbers_marked(before: Any, after: Any) -> Any:
    """A phone sent as a JSON number becomes a token, and must come back as a number."""
    if isinstance(after, dict):
        pairs = zip(before.values(), after.items(), strict=True)
        return {name: _with_numbers_marked(old, new) for old, (name, new) in pairs}
    if isinstance(after, list):
        return [_with_numbers_marked(old, new) for old, new in zip(before, after, strict=True)]
    return NUMBER_MARK + after if isinstance(after, str) and not isinstance(before, str) else after


def _resolved(value: Any, own: Mapping[str, str]) -> Any:
    if isinstance(value, str):
        text = _TOKEN.sub(lambda match: own.get(match[2], match[0]), value)
        is_number = text != value and _NUMBER.fullmatch(text)
        return json.loads(text.removeprefix(NUMBER_MARK)) if is_number else text
    if isinstance(value, dict):
        return {_resolved(name, own): _resolved(member, own) for name, member in value.items()}
    if isinstance(value, list):
        return [_resolved(item, own) for item in value]
    return value
