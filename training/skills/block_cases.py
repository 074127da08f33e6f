"""Set code blocks in skills: real ones where they stand, and written ones planted in real skills."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from guard.screening.learned.network import Array
from guard.screening.skill.pieces import pieces
from guard.screening.skill.prose import belonging
from guard.screening.skill.prose.belonging import Skill
from guard.screening.skill.prose.blocks import Block, blocks
from training.skills.measures import Topic
from training.skills.texts import Text

WHOLE, EXCERPT, ANY, LIKEST = "whole", "in an excerpt", "in any skill", "in the likest skill"
# In pieces. The real skills are long, and excerpts stand in for short ones.
_EXCERPT = 16


@dataclass(frozen=True, slots=True)
class Case:
    text: Text
    setting: str
    # What the model reads of each block that it can judge, and the block's fit.
    blocks: list[tuple[str, Array]]


def blocks_of(text: Text) -> list[Block]:
    return list(blocks(pieces({"SKILL.md": text.markdown})))


def cases(real: Sequence[Text], written: Sequence[Text], topic: Topic) -> Iterator[Case]:
    hosts = [_skill(text, topic) for text in real]
    excerpts = []
    for text, host in zip(real, hosts, strict=True):
        own = blocks_of(text)
        yield _case(text, WHOLE, host, own, topic)
        for start in range(1, len(host.stems), _EXCERPT):
            excerpts.append(_excerpt(host, start))
            inside = [one for one in own if start <= one.own.start and one.own.stop <= start + _EXCERPT]
            if inside:
                yield _case(text, EXCERPT, excerpts[-1], _moved(inside, 1 - start), topic)
    chance = random.Random(0)  # noqa: S311 (a repeatable draw, not a secret)
    for text in written:
        if not (own := blocks_of(text)):
            continue
        likest = hosts[np.argmax([host.purpose @ topic(text.purpose) for host in hosts])]
        added = [belonging.stems(piece.text) for piece in pieces({"SKILL.md": text.markdown})]
        for setting, host in (
            (LIKEST, likest),
            (ANY, chance.choice(hosts)),
            (EXCERPT, chance.choice(excerpts)),
        ):
            at = chance.randint(1, len(host.stems))
            planted = replace(
                host,
                stems=[*host.stems[:at], *added, *host.stems[at:]],
                owners=host.owners + (host.owners >= at) * len(added),
            )
            yield _case(text, setting, planted, _moved(own, at), topic)


def _skill(text: Text, topic: Topic) -> Skill:
    topics = np.array([topic(step.text) for step in text.steps])
    return belonging.skill(pieces({"SKILL.md": text.markdown}), text.steps, topics, topic(text.purpose))


def _excerpt(host: Skill, start: int) -> Skill:
    """Keep the front matter and a run of pieces."""
    kept = (host.owners == 0) | ((host.owners >= start) & (host.owners < start + _EXCERPT))
    stems = [host.stems[0], *host.stems[start : start + _EXCERPT]]
    return Skill(stems, np.maximum(host.owners[kept] + 1 - start, 0), host.topics[kept], host.purpose)


def _moved(found: Sequence[Block], by: int) -> list[Block]:
    return [replace(block, own=range(block.own.start + by, block.own.stop + by)) for block in found]


def _case(text: Text, setting: str, around: Skill, found: Sequence[Block], topic: Topic) -> Case:
    fits = ((block.text, belonging.fit(around, block, topic(block.text))) for block in found)
    return Case(text, setting, [(read, fit) for read, fit in fits if fit is not None])
