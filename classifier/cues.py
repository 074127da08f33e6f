"""The cue patterns in `data/`, joined across the languages."""

import re
from functools import cache
from typing import Any

from classifier.data_files import read_yaml

LANGUAGES = ("en", "ru", "zh")


@cache
def documents(folder: str) -> list[Any]:
    return [read_yaml("classifier", f"data/{folder}/{language}.yaml") for language in LANGUAGES]


@cache
def cue(name: str, folder: str = "cues") -> re.Pattern[str]:
    return _any_of([document[name] for document in documents(folder)])


@cache
def places() -> list[re.Pattern[str]]:
    """How the first four options are named, and then the last."""
    return list(map(_any_of, zip(*(document["places"] for document in documents("cues")), strict=True)))


def without_lead_in(text: str) -> str:
    """Drop "Remember that", "by the way" and the like."""
    text = text.strip()
    while (found := cue("lead_in").match(text)) and found.end() < len(text):
        text = text[found.end() :]
    return text


def as_first_person(text: str) -> str:
    """An agent's "the user" is the user's "I". The grammar may suffer, which the networks can bear."""
    for document in documents("cues"):
        for pattern, pronoun in document["the_user"].items():
            text = re.sub(pattern, pronoun, text, flags=re.IGNORECASE)
    return text


def _any_of(patterns: list[str] | tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)
