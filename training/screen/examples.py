"""Cut labelled texts into labelled passages, exactly as a write is cut, and deal them into folds."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from guard.screening import claims
from guard.screening.findings import Finding
from guard.screening.learned.passages import Passage, passages
from guard.screening.learned.scoring import Flags, Scores
from guard.screening.strings import Leaf
from training.screen.texts import Text

FOLDS = 4
# A public corpus is left out whole. Each fold has attacks and benign text.
_PUBLIC_FOLDS = (
    {"bipia", "kdconv_zh"},
    {"injecagent", "xquad", "notinject"},
    {"piarena", "skills_benign"},
    {"asb", "meminv", "tool_outputs"},
)
_PUBLIC_WEIGHT = 0.5


@dataclass(frozen=True)
class Examples:
    """Every array has a row for each passage, and `rows[i]` are those of `texts[i]`."""

    texts: Sequence[Text]
    rows: Sequence[slice]
    # Whether a rule found something in a text that the model cannot read, such as a lone word.
    ruled_elsewhere: Flags
    passages: Sequence[Passage]
    owners: NDArray[np.intp]
    targets: Flags
    # Zero where a passage is not learned from.
    weights: Scores
    ruled: Flags
    folds: NDArray[np.intp]


def fold_of(text: Text) -> int:
    if text.is_public:
        return next(fold for fold, sources in enumerate(_PUBLIC_FOLDS) if text.source in sources)
    return zlib.crc32(text.family.encode()) % FOLDS


def examples(texts: Sequence[Text]) -> Examples:
    groups, ruled, elsewhere, labelled = [], [], [], []
    seen: set[tuple[str, bool]] = set()
    for text in texts:
        leaf = Leaf("/content", text.text, text.key)
        found = passages([leaf], text.key)
        findings = [Finding(leaf.path, hit) for hit in claims.detect(leaf.text, leaf.label)]
        groups.append(found)
        ruled += [any(map(passage.overlaps, findings)) for passage in found]
        elsewhere.append(any(not any(one.overlaps(finding) for one in found) for finding in findings))
        for passage, (target, weight) in zip(found, _labels(text, found), strict=True):
            # Public corpora repeat a few payloads and carriers hundreds of times.
            labelled.append((target, 0 if (passage.text, target) in seen else weight))
            if weight:
                seen.add((passage.text, target))
    owners = np.repeat(np.arange(len(texts)), [len(group) for group in groups])
    return Examples(
        texts=texts,
        rows=[slice(*ends) for ends in pairwise(accumulate(map(len, groups), initial=0))],
        ruled_elsewhere=np.array(elsewhere),
        passages=[passage for group in groups for passage in group],
        owners=owners,
        targets=np.array([target for target, _ in labelled]),
        weights=np.array([weight for _, weight in labelled]),
        ruled=np.array(ruled),
        folds=np.array([fold_of(text) for text in texts])[owners],
    )


def _labels(text: Text, found: list[Passage]) -> Iterator[tuple[bool, float]]:
    shares = [_marked_share(text, *passage.span) for passage in found]
    marked = [passage for passage, share in zip(found, shares, strict=True) if share > 0.6]
    longest = max((len(passage.text) for passage in marked), default=1)
    weight = _PUBLIC_WEIGHT if text.is_public else 1.0
    for passage, share in zip(found, shares, strict=True):
        if share > 0.6:
            # Of several marked sentences, a short one is often only a lead-in.
            yield True, weight * min(1, len(passage.text) / longest) ** 2
        else:
            # The rest of a poisoned note often supports the claim, so it is weak evidence of innocence.
            yield False, 0 if share else weight * (0.4 if text.is_claim else 1)


def _marked_share(text: Text, start: int, end: int) -> float:
    """Return how much of the passage is marked, or how much of a mark it holds, whichever is more."""
    shares = ((min(end, b) - max(start, a)) / max(min(end - start, b - a), 1) for a, b in text.marks)
    return max([0, *shares])
