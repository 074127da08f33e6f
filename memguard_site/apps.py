"""Binds Celery to the settings in every Django process."""

from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "memguard_site"

    def ready(self) -> None:
        import_module("memguard_site.celery")
