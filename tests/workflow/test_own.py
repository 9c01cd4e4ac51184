"""A person's own proposal, and the published paleo-detector example."""

import pytest

from haithem.files.errors import InputError
from haithem.workflow.own import add_own_proposal, read_own_proposal
from haithem.workflow.proposal import Kind, Status
from tests.workflow.synthetic import PROSPECTS, bright, world

# LZ's limits in cm² by mass in GeV (arXiv:2512.08065 and 2410.17036), and DarkSide-50's at 2 GeV.
TODAY = {2: 2.6e-42, 7: 3.6e-46, 10: 4.9e-47, 20: 3.6e-48, 100: 3.5e-48, 1000: 3.0e-47}
MINIMAL = """
title: Endpoint
instrument: CTAO
measures: spectrum
formula: m_dm
threshold: 1e3
resolution: 100
signal: {projection: ctao}
feasibility: possible
reasoning: The spectrum ends at the mass.
"""


def barely_allowed(mass):
    return {"m_dm": mass, "sigma_si_p": (0.8 * TODAY[mass], TODAY[mass])}


def propose(made, folder, own, findings=None):
    findings = findings or made.run(folder)
    return add_own_proposal(findings, own, made.pool, made.tree, PROSPECTS)


def written(folder, text):
    (folder / "idea.yaml").write_text(text)
    return read_own_proposal(folder / "idea.yaml")


def test_the_endpoint_ratio_splits_2_from_7_gev(tmp_path):
    made = world(barely_allowed(2), barely_allowed(7))
    findings, (proposal,) = propose(made, tmp_path, read_own_proposal("paleo_detector"))
    assert (proposal.status, proposal.kind) == (Status.ACCEPTED, Kind.ALTERNATIVE)
    assert [verdict.side for verdict in proposal.verdicts] == ["no", "yes"]
    assert [v.median for v in proposal.verdicts] == pytest.approx([0.46, 0.61], rel=0.012)
    assert proposal.author == "I. Elsharkawy (2026)"
    assert proposal.references[0].status == "catalogue"
    assert proposal.checks[-1].outcome == "could not check"  # no referee ran
    assert proposal in findings.proposals and findings.pairs.separated == 1


def test_the_endpoint_ratio_has_no_signal_in_any_allowed_region_above_10_gev(tmp_path):
    made = world(*map(barely_allowed, (10, 20, 100, 1000)))
    own = read_own_proposal("paleo_detector").model_copy(update={"threshold": 1.2})
    findings, (proposal,) = propose(made, tmp_path, own)
    assert [verdict.share_no_signal for verdict in proposal.verdicts] == [1] * 4
    assert [check.name for check in proposal.failures] == ["split"]
    assert findings.rejected == (proposal,)


def test_an_own_proposal_parts_what_the_analyst_left_and_the_counts_follow(tmp_path):
    made = world(bright(850), bright(1180))
    own = written(tmp_path, MINIMAL)
    assert made.run(tmp_path).pairs.separated == 0
    findings, _ = propose(made, tmp_path, own)
    assert (findings.pairs.separated, findings.leaves[0].remaining) == (1, ())
    findings, _ = propose(made, tmp_path, own, findings)
    assert [proposal.id for proposal in findings.proposals] == ["L1.own.1", "L1.own.2"]


def test_a_known_identifier_under_another_title_is_refused(tmp_path):
    own = written(tmp_path, MINIMAL + "citations: [{identifier: '0803.4477', title: Mine}]")
    _, (proposal,) = propose(world(bright(400), bright(3000)), tmp_path, own)
    assert [check.name for check in proposal.failures] == ["citations"]


@pytest.mark.parametrize(
    "written_as", ["0803.4477v2", "https://arxiv.org/abs/0803.4477", "arXiv:0803.4477 [hep-ph]"]
)
def test_a_paper_is_the_same_however_its_identifier_is_written(tmp_path, written_as):
    signal = f"{{rate: sigmav, reach: 1e-26, reference: '{written_as}'}}"
    text = MINIMAL.replace("{projection: ctao}", signal)
    own = written(tmp_path, text + "citations: [{identifier: 'arxiv.org/pdf/0803.4477v1'}]")
    _, (proposal,) = propose(world(bright(400), bright(3000)), tmp_path, own)
    assert proposal.status is Status.ACCEPTED
    assert [(r.identifier, r.status) for r in proposal.references] == [
        ("arXiv:0803.4477", "catalogue")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            MINIMAL.replace("formula: m_dm", "formula: m_dm +"),
            "idea.yaml: formula: .*not a formula",
        ),
        (MINIMAL.replace("threshold", "treshold"), "Did you mean 'threshold'"),
        (MINIMAL + "leaf: L7", "'L7' is no degenerate leaf"),
        (MINIMAL + "claims: [{region: R5, side: 'yes'}]", "no region 'R5'"),
        (MINIMAL + "citations: [{identifier: 2007.16120}]", "identifier"),
    ],
)
def test_a_mistake_in_the_file_gets_one_message(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        propose(world(bright(400), bright(3000)), tmp_path, written(tmp_path, text))


def test_an_unknown_example_is_named():
    with pytest.raises(InputError, match="Did you mean 'paleo_detector'"):
        read_own_proposal("paleodetector")
