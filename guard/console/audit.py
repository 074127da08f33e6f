"""The audit log, and the chain's checkpoints."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, cast
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse

from guard.audit import anchors, chain, checkpoints
from guard.audit.actions import Action
from guard.audit.categories import Category, label_of
from guard.audit.models import Event
from guard.console.audit_forms import LogFilter
from guard.console.forms import filled, valid
from guard.console.visit import Visit, page
from guard.errors import Invalid
from guard.reports import exports, log, packs, periods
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
        return facts_shown(self.event.data)

    @property
    def references(self) -> list[str]:
        return log.references_of(self.event.data)


@page(Permission.AUDIT)
def index(visit: Visit) -> HttpResponse:
    form = LogFilter(visit.request.GET)
    context: dict[str, Any] = {"form": form, "zones": periods.zone_names()}
    # The results follow each keystroke, so half an id or a zone must not take the page away.
    try:
        return visit.render("audit", context | _results(visit, valid(form)))
    except Invalid as refusal:
        return visit.render("audit", context | {"refusal": refusal}, refusal.status)


@page(Permission.AUDIT)
def export(visit: Visit) -> HttpResponse:
    format_ = "csv" if visit.request.GET.get("format") == "csv" else "jsonl"
    return send(exports.of_log(visit.caller, valid(LogFilter(visit.request.GET)).search(), format_))


@page(Permission.AUDIT, ["POST"])
def verify(visit: Visit) -> HttpResponse:
    result = chain.verify(visit.caller.workspace_id)
    if result.ok:
        messages.success(visit.request, f"The chain is whole: all {result.events:,} events check out.")
    else:
        messages.error(visit.request, result.summary)
    return visit.redirect("audit")


@page(Permission.AUDIT, ["GET", "POST"])
def checkpoint_list(visit: Visit) -> HttpResponse:
    if visit.is_post:
        signed = checkpoints.take(visit.caller.actor)
        messages.success(visit.request, f"The chain is whole, and signed up to event {signed.number:,}.")
        return visit.redirect("audit-checkpoints")
    shown = visit.page_of(packs.visible_checkpoints(visit.caller))
    return visit.render("audit_checkpoints", {"page": shown, "key_id": anchors.server_key_id()})


@page(Permission.AUDIT)
def checkpoint(visit: Visit, id: UUID) -> HttpResponse:
    return send(packs.checkpoint_file(visit.caller, id))


@page(Permission.AUDIT)
def public_key(visit: Visit) -> HttpResponse:
    return send(packs.public_key_file())


def send(download: exports.Download) -> HttpResponse:
    # `page` hands a response on untouched, so a stream does as well as any.
    return cast("HttpResponse", StreamingHttpResponse(download.chunks, headers=download.headers))


def facts_shown(facts: dict[str, Any]) -> list[tuple[str, str]]:
    return sorted(
        (name, ", ".join(map(str, v)) if isinstance(v, list) else str(v)) for name, v in facts.items()
    )


def described(visit: Visit, events: Iterable[Event]) -> list[Entry]:
    events = list(events)
    names = members.names(
        visit.caller.workspace_id, (id_ for e in events for id_ in (e.actor_id, e.target_id))
    )
    return [
        Entry(
            event,
            label_of(event.action),
            names.get(event.actor_id, event.actor_kind),
            names.get(event.target_id, str(event.target_id or "")[:8]),
            _target_url(visit, event),
        )
        for event in events
    ]


def _results(visit: Visit, form: LogFilter) -> dict[str, Any]:
    search = form.search()
    context = {"zone": periods.zone_named(search.time_zone), "query": filled(form).urlencode()}
    if search.category == Category.READS:
        receipts = visit.page_of(log.reads(visit.caller, search).order_by("-created_at", "id"))
        reads = log.read_records(visit.caller.workspace_id, list(receipts))
        return context | {"page": receipts, "of_reads": True, "reads": reads}
    shown = visit.page_of(log.events(visit.caller, search).order_by("-number"))
    also_read = not search.category and log.reads(visit.caller, search).exists()
    return context | {"page": shown, "events": described(visit, shown), "also_read": also_read}


def _target_url(visit: Visit, event: Event) -> str:
    name = _PAGES.get(event.action.partition(".")[0])
    has_page = name and event.target_id and event.action != Action.MEMORY_ERASED
    return visit.url(str(name), event.target_id) if has_page and visit.caller.may(Permission.REVIEW) else ""
