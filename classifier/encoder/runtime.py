"""Run the prepared model."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.encoder import folder, windows, words
from classifier.encoder.model import DIMENSIONS, TEXT_TOKENS, EncoderUnavailable
from classifier.encoder.tokenizer import END, START, Tokenizer

# The learned memory models start from the states after these layers.
SHARED_LAYERS = (4, 8, 12)
# A write is classified, embedded and compared with its neighbours, all from one pass.
ANALYSES_KEPT = 256


@dataclass(frozen=True)
class Analysis:
    """One pass over a text's first 128 tokens. The first and last states are those of the marks."""

    ids: tuple[int, ...]
    # For each token, its states after each of the shared layers, side by side.
    states: NDArray[np.float16]
    vector: NDArray[np.float32]


class Encoder:
    """Turns text into unit vectors. Threads may share one; each call uses only its own thread."""

    def __init__(self, directory: Path) -> None:
        try:
            folder.check(directory)
            self._tokenizer = Tokenizer(directory / folder.TOKENIZER)
            self._words = words.open_table(directory / folder.WORDS)
        except OSError as error:
            raise EncoderUnavailable(f"The encoder in {directory} cannot be read: {error}") from error
        self._halves = [open_session(directory / name) for name in folder.HALVES]
        self._analyse = lru_cache(ANALYSES_KEPT)(self._analysis)

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return one row for each text, from its first 128 tokens."""
        if isinstance(texts, str):
            raise TypeError("encode takes a sequence of texts, not one text")
        return self._vectors([self._tokenizer.first_ids(text, TEXT_TOKENS) for text in texts])

    def encode_windows(self, text: str, limit: int = 8) -> NDArray[np.float32]:
        """Return one row for each window. They cover the text, or are spread evenly if `limit` cannot."""
        return self._vectors(windows.split(self._tokenizer, text, limit))

    def analyse(self, text: str) -> Analysis:
        return self._analyse(tuple(self._tokenizer.first_ids(text, TEXT_TOKENS)))

    def token_spans(self, text: str) -> list[tuple[int, int]]:
        """Return where each of the first 128 tokens stands in `text`, without the marks."""
        return self._tokenizer.spans(text[: windows.SAMPLE_CHARACTERS])[:TEXT_TOKENS]

    def token_states(self, text: str, layers: Sequence[int]) -> NDArray[np.float32]:
        """Return the states of the first 128 tokens after each of `layers`, which count from 1."""
        ids = self._tokenizer.first_ids(text, TEXT_TOKENS)
        return np.concatenate(self._run(ids, layers))

    def word_vectors(self, text: str) -> NDArray[np.float32]:
        """Return the table's row for each of the first 128 tokens. No layer runs."""
        return np.asarray(self._words[self._tokenizer.first_ids(text, TEXT_TOKENS)], dtype=np.float32)

    def word_mean(self, text: str) -> NDArray[np.float32]:
        """Return the mean of the word vectors: a rough topic, at no cost. Zeros for no text."""
        vectors = self.word_vectors(text)
        return np.asarray(vectors.sum(axis=0) / np.float32(max(len(vectors), 1)))

    def _run(self, ids: Sequence[int], layers: Sequence[int]) -> list[NDArray[np.float32]]:
        states = [self._words[[START, *ids, END]].astype(np.float32)[np.newaxis]]
        for half in self._halves:
            if len(states) <= max(layers):
                states += half.run(None, {"words": states[-1]})
        return [states[layer] for layer in layers]

    def _vectors(self, sequences: list[list[int]]) -> NDArray[np.float32]:
        vectors = np.empty((len(sequences), DIMENSIONS), dtype=np.float32)
        # One at a time: a batch shares one quantisation range, so its texts would shift each other's vectors.
        for row, ids in enumerate(sequences):
            # A full window is part of a document, which nothing reads twice.
            analyse = self._analyse if len(ids) < TEXT_TOKENS else self._analysis
            vectors[row] = analyse(tuple(ids)).vector
        return vectors

    def _analysis(self, ids: tuple[int, ...]) -> Analysis:
        layers = self._run(ids, SHARED_LAYERS)
        mean = layers[-1][0].mean(axis=0)
        return Analysis(
            ids, np.concatenate(layers, axis=2)[0].astype(np.float16), mean / np.linalg.norm(mean)
        )


def open_session(graph: Path, *, fuse: bool = False) -> Any:
    # ONNX Runtime reports usage to Microsoft unless this is set before it starts.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False  # an arena keeps for ever what its busiest moment needed
    if not fuse:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


# By process and folder. What `preload` made has no process.
_loaded: dict[tuple[int | None, Path], Encoder] = {}
_loading = threading.Lock()


def load(directory: Path) -> Encoder:
    """Return this process's encoder. A forked child gets its own, as the parent's may hold locks."""
    key = (os.getpid(), directory.absolute())
    with _loading:
        if key not in _loaded:
            preloaded = (None, key[1])
            _loaded[key] = _loaded.pop(preloaded) if preloaded in _loaded else Encoder(directory)
        return _loaded[key]


def preload(directory: Path) -> None:
    """Load an encoder for forked children to share. It has no threads, and unused it holds no lock."""
    _loaded[None, directory.absolute()] = Encoder(directory)


def forget_texts() -> None:
    for encoder in list(_loaded.values()):
        encoder._analyse.cache_clear()


def _renew_lock() -> None:
    """The thread that held the lock at the fork does not exist in the child."""
    global _loading
    _loading = threading.Lock()


os.register_at_fork(after_in_child=_renew_lock)
