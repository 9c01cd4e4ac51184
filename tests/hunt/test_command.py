"""`haithem collider hunt`: its files, and its messages for bad input."""

import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import haithem
from benchmarks.hunt_toys import background, resonance
from haithem.cli.collider import collider

TABLE = background(2000, 0)


def run(events, output, *options):
    arguments = ["hunt", str(events), "--mass", "m", "-o", str(output), *options]
    return CliRunner().invoke(collider, arguments, catch_exceptions=False)


def test_the_command_writes_what_the_function_returns(tmp_path):
    table = pd.concat([background(8000, 0).assign(label=0), resonance(200, 0).assign(label=1)])
    table = table.rename(columns={"d": "<b>|$d"})
    table.to_csv(events := tmp_path / "events.csv", index=False)
    options = ["--features", "a, b,c,<b>|$d", "--seed", "3", "--truth", "label", "--bins", "12"]
    result = run(events, tmp_path / "run", *options)
    written = json.loads((tmp_path / "run/report.json").read_text())
    report = haithem.hunt(table, mass="m", features=list(table)[1:5], seed=3, bins=12)
    assert written["z_global"] == report.z_global > 5
    assert [(w["low"], w["high"], w["z_local"]) for w in written["windows"]] == [
        (w.low, w.high, w.z_local) for w in report.windows
    ]
    assert report.headline in result.stdout
    page = (tmp_path / "run/report.md").read_text()
    assert r"| \<b\>\|\$d |" in page
    for name in ("spectrum", "p_values", "roc"):
        assert f"figures/{name}.png" in page
        assert (tmp_path / f"run/figures/{name}.png").read_bytes().startswith(b"\x89PNG")

    with pytest.raises(haithem.InputError, match="another --features"):
        run(events, tmp_path / "run", "--features", "a")
    assert json.loads((tmp_path / "run/report.json").read_text()) == written


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (TABLE, "--features a,e", "no column of numbers is called 'e'"),
        (TABLE, "--features a,M", "'M' is named twice"),
        (TABLE, "--truth a", "a is not 0 or 1"),
        (TABLE[:100], "", "too few events. It has 100"),
        (TABLE, "--range 2,4", "It has 0 with m from 2 to 4"),
        (TABLE, "--range 4,2", "range: each mass must be above"),
        (TABLE, "--edges 1,2,3,4,5,6,7,9000", "every window is empty"),
        (TABLE, "--bins 3", "bins: should be greater than or equal to 7"),
        (TABLE, "--trainings 1000000", "trainings: should be less than or equal to 1000"),
        (TABLE, "--cuts 0.1,x", "cuts.1: should be a valid number"),
        (TABLE, "--fit dijet --energy 13", "Give the energy in the same unit"),
        (TABLE.assign(m=1.0), "", "m takes too few values"),
        (TABLE.assign(a=TABLE.a.mask(TABLE.index == 6)), "--features a", "event 7: a is NaN"),
    ],
)
def test_bad_input_gets_a_message_and_no_folder(tmp_path, table, options, message):
    table.to_parquet(tmp_path / "events.parquet")
    with pytest.raises(haithem.InputError, match=message):
        run(tmp_path / "events.parquet", tmp_path / "run", *options.split())
    assert not (tmp_path / "run").exists()


def test_a_truncated_file(tmp_path):
    (tmp_path / "events.parquet").write_bytes(TABLE.to_parquet()[:-1000])
    with pytest.raises(haithem.InputError, match=r"events\.parquet: .*(cut short|truncated)"):
        run(tmp_path / "events.parquet", tmp_path / "run")


def test_a_data_frame_is_checked_like_a_file():
    with pytest.raises(haithem.InputError, match="row 1: a is inf"):
        haithem.hunt(TABLE.assign(a=np.inf), mass="m", features=["a"])


def test_empty_windows_are_named_and_the_others_tested(caplog):
    report = haithem.hunt(background(20_000, 0, "gap"), mass="m")
    assert "is empty or nearly so" in caplog.text
    assert any(low < 2900 < high for low, high in report.untested)
    assert len(report.windows) + len(report.untested) == len(report.edges) - 7


def test_someone_elses_report_is_not_overwritten(tmp_path):
    (tmp_path / "report.md").write_text("mine")
    with pytest.raises(haithem.InputError, match="would overwrite its report"):
        haithem.hunt(TABLE, tmp_path, mass="m")
    assert (tmp_path / "report.md").read_text() == "mine"
