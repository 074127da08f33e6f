"""The lists that a reviewer works from, and decisions on many cases at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.template.defaultfilters import pluralize
from django.utils import timezone

from guard.console.forms import BlockedFilter, BulkForm, QueueFilter, filled, valid
from guard.console.visit import Visit, page
from guard.errors import Refusal
from guard.intake import cosigning, deciding, undoing
from guard.intake.briefs import Brief, briefs
from guard.intake.deciding import RULINGS, Choice
from guard.memories import records
from guard.memories.models import Status
from guard.policy import versions
from guard.recall import reading
from guard.review import queue
from guard.review.models import OPEN, Case, Decision, Ruling
from guard.screening.consequence import consequence
from guard.screening.vocabulary import Stakes
from guard.workspaces.access import Permission

# A stray press of `u` must not reach back to yesterday. Older decisions are undone from their case.
QUICK_UNDO = timedelta(hours=1)
PREVIEWED = 100


@dataclass(frozen=True)
class Row:
    group: queue.Group
    lead: Brief
    others: list[Brief]

    @property
    def claimant(self) -> str:
        return self.lead.case.claimant(timezone.now())


class Worklist:
    """The list that the reviewer is working through, as the address's query string describes it."""

    def __init__(self, visit: Visit) -> None:
        self.form = valid(QueueFilter(visit.request.GET))
        self.query = filled(self.form)
        filters = dict(self.form.cleaned_data)
        self.tab = filters.pop("tab")
        self.any_case = queue.matching(visit.caller, queue.Filters(status="", **filters))
        self.open_cases = self.any_case.filter(
            status=OPEN, stakes=Stakes.LOW if self.tab == "low" else Stakes.HIGH
        )
        self.is_filtered = any(filters.values())


@page(Permission.REVIEW)
def index(visit: Visit) -> HttpResponse:
    work = Worklist(visit)
    context: dict[str, Any] = {"work": work, "tab": work.tab, "last_decision": last_decision(visit)}
    if work.tab == "decided":
        shown = visit.page_of(
            work.any_case.exclude(status=OPEN).select_related("decision").order_by("-decided_at", "id")
        )
        return visit.render("queue", context | {"page": shown, "decided": briefs(visit.caller, list(shown))})
    shown = visit.page_of(queue.ranked(work.open_cases))
    return visit.render(
        "queue", context | {"page": shown, "rows": queue_rows(visit, work.open_cases, list(shown))}
    )


@page(Permission.REVIEW)
def blocked(visit: Visit) -> HttpResponse:
    form = valid(BlockedFilter(visit.request.GET))
    rows = records.known(visit.caller).filter(status=Status.BLOCKED, **filled(form).dict())
    shown = visit.page_of(rows.select_related("credential").order_by("-sequence"))
    listed = [
        (item.memory, item.shown, consequence(item.shown, item.findings, item.memory.sender))
        for item in reading.show(visit.caller, list(shown))
    ]
    return visit.render("blocked", {"form": form, "page": shown, "listed": listed, "tab": "blocked"})


@page(Permission.REVIEW, ["GET", "POST"])
def bulk(visit: Visit) -> HttpResponse:
    """Preview a decision on the selected groups, then apply it to exactly the cases previewed."""
    work = Worklist(visit)
    # Back and Reload come here without the selection.
    if not visit.is_post:
        return visit.redirect("queue", query=work.query)
    data = valid(BulkForm(visit.request.POST)).cleaned_data
    choice = Choice(RULINGS[data["action"]], data["reason"], in_bulk=True)
    if not data["cases"]:
        groups = [group for group in visit.request.POST.getlist("group") if group.isalnum()]
        return _preview(visit, work, work.open_cases.filter(group__in=groups), data)
    try:
        messages.success(visit.request, summary(deciding.decide(visit.caller, data["cases"], choice)))
    except Refusal as refusal:
        visit.note(refusal)
        messages.error(visit.request, f"Nothing was changed. {refusal.detail}")
        return _preview(visit, work, work.open_cases.filter(id__in=data["cases"]), data, refusal.status)
    return visit.redirect("queue", query=work.query)


@page(Permission.REVIEW, ["POST"])
def undo(visit: Visit, id: UUID) -> HttpResponse:
    work = Worklist(visit)
    reopened = undoing.undo(visit.caller, id)
    messages.success(visit.request, f"Undone. {_cases(len(reopened))} open again.")
    if len({case.group for case in reopened}) == 1:
        return visit.redirect("case", reopened[0].id, query=work.query)
    return visit.redirect("queue", query=work.query)


def queue_rows(visit: Visit, rows: QuerySet[Case], ranked: Sequence[dict[str, Any]]) -> list[Row]:
    groups = queue.groups(rows, ranked)
    briefed = {brief.case.id: brief for brief in briefs(visit.caller, [c for g in groups for c in g.samples])}
    return [
        Row(group, briefed[group.lead.id], [briefed[case.id] for case in group.samples[1:]])
        for group in groups
    ]


def last_decision(visit: Visit) -> Decision | None:
    return undoing.own_decisions(visit.caller).filter(created_at__gt=timezone.now() - QUICK_UNDO).first()


def summary(decision: Decision) -> str:
    closed, signed = decision.cases.count(), decision.signatures.count()
    news = [f"{_cases(closed)} {Ruling(decision.ruling).label}."] if closed else []
    return " ".join(news + [f"{_cases(signed)} signed. A second person must approve too."] * bool(signed))


def _preview(
    visit: Visit, work: Worklist, selected: QuerySet[Case], data: dict[str, Any], status: int = 200
) -> HttpResponse:
    total = selected.count()
    if not total:
        if status == 200:
            messages.error(visit.request, "Select at least one open group first.")
        return visit.redirect("queue", query=work.query)
    readable = selected if data["action"] == "reject" else deciding.readable(visit.caller, selected)
    free = workable = queue.workable(visit.caller, readable)
    if data["action"] != "reject":
        workable = free.exclude(id__in=cosigning.awaiting_others(visit.caller, RULINGS[data["action"]]))
    allowed = workable.filter(needs_check=False) if data["action"] == "approve" else workable
    # One line for each distinct text, and nothing is decided that has no line.
    texts = list(allowed.order_by("content_hash", "created_at").distinct("content_hash")[:PREVIEWED])
    included = (
        allowed
        if data["action"] == "reject"
        else allowed.filter(content_hash__in=[c.content_hash for c in texts])
    )
    ids = list(included.values_list("id", flat=True))
    context = {
        "work": work,
        "action": data["action"],
        "reason": data["reason"],
        "ids": ids,
        "briefs": briefs(visit.caller, sorted(texts, key=lambda case: (case.gravity, case.created_at))),
        "closed": total - readable.count(),
        "with_others": readable.count() - free.count(),
        "signed": free.count() - workable.count(),
        "takes_two": cosigning.takes_two(versions.current(visit.caller.workspace_id).policy),
        "need_check": workable.count() - allowed.count(),
        "first_to_check": workable.filter(needs_check=True).order_by(*queue.WORK_ORDER).first(),
        "beyond_preview": allowed.count() - len(ids),
    }
    return visit.render("bulk", context, status)


def _cases(count: int) -> str:
    return f"{count:,} case{pluralize(count)}"
