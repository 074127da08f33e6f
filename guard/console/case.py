"""One case: its evidence, and the reviewer's decision."""

import json
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.utils import timezone

from guard.console import evidence
from guard.console.forms import CaseForm, valid
from guard.console.memories import lineage
from guard.console.queue import Worklist, last_decision, summary
from guard.console.visit import Visit, page
from guard.errors import Conflict, Invalid, Refusal
from guard.intake import cosigning, deciding, holding, undoing
from guard.intake.briefs import Brief, briefs
from guard.intake.deciding import RULINGS, Choice
from guard.memories import lifecycle, records
from guard.memories.lifecycle import Placement
from guard.policy import versions
from guard.recall import reading
from guard.review import cases, handling, queue
from guard.review.models import OPEN, Case, Ruling
from guard.screening.json_input import parse_json
from guard.screening.vocabulary import Stakes
from guard.workspaces import clearance, people
from guard.workspaces.access import Permission

SHOWN_SIBLINGS = 20


@page(Permission.REVIEW, ["GET", "POST"])
def case(visit: Visit, id: UUID) -> HttpResponse:
    work = Worklist(visit)
    found = cases.get(visit.caller, id)
    if not visit.is_post:
        return _show(visit, work, found)
    try:
        return _act(visit, work, found, valid(CaseForm(visit.request.POST)).cleaned_data)
    except Refusal as refusal:
        visit.note(refusal)
        messages.error(visit.request, refusal.detail)
        # Fetched again: another reviewer may have decided it since.
        return _show(visit, work, cases.get(visit.caller, id), refusal.status)


def _act(visit: Visit, work: Worklist, found: Case, data: dict[str, Any]) -> HttpResponse:
    caller, action = visit.caller, data["action"]
    if action in ("claim", "take_over"):
        handling.claim(caller, found.id, take_over=action == "take_over")
    elif action == "release":
        handling.release(caller, found.id)
    elif action == "escalate":
        handling.escalate(caller, found.id, data["reason"])
        return _next(visit, work, found, data["next_group"], "Escalated to the admins.")
    else:
        ruling, edit = _ruling(visit, found, data)
        choice = Choice(
            ruling,
            data["reason"],
            whole_group=data["whole_group"],
            seen_at=data["seen_at"],
            replace_more_trusted=data["replace_more_trusted"],
        )
        decision = deciding.decide(caller, [found.id], choice, edit)
        return _next(visit, work, found, data["next_group"], summary(decision))
    return visit.redirect("case", found.id, query=work.query)


def _ruling(visit: Visit, found: Case, data: dict[str, Any]) -> tuple[Ruling, records.Draft | None]:
    if data["action"] == "edit":
        return Ruling.APPROVED, deciding.prepare_edit(
            visit.caller, found.id, _edited(visit, found, data["content"])
        )
    if data["action"] != "second":
        return RULINGS[data["action"]], None
    cases.require_open(found)
    (brief,) = briefs(visit.caller, [found])
    if brief.signature is None or brief.signature.proposal != data["proposal"]:
        raise Conflict("content_changed", "What was signed has changed since you looked. Read it again.")
    clearance.require_open(visit.caller, [brief.memory, brief.signature])
    content = brief.signed_edit
    edit = None if content is None else deciding.prepare_edit(visit.caller, found.id, content)
    return Ruling(brief.signature.ruling), edit


def _edited(visit: Visit, found: Case, text: str) -> Any:
    """Text stays text, and JSON stays JSON."""
    if not text:
        raise Invalid("blank_edit", "The edited text is empty. To store nothing, reject the write.")
    (brief,) = briefs(visit.caller, [found])
    if isinstance(brief.write.content, str):
        return text.replace("\r\n", "\n")
    if (content := parse_json(text.encode())) is None:
        raise Invalid("blank_edit", "The edited value is null. To store nothing, reject the write.")
    return content


def _next(visit: Visit, work: Worklist, done: Case, next_group: str, news: str) -> HttpResponse:
    """The rest of this group, then the group that stood below it, then the top of the list."""
    rows = queue.workable(visit.caller, work.open_cases).exclude(id=done.id)
    rows = rows.exclude(id__in=cosigning.awaiting_others(visit.caller))
    following = queue.first_of(rows, done.group) or queue.first_of(rows, next_group)
    if following is None and (top := queue.ranked(rows).first()):
        following = queue.first_of(rows, top["group"])
    messages.success(visit.request, f"{news} Here is the next one." if following else news)
    if following is None:
        return visit.redirect("queue", query=work.query)
    return visit.redirect("case", following.id, query=work.query)


def _show(visit: Visit, work: Worklist, found: Case, status: int = 200) -> HttpResponse:
    now = timezone.now()
    (brief,) = briefs(visit.caller, [found])
    content, claimant = brief.write.content, found.claimant(now)
    mine = bool(claimant) and found.claimed_by_id == visit.caller.actor.id
    context = {
        "work": work,
        "brief": brief,
        "case": found,
        "memory": brief.memory,
        "lines": evidence.lines(brief.write, brief.findings),
        "editable": content
        if isinstance(content, str)
        else json.dumps(content, ensure_ascii=False, indent=2),
        "posted": visit.request.POST,
        "seen_at": now.isoformat(),
        "claimant": claimant,
        "mine": mine,
        "may_decide": queue.workable(visit.caller, Case.objects.filter(id=found.id, status=OPEN)).exists(),
        "escalation_note": brief.note(found.sealed_escalation_note),
        "decision_note": brief.note(found.decision.sealed_reason) if found.decision else "",
        "ruling": "" if found.is_open else Ruling(found.status).label,
        "last_decision": last_decision(visit),
        **lineage(visit, brief.memory),
    }
    return visit.render(
        "case",
        context
        | _signing(visit, brief)
        | _replacement(visit, brief)
        | _group(visit, found)
        | _neighbours(work, found),
        status,
    )


def _signing(visit: Visit, brief: Brief) -> dict[str, Any]:
    signature, decision, edit = brief.signature, brief.case.decision, brief.signed_edit
    takes_two = cosigning.takes_two(versions.current(visit.caller.workspace_id).policy)
    return {
        "takes_two": takes_two and (brief.case.stakes == Stakes.HIGH or signature is not None),
        "signature": signature,
        "signed_by_me": signature and signature.person_id == people.person(visit.caller),
        "signed_lines": [] if edit is None else evidence.lines(replace(brief.write, content=edit), []),
        "signed_first": signature and decision and undoing.signed_first(visit.caller, decision),
    }


def _replacement(visit: Visit, brief: Brief) -> dict[str, Any]:
    """What an approval would displace."""
    is_held_write = brief.case.is_open and brief.case.kind == Case.Kind.WRITE
    occupant = lifecycle.occupant(brief.memory) if is_held_write else None
    if occupant is None:
        return {}
    placement = lifecycle.placement(
        brief.memory, holding.accepted_trust(Ruling.APPROVED, brief.write), occupant
    )
    return {
        "occupant": occupant,
        "occupant_lines": evidence.lines(reading.show(visit.caller, [occupant])[0].shown, []),
        "outranked": placement is Placement.OUTRANKED,
        "duplicate": placement is Placement.DUPLICATE,
    }


def _group(visit: Visit, found: Case) -> dict[str, Any]:
    members = cases.visible(visit.caller).filter(group=found.group, status=OPEN)
    counts = members.aggregate(cases=Count("id"), subjects=Count("subject", distinct=True))
    others = members.exclude(subject=found.subject, content_hash=found.content_hash)
    shown = list(others.order_by(*queue.WORK_ORDER)[:SHOWN_SIBLINGS])
    all_texts_shown = not others.exclude(
        content_hash__in=[case.content_hash for case in [found, *shown]]
    ).exists()
    return {
        "group": counts,
        "siblings": briefs(visit.caller, shown),
        "more_siblings": others.count() - len(shown),
        "all_texts_shown": all_texts_shown,
        "group_needs_check": members.filter(needs_check=True).exists(),
    }


def _neighbours(work: Worklist, found: Case) -> dict[str, Any]:
    order = list(queue.ranked(work.open_cases).values_list("group", flat=True))
    place = order.index(found.group) if found.group in order else -1
    before = queue.first_of(work.open_cases, order[place - 1]) if place > 0 else None
    after = queue.first_of(work.open_cases, order[place + 1]) if place + 1 < len(order) else None
    return {"before": before, "after": after, "place": place + 1, "places": len(order)}
