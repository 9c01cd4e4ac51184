"""Selects, among many drawn steps, those that are expected to open most cells together."""

import numpy as np
from numpy.typing import NDArray

from haithem.llam.archive import REGION_BONUS, Archive, Known
from haithem.llam.arrays import sigmoid
from haithem.llam.network import Forecast
from haithem.llam.space import Indices
from haithem.scan.box import Array
from haithem.scan.cells import (
    MASS_STEP,
    SIGMA_SI_FLOOR,
    SIGMAV_FLOOR,
    SIGNAL_STEP,
    Keys,
    joint_keys,
)

LANDINGS = 8  # drawn from the forecast of each step
SWITCH_NOVELTY = 0.4  # the chance that a step to another mechanism finds a free cell there
TAKEN = 0.01  # what a cell that is taken is still worth, for a new parent
_LOWEST_BINS = np.log10([SIGMA_SI_FLOOR, SIGMAV_FLOOR]) // SIGNAL_STEP


def landings(
    parents: Known, mass_shift: Array, forecast: Forecast, rng: np.random.Generator
) -> Keys:
    """Cells in which steps may land if they keep their mechanism: (LANDINGS, steps)."""
    signals = rng.logistic(forecast.change, forecast.spread, (LANDINGS, *forecast.change.shape))
    bins = np.tile(parents.bins, (LANDINGS, 1, 1))
    bins[..., 1] += np.floor(parents.within[:, 0] + mass_shift / MASS_STEP).astype(np.int64)
    moved = bins[..., 2:] + np.floor(parents.within[:, 1:] + signals / SIGNAL_STEP)
    bins[..., 2:] = np.maximum(moved, _LOWEST_BINS)
    return joint_keys(*bins.reshape(-1, 4).T).reshape(LANDINGS, -1)


def most_novel(
    archive: Archive,
    parents: Known,
    landed: Keys,
    forecast: Forecast,
    kept: Indices,
    offered: NDArray[np.bool_],
    count: int,
) -> Indices:
    """`count` steps: the `kept` ones, then one at a time the `offered` one that adds most."""
    keys, cells = np.unique(landed, return_inverse=True)
    free = np.where(np.isin(keys, archive.cells), TAKEN, 1)
    switch, worth = sigmoid(forecast.other_mechanism), sigmoid(forecast.worth)
    chance, elsewhere = worth * (1 - switch), worth * switch * SWITCH_NOVELTY
    weight = offered * (1 + REGION_BONUS * archive.in_no_region(parents.probes))
    taken = kept.tolist()
    for place in range(count):
        if place >= len(kept):
            gain = weight * (chance * free[cells].mean(axis=0) + elsewhere)
            taken.append(int(np.where(weight > 0, gain, -1).argmax()))
        step = taken[place]
        weight[step] = 0
        np.multiply.at(free, cells[:, step], (1 - chance[step]) ** (1 / len(cells)))
    return np.array(taken)
