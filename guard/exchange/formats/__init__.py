"""Readers and writers of files. They need no Django, so `memguard scan` runs without a server."""
