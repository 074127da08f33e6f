"""What erased rows leave in rows that stay."""

import re
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.contrib.auth import SESSION_KEY
from django.contrib.messages.storage.session import SessionStorage
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from guard.alerts.models import Report
from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.audit.models import Event
from guard.conversations.models import Conversation, Feedback, Receipt, Watch
from guard.erasure import caches
from guard.intake import idempotency
from guard.memories.models import Memory
from guard.policy import judges
from guard.review.models import Case, Decision, Signature
from guard.screening.vocabulary import Trust
from guard.skills.models import Outcome, Version
from guard.workspaces.models import ApiKey, Member

ERASED = "[erased]"


def blank_decision_notes(workspace_id: UUID, case_ids: Sequence[UUID]) -> None:
    """A reviewer's note may quote the text. Only the chain still ties an undone decision to its case."""
    events = Event.objects.filter(workspace_id=workspace_id, target_id__in=case_ids, data__has_key="decision")
    past = {data["decision"] for data in events.values_list("data", flat=True)}
    standing = Case.objects.filter(id__in=case_ids).values("decision_id")
    Decision.objects.filter(Q(id__in=standing) | Q(id__in=past)).update(sealed_reason="")
    Signature.objects.filter(Q(decision__in=standing) | Q(decision__in=past)).update(sealed_reason="")


def keep_taint(workspace_id: UUID, memory_ids: Sequence[UUID]) -> None:
    """A conversation that read an untrusted memory must not look clean once that is gone."""
    untrusted = Memory.objects.filter(id__in=memory_ids, trust=Trust.UNTRUSTED).values_list("id", flat=True)
    if ids := list(untrusted):
        Receipt.objects.filter(workspace_id=workspace_id, memory_ids__overlap=ids).update(taints=True)


def unlink_outcomes(_workspace_id: UUID, receipt_ids: Sequence[UUID]) -> None:
    Outcome.objects.filter(receipt_id__in=receipt_ids).update(conversation_hash="")


def conversations_of(workspace_id: UUID, subject: str) -> set[str]:
    """The conversations that only this subject has, among those that rows with no subject name."""
    here = {"workspace_id": workspace_id}
    names = {
        *_names(Watch.objects.filter(**here)),
        *_names(Version.objects.filter(**here, subject="")),
        *_names(Receipt.objects.filter(**here, subject="")),
        *_names(Report.objects.filter(**here, subject="")),
        *_names(Feedback.objects.filter(memory__workspace_id=workspace_id).exclude(memory__subject=subject)),
    } - {""}
    own: set[str] = set()
    others: set[str] = set()
    for model, column in [
        (Conversation, "name"),
        *((one, "conversation") for one in (Memory, Receipt, Version)),
    ]:
        rows = model._base_manager.filter(**here, **{f"{column}__in": names}).exclude(subject="")
        for name, owner in rows.values_list(column, "subject").distinct():
            (own if owner == subject else others).add(name)
    return own - others


def forget_conversations(workspace_id: UUID, names: set[str]) -> None:
    """A conversation's id is often made from its subject's."""
    Watch.objects.filter(workspace_id=workspace_id, conversation__in=names).delete()
    Feedback.objects.filter(memory__workspace_id=workspace_id, conversation__in=names).delete()
    reports = Report.objects.filter(workspace_id=workspace_id, subject="", conversation__in=names)
    idempotency.forget_results(workspace_id, list(reports.values_list("id", flat=True)))
    reports.delete()
    reads = Receipt.objects.filter(workspace_id=workspace_id, subject="", conversation__in=names)
    unlink_outcomes(workspace_id, list(reads.values_list("id", flat=True)))
    reads.delete()


def mention_of(subject: str) -> re.Pattern[str]:
    """The subject's id, where it is no part of a longer word."""
    return re.compile(rf"(?<![^\W_]){re.escape(subject)}(?![^\W_])")


def forget_reports(workspace_id: UUID, memory_ids: Sequence[UUID]) -> None:
    """Reports go with their memory by a cascade, which calls no hook."""
    if ids := list(Report.objects.filter(memory__in=memory_ids).values_list("id", flat=True)):
        idempotency.forget_results(workspace_id, ids)


def scoped_keys(workspace_id: UUID, subject: str) -> QuerySet[ApiKey]:
    return ApiKey.objects.filter(workspace_id=workspace_id, subjects__contains=[subject])


def unscope_keys(journal: Journal, subject: str) -> int:
    """An empty scope means every subject, so a key that had no other is revoked, and keeps a stand-in."""
    keys = list(scoped_keys(journal.actor.workspace_id, subject).select_for_update(no_key=True))
    mention = mention_of(subject)
    for key in keys:
        others = [one for one in key.subjects if one != subject]
        key.subjects, key.name = others or [ERASED], mention.sub(ERASED, key.name)
        if not others and key.revoked_at is None:
            key.revoked_at = timezone.now()
            journal.add(Action.KEY_REVOKED, key.id)
        key.save(update_fields=["subjects", "name", "revoked_at"])
    return len(keys)


def forget_replies(workspace_id: UUID) -> None:
    """Nothing says whose text these were made from, so all of the workspace's go."""
    judges.forget_answers(workspace_id)
    members = Member.objects.filter(workspace_id=workspace_id).values_list("user_id", flat=True)
    users, store = set(map(str, members)), SessionStore()
    for key, stored in Session.objects.values_list("session_key", "session_data").iterator():
        data = store.decode(stored)
        if data.get(SESSION_KEY) in users and data.pop(SessionStorage.session_key, None):
            unchanged = Session.objects.filter(session_key=key, session_data=stored)
            unchanged.update(session_data=store.encode(data))
    transaction.on_commit(caches.announce)


def _names(rows: QuerySet[Any]) -> list[str]:
    return list(rows.values_list("conversation", flat=True).distinct())
