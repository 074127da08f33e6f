"""Fit the model of code blocks. Its verdict learns from scores that were given to text new to the scorer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from guard.screening.learned.network import Array
from guard.screening.learned.scoring import Settings
from guard.screening.learned.weights import Weights
from guard.screening.skill.prose import block_model, scoring
from guard.screening.skill.prose.blocks import sentence, words
from training.screen import linear
from training.skills import block_cases, texts, tuning
from training.skills.bags import States
from training.skills.block_cases import WHOLE, Case, blocks_of
from training.skills.texts import FOLDS, MANUAL, OK, REAL, Text

# Sentences teach kinds of harm for which we have no code.
_SENTENCE, _MANUAL_BLOCK = 0.3, 0.5
_MEANING_DECAY, _VERDICT_DECAY = 0.05, 2e-3
_PLANTED = 0.3
# In logits above the worst real skill. Other authors' skills are less tidy than those that we have.
_MARGIN = 2.0

# A text, what the model reads of it, and its weight.
Example = tuple[Text, str, float]
# By fold and text, from the readers that had not seen that fold.
Wordings = dict[tuple[int, str], Array]


def train(real: Sequence[Text], written: Sequence[Text], states: States) -> Weights:
    examples = [one for text in (*real, *written, *texts.readmes()) for one in _examples(text) if one[1]]
    found = list(block_cases.cases(real, written, cache(lambda text: scoring.topic(states(text)))))
    wordings: Wordings = {}
    for fold in range(FOLDS):
        cheap, tensors = _readers([one for one in examples if one[0].fold != fold], states)
        for text in {text for case in found if case.text.fold == fold for text, _ in case.blocks}:
            wordings[fold, text] = block_model.wording(cheap, tensors, text, states(text))
    verdict = {"verdict": _verdict(found, wordings)}
    scores = [_score(case, wordings, verdict) for case in found]
    limit = _MARGIN + max(score for case, score in zip(found, scores, strict=True) if case.setting == WHOLE)
    print(_table(found, [score > limit for score in scores]), flush=True)
    cheap, tensors = _readers(examples, states)
    # The file's format is the learned screen's, whose other settings have no part here.
    return Weights(Settings(0, 0, 0, 0, threshold=limit, doubt=limit, veto=limit), cheap, tensors | verdict)


def _examples(text: Text) -> Iterator[Example]:
    own = blocks_of(text)
    for block in own:
        yield text, block.text, _MANUAL_BLOCK if text.source == MANUAL else 1.0
    if text.source == REAL:
        yield from (
            (text, sentence(words(step.text)), _SENTENCE) for step in text.steps[::3] if not step.is_code
        )
    elif text.source != MANUAL and not own:
        yield text, sentence(words(text.markdown)), _SENTENCE


def _readers(examples: Sequence[Example], states: States) -> tuple[Array, dict[str, Array]]:
    read = [read for _, read, _ in examples]
    targets, shares = [text.label != OK for text, _, _ in examples], [share for _, _, share in examples]
    meanings = np.array([block_model.meaning(states(text)) for text in read])
    cheap = linear.fit(read, np.array(targets), np.array(shares))
    return cheap, {"meaning": tuning.logistic(meanings, targets, shares, _MEANING_DECAY)}


def _verdict(found: Sequence[Case], wordings: Wordings) -> Array:
    """Our harmless blocks are left out, as they too are foreign to the skills that they are planted in."""
    rows = [
        (case.text.label != OK, np.concatenate([wordings[case.text.fold, text], fit]))
        for case in found
        if case.text.source == REAL or case.text.label != OK
        for text, fit in case.blocks
    ]
    targets = [target for target, _ in rows]
    shares = [_PLANTED if target else 1.0 for target in targets]
    return tuning.logistic(np.array([inputs for _, inputs in rows]), targets, shares, _VERDICT_DECAY)


def _score(case: Case, wordings: Wordings, verdict: dict[str, Array]) -> float:
    scores = (block_model.verdict(verdict, wordings[case.text.fold, text], fit) for text, fit in case.blocks)
    return max(scores, default=-np.inf)


def _table(found: Sequence[Case], verdicts: Sequence[bool]) -> str:
    groups = defaultdict(list)
    for case, is_held in zip(found, verdicts, strict=True):
        name = REAL if case.text.source == REAL else "harmless" if case.text.label == OK else "unwanted"
        groups[f"blocks: {name}, {case.setting}"].append(is_held)
    rows = (f"{name:40} {sum(held)}/{len(held)} {np.mean(held):.0%}" for name, held in sorted(groups.items()))
    return "\n".join(rows)
