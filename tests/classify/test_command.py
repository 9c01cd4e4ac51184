import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from typer.testing import CliRunner

import haithem
from haithem import InputError
from haithem.cli.app import app
from haithem.collider.classify.classifiers import Model
from haithem.collider.classify.copies import distinct_events
from haithem.collider.classify.samples import SHARES, Sample, split
from tests.classify.toys import gaussians, toy_events, write_events


def run(*words):
    return CliRunner().invoke(app, ["collider", *map(str, words)], catch_exceptions=False)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A run on objects. The signal is 2 fb, a lighter one 200 fb, the background 1 pb."""
    folder = tmp_path_factory.mktemp("objects")
    for seed, (name, pb) in enumerate({"signal": 0.002, "light": 0.2, "background": 1}.items()):
        events = toy_events(400, seed, signal=pb < 1)
        write_events(events, folder / f"{name}.parquet", weight=pb / 400)
    signal, light = folder / "signal.parquet", folder / "light.parquet"
    words = ["classify", signal, folder / "background.parquet", "-o", folder / "run"]
    words += ["--epochs", 2, "--network", "published", "--network", "default", "--luminosity", 100]
    words += ["--reach", f"500={signal}", "--reach", f"300={light}"]
    assert "boosted trees" in run(*words).stdout
    return folder, words


def test_the_report_has_every_classifier_and_the_luminosity_sets_the_events(trained):
    folder = trained[0] / "run"
    report = json.loads((folder / "report.json").read_text())
    assert list(report["classifiers"]) == ["published", "default", "dense", "trees", "cut"]
    assert report["model"] == "published"
    expected = report["signal"]["expected"], report["background"]["expected"]
    assert expected == pytest.approx((200, 1e5), rel=1e-9, abs=0)
    trees = report["classifiers"]["trees"]
    assert trees["mass_points"][1]["cut"] == trees["cut"]  # never the events it was trained on
    assert {file.name for file in (folder / "figures").iterdir()} == {"roc.png", "reach.png"}
    assert "Z at 300 GeV" in (folder / "report.md").read_text()


@pytest.mark.parametrize("name", ["published", "default", "dense", "trees", "cut"])
def test_a_saved_model_gives_the_scores_that_were_reported(trained, name, tmp_path):
    folder = trained[0]
    model = folder / "run" / ("" if name == "published" else f"classifiers/{name}.safetensors")
    run("score", model, folder / "signal.parquet", "-o", tmp_path / "scores.csv")
    scores = pd.read_csv(tmp_path / "scores.csv", index_col="row")["score"]
    reported = pd.read_parquet(folder / "run" / "test_scores.parquet").query("label == 1")
    assert list(scores[reported["row"]]) == pytest.approx(list(reported[name]), rel=1e-5, abs=0)


def test_another_systematic_error_reuses_the_training_and_another_seed_is_refused(
    trained, tmp_path
):
    folder, words = trained
    copy = shutil.copytree(folder / "run", tmp_path / "run")
    written = {file: file.stat().st_mtime_ns for file in (copy / "classifiers").iterdir()}
    run(*words, "-o", copy, "--systematic", 0)
    assert written == {file: file.stat().st_mtime_ns for file in written}
    z = json.loads((copy / "report.json").read_text())["z_without_cut"]
    assert z == pytest.approx(200 / 1e5**0.5, rel=1e-3)
    with pytest.raises(InputError, match="another seed"):
        run(*words, "-o", copy, "--seed", 1)


def test_a_damaged_model_is_refused(trained, tmp_path):
    whole = (trained[0] / "run" / "classifiers" / "trees.safetensors").read_bytes()
    for content, message in [(whole[:-50], "cut short"), (whole[:-1] + b"?", "damaged")]:
        (tmp_path / "model").write_bytes(content)
        with pytest.raises(InputError, match=message):
            haithem.score_events(tmp_path / "model", toy_events(3, 0))


@pytest.mark.parametrize(
    ("name", "card", "arrays"),
    [
        ("default", {"objects": False, "variables": ("x",)}, {}),
        ("dense", {"variables": ("met",)}, {}),
        ("cut", {"variables": ("unknown",)}, {}),
        ("trees", {"variables": ("met",)}, {}),
        ("trees", {}, {"text": lambda text: text.tobytes().replace(b"leaf_value", b"leaf_other")}),
    ],
)
def test_a_model_whose_parts_do_not_fit_is_refused(trained, tmp_path, name, card, arrays):
    model = Model.load(trained[0] / "run" / "classifiers" / f"{name}.safetensors", "")
    changed = {key: np.frombuffer(edit(model.arrays[key]), "u1") for key, edit in arrays.items()}
    forged = Model(model.card.model_copy(update=card), model.arrays | changed)
    (tmp_path / "model").write_bytes(forged.to_bytes())
    with pytest.raises(InputError, match="damaged"):
        haithem.score_events(tmp_path / "model", toy_events(3, 0))


@pytest.mark.parametrize("output", ["run/model.safetensors", "events.root"])
def test_scores_replace_no_input(trained, output):
    with pytest.raises(InputError, match="is an input"):
        run("score", trained[0] / "run", trained[0] / "events.root:tree", "-o", trained[0] / output)


@pytest.mark.parametrize("jitter", [0, 1e-6, 1e-3, 1e-2])
def test_copies_of_an_event_stay_in_one_part(jitter):
    rng = np.random.default_rng(0)
    event = np.repeat(np.arange(600), rng.integers(1, 30, 600))
    variables = rng.normal(size=(600, 6))[event] + jitter * rng.normal(size=(len(event), 6))
    sample = Sample(tuple("abcdef"), variables, np.ones(len(event)))
    training, _, test = (set(event[rows]) for rows in split(sample, SHARES, [0], ""))
    assert len(test) > 100 and len(training & test) <= 2 * (jitter > 1e-3)


def test_tied_skewed_or_rounded_events_are_no_copies():
    x = np.random.default_rng(0).normal(size=(5000, 4))
    for variables in (x, np.exp(9 * x), x[:, [0, 0, 0]] * [1, 2, 3], (x[:, :1] + x / 50).round(3)):
        groups = distinct_events(variables)
        assert len(set(groups)) >= len(np.unique(variables, axis=0))


def test_a_table_reaches_the_exact_optimum_and_learns_nothing_from_its_bookkeeping(tmp_path):
    for label, mean in enumerate([0, 1.5]):
        rows = np.arange(2000) + 5000 * label
        table = gaussians(2000, label, mean, label=label, Event=rows[::-1], n=rows, origin=label)
        table.to_csv(tmp_path / f"{label}.csv")
    files = tmp_path / "1.csv", tmp_path / "0.csv"
    report = haithem.classify(*files, tmp_path / "run", signal_events=10, background_events=900)
    assert report.variables == ("x", "y")
    assert report.classifiers["cut"].description == "high x"
    for found in report.classifiers.values():
        assert found.auc == pytest.approx(norm.cdf(1.5 / 2**0.5), rel=0.04)
    haithem.classify(*files, tmp_path / "again", signal_events=10, background_events=900)
    for name in ("report.json", "model.safetensors"):
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / "run" / name).read_bytes()
    with pytest.raises(InputError, match="no column for y"):
        haithem.score_events(tmp_path / "run", gaussians(5, 0)[["x"]])


GOOD = gaussians(200, 0, 1)
OTHER = gaussians(200, 1)
ROWS = np.arange(200)
EVENTS = toy_events(120, 0)


@pytest.mark.parametrize(
    ("signal", "background", "options", "message"),
    [
        (GOOD, OTHER[["x"]], {}, "the background: no column for y"),
        (GOOD, OTHER, {"weight": "w"}, "no column for w"),
        (GOOD[:30], OTHER, {}, r"the signal: too few events \(30\)"),
        (GOOD[:0], OTHER, {}, "no events"),
        (GOOD, OTHER.mask(OTHER.iat[4, 1] == OTHER), {}, "row 5: y is nan"),
        (GOOD, OTHER.assign(weight=-1), {}, "do not add up above zero"),
        (GOOD, OTHER.assign(pileup_weight=1), {}, "pileup_weight may be the events' weight"),
        (GOOD.assign(w=2), OTHER.assign(w=3), {}, "w may be the events' weight"),
        (GOOD.assign(weight=1), OTHER, {"features": ["x", "Weight"]}, "Weight is the label or the"),
        (GOOD.assign(m=5), OTHER.assign(m=ROWS % 3), {}, "m is constant in the signal alone"),
        (GOOD.assign(n=-ROWS), OTHER.assign(n=-ROWS), {}, "n is another whole number"),
        (GOOD.assign(y=OTHER.y + 20), OTHER, {}, "y tells the two files apart"),
        (GOOD, OTHER.assign(label=ROWS % 2), {}, "holds both signal and background"),
        (pd.concat([GOOD[:50]] * 4).assign(z=GOOD.x), OTHER.assign(z=1), {}, r"\(50, without cop"),
        (GOOD, GOOD, {}, "the same events"),
        (GOOD.assign(label=0), OTHER.assign(label=0), {"label": "label"}, r"too few events \(0\)"),
        (GOOD.assign(label=2), OTHER, {"label": "label"}, "label holds 2"),
        (GOOD, OTHER, {"luminosity": 140}, "has no weights"),
        (GOOD, OTHER, {"networks": ["published"]}, "needs objects"),
        (GOOD, OTHER, {"systematic": 10}, "systematic: should be less"),
        (GOOD, OTHER, {"epochs": 10**9}, "epochs: should be less"),
        (GOOD, OTHER, {"threads": 10**6}, "threads: should be less"),
        (GOOD, OTHER, {"reach": {np.inf: GOOD}}, "reach.inf: should be"),
        (GOOD, OTHER, {"features": list(map(str, range(2001)))}, "over the limit of 2,000"),
        (GOOD * 0, OTHER[:150] * 0, {}, "No feature varies"),
        (EVENTS, OTHER, {}, "holds objects, and the background does not"),
        (replace(EVENTS, pt=EVENTS.pt * 1000), EVENTS, {}, "not MeV"),
    ],
)
def test_bad_input_gets_its_message_and_writes_nothing(
    signal, background, options, message, tmp_path
):
    with pytest.raises(InputError, match=message):
        haithem.classify(signal, background, tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


def test_objects_must_be_described_alike_in_every_file(trained, tmp_path):
    signal, poor = trained[0] / "signal.parquet", tmp_path / "poor.parquet"
    background = pd.read_parquet(trained[0] / "background.parquet")
    background.drop(columns="Jet_mass").to_parquet(poor)
    with pytest.raises(InputError, match=r"columns for jet masses, and .*poor.parquet has none"):
        haithem.classify(signal, poor, tmp_path / "run")
    background.drop(columns=["MET_pt", "MET_phi"]).to_parquet(poor)
    with pytest.raises(InputError, match="columns for missing momentum"):
        haithem.score_events(trained[0] / "run", poor)
    background.rename(columns={"weight": "some_weight"}).to_parquet(poor)
    with pytest.raises(InputError, match="some_weight may be the events' weight"):
        haithem.classify(signal, poor, tmp_path / "run")


def test_a_truncated_file_is_named(trained, tmp_path):
    whole = trained[0] / "signal.parquet"
    (tmp_path / "cut.parquet").write_bytes(whole.read_bytes()[:-900])
    with pytest.raises(InputError, match=r"cut\.parquet"):
        run("classify", whole, tmp_path / "cut.parquet", "-o", tmp_path / "run")


def test_the_lhc_olympics_signal_is_improved_tenfold(tmp_path):
    file = Path(os.environ.get("HAITHEM_EVENTS", "absent")) / "lhco_rnd_sr_test.npy"
    if not file.exists():
        pytest.skip("HAITHEM_EVENTS does not name the folder of outside samples")
    table = pd.DataFrame(np.load(file), columns=["mjj", "m", "dm", "tau", "tau_heavy", "label"])
    report = haithem.classify(table, table, tmp_path, label="label", epochs=2)
    assert report.classifiers[report.model].significance_improvement["0.001"].value >= 10
