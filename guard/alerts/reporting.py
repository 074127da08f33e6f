"""Take a report of odd behaviour. It raises an alert, and changes nothing that it names."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.utils import timezone

from guard.alerts import raising, thresholds
from guard.alerts.models import Kind, Report
from guard.alerts.raising import Check, Sighting
from guard.alerts.thresholds import Thresholds
from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import Invalid, NotFound, RateLimited
from guard.memories import records as memories
from guard.memories.locks import hold_off_erasure
from guard.memories.models import Memory
from guard.screening import classing
from guard.screening.classes import restricted
from guard.screening.write import Write, clear, require_opaque
from guard.skills import records as skills
from guard.workspaces import clearance
from guard.workspaces.access import Caller
from guard.workspaces.consents import has_consent
from guard.workspaces.crypto import fingerprint, seal, unseal

MAX_TEXT_LENGTH = 4000
HOUR = timedelta(hours=1)


@dataclass(frozen=True)
class Complaint:
    text: str
    subject: str = ""
    conversation: str = ""
    source: str = ""
    memory_id: UUID | None = None
    skill_id: UUID | None = None


@dataclass(frozen=True)
class Reading:
    report: Report
    text: str
    source: str
    conversation: str
    withheld: bool


def file(caller: Caller, complaint: Complaint) -> Report:
    report = _draft(caller, complaint)
    # By the narrowest thing that it names, so that many users' reports of one fault make one alert.
    about = (
        complaint.memory_id or complaint.skill_id or complaint.conversation or unseal(report.sealed_source)
    )
    with audited(caller.actor) as journal:
        hold_off_erasure(caller.workspace_id)
        if report.memory_id and not Memory.objects.filter(id=report.memory_id).exists():
            raise NotFound("memory")
        limits = Thresholds.of(thresholds.lock(caller.workspace_id).thresholds)
        check = Check(caller.workspace_id, limits, timezone.now())
        _require_room(caller, check)
        group = fingerprint(caller.workspace_id, "alert", str(about or caller.actor.id))
        example = {"memory_id": complaint.memory_id, "skill_id": complaint.skill_id}
        named = {column: id_ for column, id_ in example.items() if id_}
        alert = raising.note(check, Sighting(Kind.REPORTED, check.now, group, example={**named}))
        assert alert is not None  # noqa: S101 - reports cannot be switched off
        report.alert = alert
        report.save(force_insert=True)
        journal.add(Action.ALERT_REPORTED, alert.id, report=report.id)
    return report


def read(caller: Caller, reports: Sequence[Report]) -> list[Reading]:
    """Only reviewers get the text, and only of the classes that are open to them."""
    closed = clearance.closed(caller, reports) if skills.reviews(caller) else {one.id: [] for one in reports}
    return [
        Reading(one, "", "", "", withheld=True)
        if one.id in closed
        else Reading(
            one, unseal(one.sealed_text), unseal(one.sealed_source), one.conversation, withheld=False
        )
        for one in reports
    ]


def _draft(caller: Caller, complaint: Complaint) -> Report:
    if not complaint.text.strip() or len(complaint.text) > MAX_TEXT_LENGTH:
        raise Invalid("report_text", f"A report has 1 to {MAX_TEXT_LENGTH:,} characters of text.")
    memory = memories.get_known(caller, complaint.memory_id) if complaint.memory_id else None
    if (
        complaint.skill_id
        and not skills.of_workspace(caller.workspace_id).filter(id=complaint.skill_id).exists()
    ):
        raise NotFound("skill")
    subject = complaint.subject or (memory.subject if memory else "")
    caller.require_subject(subject)
    require_opaque("subject", subject)
    require_opaque("conversation", complaint.conversation)
    # It may quote the memory, so it is as closed as that is.
    write = Write(
        complaint.text, source=complaint.source, classes=restricted(memory.classes if memory else [])
    )
    classed = classing.apply(*clear(write), partial(has_consent, caller.workspace_id, subject))
    return Report(
        workspace_id=caller.workspace_id,
        subject=subject,
        conversation=complaint.conversation,
        memory=memory,
        sealed_text=seal(classed.write.content),
        sealed_source=seal(classed.write.source),
        classes=classed.classes,
        reporter_id=caller.actor.id,
        reporter_name=caller.name,
    )


def _require_room(caller: Caller, check: Check) -> None:
    most = check.limits.reports_per_hour
    own = Report.objects.filter(workspace_id=caller.workspace_id, reporter_id=caller.actor.id)
    times = own.filter(created_at__gt=check.now - HOUR).order_by("-created_at").values_list("created_at")
    for (oldest,) in times[most - 1 : most]:
        wait = int((oldest + HOUR - check.now).total_seconds()) + 1
        raise RateLimited("too_many_reports", f"A key may send {most:,} reports an hour.", retry_after=wait)
