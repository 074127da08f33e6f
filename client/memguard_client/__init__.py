"""The Python client of MemGuard."""

from memguard_client.client import AsyncMemGuard, MemGuard
from memguard_client.conversation import AsyncConversation, Conversation
from memguard_client.errors import (
    Conflict,
    Forbidden,
    Invalid,
    MemGuardError,
    Misconfigured,
    NotFound,
    RateLimited,
    StillPending,
    Unauthenticated,
    Unavailable,
)
from memguard_client.link import segment
from memguard_client.results import Check, Context, Gate, KeyInfo, Memory, RecordedTurn, Skill, SourceClass
from memguard_client.turns import Turn, turns_from
from memguard_client.values import values_in

__all__ = [
    "AsyncConversation",
    "AsyncMemGuard",
    "Check",
    "Conflict",
    "Context",
    "Conversation",
    "Forbidden",
    "Gate",
    "Invalid",
    "KeyInfo",
    "MemGuard",
    "MemGuardError",
    "Memory",
    "Misconfigured",
    "NotFound",
    "RateLimited",
    "RecordedTurn",
    "Skill",
    "SourceClass",
    "StillPending",
    "Turn",
    "Unauthenticated",
    "Unavailable",
    "segment",
    "turns_from",
    "values_in",
]
