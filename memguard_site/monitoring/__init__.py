"""Logs and metrics. Neither holds a subject, a text or a secret."""
