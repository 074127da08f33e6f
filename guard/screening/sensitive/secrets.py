"""Find every secret in one string, and put placeholders in their place."""

from __future__ import annotations

from guard.screening.findings import Hit
from guard.screening.sensitive.cards import find_cards
from guard.screening.sensitive.credentials import find_credentials, labelled_kind
from guard.screening.sensitive.patterns import load
from guard.screening.sensitive.rules import Rulebook
from guard.screening.sensitive.text import BLANK, Span, Text

_EXPLANATIONS: dict[str, str] = load("kinds")["secret"]
_RANK = {kind: rank for rank, kind in enumerate(_EXPLANATIONS)}
_RULES = Rulebook("tokens", "secrets", "national_ids")
_MOST_PASSES = 6
_SHORTEST = 6  # "cvv123"


def redact(string: str, label: str) -> tuple[str, list[Hit]]:
    """Return the string without its secrets, and a hit on each new placeholder.

    Removing one secret can bring a cue within reach of another, so this repeats until nothing is left.
    """
    placed: list[Span] = []
    for _ in range(_MOST_PASSES):
        found = _find(Text(string, label))
        if not found:
            return string, [_hit(span) for span in placed]
        string, placed = _replace(string, _merged(placed + found))
    # Only text built to uncover one secret a pass gets here, and more passes would be quadratic.
    string, placed = _replace(string, [Span(0, len(string), placed[0].kind)])
    return string, [_hit(span) for span in placed]


def secret_spans(text: Text) -> list[Span]:
    """Return what each detector found, in bytes of `text.data`, unordered and with overlaps."""
    spans = [Span(0, len(text.data), kind)] if (kind := labelled_kind(text)) else []
    if len(text.data.strip(BLANK)) >= _SHORTEST:
        spans += (span for rule in _RULES.candidates(text) for span in rule.spans(text))
        spans += find_cards(text)
        spans += find_credentials(text)
    return spans


def _find(text: Text) -> list[Span]:
    spans = secret_spans(text)
    return list(text.locate(_merged(spans))) if spans else []


def _merged(spans: list[Span]) -> list[Span]:
    """Join spans that overlap, so that no part of either is left. The more specific kind names the whole."""
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start < merged[-1].end:
            last = merged[-1]
            kind = last.kind if _RANK[last.kind] <= _RANK[span.kind] else span.kind
            merged[-1] = Span(last.start, max(last.end, span.end), kind)
        else:
            merged.append(span)
    return merged


def _replace(string: str, spans: list[Span]) -> tuple[str, list[Span]]:
    pieces: list[str] = []
    placed: list[Span] = []
    read = written = 0
    for start, end, kind, _ in spans:
        placeholder = f"[redacted:{kind}]"
        pieces += (string[read:start], placeholder)
        written += start - read + len(placeholder)
        placed.append(Span(written - len(placeholder), written, kind))
        read = end
    return "".join(pieces) + string[read:], placed


def _hit(span: Span) -> Hit:
    return Hit(f"secret.{span.kind}", span.start, span.end, _EXPLANATIONS[span.kind])
