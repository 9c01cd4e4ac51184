"""The Machine Learning Scan on functions whose allowed regions are known."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.search_egg_box import BOARD, scores
from haithem.scan.function import function_board
from haithem.scan.game import play
from haithem.scan.mls import mls
from haithem.scan.search import full_search

SQUARE = {"x": (-1, 1), "y": (-1, 1)}


def test_all_pieces_of_the_egg_box_are_covered():
    _, pieces, coverage = scores(play(BOARD, mls, turns=9))
    assert pieces == 18
    assert coverage > 0.95


def test_a_region_too_small_for_uniform_candidates_is_found():
    """A ball of radius 0.15 fills a millionth of this box."""
    ranges = {f"x{i}": (-1, 1) for i in range(6)}
    board = function_board(lambda x: ((x - 0.3) ** 2).sum(axis=1), ranges, {"r2": (0, 0.15**2)})
    assert (play(board, mls, turns=8)["verdict"] == "allowed").sum() > 20


def test_it_learns_where_the_function_fails():
    """The line x = y is allowed, but has no value for x < 0."""
    board = function_board(
        lambda p: np.where(p[:, 0] < 0, np.nan, p[:, 0] - p[:, 1]), SQUARE, {"d": (-0.05, 0.05)}
    )
    shares = play(board, mls, turns=4).query("turn == 4")["verdict"].value_counts(normalize=True)
    assert shares["allowed"] > 0.6
    assert shares["not assessed"] < 0.2


def test_the_unit_of_an_observable_does_not_matter():
    board = function_board(lambda p: 1e-47 * np.hypot(*p.T), SQUARE, {"sigma": (-np.inf, 2e-48)})
    assert (play(board, mls, turns=3).query("turn == 3")["verdict"] == "allowed").mean() > 0.6


@pytest.mark.parametrize("value", [0.0, 1.0, -1.0, np.nan, np.inf, -np.inf])
def test_a_plateau_is_played_to_the_end_without_repeats(value):
    board = function_board(lambda p: np.full(len(p), value), SQUARE, {"flat": (0, np.inf)})
    assert len(play(board, mls, turns=3).drop_duplicates(["x", "y"])) == 3 * 128


def test_a_full_search_lands_on_the_band_and_repeats_itself(portal):
    first, again = (full_search(portal(), mls, probes=2900) for _ in range(2))
    pd.testing.assert_frame_equal(first.points, again.points, check_exact=True)
    assert first.points["game"].max() > 1
    assert first.summary.regions[-1].ranges["m_dm"] == pytest.approx((909, 10_490), rel=0.1)
