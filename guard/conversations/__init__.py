"""Receipts: what each read handed to which conversation."""
