"""The perturbed game of training: other parameters, other cuts, and a teacher's starting points."""

from contextlib import suppress
from typing import Any

import numpy as np

from haithem.experiments.cuts import CUTS, THEORY_CUTS
from haithem.experiments.settings import ExperimentSettings
from haithem.files.errors import InputError
from haithem.llam.tempering import Tempering
from haithem.potential.checks import Potential
from haithem.scan.board import Board
from haithem.scan.box import Array
from haithem.scan.chart import Chart
from haithem.scan.prior import draw_prior
from haithem.scan.probes import shortfalls
from haithem.theory.lagrangian import Lagrangian, parse_lagrangian

_CANDIDATES = 2  # the teacher draws this many points for each that it keeps
_MASS_POWER = {"coupling": 0, "portal": 0, "trilinear": 1, "mass_mixing": 1, "mass_squared": 2}


def reparametrised(lagrangian: Lagrangian, rng: np.random.Generator) -> Lagrangian:
    """The same theory with a few parameters narrowed, fixed or given by formulas."""
    data: dict[str, Any] = {**lagrangian.to_data(), "parameters": {}, "coefficients": {}}
    parameters = lagrangian.parameters
    for index in rng.permutation(len(parameters))[: min(3, len(parameters) - 1)]:
        parameter, change = parameters[index], rng.integers(3)
        low, high = parameter.low, parameter.high
        if parameter.role == "mass":
            low, high = 30.0, 1e4
        ends = (low * (high / low) ** np.sort(rng.random(2))).tolist()
        if change == 0:
            narrowed = {"range": [ends[0] / 2, ends[1] * 2], "signed": parameter.signed}
            data["parameters"][parameter.name] = narrowed
        elif change == 1:
            data["coefficients"][parameter.name] = repr(ends[parameter.role == "mass"])
        else:
            own = f"own_{index}"
            data["parameters"][own] = {"role": parameter.role, "signed": parameter.signed}
            data["coefficients"][parameter.name] = f"{rng.choice([0.5, 2])}*{own}"
    with suppress(InputError):
        return parse_lagrangian(data, "training")
    return lagrangian


def other_cuts(rng: np.random.Generator) -> ExperimentSettings:
    """Settings as a user might change them."""
    always = (*THEORY_CUTS, "relic_density")
    return ExperimentSettings(
        halo="cusp" if rng.random() < 0.2 else "core",
        relic_policy="upper_limit" if rng.random() < 0.3 else "match",
        relic_tolerance=float(rng.choice([0.05, 0.1, 0.3])),
        cuts=tuple(cut for cut in CUTS if cut in always or rng.random() < 0.85),
    )


class Teacher:
    """`guided`'s prior with closer masses and weaker couplings, screened by the potential's checks.

    With dozens of couplings a uniform draw never has a bounded potential, so an untrained network
    would have nothing to imitate.
    """

    def __init__(self, board: Board) -> None:
        assert board.lagrangian
        lagrangian, self._tempering = board.lagrangian, Tempering(board)
        self._lagrangian, self._potential = lagrangian, Potential(lagrangian)
        parameters = lagrangian.parameters
        self._power = np.array([_MASS_POWER.get(p.role, np.nan) for p in parameters])
        own_quartics = {f"lam_{field.name}" for field in lagrangian.fields}
        self._is_own_quartic = np.array([p.name in own_quartics for p in parameters])

    def __call__(self, chart: Chart, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        box, drawn = chart.box, _CANDIDATES * count
        position, start = draw_prior(chart, drawn, rng)
        masses = position[:, chart.masses]
        lightest = masses[:, chart.candidates].min(axis=1, keepdims=True)
        closeness = np.minimum(2 * rng.random((drawn, 1)), 1) ** 2
        position[:, chart.masses] = lightest * (masses / lightest) ** closeness
        for group in (chart.splittings, chart.portals):
            position[:, group] *= 10 ** -np.maximum(rng.uniform(-1, 1.5, (drawn, 1)), 0)

        most = 10 ** rng.uniform(-1.5, 0.5, (drawn, 1)) * lightest**self._power
        size = np.minimum(np.abs(start), most * 10 ** -rng.uniform(0, 1.5, start.shape))
        size = np.where(self._is_own_quartic, 10 ** rng.uniform(-1, 0.3, start.shape), size)
        start = box.clip(np.where(np.isnan(self._power), start, np.copysign(size, start)))
        values = chart.reach(*self._tempering(position, start))
        checks = self._potential.check(self._lagrangian.coefficients(values))
        kept = np.argsort(shortfalls(np.array(checks)).sum(axis=0), kind="stable")[:count]
        return chart.locate(values[kept]), values[kept]
