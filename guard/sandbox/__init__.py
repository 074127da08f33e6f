"""Isolated trial runs. No Django. See docs/sandbox.md."""
