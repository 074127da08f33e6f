"""The networks. Both read the frozen encoder's token states, so that a write is encoded only once."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, normalize, scaled_dot_product_attention

from classifier.encoder import DIMENSIONS
from classifier.encoder.runtime import SHARED_LAYERS
from classifier.vocabulary import LABELS, EntityKind, Relation

# The side of a token that only fills a batch.
PADDING = 2

_STATES = DIMENSIONS * len(SHARED_LAYERS)
# Tokens are matched by each layer's states, and by a learned key.
_VIEWS = len(SHARED_LAYERS) + 1
_WIDTH, _HIDDEN, _KEY, _HEADS = 192, 256, 96, 4
_DROPOUT = 0.1


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.side, self.shared = nn.Embedding(PADDING + 1, _WIDTH), nn.Embedding(2, _WIDTH)
        for table in (self.side, self.shared):
            nn.init.normal_(table.weight, std=0.3)
        self.attend_norm, self.attend = nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 3 * _WIDTH)
        self.mix = nn.Linear(_WIDTH, _WIDTH)
        self.widen = nn.Sequential(
            nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 2 * _WIDTH), nn.GELU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )

    def together(self, tokens: Tensor, sides: Tensor, shared: Tensor) -> Tensor:
        """One transformer layer over both texts, so that each token sees the other text."""
        tokens = gelu(tokens + self.side(sides) + self.shared(shared))
        parts = self.attend(self.attend_norm(tokens)).chunk(3, 2)
        query, key, value = (part.reshape(*part.shape[:2], _HEADS, -1).transpose(1, 2) for part in parts)
        attended = scaled_dot_product_attention(query, key, value, (sides != PADDING)[:, None, None])
        tokens = tokens + self.drop(self.mix(attended.transpose(1, 2).flatten(2)))
        return tokens + self.drop(self.widen(tokens))

    def drop(self, values: Tensor) -> Tensor:
        """The same features for all of a text's tokens, which costs far fewer random numbers."""
        shape = (len(values), *[1] * (values.dim() - 2), values.shape[-1])
        return values * dropout(values.new_ones(shape), _DROPOUT) if self.training else values


class Typer(Network):
    """Gives logits for the message's label, and for each token: no name, or a name's kind."""

    def __init__(self) -> None:
        super().__init__()
        self.tokens = nn.Linear(_STATES, _WIDTH)
        self.hidden = nn.Linear(2 * _WIDTH + 2 * DIMENSIONS, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, len(LABELS))
        self.names = nn.Sequential(nn.Linear(_STATES, _KEY), nn.GELU(), nn.Linear(_KEY, 1 + len(EntityKind)))

    def forward(self, states: Tensor, sides: Tensor, shared: Tensor, vectors: Tensor) -> tuple[Tensor, ...]:
        states = self.drop(states)
        tokens = self.together(self.tokens(states), sides, shared)
        own, previous = vectors[:, 0], vectors[:, 1]
        pooled = torch.cat([_pooled(tokens, sides == 0), 3 * own, 30 * own * previous], 1)
        return self.output(gelu(self.hidden(self.drop(pooled)))), self.names(states)


class Relater(Network):
    """Gives logits for a pair's relation, from how each token differs from its match in the other text."""

    def __init__(self) -> None:
        super().__init__()
        self.key, self.sharpness = nn.Linear(_STATES, _KEY), nn.Parameter(torch.full((_VIEWS,), 1.6))
        self.tokens, self.differences = nn.Linear(_STATES, _WIDTH), nn.Linear(_STATES, _WIDTH)
        self.compare = nn.Linear(4 * _WIDTH + 2 * _VIEWS + 1, _WIDTH)
        self.hidden = nn.Linear(4 * _WIDTH + DIMENSIONS + 1, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, len(Relation))

    def forward(self, states: Tensor, sides: Tensor, shared: Tensor, vectors: Tensor) -> tuple[Tensor, ...]:
        views = (*states.chunk(len(SHARED_LAYERS), 2), self.key(self.drop(states)))
        apart = sides[:, :, None] + sides[:, None] != 1
        likeness = torch.stack(list(map(_likeness, views)), 3).masked_fill(apart[..., None], -1)
        matching = torch.softmax((likeness * self.sharpness.exp()).sum(3), 2)
        own = self.tokens(self.drop(states))
        matched = matching @ own
        # How good the best match is, how good the chosen ones are, and whether they choose it back.
        fit = [
            4 * likeness.max(2).values,
            4 * (matching[..., None] * likeness).sum(2),
            (matching.transpose(1, 2) * matching).sum(2, keepdim=True),
        ]
        compared = self.compare(torch.cat([own, matched, (own - matched).abs(), own * matched, *fit], 2))
        unmatched = self.differences(self.drop((states - matching @ states).abs()))
        tokens = self.together(compared + unmatched, sides, shared)
        old, new = vectors[:, 0], vectors[:, 1]
        whole = [10 * (old - new).abs(), 4 * (old * new).sum(1, keepdim=True)]
        pooled = torch.cat([_pooled(tokens, sides == 0), _pooled(tokens, sides == 1), *whole], 1)
        return (self.output(gelu(self.hidden(self.drop(pooled)))),)


def _likeness(states: Tensor) -> Tensor:
    unit = normalize(states, dim=2)
    return unit @ unit.transpose(1, 2)


def _pooled(tokens: Tensor, chosen: Tensor) -> Tensor:
    chosen = chosen[..., None]
    mean = (tokens * chosen).sum(1) / chosen.sum(1)
    return torch.cat([mean, tokens.masked_fill(~chosen, -9).max(1).values], 1)
