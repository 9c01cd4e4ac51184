"""Every format gives the same numbers, or a message that names the cause."""

import os
import pickle
import sys

import numpy as np
import pandas as pd
import pytest

from haithem.collider.inputs import (
    Kind,
    columns,
    feature_names,
    has_objects,
    read_events,
    read_features,
)
from haithem.files.errors import InputError

ak, h5py, uproot, _ = map(pytest.importorskip, ("awkward", "h5py", "uproot", "tables"))
pytestmark = pytest.mark.filterwarnings("ignore:serializing objects with pickle")


def write_tree(path, arrays):
    with uproot.recreate(path) as file:
        file.mktree("Delphes", dict(arrays))


def write_rntuple(path, arrays):
    with uproot.recreate(path) as file:
        file.mkrntuple("Events", dict(arrays))


def write_vectors(path, table):
    with h5py.File(path, "w") as file:
        file.update({name: column.to_numpy() for name, column in table.items()})


def write_records(path, table):
    with h5py.File(path, "w") as file:
        file["run/events"] = table.to_records(index=False)


WRITERS = {
    "a.csv": lambda path, table: table.assign(note="x").to_csv(path, index=False),
    "a.tsv": lambda path, table: table.to_csv(path, sep="\t", decimal=","),
    "a.parquet": lambda path, table: table.assign(note="x").to_parquet(path),
    "fixed.h5": lambda path, table: table.assign(note="x").to_hdf(
        path, key="df", complib="blosc", complevel=9
    ),
    "table.h5": lambda path, table: table.to_hdf(
        path, key="df", format="table", data_columns=["n"]
    ),
    "vectors.h5": write_vectors,
    "records.hdf5": write_records,
    "tree.root": lambda path, table: write_tree(
        path, {name: table[name].to_numpy() for name in table}
    ),
    "rntuple.root": lambda path, table: write_rntuple(
        path, {name: table[name].to_numpy() for name in table}
    ),
}


@pytest.fixture(autouse=True)
def short_chunks(monkeypatch):
    monkeypatch.setattr(columns, "_MAX_CHUNK_ROWS", 100)


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    mass, x = rng.lognormal(5, 1, (2, 250))
    return pd.DataFrame({"mass": mass, "x": x, "n": np.arange(250), "flag": x > 150})


@pytest.mark.parametrize("name", WRITERS)
def test_a_table_reads_back_exactly_or_names_its_fault(tmp_path, table, name):
    path = tmp_path / name
    WRITERS[name](path, table)
    assert sorted(feature_names(path)) == sorted(table)
    assert not has_objects(path)
    expected = table[["x", "mass", "flag", "n"]].astype(float).rename(columns={"mass": "MASS"})
    found = read_features(path, ["x", "MASS", "flag", "n"])
    pd.testing.assert_frame_equal(found, expected, check_exact=True)
    with pytest.raises(InputError, match=r"is called 'mas'. Did you mean 'mass'"):
        read_features(path, ["mas"])

    whole = path.read_bytes()
    for size in (0, 3, len(whole) // 3, len(whole) - 30):
        path.write_bytes(whole[:size])
        with pytest.raises(InputError, match=r"truncated|no row of column names"):
            read_features(path, ["mass"])

    path.unlink()
    with pytest.raises(InputError, match="No such file"):
        read_features(path, ["mass"])
    table.loc[217, "x"] = np.nan
    WRITERS[name](path, table)
    assert len(read_features(path, ["mass"])) == 250
    with pytest.raises(InputError, match="event 218: x is NaN"):
        read_features(path, ["mass", "x"])


@pytest.mark.parametrize("name", ["a.csv", "a.parquet", "fixed.h5", "tree.root", "rntuple.root"])
def test_a_file_without_events_gets_a_message(tmp_path, table, name):
    WRITERS[name](tmp_path / name, table[:0])
    with pytest.raises(InputError, match=r"no events|no row|no table"):
        read_features(tmp_path / name, ["mass"])


def test_a_column_with_a_faulty_first_cell_is_not_passed_over(tmp_path):
    (path := tmp_path / "x.csv").write_text("mass,x,type\n1,#DIV/0!,G\n2,3,T\n")
    with pytest.raises(InputError, match="line 2: x is"):
        read_features(path, feature_names(path))


def test_a_colon_chooses_among_trees_or_tables(tmp_path, table):
    with uproot.recreate(tmp_path / "two.root") as file:
        for rows, key in enumerate(("a", "deep/b"), start=1):
            file.mktree(key, {"x": np.ones(rows)})
            table[:rows].to_hdf(tmp_path / "two.h5", key=key)
    for path in (tmp_path / "two.root", tmp_path / "two.h5"):
        assert len(read_features(f"{path}:deep/b", ["x"])) == 2
        with pytest.raises(InputError, match=r"more than one.*a, deep/b"):
            read_features(path, ["x"])


def test_nothing_in_a_file_is_run(tmp_path, table):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    table.to_hdf(path := tmp_path / "x.h5", key="df")
    with h5py.File(path, "a") as file:
        file["df"].attrs["encoding"] = np.bytes_(pickle.dumps(Trap(), 0))
    assert len(read_features(path, ["x"])) == 250
    assert not (tmp_path / "ran").exists()

    write_tree(path := tmp_path / "x.root", {"1 / 0": np.ones(3)})
    assert read_features(path, ["1 / 0"]).sum().item() == 3
    path.write_bytes(path.read_bytes().replace(b"fMarkerColor", b"'+print(1)+'"))
    with pytest.raises(InputError, match="not C"):
        read_features(path, ["1 / 0"])


def test_the_lhc_olympics_layouts_give_the_dijet_features(tmp_path):
    # The leading jet is one massless particle; the other is two, 0.4 apart in η.
    particles = np.zeros((3, 2101))
    particles[:, :9] = 1300, 0, np.pi, 600, 0.2, 0, 600, -0.2, 0
    particles[1, -1] = 1
    mass = 1200 * np.sinh(0.2)
    jets = [-1300, 0, 0, 0, 0, 0, 0, 1200, 0, 0, mass, 0.2, 0, 0]
    names = [
        f"{part}j{jet}"
        for jet in (1, 2)
        for part in ("px", "py", "pz", "m", "tau1", "tau2", "tau3")
    ]
    features = pd.DataFrame([jets] * 3, columns=names, dtype=float).assign(label=[0.0, 1, 0])
    mjj = np.sqrt((1200 * np.cosh(0.2) + 1300) ** 2 - 100**2)
    for frame in (features, pd.DataFrame(particles)):
        frame.to_hdf(path := tmp_path / "x.h5", key="df", mode="w", complib="blosc", complevel=9)
        wanted = ["mjj", "m_heavy", "pt_light", "tau1_heavy", "tau21_light", "label"]
        expected = [[mjj, mass, 1300, 0.2, 0, label] for label in (0, 1, 0)]
        np.testing.assert_allclose(read_features(path, wanted), expected, rtol=1e-9)
        assert not has_objects(path)
    pd.DataFrame(particles[:, :-1]).to_hdf(path, key="df", mode="w")
    assert "label" not in feature_names(path)
    assert read_features(path, ["constituents_heavy"]).sum().item() == 6


LISTS = {
    "Jet_pt": [[30.0, 90.0], [], [50.0]],
    "Jet_eta": [[1.0, -1.0], [], [0.5]],
    "Jet_phi": [[0.25, 3.0], [], [-2.0]],
    "Jet_mass": [[4.0, 8.0], [], [6.0]],
    "Jet_btag": [[1, 0], [], [0]],
    "Muon_pt": [[], [20.0], [200.0]],
    "Muon_eta": [[], [2.0], [0.0]],
    "Muon_phi": [[], [1.0], [1.5]],
    "Muon_charge": [[], [-1], [1]],
    "MET_pt": [160.0, 170.0, 0.0],
    "MET_phi": [-1.0, 0.5, 0.0],
    "weight": [0.5, -0.25, 2.0],
}
DELPHES = (
    "Jet.PT Jet.Eta Jet.Phi Jet.Mass Jet.BTag Muon.PT Muon.Eta Muon.Phi Muon.Charge "
    "MissingET.MET MissingET.Phi Event.Weight"
)


def arrays(**changes):
    return {name: ak.Array(values * 50) for name, values in (LISTS | changes).items()}


def delphes():
    lists = (array if array.ndim > 1 else ak.unflatten(array, 1) for array in arrays().values())
    return dict(zip(DELPHES.split(), lists, strict=True))


def records():
    flat = arrays()
    zipped = {
        kind: ak.zip({name.split("_")[1]: flat[name] for name in flat if name.startswith(kind)})
        for kind in ("Jet", "Muon", "MET")
    }
    return zipped | {"weight": flat["weight"]}


def numbered(fill):
    table = {}
    for name, array in arrays().items():
        if array.ndim == 1:
            table[name.replace("MET_pt", "met")] = array.to_numpy()
        for place in range(2 * (array.ndim - 1)):
            column = ak.fill_none(ak.pad_none(array, 2)[:, place], fill)
            table[name.lower().replace("_", f"{place + 1}_")] = column.to_numpy()
    return pd.DataFrame(table)


OBJECT_WRITERS = {
    "lists.parquet": lambda path: pd.DataFrame({k: v * 50 for k, v in LISTS.items()}).to_parquet(
        path
    ),
    "records.parquet": lambda path: ak.to_parquet(ak.Array(records()), path),
    "nano.root": lambda path: write_tree(path, arrays()),
    "delphes.root": lambda path: write_tree(path, delphes()),
    "dotted.root": lambda path: write_rntuple(path, delphes()),
    "records.root": lambda path: write_rntuple(path, records()),
    "blanks.csv": lambda path: numbered(np.nan).to_csv(path),
    "zeros.h5": lambda path: numbered(0).to_hdf(path, key="df"),
    "sentinels.parquet": lambda path: numbered(-999).to_parquet(path),
}


@pytest.mark.parametrize("name", OBJECT_WRITERS)
def test_every_layout_gives_the_same_objects(tmp_path, name, monkeypatch):
    OBJECT_WRITERS[name](path := tmp_path / name)
    assert has_objects(path)
    events = read_events(path)
    assert len(events) == 150 and events.weighted
    last = events[-3:]
    assert last.kind.tolist() == [
        [Kind.MISSING, Kind.JET, Kind.B_JET],
        [Kind.MISSING, Kind.MUON, Kind.PADDING],
        [Kind.MISSING, Kind.MUON, Kind.JET],
    ]
    assert last.pt.tolist() == [[160, 90, 30], [170, 20, 0], [0, 200, 50]]
    assert last.eta.tolist() == [[0, -1, 1], [0, 2, 0], [0, 0, 0.5]]
    assert last.phi.tolist() == [[-1, 3, 0.25], [0.5, 1, 0], [0, 1.5, -2]]
    assert last.mass.tolist() == [[0, 8, 4], [0, 0, 0], [0, 0, 6]]
    assert last.charge.tolist() == [[0, 0, 0], [0, -1, 0], [0, 1, 0]]
    assert last.weight.tolist() == LISTS["weight"]
    monkeypatch.setattr("haithem.collider.inputs.objects.MAX_OBJECTS", 2)
    assert read_events(path).pt[0].tolist() == [160, 90]


def test_cartesian_momenta_become_polar(tmp_path):
    text = (
        "lep_px,lep_py,lep_pz,lep_pdgId,j1_px,j1_py,j1_pz,j1_E,j1_isB\n0,-3,0,-13,3,4,12,85,True\n"
    )
    (path := tmp_path / "x.csv").write_text(text)
    events = read_events(path)
    assert events.kind.tolist() == [[Kind.MUON, Kind.B_JET]] and not events.weighted
    found = [events.pt[0], events.eta[0], events.phi[0], events.mass[0]]
    expected = [[3, 5], [0, np.log(5)], [-np.pi / 2, np.arctan(4 / 3)], [0, 84]]
    np.testing.assert_allclose(found, expected, rtol=1e-6)


def test_an_object_counts_once_and_by_its_pt(tmp_path):
    names = "jet1_Et,jet1_pt,jet1_eta,jet1_phi,jet2_pt,jet2_eta,jet2_phi,b1_pt,b1_eta,b1_phi"
    (path := tmp_path / "x.csv").write_text(
        f"{names}\n99,50,1,2,30,0,1,30,0,1\n99,50,1,2,30,0,1,30,1,1\n"
    )
    events = read_events(path)
    assert events.pt.tolist() == [[50, 30, 0], [50, 30, 30]]
    assert events.kind[0].tolist() == [Kind.JET, Kind.B_JET, Kind.PADDING]


@pytest.mark.parametrize(
    "missing",
    [
        {"PFMET_pt": 9.0, "PFMET_phi": 1.0, "PuppiMET_pt": 5.0, "PuppiMET_phi": 0.0},
        {"PuppiMET_pt": 9.0, "PuppiMET_phi": 1.0, "MET_pt": 5.0, "MET_phi": 0.0},
        {"met_x": 5.0, "met_y": 0.0},
        {"met": 5.0, "phi_met": 0.0},
    ],
)
def test_the_missing_momentum_is_found_once(tmp_path, missing):
    table = pd.DataFrame([{"pt_j1": 30.0, "eta_j1": 0.0, "phi_j1": 2.0} | missing])
    table.to_parquet(path := tmp_path / "x.parquet")
    assert has_objects(path)
    assert read_events(path).pt.tolist() == [[5, 30]]


def test_delphes_tags_by_its_first_bit_and_doubts_are_logged(tmp_path, caplog):
    jets = {"PT": [40.0, 30, 20, 10], "Eta": [0.0, 1, 2, 3], "Phi": [0.0] * 4, "BTag": [1, 2, 3, 0]}
    lists = {f"Jet.{part}": ak.Array([values]) for part, values in jets.items()}
    lists |= {f"Muon.{part}": ak.Array([[1.0 * (part != "Phi")]]) for part in ("PT", "Eta", "Phi")}
    write_tree(path := tmp_path / "x.root", lists)
    assert (read_events(path).kind[0, 1:] == Kind.B_JET).tolist() == [True, False, True, False]
    assert "no missing momentum" in caplog.text and "100% of the leptons" in caplog.text
    (path := tmp_path / "x.csv").write_text("a,b\n1,2.5\n3,4.")
    assert len(read_features(path, ["b"])) == 2 and "truncated" in caplog.text


def test_lists_give_features(tmp_path, caplog):
    write_tree(path := tmp_path / "x.root", delphes())
    assert read_features(path, ["missinget.met"]).squeeze()[:3].tolist() == LISTS["MET_pt"]
    assert read_features(path, ["Jet.PT[0]", "Muon.PT"]).values.tolist() == [[50, 200]] * 50
    assert read_features(path, ["Jet.PT[1]"]).index.tolist() == list(range(0, 150, 3))
    assert "100 of 150 events have too few objects" in caplog.text
    energies = np.hypot([30 * np.cosh(1), 90 * np.cosh(1)], [4, 8]).prod()
    mjj2 = 4**2 + 8**2 + 2 * (energies - 30 * 90 * (np.cos(2.75) - np.sinh(1) ** 2))
    np.testing.assert_allclose(read_features(path, ["mjj"]).mjj ** 2, [mjj2] * 50, rtol=1e-12)
    for name, message in (("Jet.PT", r"Jet.PT\[0\]"), ("Jet.PT[2]", "no event has")):
        with pytest.raises(InputError, match=message):
            read_features(path, [name])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"Jet_pt": [[30.0, 90.0], [], [np.nan]]}, "event 3: Jet_pt is NaN"),
        ({"MET_phi": [0.0, np.inf, 0.0]}, "event 2: MET_phi is infinite"),
        ({"weight": [1.0, 1.0, np.nan]}, "event 3: weight is NaN"),
        ({"Jet_eta": [[1.0], [1.0], [1.0]]}, "event 1: Jet_pt and Jet_eta differ in length"),
        ({"Muon_phi": [[], [90.0], [0.0]]}, "event 2: .* radians"),
        ({"Photon_pt": [[], [], [1.0]]}, "has Photon_pt, but no column for the phi"),
    ],
)
def test_faulty_objects_get_a_message(tmp_path, changes, message):
    write_tree(tmp_path / "x.root", arrays(**changes))
    with pytest.raises(InputError, match=message):
        read_events(tmp_path / "x.root")


def test_without_the_extra_the_message_says_what_to_install(tmp_path, monkeypatch):
    for module, name in (("uproot", "x.root"), ("hdf5plugin", "x.h5")):
        monkeypatch.setitem(sys.modules, module, None)
        (tmp_path / name).touch()
        with pytest.raises(InputError, match=rf"needs {module}.*pip install.*\[collider\]"):
            feature_names(tmp_path / name)


@pytest.mark.parametrize(("shape", "what"), [((10**12,), "events"), ((3, 10**9), "columns")])
def test_a_tiny_file_that_declares_a_huge_table_is_refused(tmp_path, shape, what):
    with h5py.File(tmp_path / "huge.h5", "w") as file:
        file.create_dataset("x", shape, "f8", chunks=True)
    with pytest.raises(InputError, match=f"{what}, and the limit is"):
        read_features(tmp_path / "huge.h5", ["x"])


def test_a_group_that_links_to_itself_is_read_once(tmp_path):
    with h5py.File(tmp_path / "loop.h5", "w") as file:
        file["events/x"] = [1.5, 2.5]
        file["events/up"], file["events/here"] = file["/"], file["events"]
    assert read_features(tmp_path / "loop.h5", ["x"])["x"].tolist() == [1.5, 2.5]


def test_a_pipe_is_refused_before_it_is_read():
    reading, writing = os.pipe()
    with os.fdopen(reading), os.fdopen(writing, "w"), pytest.raises(InputError, match="is a pipe"):
        read_features(f"/dev/fd/{reading}", ["x"])
