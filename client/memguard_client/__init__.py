"""The Python client of MemGuard."""
