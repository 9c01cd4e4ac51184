"""Whole runs of a scripted model, through the real commands and clients."""

import json
import re
import socket
import subprocess
import sys

import pytest

from haithem.workflow.proposal import Kind
from tests.agents.scripts import CTAO, NOTHING, WHOLE_TREE, answering, endpoint, task
from tests.agents.stand_ins import KEY, LIMIT, PLAN, Page, Say

# The command in a process of its own, without the figures.
HAITHEM = (
    sys.executable,
    "-c",
    "from haithem.cli.app import main; from tests.agents.runs import shortened\n"
    "shortened().start(); main()",
)
APIS = ("responses", "chat")


def strict(schema):
    """Whether every object in a schema is closed and requires all its entries, as OpenAI asks."""
    if isinstance(schema, list):
        return all(map(strict, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object" and (
        schema["additionalProperties"] or set(schema["required"]) != set(schema["properties"])
    ):
        return False
    return not {"allOf", "default", "prefixItems"} & set(schema) and strict([*schema.values()])


@pytest.mark.parametrize("api", APIS)
def test_a_run_yields_every_kind_of_node_and_an_aggregation(four, server, api):
    server.script = answering(**WHOLE_TREE)
    search = (four.folder / "points.parquet").stat().st_mtime_ns
    result = four.discover(pages=True, api=api, runs=5)
    assert result.code == 0, result.err
    report, (leaf,) = four.report, four.report.workflow.leaves
    assert [(p.kind, len(p.pairs), p.branch) for p in four.accepted] == [
        (Kind.ALTERNATIVE, 4, ("no",)),
        (Kind.PROJECTION, 4, ("no",)),
        (Kind.LITERATURE_SPLIT, 3, ()),
        (Kind.NOVEL, 3, ("no", "yes")),
    ]
    assert report.proposals[0].alternative_to == report.proposals[1].id
    assert (leaf.status, leaf.tree_from, leaf.pairs_by_run) == ("complete", "aggregation", (6,) * 5)
    assert {nothing.kind for nothing in leaf.null_answers} == {
        Kind.LITERATURE_SPLIT,
        Kind.PROJECTION,
    }
    assert {paper.status for p in report.proposals for paper in p.references} == {"verified"}
    assert result.out.startswith("A published limit that is not among the cuts already excludes")

    calls = len(server.asked)
    assert dict(report.workflow.usage) == {
        "calls": calls,
        "input_tokens": 1000 * calls,
        "output_tokens": 100 * calls,
    }
    paths = {path for service, path, *_ in server.visits if service == "model"}
    assert paths == {"v1/responses" if api == "responses" else "v1/chat/completions"}
    assert all(strict(asked.body) and not asked.body.get("store") for asked in server.asked)
    assert (four.folder / "points.parquet").stat().st_mtime_ns == search
    page = (four.folder / "report.md").read_text()
    assert all(mark in page for mark in ("(computed)", "(verified)", "(judgement)", "Splits!"))
    assert "The limit is the proposer's reading of a paper" in page


def test_the_page_marks_an_invented_citation_in_a_null_answer(two, server):
    invented = LIMIT.cited(identifier="8903.99999")
    server.script = answering(split=NOTHING | {"citations": [invented]})
    two.discover(pages=True)
    assert re.search(r"8903\.99999.*\(contradicted\)", (two.folder / "report.md").read_text())


def test_an_agent_sees_the_theory_the_regions_and_every_name_with_its_unit(two, server):
    server.script = answering()
    two.discover()
    question = server.asked[0].question
    for shown in ("lam_Phi × |Phi|⁴", "The path to this leaf", "`m_charged` [GeV]", "`m_A0` [GeV]"):
        assert shown in question
    assert re.search(r"`m_dm` \[GeV\].*: R1 4\d\d to 5\d\d \(\d+\); R2", question)
    assert re.search(r"The tree already computes .*sigma_si_p", question)


@pytest.mark.parametrize("api", APIS)
def test_each_tool_answers_and_a_bad_call_is_a_result(two, server, api):
    form = ("measures", "signal", "sensitivity_gain", "formula", "threshold", "resolution")
    trial = {key: endpoint()["proposal"][key] for key in (*form, "feasibility")}
    calls = [
        ("try_formula", trial),
        ("try_formula", trial | {"formula": "log10(m_dm)", "signal": None}),
        ("try_formula", trial | {"formula": "region", "signal": CTAO}),
        ("read_paper", {"identifier": LIMIT.identifier, "look_for": "efficiency"}),
        ("search_web", {"query": "mass"}),
        ("search_arxiv", {"q": "mass"}),
        ("shell", {}),
    ]
    server.script = lambda asked: (
        Say(calls=calls)
        if task(asked) == "projection" and not asked.results
        else asked.answer(NOTHING)
    )
    two.discover(api=api)
    tried, spread, label, paper, web, mistyped, unknown = server.asked[2].results
    assert (tried["pairs_parted"], tried["rules_broken"]) == ([["R1", "R2"]], [])
    assert spread["low_median_high"]["R2"] == pytest.approx([3.079] * 3, rel=0.005)
    assert "is a label" in label["rules_broken"][0]
    assert (paper["title"], paper["excerpts"]) == (LIMIT.title, [LIMIT.body])
    assert web["pages"][0]["content"] == PLAN.abstract
    assert "error" in mistyped and "error" in unknown


@pytest.mark.parametrize(
    ("search", "status"), [("completed", "accepted"), ("failed", "provisional")]
)
def test_the_hosted_search_counts_for_the_referee_only_if_it_worked(two, server, search, status):
    honest = answering(novel=endpoint())

    def script(asked):
        if task(asked) != "referee":
            return honest(asked)
        assert {"type": "web_search"} in asked.body["tools"]
        report = {
            "reasoning": "",
            "prior_work": [],
            "formula_sound": True,
            "feasibility_fair": True,
        }
        return Say(calls=[("answer", report)], hosted_search=search)

    server.script = script
    two.discover(searxng=None)
    assert [proposal.status for proposal in two.report.proposals] == [status]


def test_replay_is_identical_with_no_key_and_no_network(four, server, monkeypatch):
    server.script = answering(**WHOLE_TREE)
    server.faults["inspire"] = Page(b"", 500)  # a failure must replay as one
    four.discover(runs=2)
    for name in server.environment():
        monkeypatch.delenv(name)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it used the network"))
    new = four.folder.parent / "new"
    result = four.command("replay", four.folder, "-o", new, "--run", "2", "--agent", "referee")
    assert result.code == 0, result.err
    assert (new / "report.json").read_bytes() == (four.folder / "report.json").read_bytes()
    heading, *steps, verdict = result.out.splitlines()
    assert heading == "Leaf L1, run 2" and "identical" in verdict
    assert steps and all("referee: " in step for step in steps)

    trace = four.folder / "traces" / "L1" / "run-2.jsonl"
    lines = trace.read_text().splitlines(keepends=True)
    step = next(json.loads(line)["step"] for line in lines if "1900" in line)
    trace.write_text("".join(lines).replace("1900", "1800"))
    result = four.command("replay", four.folder)
    assert result.code == 2 and f"run-2.jsonl: step {step} " in result.err


def test_after_a_kill_no_finished_call_is_repeated(four, server):
    honest, finished = answering(**WHOLE_TREE), 7

    def script(asked):
        if len(server.asked) > finished:
            process.kill()
            process.wait()
        return honest(asked)

    server.script = script
    arguments = map(str, four.arguments(runs=2, workers=1))
    process = subprocess.Popen([*HAITHEM, *arguments])
    assert process.wait() < 0
    server.script = honest
    assert four.discover(runs=2, workers=1).code == 0
    assert len(server.asked) == four.report.workflow.usage.calls + 1  # the one that was under way
    assert server.asked[finished].body == server.asked[finished + 1].body
    assert four.report.workflow.pairs.separated == 6
    assert KEY.encode() not in four.written()


def test_a_finished_run_is_not_paid_for_again_even_after_another_model(two, server):
    server.script = answering(projection=endpoint())
    two.discover()
    first, calls = (two.folder / "report.json").read_bytes(), len(server.asked)
    two.discover(model="another")
    assert (two.report.workflow.proposer, len(server.asked)) == ("another", 2 * calls)
    two.discover()
    assert ((two.folder / "report.json").read_bytes(), len(server.asked)) == (first, 2 * calls)


def test_the_cap_stops_the_calls_and_a_higher_one_goes_on_from_there(four, server):
    server.script = answering(**WHOLE_TREE)
    result = four.discover(token_cap=15_000)
    usage, (leaf,) = four.report.workflow.usage, four.report.workflow.leaves
    assert 0 < usage.input_tokens + usage.output_tokens <= 15_000
    assert leaf.status == "incomplete" and "token_cap" in leaf.problems[0]
    assert re.search(r"about [\d,]+ tokens", result.err)
    four.discover()
    assert four.report.workflow.complete and len(server.asked) == four.report.workflow.usage.calls


def test_without_a_model_nothing_is_contacted(two, monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    monkeypatch.setenv("LANGSMITH_ENDPOINT", f"{two.server.url}/model")
    (two.folder / "findings.json").unlink()
    command = [*HAITHEM, "discover", "inert_doublet", "-o", two.folder]
    assert b"No language model ran" in subprocess.run(command, capture_output=True).stdout
    assert not two.server.visits
