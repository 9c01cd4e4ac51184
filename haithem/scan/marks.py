"""Marks: the ways in which a probe can be the first of its sort, and so worth stepping from."""

import numpy as np

from haithem.scan.box import Array
from haithem.scan.cells import Keys, joint_keys
from haithem.scan.chart import Chart
from haithem.scan.prior import LANDMARKS
from haithem.scan.probes import Probes

COARSE, FINE = 0.5, 0.25  # dex: values of a coordinate this close count as one
NEAREST, FARTHEST = 1e-4, 0.1  # dex in mass: the distances from a pole that are told apart
MOST_COORDINATES = 24  # that give marks; a chart has its physical ones first


def marks(chart: Chart, probes: Probes, positions: Array, answers: Keys) -> Keys:
    """Return a row of keys for each probe. The first is its cell, together with its `answers`.

    Each other key joins one coordinate, or one distance from a pole or threshold, with the probe's
    kind and either its mass or its answers.
    """
    detunings = signed_bins(_detunings(chart, positions), COARSE)
    keys = [joint_keys(probes.cell, answers)]
    for group, step in ((probes.niche, COARSE), (joint_keys(probes.kind, answers), FINE)):
        bins = np.hstack([signed_bins(positions[:, :MOST_COORDINATES], step), detunings])
        keys += [joint_keys(group + axis, along) for axis, along in enumerate(bins.T)]
    return np.column_stack(keys)


def signed_bins(values: Array, step: float) -> Keys:
    """Return bins of `step` dex in magnitude, apart for each sign."""
    return 2 * np.floor(np.log10(np.abs(values)) / step).astype(np.int64) + (values < 0)


def past_landmark(log_mass: Array) -> Array:
    """Return how far each mass lies above the nearest pole or threshold of the Standard Model."""
    past = log_mass[..., None] - np.log10(LANDMARKS)
    return np.take_along_axis(past, np.abs(past).argmin(axis=-1, keepdims=True), axis=-1)[..., 0]


def _detunings(chart: Chart, positions: Array) -> Array:
    """Each mass's distance in dex from a landmark, from the lightest mass, and from twice that."""
    log_mass = np.log10(positions[:, chart.masses])
    multiplets = np.sort(log_mass[:, : chart.multiplets])
    above = np.hstack([multiplets[:, 1:], log_mass[:, chart.multiplets :]]) - multiplets[:, :1]
    apart = np.hstack([past_landmark(log_mass), above, above - np.log10(2)])
    size = np.abs(apart)
    return np.where(size < FARTHEST, np.copysign(np.maximum(size, NEAREST), apart), 1.0)
