"""Weakens the couplings of starting points where they would spoil the potential or the masses.

Among dozens of couplings that are drawn one by one, some are nearly always too large. Later steps
are free to make them larger again.
"""

import numpy as np

from haithem.scan.board import Board
from haithem.scan.box import Array
from haithem.theory.operators import conjugate_product
from haithem.theory.standard_model import M_H, VEV

MOST_MIXING = 0.7  # the tangent of a mixing angle
LEAST_GAP = 0.01  # of a mass or its square: closer multiplets count as this far apart
_HIGGS_QUARTIC = M_H**2 / (2 * VEV**2)


class Tempering:
    """Acts on the parameters that are themselves the coefficients of operators."""

    def __init__(self, board: Board) -> None:
        assert board.lagrangian
        self._chart, self._lagrangian = board.chart, board.lagrangian
        operators, fields = self._lagrangian.operators, self._lagrangian.fields
        self._legs = np.zeros((len(operators), len(fields) + 1))  # the Higgs doublet is last
        for legs, operator in zip(self._legs, operators, strict=True):
            np.add.at(legs, [slot.field for slot in operator.slots], 1)
        self._fermionic = np.array([operator.fermionic for operator in operators])
        products = [operator.slots for operator in operators]
        first_of_real = [
            slots == conjugate_product(slots, fields) and slots not in products[:index]
            for index, slots in enumerate(products)
        ]
        self._of_norms = first_of_real & (self._legs % 2 == 0).all(axis=1)  # so never negative
        names = np.array([operator.name for operator in operators])
        self._operators, self._parameters = np.nonzero(names[:, None] == board.box.names)

    def __call__(self, position: Array, start: Array) -> tuple[Array, Array]:
        """Positions and values to reach them from, with weaker couplings."""
        chart, start = self._chart, start.copy()
        coefficients = np.nan_to_num(self._lagrangian.coefficients(start).operators)
        masses = position[:, : chart.multiplets]
        excess = np.maximum(self._unbounding(coefficients), self._mixing(coefficients, masses))
        start[:, self._parameters] /= np.maximum(excess[:, self._operators], 1)
        start = chart.box.clip(start)
        position[:, chart.free] = chart.locate(start)[:, chart.free]
        return position, chart.approach(position, start)

    def _unbounding(self, coefficients: Array) -> Array:
        """By what factor each quartic is too large for a bounded potential.

        By the inequality of the means, c Π φ_i^n_i is at most d Σ (n_i/4) λ_i φ_i⁴ in size, where
        d = |c| / Π λ_i^(n_i/4). So it is enough that each field's load Σ d n_i/4 is under 1.
        The largest d are cut to a common level until that holds.
        """
        powers = self._legs / 4
        own = np.ones((len(coefficients), powers.shape[1]))
        own[:, -1] = _HIGGS_QUARTIC
        terms, fields = np.nonzero((powers == 1) & self._of_norms[:, None])
        own[:, fields] = coefficients[:, terms].clip(1e-3)
        harmful = (powers.sum(axis=1) == 1) & ~(self._of_norms & (coefficients > 0))
        sizes = np.abs(coefficients) * np.where(self._of_norms, 1, 2)  # with its conjugate
        danger = harmful * sizes / np.exp(np.log(own) @ powers.T)
        most = np.full((len(coefficients), 1), np.inf)
        for level in np.geomspace(2, 0.004, 10):
            most[(np.minimum(danger, most) @ powers > 1).any(axis=1)] = level
        return danger / most

    def _mixing(self, coefficients: Array, masses: Array) -> Array:
        """By what factor each term that mixes two multiplets is too large for their masses."""
        dark, excess = self._legs[:, :-1], np.zeros_like(coefficients)
        terms = np.flatnonzero((dark.sum(axis=1) == 2) & (dark.max(axis=1) == 1))
        pairs = np.nonzero(dark[terms])[1].reshape(-1, 2)
        levels = masses[:, pairs] ** np.where(self._fermionic[terms], 1, 2)[:, None]
        room = np.minimum(
            np.ptp(levels, axis=2) + LEAST_GAP * levels.min(axis=2), levels.prod(axis=2) ** 0.5
        )
        sizes = np.abs(coefficients[:, terms]) * (VEV / 2**0.5) ** self._legs[terms, -1]
        excess[:, terms] = sizes / (MOST_MIXING * room)
        return excess
