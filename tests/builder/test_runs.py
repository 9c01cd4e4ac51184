"""Whole runs: their reports, their folders, and the files that they hand on."""

import json

import pytest
from typer.testing import CliRunner

import haithem
from haithem.builder import run
from haithem.builder.dark import workshop as dark
from haithem.builder.dark.sector import Sector, lagrangian_of
from haithem.builder.dark.signatures import signature, significances
from haithem.cli.app import app
from haithem.experiments.evaluator import Evaluator
from haithem.theory.equivalence import theory_key
from haithem.theory.sampler import sample_lagrangians


def test_the_command_reports_contents_whose_points_have_their_scores(tmp_path):
    options = ["-o", str(tmp_path), "--data", "paper", "--evaluations", "4000", "--seed", "11"]
    result = CliRunner().invoke(app, ["build", "leptons", *options])
    assert result.exit_code == 0, result.output
    report = json.loads((tmp_path / "report.json").read_bytes())
    page = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert report["contents"] and report["beats_standard_model"] and "'paper'" in page
    for content in report["contents"]:
        row = haithem.score_leptons(content["particles"], content["point"], data="paper").iloc[0]
        assert 8 <= content["score"] == pytest.approx(row["score"], rel=1e-9, abs=0)
        assert content["pulls"]["m_w"] == pytest.approx(row["pull_m_w"], rel=1e-9, abs=0)
        assert 0 < content["first_found"] <= report["evaluations"] <= 4000
        assert content["figure"] in page and (tmp_path / content["figure"]).is_file()


def test_a_longer_run_resumes_and_another_is_refused(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(run, "CHECKPOINT_SECONDS", -1)
    haithem.build_leptons(tmp_path, evaluations=1000)
    with caplog.at_level("INFO", "haithem"):
        longer = haithem.build_leptons(tmp_path, evaluations=2000)
    assert "Resuming" in caplog.text and longer == haithem.build_leptons(evaluations=2000)
    assert not longer.contents and not longer.beats_standard_model and longer.data.name == "current"
    assert "Nothing beats the Standard Model" in (tmp_path / "report.md").read_text("utf-8")

    for options, message in (
        ({"seed": 1}, "another seed"),
        ({"data": "paper"}, "another data set"),
        ({"evaluations": 1000}, "evaluations already"),
        ({"evaluations": 0}, "evaluations: should be greater"),
    ):
        with pytest.raises(haithem.InputError, match=message):
            haithem.build_leptons(tmp_path, **options)
    with pytest.raises(haithem.InputError, match="another command"):
        haithem.build_dark(tmp_path)
    (tmp_path / run.CHECKPOINT).write_bytes(b"cut short")
    with pytest.raises(haithem.InputError, match="damaged"):
        haithem.build_leptons(tmp_path)


def test_a_strong_fit_under_the_threshold_is_not_called_nothing(tmp_path):
    data = tmp_path / "four_sigma.yaml"
    data.write_text("measurements: {delta_a_mu: {value: 2.4e-9, error: 6e-10}}")
    report = haithem.build_leptons(data=data, evaluations=1500, seed=11)
    assert report.beats_standard_model and not report.contents
    assert "improves on the Standard Model" in report.summary


def test_someone_s_own_files_are_not_overwritten(tmp_path):
    (tmp_path / "report.md").write_text("mine")
    with pytest.raises(haithem.InputError, match="would overwrite"):
        haithem.build_leptons(tmp_path)


def test_a_sector_is_the_theory_that_the_sampler_drew():
    for _, drawn in zip(range(12), sample_lagrangians(0, (1, 2, 3), 60), strict=False):
        assert theory_key(lagrangian_of(Sector.of(drawn))) == theory_key(drawn)


def test_dark_sectors_are_written_as_files_that_give_their_signatures(tmp_path, monkeypatch):
    singlets = (own for own in sample_lagrangians(0, [1]) if own.fields[0].su2 == 1)
    monkeypatch.setattr(dark, "sample_lagrangians", lambda *_: singlets)
    monkeypatch.setattr(dark, "FIRST_FRESH_CALLS", 0)
    calls, evaluate = [], Evaluator.__call__
    monkeypatch.setattr(Evaluator, "__call__", lambda e, v: calls.append(len(v)) or evaluate(e, v))
    report = haithem.build_dark(tmp_path, evaluations=1200, seed=11)
    # The report computes each class's point once more.
    assert sum(calls) - report.signature_classes == report.evaluations == 1200

    classes = [own for content in report.contents for own in content.classes]
    assert len({own.seen_by for own in classes}) == report.signature_classes > 0
    for path in tmp_path.glob("lagrangians/**/*.yaml"):
        table = haithem.evaluate(path, tmp_path / "points" / f"{path.stem}.csv")
        assert (table["verdict"] == "allowed").all()
        expected = [own.seen_by for own in classes if tmp_path / own.lagrangian == path]
        assert list(map(signature, significances(table))) == expected
    assert haithem.discover(
        tmp_path / report.contents[0].lagrangian, probes=1280, threads=1
    ).regions


def test_a_budget_that_ends_before_the_first_step_gives_a_report(tmp_path):
    report = haithem.build_dark(tmp_path, evaluations=100, seed=1)
    assert [own.evaluations for own in report.learning_curve] == [100]
    assert report.summary in (tmp_path / "report.md").read_text("utf-8")
