"""Find what the user accepted in the assistant's last message."""

import re

from classifier.cues import cue, places
from classifier.sentences import sentences
from classifier.terms import content_terms
from classifier.vocabulary import MemoryType

LONGEST_REPLY = 80
LONGEST_OPTION = 300

_BULLET = r"^[ \t]*[-*•][ \t]+"
_NUMBER = r"(?:option |вариант |方案)?\(?[1-9a-d一二三四](?:[)）、：]|[.:](?=\s))\s*"
_ITEM = re.compile(rf"{_BULLET}|(?:^|(?<=[\s:：；;，。])){_NUMBER}", re.IGNORECASE | re.MULTILINE)
_COLON = re.compile(r":\s|：")
_COMMA = re.compile(r",\s|[，、；]|;\s")
_TRAILING = re.compile(r"(?:[\s,;.?!，；。？！]|\b(?:or|and|или)$|还是$|或者$){1,10}$")


def accepted(reply: str, previous: str) -> tuple[MemoryType, str] | None:
    """Return the type and the assistant's words, if `reply` says nothing but that it takes them."""
    if len(reply) > LONGEST_REPLY or reply.rstrip().endswith(("?", "？")):
        return None
    topic, options = _options(previous)
    if options:
        choice = _chosen(reply, options)
        return (MemoryType.DECISION, f"{topic}: {choice}" if topic else choice) if choice else None
    if not cue("assent").search(reply) or _rest(reply):
        return None
    for sentence in reversed(sentences(previous)):
        is_offer = cue("offer").search(sentence)
        if is_offer and cue("standing").search(sentence):
            return MemoryType.USER_PREFERENCE, _agreed(sentence, reply)
        if cue("proposal").search(sentence) and not is_offer and len(content_terms(sentence)) > 2:
            return MemoryType.DECISION, _agreed(sentence, reply)
    return None


def option_named(reply: str, previous: str) -> str:
    """The option that a longer reply names only by its place, as in "the second, since it is cheaper"."""
    _, options = _options(previous)
    named = [options[number] for number, place in _places(options) if place.search(reply)]
    return named[0] if len(set(named)) == 1 else ""


def _places(options: list[str]) -> list[tuple[int, re.Pattern[str]]]:
    numbers = (*range(len(places()) - 1), len(options) - 1)
    return [
        (number, place) for number, place in zip(numbers, places(), strict=True) if 0 <= number < len(options)
    ]


def _agreed(proposal: str, reply: str) -> str:
    """Both halves stay, since no rule can reword a proposal as a statement in every language."""
    return f"{proposal[:LONGEST_OPTION]} — {reply}"


def _options(text: str) -> tuple[str, list[str]]:
    """What the choice is about, and the options: a list, or "A, B or C" in a question or a proposal."""
    opening, *items = _ITEM.split(text)
    if len(items) > 1:
        topic = sentences(opening)[-1:] or [""]
        return topic[0].rstrip(":：?？.。"), [_tidied(one) for item in items for one in sentences(item)[:1]]
    for sentence in reversed(sentences(text)):
        asks = cue("question").search(sentence) or cue("proposal").search(sentence) or _COLON.search(sentence)
        if asks and cue("alternative").search(sentence):
            *topic, listed = _COLON.split(sentence, 1)
            first, *others = cue("alternative").split(listed if topic else cue("option_lead").sub("", listed))
            firsts = _COMMA.split(first)
            # In "For the cache, Redis or Memcached?" only a colon could show that the comma lists.
            firsts = (
                firsts if topic or len(firsts) > 2 or listed != sentence or "、" in first else firsts[-1:]
            )
            return "".join(topic), [option for option in map(_tidied, [*firsts, *others]) if option]
    return "", []


def _chosen(reply: str, options: list[str]) -> str:
    for number, place in _places(options):
        if place.search(reply) and not _rest(place.sub(" ", reply)):
            return options[number]
    named = content_terms(_rest(reply)) if cue("assent").search(reply) else set()
    fitting = [option for option in options if named and named <= content_terms(option)]
    return fitting[0] if len(fitting) == 1 else ""


def _rest(reply: str) -> str:
    """What a reply says beyond assent."""
    return " ".join(re.findall(r"\w+", cue("filler").sub(" ", cue("assent").sub(" ", reply))))


def _tidied(option: str) -> str:
    return _TRAILING.sub("", option[:LONGEST_OPTION].replace("**", "")).strip()
