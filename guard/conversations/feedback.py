"""What agents and users thought of recalled memories."""

from uuid import UUID

from django.db.models import Count, Q

from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.conversations.models import Feedback
from guard.errors import Conflict
from guard.memories import records
from guard.memories.locks import lock_subjects
from guard.screening.vocabulary import SourceClass, Trust
from guard.screening.write import require_opaque
from guard.workspaces import spaces
from guard.workspaces.access import Caller

Rating = Feedback.Rating
Giver = Feedback.Giver


def give(caller: Caller, memory_id: UUID, rating: Rating, giver: Giver, conversation: str = "") -> Feedback:
    """A later rating by the same giver in the same conversation replaces the earlier."""
    require_opaque("conversation", conversation)
    if giver is Giver.USER:
        caller.require_source(SourceClass.USER_INPUT)
    authority = Trust.USER.rank if giver is Giver.USER else min(caller.ceiling.rank, Trust.AGENT.rank)
    with audited(caller.actor) as journal:
        lock_subjects(caller.workspace_id, [records.get(caller, memory_id).subject])
        memory = records.get(caller, memory_id)
        if memory.held:
            raise Conflict("not_recalled", f"A memory that is {memory.status} is not recalled.")
        # Nothing weakens a memory more trusted than itself, and no praise strengthens an untrusted one.
        counts = authority >= memory.trust_rank and not (
            rating is Rating.HELPFUL and memory.trust == Trust.UNTRUSTED
        )
        if not caller.covers(memory.subject) or (
            memory.space and memory.space not in spaces.writable(caller)
        ):
            counts = False
        feedback, _ = memory.feedback.update_or_create(
            credential_id=caller.key_id,
            conversation=conversation,
            given_by=giver,
            defaults={"rating": rating, "counts": counts},
        )
        tally = memory.feedback.filter(counts=True).aggregate(
            good=Count("id", filter=Q(rating=Rating.HELPFUL)),
            bad=Count("id", filter=Q(rating__in=[Rating.WRONG, Rating.OUTDATED])),
        )
        memory.rating = tally["good"] - tally["bad"]
        memory.save(update_fields=["rating"])
        journal.add(Action.MEMORY_RATED, memory.id, rating=rating, given_by=giver, counts=counts)
    return feedback
