"""Choose the stretches of a long text that get encoded."""

import math

from classifier.encoder.model import TEXT_TOKENS
from classifier.encoder.tokenizer import Tokenizer

OVERLAP = 32
# Up to this many tokens for each window, tokenising everything costs far less than encoding the windows.
TOKENS_READ = 4 * TEXT_TOKENS
SAMPLE_CHARACTERS = 16 * TEXT_TOKENS  # no piece is longer than 16 characters


def split(tokenizer: Tokenizer, text: str, limit: int) -> list[list[int]]:
    """Return the token ids of one to `limit` windows, from the start of the text to its end."""
    if limit < 1:
        raise ValueError("limit must be at least 1")
    ids = tokenizer.first_ids(text, limit * TOKENS_READ)
    if len(ids) < limit * TOKENS_READ or limit == 1:
        return _slide(ids, limit)
    return [ids[:TEXT_TOKENS], *_sample_rest(tokenizer, text, limit)]


def _slide(ids: list[int], limit: int) -> list[list[int]]:
    """Where `limit` is short, the overlap shrinks first, and only then do gaps open."""
    last_start = max(len(ids) - TEXT_TOKENS, 0)
    count = min(1 + math.ceil(last_start / (TEXT_TOKENS - OVERLAP)), limit)
    return [ids[start : start + TEXT_TOKENS] for start in _spread(last_start, count)]


def _sample_rest(tokenizer: Tokenizer, text: str, limit: int) -> list[list[int]]:
    """Place every window after the first by character, so that the gaps need no tokenising."""
    samples = (text[max(end - SAMPLE_CHARACTERS, 0) : end] for end in _spread(len(text), limit)[1:])
    return [ids[-TEXT_TOKENS:] for ids in map(tokenizer.ids, samples) if ids]


def _spread(last: int, count: int) -> list[int]:
    return [last * step // max(count - 1, 1) for step in range(count)]
