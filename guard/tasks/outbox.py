"""Deliver outbox messages."""

from celery import shared_task

from guard.alerts import notifying
from guard.erasure import subjects
from guard.exchange import importing
from guard.intake import extracting, holding, placing, retracing, settling
from guard.learning import scanning
from guard.memories import indexing
from guard.outbox import broker, delivery
from guard.outbox.delivery import Handler, Topic
from guard.screening.detection import warm_up
from guard.skills import gating, rechecking
from guard.tasks import imports
from guard.upkeep import summaries, sweeping
from guard.workspaces import recovery

HANDLERS: dict[Topic, Handler] = {
    Topic.SETTLE: settling.settle,
    Topic.RETRACE: retracing.retrace,
    Topic.EXTRACT: extracting.extract,
    Topic.SUMMARISE: summaries.summarise,
    Topic.RELATE: placing.relate,
    Topic.TIDY: sweeping.sweep_later,
    Topic.EMBED: indexing.embed_missing,
    Topic.RESCREEN: holding.rescreen,
    Topic.POLICY_PUBLISHED: holding.open_missing_cases,
    Topic.SCAN: scanning.advance,
    Topic.MAIL_RESET: recovery.mail_reset,
    Topic.GATE: gating.advance,
    Topic.RESCAN_SKILLS: rechecking.rescan,
    Topic.RETRACE_SKILLS: rechecking.retrace,
    Topic.NOTIFY: notifying.deliver,
    Topic.ERASE: subjects.advance,
    Topic.IMPORT: importing.advance,
    Topic.RESTORE: imports.start_restore,
}


@shared_task(name="guard.deliver")
def deliver(message_id: int) -> None:
    delivery.deliver(message_id, HANDLERS)


@shared_task(name="guard.sweep")
def sweep() -> None:
    delivery.sweep()
    # Readiness reads this mark, so it stands for a scheduler, a broker and a worker that can encode.
    indexing.load_encoder()
    warm_up()
    broker.mark_worker_alive()
