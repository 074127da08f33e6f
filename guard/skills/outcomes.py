"""How uses of a skill went. Outcomes end probation, and never change trust."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from uuid import UUID

from django.db.models import Count, Q
from django.db.models.functions import TruncDate

from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.conversations.models import Receipt
from guard.errors import NotFound, Unprocessable
from guard.screening.policy import Policy
from guard.skills import records
from guard.skills.models import Outcome, Version
from guard.workspaces.access import Caller
from guard.workspaces.crypto import fingerprint

_GOOD = Q(succeeded=True)


@dataclass(frozen=True)
class Tally:
    uses: int = 0
    successes: int = 0
    # Conversations in which it was used, and never failed.
    conversations: int = 0

    @property
    def rate(self) -> float | None:
        return self.successes / self.uses if self.uses else None


def report(caller: Caller, version_id: UUID, receipt_id: UUID, *, succeeded: bool) -> Version:
    """One outcome counts for each fetch: a later report on the same receipt replaces the earlier."""
    receipt = Receipt.objects.filter(
        id=receipt_id,
        workspace_id=caller.workspace_id,
        credential_id=caller.key_id,
        kind=Receipt.Kind.SKILL_FETCH,
        skill_ids__contains=[version_id],
    ).first()
    if receipt is None:
        records.get(caller, version_id)
        raise Unprocessable("no_receipt", "An outcome needs the receipt that this key got with this version.")
    # The version may have been replaced while it was in use.
    if not (version := records.of_workspace(caller.workspace_id).filter(id=version_id).first()):
        raise NotFound("skill")
    conversation = receipt.conversation and fingerprint(caller.workspace_id, "run", receipt.conversation)
    with audited(caller.actor) as journal:
        version.outcomes.update_or_create(
            receipt_id=receipt.id, defaults={"succeeded": succeeded, "conversation_hash": conversation}
        )
        journal.add(Action.SKILL_USED, version.id, succeeded=succeeded, receipt=receipt.id)
    return version


def tallies(versions: Sequence[Version]) -> dict[UUID, Tally]:
    named = ~Q(conversation_hash="")
    rows = (
        Outcome.objects.filter(version__in=versions)
        .values_list("version_id")
        .annotate(
            uses=Count("id"),
            good=Count("id", filter=_GOOD),
            runs=Count("conversation_hash", filter=named, distinct=True),
            bad_runs=Count("conversation_hash", filter=named & ~_GOOD, distinct=True),
        )
    )
    found = {id_: Tally(uses, good, runs - bad_runs) for id_, uses, good, runs, bad_runs in rows}
    return {version.id: found.get(version.id, Tally()) for version in versions}


def on_probation(version: Version, tally: Tally, policy: Policy) -> bool:
    return version.by_agent and tally.conversations < policy.skill_probation_conversations


def by_day(versions: Sequence[Version], since: datetime) -> dict[tuple[UUID, date], Tally]:
    recent = Outcome.objects.filter(version__in=versions, created_at__gte=since)
    rows = recent.annotate(day=TruncDate("created_at")).values_list("version_id", "day")
    counted = rows.annotate(uses=Count("id"), good=Count("id", filter=_GOOD))
    return {(id_, day): Tally(uses, good) for id_, day, uses, good in counted}
