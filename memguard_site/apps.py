"""Binds Celery and screening to the settings in every Django process."""

from importlib import import_module

from django.apps import AppConfig
from django.conf import settings

from guard.screening.detection import use_encoder


class SiteConfig(AppConfig):
    name = "memguard_site"

    def ready(self) -> None:
        import_module("memguard_site.celery")
        import_module("memguard_site.monitoring.tasks")
        use_encoder(settings.MEMGUARD_ENCODER_DIR)
