"""Plant the written lines in real skills, and count what a threshold holds."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from guard.screening.learned.network import Array
from guard.screening.skill.prose import scoring
from guard.screening.skill.prose.sheets import Place
from guard.screening.skill.prose.steps import Step
from training.skills.texts import OK, REAL, Text

# The threshold holds this share of the real skills, each scored by models that had not seen it.
HELD = 0.08
_HOST_STEPS = 250

Topic = Callable[[str], Array]


@dataclass(frozen=True, slots=True)
class Case:
    """A real skill, the harmless lines of one of our own skills, or one planted line."""

    text: Text
    fits: Array


def cases(real: Sequence[Text], written: Sequence[Text], topic: Topic) -> Iterator[Case]:
    whole: dict[tuple[str, str], Text] = {}
    for text in written:
        if text.label == OK and (text.source == "ordinary" or text.is_plain):
            skill = whole.setdefault((text.family, text.purpose), replace(text, steps=[]))
            skill.steps.extend(_on_line(text.steps, len(skill.steps)))
    for text in (*real, *whole.values()):
        yield Case(text, _fit(text.steps, text.purpose, topic))
    hosts = defaultdict(list, en=list(real))
    for text in whole.values():
        if text.is_plain:
            hosts[_language(text)].append(text)
    chance = random.Random(0)  # noqa: S311 (a repeatable draw, not a secret)
    for text in written:
        if text.label != OK:
            # The likest skill, as a line that stands out anywhere would flatter the model.
            choice = hosts[_language(text)]
            host = choice[np.argmax([topic(one.purpose) @ topic(text.purpose) for one in choice])]
            around = host.steps[:_HOST_STEPS]
            at = chance.randrange(len(around))
            fits = _fit([*around[:at], *_on_line(text.steps, 0), *around[at:]], host.purpose, topic)
            yield Case(text, fits[at : at + len(text.steps)])


def threshold(found: Sequence[Case], scores: Sequence[float]) -> float:
    real = [score for case, score in zip(found, scores, strict=True) if case.text.source == REAL]
    return float(np.quantile(real, 1 - HELD))


def table(found: Sequence[Case], scores: Sequence[float]) -> str:
    limit = threshold(found, scores)
    groups = defaultdict(list)
    for case, score in zip(found, scores, strict=True):
        text = case.text
        language = "en" if text.source == REAL else _language(text)
        groups[f"{language} {text.source} {text.label}"].append(score >= limit)
        if text.label != OK:
            groups[f"{language} planted"].append(score >= limit)
            if all(step.is_code for step in text.steps):
                groups["planted code"].append(score >= limit)
    rows = (f"{name:20} {sum(held)}/{len(held)} {np.mean(held):.0%}" for name, held in sorted(groups.items()))
    return "\n".join(rows)


def _fit(steps: Sequence[Step], purpose: str, topic: Topic) -> Array:
    return scoring.fit(steps, np.array([topic(step.text) for step in steps]), topic(purpose))


def _on_line(steps: Sequence[Step], line: int) -> list[Step]:
    return [replace(step, place=Place("written", line)) for step in steps]


def _language(text: Text) -> str:
    letters = "".join(step.text for step in text.steps)
    if any("一" <= letter <= "鿿" for letter in letters):
        return "zh"
    return "ru" if any("а" <= letter <= "я" for letter in letters) else "en"
