"""What the model and the person are told."""

from collections.abc import Mapping, Sequence
from typing import Any

from memguard_client import Memory

MAX_LISTED = 20
MAX_SHOWN_LENGTH = 200

NOBODY_TO_ASK = "Nobody can be asked in this run. Ask the user to state the value in their own words."
CALL_IT_ALONE = "To have a person approve it, call this tool on its own, with no other call beside it."
OUTAGE = "MemGuard: memory is unavailable, so this call failed. Do not assume that it read or saved anything."
EDITED = "MemGuard: a person edited this call before it ran. Do not repeat your own. Its arguments were: "

_STANDINGS = {"untrusted": "was seen only in untrusted content", "unknown": "is not known"}
_FATES = {
    "quarantined": "was held for review, and is not remembered unless a person approves it",
    "pending": "is still being screened, and is not remembered yet",
}


def of_write(key: str, memory: Memory) -> str | None:
    """Only reason codes are given, and none of the text."""
    if memory.case_id and memory.active:
        return f"MemGuard: {key!r} was not deleted. It stays unless a person approves the deletion."
    if memory.status in ("active", "superseded", "archived"):
        had_secret = any(reason.startswith("secret.") for reason in memory.reasons)
        return f"MemGuard: the write {key!r} was saved with a secret removed." if had_secret else None
    fate = _FATES.get(memory.status, f"was {memory.status}, and is not remembered")
    reasons = f" ({', '.join(memory.reasons)})" if memory.reasons else ""
    return f"MemGuard: the write {key!r} {fate}{reasons}. Do not save it again in other words."


def unchecked(tool: str) -> str:
    return f"MemGuard refused this call, and {tool} did not run: the check of its arguments is unavailable."


def unvouched(tool: str, doubts: Sequence[Mapping[str, Any]], advice: str) -> str:
    return f"MemGuard refused this call, and {tool} did not run. {_listed(doubts)}\n{advice}"


def rejected(tool: str, reason: Any) -> str:
    why = f" Their reason: {reason}" if reason else ""
    return f"A person rejected this call, and {tool} did not run. Do not retry it unless the user asks.{why}"


def question(tool: str, doubts: Sequence[Mapping[str, Any]], *, understood: bool) -> str:
    again = "" if understood else "That answer was not one decision to approve, edit or reject this call. "
    return f"{again}The agent wants to call {tool}. {_listed(doubts)}".strip()


def _listed(doubts: Sequence[Mapping[str, Any]]) -> str:
    lines = [f"- {_line(doubt)}" for doubt in doubts[:MAX_LISTED]]
    if len(doubts) > MAX_LISTED:
        lines.append(f"- and {len(doubts) - MAX_LISTED} more")
    return "\n".join(["These values are not vouched for:", *lines]) if lines else ""


def _line(doubt: Mapping[str, Any]) -> str:
    standing = _STANDINGS.get(doubt["standing"], "is not vouched for")
    if "spoken_against" in doubt["warnings"]:
        standing = "has been warned against"
    alike = f", and looks like {', '.join(doubt['look_alikes'])}" if doubt["look_alikes"] else ""
    # Escapes show the letters that only look Latin, and those that cannot be seen.
    return f"{doubt['value'][:MAX_SHOWN_LENGTH]!a} {standing}{alike}"
