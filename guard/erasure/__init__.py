"""Irreversible removal."""
