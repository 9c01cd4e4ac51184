"""The commands and Python examples of the builder's and the collider tools' pages, made small."""

import re
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import haithem
from benchmarks.hunt_toys import background, resonance
from tests.classify.toys import toy_events, write_events
from tests.pipeline.runs import command

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def follow(tmp_path, monkeypatch, capsys):
    """Run a page's commands with some more options, then its Python; return the names it set."""
    monkeypatch.chdir(tmp_path)

    def run(page, *options):
        text = (DOCS / f"{page}.md").read_text(encoding="utf-8")
        lines = re.findall(r"(?m)^    haithem ((?:build|collider) [^#\n]*)", text)
        assert lines
        for line in lines:
            words = line.replace("RUN", line.split()[1] if page == "builder" else "RUN").split()
            result = command(capsys, *words, *(() if "score" in words else options))
            assert result.code == 0, result.err
        names = {}
        exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", text)), names)
        return names

    return run


def test_the_builder(follow, monkeypatch):
    build = haithem.build_leptons
    monkeypatch.setattr(
        haithem,
        "build_leptons",
        lambda *folder, **own: build(*folder, **own | {"evaluations": 200}),
    )
    names = follow("builder", "--evaluations", 100)
    assert names["table"]["score"].max() > names["report"].threshold
    example = re.search(r"(?s)```yaml\n(.*?)```", (DOCS / "builder.md").read_text("utf-8"))[1]
    Path("own.yaml").write_text(example, encoding="utf-8")
    point = {"M(L0)": 2000}
    assert "pull_br_w_tau" not in haithem.score_leptons(["L0"], point, data="own.yaml")


def test_the_events(follow):
    pytest.importorskip("pythia8mc")
    names = follow("events", "--events", 3)
    assert len(names["table"]) == len(names["events"]) == 3
    assert pd.read_parquet("mixed.parquet")["label"].tolist() == [0, 0, 0, 1, 1, 1]


def test_the_hunt(follow, tmp_path):
    table = pd.concat([background(4000, 0), resonance(150, 0)])
    table.columns = ["mjj", "m_light", "delta_m", "tau21_light", "tau21_heavy"]
    table.to_parquet(tmp_path / "mixed.parquet")
    assert follow("hunt")["report"].peak == pytest.approx(3000, rel=0.03, abs=0)
    assert Path("RUN/report.md").exists()


def test_the_classifier(follow, tmp_path, monkeypatch):
    for seed, name in enumerate(["stop", "top", "new_events"]):
        write_events(toy_events(120, seed, signal=name == "stop"), tmp_path / f"{name}.parquet")
    monkeypatch.setattr(haithem, "classify", partial(haithem.classify, epochs=1))
    scores = follow("classify", "--epochs", 1)["scores"]
    assert list(pd.read_csv("scores.csv")["score"]) == pytest.approx(list(scores), rel=1e-9, abs=0)
