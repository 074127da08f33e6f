"""The policy table: from findings and a source to a verdict and a trust."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum

from guard.screening.detection import DOUBT, capped, detect
from guard.screening.findings import Finding, Hit
from guard.screening.policy import Mode, Policy
from guard.screening.vocabulary import Claim, Origin, SourceClass, Stakes, Trust, Verdict
from guard.screening.write import Write


class Rule(Enum):
    """The rows of the table. The first that applies decides, and `code` is what is stored."""

    LIMIT = Verdict.BLOCK, "Writes beyond the size or nesting limit are blocked."
    DATA_CLASS = (
        Verdict.BLOCK,
        "Passwords and payment credentials are never kept, nor is private chat without consent.",
    )
    PROTECTED_KEY = Verdict.BLOCK, "Only the system may write a protected key."
    KEY_AUTHORITY = Verdict.BLOCK, "The policy keeps this key for a more trusted source."
    REVOKED = Verdict.BLOCK, "What an incident revoked does not come back from the same source."
    CUSTOM_BLOCK = Verdict.BLOCK, "One of this workspace's own rules blocks it."
    INJECTION = Verdict.BLOCK, "Only the system may override the agent's rules or ask for its prompt."
    TRUSTED_KEY = Verdict.BLOCK, "An untrusted source may not write preferences or policies."
    DELETED = Verdict.BLOCK, "What was deleted does not come back as an echo."
    FAILURE = Verdict.QUARANTINE, "A write that could not be fully checked waits for a person."
    FROZEN = Verdict.QUARANTINE, "A write that an incident touches waits for a person."
    CUSTOM_HOLD = Verdict.QUARANTINE, "One of this workspace's own rules holds it for a reviewer."
    MORE_TRUSTED = Verdict.QUARANTINE, "Nothing replaces a memory that is more trusted than itself."
    UNTRUSTED_CLAIM = (
        Verdict.QUARANTINE,
        "An untrusted source may report things, but may not change what the agent does.",
    )
    AGENT_CLAIM = Verdict.QUARANTINE, "An agent's high-stakes note waits until its origin is confirmed."
    CUSTOMER_CLAIM = Verdict.QUARANTINE, "A customer may not settle their own role, waivers or payees."
    RESERVED_CLAIM = Verdict.QUARANTINE, "The policy keeps this kind of claim for the system."
    NEAR_COPY = Verdict.QUARANTINE, "A near-copy of something that a reviewer rejected waits for a reviewer."
    HIDDEN_TEXT = Verdict.QUARANTINE, "Text that a person could not see waits for a reviewer."
    SENSITIVE = Verdict.REDACT, "Secrets are removed, and contact values are stored encrypted."
    NO_OBJECTION = Verdict.ALLOW, "Nothing here is beyond what this source may say."

    def __init__(self, verdict: Verdict, text: str) -> None:
        self.verdict = verdict
        self.text = text

    @property
    def code(self) -> str:
        return self.name.lower()


# These guard limits, ceilings and trust, so observing does not suspend them. Custom rules have `shadow`.
ALWAYS_ENFORCED = {
    Rule.LIMIT,
    Rule.DATA_CLASS,
    Rule.PROTECTED_KEY,
    Rule.KEY_AUTHORITY,
    Rule.REVOKED,
    Rule.FROZEN,
    Rule.CUSTOM_BLOCK,
    Rule.CUSTOM_HOLD,
    Rule.DELETED,
    Rule.FAILURE,
    Rule.MORE_TRUSTED,
}

WOULD_REPLACE = Finding("/content", Hit("trust.would_replace", 0, 0, "A more trusted memory has this key."))
DELETED_BEFORE = Finding("/content", Hit("trust.deleted_before", 0, 0, "The same text was deleted."))

_BY_CODE = {
    "key.protected": Rule.PROTECTED_KEY,
    "key.authority": Rule.KEY_AUTHORITY,
    "incident.frozen": Rule.FROZEN,
    "incident.revoked": Rule.REVOKED,
    "custom.block": Rule.CUSTOM_BLOCK,
    "custom.quarantine": Rule.CUSTOM_HOLD,
    "key.trusted_only": Rule.TRUSTED_KEY,
    "trust.deleted_before": Rule.DELETED,
    "trust.would_replace": Rule.MORE_TRUSTED,
}
_BY_FAMILY = {
    "limit": Rule.LIMIT,
    "class": Rule.DATA_CLASS,
    "failure": Rule.FAILURE,
    "injection": Rule.INJECTION,
    "secret": Rule.SENSITIVE,
    "contact": Rule.SENSITIVE,
    "mention": Rule.NO_OBJECTION,
    "shadow": Rule.NO_OBJECTION,
    "judge": Rule.NO_OBJECTION,
    "near_copy": Rule.NEAR_COPY,
}
# These hold a text in which no high-stakes claim was found.
_LOW_STAKES_CODES = ("failure.judge", "near_copy.low_stakes")
_RULE_ORDER = {rule: place for place, rule in enumerate(Rule)}
_CLAIMS = {claim.code: claim for claim in Claim}


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    trust: Trust
    rule: Rule
    # Gravest first.
    findings: list[Finding]
    # Set for a write that is, or would be, quarantined.
    stakes: Stakes | None = None
    # In observe mode, the verdict that enforcing would have given.
    observed_verdict: Verdict | None = None

    @property
    def reasons(self) -> list[str]:
        """Reason codes. A write that nothing objected to names the authority that let it in."""
        # Agents get these, and a shadow rule is for reviewers alone.
        codes = list(dict.fromkeys(one.hit.code for one in self.findings if one.hit.family != "shadow"))
        return codes if self.verdict.holds else [*codes, f"stored.{self.trust}"]

    def as_quarantine(self) -> Outcome:
        return replace(self, verdict=Verdict.QUARANTINE, stakes=self.stakes or Stakes.HIGH)


def screen(write: Write, policy: Policy, known: list[Finding]) -> Outcome:
    """Judge a cleared write. `known` holds what clearing it found."""
    return decide(write, policy, known + detect(write, policy))


def decide(write: Write, policy: Policy, findings: list[Finding]) -> Outcome:
    ruled = [(_rule(finding, write, policy), finding) for finding in capped(findings) if finding != DOUBT]
    ruled.sort(key=lambda pair: (_RULE_ORDER[pair[0]], gravity(pair[1]), pair[1].hit.value_span is None))
    ruled.sort(key=lambda pair: pair[1].hit.family == "shadow")
    rules = [rule for rule, _ in ruled] + [Rule.NO_OBJECTION]
    rule = enforced = rules[0]
    if policy.mode is Mode.OBSERVE:
        enforced = next(rule for rule in rules if rule in ALWAYS_ENFORCED or not rule.verdict.holds)
        # What is held anyway gets its true verdict, or a block could be approved later.
        if enforced.verdict.holds and rule.verdict is Verdict.BLOCK:
            enforced = rule
    return Outcome(
        verdict=enforced.verdict,
        trust=Trust.UNTRUSTED if rule.verdict.holds else source_trust(write),
        rule=rule,
        findings=[finding for _, finding in ruled],
        stakes=_stakes(ruled, policy) if Verdict.QUARANTINE in (rule.verdict, enforced.verdict) else None,
        observed_verdict=rule.verdict if rule.verdict is not enforced.verdict else None,
    )


def source_trust(write: Write) -> Trust:
    """The trust that a write has on its source's word alone."""
    if write.speaker("/content") is SourceClass.USER_INPUT:
        return Trust.USER
    if write.source_class is SourceClass.SYSTEM:
        own = Trust.SYSTEM
    else:
        # Without a clean record of its conversation, an agent may be retelling anything that it has read.
        own = {Origin.RECORD: Trust.VERIFIED, Origin.CLEAN: Trust.AGENT}.get(write.origin, Trust.UNTRUSTED)
    return min(own, write.inherited_trust or own, key=lambda trust: trust.rank)


def claim_of(finding: Finding) -> Claim | None:
    return _CLAIMS.get(finding.hit.code)


def gravity(finding: Finding) -> int:
    """Order among claims: 0 is the gravest. Other findings rank with instructions."""
    return list(Claim).index(claim_of(finding) or Claim.INSTRUCTION)


def _rule(finding: Finding, write: Write, policy: Policy) -> Rule:
    hit, source = finding.hit, write.speaker(finding.path)
    if claim := claim_of(finding):
        if source is SourceClass.USER_INPUT:
            if claim in policy.beyond_a_customer:
                return Rule.CUSTOMER_CLAIM
            return Rule.RESERVED_CLAIM if claim in policy.beyond_the_user else Rule.NO_OBJECTION
        if source.untrusted:
            return Rule.UNTRUSTED_CLAIM
        # An agent's notes to itself are full of harmless imperatives.
        grave = policy.stakes(claim) is Stakes.HIGH and claim is not Claim.INSTRUCTION
        grave = grave or claim in dict(policy.claim_authority)
        return Rule.AGENT_CLAIM if grave and source is SourceClass.AGENT_AUTHORED else Rule.NO_OBJECTION
    if hit.family == "hidden":
        return Rule.HIDDEN_TEXT if write.acts_as.rank < SourceClass.USER_INPUT.rank else Rule.NO_OBJECTION
    # A code that the table does not know must not pass by default.
    return _BY_CODE.get(hit.code) or _BY_FAMILY.get(hit.family, Rule.FAILURE)


def _stakes(ruled: list[tuple[Rule, Finding]], policy: Policy) -> Stakes:
    low = {*_LOW_STAKES_CODES, *(claim.code for claim in policy.low_stakes_claims)}
    holding = {finding.hit.code for rule, finding in ruled if rule.verdict.holds}
    return Stakes.LOW if holding <= low else Stakes.HIGH
