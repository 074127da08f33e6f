"""The audit log."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpResponse

from guard.audit import chain
from guard.audit.actions import Action
from guard.audit.models import Event
from guard.console.forms import AuditFilter, filled, valid
from guard.console.visit import Visit, page
from guard.workspaces import members
from guard.workspaces.access import Permission

_PAGES = {
    "conflict": "conflict",
    "write": "memory",
    "memory": "memory",
    "case": "case",
    "skill": "skill-version",
}


@dataclass(frozen=True)
class Entry:
    event: Event
    action: str
    actor: str
    target_name: str
    target_url: str

    @property
    def facts(self) -> list[tuple[str, str]]:
        shown = (
            (name, ", ".join(v) if isinstance(v, list) else str(v)) for name, v in self.event.data.items()
        )
        return sorted(shown)


@page(Permission.AUDIT)
def index(visit: Visit) -> HttpResponse:
    form = valid(AuditFilter(visit.request.GET))
    events = Event.objects.filter(workspace_id=visit.caller.workspace_id, **filled(form).dict())
    shown = visit.page_of(events.order_by("-number"))
    return visit.render("audit", {"form": form, "page": shown, "events": described(visit, shown)})


@page(Permission.AUDIT, ["POST"])
def verify(visit: Visit) -> HttpResponse:
    result = chain.verify(visit.caller.workspace_id)
    if result.ok:
        messages.success(visit.request, f"The chain is whole: all {result.events:,} events check out.")
    else:
        messages.error(visit.request, f"The chain is broken at event {result.broken_at}. {result.problem}")
    return visit.redirect("audit")


def described(visit: Visit, events: Iterable[Event]) -> list[Entry]:
    events = list(events)
    names = members.names(
        visit.caller.workspace_id, (id_ for e in events for id_ in (e.actor_id, e.target_id))
    )
    return [
        Entry(
            event,
            Action(event.action).label,
            names.get(event.actor_id, event.actor_kind),
            names.get(event.target_id, str(event.target_id or "")[:8]),
            _target_url(visit, event),
        )
        for event in events
    ]


def _target_url(visit: Visit, event: Event) -> str:
    name = _PAGES.get(event.action.partition(".")[0])
    has_page = name and event.action != Action.MEMORY_ERASED and visit.caller.may(Permission.REVIEW)
    return visit.url(str(name), event.target_id) if has_page else ""
