"""Interruptions lose no finished work, and leave nothing half-written that passes for whole."""

import re
import resource
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest

import haithem
from haithem.files.run_folder import RunFolder
from haithem.pipeline.review import propose
from tests.pipeline.runs import BUDGET, HAITHEM, command, contents, invented
from tests.workflow.synthetic import bright

TWO = {"doublet": (bright(500), bright(1200))}


@contextmanager
def kills(folder):
    """Yield a list that gains a copy of a folder as a kill before each rename would leave it."""
    copies, replace = [], Path.replace

    def copy_and_replace(draft, target):
        copies.append(shutil.copytree(folder, folder.with_name(f"killed_{len(copies)}")))
        return replace(draft, target)

    with patch.object(Path, "replace", copy_and_replace):
        yield copies


@contextmanager
def full_disk(largest_file):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def visible(folder):
    return {name: data for name, data in contents(folder).items() if ".draft." not in name}


def test_a_run_that_is_killed_at_any_write_resumes_to_the_same_bytes(tmp_path, no_figures):
    whole = tmp_path / "whole"
    with kills(whole) as killed:
        invented(whole, TWO)

    assert len(killed) > 10
    for folder in killed:
        searched = (folder / "run.json").exists() and RunFolder(folder).depends_on("search")
        before = searched and (folder / "points.parquet").stat().st_mtime_ns
        invented(folder, TWO)
        assert contents(folder) == contents(whole)
        assert not searched or (folder / "points.parquet").stat().st_mtime_ns == before


def test_a_full_disk_is_named_and_leaves_the_report_as_it_was(run, no_search, capsys):
    before = contents(run)
    with full_disk(len(before["report.json"]) - 1):
        result = command(
            capsys, "discover", "real_singlet", "-o", run, "--probes", BUDGET["probes"]
        )
    assert result.code == 2
    assert f"{run / 'report.json'}: File too large" in result.err
    assert contents(run) == before


def test_a_proposal_that_is_killed_at_any_write_is_added_once_by_the_same_command(
    tmp_path, no_figures
):
    whole = invented(tmp_path / "whole", TWO).folder
    with kills(whole) as killed:
        propose(whole, "paleo_detector")
    assert len(killed) == 5
    for folder in killed:
        propose(folder, "paleo_detector")
        assert contents(folder) == contents(whole)


def test_a_killed_export_never_mixes_two_models_nor_has_a_model_without_its_points(tmp_path):
    folder = tmp_path / "model"
    haithem.export("fermion_triplet", {"m_T0": [100, 200, 300]}, folder)
    with kills(folder) as killed:
        haithem.export("real_singlet", {"m_S": [62, 300], "lam_HS": 1e-3}, folder, overwrite=True)
    assert len(killed) == len(contents(folder))
    for left in map(visible, killed):
        assert left.items() < contents(folder).items()
        assert "work/models/vars1.mdl" not in left


@pytest.mark.parametrize(
    "arguments",
    [
        "evaluate real_singlet points.csv -o out.csv",
        "plane real_singlet m_S lam_HS --cells 3 -o out.svg --table out.csv",
        "export real_singlet points.csv -o . --overwrite",
    ],
)
def test_a_full_disk_or_ctrl_c_leaves_earlier_output_as_it_was(
    tmp_path, monkeypatch, capsys, arguments
):
    monkeypatch.chdir(tmp_path)
    Path("points.csv").write_text("m_S,lam_HS\n61,0.00041\n500,0.15\n")
    for name in ("out.csv", "out.svg", "haithem.c", "point_1.par", "point_7.par"):
        Path(name).write_text("earlier")
    before = contents(tmp_path)
    with patch("haithem.files.atomic.os.fsync", side_effect=KeyboardInterrupt):
        assert command(capsys, *arguments.split()).code == 130
    assert contents(tmp_path) == before
    with full_disk(3000):
        result = command(capsys, *arguments.split())
    assert result.code == 2 and re.search(r"Error: \S+: File too large", result.err)
    assert contents(tmp_path) == before


def test_a_damaged_table_is_refused_by_replay_and_made_again_by_discover(discovered, run, capsys):
    with (run / "points.parquet").open("r+b") as table:
        table.truncate(1000)
    assert "points.parquet: missing, or not as" in command(capsys, "replay", run).err
    assert haithem.discover("real_singlet", run, **BUDGET).report == discovered.report


def test_a_second_process_is_refused_and_ctrl_c_ends_the_first(tmp_path, discovered):
    arguments = ["discover", "real_singlet", "-o", tmp_path, "--probes", "1000000"]
    with subprocess.Popen(
        [*HAITHEM, *arguments],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as first:
        try:
            assert first.stderr.readline().startswith("Searching")
            with pytest.raises(haithem.InputError, match="another process is working"):
                haithem.discover("real_singlet", tmp_path, **BUDGET)
            first.send_signal(signal.SIGINT)
            assert "Traceback" not in first.communicate(timeout=120)[1]
        finally:
            first.kill()
    assert first.returncode == 130
    assert list(contents(tmp_path)) == ["run.json", "search_inputs.json"]
