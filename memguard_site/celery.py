"""The Celery application."""

import os

from celery import Celery, signals
from django.db import close_old_connections

from memguard_site import heap

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memguard_site.settings")

app = Celery("memguard")
app.config_from_object("django.conf:settings", namespace="CELERY")
# The outbox sends through the current app, which is otherwise known only to the importing thread.
app.set_default()
signals.task_postrun.connect(heap.trim_if_due)


@signals.task_prerun.connect
def _drop_broken_connection(**_: object) -> None:
    """A worker keeps its connection between tasks, and Postgres may have restarted since the last."""
    close_old_connections()
