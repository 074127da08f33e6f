"""An incident stays on record, without the words that could quote what is erased."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from guard.erasure import traces
from guard.incidents.models import Incident, Item, Kind, Role
from guard.incidents.seeds import Seeds


def forget_targets(workspace_id: UUID, ids: Sequence[UUID]) -> None:
    about = Item.objects.filter(target_id__in=ids).values("incident_id")
    _blank(Incident.objects.filter(workspace_id=workspace_id, id__in=about))


def forget_subject(workspace_id: UUID, subject: str) -> None:
    """For those that name the subject and reached nothing of theirs."""
    worded = Incident.objects.filter(workspace_id=workspace_id).exclude(sealed_title="", sealed_notes="")
    mention = traces.mention_of(subject)
    _blank(one for one in worded if mention.search(f"{one.title}\n{one.notes}\n{_seeds(one)}"))


def _seeds(incident: Incident) -> str:
    seeds = Seeds.unsealed(incident.sealed_seeds)
    return "\n".join([seeds.subject, seeds.conversation, seeds.source, seeds.value])


def _blank(incidents: Iterable[Incident]) -> None:
    """The filter gives way to the ids that it had found, so that the incident can still be traced."""
    for incident in incidents:
        # What only an erased item led to must not drop out of the next trace.
        incident.items.filter(by_default=True, ticked=None).update(ticked=True)
        named = incident.items.filter(role=Role.SEED).values_list("target_id", flat=True)
        seeds = Seeds(list(named.filter(kind=Kind.MEMORY)), list(named.filter(kind=Kind.SKILL)))
        incident.sealed_title, incident.sealed_notes, incident.sealed_seeds = "", "", seeds.sealed()
        incident.save(update_fields=["sealed_title", "sealed_notes", "sealed_seeds"])
