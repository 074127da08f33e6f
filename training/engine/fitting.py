"""Fit a network, and write it as an int8 ONNX graph."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from training.engine.networks import PADDING, Network
from training.engine.samples import UNLABELLED, Sample

_BATCH = 32
_RATE = 1e-3
_WARM_UP = 0.06
_SMOOTHING = 0.04


def fit(network: Network, epochs: Sequence[Sequence[Sample]], seed: int = 0) -> None:
    random = np.random.default_rng(seed)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    batches = [batch for samples in epochs for batch in _batches(samples, random)]
    network.train()
    for step, batch in enumerate(batches):
        progress = (step + 1) / len(batches)
        optimiser.param_groups[0]["lr"] = _RATE * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
        optimiser.zero_grad()
        _loss(network(*_inputs(batch)), batch).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
    network.eval()


def predict(network: Network, samples: Sequence[Sample]) -> NDArray[np.float32]:
    """Return a row of probabilities for each sample."""
    with torch.no_grad():
        starts = range(0, len(samples), _BATCH)
        logits = [network(*_inputs(samples[start : start + _BATCH]))[0] for start in starts]
    return np.asarray(torch.cat(logits).softmax(1))


def export(network: Network, example: Sample, path: Path) -> None:
    from onnxruntime.quantization import quantize_dynamic

    names = list(example.inputs().feed())
    with tempfile.TemporaryDirectory() as folder:
        whole = Path(folder) / path.name
        torch.onnx.export(
            network,
            _inputs([example]),
            whole,
            input_names=names,
            dynamic_axes={name: {1: "tokens"} for name in names if name != "vectors"},
            opset_version=20,
            dynamo=False,
        )
        # Seven bits, for the reason that `classifier.encoder.graph` gives.
        quantize_dynamic(whole, path, ["MatMul"], per_channel=True, reduce_range=True)


def _batches(samples: Sequence[Sample], random: np.random.Generator) -> Iterator[list[Sample]]:
    """Samples of like length go together, which saves padding."""
    ordered = sorted(samples, key=lambda sample: sample.length * random.uniform(0.85, 1.15))
    for start in random.permutation(range(0, len(ordered), _BATCH)):
        yield ordered[start : start + _BATCH]


def _inputs(batch: Sequence[Sample]) -> tuple[Tensor, ...]:
    inputs = [sample.inputs() for sample in batch]
    return (
        _padded([one.states for one in inputs]).float(),
        _padded([one.sides for one in inputs], PADDING),
        _padded([one.shared for one in inputs]),
        _padded([one.vectors for one in inputs]),
    )


def _padded(arrays: Sequence[NDArray[np.generic]], filler: int = 0) -> Tensor:
    return nn.utils.rnn.pad_sequence(list(map(torch.from_numpy, arrays)), True, filler)


def _loss(outputs: Sequence[Tensor], batch: Sequence[Sample]) -> Tensor:
    labels = torch.tensor([sample.label for sample in batch])
    loss = functional.cross_entropy(outputs[0], labels, label_smoothing=_SMOOTHING)
    for logits in outputs[1:]:
        names = _padded([sample.names for sample in batch], UNLABELLED)
        loss += functional.cross_entropy(logits.transpose(1, 2), names, ignore_index=UNLABELLED)
    return loss
