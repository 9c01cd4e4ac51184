"""Tempered starts against exact bounds, and the selection of steps against a known answer."""

import numpy as np
import pytest

from haithem.llam.archive import Archive
from haithem.llam.foresight import landings, most_novel
from haithem.llam.network import Forecast
from haithem.llam.tempering import MOST_MIXING, Tempering
from haithem.potential.checks import Potential
from haithem.scan.board import Board, parameter_box
from haithem.scan.cells import MASS_STEP, SIGNAL_STEP, joint_keys
from haithem.theory.lagrangian import parse_lagrangian
from haithem.theory.standard_model import VEV
from tests.llam import toy

SINGLET = {"kind": "real scalar", "charges": {"Z2": 1}}


def singlets(count):
    fields = {f"S{index + 1}": SINGLET for index in range(count)}
    lagrangian = parse_lagrangian({"symmetries": ["Z2"], "fields": fields}, "test")
    return Board(parameter_box(lagrangian), None, lagrangian)


def starts(board, masses, rng):
    """Uniform points, but for their masses, weak Higgs couplings and strong self-couplings."""
    values = board.box.from_unit(rng.random((200, len(board.box))))
    for index in range(len(masses)):
        values[:, board.box.names.index(f"lam_S{index + 1}")] = rng.uniform(1, 3, 200)
    position = board.chart.locate(values)
    position[:, board.chart.masses], position[:, board.chart.portals] = masses, 1e-3
    return position, values


def test_tempering_bounds_a_potential_that_uniform_couplings_do_not():
    board = singlets(4)
    position, values = starts(board, [100, 300, 900, 2700], np.random.default_rng(0))
    check, coefficients = Potential(board.lagrangian).check, board.lagrangian.coefficients
    before, after = (
        check(coefficients(start)).boundedness >= 0
        for start in (values, Tempering(board)(position, values)[1])
    )
    assert before.mean() < 0.05
    assert after.mean() > 0.9


def test_tempering_limits_the_mixing_angle_and_leaves_weak_couplings_alone():
    board = singlets(2)
    position, values = starts(board, [300, 400], np.random.default_rng(0))
    _, tempered = Tempering(board)(position, values)
    mass, quartic = (board.box.names.index(name) for name in ("mu2_S1S2", "lam_HHS1S2"))
    most = MOST_MIXING * (400**2 - 0.99 * 300**2)
    wanted = np.minimum(np.abs(values[:, mass]), most)
    assert np.abs(tempered[:, mass]) == pytest.approx(wanted, rel=1e-12, abs=0)
    assert np.abs(tempered[:, quartic]).max() * VEV**2 / 2 <= most * (1 + 1e-12)


def test_selection_takes_each_free_cell_once_and_no_taken_one():
    parents = toy.allowed_probe()[np.zeros(12, dtype=int)]
    parents.within[:] = 0.5
    archive = Archive()
    archive.add(parents)
    masses, signals = np.array([(0, 0), (1, 0), (0, 1), (-2, 0)]).repeat(3, axis=0).T
    change, sure = np.column_stack([SIGNAL_STEP * signals, 0 * signals]), np.full(12, 9.0)
    forecast = Forecast(sure, -sure, change, np.full((12, 2), 1e-4))
    landed = landings(parents, MASS_STEP * masses, forecast, np.random.default_rng(0))
    bins = parents.bins + np.column_stack([0 * masses, masses, signals, 0 * masses])
    assert (landed == joint_keys(*bins.T)).all()
    taken = most_novel(archive, parents, landed, forecast, np.array([4]), sure > 0, 3)
    assert sorted(taken // 3) == [1, 2, 3]
