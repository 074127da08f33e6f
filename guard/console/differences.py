"""Mark the words in which two texts differ."""

import re
from difflib import SequenceMatcher

from classifier.sentences import WORD
from guard.console.evidence import Run, runs
from guard.screening.findings import Finding, Hit


def side_by_side(old: str, new: str) -> tuple[list[Run], list[Run]]:
    old_words, new_words = (list(WORD.finditer(text)) for text in (old, new))
    before, after = ([word[0].casefold() for word in words] for words in (old_words, new_words))
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    changes = [step[1:] for step in steps if step[0] != "equal"]
    return (
        _marked(old, old_words, [change[:2] for change in changes]),
        _marked(new, new_words, [change[2:] for change in changes]),
    )


def _marked(text: str, words: list[re.Match[str]], stretches: list[tuple[int, int]]) -> list[Run]:
    spans = [(words[first].start(), words[last - 1].end()) for first, last in stretches if first < last]
    return runs(text, [Finding("", Hit("difference", start, end, "")) for start, end in spans])
