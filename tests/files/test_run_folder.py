import subprocess
import sys
from pathlib import Path

import pytest

from haithem.files.atomic import atomic_path, write_text
from haithem.files.errors import InputError
from haithem.files.run_folder import MANIFEST, PAGE, POINTS, REPORT, TRACES, RunFolder, digest

FIRST, SECOND = digest("first"), digest("second")


@pytest.fixture
def folder(tmp_path):
    run = RunFolder(tmp_path / "run")
    with run.locked():
        yield run


def analyse(folder, analysis):
    folder.switch_analysis(analysis)
    for name in (REPORT, PAGE, f"{TRACES}/L1.jsonl"):
        write_text(folder / name, analysis)


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    write_text(tmp_path / "a.txt", "old")
    with pytest.raises(KeyboardInterrupt), atomic_path(tmp_path / "a.txt") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.txt": "old"}


def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "a.txt").touch(0o600)
    write_text(tmp_path / "a.txt", "new")
    assert (tmp_path / "a.txt").stat().st_mode & 0o777 == 0o600


def test_the_lock_clears_its_own_drafts_and_spares_a_table_that_is_being_written(tmp_path):
    with RunFolder(tmp_path).locked():
        (tmp_path / "figures").mkdir()
    abandoned = (tmp_path / ".7.draft.points.parquet", tmp_path / "figures/.7.draft.tree.png")
    for path in abandoned:
        path.touch()
    with atomic_path(tmp_path / "points.csv") as draft, RunFolder(tmp_path).locked():
        assert draft.exists()
    assert not any(path.exists() for path in abandoned)


def test_a_link_is_written_through_and_stays_a_link(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "target")
    write_text(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "target").read_text() == "new"


def test_an_unwritable_path_fails_before_the_work_and_under_its_own_name(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(OSError, match=r"file/out\.csv"), atomic_path(tmp_path / "file/out.csv"):
        pytest.fail("the work began")


def test_a_stage_is_finished_only_with_the_same_inputs_and_intact_files(folder):
    write_text(folder / POINTS, "whole")
    assert not folder.finished("search", FIRST)
    folder.finish("search", FIRST, POINTS)
    assert folder.finished("search", FIRST)
    assert not folder.finished("search", SECOND)
    write_text(folder / POINTS, "who")
    assert not folder.finished("search", FIRST)
    with pytest.raises(InputError, match=POINTS):
        folder.require("search")


def test_a_second_process_is_refused(folder):
    code = (
        "import sys, pathlib; from haithem.files.run_folder import RunFolder\n"
        "with RunFolder(pathlib.Path(sys.argv[1])).locked(): pass"
    )
    other = subprocess.run(
        [sys.executable, "-c", code, folder.path], capture_output=True, text=True
    )
    assert "another process is working on this run" in other.stderr


def test_someones_own_files_are_not_overwritten(tmp_path):
    (tmp_path / PAGE).write_text("my notes")
    with pytest.raises(InputError, match="would overwrite"), RunFolder(tmp_path).locked():
        pass
    assert [path.name for path in tmp_path.iterdir()] == [PAGE]


def test_nothing_is_written_through_a_link_or_a_path_in_the_manifest(tmp_path):
    run = RunFolder(tmp_path)
    write_text(run / MANIFEST, '{"analysis": "../../elsewhere"}')
    with pytest.raises(InputError, match="analysis"), run.locked():
        run.switch_analysis(FIRST)
    (run / TRACES).symlink_to(tmp_path.parent)
    with pytest.raises(InputError, match="is a link"), run.locked():
        pass


@pytest.mark.parametrize("moves", range(9))
@pytest.mark.parametrize("then", [FIRST, SECOND])
def test_an_interrupted_switch_loses_neither_analysis(folder, monkeypatch, moves, then):
    analyse(folder, FIRST)
    analyse(folder, SECOND)
    allowed, replace = iter(range(moves)), Path.replace

    def replace_until_killed(source, target):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", replace_until_killed)
        while True:
            folder.switch_analysis(FIRST)
            folder.switch_analysis(SECOND)

    for analysis in (then, FIRST, SECOND):
        folder.switch_analysis(analysis)
        held = [(folder / name).read_text() for name in (REPORT, PAGE, f"{TRACES}/L1.jsonl")]
        assert held == [analysis] * 3
