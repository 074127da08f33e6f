"""Record exactly what passed screening, so that a read need not ask the same question again."""

import hashlib
import json

from guard.memories.models import Memory
from guard.screening import edition
from guard.screening.write import PARTS

# What screening reads of a stored memory.
FIELDS = (*PARTS, "source_class", "origin", "inherited_trust", "classes")


def mark(memory: Memory, policy_version: int) -> str:
    """It changes with the memory, the policy and the detectors."""
    facts = [edition.digest(), policy_version, *(getattr(memory, name) for name in FIELDS)]
    return hashlib.sha256(json.dumps(facts, ensure_ascii=False, sort_keys=True).encode()).hexdigest()[:32]


def has_passed(memory: Memory, policy_version: int) -> bool:
    return bool(memory.passed) and memory.passed == mark(memory, policy_version)
