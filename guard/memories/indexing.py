"""Turn a memory, or a query, into keyword terms and vectors. Neither ever holds a contact value."""

from collections import Counter
from collections.abc import Sequence
from uuid import UUID

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from classifier import encoder
from classifier.terms import count_terms
from guard.memories import vault
from guard.memories.models import Memory, Passage
from guard.screening.redaction import Contact
from guard.screening.strings import as_text, leaves
from guard.screening.values import Value, find_values
from guard.screening.write import Write, swap_contacts
from guard.workspaces.crypto import fingerprint

# Encoding all of 64 KB takes seconds. Keywords cover what these windows leave out.
MAX_WINDOWS = 8
# In characters.
USUALLY_ONE_WINDOW = 300


def searchable(workspace_id: UUID, write: Write) -> tuple[str, Counter[str]]:
    """Return the text to encode, and its terms. A contact value is searchable by its fingerprint."""
    fingerprints: Counter[str] = Counter()

    def mask(contact: Contact) -> str:
        fingerprints[f"#{vault.value_fingerprint(workspace_id, contact)}"] += 1
        return f"[{contact.kind}]"

    masked, _ = swap_contacts(Write(write.content, key=write.key), mask)
    text = as_text(masked.content)
    return text, count_terms(f"{masked.key}\n{text}") + fingerprints


def value_hashes(workspace_id: UUID, values: Sequence[Value]) -> list[str]:
    return [fingerprint(workspace_id, "contact", value.normalised) for value in values]


def values_of(write: Write) -> list[Value]:
    """The addresses, accounts and URLs in a write's content."""
    return [
        value
        for leaf in leaves(write.content, label=write.key)
        for value in find_values(leaf.text, leaf.label)
    ]


def set_terms(memory: Memory, write: Write) -> str:
    """Put the terms on the record, unsaved, and return the text to encode."""
    text, terms = searchable(memory.workspace_id, write)
    memory.terms, memory.term_count = dict(terms), terms.total()
    return text


def passages(memory: Memory, text: str) -> list[Passage]:
    vectors = load_encoder().encode_windows(text, MAX_WINDOWS)
    return [Passage(memory=memory, position=place, embedding=vector) for place, vector in enumerate(vectors)]


def read_ahead(texts: Sequence[str]) -> None:
    """Leave the short ones in the encoder's cache."""
    for text in texts:
        if len(text) <= USUALLY_ONE_WINDOW:
            load_encoder().analyse(text)


def query_vector(text: str) -> NDArray[np.float32]:
    vector: NDArray[np.float32] = load_encoder().encode([text])[0]
    return vector


def embed_missing(workspace_id: UUID, ids: Sequence[UUID]) -> None:
    """Give vectors to memories that became active without any: edits, and writes held after a failure."""
    memories = list(Memory.objects.filter(workspace_id=workspace_id, id__in=ids, passages=None))
    writes = vault.reveal(memories)
    for memory in memories:
        text, _ = searchable(workspace_id, writes[memory.id])
        Passage.objects.bulk_create(passages(memory, text), ignore_conflicts=True)


def load_encoder() -> encoder.Encoder:
    return encoder.load(settings.MEMGUARD_ENCODER_DIR)
