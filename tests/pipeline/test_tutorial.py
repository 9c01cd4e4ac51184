"""The commands of docs/tutorial.md, with a small budget."""

import io
import json
import re
from pathlib import Path

import pandas as pd
import pytest

import haithem
from haithem.files.yaml import parse_yaml
from tests.pipeline.runs import command

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def test_the_excerpts_are_those_of_the_files():
    files = sorted((ROOT / "examples/tutorial").glob("*.yaml"))
    lines = {line for path in files for line in path.read_text(encoding="utf-8").splitlines()}
    assert set("".join(blocks("yaml")).splitlines()) <= lines
    assert len(haithem.load(parse_yaml(blocks("yaml")[0], "fields")).operators) == 11


def test_the_commands_do_what_the_text_says(tmp_path, monkeypatch, capsys, no_figures):
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(ROOT / "examples")
    printed = {}
    for line in "".join(blocks("sh")).replace("\\\n", "").splitlines():
        _, name, *words = line.split()
        result = command(capsys, name, *words, *["--probes", 12_000] * (name == "discover"))
        assert result.code == 0, result.err
        printed[name] = result.out

    # From Z3IDM in micrOMEGAs 6.0. It is not our export, and has its own s_W and widths.
    table = pd.read_csv(io.StringIO(printed["evaluate"]))
    assert table.iloc[0, :3].tolist() == pytest.approx([300, 700, 700], rel=1e-9, abs=0)
    assert table["omega_h2"].tolist() == pytest.approx([1.4115, 0.37609], rel=0.05, abs=0)
    assert table["sigma_si_n"].tolist() == pytest.approx([1.2e-45] * 2, rel=0.01, abs=0)

    report = json.loads(Path("runs/tutorial/report.json").read_bytes())
    region = {found["mechanism"]: found["id"] for found in report["regions"]}
    pair = {region["co-annihilation"], region["resonance:H2/S0_2"]}
    own = [p for p in report["proposals"] if p["formula"] == "m_charged / m_dm"]
    assert pair in [set(parted) for proposal in own for parted in proposal["pairs"]]
    assert "identical" in printed["replay"]
