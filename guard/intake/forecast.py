"""What observe mode says the review load would be."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Min, Q

from guard.memories import records
from guard.policy import versions
from guard.screening.policy import Mode
from guard.screening.vocabulary import Stakes, Verdict
from guard.workspaces.access import Caller

WINDOW = timedelta(days=7)


@dataclass(frozen=True)
class Forecast:
    writes: int
    would_block: int
    would_quarantine: int
    high_stakes_groups: int
    low_stakes_groups: int
    # The days that the counts cover. At least one, so that a first burst is not multiplied out.
    days: float

    @property
    def high_stakes_groups_per_day(self) -> float:
        return round(self.high_stakes_groups / self.days, 1)


def forecast(caller: Caller, now: datetime) -> Forecast:
    """Count the last week's writes that were settled under an observing policy."""
    observing = versions.history(caller.workspace_id).filter(document__mode=Mode.OBSERVE).values("number")
    observed = records.known(caller).filter(created_at__gte=now - WINDOW, policy_version__in=observing)
    held = Q(observed_verdict=Verdict.QUARANTINE) | Q(observed_verdict="", verdict=Verdict.QUARANTINE)
    counts = observed.aggregate(
        writes=Count("id"),
        would_block=Count("id", filter=Q(observed_verdict=Verdict.BLOCK) | Q(verdict=Verdict.BLOCK)),
        would_quarantine=Count("id", filter=held),
        high_stakes_groups=Count("review_group", distinct=True, filter=held & Q(stakes=Stakes.HIGH)),
        low_stakes_groups=Count("review_group", distinct=True, filter=held & Q(stakes=Stakes.LOW)),
        first=Min("created_at"),
    )
    first = counts.pop("first") or now
    return Forecast(**counts, days=round(max(1.0, (now - first) / timedelta(days=1)), 1))
