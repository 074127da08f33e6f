"""The memory browser."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.utils import timezone

from guard.audit.models import Event
from guard.console import evidence
from guard.console.audit import described
from guard.console.forms import MemoryFilter, valid
from guard.console.subjects import ConfirmationForm
from guard.console.visit import PAGE_SIZE, Visit, page
from guard.conversations import excerpts, receipts, trajectory
from guard.erasure import memories as erasing
from guard.intake import adjusting, deleting
from guard.memories import conflicts, indexing, lifecycle, records, weight
from guard.memories.models import Memory, Status
from guard.policy import tuning
from guard.recall import reading, search
from guard.review import cases
from guard.screening.decision import Rule
from guard.screening.write import Write
from guard.workspaces import consents
from guard.workspaces.access import Permission

SHOWN = 20
CONFIRMATION = "erase"


@page(Permission.REVIEW)
def index(visit: Visit) -> HttpResponse:
    form = valid(MemoryFilter(visit.request.GET))
    data = form.cleaned_data
    rows = _filtered(visit, data)
    by_meaning = bool(data["q"] and data["subject"] and not data["status"] and not _as_id(data["q"]))
    if by_meaning:
        best = [
            one.id
            for one in search.rank(visit.caller.workspace_id, rows, data["q"], subject=data["subject"])[
                :PAGE_SIZE
            ]
        ]
        found = rows.in_bulk(best)
        shown = visit.page_of([found[id_] for id_ in best if id_ in found])
    else:
        shown = visit.page_of(_matching(visit, rows, data["q"]).order_by("-sequence"))
    context = {
        "form": form,
        "page": shown,
        "readings": reading.show(visit.caller, list(shown)),
        "by_meaning": by_meaning,
        "is_filtered": any(data.values()),
    }
    return visit.render("memories", context)


@page(Permission.REVIEW)
def detail(visit: Visit, id: UUID) -> HttpResponse:
    caller = visit.caller
    memory = records.get_known(caller, id)
    (item,) = reading.show(caller, [memory])
    write, reads = item.shown, receipts.of_memory(caller, id)
    its_cases = list(
        cases.visible(caller).filter(Q(target_id=id) | Q(edit_id=id)).order_by("-created_at")[:SHOWN]
    )
    events = Event.objects.filter(
        workspace_id=caller.workspace_id, target_id__in=[id, *(c.id for c in its_cases)]
    )
    decay = tuning.current(caller.workspace_id).decay
    context = {
        "memory": memory,
        "write": write,
        "lines": evidence.lines(write, item.findings),
        "rule": Rule[memory.rule.upper()].text if memory.rule else "",
        "versions": reading.show(caller, list(records.versions(caller, memory)[:PAGE_SIZE])),
        "cases": its_cases,
        "events": described(visit, events.order_by("-number")[:PAGE_SIZE]),
        "receipts": reads.select_related("credential")[:SHOWN],
        "reads": reads.count(),
        "deletable": memory.status in lifecycle.DELETABLE,
        "restorable": deleting.is_restorable(memory),
        "weight": weight.weigh(memory, decay, timezone.now()),
        "half_life": weight.half_life_of(memory, decay),
        "conflicts": conflicts.visible(caller).filter(Q(old=id) | Q(new=id)).order_by("-created_at")[:SHOWN],
    }
    return visit.render("memory", context | lineage(visit, memory))


@page(Permission.WRITE, ["POST"])
def delete(visit: Visit, id: UUID) -> HttpResponse:
    deleting.delete(visit.caller, id)
    messages.success(visit.request, "Deleted. It can be restored from this page.")
    return visit.redirect("memory", id)


@page(Permission.WRITE, ["POST"])
def restore(visit: Visit, id: UUID) -> HttpResponse:
    messages.success(visit.request, f"Restored. It is {deleting.restore(visit.caller, id).status} now.")
    return visit.redirect("memory", id)


@page(Permission.WRITE, ["POST"])
def demote(visit: Visit, id: UUID) -> HttpResponse:
    adjusting.demote(visit.caller, id)
    messages.success(visit.request, "It is a pattern again, and will not be promoted a second time.")
    return visit.redirect("memory", id)


@page(Permission.ADMINISTER, ["GET", "POST"])
def erase(visit: Visit, id: UUID) -> HttpResponse:
    caller = visit.caller
    memory = records.get_known(caller, id)
    form = ConfirmationForm(
        CONFIRMATION, "Type “erase” to confirm", visit.request.POST if visit.is_post else None
    )
    if form.is_valid():
        count = len(erasing.erase(caller, id))
        messages.success(
            visit.request, f"Erased {count:,} {'memory' if count == 1 else 'memories'} for good."
        )
        return visit.redirect("memories")
    found = erasing.preview(caller, id)
    doomed = records.known(caller).filter(id__in=found.ids).order_by("sequence")
    context = {
        "form": form,
        "memory": memory,
        "reach": found,
        "readings": reading.show(caller, list(doomed[:PAGE_SIZE])),
    }
    return visit.render("memory_erase", context, 400 if form.errors else 200)


def lineage(visit: Visit, memory: Memory) -> dict[str, Any]:
    rows = records.visible(visit.caller).order_by("sequence")
    return {
        "parents": reading.inspect(list(rows.filter(child_links__child=memory)[:SHOWN])),
        "children": reading.inspect(list(rows.filter(parent_links__parent=memory)[:SHOWN])),
        "resembled": reading.show(visit.caller, [memory.resembles]) if memory.resembles else [],
        "excerpts": excerpts.of_memories([memory.id], visit.caller)[memory.id],
        "consents": consents.history(visit.caller, memory.subject)[:SHOWN],
        "is_recorded": trajectory.of_conversation(memory).exists(),
    }


def _filtered(visit: Visit, data: dict[str, Any]) -> QuerySet[Memory]:
    # A search by words would tell what a closed text says.
    by_words = data["q"] and not _as_id(data["q"])
    rows = (records.visible if by_words else records.known)(visit.caller).filter(
        **{
            name: data[name]
            for name in ("subject", "trust", "source_class", "memory_type", "tier")
            if data[name]
        }
    )
    # An id names one memory, whatever has become of it.
    if data["status"] != "all" and not _as_id(data["q"]):
        rows = rows.filter(status=data["status"] or Status.ACTIVE)
    return rows.exclude(observed_verdict="") if data["observed"] else rows


def _matching(visit: Visit, rows: QuerySet[Memory], query: str) -> QuerySet[Memory]:
    if not query:
        return rows
    if id_ := _as_id(query):
        return rows.filter(id=id_)
    _, terms = indexing.searchable(visit.caller.workspace_id, Write(query))
    named = Q(key__icontains=query) | Q(source=query) | Q(subject=query)
    return rows.filter(named | Q(terms__has_keys=list(terms)) if terms else named)


def _as_id(text: str) -> UUID | None:
    try:
        return UUID(text)
    except ValueError:
        return None
