"""How often reviewers agreed with each rule."""

from dataclasses import dataclass

from django.db.models import Count, Q

from guard.review import cases
from guard.review.models import Case, Ruling
from guard.workspaces.access import Caller


@dataclass(frozen=True)
class Record:
    reason: str
    detector: str
    rejected: int
    edited: int
    approved: int
    kept: int

    @property
    def decided(self) -> int:
        return self.rejected + self.edited + self.approved + self.kept

    @property
    def percent(self) -> int:
        """The share of holds whose text a reviewer did not let in as it stood."""
        return round(100 * (self.rejected + self.edited) / self.decided)


def by_rule(caller: Caller) -> list[Record]:
    """Groups are counted, not writes, so that one flood does not make a rule look perfect."""
    approved = Q(status=Ruling.APPROVED)
    decided = cases.visible(caller).filter(
        kind=Case.Kind.WRITE, status__in=[Ruling.REJECTED, Ruling.APPROVED, Ruling.KEPT], is_repeat=False
    )
    rows = decided.values("reason", "detector").annotate(
        rejected=Count("group", distinct=True, filter=Q(status=Ruling.REJECTED)),
        edited=Count("group", distinct=True, filter=approved & Q(edit_id__isnull=False)),
        approved=Count("group", distinct=True, filter=approved & Q(edit_id=None)),
        kept=Count("group", distinct=True, filter=Q(status=Ruling.KEPT)),
    )
    return sorted((Record(**row) for row in rows), key=lambda record: (-record.decided, record.reason))
