"""The weights file: safetensors, with the settings and a digest of everything among its tensors."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from guard.screening.learned.network import Array, Tensors
from guard.screening.learned.scoring import Settings

SHIPPED = Path(__file__).with_name("weights.safetensors")
_SCALES = ".scales"


class WeightsUnavailable(Exception):
    """The learned screen's weights are missing or damaged."""


@dataclass(frozen=True, slots=True)
class Weights:
    settings: Settings
    ngrams: Array
    network: Tensors


def save(weights: Weights, path: Path) -> None:
    stored: dict[str, NDArray[Any]] = {"ngrams": weights.ngrams.astype(np.float16)}
    for name, tensor in weights.network.items():
        if tensor.ndim == 1:
            stored[name] = tensor
        else:
            scales = np.maximum(np.abs(tensor).max(axis=1, keepdims=True), 1e-12) / 127
            stored |= {name: np.rint(tensor / scales).astype(np.int8), name + _SCALES: scales}
    stored["settings"] = np.frombuffer(json.dumps(asdict(weights.settings)).encode(), np.uint8)
    partial = path.with_suffix(".partial")
    save_file(stored | {"digest": np.frombuffer(_digest(stored), np.uint8)}, partial)
    partial.chmod(0o644)
    partial.replace(path)


@cache
def load(path: Path) -> Weights:
    try:
        stored = load_file(path)
    except (OSError, SafetensorError) as error:
        raise WeightsUnavailable(f"{path} cannot be read. Reinstall MemGuard.") from error
    if "digest" not in stored or stored.pop("digest").tobytes() != _digest(stored):
        raise WeightsUnavailable(f"{path} is damaged. Reinstall MemGuard.")
    settings = Settings(**json.loads(stored.pop("settings").tobytes()))
    tensors = {
        name: tensor.astype(np.float32) * stored.get(name + _SCALES, 1)
        for name, tensor in stored.items()
        if not name.endswith(_SCALES)
    }
    return Weights(settings, tensors.pop("ngrams"), tensors)


def _digest(stored: dict[str, NDArray[Any]]) -> bytes:
    digest = hashlib.sha256()
    for name, tensor in sorted(stored.items()):
        digest.update(f"{name} {tensor.dtype} {tensor.shape}".encode() + tensor.tobytes())
    return digest.digest()
