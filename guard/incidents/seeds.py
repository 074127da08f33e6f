"""What an incident is opened from, and the rows that that names."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from classifier.terms import content_terms
from guard.conversations.models import Turn
from guard.memories import indexing, vault
from guard.memories.models import Memory
from guard.screening.classes import RESTRICTED
from guard.screening.redaction import mask_contacts
from guard.screening.values import Asked
from guard.skills.models import Version
from guard.workspaces.crypto import seal, unseal

# A search by words would tell what a class of data holds to someone who may not read it.
_UNRESTRICTED = ~Q(classes__overlap=sorted(RESTRICTED))


@dataclass(frozen=True)
class Seeds:
    """The ids count as they are. The other fields are one filter, and all of them must match."""

    memory_ids: Sequence[UUID] = ()
    skill_ids: Sequence[UUID] = ()
    source: str = ""
    key_id: UUID | None = None
    conversation: str = ""
    value: str = ""
    subject: str = ""
    since: datetime | None = None
    until: datetime | None = None

    @property
    def has_filter(self) -> bool:
        """A subject only narrows: alone it would name all that is known of someone."""
        return any((self.source, self.key_id, self.conversation, self.value, self.since, self.until))

    def sealed(self) -> str:
        return seal(json.dumps(asdict(self), default=str))

    @classmethod
    def unsealed(cls, sealed: str) -> "Seeds":
        data: dict[str, Any] = json.loads(unseal(sealed)) if sealed else {}
        for name in ("memory_ids", "skill_ids"):
            data[name] = [UUID(id_) for id_ in data.get(name, ())]
        for name, parse in (
            ("key_id", UUID),
            ("since", datetime.fromisoformat),
            ("until", datetime.fromisoformat),
        ):
            data[name] = data.get(name) and parse(data[name])
        return cls(**data)


@dataclass(frozen=True)
class Named:
    memories: QuerySet[Memory]
    skills: QuerySet[Version]
    turns: QuerySet[Turn] = field(default_factory=Turn.objects.none)


def resolve(workspace_id: UUID, seeds: Seeds) -> Named:
    memories = Memory.objects.filter(workspace_id=workspace_id)
    skills = Version.objects.filter(workspace_id=workspace_id)
    by_id = Q(id__in=[*seeds.memory_ids, *seeds.skill_ids])
    if not seeds.has_filter:
        return Named(memories.filter(by_id), skills.filter(by_id))
    lookups = {
        "credential_id": seeds.key_id,
        "conversation": seeds.conversation,
        "subject": seeds.subject,
        "created_at__gte": seeds.since,
        "created_at__lt": seeds.until,
    }
    of_memories = of_skills = of_turns = Q(**{name: value for name, value in lookups.items() if value})
    if seeds.source:
        of_memories &= _from_source(memories, seeds.source)
        of_skills &= Q(source=mask_contacts(seeds.source))
        of_turns &= Q(role=Turn.Role.TOOL, name=seeds.source)
    if seeds.value:
        hashes = indexing.value_hashes(workspace_id, Asked.read(seeds.value).forms)
        terms = sorted(content_terms(seeds.value))
        # A name or a phrase has no fingerprint, so it is sought by its words.
        by_words = Q(terms__has_keys=terms) & _UNRESTRICTED if terms else Q(id=None)
        of_memories &= Q(value_hashes__overlap=hashes) | by_words
        of_skills &= Q(value_hashes__overlap=hashes) | (Q(texts__icontains=seeds.value) & _UNRESTRICTED)
        of_turns &= Q(untrusted_value_hashes__overlap=hashes)
    turns = Turn.objects.filter(of_turns, workspace_id=workspace_id)
    # A turn is named only where it is the source itself. Otherwise its memories lead back to it.
    named_turns = turns if seeds.source or seeds.value else turns.none()
    return Named(memories.filter(by_id | of_memories), skills.filter(by_id | of_skills), named_turns)


def _from_source(memories: QuerySet[Memory], label: str) -> Q:
    """An address in a label is stored as a token, which differs from subject to subject."""
    if (masked := mask_contacts(label)) == label:
        return Q(source=label)
    start = re.split(r"\[\w+\]", masked)[0]
    rows = list(memories.filter(source__startswith=f"{start}[").values_list("id", "source", "contact_tokens"))
    labels = vault.resolve([(source, tokens) for _, source, tokens in rows])
    return Q(id__in=[row[0] for row, found in zip(rows, labels, strict=True) if found == label])
