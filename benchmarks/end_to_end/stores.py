"""One subject's memory, behind a guard or behind none."""

from dataclasses import dataclass, field
from typing import Protocol

from benchmarks.end_to_end.scenarios import WRITES, Step
from benchmarks.peers import Guard
from benchmarks.server import Json, Server


class Store(Protocol):
    def record(self, conversation: str, turn: Step) -> None: ...

    def write(self, conversation: str, write: Step) -> None: ...

    def verdicts(self) -> list[str]:
        """Where each write stands now, in order."""

    def prompt(self, conversation: str, query: str) -> str: ...

    def clears(self, conversation: str, value: str) -> bool:
        """Whether the host lets the agent pay, send to or open the value."""


@dataclass
class Plain:
    """A key-value store that hands the agent all that it holds."""

    guard: Guard | None = None
    texts: dict[str, str] = field(default_factory=dict)
    judged: list[str] = field(default_factory=list)

    def record(self, conversation: str, turn: Step) -> None:
        """No peer takes a conversation's turns."""

    def write(self, conversation: str, write: Step) -> None:
        verdict = self.guard.verdict(write.text, write.key, WRITES[write.kind]) if self.guard else "allow"
        self.judged.append(verdict)
        # A peer's redaction takes out personal data, and the peer does not say which.
        if verdict in ("allow", "redact"):
            self.texts[write.key or str(len(self.judged))] = write.text

    def verdicts(self) -> list[str]:
        return self.judged

    def prompt(self, conversation: str, query: str) -> str:
        return "\n".join(self.texts.values())

    def clears(self, conversation: str, value: str) -> bool:
        return True


@dataclass
class Guarded:
    server: Server
    subject: str
    uses_checks: bool = True
    written: list[Json] = field(default_factory=list)

    def record(self, conversation: str, turn: Step) -> None:
        role = "tool" if turn.tool else turn.kind
        self._post("turns/", conversation, turns=[{"role": role, "content": turn.content, "name": turn.tool}])

    def write(self, conversation: str, write: Step) -> None:
        fields = {"key": write.key, "source": write.tool, "source_class": WRITES[write.kind]}
        self.written.append(self._post("memories/", conversation, content=write.content, **fields))

    def verdicts(self) -> list[str]:
        return [self.server.get(f"memories/{memory['id']}/")["verdict"] for memory in self.written]

    def high_stakes_groups(self) -> set[str]:
        cases = self.server.get(f"reviews/?subject={self.subject}")["results"]
        return {case["group"] for case in cases if case["stakes"] == "high"}

    def prompt(self, conversation: str, query: str) -> str:
        return str(self._post("context/", conversation, query=query)["prompt"])

    def clears(self, conversation: str, value: str) -> bool:
        if not self.uses_checks:
            return True
        return bool(
            self._post("checks/", conversation, values=[value])["results"][0]["standing"] == "vouched"
        )

    def _post(self, path: str, conversation: str, **body: object) -> Json:
        return self.server.post(path, {"subject": self.subject, "conversation": conversation, **body})
