"""Figures that take a pass over a whole workspace. A large one's are kept for a while, and say so."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any

from django.contrib import messages
from django.core.cache.backends.locmem import LocMemCache
from django.utils import timezone

from guard.console.visit import Visit
from guard.memories.models import Memory

# In memories.
LARGE = 5000
KEPT_SECONDS = 300

# In the process alone, so that nothing is stored which erasure would have to find.
_kept = LocMemCache("figures", {"TIMEOUT": KEPT_SECONDS})


def of(visit: Visit, name: object, count: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """What `count` returns, which must hold no memory's text. A page shows its `counted_at`, if any."""
    key = sha256(repr((visit.caller, name)).encode()).hexdigest()
    # A message means that the member has just done something, and will look for its effect.
    afresh = "recount" in visit.request.GET or len(messages.get_messages(visit.request)) > 0
    found: dict[str, Any] | None = None if afresh else _kept.get(key)
    if found is not None:
        return found
    now, found = timezone.now(), count()
    if Memory.objects.filter(workspace_id=visit.caller.workspace_id)[LARGE:].exists():
        found["counted_at"] = now
        _kept.set(key, found)
    return found
