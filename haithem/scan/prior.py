"""Where dark matter tends to survive: first guesses that are built from a Lagrangian's chart."""

import numpy as np

from haithem.scan.box import Array
from haithem.scan.chart import Chart
from haithem.theory.standard_model import M_H, M_TOP, M_W, M_Z, VEV

LANDMARKS = np.array([M_H / 2, M_Z / 2, M_W, M_Z, M_H, M_TOP])
"""The masses (GeV) at which annihilation meets a pole or a threshold of the Standard Model."""
_LANDMARK_SHARES = np.array([0.45, 0.15, 0.25, 0.05, 0.05, 0.05])
_ON_LANDMARK = 0.3  # the share of guesses near one
_UNIFORM = 0.1  # the share left uniform in the box, for whatever the prior overlooks


def draw_prior(
    chart: Chart, count: int, rng: np.random.Generator, window: tuple[float, float] | None = None
) -> tuple[Array, Array]:
    """Positions near poles and thresholds, with small portals, and values to reach them from.

    `window` confines the lightest mass, in log10(GeV).
    """
    start = chart.box.from_unit(rng.random((count, len(chart.box))))
    position = chart.locate(start)
    if not len(chart.masses):
        return position, start
    guess = position.copy()
    guess[:, chart.masses] = masses = _masses(chart, count, rng, window)
    guess[:, chart.splittings] = _splittings(masses[:, chart.owners], rng)
    shape = (count, len(chart.portals))
    portals = rng.choice([-1, 1], shape) * _log_uniform(rng, 3e-5, 3, shape)
    # A fermion's coupling comes from mixing, which the box already spreads over many decades.
    guess[:, chart.portals] = np.where(chart.mixing_portals, np.nan, portals)
    uniform = rng.random((count, 1)) < (0 if window else _UNIFORM)
    guess = np.where(uniform, position, guess)
    return guess, np.where(uniform, start, chart.approach(guess, start))


def _masses(
    chart: Chart, count: int, rng: np.random.Generator, window: tuple[float, float] | None
) -> Array:
    """One multiplet is the lightest; each other mass is close to it, at its pole, or anywhere."""
    low, high = chart.mass_limits
    lead = rng.choice(chart.candidates, count)
    least, most = low[lead], np.minimum(high[lead], high[: chart.multiplets].min())
    most = np.where(least < most, most, high[lead])
    if window:
        least, most = (np.clip(10**end, least, most) for end in window)
    side = rng.choice([-1, 1], count, p=[0.85, 0.15])  # thermal motion reaches only upwards
    near = rng.choice(LANDMARKS, count, p=_LANDMARK_SHARES)
    near = near * (1 + side * _log_uniform(rng, 1e-3, 0.2, count))
    on_landmark = (rng.random(count) < _ON_LANDMARK) & (least < near) & (near < most)
    lightest = np.where(on_landmark, near, _log_uniform(rng, least, most, count))[:, None]

    shape = (count, len(chart.masses))
    is_multiplet = np.arange(shape[1]) < chart.multiplets  # a dark photon may be lighter
    floor = np.minimum(np.where(is_multiplet, np.maximum(lightest, low), low), high)
    detuning = _log_uniform(rng, 1e-3, 0.3, shape)
    choices = [lightest * (1 + detuning), 2 * lightest * (1 + detuning / 2)]
    anywhere = _log_uniform(rng, floor, high, shape)
    masses = np.choose(rng.choice(3, shape, p=[0.3, 0.2, 0.5]), [*choices, anywhere])
    masses[np.arange(count), lead] = lightest[:, 0]
    return np.clip(masses, low, high)


def _splittings(masses: Array, rng: np.random.Generator) -> Array:
    """Δm²/v² for states of these masses: what a quartic gives, or what co-annihilation needs."""
    shape = masses.shape
    from_quartic = _log_uniform(rng, 1e-3, 10, shape)
    close = 2 * _log_uniform(rng, 0.01, 0.4, shape) * (masses / VEV) ** 2
    splittings = np.where((rng.random(shape) < 0.3) & (close < 10), close, from_quartic)
    # Precision tests favour partners of nearly equal mass.
    alike = splittings[:, :1] * np.exp(0.1 * rng.standard_normal(shape))
    return np.where(rng.random((len(masses), 1)) < 0.4, alike, splittings)


def _log_uniform(
    rng: np.random.Generator, low: float | Array, high: float | Array, shape: int | tuple[int, ...]
) -> Array:
    return low * (high / low) ** rng.random(shape)
