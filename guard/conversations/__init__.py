"""Turns and receipts: what each conversation contained, and what each read handed to it."""
