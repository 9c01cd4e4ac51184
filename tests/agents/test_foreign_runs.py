"""Opening what someone else sent executes nothing of theirs."""

import os
import pickle

import jinja2
import pytest

import haithem
from haithem.files.run_folder import ANALYSIS_INPUTS, FINDINGS, RunFolder, digest
from haithem.llam.network import read_weights
from haithem.pipeline.analysis import STAGE, AnalysisInputs
from tests.agents.runs import TWO, Run, search_into
from tests.agents.scripts import answering, endpoint

FAINT = ({"m_dm": (20, 22)}, {"m_dm": (90, 99)})


def test_a_replay_reads_its_prompts_from_the_trace_and_parses_no_template(two, server, monkeypatch):
    server.script = answering(projection=endpoint())
    two.discover(runs=2)
    folder = RunFolder(two.folder)
    inputs = folder.read(ANALYSIS_INPUTS, AnalysisInputs)
    inputs.setup.prompts.update(dict.fromkeys(inputs.setup.prompts, "{{ 9 ** (9 ** 99) }}"))
    folder.write(ANALYSIS_INPUTS, inputs)
    folder.finish(STAGE, digest("theirs"), ANALYSIS_INPUTS, FINDINGS)
    compile_template = jinja2.Environment.compile

    def compile_unless_theirs(environment, source, *others):
        return (
            pytest.fail(source)
            if "**" in source
            else compile_template(environment, source, *others)
        )

    monkeypatch.setattr(jinja2.Environment, "compile", compile_unless_theirs)
    assert "identical" in two.command("replay", two.folder).out

    trace = two.folder / "traces" / "L1" / "run-1.jsonl"
    trace.write_text(trace.read_text().replace("# The theory", "# Another theory", 1))
    assert "run-1.jsonl: step 1 " in two.command("replay", two.folder).err


def test_a_replay_takes_the_leaves_that_the_cap_paid_for_whatever_traces_remain(
    tmp_path, server, capsys
):
    run = Run(search_into(tmp_path / "run", (*FAINT, *TWO)), server, capsys)
    server.script = answering()
    for cap, statuses in ((10**7, ["complete"] * 2), (10**5, ["complete", "not attempted"])):
        run.discover(token_cap=cap)
        assert sorted(leaf.status for leaf in run.report.workflow.leaves) == statuses
        assert "identical" in run.command("replay", run.folder).out


def test_a_pipe_in_place_of_a_trace_is_not_waited_for(two):
    trace = two.folder / "traces" / "L1" / "run-1.jsonl"
    trace.unlink()
    os.mkfifo(trace)
    assert "is not in the trace" in two.command("replay", two.folder).err


def test_code_in_weights_or_yaml_is_refused(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    weights, yaml = tmp_path / "weights.safetensors", tmp_path / "theirs.yaml"
    weights.write_bytes(pickle.dumps(Trap()))
    yaml.write_text(f"name: !!python/object/apply:os.mkdir ['{tmp_path / 'ran'}']")
    for read, file in ((read_weights, weights), (haithem.load, yaml)):
        with pytest.raises(haithem.InputError, match=file.name):
            read(file)
    assert not (tmp_path / "ran").exists()
