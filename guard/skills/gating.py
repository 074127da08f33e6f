"""The worker half of a submission. Each gate is one task, which commits its result and queues the next."""

import logging
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from uuid import UUID

from django.db import InterfaceError, OperationalError
from django.db.models import F

from guard.audit.actions import Action
from guard.audit.journal import Actor, Journal, audited
from guard.memories.locks import alone, hold_off_erasure
from guard.outbox import broker
from guard.outbox.delivery import Busy, Topic, send
from guard.policy import versions
from guard.screening.policy import Policy
from guard.screening.skill import trials
from guard.screening.skill.remarks import Remark, Severity, capped
from guard.screening.vocabulary import Trust
from guard.skills import lifecycle, origins, records, risk
from guard.skills.checks import CHECKS, Found, trial_rules
from guard.skills.models import Gate, GateResult, GateStatus, Parent, SkillStatus, Version

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3


def advance(workspace_id: UUID, ids: Sequence[UUID]) -> None:
    for id_ in ids:
        with ExitStack() as held:
            _take(held, f"gates/{id_}")
            if not (version := records.pending([id_]).filter(workspace_id=workspace_id).first()):
                continue
            gate = Gate(version.gates.count() + 1)
            if gate is Gate.SANDBOX_TRIAL and (
                trials.plan(version.bundle) or trial_rules(version, versions.current(workspace_id).policy)
            ):
                # One at a time on each machine, so that trials never occupy every worker.
                _take(held, f"trial/{socket.gethostname()}")
            _run(version, gate)


def _take(held: ExitStack, name: str) -> None:
    if not held.enter_context(alone(name)):
        raise Busy


def _run(version: Version, gate: Gate) -> None:
    # Committed before the work starts: a process that dies cannot count afterwards.
    records.pending([version.id]).update(attempts=F("attempts") + 1)
    current, started = versions.current(version.workspace_id), time.monotonic()
    parents: list[Parent] = []
    found = _safely(CHECKS.get(gate) or partial(_weigh, parents=parents), version, current.policy)
    with audited(Actor(version.workspace_id)) as journal:
        hold_off_erasure(version.workspace_id)
        records.lock(version.workspace_id, version.name)
        if not records.pending([version.id]).exists():
            return
        if gate is Gate.HUMAN_REVIEW:
            found = _summed_up(version, found)
        result = GateResult.objects.create(
            version=version,
            gate=gate,
            status=found.status,
            stored_remarks=[remark.to_json() for remark in capped(found.remarks)],
            evidence=found.evidence,
            seconds=time.monotonic() - started,
        )
        reasons = sorted({remark.code for remark in result.objections})
        journal.add(Action.SKILL_GATED, version.id, gate=gate.value, status=result.status, reasons=reasons)
        version.attempts, version.policy_version = 0, current.number
        version.save(update_fields=["attempts", "tier", "tools", "inferred", "embedding", "classes"])
        if gate is not Gate.HUMAN_REVIEW:
            send(version.workspace_id, Topic.GATE, [version.id])
            return
        Parent.objects.bulk_create(parents)
        _settle(journal, version, found.status)
    broker.wake([version.id])


def _safely(check: Callable[[Version, Policy], Found], version: Version, policy: Policy) -> Found:
    """A gate that fails holds the skill."""
    if version.attempts >= MAX_ATTEMPTS:
        return Found([Remark("failure.crashed", Severity.REVIEW, f"It was cut short {MAX_ATTEMPTS} times.")])
    try:
        return check(version, policy)
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        logger.error("A gate failed on skill %s: %s", version.id, type(error).__name__)
        return Found([Remark("failure.gate", Severity.REVIEW, "The gate failed, so this was not checked.")])


def _weigh(version: Version, policy: Policy, parents: list[Parent]) -> Found:
    traced = origins.trace(version, policy)
    version.origin = traced.origin
    version.classes = sorted({*version.classes, *map(str, traced.classes)})
    parents += traced.parents
    return Found(risk.of_content(version, policy))


def _summed_up(version: Version, found: Found) -> Found:
    earlier = set(version.gates.values_list("status", flat=True))
    if GateStatus.REJECTED in earlier or not version.name:
        return Found(otherwise=GateStatus.SKIPPED)
    otherwise = GateStatus.REVIEW if GateStatus.REVIEW in earlier else GateStatus.PASSED
    return replace(found, remarks=[*found.remarks, *risk.of_place(version)], otherwise=otherwise)


def _settle(journal: Journal, version: Version, status: GateStatus) -> None:
    if status is GateStatus.SKIPPED:
        lifecycle.move(journal, version, SkillStatus.REJECTED)
        return
    waiting = records.siblings(version).filter(status=SkillStatus.QUARANTINED, number__lt=version.number)
    for earlier in waiting.filter(author_id=version.author_id):
        lifecycle.move(journal, earlier, SkillStatus.WITHDRAWN)
    version.trust = risk.trust_of(version) if status is GateStatus.PASSED else Trust.UNTRUSTED
    live = records.live(version)
    if status is GateStatus.REVIEW:
        lifecycle.move(journal, version, SkillStatus.QUARANTINED)
    elif live and live.number > version.number:
        lifecycle.move(journal, version, SkillStatus.SUPERSEDED)
    else:
        lifecycle.go_live(journal, version)
