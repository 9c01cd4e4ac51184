"""Whole hunts: what they find, and what they must not."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import haithem
from benchmarks.hunt_toys import TIES, background, oversampled, resonance
from haithem.collider.hunt import scan
from haithem.collider.hunt.binning import Binning
from haithem.collider.hunt.learners import blobs, network, trees
from haithem.collider.hunt.learners.sample import Training, to_levels
from haithem.collider.hunt.ties import decorrelate
from haithem.collider.roc import Roc

SIGNAL = pd.concat([background(20_000, 0), resonance(200, 0)])


def hunt(table, **options):
    features = [name for name in table if name not in ("m", options.get("truth"))]
    return haithem.hunt(table, **{"mass": "m", "features": features, "threads": 1, **options})


def outside(name):
    path = Path(os.environ.get("HAITHEM_EVENTS", "absent")) / name
    if not path.exists():
        pytest.skip("HAITHEM_EVENTS does not hold the outside samples")
    return path


def test_a_signal_is_found_at_its_mass_and_only_by_its_features():
    report = hunt(SIGNAL)
    assert report.z_global > 7
    assert report.peak == pytest.approx(3000, rel=0.02, abs=0)
    assert report.features[0].selected[1] == pytest.approx(1.5, rel=0.15, abs=0)
    assert hunt(SIGNAL[["m"]]).z_global < 2


def test_units_threads_and_the_truth_change_nothing():
    changed = SIGNAL.assign(m=SIGNAL.m / 1024, a=np.exp(SIGNAL.a), label=SIGNAL.index % 2)
    found = hunt(SIGNAL, bins=10), hunt(changed, bins=10, threads=2, truth="label")
    first, second = ([window.z_local for window in report.windows] for report in found)
    assert first == pytest.approx(second, rel=1e-6, abs=0)


def test_background_is_standard_normal():
    reports = [hunt(background(3000, seed)[["m", "a", "b"]]) for seed in range(25)]
    z = [window.z_local for report in reports for window in report.windows[::3]]
    assert stats.kstest(z, "norm").pvalue > 0.01
    assert sum(report.z_global > 2 for report in reports) <= stats.binom.ppf(0.99, 25, 0.0228)


@pytest.mark.parametrize("tie", TIES)
def test_no_tie_is_a_discovery(tie):
    assert hunt(background(15_000, 0, tie=tie).drop(columns=["b", "c", "d"])).z_global < 3


def test_a_joint_tie_is_left_out_by_name_and_the_signal_still_found(caplog):
    tied = background(20_000, 0, tie="circular")
    table = pd.concat([tied, resonance(200, 0).assign(x0=tied.x0[:200], x1=tied.x1[:200])])
    report = hunt(table)
    assert [(f.name, f.tied_with) for f in report.features if f.use == "left out"] == [
        ("x1", ("x0",))
    ]
    assert "x1 is tied to the mass, together with x0" in caplog.text
    assert report.z_global > 7


def test_a_tie_that_the_screen_misses_shows_as_a_ridge(monkeypatch):
    monkeypatch.setattr(scan, "find_ties", lambda *_: [])
    report = hunt(background(100_000, 0, "flat", "streak")[["m", "a", "x", "y"]])
    assert [feature.name for feature in report.features if feature.use == "left out"] in (
        ["x"],
        ["y"],
    )
    assert report.z_global < 3


def test_a_decorrelated_feature_is_uniform_at_every_mass_even_if_discrete():
    table = background(50_000, 0, "flat", "counts")
    binning = Binning(np.geomspace(1000, 2000, 11))
    steps = binning.steps_of(table.m.to_numpy())
    levels, order = decorrelate(table.x.to_numpy(), steps, binning, np.random.default_rng(0))
    assert order is not None
    assert stats.chi2_contingency(pd.crosstab(steps, levels // 16)).pvalue > 0.01
    assert stats.spearmanr(levels[steps == 20], table.x[steps == 20]).statistic > 0.95


def test_copies_of_events_are_left_out():
    table = background(3000, 0)
    report = hunt(pd.concat([table] * 4))
    assert report.copies == 9000
    assert report.windows == hunt(table).windows


@pytest.mark.parametrize(
    ("repeats", "jitter", "features", "seed"),
    [
        ("by their weights", 1e-5, "ab", 20),
        ("five events 30 times", 0, "", 1),
        ("five events 30 times", 1e-3, "a", 10),
        ("five events 30 times", 1e-2, "abcd", 40),
        ("all twice", 1e-5, "abcd", 42),
    ],
)
def test_an_excess_of_near_copies_is_refused(repeats, jitter, features, seed):
    with pytest.raises(haithem.InputError, match="are nearly the same"):
        hunt(oversampled(8000, seed, repeats, jitter)[["m", *features]])


@pytest.mark.parametrize(
    ("width", "features", "decimals"),
    [(0, "a", 9), (0.005, "", 9), (0.03, "", 1), (0.01, "abc", 0)],
)
def test_a_narrow_or_rounded_peak_is_not_taken_for_copies(width, features, decimals):
    peak = resonance(1500, 0).assign(m=np.random.default_rng(0).normal(3000, 3000 * width, 1500))
    table = pd.concat([background(8000, 0), peak])[["m", *features]]
    assert hunt(table.round(decimals), bins=14).z_global > 5


def test_rounded_masses_make_no_bump():
    table = background(100_000, 0)[["m"]]
    report = hunt((table / 50).round() * 50)
    assert report.copies == 0
    assert report.z_global < 3


def test_masses_of_two_digits_make_no_bump_and_a_few_exact_ones_hide_none():
    rng = np.random.default_rng(0)
    masses = 500 + rng.exponential(400, 50_000)
    typed = np.where(masses < 1000, masses.round(-1), masses.round(-2))
    assert hunt(pd.DataFrame({"m": typed})).z_global < 3
    masses = np.r_[masses, rng.normal(1300, 30, 1500)]
    mixed = np.where(rng.random(len(masses)) < 0.01, masses, (masses / 50).round() * 50)
    assert hunt(pd.DataFrame({"m": mixed})).z_global > 5


@pytest.mark.parametrize(("events", "mass"), [(1000, 4000), (100, 4000), (300, 5000)])
def test_a_peak_at_the_end_of_the_spectrum_is_found(events, mass):
    rng = np.random.default_rng(0)
    masses = np.r_[1000 + rng.exponential(400, 20_000), rng.normal(mass, mass / 50, events)]
    report = hunt(pd.DataFrame({"m": masses}))
    assert report.z_global > 5
    assert report.peak == pytest.approx(mass, rel=0.03, abs=0)


@pytest.mark.parametrize("tie", ["W jets", "threshold"])
def test_a_distinct_part_of_the_background_is_no_discovery(tie):
    for seed in range(2):
        table = background(100_000, seed, "exponential", tie)
        assert hunt(table[["m", "x", "y"]], bins=24).z_global < 3


def test_weights_are_refused_only_if_they_change_with_the_mass():
    table = background(300_000, 0, "exponential")[["m"]]
    table["weight"] = np.select([table.m < 1500, table.m < 2000], [30, 6], 1)
    sliced = table[np.random.default_rng(1).random(len(table)) < 1 / table.weight]
    with pytest.raises(haithem.InputError, match="weight changes with the mass"):
        haithem.hunt(sliced, mass="m")
    assert haithem.hunt(sliced, mass="m", unweighted=True).z_global < 3
    mixed = SIGNAL.assign(weight=np.repeat([1, 1e-4], [20_000, 200]))
    assert haithem.hunt(mixed, mass="m").windows == hunt(SIGNAL[["m"]]).windows


def test_stray_masses_do_not_stretch_the_bins():
    table = background(5000, 0)[["m"]]
    strays = pd.DataFrame({"m": np.repeat([-999, 1e-9, 1e9], 100)})
    assert hunt(pd.concat([table, strays])).edges == pytest.approx(
        hunt(table).edges, rel=0.01, abs=0
    )


@pytest.mark.parametrize(
    "train",
    [
        lambda sample, _: blobs.train(sample),
        lambda sample, rng: trees.train(sample, rng, lambda: None, trainings=2),
        lambda sample, rng: network.train(sample, rng, lambda: None, trainings=1, patience=15),
    ],
    ids=["blobs", "trees", "network"],
)
def test_each_classifier_learns_a_signal_without_labels(train):
    def levels(table):
        return to_levels(stats.norm.cdf(table[list("abcd")].to_numpy().T.copy()))

    events = pd.concat([resonance(500, 0), background(3500, 0)])
    weights = np.repeat([1, -1], 2000).astype(np.float32)
    score = train(Training(levels(events), weights), np.random.default_rng(0))
    assert Roc.of(score(levels(resonance(500, 1))), score(levels(background(2000, 1)))).auc > 0.9


def test_the_published_settings_score_every_event():
    report = hunt(SIGNAL, validation="rotating", fit="dijet", cuts=[0.01], bins=12)
    everything, cut = report.windows[report.best].cuts
    outside_window = sum(everything.counts) - everything.observed
    assert sum(cut.counts) - cut.observed == pytest.approx(outside_window / 100, rel=0.02, abs=0)
    assert cut.z > 7


# Masses in GeV, from the Particle Data Group.
@pytest.mark.parametrize(("name", "mass"), [("omega", 0.7827), ("phi", 1.0195), ("psi2s", 3.6861)])
def test_the_cms_dimuon_peaks(name, mass):
    features = ["pt1", "pt2", "eta1", "eta2", "phi1", "phi2"]
    report = haithem.hunt(outside(f"cms_dimuon_{name}.csv"), mass="M", features=features)
    best = report.windows[report.best]
    assert best.low < mass < best.high
    assert report.peak == pytest.approx(mass, rel=0.005, abs=0)
    assert report.z_global > 5
    assert haithem.hunt(outside(f"cms_dimuon_{name}.csv"), mass="M").z_global > 5


def test_the_improvement_on_the_lhc_olympics_sample():
    """Half of the background stands in for the sidebands, which the sample lacks."""
    known, held_out = (np.load(outside(f"lhco_rnd_sr_{part}.npy")) for part in ("data", "test"))
    events = np.concatenate([known, held_out])
    levels = to_levels(stats.rankdata(events[:, 1:5].T, axis=1) / len(events))
    rng = np.random.default_rng(0)
    qcd, signal = (rng.permutation(np.flatnonzero(known[:, 5] == label)) for label in (0, 1))
    rows = np.r_[signal[:546], qcd]  # S/√B = 2.2 in the half
    window = len(rows) - len(qcd) // 2
    weights = np.where(np.arange(len(rows)) < window, 1, -window / (len(qcd) // 2))
    score = blobs.train(Training(levels.take(rows, axis=1), weights.astype(np.float32)))
    scores, is_signal = score(levels[:, len(known) :].copy()), held_out[:, 5] == 1
    assert Roc.of(scores[is_signal], scores[~is_signal]).improvement(1e-3).value >= 10
