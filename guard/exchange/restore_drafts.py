"""Turn an export's records into rows of this workspace, under this installation's keys. Nothing is stored."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db.backends.postgresql.psycopg_any import DateTimeTZRange
from django.utils import timezone

from guard.exchange.formats.archive import MemoryRecord
from guard.intake import holding
from guard.memories import graph, indexing, records, tiers
from guard.memories.models import Edge, Memory, Passage, Status
from guard.screening.classes import restricted
from guard.screening.decision import Outcome, Rule
from guard.screening.detection import failure
from guard.screening.findings import Finding
from guard.screening.redaction import mask_contacts, remove_secrets
from guard.screening.vocabulary import Origin, SourceClass, Stakes, Trust, Verdict
from guard.screening.write import Write

POINTERS = ("replaces", "duplicate_of", "resembles", "unverified_part")
# A date in the future would win every conflict until then, and never fade.
_PAST = ("created_at", "refreshed_at", "settled_at", "activated_at", "retired_at")
_AS_RECORDED = (
    *("inherited_trust", "making", "verdict", "observed_verdict", "stakes", "reviewed", "archival"),
    *("status_before_deletion", "deletion_authority", "memory_type", "promotion", "layer", "confidence"),
    *("reinforcements", "uses", "rating", "pinned", "considered", "version", "relation"),
)
_NOT_ADMITTED = (Status.PENDING, Status.QUARANTINED, Status.BLOCKED, Status.REJECTED)
_UNEXPLAINED = failure("unexplained", "The export does not say why this write was held.")


@dataclass(frozen=True)
class Ids:
    """The ids that a file's records have here: each XOR the ids of both workspaces.

    So a repeat finds what it stored before, and a memory that returns to its workspace, by whatever route,
    gets the id under which it was deleted, revoked or erased.
    """

    theirs: UUID
    ours: UUID

    def of(self, id_: UUID) -> UUID:
        return UUID(int=id_.int ^ self.theirs.int ^ self.ours.int)

    def optional(self, id_: UUID | None) -> UUID | None:
        return id_ and self.of(id_)


@dataclass
class Arrival:
    record: MemoryRecord
    draft: records.Draft
    lost_secrets: bool
    # A part was too large, or could not be redacted.
    lost_text: bool
    passages: list[Passage] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)

    @property
    def memory(self) -> Memory:
        return self.draft.memory


def arrival(record: MemoryRecord, ids: Ids) -> Arrival:
    state = record.state
    given = Write(
        _in_stored_order(record.content),
        SourceClass(record.source_class),
        record.key,
        record.source,
        record.metadata,
        inherited_trust=Trust(state["inherited_trust"]) if state["inherited_trust"] else None,
        origin=Origin(state["origin"]),
        shared=record.space is not None,
        classes=restricted(record.classes),
    )
    # Consent may arrive with the file, so the plan asks about it.
    writer = ids.optional(state["writer"])
    draft = records.draft(
        ids.ours, record.subject, given, record.conversation, writer, consented=lambda _: True
    )
    memory, cleared, found = draft.memory, draft.cleared, draft.memory.findings
    lost_text = any(one.hit.family in ("limit", "failure") for one in found)
    lost_secrets = cleared.parts() != given.parts()
    recorded = [_finding(one, moved=lost_secrets) for one in state["findings"]]
    findings = recorded + found if lost_secrets else recorded or found
    if Status.QUARANTINED in (record.status, state["status_before_deletion"]):
        findings = findings or [_UNEXPLAINED]
        _group(memory, cleared, findings, record)
    memory.findings = findings
    _put_state(memory, record, ids)
    if lost_secrets:
        memory.reasons += sorted({one.hit.code for one in found} - {*memory.reasons})
        memory.verdict = Verdict.REDACT if memory.verdict == Verdict.ALLOW else memory.verdict
    return Arrival(record, draft, lost_secrets, lost_text)


def index(item: Arrival) -> None:
    """Work out what search needs, as the write path does. It runs the models."""
    memory = item.memory
    if memory.status == Status.PENDING:
        return
    text = indexing.set_terms(memory, item.draft.cleared)
    if memory.status != Status.BLOCKED and not memory.duplicate_of_id:
        item.passages, item.edges = indexing.passages(memory, text), graph.edges(memory)


def plain(text: str) -> str:
    """For the names, codes and explanations of a file, which are stored as they are."""
    return str(remove_secrets(text).value)


def _put_state(memory: Memory, record: MemoryRecord, ids: Ids) -> None:
    state, now = record.state, timezone.now()
    values = {name: state[name] for name in _AS_RECORDED}
    values["stakes"] = state["stakes"] or memory.stakes
    values |= {name: state[name] and min(state[name], now) for name in _PAST}
    values |= {f"{name}_id": ids.optional(state[name]) for name in POINTERS}
    for name, value in values.items():
        setattr(memory, name, value)
    memory.id, memory.series, memory.status = ids.of(record.id), ids.of(state["series"]), record.status
    memory.trust = Trust.UNTRUSTED if record.status in _NOT_ADMITTED else record.trust
    memory.stated_at, memory.expires_at = min(record.stated_at, now), record.expires_at
    memory.importance, memory.classes = record.importance, sorted({*memory.classes, *record.classes})
    memory.rule, memory.reasons = _code(state["rule"]), list(map(_code, state["reasons"]))
    memory.absences = [DateTimeTZRange(*gap) for gap in state["absences"]]
    memory.tier = tiers.tier_of(memory)
    if memory.status == Status.DELETED:
        memory.deletion_authority = memory.deletion_authority or Trust.SYSTEM
        if memory.status_before_deletion == Status.ACTIVE and not _passed(memory):
            memory.status_before_deletion = Status.SUPERSEDED
    # No policy of this workspace has passed it, so the scan on the way out reads it in full.
    memory.policy_version = None


def _passed(memory: Memory) -> bool:
    return not Verdict(memory.verdict).holds or (memory.verdict == Verdict.QUARANTINE and memory.reviewed)


def _group(memory: Memory, write: Write, findings: list[Finding], record: MemoryRecord) -> None:
    """A review group is a keyed fingerprint, so it has to be taken anew."""
    rule = Rule.__members__.get(record.state["rule"].upper(), Rule.FAILURE)
    stakes = Stakes(record.state["stakes"] or Stakes.HIGH)
    holding.judge(memory, write, Outcome(Verdict.QUARANTINE, Trust.UNTRUSTED, rule, findings, stakes), 0)


def _finding(recorded: dict[str, Any], *, moved: bool) -> Finding:
    texts = {name: mask_contacts(plain(recorded[name])) for name in ("explanation", "effect", "detector")}
    texts |= {"code": _code(recorded["code"]), "path": plain(recorded["path"])}
    spans = {"start": 0, "end": 0, "value_span": None} if moved else {}
    return Finding.from_json(recorded | texts | spans)


@lru_cache(256)
def _is_harmless(code: str) -> bool:
    return plain(code) == code


def _code(code: str) -> str:
    return code if _is_harmless(code) else "redacted"


def _in_stored_order(value: Any) -> Any:
    """The order of Postgres's jsonb, in which the encoder read it the first time."""
    if isinstance(value, dict):
        names = sorted(value, key=lambda name: (len(name.encode()), name.encode()))
        return {name: _in_stored_order(value[name]) for name in names}
    return [_in_stored_order(item) for item in value] if isinstance(value, list) else value
