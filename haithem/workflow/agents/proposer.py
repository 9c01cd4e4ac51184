"""The proposer that asks a language model, and the one that replays its answers."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from haithem.experiments.experiment import Experiment
from haithem.render.text import counted
from haithem.workflow.agents import budget
from haithem.workflow.agents.answers import ANSWERS, RefereeAnswer, cited
from haithem.workflow.agents.briefing import (
    RULES,
    describe_leaf,
    describe_limit,
    describe_proposal,
    describe_task,
)
from haithem.workflow.agents.citations import check_citation
from haithem.workflow.agents.conversation import ANSWER, Conversation
from haithem.workflow.agents.setup import SYSTEM, ModelSetup
from haithem.workflow.agents.tools import ARGUMENTS, Toolbox, function
from haithem.workflow.analyst import OFFLINE
from haithem.workflow.findings import Findings
from haithem.workflow.leaf import LeafView
from haithem.workflow.proposal import (
    Check,
    Citation,
    Draft,
    Kind,
    NullAnswer,
    Outcome,
    Proposal,
    Reference,
)
from haithem.workflow.proposer import Task
from haithem.workflow.review import review
from haithem.workflow.services.errors import ServiceError
from haithem.workflow.services.literature import Literature
from haithem.workflow.services.model import Model
from haithem.workflow.trace import Trace

logger = logging.getLogger(__name__)

AGENTS = {
    Kind.LITERATURE_SPLIT: "literature_split",
    Kind.PROJECTION: "projection",
    Kind.NOVEL: "novel_observable",
    Kind.ALTERNATIVE: "novel_observable",
}


class ModelProposer:
    """Puts each task to its agent. It needs a key and a network only for what no trace holds."""

    language_model = True

    def __init__(self, setup: ModelSetup, limits: Sequence[Experiment]) -> None:
        self.name = str(setup.settings.model)
        self.runs = setup.settings.runs
        self.workers = setup.settings.workers
        self._setup = setup
        self._rules = RULES | {"limits": [describe_limit(limit) for limit in limits]}
        self._model = Model(setup.settings)
        self._literature = Literature(setup.settings)
        self._described: dict[str, dict[str, Any]] = {}
        self._allowances: dict[str, int] = {}

    def select(self, leaves: Sequence[LeafView]) -> Sequence[LeafView]:
        """Divide the token cap among the leaves, and return those that it can pay for."""
        self._described = {leaf.id: describe_leaf(leaf) for leaf in leaves}
        if leaves:
            self._rehearse(leaves[0])
        estimates = {leaf.id: self._estimate(leaf) for leaf in leaves}
        self._allowances = budget.divide(self._setup.settings.token_cap, estimates, self.runs)
        if leaves:
            self._log_estimate(estimates)
        return [leaf for leaf in leaves if leaf.id in self._allowances]

    def propose(self, task: Task, trace: Trace) -> Draft | NullAnswer:
        """Answer a task."""
        answer, _ = self._ask(AGENTS[task.kind], task.leaf, task, trace)
        return answer.draft()

    def cite(self, citations: Sequence[Citation], trace: Trace) -> tuple[Reference, ...]:
        """Check citations against arXiv and INSPIRE."""
        return tuple(check_citation(citation, self._literature, trace) for citation in citations)

    def referee(self, proposal: Proposal, task: Task, trace: Trace) -> Check:
        """Search for prior work on a novel claim, and challenge its formula and feasibility."""
        shown = describe_proposal(proposal)
        outcome: Outcome
        try:
            report, searches = self._ask("referee", task.leaf, task, trace, proposal=shown)
        except ServiceError as error:
            if error.fatal:
                raise
            outcome, detail = "could not check", f"no report, because {error}"
        else:
            outcome, detail = _ruling(report, self.cite(cited(report.prior_work), trace), searches)
        return Check(name="referee", outcome=outcome, basis="judgement", detail=detail)

    def aggregate(
        self, leaf: LeafView, candidates: Sequence[Proposal], feedback: Sequence[str], trace: Trace
    ) -> Sequence[str]:
        """Return the ids of the proposals to merge, the preferred first."""
        shown = [describe_proposal(proposal) for proposal in candidates]
        answer, _ = self._ask("aggregator", leaf, None, trace, candidates=shown, feedback=feedback)
        return answer.chosen

    def _ask(
        self, name: str, leaf: LeafView, task: Task | None, trace: Trace, **variables: Any
    ) -> tuple[Any, list[bool]]:
        """Return an agent's answer, and whether each of its searches reached its service."""
        toolbox = Toolbox(name, self._setup.agents[name].tools, self._literature, task, trace)
        share = budget.AGGREGATION if name == "aggregator" else 1
        allowance = int(share * self._allowances[leaf.id])
        conversation = Conversation(
            self._setup, self._model, name, ANSWERS[name], toolbox, trace, allowance
        )
        return conversation.ask(*self._prompts(name, leaf, task, **variables)), toolbox.searches

    def _prompts(
        self, name: str, leaf: LeafView, task: Task | None, **variables: Any
    ) -> tuple[str, str]:
        agent = self._setup.agents[name]
        common = {
            "agent": agent.model_dump(),
            "leaf": self._described[leaf.id],
            "task": task and describe_task(task),
            "rules": self._rules,
        }
        return (
            self._setup.render(SYSTEM, agent=common["agent"]),
            self._setup.render(agent.prompt, **common, **variables),
        )

    def _estimate(self, leaf: LeafView) -> int:
        """Return the tokens that one run on a leaf should take."""
        task, name = Task.first(Kind.PROJECTION, leaf), AGENTS[Kind.PROJECTION]
        tools = [function(tool, ARGUMENTS[tool]) for tool in self._setup.agents[name].tools]
        request = [self._prompts(name, leaf, task), tools, function(ANSWER, ANSWERS[name])]
        return budget.run_estimate(budget.tokens_in(request), len(task.regions))

    def _rehearse(self, leaf: LeafView) -> None:
        """Render every prompt, so that a mistake in a user's own shows before a call is paid."""
        first = Task.first(Kind.NOVEL, leaf)
        blank = Draft(title="", instrument="", measures="argument", reasoning="")
        sample = review(blank, first, OFFLINE, id="", author="", run=1)
        later = replace(first, earlier=(sample,), rejected=(sample,), beside=sample)
        shown = describe_proposal(sample)
        for name, task in product(dict.fromkeys(AGENTS.values()), (first, later)):
            self._prompts(name, leaf, task)
        self._prompts("referee", leaf, first, proposal=shown)
        self._prompts("aggregator", leaf, None, candidates=[shown], feedback=[""])

    def _log_estimate(self, estimates: dict[str, int]) -> None:
        cap = self._setup.settings.token_cap
        taken = budget.shares(self.runs) * sum(estimates[leaf] for leaf in self._allowances)
        logger.info(
            f"{self.name}: about {round(taken, -3):,.0f} tokens for {counted(self.runs, 'run')} on "
            f"{len(self._allowances)} of {len(estimates)} degenerate leaves. The cap is {cap:,}."
        )
        needed = budget.HEADROOM * budget.shares(self.runs) * sum(estimates.values())
        if needed > cap:
            logger.warning(
                f"To finish every leaf, raise the setting agents.token_cap to {needed + 1:,.0f} "
                "and repeat the command. No finished call is paid for again."
            )


class RecordedProposer(ModelProposer):
    """Gives a model's answers from strict traces, on the leaves that `findings` took on.

    A template can compute without end, and the run may be anybody's: its own are never rendered.
    """

    def __init__(self, setup: ModelSetup, findings: Findings) -> None:
        blank = dict.fromkeys(setup.prompts, "")
        super().__init__(
            ModelSetup(settings=setup.settings, agents=setup.agents, prompts=blank), ()
        )
        taken = [found.leaf for found in findings.leaves if found.status != "not attempted"]
        self._described = {leaf: {} for leaf in taken}
        self._allowances = dict.fromkeys(taken, 0)

    def select(self, leaves: Sequence[LeafView]) -> Sequence[LeafView]:
        """Return the leaves that the token cap paid for."""
        return [leaf for leaf in leaves if leaf.id in self._allowances]


def _ruling(
    report: RefereeAnswer, prior_work: Sequence[Reference], searches: Sequence[bool]
) -> tuple[Outcome, str]:
    """Return the outcome of a referee's report, and why. Novelty needs searches that worked."""
    if found := [paper for paper in prior_work if paper.status == "verified"]:
        papers = "; ".join(f"{paper.identifier}, {paper.title}" for paper in found)
        return "failed", f"already proposed in {papers}. {report.reasoning}"
    if not report.formula_sound:
        return "failed", f"the referee rejects the formula. {report.reasoning}"
    if not report.feasibility_fair:
        return "failed", f"the referee finds the feasibility too hopeful. {report.reasoning}"
    if prior_work:
        papers = "; ".join(f"{paper.identifier} ({paper.detail})" for paper in prior_work)
        return "could not check", f"the referee's prior work was not confirmed: {papers}"
    if not searches:
        return "could not check", "the referee did not search for prior work"
    if not all(searches):
        return "could not check", "a search for prior work could not reach its service"
    return "passed", f"no prior work was found. {report.reasoning}"
