"""Trace a poisoning, isolate it, roll it back, and learn from it."""
