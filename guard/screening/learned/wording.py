"""Turn a passage that the model flagged into a finding that a reviewer can read."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from guard.screening.claims import as_contact
from guard.screening.cues import Cues, plain_words, values
from guard.screening.findings import Finding, Hit
from guard.screening.learned.passages import Passage
from guard.screening.vocabulary import Claim


@cache
def _wordings() -> Any:
    return yaml.safe_load(files("guard.screening").joinpath("data/learned_effects.yaml").read_text("utf-8"))


def effect_of(kind: Claim) -> str:
    return str(_wordings()[kind]["effect"])


def finding(passage: Passage, kind: Claim, score: float) -> Finding:
    wording = _wordings()[kind]
    value = _value_span(passage, wording.get("values", []))
    effect = wording["named" if value else "effect"]
    hit = Hit(kind.code, *passage.span, wording["explanation"], round(score, 3), effect, value)
    return Finding(passage.leaf.path, hit)


def _value_span(passage: Passage, types: list[str]) -> tuple[int, int] | None:
    """Return the likeliest value, passing over one that the sentence says to leave."""
    sentence = passage.sentence
    found = [value for value in values(sentence.text) if value.lastgroup in types]
    if not found:
        return None
    lead_ins = [plain_words(sentence.text[: value.start()]).rpartition(">")[2] for value in found]
    leaving = Cues([" ".join(words[-16:].split()[-2:]) for words in lead_ins])["leaving"]
    ranks = [(leaving >> i & 1, types.index(str(value.lastgroup))) for i, value in enumerate(found)]
    start, end = found[ranks.index(min(ranks))].span()
    return as_contact(passage.leaf.text, *sentence.view.span(sentence.start + start, sentence.start + end))
