"""Erase versions of skills. The record of who did what stays, without its words."""

from collections.abc import Collection, Iterator, Sequence
from uuid import UUID

from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Concat, Left

from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.conversations.models import Watch
from guard.erasure import incidents
from guard.erasure.quotes import Quotes
from guard.intake import idempotency
from guard.learning.models import RegressionCase
from guard.memories.models import Memory
from guard.skills import lifecycle, records
from guard.skills.models import Parent, SkillStatus, Version

# A name can tell as much as a text. Nobody can submit this one, since the server picks the id.
ERASED_NAME = Concat(Value("erased-"), Left(Cast("id", TextField()), 13), output_field=TextField())


def learnt_for(workspace_id: UUID, subject: str, conversations: Collection[str]) -> set[UUID]:
    """The versions that name the subject or a conversation of theirs, or came from their words."""
    traced = Parent.objects.filter(Q(memory__subject=subject) | Q(turn__subject=subject))
    theirs = (
        Q(subject=subject)
        | Q(subject="", conversation__in=conversations)
        | Q(id__in=traced.filter(version__workspace_id=workspace_id).values("version_id"))
    )
    return set(_whole(workspace_id).filter(theirs).values_list("id", flat=True))


def made_from(workspace_id: UUID, memory_ids: Sequence[UUID]) -> set[UUID]:
    """The versions that came from these memories, or quote one."""
    if not memory_ids or not _whole(workspace_id).exists():
        return set()
    linked = Parent.objects.filter(memory__in=memory_ids).values_list("version_id", flat=True)
    memories = Memory.objects.filter(id__in=memory_ids).only("content", "contact_tokens", "sequence")
    return {*linked, *_quoting(workspace_id, Quotes(list(memories)))}


def with_descendants(workspace_id: UUID, ids: set[UUID]) -> list[Version]:
    found = set(ids)
    while ids:
        ids = set(Parent.objects.filter(skill__in=ids).values_list("version_id", flat=True)) - found
        found |= ids
    return list(_whole(workspace_id).filter(id__in=found))


def erase(journal: Journal, ids: Sequence[UUID]) -> None:
    """Callers hold each skill's lock. A live version leaves nothing in its place."""
    workspace_id = journal.actor.workspace_id
    versions = records.of_workspace(workspace_id)
    for version in versions.filter(id__in=ids):
        if version.status != SkillStatus.REVOKED:
            lifecycle.leave(journal, version, SkillStatus.REVOKED)
        versions.filter(id=version.id).update(
            name=ERASED_NAME,
            texts={},
            binaries={},
            embedding=None,
            **dict.fromkeys(["description", "trigger", "source", "subject", "conversation", "tier"], ""),
            **{name: [] for name in ("value_hashes", "removals", "classes", "tools", "inferred")},
        )
        version.gates.update(stored_remarks=[], evidence={})
        version.entries.update(sealed_comment="", file="")
        version.parents.all().delete()
        if not versions.filter(conversation=version.conversation).exists():
            Watch.objects.filter(workspace_id=workspace_id, conversation=version.conversation).delete()
        journal.add(Action.SKILL_ERASED, version.id)
    if ids:
        idempotency.forget_results(workspace_id, ids)
        incidents.forget_targets(workspace_id, ids)
        RegressionCase.objects.filter(skill__in=ids).delete()


def _whole(workspace_id: UUID) -> QuerySet[Version]:
    return records.of_workspace(workspace_id).exclude(name=ERASED_NAME)


def _quoting(workspace_id: UUID, quotes: Quotes) -> Iterator[UUID]:
    """What a skill said first is no quote, or anyone could destroy one by repeating it and being erased."""
    said_first: set[str] = set()
    versions = _whole(workspace_id).order_by("sequence").values_list("id", "sequence", "texts")
    for id_, sequence, texts in versions.iterator(20) if quotes.since else ():
        found = quotes.within("\n".join(texts.values()))
        said_first.update(text for text in found if sequence < quotes.since[text])
        if found - said_first:
            yield id_
