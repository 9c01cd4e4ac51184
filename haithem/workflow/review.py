"""From a draft to a proposal: the computed checks first, then its sources, then the referee."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from haithem.files.yaml import quoted
from haithem.render.text import counted
from haithem.workflow.checks import SPLIT, try_draft
from haithem.workflow.proposal import (
    Check,
    Citation,
    Draft,
    Feasibility,
    Kind,
    Proposal,
    Reference,
    Status,
)
from haithem.workflow.proposer import Task
from haithem.workflow.services.papers import arxiv_identifier, doi
from haithem.workflow.verdicts import histogram, parse_question, read


@dataclass(frozen=True)
class Reviewers:
    """Those who check what code cannot: the sources, and the claim of novelty."""

    cite: Callable[[Sequence[Citation]], tuple[Reference, ...]]
    referee: Callable[[Proposal], Check]


def review(
    draft: Draft, task: Task, reviewers: Reviewers, *, id: str, author: str, run: int | None
) -> Proposal:
    """Return a draft's record. No source is looked up for one that fails a computed check.

    A proposal without a `run` is a person's own, who vouches for what could not be checked.
    """
    trial = try_draft(draft, task)
    fields: dict[str, Any] = draft.model_dump(exclude={"citations"}) | {"histogram": None}
    if trial.verdicts:
        question = parse_question(draft, task.kind, task.leaf)
        fields |= {
            "formula": question.formula.text,
            "threshold": question.threshold,
            "resolution": question.resolution.text,
            "unit": "× the exclusion reach" if draft.measures == "rate" else draft.unit,
            "histogram": histogram(read(question, task.leaf), question.threshold, task.leaf),
        }
    elif draft.measures == "argument":
        fields |= dict.fromkeys(("formula", "threshold", "resolution", "signal"))
    proposal = Proposal(
        **fields,
        id=id,
        kind=task.kind,
        status=Status.REJECTED,
        leaf=task.leaf.id,
        author=author,
        run=run,
        branch=task.branch,
        alternative_to=task.beside.id if task.beside else None,
        verdicts=trial.verdicts,
        pairs=trial.pairs,
        references=unchecked(draft.citations, "Not looked up: the proposal had already failed."),
        checks=trial.checks,
    )
    if _status(proposal) is not Status.REJECTED:
        references = reviewers.cite(draft.citations)
        checks = (*proposal.checks, _check_citations(draft, references, task, own=run is None))
        proposal = proposal.model_copy(update={"references": references, "checks": checks})
    proposal = proposal.model_copy(update={"status": _status(proposal)})
    if proposal.status is not Status.REJECTED and task.kind.novel:
        checks = (*proposal.checks, reviewers.referee(proposal))
        proposal = proposal.model_copy(update={"checks": checks})
    return proposal.model_copy(update={"status": _status(proposal)})


def unchecked(citations: Sequence[Citation], why: str) -> tuple[Reference, ...]:
    """Return citations as references that nobody has confirmed."""
    return tuple(
        Reference(**citation.model_dump(), status="could not check", detail=why)
        for citation in citations
    )


def bare(identifier: str) -> str:
    """Return a paper's identifier for comparison, however it is written."""
    return (arxiv_identifier(identifier) or doi(identifier) or identifier.strip()).lower()


def _status(proposal: Proposal) -> Status:
    failed = {check.name for check in proposal.failures}
    no_split = proposal.kind is Kind.LITERATURE_SPLIT and failed == {SPLIT}
    if failed and not no_split:
        return Status.REJECTED
    if proposal.feasibility is Feasibility.IMPOSSIBLE:
        return Status.IMPOSSIBLE
    if proposal.measures == "argument":
        return Status.ARGUED
    if no_split:
        return Status.NO_SPLIT
    return Status.ACCEPTED if proposal.vouched_for else Status.PROVISIONAL


def _check_citations(draft: Draft, references: Sequence[Reference], task: Task, own: bool) -> Check:
    problems = [
        f"{quoted(reference.identifier)}: {reference.detail}"
        for reference in references
        if reference.status == "contradicted"
    ]
    if not references and not own:
        problems.append("Cite the paper that it rests on or, if it is novel, the closest one.")
    if _reach_lacks_source(draft, task):
        problems.append("signal.reference: give the identifier of the citation with the reach.")
    if problems:
        return Check(
            name="citations", outcome="failed", basis="verified", detail=" ".join(problems)
        )
    if doubtful := [ref.identifier for ref in references if ref.status == "could not check"]:
        detail = f"Could not be looked up: {', '.join(doubtful)}."
    elif not references:
        detail = "It cites nothing."
    else:
        looked_up = all(reference.status == "verified" for reference in references)
        source = "confirmed against the record" if looked_up else "from the catalogue"
        return Check(
            name="citations",
            outcome="passed",
            basis="verified" if looked_up else "judgement",
            detail=f"{counted(len(references), 'reference')} {source}.",
        )
    return Check(name="citations", outcome="could not check", basis="verified", detail=detail)


def _reach_lacks_source(draft: Draft, task: Task) -> bool:
    """Whether a reach comes neither from projection files nor from one of the draft's citations."""
    signal = draft.signal
    if draft.measures == "argument" or signal is None:
        return False
    if parse_question(draft, task.kind, task.leaf).sensitivity.on_file:
        return False
    return bare(signal.reference or "") not in {bare(c.identifier) for c in draft.citations}
