"""Benchmarks of the skill gates."""
