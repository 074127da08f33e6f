"""What the prompt and the one-line actions both need to word a decision."""

from typing import Any

from guard.errors import Refusal
from guard.screening.json_input import parse_json
from memguard_site.review.server import Json, Refused

_ACTIONS = {"approved": "approve", "kept": "keep"}


def edited(case: Json, text: str) -> Any:
    """Text stays text, and JSON stays JSON."""
    if isinstance(case["memory"]["content"], str | None):
        return text
    try:
        return parse_json(text.encode(errors="replace"))
    except Refusal as error:
        raise Refused("not_json", f"This write is JSON, so its edit must be too. {error}") from None


def seconding(case: Json) -> tuple[str, Json]:
    """The action and the body that repeat the first of two approvals."""
    if not (signature := case["signature"]):
        raise Refused("not_signed", "Nobody has signed this case.")
    return _ACTIONS[signature["ruling"]], {} if signature["content"] is None else {
        "content": signature["content"]
    }
