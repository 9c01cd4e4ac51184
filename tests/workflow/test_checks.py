"""The computed checks: what is measured, with which signal, and whether it is new."""

from dataclasses import replace

import numpy as np
import pytest

from haithem.workflow.analyst import NO_REFEREE, Analyst, cite_from_catalogue
from haithem.workflow.checks import try_draft
from haithem.workflow.proposal import Claim, Kind, NullAnswer, Proposal, Signal
from haithem.workflow.proposer import Task
from haithem.workflow.reuse import monotonic
from haithem.workflow.review import Reviewers, review
from haithem.workflow.verdicts import histogram, parse_question, read, spread
from tests.workflow.synthetic import bright, draft, world

XLZD = Signal(projection="xlzd")


@pytest.fixture(scope="module")
def leaf():
    return world(
        bright(400, sigma_si_p=(1e-46, 2e-46), lam_2=0.1, sigmav_bb=1e-23, m_charged=410),
        bright(3000, sigma_si_p=(1e-44, 2e-44), lam_2=3, sigmav_bb=1e-28, m_charged=3010),
    ).leaf


def trial(leaf, kind=Kind.PROJECTION, **changes):
    return try_draft(draft(**changes), Task.first(kind, leaf))


def failed(result):
    return {check.name for check in result.checks if check.outcome == "failed"}


def cited(rate, reach):
    return Signal(rate=rate, reach=reach, reference="2007.16129")


def test_a_sound_draft_parts_its_regions(leaf):
    result = trial(leaf, claims=[Claim(region="R1", side="no"), Claim(region="R2", side="yes")])
    assert not failed(result)
    assert [(v.side, v.share_yes, v.share_no) for v in result.verdicts] == [
        ("no", 0, 1),
        ("yes", 1, 0),
    ]
    assert result.pairs == (("R1", "R2"),)


@pytest.mark.parametrize(
    ("changes", "check"),
    [
        ({"claims": [Claim(region="R1", side="yes")]}, "claimed verdicts"),
        ({"claims": [Claim(region="R9", side="yes")]}, "claimed verdicts"),
        ({"signal": None}, "formula"),
        ({"signal": Signal(projection="a_wish")}, "formula"),
        ({"signal": Signal(rate="sigmav")}, "formula"),
        ({"threshold": None}, "formula"),
        ({"formula": "m_dm > 1000", "threshold": 0.5, "resolution": "0.1"}, "formula"),
        *(
            ({"formula": text}, "formula")
            for text in ("region", "turn", "mechanism + m_dm", "verdict", "weight", "margin_cmb")
        ),
        *(
            ({"formula": text}, "formula")
            for text in ("__import__('os')", "m_dm.real", "[m_dm][0]", "(lambda: m_dm)()")
        ),
        ({"resolution": "turn"}, "formula"),
        ({"signal": cited("region", "1")}, "formula"),
        ({"signal": cited("1", "1e-3")}, "signal"),
        ({"signal": cited("m_dm", "1")}, "signal"),
        ({"signal": cited("sigmav + 1", "1e-26")}, "signal"),
        ({"signal": cited("sigmav", "1e-40")}, "signal"),
        ({"signal": cited("100 * signal_ctao", "1")}, "signal"),
        ({"signal": cited("1e6 / m_charged", "1")}, "signal"),
        ({"formula": "lam_2", "threshold": 1, "signal": cited("lam_2", "1e-9")}, "signal"),
        *(
            ({"measures": "rate", "signal": cited(rate, reach)}, "signal")
            for rate, reach in (
                ("where(lam_2 > 1, signal_swgo, 0)", "1"),
                ("where(m_A0 > 0.5, sigmav_bb, 0)", "1e-26"),
                ("sigmav_bb", "1e-26 * (1 + x_f)"),
            )
        ),
        ({"measures": "rate", "signal": cited("max(signal_ctao, signal_xlzd)", "1")}, "reuse"),
        ({"measures": "value"}, "measurable"),
        ({"formula": "m_dm + where(defined(m_mediator), 1e4, 0)"}, "measurable"),
        ({"formula": "m_zp / m_dm"}, "measurable"),
        ({"formula": "inelastic_splitting", "signal": XLZD}, "measurable"),
        ({"signal": cited("sigma_inelastic", "1e-47")}, "signal"),
        ({"formula": "sigmav_line / sigmav", "resolution": "0.1"}, "measurable"),
        ({"formula": "lam_2", "threshold": 1, "resolution": "0.1"}, "measurable"),
        ({"formula": "m_charged"}, "measurable"),
        ({"formula": "lam_2", "signal": cited("signal_ctao + 0 * lam_2", "1")}, "measurable"),
        ({"formula": "m_A0", "signal": cited("signal_ctao + 0 * m_A0", "1")}, "measurable"),
        ({"signal": cited("max(signal_xlzd, signal_ctao)", "1")}, "measurable"),
        ({"formula": "self_conjugate", "threshold": 0.5, "resolution": "0.1"}, "measurable"),
        ({"resolution": "0"}, "resolution"),
        ({"resolution": "-500"}, "resolution"),
        ({"formula": "log10(m_dm / 1000)", "threshold": 0, "resolution": "1e-9"}, "resolution"),
        ({"resolution": "700"}, "split"),
        ({"sensitivity_gain": 0}, "rating"),
        ({"sensitivity_gain": 100}, "rating"),
        ({"sensitivity_gain": 1e6, "feasibility": "Speculative"}, "rating"),
        ({"feasibility": "New Experiment"}, "rating"),
        ({"feasibility": None}, "rating"),
    ],
)
def test_an_unsound_draft_fails_the_check_meant_for_it(leaf, changes, check):
    assert check in failed(trial(leaf, **changes))


@pytest.mark.parametrize(
    "formula",
    [
        "sigma_si_p",
        "-log10(1e45 * sigma_si_n)",
        "xi * sigma_si_p / m_dm",
        "xi_1 * sigma_si_p_1 / m_dm_1**3",
        "sigma_si_p_1 * (1 + 1e-6 * m_dm)",
        "max(sigma_si_pn, 1e-45)",
        "signal_xlzd**2",
    ],
)
def test_a_copy_of_a_tree_observable_is_a_reuse(leaf, formula):
    assert "reuse" in failed(trial(leaf, formula=formula, signal=XLZD))


def test_a_deeper_search_for_a_tree_observable_is_a_reuse(leaf):
    for signal in (XLZD, cited("sigma_si_p", "1e-48 * m_dm")):
        assert "reuse" in failed(trial(leaf, measures="rate", signal=signal))


def test_a_ratio_of_tree_observables_is_new(leaf):
    both = Signal(rate="min(signal_xlzd, signal_ctao)", reach="1")
    formula = "log10(sigmav / sigma_si_p)"
    assert not failed(trial(leaf, formula=formula, threshold=22, resolution="0.5", signal=both))


def test_monotonic_functions_are_found_and_independent_ones_are_not():
    rng = np.random.default_rng(1)
    for _ in range(50):
        x, other = rng.normal(size=(2, 200))
        steps = rng.choice([-1, 1]) * np.sort(rng.normal(size=6))
        y = steps[np.searchsorted(np.linspace(-1, 1, 5), x)]
        y[rng.random(200) < 0.2] = np.nan
        assert monotonic(y, x)
        assert not monotonic(x + other, x)
        assert not monotonic(np.ones(200), x)


def test_recoils_cannot_weigh_heavy_dark_matter_whatever_the_stated_resolution():
    def recoiling(mass):
        return {"m_dm": mass, "sigma_si_p": 1e-44}

    heavy = world(recoiling(1000), recoiling(10000)).leaf
    assert failed(trial(heavy, signal=XLZD, threshold=3000, resolution="0.01 * m_dm")) == {"split"}
    padded = Signal(rate="signal_xlzd + 1e-9 * signal_ctao", reach="1")
    assert failed(trial(heavy, signal=padded, threshold=3000)) == {"split"}
    light = world(recoiling(20), recoiling(200)).leaf
    assert not failed(trial(light, signal=XLZD, threshold=60))


@pytest.mark.parametrize(
    ("measures", "times_reach", "gain", "seen"),
    [
        ("spectrum", 9.9, 1, False),
        ("spectrum", 10.1, 1, True),
        ("spectrum", 1.01, 10, True),
        ("value", 2.9, 1, False),
        ("value", 3.1, 1, True),
    ],
)
def test_a_spectrum_needs_ten_times_the_reach_and_a_value_three(measures, times_reach, gain, seen):
    leaf = world(*({"m_dm": mass, "sigmav": times_reach * 1e-26} for mass in (400, 3000))).leaf
    result = trial(leaf, measures=measures, signal=cited("sigmav", "1e-26"), sensitivity_gain=gain)
    assert [verdict.share_no_signal for verdict in result.verdicts] == [float(not seen)] * 2
    assert bool(result.pairs) == seen


@pytest.mark.parametrize(("astray", "side"), [(0.04, "no"), (0.05, "no"), (0.06, "undecided")])
@pytest.mark.parametrize("stray", [bright(3000), {"m_dm": 400}, bright(400) | {"m_dm": np.nan}])
def test_a_side_needs_95_percent_by_weight_with_a_signal_and_a_number(astray, side, stray):
    made = world([bright(400), stray], bright(3000))
    rows = made.pool.probes.index[made.pool.probes["region"] == "R1"]
    made.pool.probes.loc[rows, "weight"] = np.repeat([1 - astray, astray], 60) / 60
    vars(made.pool).pop("allowed")
    verdict = trial(made.leaf).verdicts[0]
    assert (verdict.side, verdict.share_no) == (side, pytest.approx(1 - astray))
    assert verdict.share_yes + verdict.share_no_signal == pytest.approx(astray)


def test_a_rate_is_seen_or_not_and_a_missing_partner_can_be_said_to_give_none():
    leaf = world({"m_dm": 60, "m_charged": 120}, {"m_dm": 60}).leaf
    bare = trial(leaf, measures="rate", signal=cited("(300 / m_charged)**2", "1"))
    assert [verdict.side for verdict in bare.verdicts] == ["yes", "undecided"]
    rate = "where(defined(m_charged), (300 / m_charged)**2, 0)"
    explicit = trial(leaf, measures="rate", signal=cited(rate, "1"))
    assert not failed(explicit)
    assert [verdict.side for verdict in explicit.verdicts] == ["yes", "no"]


def test_a_literature_split_is_a_published_limit_as_it_stands(leaf):
    limit = {"measures": "rate", "signal": cited("sigmav_bb", "1e-25"), "feasibility": None}
    kind = Kind.LITERATURE_SPLIT
    assert not failed(trial(leaf, kind, **limit))
    assert "rating" in failed(trial(leaf, kind, **limit, sensitivity_gain=2))
    assert "formula" in failed(trial(leaf, kind, **limit | {"signal": Signal(projection="swgo")}))


@pytest.mark.filterwarnings("error")
def test_extreme_numbers_give_a_record_and_no_error(leaf):
    rng = np.random.default_rng(3)
    numbers = [0.0, -1.0, 5e-324, 1e-300, 1.0, 1e300, 1.7976e308, -1.7976e308]
    formulas = ["m_dm", "exp(m_dm)", "1.7976e308 + 0 * m_dm", "log(-m_dm)", "1 / br_h_inv", "-m_dm"]
    offline = Reviewers(cite_from_catalogue, lambda proposal: NO_REFEREE)
    for _ in range(150):
        wild = draft(
            measures=str(rng.choice(["rate", "value"])),
            formula=str(rng.choice(formulas)),
            threshold=rng.choice(numbers),
            resolution=str(rng.choice([*formulas, *map(repr, numbers)])),
            signal=cited(f"sigmav_bb * {rng.choice(formulas)}", repr(float(rng.choice(numbers)))),
            sensitivity_gain=rng.choice(numbers),
        )
        task = Task.first(Kind.PROJECTION, leaf)
        proposal = review(wild, task, offline, id="1", author="a model", run=1)
        assert Proposal.model_validate_json(proposal.model_dump_json()) == proposal


def test_a_histogram_holds_each_region_whole_and_the_threshold(leaf):
    question = parse_question(draft(threshold=50), Kind.PROJECTION, leaf)
    binned = histogram(read(question, leaf), 50, leaf)
    assert binned.log and binned.edges[0] < 50 and not binned.shares_no_signal
    for region, (_, median, _) in spread("m_dm", leaf).items():
        assert sum(binned.shares[region]) == pytest.approx(1, rel=1e-3)
        assert binned.edges[np.argmax(binned.shares[region])] == pytest.approx(median, rel=0.2)


@pytest.mark.parametrize("formula", ["m_dm", "m_dm - 2000", "where(m_dm > 1000, m_dm, 0)"])
def test_no_bin_straddles_the_threshold(leaf, formula):
    question = parse_question(draft(formula=formula), Kind.PROJECTION, leaf)
    binned = histogram(read(question, leaf), 777, leaf)
    assert 777 in binned.edges
    assert [sum(shares) for shares in binned.shares.values()] == pytest.approx([1, 1], rel=1e-3)


def test_a_clump_of_the_search_does_not_decide_a_verdict():
    """98% of R1's points have one partner mass, but it is only one of two that are allowed."""
    light, heavy = bright(400, m_charged=410), bright(3000, m_charged=3010)
    clumped = world(light, heavy).leaf
    rows = clumped.rows["R1"]
    clumped.points.loc[rows, ["sigma_si_p", "sigmav", "m_dm", "signal_ctao"]] = (
        1e-46,
        1e-26,
        410,
        99,
    )
    clumped.points.loc[rows[::50], "m_charged"] = 5000.0
    (first, _) = trial(clumped, formula="m_charged", threshold=1000, resolution="10").verdicts
    assert (first.side, first.share_yes) == ("undecided", 0.5)


@pytest.mark.parametrize(("points", "side"), [(19, "undecided"), (20, "no")])
def test_a_handful_of_points_puts_no_region_on_a_side(points, side):
    leaf = world(bright(400), bright(3000)).leaf
    few = replace(leaf, points=leaf.points.drop(leaf.rows["R1"][points:]).reset_index(drop=True))
    assert trial(few).verdicts[0].side == side


@pytest.mark.parametrize(
    ("found", "astray", "side"), [(10, 0, "no"), (9, 0, "undecided"), (10, 1, "undecided")]
)
def test_a_side_needs_each_half_of_the_search_to_confirm_it(found, astray, side):
    """The second half found few of R1's points, and one of those may lie beyond the threshold."""
    leaf = world(bright(400), bright(3000), size=200).leaf
    second = np.zeros(len(leaf.points), dtype=bool)
    second[[*leaf.rows["R1"][:found], *leaf.rows["R2"][::2]]] = True
    leaf.points.loc[leaf.rows["R1"][:astray], "m_dm"] = 3000.0
    halved = replace(leaf, halves=(~second, second))
    assert trial(leaf).verdicts[0].side == "no"
    assert [verdict.side for verdict in trial(halved).verdicts] == [side, "yes"]
    answer = Analyst().propose(Task.first(Kind.PROJECTION, halved), trace=None)
    assert isinstance(answer, NullAnswer) == (side == "undecided")


@pytest.mark.parametrize(
    ("share", "astray", "side"), [(0.2, 8, "no"), (0.19, 8, "undecided"), (0.19, 1, "no")]
)
def test_a_sliver_of_a_region_needs_99_percent_on_its_side(share, astray, side):
    leaf = world(bright(400), bright(3000), size=200).leaf
    leaf.points.loc[leaf.rows["R1"][:astray], "m_dm"] = 3000.0
    part = replace(leaf, leaf=leaf.leaf.model_copy(update={"regions": {"R1": share, "R2": 1.0}}))
    assert trial(part).verdicts[0].side == side
    answer = Analyst().propose(Task.first(Kind.PROJECTION, part), trace=None)
    assert isinstance(answer, NullAnswer) == (side == "undecided")
