"""Simulated files: their physics, their seeds, and what an interruption or a mistake leaves."""

import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from filelock import FileLock

from haithem.collider.inputs import Kind, read_events, read_features, read_sample
from haithem.collider.simulation import api
from haithem.collider.simulation.api import simulate
from haithem.collider.simulation.detector import FinalState, one_lepton
from haithem.collider.simulation.generator import final_state, started
from haithem.collider.simulation.processes import Process
from haithem.files.errors import InputError

pytest.importorskip("pythia8mc")


def test_a_resonance_peaks_at_its_masses(tmp_path):
    path = tmp_path / "x.parquet"
    sample = simulate("resonance", path, 150, masses=[4000, 150, 400])
    table = read_features(
        path, ["mjj", "m_heavy", "m_light", "label", "weight", "pt_heavy", "pt_light"]
    )
    np.testing.assert_allclose(table.median()[:4], [4000, 400, 150, 1], rtol=0.05)
    assert table[["pt_heavy", "pt_light"]].max(axis="columns").min() > 1200
    assert table.weight.sum() == pytest.approx(sample.selected_pb, rel=1e-12, abs=0)
    assert read_sample(path) == sample
    assert [entry.name for entry in tmp_path.iterdir()] == [path.name]


def test_stops_pass_the_selection_and_the_veto_keeps_their_cross_section(tmp_path):
    sample = simulate("stop", tmp_path / "x.parquet", 100, masses=[1000, 1])
    events = read_events(tmp_path / "x.parquet")
    assert (events.kind[:, 0] == Kind.MISSING).all() and (events.pt[:, 0] > 150).all()
    assert (np.abs(events.charge).sum(axis=1) == 1).all()
    assert ((events.kind >= Kind.JET).sum(axis=1) >= 4).all()
    assert (events.kind == Kind.B_JET).any(axis=1).all()
    plain = started(Process("stop", (1000.0, 1.0)), 1, None)
    final_state(plain, 300)
    without_veto = plain.infoPython().sigmaGen() * 1e9
    assert sample.cross_section_pb == pytest.approx(without_veto, rel=0.2, abs=0)


def test_the_stops_cross_section_ignores_the_neutralino_up_to_the_threshold(tmp_path):
    found = [
        simulate("stop", tmp_path / f"{mass}.parquet", 30, masses=[525, mass]).cross_section_pb
        for mass in (300, 351.9, 352)
    ]
    np.testing.assert_allclose(found[1:], found[0], rtol=0.12)


def test_missing_momentum_is_that_of_the_neutrino():
    pt = np.array([100.0, 100, 100, 100, 50, 0])
    phi = np.array([-1.0, -0.3, 0.3, 1.0, 2.0, 0])
    momenta = pt * np.array([np.cos(phi), np.sin(phi), 0 * phi, 1 + 0 * phi])
    momenta[:2, 5] = -momenta[:2].sum(axis=1)
    state = FinalState(
        np.full(2000, 6), np.tile([5, 1, 21, 2, -13, 14], 2000), np.tile(momenta, 2000)
    )
    table = one_lepton(state, np.random.default_rng(0)).to_pandas()
    assert len(table) / 2000 == pytest.approx(0.95 * (1 - 0.2 * 0.99**3), rel=0.04, abs=0)
    assert table.MET_pt.mean() == pytest.approx(np.hypot(*momenta[:2, 5]), rel=0.01, abs=0)
    assert np.concatenate(table.Jet_pt).std() == pytest.approx(np.hypot(5, 10), rel=0.05, abs=0)
    assert set(np.concatenate(table.Muon_charge)) == {1}


def test_neither_workers_nor_an_interruption_change_the_file(tmp_path, monkeypatch):
    monkeypatch.setitem(api.CHUNK_EVENTS, "dijet", 10)
    paths = [tmp_path / f"{name}.parquet" for name in ("parallel", "resumed", "other")]
    simulate("dijet", paths[0], 25, seed=3, workers=2)
    generate, made = api.generate, []

    def interrupted(chunk):
        made.append(chunk.index)
        if len(made) == 2:
            raise KeyboardInterrupt
        return generate(chunk)

    monkeypatch.setattr(api, "generate", interrupted)
    with pytest.raises(KeyboardInterrupt):
        simulate("dijet", paths[1], 25, seed=3, workers=1)
    assert not paths[1].exists()
    chunks = shutil.copytree(tmp_path / "resumed.parquet.chunks", tmp_path / "copy")
    simulate("dijet", paths[1], 25, seed=3, workers=1)
    # What kills leave, during the joining and just after it.
    (tmp_path / ".1.draft.resumed.parquet").write_bytes(b"cut short")
    chunks.rename(tmp_path / "resumed.parquet.chunks")
    simulate("dijet", paths[1], 25, seed=3, workers=1)
    assert sorted(tmp_path.iterdir()) == paths[:2]
    assert made == [0, 1, 1, 2]
    assert paths[0].read_bytes() == paths[1].read_bytes()

    with pytest.raises(InputError, match="holds other events"):
        simulate("dijet", paths[1], 25, seed=4)
    simulate("dijet", paths[2], 10, seed=4)
    assert pd.concat(map(pd.read_parquet, paths[1:])).mjj.nunique() == 35


@pytest.mark.parametrize(
    ("process", "options", "message"),
    [
        ("dijets", {}, "Did you mean 'dijet'"),
        ("top", {"masses": [173]}, "none to choose"),
        ("stop", {"masses": [500, 400]}, "173 GeV below"),
        ("stop", {"masses": [np.nan, 1]}, "cannot have"),
        ("resonance", {"masses": [3.5, 0.5, 0.1]}, "2400 to 7000 GeV"),
        ("top", {"events": 0}, "Ask for 1 to"),
        ("top", {"events": 10**12}, "Ask for 1 to"),
    ],
)
def test_a_mistake_is_refused_before_any_work(tmp_path, process, options, message):
    with pytest.raises(InputError, match=message):
        simulate(process, tmp_path / "x.parquet", **options)
    assert not any(tmp_path.iterdir())


def test_someones_own_file_is_not_overwritten(tmp_path):
    pd.DataFrame({"x": [1]}).to_parquet(path := tmp_path / "x.parquet")
    with pytest.raises(InputError, match="not a simulated file"):
        simulate("top", path, 1)
    assert pd.read_parquet(path).x.tolist() == [1]


def test_a_second_process_is_refused_and_leaves_the_lock(tmp_path):
    with FileLock(tmp_path / "x.parquet.chunks" / ".lock"):
        for _ in range(2):
            with pytest.raises(InputError, match="another process"):
                simulate("top", tmp_path / "x.parquet", 1)


def test_without_the_extra_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pythia8mc", None)
    with pytest.raises(InputError, match=r"pip install '\.\[collider\]'"):
        simulate("top", tmp_path / "x.parquet")
