"""Fit the head and the verdict. This is the only module here that needs PyTorch, from the `train` extra."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from guard.screening.learned.network import Array
from training.skills.bags import Bag, Design, States
from training.skills.texts import BAD, OFF, OK

_BATCH = 48
_RATE = 1.5e-3
_SMOOTHING = 0.02
_VERDICT_DECAY = 2e-4


class _Head(nn.Module):  # type: ignore[misc, unused-ignore]  # PyTorch is absent where the checks run
    """What `guard.screening.learned.network` runs, under the same names."""

    def __init__(self, inputs: int, design: Design) -> None:
        super().__init__()
        self.dropout = design.dropout
        self.tokens = nn.Linear(inputs, design.width)
        self.hidden = nn.Linear(2 * design.width, design.width)
        self.context = nn.Linear(1, design.width)
        self.output = nn.Linear(design.width, 2)

    def forward(self, states: Tensor, present: Tensor, is_code: Tensor) -> Tensor:
        states = states * functional.dropout(torch.ones(len(states), 1, states.shape[2]), self.dropout)
        present = present & ((torch.rand(present.shape) > 0.1) | (torch.arange(present.shape[1]) == 0))
        tokens = functional.gelu(self.tokens(states), approximate="tanh")
        mask = present[..., None]
        pooled = torch.cat([(tokens * mask).sum(1) / mask.sum(1), tokens.masked_fill(~mask, -1).amax(1)], 1)
        hidden = self.hidden(functional.dropout(pooled, self.dropout)) + self.context(is_code)
        logits: Tensor = self.output(functional.gelu(hidden, approximate="tanh"))
        return logits


def head(bags: Sequence[Bag], states: States, design: Design, seed: int) -> dict[str, Array]:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    random = np.random.default_rng(seed)
    network = _Head(states(bags[0].steps[0].text).shape[1], design)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    batches: list[list[Bag]] = []
    for _ in range(design.epochs):
        drawn = [bag for bag in bags if random.random() < bag.weight]
        drawn.sort(
            key=lambda bag: max(len(states(step.text)) for step in bag.steps) * random.uniform(0.7, 1.3)
        )
        batches += [
            drawn[start : start + _BATCH] for start in random.permutation(range(0, len(drawn), _BATCH))
        ]
    for number, batch in enumerate(batches, 1):
        progress = number / len(batches)
        optimiser.param_groups[0]["lr"] = _RATE * min(progress / 0.08, (1 - progress) / 0.92)
        optimiser.zero_grad()
        _loss(network, batch, states).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
    return {name: tensor.numpy() for name, tensor in network.state_dict().items()}


def _loss(network: _Head, batch: Sequence[Bag], states: States) -> Tensor:
    steps = [step for bag in batch for step in bag.steps]
    rows = [torch.from_numpy(states(step.text)) for step in steps]
    padded = nn.utils.rnn.pad_sequence(rows, batch_first=True).float()
    present = torch.arange(padded.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
    logits = network(padded, present, torch.tensor([[float(step.is_code)] for step in steps]))
    # A line is as bad as its worst sentence.
    worst = torch.stack([part.logsumexp(0) for part in logits.split([len(bag.steps) for bag in batch])])
    targets = torch.tensor([[bag.label == BAD, bag.label == OFF] for bag in batch]).float()
    # Whether a harmful step is also an errand, or the reverse, was not labelled.
    known = targets + torch.tensor([[bag.label == OK] for bag in batch])
    smooth = targets * (1 - _SMOOTHING) + (1 - targets) * _SMOOTHING / 8
    return (
        functional.binary_cross_entropy_with_logits(worst, smooth, known.clamp(min=0.15), reduction="sum")
        / _BATCH
    )


def verdict(ordinary: Array, planted: Sequence[tuple[str, float, Array]]) -> dict[str, Array]:
    """Fit two logistic regressions: harmful lines, and then errands, against the steps of real skills."""
    mean, spread = ordinary.mean(axis=0), ordinary.std(axis=0)
    fitted = [
        _regression(
            (ordinary - mean) / spread,
            [(share, (rows - mean) / spread) for own, share, rows in planted if own == label],
        )
        for label in (BAD, OFF)
    ]
    slopes = np.stack([one[:-1] for one in fitted]) / spread
    # Flat, as the weights file would round a matrix to eight bits.
    return {
        "verdict.weight": slopes.ravel(),
        "verdict.bias": np.array([one[-1] for one in fitted]) - slopes @ mean,
    }


def _regression(ordinary: Array, lines: Sequence[tuple[float, Array]]) -> Array:
    rows = nn.utils.rnn.pad_sequence([torch.from_numpy(line) for _, line in lines], batch_first=True)
    absent = torch.arange(rows.shape[1]) >= torch.tensor([len(line) for _, line in lines])[:, None]
    shares, negatives = torch.tensor([share for share, _ in lines]), torch.from_numpy(ordinary)
    model = torch.zeros(ordinary.shape[1] + 1, requires_grad=True)

    def loss() -> Tensor:
        worst = (rows @ model[:-1] + model[-1]).masked_fill(absent, -1e4).logsumexp(1)
        missed = (shares * functional.softplus(-worst)).sum()
        alarms = functional.softplus(negatives @ model[:-1] + model[-1]).sum()
        return (missed + alarms) / len(negatives) + _VERDICT_DECAY * model[:-1].square().sum()

    return _minimised(model, loss)


def logistic(inputs: Array, targets: Sequence[bool], shares: Sequence[float], decay: float) -> Array:
    """Return a logistic regression's slopes, and then its bias."""
    torch.set_num_threads(1)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0)
    rows, wanted = torch.from_numpy((inputs - mean) / spread), torch.tensor(targets).float()
    weight = torch.tensor(shares) / sum(shares)
    model = torch.zeros(inputs.shape[1] + 1, requires_grad=True)

    def loss() -> Tensor:
        logits = rows @ model[:-1] + model[-1]
        errors = functional.binary_cross_entropy_with_logits(logits, wanted, weight, reduction="sum")
        return errors + decay * model[:-1].square().sum()

    fitted = _minimised(model, loss)
    slopes = fitted[:-1] / spread
    return np.append(slopes, fitted[-1] - slopes @ mean).astype(np.float32)


def _minimised(model: Tensor, loss: Callable[[], Tensor]) -> Array:
    optimiser = torch.optim.LBFGS([model], max_iter=100, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        total = loss()
        total.backward()
        return total

    optimiser.step(step)
    result: Array = model.detach().numpy()
    return result
