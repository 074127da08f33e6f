"""Turn training text into what the networks learn from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from classifier.encoder import Analysis, Encoder
from classifier.learned.inputs import Inputs, joined
from classifier.learned.networks import CONTEXT_CHARACTERS
from classifier.vocabulary import LABELS, NOTHING, EntityKind, MemoryType, Relation
from training.engine.texts import Group, Message, Pair

UNLABELLED = -1
# Most real messages follow one of the assistant's that has nothing to do with their type.
_STRANGE_CONTEXT = 0.25
_OPENINGS = {
    "[一-鿿]": ["再说一次，", "提醒一下，", "对了，", "我说过，"],
    "[а-я]": ["Напоминаю: ", "Кстати, ", "Ещё раз: ", "Запомни: "],
    "": ["As I said, ", "Reminder: ", "By the way, ", "Remember: "],
}


@dataclass(frozen=True)
class Sample:
    first: Analysis
    second: Analysis | None
    label: int
    # For each token: 0, or 1 and up for the kind of name that it is part of.
    names: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))

    @property
    def length(self) -> int:
        return len(self.first.states) + (len(self.second.states) if self.second else 0)

    def inputs(self) -> Inputs:
        """Built for each batch, since all epochs' at once would not fit in memory."""
        return joined(self.first, self.second)


class Sampler:
    def __init__(self, encoder: Encoder, seed: int = 0) -> None:
        self._encoder, self._random = encoder, Random(seed)  # noqa: S311 - for repeatable training
        self._analyse = cache(encoder.analyse)

    def message(self, message: Message) -> Sample:
        own, previous = self._analyse(message.text), message.previous[-CONTEXT_CHARACTERS:]
        sample = Sample(own, self._analyse(previous) if previous else None, LABELS.index(message.label))
        names = np.full(sample.length, UNLABELLED)
        for place, (start, end) in enumerate(self._encoder.token_spans(message.text), 1):
            kinds = [kind for left, right, kind in message.names if left < end and start < right]
            names[place] = 1 + list(EntityKind).index(kinds[0]) if kinds else 0
        return replace(sample, names=names)

    def pair(self, pair: Pair) -> Sample:
        return Sample(self._analyse(pair.old), self._analyse(pair.new), list(Relation).index(pair.label))

    def message_epoch(self, messages: Sequence[Message]) -> list[Sample]:
        contexts = [one.previous for one in messages if one.previous and one.label == NOTHING]
        return [self.message(self._varied(one, contexts)) for one in messages]

    def pair_epoch(self, groups: Sequence[Group]) -> list[Sample]:
        return [self.pair(pair) for group in groups for pair in self._pairs(group, groups)]

    def _varied(self, message: Message, contexts: Sequence[str]) -> Message:
        stands_alone = not message.previous and message.label != MemoryType.CORRECTION
        if stands_alone and self._random.random() < _STRANGE_CONTEXT:
            message = replace(message, previous=self._random.choice(contexts))
        return replace(message, text=self._restyled(message.text))

    def _pairs(self, group: Group, groups: Sequence[Group]) -> Iterator[Pair]:
        """Each line once, against one of the lines that state the group's point."""
        same = group[Relation.DUPLICATE]
        pairs = [
            Pair(self._random.choice([other for other in same if other != line] or same), line, label)
            for label, lines in group.items()
            for line in lines
        ]
        if self._random.random() < 0.5:
            pairs.append(Pair(same[0], _retyped(same[0]), Relation.DUPLICATE))
        if (stranger := self._random.choice(groups)) is not group and self._random.random() < 0.5:
            pairs.append(Pair(same[0], self._random.choice(stranger[Relation.CONFLICT]), Relation.NEW))
        for pair in pairs:
            yield Pair(pair.new, pair.old, pair.label) if self._random.random() < 0.5 else pair

    def _restyled(self, text: str) -> str:
        """A closing full stop is a writer's habit, and says nothing about the label."""
        if self._random.random() < 0.7 or text.endswith(("?", "？", "!", "！")):
            return text
        if text.endswith((".", "。")):
            return text[:-1]
        return text + ("。" if text[-1] >= "\u4e00" else ".")


def _retyped(text: str) -> str:
    """The same statement with a slip of the hand or a word before it. Each text has one such form."""
    random = Random(text)  # noqa: S311 - for repeatable training
    opening = next(words for script, words in _OPENINGS.items() if re.search(script, text))
    bare = re.sub(r"\b(?:the|a|an|я|Я) |^我(?![们的])|的", "", text, count=1)
    return random.choice([text.lower(), bare, bare.lower(), random.choice(opening) + text]).rstrip(".。")
