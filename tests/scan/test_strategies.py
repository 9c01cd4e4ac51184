"""Strategies and stages on awkward shapes whose answers are known."""

import numpy as np
import pandas as pd
import pytest

from haithem.files.errors import InputError
from haithem.scan.classical import cmaes, differential_evolution, sobol
from haithem.scan.function import function_board
from haithem.scan.game import play
from haithem.scan.guided import guided
from haithem.scan.search import full_search, single_search

ADAPTIVE = [guided, cmaes, differential_evolution]
STRATEGIES = [*ADAPTIVE, sobol]


def cube(function, dimensions):
    ranges = {f"x{i}": (-1, 1) for i in range(dimensions)}
    return function_board(function, ranges, {"room": (0, np.inf)})


def allowed(table):
    return table[table["verdict"] == "allowed"]


@pytest.mark.parametrize("strategy", ADAPTIVE)
def test_a_ball_that_fills_a_ten_millionth_of_the_box_is_found(strategy):
    ball = cube(lambda x: 1 - np.linalg.norm(x - 0.3, axis=1) / 0.024, 4)
    assert len(allowed(play(ball, strategy, turns=40))) > 0


@pytest.mark.parametrize("strategy", ADAPTIVE)
def test_novelty_spreads_points_round_a_thin_ring(strategy):
    ring = cube(lambda x: 0.004 - np.abs(np.hypot(*x.T) - 0.7), 2)
    found = allowed(play(ring, strategy, turns=40))
    octants = np.unique(np.arctan2(found["x0"], found["x1"]) // (np.pi / 4))
    assert len(octants) >= 6


def test_sobol_measures_a_volume():
    table = play(cube(lambda x: 1 - np.hypot(*x.T), 2), sobol, turns=32)
    assert len(allowed(table)) / len(table) == pytest.approx(np.pi / 4, rel=0.005)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("dimensions", [1, 30])
@pytest.mark.parametrize("margin", [1.0, -1.0, np.nan, -np.inf])
def test_a_plateau_is_played_to_the_end(strategy, dimensions, margin):
    table = play(cube(lambda x: np.full(len(x), margin), dimensions), strategy, turns=11)
    assert table["turn"].value_counts().to_dict() == dict.fromkeys(range(1, 12), 128)
    assert len(allowed(table)) == (len(table) if margin > 0 else 0)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_seed_decides_the_search(strategy, portal):
    first, again, other = (
        full_search(portal(), strategy, probes=4000, seed=seed) for seed in (1, 1, 2)
    )
    pd.testing.assert_frame_equal(first.points, again.points, check_exact=True)
    assert first.summary == again.summary
    assert not first.points["m_S"].equals(other.points["m_S"])


def test_secant_steps_land_on_the_band(portal):
    """The band fills 1% of the box."""
    points = single_search(portal(), guided, turns=5).points
    assert points.loc[points["turn"] > 2, "omega_h2"].between(0.108, 0.132).mean() > 0.2


@pytest.mark.parametrize("seed", range(3))
def test_the_full_search_finds_a_narrow_pole_and_a_thin_band_to_their_ends(portal, seed):
    pole, heavy = full_search(portal(), guided, probes=12_000, seed=seed).summary.regions
    # On the pole, scattering needs 1 + 1e5 exp(−|Δm|/width) > (1000/m)/1.1.
    assert pole.mechanism == "resonance:h"
    assert pole.ranges["m_dm"] == pytest.approx((62.05, 62.518), abs=0.03)
    assert pole.doubts == {"kinetic_equilibrium": pytest.approx(1)}
    assert heavy.mechanism == "annihilation"
    assert heavy.ranges["m_dm"] == pytest.approx((1e3 / 1.1, 1e4 * 1.1**0.5), rel=0.05)


@pytest.mark.parametrize("probes", [128, 200, 1000, 2700, 5000])
def test_the_full_search_keeps_to_its_budget(portal, probes):
    steps = []
    points, summary = full_search(portal(), guided, probes=probes, advance=steps.append)
    assert probes - 128 < len(points) <= probes
    assert sum(steps) == summary.probes == len(points)
    assert points["turn"].is_monotonic_increasing
    assert points.groupby(["game", "turn"]).size().max() <= 128


@pytest.mark.parametrize("probes", [0, 127, 10**9])
def test_an_impossible_budget_is_refused(portal, probes):
    with pytest.raises(InputError, match="probes"):
        full_search(portal(), guided, probes=probes)


def test_a_search_that_finds_nothing_gives_the_nearest_points(portal):
    points, summary = full_search(portal(reach=1e-4), guided, probes=4000)
    assert (summary.allowed, summary.coverage, summary.regions) == (0, 0, ())
    assert points["region"].isna().all()
    assert sum(summary.deciding_cuts.values()) == len(points)
    nearest = summary.nearest[0]
    assert nearest.mechanism == "resonance:h"
    assert nearest.point["m_dm"] == pytest.approx(62.5, abs=0.05)
    # At the peak, λ = 0.3 m/TeV/√1e5 against a limit of 1e-4 (m/TeV)^1.5.
    assert nearest.failed["direct_detection"] == pytest.approx(-1.58, abs=0.1)
