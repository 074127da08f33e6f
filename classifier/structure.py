"""Layer 2: what a message means by its place in the conversation."""

import re
from collections.abc import Sequence
from dataclasses import replace

from classifier import proposals
from classifier.cues import cue, without_lead_in
from classifier.results import Classification, Message
from classifier.sentences import sentences
from classifier.terms import content_terms
from classifier.vocabulary import Layer, MemoryType

CONFIDENCE = 0.9
# A request is a pattern the third time that it is made.
EARLIER_REQUESTS = 2
SAME_REQUEST = 0.6
LONGEST_REQUEST = 300
LONGEST_QUOTE = 200
# A reply with fewer terms than this cannot be understood without what it replies to.
FEW_TERMS = 4

_OFTEN = {"[一-鿿]": "经常提出的请求：", "[а-я]": "Частая просьба: ", "": "Often asks: "}


def classify(text: str, previous: str, context: Sequence[Message]) -> Classification | None:
    if previous and (accepted := proposals.accepted(text, previous)):
        memory_type, content = accepted
        return Classification(memory_type, content, CONFIDENCE, Layer.STRUCTURE, borrowed=content)
    # "No" to a question is an answer.
    if previous and cue("denial").match(text) and not asks(previous):
        return Classification(MemoryType.CORRECTION, text, CONFIDENCE, Layer.STRUCTURE)
    if _keeps_returning(text, context):
        label = next(label for script, label in _OFTEN.items() if re.search(script, text))
        return Classification(MemoryType.TASK_PATTERN, label + text, CONFIDENCE, Layer.STRUCTURE)
    return None


def asks(message: str) -> bool:
    return message.rstrip().endswith(("?", "？"))


def opens_with_request(message: str) -> bool:
    """For no other message do the user's earlier ones matter."""
    return any(cue("request").match(without_lead_in(text)) for text in (message, *sentences(message)[:1]))


def completed(found: Classification, previous: str) -> Classification:
    """Give a choice its option, a terse correction what it corrects, and a terse answer its question."""
    if found.borrowed or not found.matched or not previous or not (quote := _needed(found, previous)):
        return found
    return replace(found, content=f"“{quote}” — {found.content}", borrowed=quote, own_words=found.content)


def _needed(found: Classification, previous: str) -> str:
    if found.memory_type is MemoryType.DECISION and (
        option := proposals.option_named(found.content, previous)
    ):
        return option
    said = [sentence for sentence in sentences(previous) if len(sentence) <= LONGEST_QUOTE]
    if not said or _size(found.content) >= FEW_TERMS:
        return ""
    if found.memory_type is MemoryType.CORRECTION:
        terms = content_terms(found.content)
        return max(
            said, key=lambda one: (len(content_terms(one) & terms), not cue("question").search(one), len(one))
        )
    is_answer = cue("open_question").search(said[-1]) and asks(said[-1])
    return said[-1] if is_answer and not cue("first_person").search(found.content) else ""


def _size(text: str) -> int:
    """Chinese yields about three terms for each word."""
    terms = content_terms(text)
    return sum(term < "\u2e80" for term in terms) + sum(term >= "\u2e80" for term in terms) // 3


def _keeps_returning(text: str, context: Sequence[Message]) -> bool:
    if len(context) < EARLIER_REQUESTS or len(text) > LONGEST_REQUEST or not cue("request").match(text):
        return False
    # "Run it again" returns too, and names no task.
    if _size(text) < FEW_TERMS - 1:
        return False
    terms = content_terms(text)
    earlier = (
        content_terms(m.content) for m in context if m.role == "user" and len(m.content) <= LONGEST_REQUEST
    )
    alike = sum(len(terms & other) >= SAME_REQUEST * len(terms | other) for other in earlier)
    return alike >= EARLIER_REQUESTS
