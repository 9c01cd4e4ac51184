"""The folders of the builder, the hunt and the classifier: interrupted, old, or someone else's."""

import json
import pickle
import resource
import shutil
import signal
import threading
from pathlib import Path

import pytest
from filelock import FileLock

import haithem
from haithem.collider.hunt.learners import network
from tests.pipeline.runs import contents
from tests.tools.small_runs import EVENTS, RUNS, SIGNAL, build, classify, hunt

STORED = Path(__file__).parents[1] / "data" / "runs"
every_command = pytest.mark.parametrize("name", RUNS)


def stored(name, tmp_path):
    return shutil.copytree(STORED / f"{name}_format_1", tmp_path / "run")


def kept_work(folder):
    """The time of each file from which a run resumes."""
    files = [path for path in folder.rglob("[!.]*.safetensors") if path.stem != "model"]
    return {path: path.stat().st_mtime_ns for path in files}


def killed_at_every_write(run, folder, monkeypatch):
    """Return copies of a folder, as kills would leave it."""
    killed, replace = [], Path.replace

    def copy_first(draft, target):
        killed.append(shutil.copytree(folder, folder.with_name(str(len(killed)))))
        return replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", copy_first)
        run(folder)
    return killed


@every_command
def test_a_run_that_is_killed_at_any_write_resumes_to_the_same_bytes(name, tmp_path, monkeypatch):
    killed = killed_at_every_write(RUNS[name], tmp_path / "whole", monkeypatch)
    assert len(killed) > 6 and kept_work(killed[-1])
    for folder in killed:
        assert not (folder / "report.json").exists()
        before = kept_work(folder)
        RUNS[name](folder)
        assert contents(folder) == contents(tmp_path / "whole")
        assert before.items() <= kept_work(folder).items()


def test_no_file_of_an_earlier_report_stays_beside_a_later_one(tmp_path, monkeypatch):
    classify(whole := tmp_path / "whole", reach={500: SIGNAL})
    assert (whole / "figures/reach.png").exists()
    (whole / "figures/mine.png").write_bytes(b"mine")
    for folder in killed_at_every_write(classify, whole, monkeypatch):
        left = {name: own for name, own in contents(folder).items() if ".draft." not in name}
        del left["manifest.json"]
        assert left.items() <= contents(whole).items()
    assert {path.name for path in (whole / "figures").iterdir()} == {"roc.png", "mine.png"}


@every_command
def test_a_full_disk_is_named_and_loses_nothing(name, tmp_path):
    RUNS[name](tmp_path / "whole")
    before, limits = contents(tmp_path / "whole"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before["report.json"]) - 1, limits[1]))
    try:
        for folder in ("whole", "new"):
            with pytest.raises(OSError, match=f"File too large: '{tmp_path / folder}"):
                RUNS[name](tmp_path / folder)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(tmp_path / "whole") == before
    RUNS[name](tmp_path / "new")
    assert contents(tmp_path / "new") == before


@every_command
def test_a_second_process_and_another_command_are_refused(name, tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(haithem.InputError, match="another process"):
        RUNS[name](tmp_path)
    with pytest.raises(haithem.InputError, match="another command"):
        RUNS[name](stored("build" if name == "hunt" else "hunt", tmp_path))


def test_ctrl_c_stops_a_hunt_whose_networks_would_train_for_hours(monkeypatch):
    passing, epochs = network._passing, []

    def interrupt(*arguments):
        epochs.append(1)
        assert len(epochs) < 5000, "it went on"
        if len(epochs) == 3:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return passing(*arguments)

    monkeypatch.setattr(network, "_passing", interrupt)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            haithem.hunt(EVENTS, mass="m", features=["a"], classifier="network", threads=1)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert len(epochs) < 5000


@every_command
def test_a_stored_run_of_format_1_opens_and_is_not_done_again(name, tmp_path):
    folder = stored(name, tmp_path)
    before, text = kept_work(folder), (folder / "report.json").read_bytes()
    new = RUNS[name](folder)
    old = type(new).model_validate_json(text)
    assert before and before.items() <= kept_work(folder).items()
    if name == "build":
        assert new.learning_curve[0] == old.learning_curve[0]
        assert build(folder, 200).evaluations > 100
    elif name == "hunt":
        assert [own.cuts for own in new.windows] == [own.cuts for own in old.windows]
    else:
        for kind in ("trees", "cut"):
            found = new.classifiers[kind].auc
            assert found == pytest.approx(old.classifiers[kind].auc, rel=1e-9, abs=0)


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@every_command
def test_kept_work_that_is_changed_or_pickled_is_refused_by_name(name, tmp_path):
    folder = stored(name, tmp_path)
    path = min(kept_work(folder))
    whole = path.read_bytes()
    for content in (whole[:-1] + bytes([whole[-1] ^ 1]), pickle.dumps(Touch(tmp_path / "ran"))):
        path.write_bytes(content)
        with pytest.raises(haithem.InputError, match=f"{path.name}: damaged.*Delete it"):
            RUNS[name](folder)
    assert not (tmp_path / "ran").exists()


def test_a_manifest_has_no_file_removed_that_is_not_the_run_s(tmp_path):
    folder = stored("hunt", tmp_path)
    manifest = json.loads((folder / "manifest.json").read_bytes())
    for path in (tmp_path / "notes.txt", folder / "notes.txt"):
        path.write_text("mine")
    (folder / "manifest.json").write_text(json.dumps(manifest | {"files": ["../notes.txt"]}))
    with pytest.raises(haithem.InputError, match=r"manifest\.json: files"):
        hunt(folder)
    (folder / "manifest.json").write_text(json.dumps(manifest | {"files": ["notes.txt"]}))
    hunt(folder)
    assert len(list(tmp_path.rglob("notes.txt"))) == 2
