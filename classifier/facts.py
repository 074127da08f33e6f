"""The entities that a statement names, and how it relates them."""

import re
import unicodedata
from dataclasses import dataclass

from classifier import cues
from classifier.encoder import Encoder
from classifier.learned import networks
from classifier.vocabulary import EntityKind

MAX_ENTITIES = 8
LONGEST_NAME = 80
# The relation where the text names none that is known.
RELATED = "related to"

_RUSSIAN_ENDING = re.compile(r"(?<=[а-я]{3})(?:ой|ей|ом|ем|ым|[аяуюеыиьй])\b")
_SPELT = "a b v g d e zh z i y k l m n o p r s t u f kh ts ch sh shch _ y _ e yu ya"
_LATIN = {ord("а") + place: letters.strip("_") for place, letters in enumerate(_SPELT.split())}
_DROPPED = re.compile(r"['’]s\b|\b(?:ltd|inc|llc|gmbh|ооо|зао|the|mrs?|ms|dr)\b|(?<=[a-z]{3})a\b")


@dataclass(frozen=True)
class Entity:
    name: str
    kind: EntityKind

    @property
    def key(self) -> str:
        return key_of(self.name)


@dataclass(frozen=True)
class Link:
    # None is the speaker.
    source: Entity | None
    relation: str
    # None where a statement about `source` names nobody else.
    target: Entity | None


def links(encoder: Encoder, text: str) -> list[Link]:
    """Each name hangs on the speaker, or on the last person or organisation before it."""
    names = [name for name in networks.names(encoder, text) if name.end - name.start <= LONGEST_NAME]
    speaks_of_self = bool(cues.cue("first_person").search(text))
    labels = _labels(text)
    found: list[Link] = []
    anchor: Entity | None = None
    for name in names[:MAX_ENTITIES]:
        entity = Entity(text[name.start : name.end], name.kind)
        if not entity.key or (anchor and anchor.key == entity.key):
            continue
        if anchor or speaks_of_self:
            found.append(Link(anchor, _take_nearest(labels, name), entity))
        if anchor is None or entity.kind is EntityKind.PERSON:
            anchor = entity if entity.kind is not EntityKind.PLACE or not speaks_of_self else anchor
    if anchor and not found:
        found.append(Link(anchor, labels[0][2] if labels else RELATED, None))
    return found


def key_of(name: str) -> str:
    """The same for "Anna", "Anna's", "Анна" and "Анной"."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace("ё", "е")
    latin = _RUSSIAN_ENDING.sub("", _DROPPED.sub("", folded)).translate(_LATIN)
    return " ".join(re.findall(r"[\w+#]+", latin))


def _labels(text: str) -> list[tuple[int, int, str]]:
    relations = cues.documents("relations")[0]
    return sorted(
        (*found.span(), name) for name in relations for found in cues.cue(name, "relations").finditer(text)
    )


def _take_nearest(labels: list[tuple[int, int, str]], name: networks.Name) -> str:
    """A role names a person, and a verb mostly leads to something else. Each is used once."""

    def distance(label: tuple[int, int, str]) -> tuple[bool, int]:
        start, end, relation = label
        is_role = " " not in relation and relation not in ("owns", "uses")
        return is_role != (name.kind is EntityKind.PERSON), max(name.start - end, start - name.end)

    if not labels:
        return RELATED
    labels.remove(nearest := min(labels, key=distance))
    return nearest[2]
