"""Postgres and Redis inside a home, and the supervisor behind `memguard up`."""

from memguard_site.embedded.errors import StartError
from memguard_site.embedded.sharing import services

__all__ = ["StartError", "services"]
