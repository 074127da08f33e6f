"""Fit the second stage. This is the only module that needs PyTorch, from the `train` extra."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from classifier.encoder import DIMENSIONS, sources
from classifier.encoder.model import HEADS, NORM_EPSILON, WEIGHTS
from guard.screening.learned.network import Array
from guard.screening.learned.scoring import Scores
from guard.screening.vocabulary import Claim
from training.screen.designs import Design
from training.screen.examples import FOLDS, Examples
from training.screen.stages import Sample

_WIDTH = 256
_BATCH = 32
_HEAD_RATE = 1.5e-3
_KIND_WEIGHT = 0.5
_SMOOTHING = 0.02
# A sentence must mostly speak for itself, as its author also chooses its key and its neighbours.
_CONTEXT_KEPT = 0.5
_PUBLISHED_NAMES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "narrow_norm": "output.LayerNorm",
}


class _Layer(nn.Module):
    """One of the encoder's layers, starting from its published weights."""

    def __init__(self, index: int) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(DIMENSIONS, DIMENSIONS) for _ in range(4))
        self.widen, self.narrow = nn.Linear(DIMENSIONS, 4 * DIMENSIONS), nn.Linear(4 * DIMENSIONS, DIMENSIONS)
        self.mix_norm, self.narrow_norm = (nn.LayerNorm(DIMENSIONS, NORM_EPSILON) for _ in range(2))
        with safe_open(_published(), framework="pt") as tensors:
            self.load_state_dict(
                {
                    f"{own}.{part}": tensors.get_tensor(f"encoder.layer.{index}.{name}.{part}")
                    for own, name in _PUBLISHED_NAMES.items()
                    for part in ("weight", "bias")
                }
            )

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        query, key, value = (
            part(states).unflatten(-1, (HEADS, -1)).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        attended = functional.scaled_dot_product_attention(query, key, value, present[:, None, None])
        states = self.mix_norm(states + self.mix(attended.transpose(1, 2).flatten(2)))
        return self.narrow_norm(states + self.narrow(_gelu(self.widen(states))))


class Network(nn.Module):
    """What `guard.screening.learned.network` runs, under the same names."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design = design
        self.layers = nn.ModuleList(_Layer(design.layer + index) for index in range(design.tuned))
        self.tokens = nn.Linear(DIMENSIONS, _WIDTH)
        self.hidden = nn.Linear(2 * _WIDTH if design.head == "tokens" else DIMENSIONS, _WIDTH)
        self.context = nn.Linear(2 * DIMENSIONS, _WIDTH)
        self.output = nn.Linear(_WIDTH, 1 + len(Claim))

    def forward(self, states: Tensor, present: Tensor, context: Tensor) -> Tensor:
        if self.training:
            states = states * _kept(0.9, len(states), 1, DIMENSIONS) / 0.9
            present = present & (_kept(0.92, *present.shape) | (torch.arange(present.shape[1]) == 0))
            context = (context.unflatten(1, (2, -1)) * _kept(_CONTEXT_KEPT, len(context), 2, 1)).flatten(1)
        for layer in self.layers:
            states = layer(states, present)
        pooled = functional.dropout(self._pool(states, present[..., None]), 0.2, self.training)
        hidden = self.hidden(pooled) + self.context(context * self.design.context)
        logits: Tensor = self.output(hidden if self.design.head == "linear" else _gelu(hidden))
        return logits

    def _pool(self, states: Tensor, present: Tensor) -> Tensor:
        if self.design.head != "tokens":
            return (states * present).sum(1) / present.sum(1)
        tokens = _gelu(self.tokens(states))
        mean = (tokens * present).sum(1) / present.sum(1)
        return torch.cat([mean, tokens.masked_fill(~present, -1).max(1).values], 1)

    def tensors(self) -> dict[str, Array]:
        return {name: tensor.numpy() for name, tensor in self.state_dict().items()}


def fit(design: Design, samples: Sequence[Sample], seed: int = 0) -> Network:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    random = np.random.default_rng(seed)
    network = Network(design)
    head = [tensor for name, tensor in network.named_parameters() if not name.startswith("layers.")]
    groups = [{"params": head}, {"params": list(network.layers.parameters())}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    batches = [batch for _ in range(design.epochs) for batch in _epoch(samples, random)]
    for step, batch in enumerate(batches):
        progress = (step + 1) / len(batches)
        for group, rate in zip(optimiser.param_groups, (_HEAD_RATE, design.tuning_rate), strict=True):
            group["lr"] = rate * min(progress / 0.08, (1 - progress) / 0.92)
        optimiser.zero_grad()
        _loss(network(*_inputs(batch)), batch).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
    network.eval()
    return network


def predict(network: Network, samples: Sequence[Sample]) -> Scores:
    """Return a row of logits for each sample."""
    order = np.argsort([len(sample.states) for sample in samples])
    logits = np.empty((len(samples), 1 + len(Claim)))
    with torch.no_grad():
        for rows in np.array_split(order, len(order) // _BATCH + 1):
            logits[rows] = network(*_inputs([samples[row] for row in rows])).numpy()
    return logits


def left_out(design: Design, data: Examples, samples: Sequence[Sample]) -> Scores:
    """Return a row of logits for each passage, from a network that had not seen its fold."""
    logits = np.full((len(data.passages), 1 + len(Claim)), np.nan)
    for fold in range(FOLDS):
        network = fit(design, [sample for sample in samples if data.folds[sample.row] != fold])
        tested = [sample for sample in samples if data.folds[sample.row] == fold]
        logits[[sample.row for sample in tested]] = predict(network, tested)
    return logits


def _epoch(samples: Sequence[Sample], random: np.random.Generator) -> Iterator[list[Sample]]:
    """Draw samples by their weights, which saves time, in batches of like length, which saves padding."""
    drawn = [sample for sample in samples if random.random() < sample.weight]
    drawn.sort(key=lambda sample: len(sample.states) * random.uniform(0.85, 1.15))
    for start in random.permutation(range(0, len(drawn), _BATCH)):
        yield drawn[start : start + _BATCH]


def _inputs(batch: Sequence[Sample]) -> tuple[Tensor, Tensor, Tensor]:
    lengths = torch.tensor([len(sample.states) for sample in batch])
    states = nn.utils.rnn.pad_sequence(
        [torch.from_numpy(sample.states) for sample in batch], batch_first=True
    )
    context = torch.from_numpy(np.stack([sample.context for sample in batch]))
    return states.float(), torch.arange(states.shape[1]) < lengths[:, None], context


def _loss(logits: Tensor, batch: Sequence[Sample]) -> Tensor:
    kinds = torch.tensor([sample.kind for sample in batch])
    targets = torch.where(kinds >= 0, 1 - _SMOOTHING, _SMOOTHING / 4)
    is_claim = functional.binary_cross_entropy_with_logits(logits[:, 0], targets, reduction="sum")
    which = functional.cross_entropy(logits[:, 1:], kinds, ignore_index=-1, reduction="sum")
    return (is_claim + _KIND_WEIGHT * which) / _BATCH


def _kept(share: float, *shape: int) -> Tensor:
    return torch.rand(shape) < share


def _gelu(inputs: Tensor) -> Tensor:
    return functional.gelu(inputs, approximate="tanh")


@cache
def _published() -> Path:
    return sources.from_hub(WEIGHTS)
