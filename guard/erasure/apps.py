from celery.signals import task_prerun
from django.apps import AppConfig
from django.core.signals import request_started

from guard.erasure import caches


class ErasureConfig(AppConfig):
    name = "guard.erasure"

    def ready(self) -> None:
        request_started.connect(caches.catch_up)
        task_prerun.connect(caches.catch_up)
