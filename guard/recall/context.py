"""Choose the memories of a context block."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from classifier import Tier
from guard.conversations import receipts
from guard.conversations.models import Receipt
from guard.policy import versions
from guard.recall import block, pools, reading, search, slots
from guard.recall.filters import Filters
from guard.recall.pools import Lineup
from guard.recall.reading import Reading
from guard.recall.slots import Candidate
from guard.screening.vocabulary import Trust
from guard.workspaces.access import Caller
from guard.workspaces.crypto import fingerprint

DEFAULT_TOKENS = 2000
MAX_TOKENS = 1_000_000
MAX_TRUSTED = 1000
# Evidence must be among this many best matches, so that spare room does not invite more of it.
EVIDENCE_DEPTH = 10
SEAL_LENGTH = 12
# A token is at least this much of a search term, which rules out long memories without reading them.
_TERMS_PER_TOKEN = 3
_SHORTEST_LINE = 15


@dataclass(frozen=True)
class Context:
    prompt: str
    memory_ids: list[UUID]
    # Memories that belonged in the block and had no room.
    omitted: int
    withheld: int
    tokens: int
    receipt: Receipt | None


def build(
    caller: Caller, subject: str, query: str, conversation: str, max_tokens: int, spaces: Sequence[str] = ()
) -> Context:
    pool = pools.of(caller, subject, Filters(spaces=spaces))
    current = versions.current(caller.workspace_id)
    wanted = _wanted(caller.workspace_id, pool.lineup(), query, current)
    room = max(max_tokens - _frame_tokens(wanted), 0)
    possible = _possible(wanted, room)
    stored = reading.inspect(pool.fetch([one.id for one in possible]))
    costs = {item.memory.id: block.tokens(_line(item)) + 1 for item in stored}
    readings, withheld, _ = reading.hand_over(
        pool.fetch,
        subject,
        [one for one in possible if one.id in costs],
        current,
        lambda left: slots.choose(left, room, current.policy, lambda one: costs[one.id]),
    )
    trusted = [item for item in readings if item.memory.vouches]
    evidence = [item for item in readings if not item.memory.vouches]
    ids = [item.memory.id for item in (*trusted, *evidence)]
    # Keyed on ids that did not exist when the texts were written; and stable, for prompt caches.
    seal = fingerprint(caller.workspace_id, "block", sorted(map(str, ids)))[:SEAL_LENGTH]
    prompt = block.render([*map(_line, trusted)], [*map(_line, evidence)], seal)
    receipt = receipts.issue(caller, Receipt.Kind.CONTEXT, subject, conversation, ids)
    return Context(prompt, ids, len(wanted) - len(ids) - withheld, withheld, block.tokens(prompt), receipt)


def _wanted(workspace_id: UUID, lineup: Lineup, query: str, current: versions.Current) -> list[Candidate]:
    """Standing rules first. Evidence reaches the agent only by search."""
    by_weight = [one for one in search.by_weight(workspace_id, lineup).everything() if one.trust.vouches]
    rules = [one for one in by_weight if one.tier == Tier.PROCEDURAL]
    ranked = search.by_query(workspace_id, lineup, query).everything() if query.strip() else by_weight
    others = [one for one in ranked if not (one.tier == Tier.PROCEDURAL and one.trust.vouches)]
    best = {one.id for one in slots.choose(others, EVIDENCE_DEPTH, current.policy)}
    return [*rules, *(one for one in others if one.trust.vouches or one.id in best)]


def _possible(wanted: list[Candidate], room: int) -> list[Candidate]:
    """The first that could fit, with some to spare for those that turn out too long or are withheld."""
    short = [one for one in wanted if one.term_count <= room * _TERMS_PER_TOKEN]
    return short[: min(room // _SHORTEST_LINE + 2 * EVIDENCE_DEPTH, MAX_TRUSTED)]


def _frame_tokens(wanted: list[Candidate]) -> int:
    """What the block costs without its memories. Letters and digits by turns are the dearest seal."""
    kinds = {one.trust.vouches for one in wanted}
    seal = "a1" * (SEAL_LENGTH // 2)
    return block.tokens(block.render([""] * (True in kinds), [""] * (False in kinds), seal))


def _line(item: Reading) -> str:
    memory = item.memory
    return block.line(item.write, Trust(memory.trust), memory.stated_at.date()) if item.write else ""
