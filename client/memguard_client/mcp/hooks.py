"""The Claude Code hooks: record the conversation, and load the context block.

A hook never fails and never blocks the host. What it could not record leaves a gap, which counts as
untrusted content. Nothing is kept on disk to be sent later, since only the server can remove secrets.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from memguard_client import MemGuard, NotFound
from memguard_client.mcp import payloads
from memguard_client.mcp.payloads import Payload, Turn
from memguard_client.mcp.profile import Profile
from memguard_client.mcp.sessions import GAP_TURN, Session, Sessions, erase

MAX_PAYLOAD_BYTES = 64 * 2**20
MAX_QUERY_LENGTH = 2000
REQUEST_SECONDS = 5
# For the memories of a prompt. A turn is safely stored even if the wait runs out.
WAIT_SECONDS = 2

_LOADING = ("SessionStart", "UserPromptSubmit")
_RESULTS = ("PostToolUse", "PostToolUseFailure")


def answer(profile: Profile, raw: bytes, host: int) -> dict[str, Any]:
    """What to print for one event. `host` is the id of the host's process."""
    try:
        return _answer(profile, *payloads.parse(raw), host)
    except Exception as error:
        return _warning(f"{type(error).__name__}: {error}")


def _answer(profile: Profile, payload: Payload, whole: bool, host: int) -> dict[str, Any]:
    sessions, session_id = Sessions(profile.folder), payload.get("session_id")
    event = payload.get("hook_event_name")
    if not (session_id and isinstance(session_id, str)):
        sessions.add_gap_to_all()
        return _warning("The hook's input names no session.")
    session = sessions.named(session_id)
    unseen_past = not session.known and _has_a_past(payload)
    session.open(host)
    if unseen_past:
        session.add_gap()
    if not (whole and isinstance(event, str)):
        session.add_gap()
        return _warning("The hook's input could not be read.")
    if event in ("PreToolUse", *_RESULTS) and (tool := payloads.own_tool(payload)):
        # The server's receipts already say what these calls handed out, and how far it is trusted.
        if event == "PreToolUse":
            session.announce(tool, payload.get("tool_input") or {}, payload.get("tool_use_id"))
        else:
            session.drop_calls(payload.get("tool_use_id"))
        return {}
    if event == "SessionStart":
        sessions.prune()
    elif event == "UserPromptSubmit":
        # A call that the user refused has no result to take its mark away.
        session.drop_calls()
    elif event == "SessionEnd":
        session.close()
    elif event not in (*_RESULTS, "Stop"):
        return {}
    return _exchange(profile, session, payload)


def _exchange(profile: Profile, session: Session, payload: Payload) -> dict[str, Any]:
    event, gaps, turns = payload["hook_event_name"], session.gaps(), payloads.turns_of(payload)
    # Marked first, so that it also stands if the host kills this process.
    marks = [*gaps, session.add_gap()] if turns else gaps
    access = profile.load("hooks")
    where = {"subject": access.subject, "conversation": session.conversation}
    with MemGuard(access.url, access.key, timeout=REQUEST_SECONDS, retries=0) as guard:
        if marks:
            body = where | {"turns": [GAP_TURN, *turns] if gaps else turns}
            guard.request("POST", "turns/", json=body, wait=WAIT_SECONDS if event in _LOADING else 0)
            erase(marks)
        if event == "SessionEnd":
            # A session in which nothing was said is no conversation.
            with suppress(NotFound):
                guard.request("POST", "conversations/close/", json=where, wait=0)
        if event not in _LOADING:
            return {}
        block = guard.request("POST", "context/", json=where | _query(turns))
    if not block["memory_ids"]:
        return {}
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": block["prompt"]}}


def _query(turns: list[Turn]) -> dict[str, str]:
    said = [turn["content"].strip() for turn in turns if turn["role"] == "user"]
    return {"query": said[0][:MAX_QUERY_LENGTH]} if said else {}


def _has_a_past(payload: Payload) -> bool:
    """Whether a session that is new to the hooks was forked, or ran without them."""
    if payload.get("hook_event_name") == "SessionStart":
        return payload.get("source", "startup") not in ("startup", "clear")
    with suppress(OSError, ValueError, KeyError, TypeError):
        transcript = Path(payload["transcript_path"])
        return transcript.is_file() and transcript.stat().st_size > 0
    return False


def _warning(cause: str) -> dict[str, Any]:
    return {
        "systemMessage": "MemGuard could not record this step or load memories. What it missed counts as "
        f"untrusted content. {cause[:300]}"
    }
