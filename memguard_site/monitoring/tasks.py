"""Carry a request's id to the tasks that it causes, and log them."""

import logging
import time
from typing import Any

from celery import signals

from memguard_site.monitoring import logs, presence

logger = logging.getLogger(__name__)

HEADER = "memguard_request_id"


@signals.setup_logging.connect
def _keep_our_logging(**_: object) -> None:
    """With a receiver here, Celery adds no handlers of its own."""


@signals.before_task_publish.connect
def _send_id(headers: dict[str, Any], **_: object) -> None:
    if id_ := logs.request_id.get():
        headers[HEADER] = id_


@signals.task_prerun.connect
def _begin(task: Any, **_: object) -> None:
    logs.request_id.set(task.request.get(HEADER) or "")
    task.request.began = time.perf_counter()


@signals.task_postrun.connect
def _end(task: Any, state: str | None, **_: object) -> None:
    milliseconds = round((time.perf_counter() - task.request.began) * 1000, 1)
    is_routine = task.name == "guard.sweep" and state == "SUCCESS"
    fields = {"task": task.name, "state": (state or "unknown").lower(), "ms": milliseconds}
    logger.log(logging.DEBUG if is_routine else logging.INFO, "task", extra={"fields": fields})
    logs.request_id.set("")


@signals.worker_ready.connect
def _keep_present(sender: Any, **_: object) -> None:
    presence.mark("worker")
    sender.timer.call_repeatedly(presence.EVERY_SECONDS, presence.mark, ("worker",))
