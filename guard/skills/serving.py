"""Hand skills to agents: only live ones, scanned once more, and with a receipt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from django.db.models import QuerySet
from pgvector import HalfVector
from pgvector.django import CosineDistance

from classifier.terms import content_terms
from guard.conversations import receipts
from guard.conversations.models import Receipt
from guard.errors import NotFound
from guard.memories import indexing
from guard.outbox.delivery import Topic, send
from guard.policy import versions
from guard.screening.policy import Policy
from guard.screening.skill import danger, sensitive
from guard.screening.skill.bundle import MAIN, Bundle
from guard.screening.vocabulary import SourceClass, Trust
from guard.skills import records
from guard.skills.models import SkillStatus, Version
from guard.workspaces import clearance
from guard.workspaces.access import Caller

T = TypeVar("T")

MAX_REMEMBERED = 50_000
KEYWORD_WEIGHT = 0.5

# A version never changes, nor do this process's rules, so one clean scan holds for a policy.
_harmless: set[tuple[UUID, int, bool]] = set()
_without_secrets: set[UUID] = set()


@dataclass(frozen=True)
class Reader:
    subject: str = ""
    conversation: str = ""


@dataclass(frozen=True)
class Fetched:
    version: Version
    # None where the files are not for this caller.
    bundle: Bundle | None
    receipt: Receipt | None = None


def live(caller: Caller) -> QuerySet[Version]:
    return records.visible(caller).filter(clearance.open_to(caller), status=SkillStatus.ACTIVE)


def search(caller: Caller, query: str, limit: int) -> list[tuple[Version, float]]:
    """By closeness of meaning to a skill's name, description and trigger, and by shared words."""
    wanted = content_terms(query)
    distance = CosineDistance("embedding", HalfVector(indexing.query_vector(query)))
    scored: list[tuple[Version, float]] = []
    for version in live(caller).annotate(distance=distance):
        shared = wanted & content_terms(f"{version.name} {version.description} {version.trigger}")
        meaning = 0 if version.distance is None else 1 - version.distance
        scored.append((version, meaning + KEYWORD_WEIGHT * len(shared) / max(len(wanted), 1)))
    return sorted(scored, key=lambda pair: -pair[1])[:limit]


def listed(caller: Caller, found: Sequence[Version], reader: Reader) -> tuple[list[Version], Receipt | None]:
    """Leave out the live versions whose descriptions may not be handed out."""
    policy = versions.current(caller.workspace_id).policy
    kept = [one for one in found if one.status != SkillStatus.ACTIVE or _passes(one, policy, whole=False)]
    handed = [version for version in kept if version.status == SkillStatus.ACTIVE]
    return kept, _receipt(caller, Receipt.Kind.SKILL_LIST, handed, reader)


def fetch(caller: Caller, version: Version, reader: Reader) -> Fetched:
    if not may_read(caller, version):
        return Fetched(version, None)
    if version.status != SkillStatus.ACTIVE:
        return Fetched(version, cleared(version))
    if not _passes(version, versions.current(caller.workspace_id).policy) and not records.reviews(caller):
        raise NotFound("live skill")
    return Fetched(version, cleared(version), _receipt(caller, Receipt.Kind.SKILL_FETCH, [version], reader))


def may_read(caller: Caller, version: Version) -> bool:
    """Of a version that is not live, even its author gets only the standing."""
    entitled = version.status == SkillStatus.ACTIVE or records.reviews(caller)
    return entitled and not clearance.closed(caller, [version])


def cleared(version: Version) -> Bundle:
    """The files, without any secret that got in."""
    stored = version.bundle
    if version.id in _without_secrets:
        return stored
    texts = {path: sensitive.clear(path, text).text for path, text in stored.texts.items()}
    if texts == stored.texts:
        _remember(_without_secrets, version.id)
    return Bundle(texts, stored.binaries)


def summary(version: Version) -> Bundle:
    """The text that a list shows."""
    return Bundle({MAIN: f"{version.description}\n\n{version.trigger}"})


def cleared_text(text: str) -> str:
    return sensitive.clear(MAIN, text).text


def _passes(version: Version, policy: Policy, *, whole: bool = True) -> bool:
    """What today's rules would hold goes to review, unless a reviewer has signed this very content."""
    if version.reviewed or (identity := (version.id, hash(policy), whole)) in _harmless:
        return True
    if danger.by_rules(
        version.bundle if whole else summary(version), policy, SourceClass(version.source_class)
    ):
        send(version.workspace_id, Topic.RESCAN_SKILLS, [version.id])
        return False
    _remember(_harmless, identity)
    return True


def _remember(scanned: set[T], identity: T) -> None:
    if len(scanned) >= MAX_REMEMBERED:
        scanned.clear()
    scanned.add(identity)


def _receipt(caller: Caller, kind: Receipt.Kind, handed: Sequence[Version], reader: Reader) -> Receipt | None:
    if reader.subject:
        caller.require_subject(reader.subject)
    taints = any(version.trust == Trust.UNTRUSTED for version in handed)
    ids = [version.id for version in handed]
    return receipts.issue(caller, kind, reader.subject, reader.conversation, [], ids, taints)
