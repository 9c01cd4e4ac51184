"""Proximal policy optimisation (arXiv:1707.06347): advantages, the loss and its health figures."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:  # a worker that only plays needs no PyTorch
    from torch import Tensor

Floats = NDArray[np.float64]


class Health(NamedTuple):
    """How far an update has moved the policy from the one that played."""

    kl: Tensor
    clip_fraction: Tensor
    entropy: Tensor  # per decision, estimated from the actions taken


def advantages(
    rewards: Floats, values: Floats, successors: NDArray[np.intp], discount: float, smoothing: float
) -> Floats:
    """Generalised advantage estimates (arXiv:1506.02438, eq. 16), with λ = `smoothing`.

    `successors` holds the index of each step's next one, or −1 at the end of an episode, so that
    episodes may be stored in any order. With `smoothing` 1, advantage + value is the return.
    """
    surprise = rewards + discount * np.where(successors >= 0, values[successors], 0) - values
    result, ahead, weight = surprise.copy(), successors, 1.0
    while (going := ahead >= 0).any():
        weight *= discount * smoothing
        result[going] += weight * surprise[ahead[going]]
        ahead = np.where(going, successors[ahead], -1)
    return result


def clipped_loss(
    log_probs: Tensor, old_log_probs: Tensor, advantage: Tensor, taken: Tensor, clip: float
) -> tuple[Tensor, Health]:
    """The clipped surrogate loss (eq. 7) of each decision, 0 where `taken` is false."""
    log_ratio = (log_probs - old_log_probs).where(taken, 0).clamp(-5, 5)
    ratio = log_ratio.exp()
    gain = (ratio * advantage).minimum(ratio.clamp(1 - clip, 1 + clip) * advantage)
    sums = (ratio - 1 - log_ratio, (ratio - 1).abs() > clip, -old_log_probs.where(taken, 0))
    health = Health(*(part.detach().sum() / taken.sum().clamp(min=1) for part in sums))
    return (-gain).where(taken, 0), health


def explained_variance(values: Tensor, returns: Tensor, taken: Tensor) -> Tensor:
    """The share of the returns' variance that the values account for: 1 at best, 0 if constant."""

    def variance(x: Tensor) -> Tensor:
        count = taken.sum().clamp(min=1)
        return ((x - (x * taken).sum() / count) ** 2 * taken).sum() / count

    return 1 - variance(returns - values) / variance(returns).clamp(min=1e-12)
