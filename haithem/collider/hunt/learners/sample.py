"""What a classifier is given, and what it returns."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

LEVELS = 128

Scorer = Callable[[np.ndarray], np.ndarray]  # from levels to a score, high if like the window


class Training(NamedTuple):
    """Events of a window, with weights above zero, and of its sidebands, with weights below."""

    levels: np.ndarray  # (features, events) uint8
    weights: np.ndarray  # float32; they add up to zero


# The last argument is called between steps of training, and raises to give it up.
Learner = Callable[[Training, np.random.Generator, Callable[[], None]], Scorer]


def to_levels(quantiles: np.ndarray) -> np.ndarray:
    """Return the level of each quantile. Levels hold 1.2% at the median and 0.015% at the ends."""
    angles = np.arcsin(np.sqrt(quantiles)) * (2 / np.pi)
    return np.minimum(angles * LEVELS, LEVELS - 1).astype(np.uint8)


def level_quantiles() -> np.ndarray:
    """Return the quantile at the middle of each level."""
    return np.sin((np.arange(LEVELS) + 0.5) * (np.pi / 2 / LEVELS)) ** 2
