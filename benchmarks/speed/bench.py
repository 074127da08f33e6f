"""What every row works with: a running server, fresh texts, and new workspaces."""

import uuid
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from benchmarks.speed.link import Link
from benchmarks.speed.results import Series
from benchmarks.speed.stack import Stack
from benchmarks.speed.texts import Texts
from guard.screening.vocabulary import SourceClass
from guard.workspaces import keys, tenants
from guard.workspaces.access import Caller
from guard.workspaces.models import Role, Workspace


class Tenant:
    """A new workspace, with an agent's key and an admin's."""

    def __init__(self, port: int, name: str = "") -> None:
        self.port = port
        self.workspace: Workspace = tenants.create(name or f"bench-{uuid.uuid4().hex[:8]}")
        self.operator = Caller.operator(self.workspace)
        self.key_id, self.secret = self.key("agent")
        self.agent = self.link()
        self.admin = Link(port, self.key("admin", Role.ADMIN)[1])

    def key(self, name: str, role: Role = Role.AGENT) -> tuple[uuid.UUID, str]:
        request = keys.KeyRequest(name, SourceClass.SYSTEM, role, rate_per_minute=keys.MAX_RATE_PER_MINUTE)
        key, secret = keys.create(self.operator, request)
        return key.id, secret

    def link(self, key: str = "", **headers: str) -> Link:
        return Link(self.port, key or self.secret, **headers)

    def close(self) -> None:
        self.agent.close()
        self.admin.close()


@dataclass
class Bench:
    stack: Stack
    scale: float
    minutes: float
    python312: str | None
    texts: Texts = field(default_factory=Texts)
    # What one row loaded and others use.
    kept: dict[str, Any] = field(default_factory=dict)

    def sized(self, full: int, least: int = 1) -> int:
        return max(round(full * self.scale), least)

    def tenant(self) -> Tenant:
        return Tenant(self.stack.port)

    def floor(self, series: Series, text: str) -> None:
        reply = self._floor.post("floor/", content=text)
        series.add(reply.ms, reply.outcomes)

    @cached_property
    def _floor(self) -> Link:
        return Link(self.stack.floor_port)

    def warm_up(self) -> None:
        """Models load at their first use, in each process."""
        tenant = self.tenant()
        for number in range(30):
            subject, turns = f"s{number % 3}", [{"role": "user", "content": self.texts.take("memorable")}]
            self.floor(Series(), self.texts.query())
            tenant.agent.post("memories/", subject=subject, **self.texts.note())
            tenant.agent.post("turns/", subject=subject, conversation="c", turns=turns)
            tenant.agent.post("recall/", subject=subject, query=self.texts.query())
            tenant.agent.post("screen/", items=[self.texts.note()])
