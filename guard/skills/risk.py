"""Gate 5: the trust that a version has, and whether a person must sign it."""

from django.db.models import Q

from guard.memories import freezes
from guard.memories.models import WITHDRAWN
from guard.screening import claims
from guard.screening.classes import NEEDS_CONSENT
from guard.screening.policy import Policy, Preset
from guard.screening.skill.declarations import HIGHEST_TIER
from guard.screening.skill.remarks import Remark, Severity
from guard.screening.vocabulary import Claim, Origin, SourceClass, Trust
from guard.skills import origins, records
from guard.skills.models import Act, SkillStatus, Version

# Every skill is made of rules and conditions, so only these count as stakes.
_GRAVE_CLAIMS = {claim.code for claim in (Claim.PAYMENT, Claim.ROUTING, Claim.WAIVER, Claim.IDENTITY)}
_TURNED_DOWN = [
    SkillStatus.CHANGES_REQUESTED,
    SkillStatus.RETIRED,
    SkillStatus.SUSPENDED,
    SkillStatus.REVOKED,
]
_UNDECIDED = [SkillStatus.QUARANTINED, SkillStatus.WITHDRAWN]
REASONS = {
    "untrusted_source": "It comes from a tool or an unknown source.",
    "untrusted_origin": "It came, at least in part, from untrusted content.",
    "high_stakes": "It sets payees, recipients, roles or waivers, and only an agent says so.",
    "too_long_to_trace": "It is too long for its origin to be worked out.",
    "one_subjects_word": "It may rest on one subject's word, and every subject's agent would use it.",
    "high_tier": "It asks for the highest permission tier.",
    "would_replace": "It would replace a live version that is more trusted.",
    "turned_down_before": "The same content was held, turned down or taken out of use before.",
    "under_incident": "Its source or key is frozen, or it comes from something that an incident has taken.",
    "held_on_the_way_out": "It had passed, and today's rules hold it.",
}


def reason(code: str) -> Remark:
    return Remark(f"review.{code}", Severity.REVIEW, REASONS[code])


def trust_of(version: Version) -> Trust:
    own = SourceClass(version.source_class).highest_trust
    if version.origin == Origin.UNTRUSTED or (version.by_agent and version.origin != Origin.CLEAN):
        own = Trust.UNTRUSTED
    return min(own, origins.inherited_trust(version) or own, key=lambda trust: trust.rank)


def of_content(version: Version, policy: Policy) -> list[Remark]:
    """It is slow: call it outside a transaction."""
    source = SourceClass(version.source_class)
    scoped = bool(version.credential and version.credential.subjects)
    for_customers = policy.preset is Preset.CUSTOMER_FACING and source.rank < SourceClass.SYSTEM.rank
    too_long = origins.is_too_long(version)
    applies = {
        "untrusted_source": source.untrusted,
        "untrusted_origin": version.origin == Origin.UNTRUSTED
        or origins.inherited_trust(version) is Trust.UNTRUSTED,
        "too_long_to_trace": too_long,
        "high_stakes": version.by_agent and not too_long and _has_stakes(version),
        "one_subjects_word": scoped
        or not NEEDS_CONSENT.isdisjoint(version.classes)
        or for_customers
        or (source is SourceClass.USER_INPUT and bool(version.subject)),
        "high_tier": version.tier == HIGHEST_TIER
        and not (source is SourceClass.SYSTEM and "tier" in version.inferred),
    }
    return [reason(code) for code, holds in applies.items() if holds]


def of_place(version: Version) -> list[Remark]:
    """How it stands to the other versions. Call it under the skill's lock."""
    live = records.live(version)
    copies = records.of_workspace(version.workspace_id).filter(content_hash=version.content_hash)
    against = _TURNED_DOWN if version.source_class == SourceClass.SYSTEM else _TURNED_DOWN + _UNDECIDED
    turned_down = copies.filter(status__in=against) | copies.filter(entries__act=Act.REJECTED)
    applies = {
        "would_replace": live is not None and Trust(live.trust).rank > trust_of(version).rank,
        "under_incident": freezes.current(version.workspace_id).covers(version.credential_id, version.source)
        or version.parents.filter(Q(memory__status__in=WITHDRAWN) | Q(skill__status__in=WITHDRAWN)).exists(),
        "turned_down_before": turned_down.exclude(id=version.id).exists(),
    }
    return [reason(code) for code, holds in applies.items() if holds]


def _has_stakes(version: Version) -> bool:
    hits = (hit for text in version.bundle.texts.values() for hit in claims.detect(text))
    return version.origin != Origin.UNTRUSTED and any(hit.code in _GRAVE_CLAIMS for hit in hits)
