"""Measurements against a running server. See docs/benchmarks.md."""
