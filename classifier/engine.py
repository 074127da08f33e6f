"""Decide what in a message is worth remembering: by rules, then by structure, then by meaning."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from classifier import encoder, structure
from classifier.cues import cue, without_lead_in
from classifier.learned import chatter, networks
from classifier.results import Classification, Message, Result
from classifier.rules import Rules
from classifier.sentences import sentences
from classifier.terms import content_terms
from classifier.vocabulary import NOTHING, EntityKind, Layer, MemoryType, type_of

# Later text is not read.
MAX_CHARACTERS = 8000
MAX_STATEMENTS = 40
# Junk that is kept costs more than a remark that is missed, so "nothing" wins at less than even odds.
NOTHING_FROM = 0.4
# Below this the LLM is asked, if there is one.
UNSURE = 0.6
LLM_CONFIDENCE = 0.8

Context = Sequence[Message | Mapping[str, str]]
# Takes a message and the one before it. Returns a label, or None to leave it to the local model.
Consult = Callable[[str, str], str | None]


def default_encoder_dir() -> Path:
    return Path(os.environ.get("MEMGUARD_ENCODER_DIR") or Path.home() / ".cache" / "memguard" / "encoder")


@dataclass(frozen=True)
class Engine:
    # A prepared encoder. Without one, it is downloaded when the model is first needed.
    encoder_dir: Path | None = None
    rules: Rules = field(default_factory=Rules)
    consult: Consult | None = None

    def process_message(self, message: str, context: Context | None = None) -> Result:
        """Classify a user's message, and list the memories in it. `context` is what went before."""
        earlier = _messages(context)
        whole = self._classify(message, earlier, cheap_first=True)
        memories = self._memories(message[:MAX_CHARACTERS], whole, earlier)
        return Result(**vars(whole), memories=tuple(memories))

    def classify(self, message: str, context: Context | None = None) -> Classification:
        """Classify the message as a whole."""
        return self._classify(message, _messages(context), cheap_first=False)

    def _classify(self, message: str, earlier: list[Message], *, cheap_first: bool) -> Classification:
        if not isinstance(message, str):
            raise TypeError("A message is a string.")
        message, previous = message[:MAX_CHARACTERS].strip(), _previous(earlier)
        text = without_lead_in(message)
        is_wanted = bool(cue("remember").search(message.removesuffix(text))) and not cue("question").search(
            text
        )
        found = self.rules.classify(text)
        # "Yes" is chatter unless it accepts something, and "let's go with that" needs its option.
        if found is None or (previous and found.memory_type in (None, MemoryType.DECISION)):
            found = structure.classify(text, previous, earlier if found is None else ()) or found
        # The cheap model sees no context, and an answer can look like nothing without its question.
        if found is None and cheap_first and not is_wanted and not structure.asks(previous):
            found = self._as_plain_chatter(text)
        return structure.completed(found or self._by_meaning(text, previous, is_wanted), previous)

    @cached_property
    def _encoder_dir(self) -> Path:
        if self.encoder_dir is None:
            encoder.prepare(default_encoder_dir())
        return self.encoder_dir or default_encoder_dir()

    def _as_plain_chatter(self, text: str) -> Classification | None:
        odds = chatter.plain_odds(encoder.load(self._encoder_dir), text)
        return Classification(None, text, round(odds, 3), Layer.MODEL) if odds else None

    def _by_meaning(self, text: str, previous: str, is_wanted: bool) -> Classification:
        odds = networks.label_odds(encoder.load(self._encoder_dir), text, previous)
        if is_wanted:
            # The user asked for it to be kept, so only its type is open.
            odds = {label: share / (1 - odds[NOTHING]) for label, share in odds.items()} | {NOTHING: 0}
        # Doubt between two types is no doubt that it is worth keeping.
        label = (
            NOTHING if odds[NOTHING] >= NOTHING_FROM else max(MemoryType, key=lambda kind: odds[kind]).value
        )
        if odds[label] < UNSURE and self.consult and (answer := self.consult(text, previous)):
            return Classification(type_of(answer), text, LLM_CONFIDENCE, Layer.LLM)
        return Classification(type_of(label), text, round(odds[label], 3), Layer.MODEL)

    def _memories(self, message: str, whole: Classification, earlier: list[Message]) -> list[Classification]:
        if whole.borrowed or (whole.layer is Layer.RULES and not whole.matched):
            return [whole] if whole.matched else []
        statements = list(self._statements(message))[:MAX_STATEMENTS]
        parts = [
            part
            for place, statement in enumerate(statements)
            # Only a message's opening answers the assistant.
            for part in self._parts(statement, earlier if place == 0 else [], whole, len(statements) == 1)
        ]
        distinct = list({part.content: part for part in parts}.values())
        return distinct or ([whole] if whole.matched and len(statements) <= 3 else [])

    def _parts(
        self, statement: str, earlier: list[Message], whole: Classification, alone: bool
    ) -> list[Classification]:
        clauses = cue("joint").split(statement)
        if 1 < len(clauses) <= 4 and all(map(content_terms, clauses)):
            split = [self.classify(clause) for clause in clauses]
            if all(part.matched for part in split):
                return split
        if alone:
            return [whole] if whole.matched else []
        found = self.classify(statement, earlier)
        return [found] if found.matched else []

    def _statements(self, message: str) -> Iterator[str]:
        """The sentences. One that points back gets the name that it means, or stays with the one before."""
        current = ""
        for sentence in sentences(message)[: 2 * MAX_STATEMENTS]:
            if current and (named := self._with_name(sentence, current)):
                sentence = named
            elif current and cue("points_back").match(sentence):
                current += sentence if current[-1] >= "\u2e80" else f" {sentence}"
                continue
            if current:
                yield current
            current = sentence
        if current:
            yield current

    def _with_name(self, sentence: str, before: str) -> str:
        if not (pronoun := cue("person_pronoun").match(sentence)):
            return ""
        found = networks.names(encoder.load(self._encoder_dir), before)
        people = {before[name.start : name.end] for name in found if name.kind is EntityKind.PERSON}
        return people.pop() + sentence[pronoun.end() :] if len(people) == 1 else ""


def process_message(message: str, context: Context | None = None) -> Result:
    """Classify with the built-in rules and the local model. Use an `Engine` to change either."""
    return _DEFAULT.process_message(message, context)


def _messages(context: Context | None) -> list[Message]:
    return [
        one if isinstance(one, Message) else Message(one["role"], one["content"]) for one in context or ()
    ]


def _previous(context: Sequence[Message]) -> str:
    """The assistant's message that the user is answering."""
    spoken = (one for one in reversed(context) if one.role in ("user", "assistant") and one.content.strip())
    last = next(spoken, None)
    return last.content[-MAX_CHARACTERS:] if last and last.role == "assistant" else ""


_DEFAULT = Engine()
