"""Recognise whole documents by their form: transcripts of private chat, and financial statements."""
