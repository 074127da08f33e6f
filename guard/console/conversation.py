"""The recorded conversation in which a memory was written."""

from dataclasses import dataclass
from uuid import UUID

from django.http import HttpResponse

from guard.console.counting import PAGE_SIZE
from guard.console.evidence import Run, runs
from guard.console.visit import Visit, page
from guard.conversations import trajectory
from guard.conversations.models import Turn
from guard.memories import records, vault
from guard.screening.findings import Finding, Hit
from guard.workspaces import clearance
from guard.workspaces.access import Permission

LONGEST_TURN = 6000


@dataclass(frozen=True)
class Entry:
    told: trajectory.Told
    runs: list[Run]
    characters_left_out: int
    # The memory was written after this turn and before the next.
    precedes_write: bool

    @property
    def has_unasserted_part(self) -> bool:
        return self.told.turn.standing == Turn.Standing.USER and self.told.turn.taints


@page(Permission.REVIEW)
def conversation(visit: Visit, id: UUID) -> HttpResponse:
    memory = records.get_known(visit.caller, id)
    clearance.require_open(visit.caller, [memory])
    turns = trajectory.of_conversation(memory).order_by("sequence")
    earlier = turns.filter(sequence__lt=memory.sequence).count()
    shown = visit.page_of(turns, default=max(earlier - 1, 0) // PAGE_SIZE + 1)
    spans: dict[UUID, list[Finding]] = {}
    for link in memory.turn_links.all():
        spans.setdefault(link.turn_id, []).append(Finding("", Hit("origin", link.start, link.end, "")))
    entries = [
        Entry(
            told,
            runs(told.text[:LONGEST_TURN], spans.get(told.turn.id, [])),
            max(len(told.text) - LONGEST_TURN, 0),
            precedes_write=place == earlier,
        )
        for place, told in enumerate(trajectory.shown(visit.caller, list(shown)), shown.start_index())
    ]
    context = {
        "memory": memory,
        "write": vault.disclose([memory])[memory.id],
        "page": shown,
        "entries": entries,
    }
    return visit.render("conversation", context | {"written_first": not earlier})
