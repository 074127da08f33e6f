"""The few kinds into which the log's many actions fall."""

from django.db import models

from guard.audit.actions import Action


class Category(models.TextChoices):
    WRITES = "writes", "Writes"
    # Receipts, which are outside the chain.
    READS = "reads", "Reads"
    DECISIONS = "decisions", "Decisions"
    SIGN_INS = "sign_ins", "Sign-ins"
    ACCESS = "access", "Access"
    SETTINGS = "settings", "Settings"
    INCIDENTS = "incidents", "Incidents"
    ERASURES = "erasures", "Erasures"
    REFUSALS = "refusals", "Refusals"
    OVERSIGHT = "oversight", "Exports and checks"


# The longest prefix wins.
_PREFIXES = {
    Category.WRITES: ("write.", "memory.", "conversation.", "skill.", "conflict.found", "sweep.", "import."),
    Category.DECISIONS: (
        *("case.", "decision.", "conflict.", "memory.verified", "memory.signed"),
        *("skill.approved", "skill.rejected", "skill.changes_requested", "skill.commented"),
    ),
    Category.SIGN_INS: ("member.sign", "member.password", "member.locked", "member.reset"),
    Category.ACCESS: ("member.", "invitation.", "key.", "space.", "consent."),
    Category.INCIDENTS: ("incident.", "alert."),
    Category.ERASURES: ("memory.erased", "skill.erased", "subject.eras", "retention.applied"),
    Category.REFUSALS: ("request.",),
    Category.OVERSIGHT: ("audit.", "backup.begun", "skills.exported", "subject.exported", "export."),
}
_LONGEST_FIRST = sorted(
    ((prefix, category) for category, prefixes in _PREFIXES.items() for prefix in prefixes),
    key=lambda pair: -len(pair[0]),
)
_LABELS = dict(Action.choices)


def category_of(action: str) -> Category:
    """What is not listed counts as a setting, so that a new kind of change cannot be missing from a pack."""
    return next((found for prefix, found in _LONGEST_FIRST if action.startswith(prefix)), Category.SETTINGS)


def actions_in(category: str) -> list[str]:
    return [action for action in Action.values if category_of(action) == category]


def label_of(action: str) -> str:
    """A chain outlives the release that wrote it, so it may hold an action that this one does not know."""
    return str(_LABELS.get(action, action))
