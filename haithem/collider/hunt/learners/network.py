"""The published network and its inner cross-validation (arXiv:1902.02634)."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from scipy import special
from torch.nn import functional

from haithem.collider.hunt.learners.sample import Scorer, Training, level_quantiles

UNITS = (64, 32, 16, 4, 1)
DROPOUT, DROPPED_LAYERS = 0.2, 3
BATCH = 2000
INNER_FOLDS = 4
SIDEBAND_EFFICIENCY = 0.005  # at which networks are compared
_SCORED_AT_ONCE = 20_000
_INPUTS = special.ndtri(level_quantiles()).clip(-3, 3).astype(np.float32)

Layers = list[tuple[torch.Tensor, torch.Tensor]]


def train(
    sample: Training,
    rng: np.random.Generator,
    heed: Callable[[], None],
    trainings: int,
    patience: int,
) -> Scorer:
    """Return the mean of four networks, each the best of some trainings on its validation fold."""
    inputs, weights = _inputs(sample.levels), torch.from_numpy(sample.weights)
    folds = torch.from_numpy(rng.permutation(len(weights)) % INNER_FOLDS)
    # A generator of our own, since windows train side by side in threads.
    generator = torch.Generator().manual_seed(int(rng.integers(2**31)))
    kept = []
    for fold in range(INNER_FOLDS):
        tries = [
            _fit(inputs, weights, folds == fold, patience, generator, heed)
            for _ in range(trainings)
        ]
        kept.append(max(tries, key=lambda tried: tried[0])[1])

    def score(levels: np.ndarray) -> np.ndarray:
        outputs = [_logits(layers, _inputs(levels)).sigmoid() for layers in kept]
        return torch.stack(outputs).mean(dim=0).numpy()

    return score


def _inputs(levels: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(_INPUTS[levels.T])


def _fit(
    inputs: torch.Tensor,
    weights: torch.Tensor,
    held_out: torch.Tensor,
    patience: int,
    generator: torch.Generator,
    heed: Callable[[], None],
) -> tuple[int, Layers]:
    """Return the most window events that any epoch passes, and the network of that epoch."""
    layers = [
        (torch.empty(after, before, requires_grad=True), torch.zeros(after, requires_grad=True))
        for before, after in pairwise((inputs.shape[1], *UNITS))
    ]
    for matrix, _ in layers:
        torch.nn.init.xavier_uniform_(matrix, generator=generator)
    optimiser = torch.optim.Adam([part for layer in layers for part in layer], lr=1e-3, fused=True)
    rows = torch.where(~held_out)[0]
    best, waited = (-1, layers), 0
    while waited < patience:
        for batch in rows[torch.randperm(len(rows), generator=generator)].split(BATCH):
            heed()
            logits = _forward(layers, inputs[batch], generator)
            labels, sizes = (weights[batch] > 0).float(), weights[batch].abs()
            optimiser.zero_grad()
            functional.binary_cross_entropy_with_logits(logits, labels, sizes).backward()
            optimiser.step()
        passing = _passing(_logits(layers, inputs[held_out]), weights[held_out])
        waited += 1
        if passing > best[0]:
            copied = [(matrix.detach().clone(), bias.detach().clone()) for matrix, bias in layers]
            best, waited = (passing, copied), 0
    return best


def _passing(scores: torch.Tensor, weights: torch.Tensor) -> int:
    ordered = weights[scores.argsort(descending=True)]
    sidebands = (-ordered).clamp(min=0).cumsum(0)
    return int((ordered[sidebands <= SIDEBAND_EFFICIENCY * sidebands[-1]] > 0).sum())


def _forward(layers: Layers, x: torch.Tensor, dropout: torch.Generator | None) -> torch.Tensor:
    for depth, layer in enumerate(layers[:-1]):
        x = (functional.elu if depth else functional.leaky_relu)(functional.linear(x, *layer))
        if dropout is not None and depth < DROPPED_LAYERS:
            x = x * (torch.rand(x.shape, generator=dropout) > DROPOUT) / (1 - DROPOUT)
    return functional.linear(x, *layers[-1])[:, 0]


@torch.no_grad()
def _logits(layers: Layers, inputs: torch.Tensor) -> torch.Tensor:
    return torch.cat([_forward(layers, part, None) for part in inputs.split(_SCORED_AT_ONCE)])
