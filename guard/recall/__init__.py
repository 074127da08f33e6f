"""Reads: hybrid search, and the scan on the way out."""
