"""What to show next. Each item is fetched when its turn comes, since others work the same lists."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from memguard_site.review import showing
from memguard_site.review.server import Filters, Json, Refused, Server, is_conflict

STAKES = {"queue": "high", "low-stakes": "low"}
TITLES = {"queue": "Queue", "conflicts": "Conflicts", "low-stakes": "Low stakes"}


@dataclass(frozen=True)
class Turn:
    item: Json
    heading: str


class Worklist:
    def __init__(self, server: Server, lists: Sequence[str], filters: Filters) -> None:
        self.server, self.filters = server, filters
        self._lists = deque(lists)
        # The ids of the current list's groups or conflicts, in the order to work them.
        self._waiting: deque[str] = deque()
        # What was skipped, or dealt with and is still open. Groups are named with their list.
        self._passed: set[str] = set()
        self._again: list[Json] = []

    def next(self) -> Turn | None:
        while self._again:
            if item := self._still_open(self._again[-1]["id"]):
                return Turn(item, "Undone")
            self._again.pop()
        while self._lists:
            if not self._waiting:
                self._waiting.extend(id_ for id_ in self._listed() if self._name(id_) not in self._passed)
            if not self._waiting:
                self._lists.popleft()
            elif turn := self._first_of(self._waiting[0]):
                return turn
            else:
                self._passed.add(self._name(self._waiting.popleft()))
        return None

    def pass_over(self, item: Json) -> None:
        self._passed.add(item["id"])
        self._again = [other for other in self._again if other["id"] != item["id"]]

    def pass_over_group(self, case: Json) -> None:
        self.pass_over(case)
        if self._waiting and self._waiting[0] == case["group"]:
            self._passed.add(self._name(self._waiting.popleft()))

    def pass_over_list(self) -> None:
        self._again.clear()
        self._waiting.clear()
        if self._lists:
            self._lists.popleft()

    def bring_back(self, item: Json, others: Sequence[Json] = ()) -> None:
        """`others` were decided with it."""
        self._again += [*(other for other in reversed(others) if other["id"] != item["id"]), item]

    def _name(self, id_: str) -> str:
        return f"{self._lists[0]}/{id_}"

    def _listed(self) -> list[str]:
        stakes = STAKES.get(self._lists[0])
        found = self.server.groups(stakes, self.filters) if stakes else self.server.conflicts(self.filters)
        return [item["id"] for item in found]

    def _first_of(self, id_: str) -> Turn | None:
        name, left = self._lists[0], len(self._waiting)
        heading = f"{TITLES[name]}: {left:,} left"
        if name not in STAKES:
            conflict = None if id_ in self._passed else self._still_open(id_)
            return Turn(conflict, heading) if conflict else None
        for group in self.server.groups(STAKES[name], self.filters, id_):
            is_new = group["lead"]["id"] not in self._passed
            cases = [group["lead"]] if is_new else self.server.cases(id_, STAKES[name], self.filters)
            for case in cases:
                if case["id"] not in self._passed and (fresh := self._still_open(case["id"])):
                    return Turn(fresh, f"{heading}. This group has {showing.reach(group)}")
        return None

    def _still_open(self, id_: str) -> Json | None:
        try:
            item = self.server.find(id_)
        except Refused as refusal:
            if refusal.code == "not_found":  # erased meanwhile
                return None
            raise
        if not is_conflict(item):
            return item if item["status"] == "open" else None
        # A conflict lapses once either side is gone.
        is_live = item["old"]["status"] == item["new"]["status"] == "active"
        return item if is_live and item["resolution"] == "open" else None
