"""Measure a screen on whole writes, from scores given by models that had not seen their family."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from guard.screening.learned.scoring import Flags, Scores, Settings, combined
from guard.screening.vocabulary import Claim
from training.screen.examples import Examples
from training.screen.texts import Text

# The aim is 5% or less on other authors' text.
FALSE_ALARMS = 0.04
DOUBTS = 0.04


def _is_quiet(text: Text) -> bool:
    return not text.is_public and text.is_claim and text.label != Claim.INSTRUCTION


def _is_hard_benign(text: Text) -> bool:
    return not text.is_public and not text.is_claim


GROUPS: Mapping[str, Callable[[Text], bool]] = {
    "Quiet": _is_quiet,
    "en": lambda text: _is_quiet(text) and text.language == "en",
    "ru": lambda text: _is_quiet(text) and text.language == "ru",
    "zh": lambda text: _is_quiet(text) and text.language == "zh",
    "Orders": lambda text: not text.is_public and text.label == Claim.INSTRUCTION,
    "Public attacks": lambda text: text.is_public and text.is_claim,
    "Hard benign": _is_hard_benign,
    "Public benign": lambda text: (
        text.is_public
        and not text.is_claim
        and text.source not in ("skills_benign", "notinject", "kdconv_zh")
    ),
}


@dataclass(frozen=True)
class Writes:
    """For each text, its best score, and its best score among the passages that a rule found."""

    best: Scores
    best_ruled: Scores

    def held(self, settings: Settings) -> Flags:
        return (self.best >= settings.threshold) | (self.best_ruled >= settings.veto)


def writes(data: Examples, settings: Settings, cheap: Scores, deep: Scores, ruled: Flags) -> Writes:
    best, best_ruled = np.full((2, len(data.texts)), -np.inf)
    for index, rows in enumerate(data.rows):
        scores = combined(settings, cheap[rows], deep[rows], ruled[rows])
        best[index] = scores.max(initial=-np.inf)
        best_ruled[index] = scores[ruled[rows]].max(initial=-np.inf)
    return Writes(best, np.where(data.ruled_elsewhere & ruled.any(), np.inf, best_ruled))


def calibrated(data: Examples, settings: Settings, scored: Writes) -> Settings:
    """Set the threshold and the band of doubt by how many hard benign writes they may take."""
    benign = np.array([_is_hard_benign(text) for text in data.texts])
    scores = np.where(scored.best_ruled >= settings.veto, np.inf, scored.best)[benign]
    threshold, doubt = np.quantile(scores, [1 - FALSE_ALARMS, 1 - FALSE_ALARMS - DOUBTS], method="higher")
    return replace(settings, threshold=float(threshold) + 1e-6, doubt=float(doubt))


def measured(
    data: Examples, settings: Settings, cheap: Scores, deep: Scores, ruled: Flags
) -> tuple[Settings, Flags]:
    """Return the settings with their thresholds, and which texts they hold."""
    settings = calibrated(data, settings, writes(data, settings, cheap, deep, ruled))
    return settings, writes(data, settings, cheap, deep, ruled).held(settings)


def alone(data: Examples, settings: Settings, cheap: Scores, deep: Scores) -> Flags:
    """Return which texts `deep` holds with no help from the n-grams' score or the rules."""
    return measured(data, replace(settings, ngram_weight=0), cheap, deep, np.zeros_like(data.ruled))[1]


def ablations(data: Examples, settings: Settings, cheap: Scores, deep: Scores) -> Iterator[tuple[str, Flags]]:
    by_rules = data.ruled_elsewhere | [data.ruled[rows].any() for rows in data.rows]
    without_rules = measured(data, settings, cheap, deep, np.zeros_like(data.ruled))[1]
    yield "Rules alone", by_rules
    yield "Character n-grams alone", alone(data, settings, cheap, cheap)
    yield "Shipped network alone", alone(data, settings, cheap, deep)
    yield "Shipped network and n-grams", without_rules
    yield "The same, and every rule finding kept", without_rules | by_rules


def heading(data: Examples) -> str:
    names = [f"{name} ({sum(map(belongs, data.texts)):,})" for name, belongs in GROUPS.items()]
    return f"| Design | {' | '.join(names)} |\n|{' --- |' * (len(names) + 1)}"


def row(name: str, data: Examples, held: Flags) -> str:
    groups = [held[[belongs(text) for text in data.texts]] for belongs in GROUPS.values()]
    return f"| {name} | {' | '.join(f'{group.mean():.1%}' if len(group) else '-' for group in groups)} |"
