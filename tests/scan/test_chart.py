"""Physical coordinates, against textbook formulas and under a change of parameters."""

import numpy as np
import pytest

from haithem.scan.board import parameter_box
from haithem.scan.chart import Chart
from haithem.scan.prior import draw_prior
from haithem.theory.lagrangian import bundled_lagrangians, load_lagrangian, parse_lagrangian
from haithem.theory.standard_model import VEV

DOUBLET = {"kind": "complex scalar", "su2": "doublet", "hypercharge": "1/2", "charges": {"Z2": 1}}
HIGGSINO = DOUBLET | {"kind": "Dirac fermion"}
SINGLET = {"kind": "real scalar", "charges": {"Z2": 1}}


def lagrangian_of(fields, **more):
    return parse_lagrangian({"symmetries": ["Z2"], "fields": fields, **more}, "test.yaml")


def chart_of(lagrangian):
    return Chart(parameter_box(lagrangian), lagrangian)


def anywhere(chart, count=40):
    return chart.box.from_unit(np.random.default_rng(0).random((count, len(chart.box))))


def doublet_position(mass, neutral, charged, portal):
    return [mass, (neutral**2 - mass**2) / VEV**2, (charged**2 - mass**2) / VEV**2, portal, 1.0]


@pytest.mark.parametrize("masses", [(60, 400, 410), (5000, 5000.01, 5000.3)])
def test_one_position_is_one_physical_point_in_either_file(masses):
    """The light point needs quartics that cancel, and the heavy one masses that agree."""
    position = np.tile(doublet_position(*masses, 4e-4), (40, 1))
    couplings = []
    for lagrangian in (load_lagrangian("inert_doublet"), lagrangian_of({"Phi": DOUBLET})):
        chart = chart_of(lagrangian)
        values = chart.reach(position, anywhere(chart))
        assert chart.locate(values) == pytest.approx(position, rel=1e-4)
        couplings.append(np.abs(lagrangian.coefficients(values).operators))
    assert couplings[0] == pytest.approx(couplings[1], rel=1e-3)


def test_of_two_equivalent_points_the_one_with_the_real_part_lighter_is_taken():
    chart = chart_of(load_lagrangian("inert_doublet"))
    values = chart.reach(np.tile(doublet_position(60, 400, 410, 4e-4), (40, 1)), anywhere(chart))
    assert values == pytest.approx(np.tile([60, 400, 410, 2e-4, 1], (40, 1)), rel=1e-4)


def test_a_point_that_only_the_other_ordering_holds_is_still_reached():
    data = load_lagrangian("inert_doublet").to_data()
    data["parameters"]["m_H0"] = {"role": "mass", "range": [150, 1000]}
    chart = chart_of(parse_lagrangian(data, "narrow.yaml"))
    start = np.array([[300.0, 200, 300, 0.1, 1]])
    values = chart.reach(np.array([doublet_position(60, 200, 210, 1e-3)]), start)
    assert values[0, :3] == pytest.approx([200, 60, 210], rel=1e-4)


def test_the_net_coupling_of_mixed_fermions_vanishes_at_the_blind_spot():
    """M_S + M_D sin 2θ = 0 with tan θ = y2/y1, up to the sign convention (arXiv:1311.5896)."""
    chart = chart_of(load_lagrangian("singlet_doublet"))
    points = np.array([[240.0, 300, 0.2, -0.1], [240.0, 300, 0.2, 0.1]])
    blind, other = sorted(np.abs(chart.locate(points)[:, chart.portals[0]]))
    assert blind < 1e-5 * other


def test_the_lightest_eigenstate_of_mixed_scalars_can_be_put_on_a_pole():
    lagrangian = lagrangian_of({"Phi": DOUBLET, "S": SINGLET})
    chart = chart_of(lagrangian)
    start = {"m_Phi": 400.0, "m_S": 150.0, "mu_HPhiS": 100.0}
    values = np.array([[start.get(name, 0.1) for name in chart.box.names]])
    position = chart.locate(values)
    position[0, chart.masses[1]], position[0, chart.portals[1]] = 62.4, 3e-4
    coefficients = lagrangian.coefficients(chart.reach(position, values)).operators[0]
    neutral = lagrangian.mass_matrices[0]
    mass_sq, states = np.linalg.eigh(np.tensordot(coefficients, neutral.mass, 1))
    vertex = np.tensordot(coefficients, neutral.higgs_coupling, 1)
    assert mass_sq[0] ** 0.5 == pytest.approx(62.4, rel=1e-5)
    assert states[:, 0] @ vertex @ states[:, 0] / VEV == pytest.approx(3e-4, rel=1e-3)


@pytest.mark.parametrize(
    "fields",
    [
        {"Phi": DOUBLET, "S": SINGLET},
        {"S1": SINGLET, "S2": SINGLET, "S3": SINGLET},
        {"D1": HIGGSINO, "D2": HIGGSINO, "N": {"kind": "Majorana fermion", "charges": {"Z2": 1}}},
    ],
)
def test_mixed_multiplets_reach_their_masses_from_anywhere_and_keep_their_mixing(fields):
    chart = chart_of(lagrangian_of(fields))
    wanted = [0.3 if name.startswith(("lam", "y")) else 20.0 for name in chart.box.names]
    wanted[: len(fields)] = [300.0, 62.0, 700.0][: len(fields)]
    position = chart.locate(np.tile(wanted, (40, 1)))
    start = anywhere(chart)
    start[:, chart.free_parameters] = np.array(wanted)[chart.free_parameters]
    reached = chart.locate(chart.reach(position, chart.approach(position, start)))
    assert reached[:, chart.free] == pytest.approx(position[:, chart.free], rel=1e-12)
    assert np.median(reached[:, chart.masses], axis=0) == pytest.approx(position[0, chart.masses])
    assert np.isclose(reached, position, rtol=1e-3)[:, chart.masses].all(axis=1).mean() >= 0.9


@pytest.mark.parametrize(
    ("fixed", "coordinates"),
    [({}, (2, 1)), ({"lam_HPhi": 0.1}, (2, 0)), ({"lam_HPhi_2": 0, "lam_HPhi_3": 0}, (0, 1))],
)
def test_what_a_file_fixes_is_no_coordinate(fixed, coordinates):
    chart = chart_of(lagrangian_of({"Phi": DOUBLET}, coefficients=fixed))
    assert (len(chart.splittings), len(chart.portals)) == coordinates
    assert len(chart) == len(chart.box)


@pytest.mark.parametrize("name", bundled_lagrangians())
def test_the_prior_stays_in_the_box_and_a_point_reaches_itself(name):
    lagrangian = load_lagrangian(name)
    chart = chart_of(lagrangian)
    values = chart.reach(*draw_prior(chart, 64, np.random.default_rng(1)))
    assert (chart.box.clip(values) == values).all()
    blocks = [block for block in lagrangian.mass_matrices if not block.fermionic]
    for block in blocks:  # leave out tachyons, which `reach` mends
        matrices = np.tensordot(lagrangian.coefficients(values).operators, block.mass, 1)
        values = values[np.linalg.eigvalsh(matrices)[:, 0] > 0.01]
    position = chart.locate(values)
    again = chart.locate(chart.reach(position, values))
    assert again[:, chart.masses] == pytest.approx(position[:, chart.masses], rel=1e-3)
