"""Celery doors: each task calls one use case."""
