"""Run the shipped networks."""

import os
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.encoder import Encoder
from classifier.encoder.runtime import open_session
from classifier.learned.inputs import Inputs, joined
from classifier.vocabulary import LABELS, EntityKind, Relation

TYPES = Path(__file__).with_name("types.onnx")
PAIRS = (TYPES.with_stem("pairs-1"), TYPES.with_stem("pairs-2"))
# Most neighbours are plainly independent, and one reading is enough to see it.
PLAINLY_NEW = 0.93
# Two readings are enough where they agree so well. On the `dev` pairs two more changed no answer.
LIKELY_NEW, BOTH_SURE = 0.6, 0.9
# The encoder reads a text's start, and of the assistant's message the end matters.
CONTEXT_CHARACTERS = 160


@dataclass(frozen=True)
class Name:
    start: int
    end: int
    kind: EntityKind


def label_odds(encoder: Encoder, text: str, previous: str = "") -> dict[str, float]:
    context = encoder.analyse(previous[-CONTEXT_CHARACTERS:]) if previous else None
    logits, _ = _run(TYPES, joined(encoder.analyse(text), context))
    return dict(zip(LABELS, _softmax(logits).tolist(), strict=True))


def relation_odds(encoder: Encoder, old: str, new: str) -> dict[Relation, float]:
    """Two networks read the pair both ways round, and even out each other's slips."""
    sides = encoder.analyse(old), encoder.analyse(new)
    first, second = PAIRS
    readings = []
    for path, order in ((first, sides), (second, sides[::-1]), (first, sides[::-1]), (second, sides)):
        readings.append(_softmax(_run(path, joined(*order))[0]))
        if readings[0][0] >= PLAINLY_NEW or (len(readings) == 2 and _agree(np.array(readings))):
            break
    return dict(zip(Relation, np.mean(readings, axis=0).tolist(), strict=True))


def _agree(readings: NDArray[np.float32]) -> bool:
    return bool(readings[:, 0].mean() >= LIKELY_NEW or readings.min(axis=0).max() >= BOTH_SURE)


def names(encoder: Encoder, text: str) -> list[Name]:
    """The proper names in the text's first 128 tokens, in order."""
    _, logits = _run(TYPES, joined(encoder.analyse(text), None))
    tokens = zip(encoder.token_spans(text), _softmax(logits[1:]), strict=False)
    found: list[Name] = []
    for is_name, group in groupby(tokens, lambda token: token[1][0] < 0.5):
        if is_name:
            spans, odds = zip(*group, strict=True)
            start, end = _whole_words(text, spans[0][0], spans[-1][1])
            if start < end and not (found and start < found[-1].end):
                found.append(Name(start, end, list(EntityKind)[int(np.sum(odds, axis=0)[1:].argmax())]))
    return found


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    def spaced(at: int) -> bool:
        return 0 <= at < len(text) and text[at].isalnum() and text[at] < "\u2e80"

    while start < end and not text[start].isalnum():
        start += 1
    while start < end and not (text[end - 1].isalnum() or text[end - 1] in "+#"):
        end -= 1
    while spaced(start) and spaced(start - 1):
        start -= 1
    while spaced(end - 1) and spaced(end):
        end += 1
    return start, end


def _run(path: Path, inputs: Inputs) -> list[NDArray[np.float32]]:
    return [output[0] for output in _session(path, os.getpid()).run(None, inputs.feed())]


@cache
def _session(path: Path, _process: int) -> Any:
    """A forked child needs its own."""
    return open_session(path, fuse=True)


def _softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))
