"""The stages and the walk of a full search, on a board where nothing fixes the self-coupling."""

import numpy as np
import pandas as pd
import pytest

from haithem.scan.game import Game, Rules
from haithem.scan.guided import guided
from haithem.scan.marks import marks
from haithem.scan.search import LEAST_HALF, full_search, summarise
from haithem.scan.walker import Walker


def test_the_walk_undoes_a_split_that_only_the_sampling_made(portal):
    board = portal()
    ends = board.box.low[2], board.box.high[2]
    pole = np.array([62.45, 0.3 * 0.06245 / np.sqrt(1 + 1e5 / np.e), ends[0]])
    start = board.answer(np.array([pole, [3000, 0.9, ends[1]]]))
    assert start.probes.allowed.all()

    game = Game(board, Rules(24, 256), board.answer)
    walker = Walker(game, np.random.default_rng(0), None)
    walker.take_in(*start)
    walker.walk(game)
    regions = summarise(board, game.table()).summary.regions
    assert [region.mechanism for region in regions] == ["resonance:h", "annihilation"]
    for region in regions:
        assert region.ranges["lam_S"] == pytest.approx(ends, rel=0.05, abs=0)
    # The band reaches λ = 3 at 10 TeV × √1.1.
    assert regions[1].ranges["m_dm"] == pytest.approx((1e3 / 1.1, 1e4 * 1.1**0.5), rel=0.05)


def test_marks_tell_apart_what_a_cell_does_not(portal):
    board = portal()
    # A point, then another self-coupling, another distance from the pole, and other answers.
    values = np.array([[61.0, 1e-3, 1], [61.0, 1e-3, 0.01], [62.5, 1e-3, 1], [61.0, 1e-3, 1]])
    probes = board.answer(values).probes
    keys = marks(board.chart, probes, board.chart.locate(values), np.array([0, 0, 0, 1]))
    assert (keys[1] != keys[0]).sum() == 2
    assert keys[2, -1] != keys[0, -1]
    assert keys[1, 0] == keys[0, 0] != keys[3, 0]
    assert len(np.unique(keys[0])) == keys.shape[1]


def test_each_half_finds_every_region_by_itself_and_the_seed_decides_both(portal):
    points, again = (
        full_search(portal(), guided, probes=2 * LEAST_HALF, seed=1).points for _ in range(2)
    )
    pd.testing.assert_frame_equal(points, again, check_exact=True)
    assert pd.crosstab(points["half"], points["region"]).shape == (2, 2)
    assert (pd.crosstab(points["half"], points["region"]) > 500).all(axis=None)
    assert points.groupby("game")["half"].nunique().max() == 1
    assert points["turn"].is_monotonic_increasing


@pytest.mark.parametrize(("reach", "least", "most"), [(0.3, 60_000, 110_000), (1e-5, 0, 40_000)])
def test_a_search_ends_once_it_has_settled_or_has_stalled_far_away(portal, reach, least, most):
    assert least < full_search(portal(reach), guided, probes=200_000).summary.probes < most
