"""The quality page."""

from django.http import HttpResponse
from django.utils import timezone

from guard.console import figures, trends
from guard.console.visit import Visit, page
from guard.memories.models import Resolution
from guard.recall import reading
from guard.upkeep.quality import most_disputed, report
from guard.workspaces.access import Permission

SHOWN = 10


@page(Permission.VIEW)
def quality(visit: Visit) -> HttpResponse:
    chosen = visit.request.GET.get("period", "")
    chosen = chosen if chosen in trends.PERIODS else "14d"
    since = trends.PERIODS[chosen].start(timezone.now())
    counted = figures.of(visit, ("quality", chosen), lambda: {"quality": report(visit.caller, since)})
    found = counted["quality"]
    disputed = most_disputed(visit.caller, since)[:SHOWN] if visit.caller.may(Permission.REVIEW) else []
    context = {
        "periods": trends.PERIODS,
        "chosen": chosen,
        **counted,
        "duplicates": found.exact_duplicates + found.reworded_duplicates,
        "most_of_a_type": max(found.types.values()),
        "messages_decided": sum(layer.messages for layer in found.layers),
        "conflicts": [(Resolution(name).label, count) for name, count in found.conflicts.items()],
        "ratings": sum(count for counts in found.feedback.values() for count in counts.values()),
        "helpful": sum(counts["helpful"] for counts in found.feedback.values()),
        "disputed": reading.inspect(list(disputed)),
    }
    return visit.render("quality", context)
