"""Benchmarks of the memory engine: types, pairs and long chat histories."""
