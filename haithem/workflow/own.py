"""A person's own proposal: read from a file, and put through the same checks as a model's."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import field_validator, model_validator

from haithem.experiments.experiment import Experiment
from haithem.files.bundled import file_or_bundled
from haithem.files.errors import InputError
from haithem.files.yaml import load_yaml, quoted, suggest
from haithem.formula.language import FormulaError, parse_formula
from haithem.tree.pool import Pool
from haithem.tree.signature import SignatureTree
from haithem.workflow.analyst import OFFLINE
from haithem.workflow.differences import account
from haithem.workflow.ensemble import pairs_in
from haithem.workflow.findings import Findings
from haithem.workflow.leaf import LeafView
from haithem.workflow.proposal import Draft, Kind, Proposal, Status
from haithem.workflow.proposer import Task
from haithem.workflow.review import review
from haithem.workflow.tally import sum_up
from haithem.workflow.views import view_leaves


class OwnProposal(Draft):
    """A draft with its kind and author. Without a `leaf` it is tried on every degenerate one."""

    kind: Kind = Kind.NOVEL
    author: str = "the user"
    leaf: str | None = None

    @field_validator("kind", "feasibility", mode="before")
    @classmethod
    def _in_any_case(cls, value: Any) -> Any:
        return (
            " ".join(value.replace("_", " ").split()).title() if isinstance(value, str) else value
        )

    @model_validator(mode="after")
    def _check_syntax(self) -> Self:
        texts = {"formula": self.formula, "resolution": self.resolution}
        if self.signal:
            texts |= {"signal.rate": self.signal.rate, "signal.reach": self.signal.reach}
        for entry, text in texts.items():
            try:
                parse_formula(text or "0")
            except FormulaError as error:
                raise ValueError(f"{entry}: {error}") from error
        return self


def read_own_proposal(name_or_path: str | Path) -> OwnProposal:
    """Read a proposal from a YAML file, or take a bundled example by its name."""
    return load_yaml(file_or_bundled(name_or_path, "proposals", "proposal"), OwnProposal)


def add_own_proposal(
    findings: Findings,
    own: OwnProposal,
    pool: Pool,
    tree: SignatureTree,
    prospects: Sequence[Experiment],
) -> tuple[Findings, tuple[Proposal, ...]]:
    """Return the findings with a person's proposal added, and its review on each leaf."""
    views = {leaf.id: leaf for leaf in view_leaves(pool, tree, prospects)}
    if not views:
        raise InputError("this run has no degenerate leaf, so a proposal has nothing to split.")
    if own.leaf and own.leaf not in views:
        hint = suggest(own.leaf, (leaf.id for leaf in tree.degenerate_leaves))
        raise InputError(f"the proposal's leaf {quoted(own.leaf)} is no degenerate leaf. {hint}")
    if unknown := [claim.region for claim in own.claims if claim.region not in pool.regions]:
        hint = suggest(unknown[0], pool.regions)
        raise InputError(f"the proposal's claims name no region {quoted(unknown[0])}. {hint}")
    before = (*findings.proposals, *findings.rejected)
    added = tuple(
        _review_on(views[leaf.id], own, before)
        for leaf in tree.degenerate_leaves
        if own.leaf in (None, leaf.id)
    )
    leaves = []
    for found in findings.leaves:
        leaf = views[found.leaf]
        leaves.append(found.model_copy(update=account(pairs_in(leaf, (*before, *added)), leaf)))
    summary = sum_up((*before, *added), tree)
    return findings.model_copy(update={"leaves": tuple(leaves), **summary}), added


def _review_on(leaf: LeafView, own: OwnProposal, before: Sequence[Proposal]) -> Proposal:
    """Review a proposal at the top of a leaf. An alternative stands beside a distant projection."""
    here = [proposal for proposal in before if proposal.leaf == leaf.id]
    projections = (
        proposal
        for proposal in here
        if proposal.invites_alternative and proposal.status is Status.ACCEPTED
    )
    beside = min(projections, key=lambda proposal: len(proposal.branch), default=None)
    task = Task.first(own.kind, leaf, beside if own.kind is Kind.ALTERNATIVE else None)
    draft = Draft(
        **own.model_dump(exclude={"kind", "author", "leaf", "claims"}),
        claims=tuple(claim for claim in own.claims if claim.region in leaf.leaf.regions),
    )
    number = 1 + sum(proposal.run is None for proposal in here)
    return review(draft, task, OFFLINE, id=f"{leaf.id}.own.{number}", author=own.author, run=None)
