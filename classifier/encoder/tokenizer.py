"""Text to the model's token ids, through SentencePiece."""

from functools import lru_cache
from pathlib import Path
from typing import Any

START, END, UNKNOWN = 0, 2, 3

CHARACTERS_PER_TOKEN = 8  # a generous first guess
SPARE_TOKENS = 32  # a cut can change the tokens just before it


@lru_cache(maxsize=1)
def _parsed(model: bytes) -> Any:
    """Parsing takes most of a second. The result is only read, so threads and forked children share it."""
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(model_proto=model)


class Tokenizer:
    def __init__(self, path: Path) -> None:
        self._pieces = _parsed(path.read_bytes())

    def ids(self, text: str) -> list[int]:
        """Return the ids of all of `text`, without start and end marks. No text can spell those."""
        pieces: list[int] = self._pieces.encode(text.encode(errors="replace"))  # lone surrogates become "?"
        # The model numbers its vocabulary one higher than SentencePiece does, except for the unknown piece.
        return [piece + 1 if piece else UNKNOWN for piece in pieces]

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Return where each token stands in `text`. A span includes the blanks before its word."""
        readable = text.encode(errors="replace").decode()
        return list(self._pieces.encode(readable, return_type="offset_mapping")["offsets"])

    def first_ids(self, text: str, count: int) -> list[int]:
        """Return the first `count` ids, reading little more of `text` than they need."""
        length = (count + SPARE_TOKENS) * CHARACTERS_PER_TOKEN
        while True:
            ids = self.ids(text[:length])
            if length >= len(text) or len(ids) >= count + SPARE_TOKENS:
                return ids[:count]
            length *= 4  # blanks yield no tokens, and must not push the text out of sight
