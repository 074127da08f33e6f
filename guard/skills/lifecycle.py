"""The only code that changes a version's status. Callers hold the skill's lock."""

from guard.audit.actions import Action
from guard.audit.journal import Journal
from guard.skills import records
from guard.skills.models import Act, Entry, SkillStatus, Version

SERVER = "MemGuard"


def go_live(journal: Journal, version: Version, by: str = SERVER, act: Act = Act.WENT_LIVE) -> None:
    if current := records.live(version):
        # What a person rolled back from must not return by being sent again.
        move(journal, current, SkillStatus.RETIRED if act is Act.ROLLED_BACK else SkillStatus.SUPERSEDED)
    version.replaces = current
    move(journal, version, SkillStatus.ACTIVE)
    _enter(journal, version, act, by)


def leave(journal: Journal, version: Version, status: SkillStatus, by: str = SERVER) -> None:
    """Take a version out of use, with nothing in its place."""
    if version.status == SkillStatus.ACTIVE:
        _enter(journal, version, Act.LEFT, by)
    move(journal, version, status)


def hold(journal: Journal, version: Version) -> None:
    """Send a version that had passed to review. If it was live, the one that it replaced comes back."""
    was_live = version.status == SkillStatus.ACTIVE
    leave(journal, version, SkillStatus.QUARANTINED)
    earlier = version.replaces
    if was_live and earlier and earlier.status == SkillStatus.SUPERSEDED:
        bring_back(journal, earlier)


def bring_back(journal: Journal, version: Version, by: str = SERVER) -> None:
    """Make it live again, in a place that is empty."""
    move(journal, version, SkillStatus.ACTIVE)
    _enter(journal, version, Act.ROLLED_BACK, by)


def move(journal: Journal, version: Version, status: SkillStatus) -> None:
    previous, version.status = version.status, status
    version.save(update_fields=["status", "trust", "origin", "reviewed", "replaces", "policy_version"])
    journal.add(
        Action.SKILL_SETTLED if previous == SkillStatus.PENDING else Action.SKILL_MOVED,
        version.id,
        status=status,
        previous_status=previous,
        trust=version.trust,
    )


def _enter(journal: Journal, version: Version, act: Act, by: str) -> None:
    Entry.objects.create(
        version=version, act=act, content_hash=version.content_hash, actor_id=journal.actor.id, actor_name=by
    )
