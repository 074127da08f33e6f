"""Tenants, their members and keys, and what each may do."""
