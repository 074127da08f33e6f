"""What approving a case would displace, as a reviewer is shown it."""

from typing import Any

from rest_framework import serializers

from guard.api import replies
from guard.intake import holding
from guard.intake.briefs import Brief
from guard.memories import lifecycle
from guard.memories.lifecycle import Placement
from guard.recall import reading
from guard.review.models import Case, Ruling
from guard.workspaces.access import Caller


class ReplacementReply(serializers.Serializer[Any]):
    memory = replies.MemoryReply()
    more_trusted = serializers.BooleanField(help_text="Approving needs `replace_more_trusted`.")
    duplicate = serializers.BooleanField(help_text="It has the same text, and would stay as it is.")


def of(caller: Caller, brief: Brief) -> dict[str, Any] | None:
    is_held_write = brief.case.is_open and brief.case.kind == Case.Kind.WRITE
    if not is_held_write or not (occupant := lifecycle.occupant(brief.memory)):
        return None
    trust = holding.accepted_trust(Ruling.APPROVED, brief.write)
    placement = lifecycle.placement(brief.memory, trust, occupant)
    (shown,) = reading.show(caller, [occupant])
    if shown.closed:
        shown = reading.Reading(occupant, None, closed=shown.closed)
    return {
        "memory": replies.memories(caller, [shown])[0],
        "more_trusted": placement is Placement.OUTRANKED,
        "duplicate": placement is Placement.DUPLICATE,
    }
