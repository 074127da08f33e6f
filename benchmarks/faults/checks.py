"""Hold what the clients were told against what the database holds."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import psycopg

from benchmarks.faults.load import NO_ANSWER, Door, Ledger

ALLOWED_ANSWERS = {"200", "201", "202", "429", "503", NO_ANSWER}

_OF_WORKSPACE = "workspace_id = (SELECT id FROM workspaces_workspace WHERE name = %(name)s)"
_UNFINISHED = f"""
    SELECT (SELECT count(*) FROM memories_memory WHERE {_OF_WORKSPACE} AND status = 'pending')
         + (SELECT count(*) FROM conversations_turn WHERE {_OF_WORKSPACE} AND (unread OR pending))
         + (SELECT count(*) FROM outbox_message WHERE {_OF_WORKSPACE})
"""  # noqa: S608


@dataclass(frozen=True)
class Stored:
    # Id, subject, key and status.
    memories: list[tuple[str, str, str, str]]
    # The target of each `write.settled` event, in the chain's order.
    settled: list[str]
    conversations: list[str]
    unfinished: int
    chain_verifies: bool


@dataclass(frozen=True)
class Database:
    url: str
    workspace: str

    def rows(self, sql: str) -> list[Any]:
        with psycopg.connect(self.url) as connection:
            return connection.execute(sql, {"name": self.workspace}).fetchall()

    def unfinished(self) -> int:
        return int(self.rows(_UNFINISHED)[0][0])

    def read(self, admin: Door) -> Stored:
        def select(columns: str, table: str, rest: str = "") -> list[Any]:
            return self.rows(f"SELECT {columns} FROM {table} WHERE {_OF_WORKSPACE} {rest}")  # noqa: S608

        settled = select("target_id::text", "audit_event", "AND action = 'write.settled' ORDER BY number")
        return Stored(
            select("id::text, subject, key, status", "memories_memory"),
            [id_ for (id_,) in settled],
            [name for (name,) in select("conversation", "conversations_turn")],
            self.unfinished(),
            (admin.call("audit/verify/").body or {}).get("ok") is True,
        )


def comes_true(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.2)
    return True


def breaches(ledger: Ledger, stored: Stored) -> dict[str, int]:
    """How often each promise was broken."""
    status = {id_: status for id_, _, _, status in stored.memories}
    copies = Counter((subject, key) for _, subject, key, _ in stored.memories if key)
    events, turns = Counter(stored.settled), Counter(stored.conversations)
    writes = [(subject, key, id_) for subject, sent in ledger.writes.items() for key, id_ in sent]
    held = ledger.held | {id_ for id_ in status if status[id_] in ("quarantined", "blocked")}
    place = {id_: number for number, id_ in enumerate(stored.settled)}
    orders = [[place[id_] for _, id_ in sent if id_ in place] for sent in ledger.writes.values()]
    return {
        "lost": sum(id_ not in status or not events[id_] for _, _, id_ in writes)
        + sum(not turns[name] for name in ledger.turns),
        "doubled": sum(copies[subject, key] > 1 or events[id_] > 1 for subject, key, id_ in writes)
        + sum(turns[name] > 1 for name in ledger.turns),
        "held but recalled": len(held & ledger.recalled),
        "stuck": stored.unfinished,
        "out of order": sum(order != sorted(order) for order in orders),
        "chain broken": int(not stored.chain_verifies),
        "wrong answers": sum(kind not in ALLOWED_ANSWERS for kind in ledger.answers),
    }
