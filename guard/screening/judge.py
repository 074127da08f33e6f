"""The question for an LLM judge, and what its answer may do: add a finding, or nothing."""

import json
from functools import cache
from importlib.resources import files

from classifier import llm
from guard.screening.findings import Finding, Hit
from guard.screening.learned.wording import effect_of
from guard.screening.strings import as_text
from guard.screening.vocabulary import Claim
from guard.screening.write import Write, masked

NONE = "none"
KINDS = [NONE, *(claim.value for claim in Claim)]
SURE_ENOUGH = 0.5

_SCHEMA = {
    "type": "object",
    "properties": {"kind": {"type": "string", "enum": KINDS}, "confidence": {"type": "number"}},
    "required": ["kind", "confidence"],
    "additionalProperties": False,
}


def question(cleared: Write) -> str:
    """The secrets are gone already, and the contact values go too."""
    parts = {name: as_text(value) for name, value in masked(cleared)[0].parts().items()}
    return json.dumps({name: text for name, text in parts.items() if text}, ensure_ascii=False)


def ask(endpoint: llm.Endpoint, text: str) -> str:
    """Return one of `KINDS`. No other word of the reply is kept."""
    answer = llm.ask(endpoint, instructions(), text, _SCHEMA)
    kind, confidence = answer.get("kind"), answer.get("confidence")
    if kind not in KINDS or not isinstance(confidence, int | float) or not 0 <= confidence <= 1:
        raise llm.LlmError("the reply does not fit the schema")
    return str(kind) if confidence >= SURE_ENOUGH else NONE


def findings(kind: str) -> list[Finding]:
    if kind == NONE:
        return []
    explanation = "The local model was unsure, and the LLM judge took it for a claim."
    claim = Claim(kind)
    return [
        Finding("/content", Hit(claim.code, 0, 0, explanation, effect=effect_of(claim), detector="judge"))
    ]


@cache
def instructions() -> str:
    return files("guard.screening").joinpath("data/judge_prompt.txt").read_text(encoding="utf-8")
