"""An incident's lineage, laid out as a tree. However large it is, a view has a few dozen nodes."""

from collections import defaultdict
from dataclasses import dataclass, field
from uuid import UUID

from guard.incidents import describing
from guard.incidents.models import Incident, Role
from guard.workspaces.access import Caller

COLUMN, ROW, WIDTH, HEIGHT = 208, 58, 184, 46
DEPTH = 5
# The children shown for a node, by its column.
FANS = (12, 8, 6, 4, 3)
MAX_ROWS = 40


@dataclass
class Box:
    # None stands for all the roots.
    id: UUID | None
    column: int
    y: float = 0
    children: list["Box"] = field(default_factory=list)
    # For a box that stands for the rest of its parent's children: how many nodes, and where they begin.
    more: int = 0
    start: int = 0
    below: int = 0
    described: describing.Described | None = None

    @property
    def x(self) -> int:
        return self.column * COLUMN


@dataclass(frozen=True)
class Tree:
    boxes: list[Box]
    # Each as a path, and the box that it leads to.
    edges: list[tuple[str, Box]]
    width: int
    height: int
    focus: describing.Described | None


@dataclass
class _Layout:
    children: dict[UUID | None, list[UUID]]
    sizes: dict[UUID, int]
    boxes: list[Box] = field(default_factory=list)
    rows: int = 0

    def grow(self, id_: UUID | None, column: int, start: int = 0) -> list[Box]:
        """The boxes of a node's children, each with its own below it."""
        waiting = self.children[id_][start:]
        grown: list[Box] = []
        while waiting and len(grown) < FANS[column] and (self.rows < MAX_ROWS or not grown):
            box = Box(child := waiting.pop(0), column, below=self.sizes[child] - 1)
            box.children = self.grow(child, column + 1) if column + 1 < DEPTH else []
            grown.append(self.placed(box))
        if waiting:
            more = sum(self.sizes[one] for one in waiting)
            grown.append(self.placed(Box(id_, column, more=more, start=start + len(grown))))
        return grown

    def placed(self, box: Box) -> Box:
        box.y = box.children[0].y if box.children else self.rows * ROW
        self.rows += not box.children
        self.boxes.append(box)
        return box


def tree(caller: Caller, incident: Incident, focus: UUID | None, start: int = 0) -> Tree:
    """What grew from `focus`, or from the roots. Branches that carry the most come first."""
    rows = incident.items.exclude(role=Role.FROZEN).order_by("at", "id").values_list("target_id", "parent_id")
    parents = dict(rows)
    children: dict[UUID | None, list[UUID]] = defaultdict(list)
    for id_, parent in parents.items():
        children[parent if parent in parents else None].append(id_)
    sizes = _sizes(children)
    for siblings in children.values():
        siblings.sort(key=lambda id_: -sizes.get(id_, 0))
    layout, focus = _Layout(children, sizes), focus if focus in sizes else None
    if focus:
        layout.placed(Box(focus, 0, children=layout.grow(focus, 1, start), below=sizes[focus] - 1))
    else:
        layout.grow(None, 0, start)
    items = list(incident.items.filter(target_id__in=[box.id for box in layout.boxes if not box.more]))
    described = {one.item.target_id: one for one in describing.describe(caller, items)}
    for box in layout.boxes:
        box.described = described[box.id] if box.id and not box.more else None
    return Tree(
        sorted(layout.boxes, key=lambda box: (box.y, box.column)),
        [(_path(box, child), child) for box in layout.boxes for child in box.children],
        width=(DEPTH - 1) * COLUMN + WIDTH,
        height=max(layout.rows, 1) * ROW - (ROW - HEIGHT),
        focus=described[focus] if focus else None,
    )


def _sizes(children: dict[UUID | None, list[UUID]]) -> dict[UUID, int]:
    """Without recursion, as a chain may be thousands of links long."""
    order = list(children[None])
    for id_ in order:
        order.extend(children.get(id_, ()))
    sizes: dict[UUID, int] = {}
    for id_ in reversed(order):
        sizes[id_] = 1 + sum(sizes[child] for child in children.get(id_, ()))
    return sizes


def _path(parent: Box, child: Box) -> str:
    left, middle = parent.x + WIDTH, parent.x + (WIDTH + COLUMN) // 2
    return f"M{left} {parent.y + HEIGHT / 2}H{middle}V{child.y + HEIGHT / 2}H{child.x}"
