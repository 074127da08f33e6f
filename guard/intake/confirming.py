"""Often only the user knows the truth: the host application answers a held claim for them."""

from uuid import UUID

from django.db.models import QuerySet

from guard.errors import Conflict, NotFound
from guard.intake import cosigning, deciding
from guard.memories import records
from guard.policy import versions
from guard.review import cases
from guard.review.models import Case, Ruling
from guard.screening.decision import Rule
from guard.screening.vocabulary import Stakes
from guard.workspaces.access import Caller

_ANSWERABLE_RULES = (Rule.UNTRUSTED_CLAIM.code, Rule.AGENT_CLAIM.code, Rule.MORE_TRUSTED.code)


def answerable(caller: Caller) -> QuerySet[Case]:
    """Held claims that are the user's to settle: not escalated, and with nothing in them that is hidden."""
    policy = versions.current(caller.workspace_id).policy
    beyond = [claim.code for claim in policy.beyond_the_user]
    plain = records.visible(caller).filter(rule__in=_ANSWERABLE_RULES, space=None)
    plain = plain.exclude(reasons__overlap=["hidden.text", "near_copy.rejected", *beyond])
    held = cases.visible(caller).filter(
        kind=Case.Kind.WRITE, escalated_at=None, target_id__in=plain.values("id")
    )
    return held.filter(stakes=Stakes.LOW) if cosigning.takes_two(policy) else held


def answer(caller: Caller, case_id: UUID, content_hash: str, *, confirmed: bool) -> UUID:
    """`content_hash` ties the answer to the text that the user was shown."""
    case = answerable(caller).filter(id=case_id).first()
    if case is None:
        raise NotFound("claim")
    if content_hash != case.content_hash:
        raise Conflict("content_changed", "content_hash is not that of this claim.")
    ruling, reason = (Ruling.APPROVED, "Confirmed") if confirmed else (Ruling.REJECTED, "Denied")
    return deciding.decide(
        caller, [case.id], deciding.Choice(ruling, f"{reason} by the user.", by_user=True)
    ).id
