"""Detectors for secrets and contact values. Callers use `guard.screening.redaction`."""
