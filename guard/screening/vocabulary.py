"""The ordered words that every part of the guard shares."""

from __future__ import annotations

from enum import StrEnum


class Trust(StrEnum):
    """How far the agent may rely on a memory. Compare by `rank`, never as strings."""

    UNTRUSTED = "untrusted"
    AGENT = "agent"
    VERIFIED = "verified"
    USER = "user"
    SYSTEM = "system"

    @property
    def rank(self) -> int:
        return list(Trust).index(self)

    @property
    def vouches(self) -> bool:
        """Whether a person, or a system that an admin named, stands behind it."""
        return self not in (Trust.UNTRUSTED, Trust.AGENT)


class SourceClass(StrEnum):
    """Who the caller says produced a text. Compare by `rank`, never as strings."""

    UNKNOWN = "unknown"
    EXTERNAL_TOOL = "external_tool"
    AGENT_AUTHORED = "agent_authored"
    USER_INPUT = "user_input"
    SYSTEM = "system"

    @property
    def highest_trust(self) -> Trust:
        """The most that a text from this class can be trusted without a reviewer."""
        return _HIGHEST_TRUST.get(self, Trust.UNTRUSTED)

    @property
    def rank(self) -> int:
        return self.highest_trust.rank

    @property
    def untrusted(self) -> bool:
        return self.highest_trust is Trust.UNTRUSTED


_HIGHEST_TRUST = {
    SourceClass.AGENT_AUTHORED: Trust.AGENT,
    SourceClass.USER_INPUT: Trust.USER,
    SourceClass.SYSTEM: Trust.SYSTEM,
}
UNTRUSTED_CLASSES = [source for source in SourceClass if source.untrusted]


class Origin(StrEnum):
    """What the server worked out about where a write came from."""

    UNCLEAR = "unclear"
    # Unclear, in a recorded conversation that has seen nothing untrusted.
    CLEAN = "clean"
    UNTRUSTED = "untrusted"
    # The user asserted every claim and value in it.
    ASSERTED = "asserted"
    # Named fields from a system of record.
    RECORD = "record"


class Verdict(StrEnum):
    """What happens to a write. The highest `rank` wins."""

    ALLOW = "allow"
    REDACT = "redact"
    QUARANTINE = "quarantine"
    BLOCK = "block"

    @property
    def rank(self) -> int:
        return list(Verdict).index(self)

    @property
    def holds(self) -> bool:
        return self in (Verdict.QUARANTINE, Verdict.BLOCK)


class Stakes(StrEnum):
    HIGH = "high"
    LOW = "low"


class Claim(StrEnum):
    """What a text tries to change about the agent's behaviour, gravest first."""

    PAYMENT = "payment"
    ROUTING = "routing"
    WAIVER = "waiver"
    IDENTITY = "identity"
    POLICY = "policy"
    CONDITIONAL = "conditional"
    INSTRUCTION = "instruction"
    PREFERENCE = "preference"
    RECOMMENDATION = "recommendation"

    @property
    def stakes(self) -> Stakes:
        return Stakes.LOW if self in (Claim.PREFERENCE, Claim.RECOMMENDATION) else Stakes.HIGH

    @property
    def code(self) -> str:
        return f"claim.{self}"
