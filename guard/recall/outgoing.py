"""The scan on the way out."""

from dataclasses import replace
from functools import lru_cache
from typing import Any
from uuid import UUID

from guard.memories import passes
from guard.memories.models import Memory
from guard.policy.versions import Current
from guard.screening.decision import screen
from guard.screening.redaction import Rewritten, remove_secrets
from guard.screening.write import Write, rewrite

MAX_REMEMBERED = 50_000

# A version never changes, nor do this process's rules, so one clean scan holds for a policy. No text is kept.
_clean: set[tuple[UUID, bool, str, int]] = set()
_source_without_secrets = lru_cache(1024)(remove_secrets)


def scan(memory: Memory, write: Write, current: Current) -> Write | None:
    """Return the write without any secret that got in, or None if it would be held today."""
    identity = (memory.id, memory.reviewed, memory.inherited_trust + memory.origin, hash(current.policy))
    if identity in _clean:
        return write
    write, secrets = rewrite(write, _without_secrets)
    is_cleared = memory.reviewed or (not secrets and passes.has_passed(memory, current.number))
    if not is_cleared and _would_be_held(memory, write, current):
        return None
    if not secrets:
        if len(_clean) >= MAX_REMEMBERED:
            _clean.clear()
        _clean.add(identity)
    return write


def _without_secrets(value: Any, path: str, label: str) -> Rewritten:
    """Many memories name the same source."""
    return (_source_without_secrets if path == "/source" else remove_secrets)(value, path, label)


def _would_be_held(memory: Memory, write: Write, current: Current) -> bool:
    """The model is too slow for every read. It passed this text once, and now only confirms the rules."""
    policy = current.policy
    by_rules = screen(write, replace(policy, learned_screening=False), []).verdict.holds
    passed_today = memory.policy_version == current.number and not memory.observed_verdict
    if not policy.learned_screening or (passed_today and not by_rules):
        return by_rules
    return screen(write, policy, []).verdict.holds
