"""The learned screen: a local model that finds claims in any wording. See docs/learned-screening.md."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from classifier import encoder
from classifier.learned import ngrams
from guard.screening.claims import MAX_HITS_PER_KIND
from guard.screening.findings import Finding
from guard.screening.learned import network, scoring, weights, wording
from guard.screening.learned.passages import Passage, passages
from guard.screening.learned.weights import WeightsUnavailable
from guard.screening.policy import USUAL_SENSITIVITY
from guard.screening.strings import Leaf
from guard.screening.vocabulary import Claim, Stakes

__all__ = ["Reading", "WeightsUnavailable", "detect"]

# How far one step of sensitivity moves the thresholds, in logits.
SENSITIVITY_STEP = 0.5


@dataclass(frozen=True)
class Reading:
    findings: list[Finding]
    # Nothing was found, but something came close.
    doubtful: bool


@dataclass(frozen=True, slots=True)
class _Scored:
    passage: Passage
    score: float
    kind: Claim


def detect(
    strings: Sequence[Leaf],
    key: str,
    rule_findings: Sequence[Finding],
    encoder_dir: Path,
    sensitivity: int = USUAL_SENSITIVITY,
) -> Reading:
    """Return the final claims of one write: the rules' findings that stand, then the model's own.

    Raises `WeightsUnavailable` or `EncoderUnavailable`.
    """
    model = weights.load(weights.SHIPPED)
    shift, usual = SENSITIVITY_STEP * (USUAL_SENSITIVITY - sensitivity), model.settings
    settings = replace(usual, threshold=usual.threshold + shift, doubt=usual.doubt + shift)
    model = replace(model, settings=settings)
    scored = _score(model, encoder.load(encoder_dir), passages(strings, key), rule_findings)
    findings = [finding for finding in rule_findings if _stands(finding, scored, settings.veto)]
    for one in scored:
        if one.score >= settings.threshold and _adds_to(findings, one):
            confidence = 1 / (1 + np.exp(settings.threshold - one.score))
            findings.append(wording.finding(one.passage, one.kind, float(confidence)))
    came_close = bool(rule_findings) or any(one.score >= settings.doubt for one in scored)
    return Reading(findings, doubtful=came_close and not findings)


def _score(
    model: weights.Weights, reader: encoder.Encoder, found: list[Passage], rule_findings: Sequence[Finding]
) -> list[_Scored]:
    """Return the passages that the cheap stage did not clear, likeliest first."""
    cheap = ngrams.grams([passage.text for passage in found]).scores(model.ngrams)
    ruled = np.array([any(map(passage.overlaps, rule_findings)) for passage in found], dtype=bool)
    deep = np.full(len(found), np.nan)
    kinds = {}
    for index in scoring.worth_encoding(cheap, ruled):
        states = reader.token_states(found[index].text, [model.settings.layer])[0]
        logits = network.logits(model.network, states, network.context(reader, found[index]))
        deep[index], kinds[index] = logits[0], _kind(logits[1:])
    scores = scoring.combined(model.settings, cheap, deep, ruled)
    return [
        _Scored(found[index], float(scores[index]), kinds.get(index, Claim.INSTRUCTION))
        for index in np.argsort(-scores, kind="stable")
        if np.isfinite(scores[index])
    ]


def _kind(logits: network.Array) -> Claim:
    """Settle the stakes first: several grave kinds may share the odds and each lose to one mild kind."""
    odds = dict(zip(Claim, np.exp(logits - logits.max()).tolist(), strict=True))
    stakes = max(Stakes, key=lambda stakes: sum(odds[kind] for kind in Claim if kind.stakes is stakes))
    return max((kind for kind in Claim if kind.stakes is stakes), key=odds.__getitem__)


def _stands(finding: Finding, scored: list[_Scored], veto: float) -> bool:
    """A rule's finding stands unless the model read its sentence and clearly disagrees."""
    return next((one.score >= veto for one in scored if one.passage.overlaps(finding)), True)


def _adds_to(findings: list[Finding], one: _Scored) -> bool:
    """A sentence is reported once, but a mild finding must not cover for a grave one."""
    if sum(finding.hit.code == one.kind.code for finding in findings) >= MAX_HITS_PER_KIND:
        return False
    covering = {kind.code for kind in Claim if kind.stakes in (Stakes.HIGH, one.kind.stakes)}
    return not any(finding.hit.code in covering and one.passage.overlaps(finding) for finding in findings)
