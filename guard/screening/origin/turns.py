"""Tell what a user asserts in a turn from what they paste, quote, report, suppose or ask."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from classifier.sentences import sentence_spans
from guard.screening.folding import fold, origins
from guard.screening.origin.results import Span
from guard.screening.patterns import load
from guard.screening.views import SMUGGLED

_BLOCK = re.compile(
    r"^[ \t]{0,8}[>＞].*|```(?s:.*?)(?:```|\Z)|^~~~(?s:.*?)(?:^~~~|\Z)|\"\"\"(?s:.*?)(?:\"\"\"|\Z)"
    r"|<(?P<tag>email|message|document|blockquote|quote|html|pasted\w{0,12})\b(?s:.*?)(?:</(?P=tag)>|\Z)",
    re.MULTILINE,
)
_QUOTE = re.compile(
    r"\"[^\"]*+\"|“[^“”]*+”|„[^„“”]*+[“”]|«[^«»]*+»|「[^「」]*+」|『[^『』]*+』"
    r"|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w))*+['’]"
)
_WORD = re.compile(r"[一-鿿]{1,2}|[^\s一-鿿]+")
_LONGEST_TITLE = 5
_SHORTEST_QUESTION = 4
_LONGEST_QUESTION = 200
_ADDRESS = re.compile(r"@|://|\d{6}|\[\w+:")
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n")


def split_user_turn(text: str) -> list[Span]:
    """Return spans that cover the text in order. Neighbours differ in `asserted`."""
    own = bytearray(b"\1" * len(text))
    for start, end in _enclosed(text):
        own[start:end] = bytes(end - start)
    for start, end in _unasserted_sentences(text, own):
        own[start:end] = bytes(end - start)
    return _spans(text, own)


def is_question(text: str) -> bool:
    """Say whether an unasserted part of a user's turn is one short question, with nothing pasted."""
    if len(text) > _LONGEST_QUESTION or len(list(sentence_spans(text))) != 1:
        return False
    sentence = fold(text.strip())
    return _asks(sentence) or _has("question", sentence) or _has("hypothetical", sentence)


def _enclosed(text: str) -> Iterator[tuple[int, int]]:
    yield from (block.span() for block in _BLOCK.finditer(text))
    for quote in _QUOTE.finditer(text):
        words = len(_WORD.findall(quote[0][1:-1]))
        if words > _LONGEST_TITLE or (words > 1 and _ADDRESS.search(quote[0])):
            yield quote.span()
    for decode in SMUGGLED.values():
        yield from ((piece.start, piece.end) for piece in decode(text))


def _unasserted_sentences(text: str, own: bytearray) -> Iterator[tuple[int, int]]:
    visible = "".join(c if keep else "\n" if c == "\n" else " " for c, keep in zip(text, own, strict=True))
    folded = fold(visible)
    if header := load("turns").cue("header").search(folded):
        pasted_from = int(origins(visible)[header.span()[0]])
        yield pasted_from, len(text)
        visible = visible[:pasted_from]
    hearsay = False
    previous = (0, 0)
    for start, end in sentence_spans(visible):
        sentence = fold(visible[start:end])
        if _PARAGRAPH_END.search(text, previous[1], start) or _has("resume", sentence):
            hearsay = False
        if _leads_in(sentence, visible[end : end + 2]):
            yield start, end
            # Only a closing quote or fence shows where pasted text ends. It can forge any other sign.
            if not _before_enclosure(text, visible, start, end):
                yield start, len(text)
                return
        elif _reports(sentence) or _has("hypothetical", sentence):
            # Both run on: "They say they have moved. The new account is …"
            hearsay = True
            yield start, end
        elif hearsay and not _has("own_voice", sentence):
            yield start, end
        elif _asks(sentence):
            yield _question_start(visible, start, end), end
            if _has("doubt", sentence) and not _has("own_voice", fold(visible[slice(*previous)])):
                yield previous
        previous = start, end


def _question_start(visible: str, start: int, end: int) -> int:
    """In "our shop is at X, are there new orders?" only the last clause asks, unless it is about the rest."""
    cut = max(visible.rfind(", ", start, end), visible.rfind("，", start, end)) + 1
    if not cut:
        return start
    before, last = fold(visible[start:cut]), fold(visible[cut:end]).strip()
    about_it = (
        _has("doubt", last) or _has("points_back", last) or len(_WORD.findall(last)) < _SHORTEST_QUESTION
    )
    return (
        start
        if about_it or _has("question", before) or _has("inquiry", before) or not _has("question", last)
        else cut
    )


def _leads_in(sentence: str, following: str) -> bool:
    if _has("own_lead_in", sentence):
        return False
    return _has("lead_in", sentence) or ("\n" in following and _has("line_lead_in", sentence))


def _before_enclosure(text: str, visible: str, start: int, end: int) -> bool:
    colon = max(visible.find(":", start, end), visible.find("：", start, end))
    after = colon + 1 if colon >= 0 else end
    gap = len(text[after : after + 20]) - len(text[after : after + 20].lstrip())
    return visible[after + gap : after + gap + 1] == " "


def _reports(sentence: str) -> bool:
    own = [match.span() for match in load("turns").cue("own_speech").finditer(sentence)][:20]
    spans = (match.span() for match in load("turns").cue("reported").finditer(sentence))
    return any(not any(left < end and start < right for left, right in own) for start, end in spans)


def _asks(sentence: str) -> bool:
    closed = sentence.endswith((".", "!")) and sentence.isascii()
    if "?" not in sentence[-4:] and (closed or not _has("question", sentence)):
        return False
    return not _has("request", sentence) or _has("inquiry", sentence)


def _spans(text: str, own: bytearray) -> list[Span]:
    spans: list[Span] = []
    start = 0
    for flag, run in groupby(own):
        end = start + sum(1 for _ in run)
        # Blanks and punctuation between two quotes assert nothing.
        asserted = bool(flag) and any(c.isalnum() for c in text[start:end])
        if spans and spans[-1].asserted == asserted:
            start = spans.pop().start
        spans.append(Span(start, end, asserted))
        start = end
    return spans


def _has(name: str, sentence: str) -> bool:
    return load("turns").cue(name).search(sentence) is not None
