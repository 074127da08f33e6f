"""Durable follow-up work: Postgres holds it, Redis only hurries it."""
