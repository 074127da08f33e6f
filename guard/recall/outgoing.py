"""The scan on the way out."""

from uuid import UUID

from guard.memories.models import Memory
from guard.screening.decision import screen
from guard.screening.policy import Policy
from guard.screening.redaction import remove_secrets
from guard.screening.write import Write, rewrite

MAX_REMEMBERED = 50_000

# A version never changes, nor do this process's rules, so one clean scan holds for a policy. No text is kept.
_clean: set[tuple[UUID, bool, str, int]] = set()


def scan(memory: Memory, write: Write, policy: Policy) -> Write | None:
    """Return the write without any secret that got in, or None if it would be held today."""
    identity = (memory.id, memory.reviewed, memory.inherited_trust, hash(policy))
    if identity in _clean:
        return write
    write, secrets = rewrite(write, remove_secrets)
    if not memory.reviewed and screen(write, policy, []).verdict.holds:
        return None
    if not secrets:
        if len(_clean) >= MAX_REMEMBERED:
            _clean.clear()
        _clean.add(identity)
    return write
