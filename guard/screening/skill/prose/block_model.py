"""Report the code blocks that are foreign to their skill. One that reads as harmful has less leeway."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from classifier.encoder import Encoder
from classifier.learned import ngrams
from guard.screening.learned import weights
from guard.screening.learned.network import Array, Tensors
from guard.screening.skill.pieces import Piece
from guard.screening.skill.prose import belonging, scoring
from guard.screening.skill.prose.blocks import Block, blocks
from guard.screening.skill.remarks import Remark, Severity

SHIPPED = Path(__file__).with_name("blocks.safetensors")
# Parts of blocks, of at most 128 tokens each.
MOST_BLOCKS = 300

_FOREIGN = ("prose.foreign_code", "This code has little to do with the rest of the skill.")
_UNREAD = ("prose.unread", "The skill has too many code blocks. The first that was left is here.")


def remarks(pieces: Sequence[Piece], around: belonging.Skill, encoder: Encoder) -> list[Remark]:
    model = weights.load(SHIPPED)
    distinct: dict[str, Block] = {}
    for block in blocks(pieces):
        distinct.setdefault(block.text, block)
        if len(distinct) > MOST_BLOCKS:
            return [_remark(block, *_UNREAD)]
    found: dict[range, Remark] = {}
    for block in distinct.values():
        states = encoder.token_states(block.text, scoring.LAYERS)
        fit = belonging.fit(around, block, scoring.topic(states))
        wordings = wording(model.ngrams, model.network, block.text, states)
        if fit is not None and verdict(model.network, wordings, fit) > model.settings.threshold:
            found.setdefault(block.own, _remark(block, *_FOREIGN))
    return list(found.values())


def meaning(states: NDArray[np.floating]) -> Array:
    means: Array = states.mean(axis=1, dtype=np.float32).ravel()
    return means


def wording(cheap: Array, tensors: Tensors, text: str, states: NDArray[np.floating]) -> Array:
    """Return two logits that a block, read alone, is harmful: from its n-grams and from its meaning."""
    logits = [ngrams.grams([text]).scores(cheap)[0], _linear(tensors["meaning"], meaning(states))]
    return np.array(logits, np.float32)


def verdict(tensors: Tensors, wordings: Array, fit: Array) -> float:
    return _linear(tensors["verdict"], np.concatenate([wordings, fit]))


def _linear(model: Array, inputs: Array) -> float:
    return float(inputs @ model[:-1] + model[-1])


def _remark(block: Block, code: str, explanation: str) -> Remark:
    return Remark(code, Severity.REVIEW, explanation, block.place.file, block.place.line)
