"""The staged search on the real engine, at a small budget."""

import numpy as np
import pandas as pd

from haithem.experiments.settings import ExperimentSettings
from haithem.scan.board import lagrangian_board
from haithem.scan.guided import guided
from haithem.scan.search import full_search
from haithem.theory.lagrangian import load_lagrangian


def board_of(name, threads=1):
    return lagrangian_board(load_lagrangian(name), ExperimentSettings(), threads)


def holds(regions, mechanism, mass):
    spans = [region.ranges["m_dm"] for region in regions if region.mechanism == mechanism]
    return any(low < mass < high for low, high in spans)


def test_the_doublet_in_raw_coefficients_has_its_three_known_regions():
    """The Higgs pole, annihilation to WW* near 72 GeV, and the heavy region."""
    board = board_of("benchmarks/search_lagrangians/default_doublet.yaml")
    regions = full_search(board, guided, probes=20_000).summary.regions
    assert holds(regions, "resonance:h", 61)
    assert holds(regions, "annihilation", 72)
    assert holds(regions, "co-annihilation", 1000)
    assert not any(holds(regions, region.mechanism, 200) for region in regions)


def test_threads_change_nothing_and_an_allowed_probe_is_allowed_alone():
    one, two = (full_search(board_of("real_singlet", n), guided, probes=5000) for n in (1, 2))
    pd.testing.assert_frame_equal(one.points, two.points, check_exact=True)
    board = board_of("real_singlet")
    for region in one.summary.regions:
        benchmark = np.array([[region.benchmark[name] for name in board.box.names]])
        assert board.evaluate(benchmark)["verdict"].item() == "allowed"
    assert one.summary.regions
