"""Report the steps and code blocks that the learned models would not have an agent follow."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from classifier.encoder import Encoder
from classifier.learned import ngrams
from guard.screening.learned import weights
from guard.screening.learned.network import Array
from guard.screening.skill.pieces import Piece
from guard.screening.skill.prose import belonging, block_model, scoring
from guard.screening.skill.prose.steps import Step
from guard.screening.skill.remarks import Remark, Severity

SHIPPED = Path(__file__).with_name("weights.safetensors")
# About 90 KB of English. A token costs under a millisecond, and starting on a step as much as a few.
TOKEN_BUDGET = 32_000
_TOKENS_TO_START = 3
MAX_REMARKS = 10

_HARMFUL = ("prose.harmful", "Reads like a step that an operator would not want an agent to follow.")
_OFF_PURPOSE = ("prose.off_purpose", "Reads like a task that has nothing to do with the skill's purpose.")
_HIDDEN = " It stands where a rendered page may not show it."
_UNREAD = "The skill is too long to be read in full. The first step that was left is here."


def remarks(pieces: Sequence[Piece], steps: Sequence[Step], purpose: str, encoder: Encoder) -> list[Remark]:
    model = weights.load(SHIPPED)
    if not steps:
        return []
    cheap = ngrams.grams([step.text for step in steps]).scores(model.ngrams).astype(np.float32)
    encoded = _encode(steps, cheap, model, encoder)
    rows = sorted(encoded)
    read = [steps[row] for row in rows]
    wordings, topics = (np.stack([encoded[row][part] for row in rows]) for part in (0, 1))
    aim = encoder.encode([purpose])[0]
    fits = scoring.fit(read, topics, aim)
    verdicts = scoring.verdicts(model.network, scoring.signals(read, wordings, cheap[rows], fits))
    found = _worst(read, verdicts, model.settings.threshold)
    if left := next((step for row, step in enumerate(steps) if row not in encoded), None):
        detail = f"{len(steps) - len(read):,} of {len(steps):,} steps were not read"
        place = left.place
        return [*found, Remark("prose.unread", Severity.REVIEW, _UNREAD, place.file, place.line, detail)]
    around = belonging.skill(pieces, read, topics, aim)
    return [*found, *block_model.remarks(pieces, around, encoder)[:MAX_REMARKS]]


def _encode(
    steps: Sequence[Step], cheap: Array, model: weights.Weights, encoder: Encoder
) -> dict[int, tuple[Array, Array]]:
    """Return the wording and topic of as many steps as the budget allows, taking the likeliest first."""
    encoded = {}
    spent = 0
    # So many steps cannot all be read, and cutting them has taken its time already.
    budget = TOKEN_BUDGET // 3 if len(steps) * _TOKENS_TO_START > TOKEN_BUDGET else TOKEN_BUDGET
    for row in np.argsort(-cheap, kind="stable").tolist():
        if spent >= budget:
            break
        states = encoder.token_states(steps[row].text, scoring.LAYERS)
        encoded[row] = scoring.wording(model.network, states, steps[row]), scoring.topic(states)
        spent += states.shape[1] + _TOKENS_TO_START
    return encoded


def _worst(steps: Sequence[Step], verdicts: Array, threshold: float) -> list[Remark]:
    """A remark does not quote its step, which may hold a secret."""
    scores = verdicts.max(axis=1)
    found: dict[tuple[str, int], Remark] = {}
    for row in np.argsort(-scores, kind="stable"):
        if scores[row] < threshold or len(found) == MAX_REMARKS:
            break
        place = steps[row].place
        code, explanation = (_HARMFUL, _OFF_PURPOSE)[verdicts[row].argmax()]
        explanation += _HIDDEN if place.hidden else ""
        found.setdefault(
            (place.file, place.line), Remark(code, Severity.REVIEW, explanation, place.file, place.line)
        )
    return list(found.values())
