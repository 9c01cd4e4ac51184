"""The unit cube in which the network draws points, and the directions along which it steps.

A unit coordinate means the same in every Lagrangian, whatever its ranges. The first is the mass of
the lightest neutral multiplet, the *lead*; the other masses are taken relative to it.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from haithem.llam.tokens import Tokens
from haithem.scan.box import Array
from haithem.scan.chart import Chart
from haithem.scan.moves import strides
from haithem.scan.prior import LANDMARKS
from haithem.theory.parameters import ROLES

Indices = NDArray[np.intp]

# Piecewise-linear maps from dex to the unit interval, which give room to poles and thresholds.
_SCALE = (
    np.log10([0.1, 1, 30, 44, 46, 55, 61, 62.3, 62.7, 70, 82, 200, 1e3, 1e4, 1e5, 1e6]),
    np.array([0, 2, 10, 13, 17, 21, 27, 32, 36, 39, 44, 53, 70, 92, 99, 100]) / 100,
)
_RATIO = (
    np.array([-6, -2, -0.3, -0.03, 0, 0.002, 0.01, 0.04, 0.15, 0.29, 0.301, 0.31, 0.36, 1, 2, 6]),
    np.array([0, 6, 15, 19, 22, 27, 35, 45, 55, 61, 66, 71, 76, 86, 93, 100]) / 100,
)
# Δm²/v² passes through `_signed_unit` first. A negative one is seldom allowed.
_SPLITTING_SIZE = 1e-6, 1e4
_SPLITTING = np.array([0, 0.5, 0.6, 0.87, 1]), np.array([0, 0.14, 0.22, 0.96, 1])
_PORTAL = 1e-7, 30.0
_MASS_DIMENSION = {"GeV": 1, "GeV²": 2}
_GROUP_STRIDES = 1e-3, 0.3  # dex
LIGHT_RATIO = 3.0


class Group(IntEnum):
    """The directions that are not one token's. Token k is direction `len(Group) + k`."""

    STAY = 0
    WANDER = 1  # one of `guided`'s random steps
    LIGHT = 2  # the masses within `LIGHT_RATIO` of the lead's
    SIMILAR = 3  # every mass, with splittings and portals keeping their relative effect


class Space:
    """Converts between a chart's positions and a lead with unit coordinates, in token order."""

    def __init__(self, chart: Chart, tokens: Tokens) -> None:
        self.chart = chart
        self._order = np.concatenate([[0], 1 + tokens.coordinates])
        self._token = np.argsort(self._order)[1:]  # of each of the chart's coordinates
        roles = [ROLES[role] for role in tokens.roles]
        self._free = np.array([(role.low, role.high) for role in roles]).reshape(-1, 2).T

        box, columns = chart.box, chart.free_parameters
        bounds = np.repeat([[0.0], [1.0]], len(self), axis=1)
        least, most = (limit[chart.candidates].min() for limit in chart.mass_limits)
        bounds[:, 0] = np.interp(np.log10([least, most]), *_SCALE)
        ends = np.array([np.where(box.signed, -box.high, box.low), box.high])[:, columns]
        low, high = _signed_unit(ends, *self._free)
        # Which coefficients a file takes as positive follows the order of its fields, so the
        # network draws either sign and `decode` drops it.
        bounds[:, 1 + chart.free] = np.where(np.isclose(low, 0.5), 1 - high, low), high
        self.bounds = bounds[:, self._order]
        """The least and greatest value of each unit coordinate that the ranges allow."""

        self._scaling = np.zeros((2, len(chart)))
        self._scaling[:, chart.masses] = 1
        self._scaling[:, chart.free] = [_MASS_DIMENSION.get(role.unit, 0) for role in roles]
        self._scaling[1, chart.splittings], self._scaling[1, chart.portals] = 2, 1

    def __len__(self) -> int:
        return len(self._order)

    def encode(self, position: Array, values: Array) -> tuple[Indices, Array]:
        """The lead's token and the unit coordinates of points, given both ways."""
        chart = self.chart
        lead, scale = self._lead(position)
        unit = np.zeros((len(position), len(chart)))
        ratios = np.log10(position[:, chart.masses] / scale[:, None])
        unit[:, chart.masses] = np.interp(ratios, *_RATIO)
        splittings = _signed_unit(position[:, chart.splittings], *_SPLITTING_SIZE)
        unit[:, chart.splittings] = np.interp(splittings, *_SPLITTING)
        unit[:, chart.portals] = _signed_unit(position[:, chart.portals], *_PORTAL)
        unit[:, chart.free] = _signed_unit(values[:, chart.free_parameters], *self._free)
        unit = np.column_stack([np.interp(np.log10(scale), *_SCALE), unit])
        return self._token[lead], unit[:, self._order]

    def decode(self, lead: Indices, unit: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """Positions, and values to reach them from. What the box cannot hold is drawn evenly."""
        chart, box = self.chart, self.chart.box
        scale, unit = np.interp(unit[:, :1], *_SCALE[::-1]), unit[:, self._token]
        even = box.from_unit(rng.random((len(unit), len(box))))
        start = even.copy()
        start[:, chart.free_parameters] = _signed_value(unit[:, chart.free], *self._free)
        start = np.where(box.signed | (box.low < 0), start, np.abs(start))
        start = np.where(box.clip(start) == start, start, even)
        ratios = np.interp(unit[:, chart.masses], *_RATIO[::-1])
        ratios[np.arange(len(unit)), self._order[lead] - 1] = 0
        position = chart.locate(start)
        position[:, chart.masses] = np.clip(10 ** (scale + ratios), *chart.mass_limits)
        splittings = np.interp(unit[:, chart.splittings], *_SPLITTING[::-1])
        position[:, chart.splittings] = _signed_value(splittings, *_SPLITTING_SIZE)
        position[:, chart.portals] = _signed_value(unit[:, chart.portals], *_PORTAL)
        return position, start

    def nearest_multiplet(self, position: Array, log_mass: Array) -> Indices:
        """The token of the multiplet whose mass is closest to 10^log_mass GeV."""
        masses = np.log10(position[:, : self.chart.multiplets])
        return self._token[np.abs(masses - np.nan_to_num(log_mass)[:, None]).argmin(axis=1)]

    def multiplet_of(self, tokens: Indices) -> Indices:
        """The place on the chart of the mass that each token stands for."""
        return self._order[tokens] - 1

    def directions(self, position: Array, chosen: Indices) -> tuple[Array, Array]:
        """The dex that each point's coordinates move per dex of its direction, and its stride."""
        chart, rows = self.chart, np.arange(len(position))
        _, scale = self._lead(position)
        along = np.zeros_like(position)
        along[:, chart.masses] = position[:, chart.masses] < LIGHT_RATIO * scale[:, None]
        along *= (chosen == Group.LIGHT)[:, None]
        along[chosen == len(Group)], along[chosen == Group.SIMILAR] = self._scaling
        single = chosen > len(Group)
        axis = self._order[np.maximum(chosen - len(Group), 1)] - 1
        along[rows[single], axis[single]] = 1
        to_landmark = np.abs(np.log10(scale[:, None] / LANDMARKS)).min(axis=1)
        own = strides(chart, position)[rows, axis]
        return along, np.where(single, own, np.clip(to_landmark, *_GROUP_STRIDES))

    def _lead(self, position: Array) -> tuple[Indices, Array]:
        masses = position[:, self.chart.candidates]
        return np.array(self.chart.candidates)[masses.argmin(axis=1)], masses.min(axis=1)


def _signed_unit(values: Array, least: float | Array, most: float | Array) -> Array:
    along = np.log(np.clip(np.abs(values), least, most) / least) / np.log(most / least)
    return (1 + np.copysign(along, values)) / 2


def _signed_value(unit: Array, least: float | Array, most: float | Array) -> Array:
    return np.copysign(least * (most / least) ** np.abs(2 * unit - 1), unit - 0.5)
