"""The later stages of a run: the tree, the proposals and the report. None of them searches."""

import logging
import re
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from haithem.experiments.cuts import LEFT_OUT
from haithem.experiments.library import OwnExperiments, load_projections, load_prospects
from haithem.files.errors import InputError
from haithem.files.run_folder import (
    ANALYSIS_INPUTS,
    FINDINGS,
    OWN_PROPOSALS,
    TRACES,
    RunFolder,
    digest,
)
from haithem.files.yaml import Entry, quoted, suggest
from haithem.pipeline import searching
from haithem.pipeline.settings import RunSettings
from haithem.report.provenance import Provenance, Source, Theory
from haithem.report.record import Report, ReportedSearch, build_report
from haithem.theory.lagrangian import parse_lagrangian
from haithem.tree.grow import grow_tree
from haithem.tree.pool import Pool
from haithem.tree.signature import SignatureTree
from haithem.workflow.agents.setup import ModelSetup, prepare
from haithem.workflow.findings import Findings
from haithem.workflow.leaf import signal_name
from haithem.workflow.own import OwnProposal, add_own_proposal
from haithem.workflow.proposal import Proposal
from haithem.workflow.proposer import Proposer

STAGE = "analysis"

_log = logging.getLogger(__name__)


class AnalysisInputs(Entry):
    """All that the tree and the proposals depend on, beside the search."""

    version: str
    projections: OwnExperiments
    prospects: OwnExperiments
    propose: bool  # `haithem search` stops at the tree
    setup: ModelSetup | None  # of a language model; without one the embedded analyst proposes

    @property
    def model(self) -> str | None:
        """The name of the language model."""
        return self.setup.settings.model if self.setup else None


class OwnProposals(Entry):
    """The proposals that people have added to a run. They outlast a change of analysis."""

    proposals: tuple[OwnProposal, ...] = ()


def analysis_inputs(settings: RunSettings, *, propose: bool) -> AnalysisInputs:
    """Resolve what the later stages depend on, so that a mistake shows before the search starts."""
    halo = settings.experiments.halo
    projections = {found.id: found for found in load_projections(halo, settings.projections)}
    for name in settings.without_projections:
        if name not in projections:
            hint = suggest(name, projections)
            raise InputError(f"without_projections: there is no projection {quoted(name)}. {hint}")
    return AnalysisInputs(
        version=version("haithem"),
        projections=tuple(
            p for p in projections.values() if p.id not in settings.without_projections
        ),
        prospects=tuple(found for found in load_prospects(halo) if found.id not in projections),
        propose=propose,
        setup=prepare(settings.agents) if propose and settings.agents.model else None,
    )


@dataclass(frozen=True)
class Analysis:
    """The tree, proposals and report of the search in a folder.

    It works from the files alone, so a fresh run, a resumed one and a replay give the same bytes.
    """

    folder: RunFolder
    inputs: AnalysisInputs

    @classmethod
    def finished_in(cls, folder: RunFolder) -> "Analysis":
        """Return the current analysis of a run, which must be finished."""
        folder.require(STAGE)
        return cls(folder, folder.read(ANALYSIS_INPUTS, AnalysisInputs))

    @cached_property
    def search(self) -> searching.FinishedSearch:
        """The search, as the folder holds it."""
        return searching.read_search(self.folder)

    @cached_property
    def pool(self) -> Pool:
        """The searched Lagrangians with the projections."""
        inputs, found, probes = self.search
        asked = (parse_lagrangian(data, str(self.folder.path)) for data in inputs.lagrangians)
        lagrangians = tuple(one for one in asked if one.name not in found.failed)
        return Pool(lagrangians, found.searches, probes, self.inputs.projections)

    @cached_property
    def tree(self) -> SignatureTree:
        """The signature tree."""
        return grow_tree(self.pool.allowed, self.pool.signals)

    def ensure_findings(self) -> Findings | None:
        """Make this the folder's analysis, and seek proposals unless that has been done in full."""
        folder, inputs = self.folder, self.inputs
        search = folder.files_of(searching.STAGE)
        # Traces stay in place while the questions and the model do: they then spare paid calls.
        if shelf := folder.switch_analysis(digest(search, inputs.projections, inputs.model)):
            _log.info("The earlier traces and report are now in %s", shelf)
        depends_on = digest(search, inputs)
        if folder.finished(STAGE, depends_on):
            findings = self.stored_findings()
            if findings is None or findings.complete:
                return findings
        folder.write(ANALYSIS_INPUTS, inputs)
        findings = self.propose(folder / TRACES)
        if findings:
            folder.write(FINDINGS, findings)
        folder.finish(STAGE, depends_on, ANALYSIS_INPUTS, *[FINDINGS] * inputs.propose)
        return findings

    def stored_findings(self) -> Findings | None:
        """Return what the workflow found, without anyone's own proposals."""
        return self.folder.read(FINDINGS, Findings) if self.inputs.propose else None

    def propose(self, traces: Path, *, replay: bool = False) -> Findings | None:
        """Run the workflow on the degenerate leaves, or with `replay` re-execute it offline."""
        if not self.inputs.propose:
            return None
        from haithem.workflow.run import run_workflow

        proposer: Proposer | None = None
        if self.inputs.setup:
            from haithem.workflow.agents.proposer import ModelProposer, RecordedProposer

            if replay:
                proposer = RecordedProposer(self.inputs.setup, self.folder.read(FINDINGS, Findings))
            else:
                proposer = ModelProposer(self.inputs.setup, self.search.inputs.limits)
        prospects = self.inputs.prospects
        return run_workflow(self.pool, self.tree, prospects, proposer, traces, replay=replay)

    def own_proposals(self) -> tuple[OwnProposal, ...]:
        """Return the proposals that people have added."""
        if not (self.folder / OWN_PROPOSALS).exists():
            return ()
        return self.folder.read(OWN_PROPOSALS, OwnProposals).proposals

    def check(self, findings: Findings, own: OwnProposal) -> tuple[Findings, tuple[Proposal, ...]]:
        """Return the findings with a person's proposal, and its review on each leaf."""
        return add_own_proposal(findings, own, self.pool, self.tree, self.inputs.prospects)

    def with_own(self, findings: Findings, proposals: tuple[OwnProposal, ...]) -> Findings:
        """Return the findings with those of some people's proposals that fit this tree."""
        for own in proposals:
            try:
                findings, _ = self.check(findings, own)
            except InputError as error:
                _log.warning("The proposal %s is left out: %s", quoted(own.title), error)
        return findings

    def report(self, findings: Findings | None) -> Report:
        """Return the record of the run, with these findings."""
        searched, settings = self.search.inputs, self.search.inputs.experiments
        signals = [p.signal for p in (findings.proposals if findings else ()) if p.signal]
        named = {signal_name(signal.projection) for signal in signals if signal.projection}
        named |= {word for signal in signals for word in re.findall(r"\w+", signal.rate or "")}
        relied_on = [found for found in self.inputs.prospects if signal_name(found.id) in named]
        provenance = Provenance(
            version=self.inputs.version,
            search_version=self.search.found.version,
            lagrangians=tuple(map(Theory.of, self.pool.lagrangians)),
            seed=searched.seed,
            model=self.inputs.model,
            halo=settings.halo,
            omega_h2=settings.omega_range,
            tree_level=settings.tree_level,
            cuts=settings.cuts,
            limits=tuple(map(Source.of, searched.limits)),
            projections=tuple(map(Source.of, self.inputs.projections)),
            prospects=tuple(map(Source.of, relied_on)),
            left_out=LEFT_OUT,
        )
        found = self.search.found
        search = ReportedSearch.of(searched.strategy, searched.keep, found.searches, found.failed)
        return build_report(provenance, search, self.pool, self.tree, findings)

    def full_report(self, findings: Findings | None) -> Report:
        """Return the record with the workflow's findings and all that people have added."""
        return self.report(findings and self.with_own(findings, self.own_proposals()))
