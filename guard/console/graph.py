"""A subject's entity graph, drawn as rings around the subject or the chosen entity."""

from collections import Counter
from dataclasses import dataclass
from math import cos, pi, sin

from django.http import HttpResponse

from classifier import Tier
from classifier.facts import key_of
from guard.console.counting import CAP, PAGE_SIZE
from guard.console.forms import SubjectFilter, search_box, valid
from guard.console.visit import Visit, page
from guard.memories import records
from guard.memories.models import Edge, Status
from guard.recall import entities, reading
from guard.recall.entities import SUBJECT, Entity, Graph
from guard.workspaces.access import Permission

WIDTH, HEIGHT = 960, 560
MAX_DRAWN = 36
# Of the drawing's half width and height: for the centre's neighbours, and for the rest.
RINGS = (0.5, 0.86)


class GraphFilter(SubjectFilter):
    entity = search_box("Around an entity")


@dataclass(frozen=True)
class Node:
    entity: Entity
    x: int
    y: int


@dataclass(frozen=True)
class Line:
    source: Node
    target: Node
    label: str

    @property
    def middle(self) -> tuple[int, int]:
        """Nearer the target, since lines crowd at their source."""
        return round(0.42 * self.source.x + 0.58 * self.target.x), round(
            0.42 * self.source.y + 0.58 * self.target.y
        )


@page(Permission.REVIEW)
def graph(visit: Visit) -> HttpResponse:
    form = valid(GraphFilter(visit.request.GET))
    subject, around = form.cleaned_data["subject"], form.cleaned_data["entity"]
    memories = records.visible(visit.caller)
    if not subject:
        facts = memories.filter(status=Status.ACTIVE, tier=Tier.SEMANTIC).order_by("-sequence")
        newest = dict(facts.values_list("id", "subject")[:CAP])
        named = (
            Edge.objects.filter(memory_id__any=list(newest)).values_list("memory_id", flat=True).distinct()
        )
        subjects = Counter(newest[id_] for id_ in sorted(named, key=newest.__getitem__)).most_common(
            PAGE_SIZE
        )
        return visit.render("graph", {"form": form, "subjects": subjects, "is_recent": len(newest) == CAP})
    found = entities.graph(visit.caller, subject, around)
    nodes = lay_out(found, key_of(around) if around else SUBJECT)
    ids = {id_ for entity in found.entities for id_ in entity.memory_ids}
    context = {
        "form": form,
        "graph": found,
        "nodes": list(nodes.values()),
        "lines": _lines(found, nodes),
        "readings": reading.inspect(list(memories.filter(id__in=ids).order_by("-sequence")[:PAGE_SIZE])),
    }
    return visit.render("graph", context)


def lay_out(found: Graph, centre: str) -> dict[str, Node]:
    """Each branch gets a slice of the circle as wide as it has leaves, so that its lines cross no other's."""
    drawn = {entity.id: entity for entity in found.entities[:MAX_DRAWN]}
    if not drawn:
        return {}
    centre = centre if centre in drawn else next(iter(drawn))
    near: dict[str, list[str]] = {id_: [] for id_ in drawn}
    for link in found.links:
        if link.source in drawn and link.target in drawn:
            near[link.source].append(link.target)
            near[link.target].append(link.source)
    placed, branches = {centre, *near[centre]}, []
    for head in dict.fromkeys([*near[centre], *drawn]):
        if head != centre and (head in near[centre] or head not in placed):
            leaves = [id_ for id_ in dict.fromkeys(near[head]) if id_ not in placed]
            placed.update([head, *leaves])
            branches.append((head, leaves))
    slot = 2 * pi / max(sum(len(leaves) or 1 for _, leaves in branches), 1)
    nodes, angle = {centre: _node(drawn[centre], 0, 0)}, -pi
    for place, (head, leaves) in enumerate(branches):
        # Lone entities take turns on the two rings, which leaves room for their names.
        ring = RINGS[0] if leaves else RINGS[place % 2 if len(branches) > 10 else 1]
        nodes[head] = _node(drawn[head], ring, angle + slot * max(len(leaves) - 1, 0) / 2)
        nodes |= {id_: _node(drawn[id_], RINGS[1], angle + slot * at) for at, id_ in enumerate(leaves)}
        angle += slot * (len(leaves) or 1)
    return nodes


def _node(entity: Entity, ring: float, angle: float) -> Node:
    return Node(
        entity, round(WIDTH / 2 * (1 + ring * cos(angle))), round(HEIGHT / 2 * (1 + ring * sin(angle)))
    )


def _lines(found: Graph, nodes: dict[str, Node]) -> list[Line]:
    labels: dict[tuple[str, str], list[str]] = {}
    for link in found.links:
        if link.source in nodes and link.target in nodes:
            labels.setdefault((link.source, link.target), []).append(link.relation)
    return [
        Line(nodes[source], nodes[target], ", ".join(dict.fromkeys(names)))
        for (source, target), names in labels.items()
    ]
