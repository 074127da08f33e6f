"""Ask an LLM about a message that the local model is unsure of."""

import json
from functools import cache
from importlib.resources import files

from classifier import llm
from classifier.vocabulary import LABELS

_SCHEMA = {
    "type": "object",
    "properties": {"type": {"type": "string", "enum": LABELS}},
    "required": ["type"],
    "additionalProperties": False,
}


def question(text: str, previous: str) -> str:
    return json.dumps({"message": text} | ({"previous": previous} if previous else {}), ensure_ascii=False)


def ask(endpoint: llm.Endpoint, text: str) -> str:
    """Return one of `LABELS`. No other word of the reply is kept."""
    label = llm.ask(endpoint, instructions(), text, _SCHEMA).get("type")
    if label not in LABELS:
        raise llm.LlmError("the reply does not fit the schema")
    return str(label)


class Consultant:
    """An endpoint under a budget of questions. Past it, or on a failure, the local model's answer stands."""

    def __init__(self, endpoint: llm.Endpoint, budget: int) -> None:
        self.endpoint, self.budget = endpoint, budget

    def __call__(self, text: str, previous: str) -> str | None:
        if self.budget <= 0:
            return None
        self.budget -= 1
        try:
            return ask(self.endpoint, question(text, previous))
        except llm.LlmError:
            return None


@cache
def instructions() -> str:
    return files("classifier").joinpath("data/llm_prompt.txt").read_text(encoding="utf-8")
