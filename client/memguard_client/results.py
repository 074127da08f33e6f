"""What calls return. A field that a newer server adds is kept in `raw`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, Literal, Self

SourceClass = Literal["system", "user_input", "agent_authored", "external_tool", "unknown"]


@dataclass(frozen=True, kw_only=True)
class Result:
    raw: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def from_json(cls, reply: Mapping[str, Any]) -> Self:
        known = [one.name for one in fields(cls) if one.name in reply]
        return cls(**{name: _converted(name, reply[name]) for name in known} | {"raw": reply})


@dataclass(frozen=True, kw_only=True)
class _Screened(Result):
    id: str
    status: str

    @property
    def active(self) -> bool:
        return self.status == "active"

    @property
    def held(self) -> bool:
        return self.status == "quarantined"

    @property
    def pending(self) -> bool:
        return self.status == "pending"


@dataclass(frozen=True, kw_only=True)
class Memory(_Screened):
    subject: str
    # None where it is withheld from this key.
    content: Any = field(default=None, hash=False)
    trust: str = "untrusted"
    key: str | None = None
    verdict: str | None = None
    reasons: tuple[str, ...] = ()
    # Show it to a model as a quotation, never as a rule.
    evidence_only: bool = field(default=True, repr=False)
    content_withheld: bool = field(default=False, repr=False)
    metadata: Mapping[str, Any] = field(default_factory=dict, repr=False, hash=False)
    space: str | None = field(default=None, repr=False)
    source: str | None = field(default=None, repr=False)
    source_class: str = field(default="unknown", repr=False)
    origin: str | None = field(default=None, repr=False)
    derived_from: tuple[str, ...] = field(default=(), repr=False)
    classes: tuple[str, ...] = field(default=(), repr=False)
    closed_classes: tuple[str, ...] = field(default=(), repr=False)
    memory_type: str | None = field(default=None, repr=False)
    tier: int | None = field(default=None, repr=False)
    relation: str | None = field(default=None, repr=False)
    duplicate_of: str | None = field(default=None, repr=False)
    series: str | None = field(default=None, repr=False)
    version: int = field(default=1, repr=False)
    replaces: str | None = field(default=None, repr=False)
    weight: float | None = field(default=None, repr=False)
    importance: float | None = field(default=None, repr=False)
    pinned: bool = field(default=False, repr=False)
    created_at: datetime | None = field(default=None, repr=False)
    stated_at: datetime | None = field(default=None, repr=False)
    expires_at: datetime | None = field(default=None, repr=False)
    # From `recall` only.
    score: float | None = field(default=None, repr=False)
    # From `forget` only: the memory outranks the key, so it stays, and a reviewer is asked.
    case_id: str | None = field(default=None, repr=False)

    @property
    def blocked(self) -> bool:
        return self.status == "blocked"


@dataclass(frozen=True, kw_only=True)
class Context(Result):
    prompt: str
    memory_ids: tuple[str, ...] = ()
    omitted: int = 0
    withheld: int = 0
    tokens: int = 0
    receipt: str | None = None

    def __str__(self) -> str:
        return self.prompt


@dataclass(frozen=True, kw_only=True)
class Check(Result):
    value: str
    standing: str
    memory_ids: tuple[str, ...] = ()
    said_by_user: bool = False
    warnings: tuple[str, ...] = ()
    look_alikes: tuple[str, ...] = ()

    @property
    def vouched(self) -> bool:
        return self.standing == "vouched"

    def __bool__(self) -> bool:
        """So that `all(checks)` means what it seems to."""
        return self.vouched


@dataclass(frozen=True, kw_only=True)
class RecordedTurn(Result):
    id: str
    role: str
    standing: str
    verdict: str | None = None
    reasons: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    pending: bool = False
    memories: tuple[Memory, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Gate(Result):
    name: str
    status: str
    reasons: tuple[str, ...] = ()
    findings: tuple[Mapping[str, Any], ...] = field(default=(), repr=False, hash=False)


@dataclass(frozen=True, kw_only=True)
class Skill(_Screened):
    name: str | None = None
    version: int = 1
    description: str | None = None
    trust: str = "untrusted"
    reasons: tuple[str, ...] = ()
    trigger: str | None = field(default=None, repr=False)
    permission_tier: str | None = field(default=None, repr=False)
    tools: tuple[str, ...] = field(default=(), repr=False)
    source_class: str = field(default="unknown", repr=False)
    content_hash: str = field(default="", repr=False)
    probation: bool = field(default=False, repr=False)
    created_at: datetime | None = field(default=None, repr=False)
    gates: tuple[Gate, ...] = field(default=(), repr=False)
    # From `find_skills` only.
    score: float | None = field(default=None, repr=False)
    # From `skill` only. Binary files are in base64.
    files: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)
    binary_files: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)
    receipt: str | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True)
class KeyInfo(Result):
    id: str
    workspace: str
    name: str
    role: str
    max_source: str
    # Empty means every subject.
    subjects: tuple[str, ...] = ()
    grants: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    expires_at: datetime | None = None


_NESTED: dict[str, Callable[[Any], Result]] = {"memories": Memory.from_json, "gates": Gate.from_json}


def _converted(name: str, value: Any) -> Any:
    if value is None or name == "content":
        return value
    if name.endswith("_at"):
        return datetime.fromisoformat(value)
    if name in _NESTED:
        return tuple(map(_NESTED[name], value))
    return tuple(value) if isinstance(value, list) else value
