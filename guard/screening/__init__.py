"""Detectors, redaction and the decision. Works without Django."""
