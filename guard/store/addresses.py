"""Where an item stands, and how its memory says so.

The namespace and the key are in the memory's metadata, where they are screened like any text. The memory's
own key starts with a digest of both, so no two items share one, and no rule for a kind of key applies.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import Any
from uuid import UUID

from django.db.models import Q

from guard.errors import Invalid
from guard.memories import records, vault
from guard.memories.models import Memory, Status
from guard.screening.write import Write, clear, size_of
from guard.store.layout import Namespace
from guard.workspaces.crypto import fingerprint

MEMBER = "store"
KEY_PREFIX = "store/"
ITEMS = Q(key__startswith=KEY_PREFIX, space=None)
MAX_BYTES = 48 * 1024
LONGEST_SHOWN_KEY = 200
_DIGEST_PAIRS = 10
# One in fifty such ids would pass for a card or a national id. Like a subject, they are stored as given.
_LONG_NUMBER = re.compile(r"([A-Za-z_:-]{0,16})([0-9]{17,20})")
_DOTTED_NAME = re.compile(r"[\w.-]+")


@dataclass(frozen=True)
class Address:
    workspace_id: UUID
    subject: str
    namespace: Namespace
    key: str

    @cached_property
    def written(self) -> dict[str, Any]:
        """The subject is left out: it is stored as given, and may look like a contact value."""
        labels = [None if label == self.subject else _packed(label) for label in self.namespace]
        return {"namespace": labels, "item": _packed(self.key)}

    @cached_property
    def stored(self) -> dict[str, Any] | None:
        """With tokens for contact values. None if nothing can be stored here."""
        write = Write("", metadata={MEMBER: self.written})
        if size_of(self.written) > MAX_BYTES or clear(write)[0] != write:
            return None
        return dict(vault.tokenise(self.workspace_id, self.subject, write).write.metadata[MEMBER])

    @cached_property
    def condition(self) -> Q:
        """Among `ITEMS`, the versions of this one."""
        if self.stored is None:
            return Q(pk__in=[])
        if self.stored == self.written:
            return Q(subject=self.subject, key=self._plain_key)
        return Q(
            subject=self.subject,
            metadata__store__namespace=self.stored["namespace"],
            metadata__store__item=self.stored["item"],
        )

    def memory_key(self) -> str:
        if size_of(self.written) > MAX_BYTES:
            raise Invalid("too_long", f"A namespace and its key may have {MAX_BYTES // 1024} KB together.")
        if self.stored is None:
            raise Invalid(
                "secret_in_id",
                "The namespace or the key holds a secret. They cannot be redacted, so use ids.",
            )
        if self.stored == self.written:
            return self._plain_key
        # A contact value must not be guessable from the digest. A keyed one differs in another workspace,
        # so an imported item keeps the key that it came with.
        versions = Memory.objects.defer("terms").filter(ITEMS, self.condition, workspace_id=self.workspace_id)
        if current := versions.filter(status=Status.ACTIVE).first():
            return vault.reveal_one(current).key
        return _key(bytes.fromhex(fingerprint(self.workspace_id, "store", self.written)), self.key)

    @cached_property
    def _plain_key(self) -> str:
        digest = hashlib.sha256(json.dumps(self.written).encode()).digest()
        # Beside the digest, a dotted name would be taken for a host that the user never named.
        key = _key(digest, self.key.replace(".", "/") if _DOTTED_NAME.fullmatch(self.key) else self.key)
        return key if records.stored_key(self.workspace_id, self.subject, key) == key else _key(digest, "")


def namespace_in(written: Any, subject: str) -> Namespace | None:
    """None for metadata that some other writer made up."""
    if not isinstance(written, list):
        return None
    labels = [subject if label is None else unpacked(label) for label in written]
    return None if None in labels else tuple(map(str, labels))


def unpacked(label: Any) -> str | None:
    if isinstance(label, list) and all(isinstance(piece, str) for piece in label):
        return "".join(label)
    return label if isinstance(label, str) else None


def holding(workspace_id: UUID, subject: str, labels: Sequence[str]) -> Q:
    """Among `ITEMS`, at least those of the subject whose namespace has all of these labels."""
    if (stored := Address(workspace_id, subject, tuple(labels), "").stored) is None:
        return Q(pk__in=[])
    return Q(subject=subject, metadata__contains={MEMBER: {"namespace": stored["namespace"]}})


def _packed(label: str) -> str | list[str]:
    number = _LONG_NUMBER.fullmatch(label)
    return [number[1], *re.findall(".{1,4}", number[2])] if number else label


def _key(digest: bytes, name: str) -> str:
    """The item's own key follows, since it tells screening what the value is: `password`, `always_cc`."""
    # Letters and digits by turns are neither a word nor a number to any detector.
    pairs = (f"{ascii_lowercase[byte // 10]}{byte % 10}" for byte in digest[:_DIGEST_PAIRS])
    bare = KEY_PREFIX + "".join(pairs)
    named = Write("", key=f"{bare} {name}")
    return named.key if 0 < len(name) <= LONGEST_SHOWN_KEY and clear(named)[0] == named else bare
