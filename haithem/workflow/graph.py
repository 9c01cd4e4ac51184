"""One run on one leaf, as a graph whose edges are the order of the method.

    next_branch → literature_split → projection → novel → next_branch
                                          ↳ alternative → next_branch

Each kind of node is reached only when the one before it found nothing, so no step can be skipped.
The trace is the only store: there is no checkpointer.
"""

import operator
from dataclasses import dataclass
from functools import cache, partial
from typing import Annotated, Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langsmith import tracing_context

from haithem.workflow.branches import Branch, Split, advance
from haithem.workflow.findings import NothingFound
from haithem.workflow.leaf import LeafView
from haithem.workflow.proposal import Kind, NullAnswer, Proposal, Status
from haithem.workflow.proposer import Proposer, Task
from haithem.workflow.review import Reviewers, review
from haithem.workflow.services.errors import ServiceError
from haithem.workflow.trace import Trace, Usage

ATTEMPTS = 3  # at each kind of node on each branch
NEXT_BRANCH = "next_branch"
AGENTS = {
    Kind.LITERATURE_SPLIT: "literature_split",
    Kind.PROJECTION: "projection",
    Kind.NOVEL: "novel",
    Kind.ALTERNATIVE: "alternative",
}
_IF_NOTHING = {
    Kind.LITERATURE_SPLIT: AGENTS[Kind.PROJECTION],
    Kind.PROJECTION: AGENTS[Kind.NOVEL],
    Kind.NOVEL: NEXT_BRANCH,
    Kind.ALTERNATIVE: NEXT_BRANCH,
}
_NODES = (Status.ACCEPTED, Status.PROVISIONAL, Status.IMPOSSIBLE)


@dataclass(frozen=True)
class Run:
    """What one run on one leaf came to. `problems` are the failures of services on the way."""

    proposals: tuple[Proposal, ...]  # the rejected ones too
    null_answers: tuple[NothingFound, ...]
    problems: tuple[str, ...]
    usage: Usage


@dataclass(frozen=True)
class _Context:
    leaf: LeafView
    proposer: Proposer
    trace: Trace
    number: int


class _State(TypedDict):
    pending: tuple[Branch, ...]  # the first is being worked on
    node: Proposal | None  # what was found for it
    failed: tuple[Proposal, ...]  # the attempts so far at the kind of node being sought
    proposals: Annotated[tuple[Proposal, ...], operator.add]
    null_answers: Annotated[tuple[NothingFound, ...], operator.add]


def run_on_leaf(leaf: LeafView, proposer: Proposer, trace: Trace, number: int) -> Run:
    """Grow one tree of proposals under a leaf. If a service fails, what was found is kept."""
    state: Any = _State(
        pending=(Branch((), leaf.pairs),),
        node=None,
        failed=(),
        proposals=(),
        null_answers=(),
    )
    context = _Context(leaf, proposer, trace, number)
    stopped_by = None
    try:
        with tracing_context(enabled=False):  # or LANGSMITH_TRACING would upload the run
            for reached in build_graph().stream(state, context=context, stream_mode="values"):
                state = reached
    except ServiceError as error:
        stopped_by = error
    problems = trace.close(stopped_by)
    return Run(state["proposals"], state["null_answers"], problems, trace.usage)


@cache
def build_graph() -> CompiledStateGraph[_State, _Context, _State, _State]:
    """Return the graph, which is the same for every proposer."""
    graph = StateGraph(_State, context_schema=_Context)
    first = AGENTS[Kind.LITERATURE_SPLIT]
    graph.add_edge(START, first)
    for kind, agent in AGENTS.items():
        graph.add_node(agent, partial(_attempt, kind))
        targets = {agent, _IF_NOTHING[kind], NEXT_BRANCH}
        if kind is Kind.PROJECTION:
            targets.add(AGENTS[Kind.ALTERNATIVE])
        graph.add_conditional_edges(agent, partial(_after_attempt, kind), sorted(targets))
    graph.add_node(NEXT_BRANCH, _next_branch)
    graph.add_conditional_edges(
        NEXT_BRANCH, lambda state: first if state["pending"] else END, [first, END]
    )
    return graph.compile()


def _attempt(kind: Kind, state: _State, runtime: Runtime[_Context]) -> dict[str, Any]:
    """Ask for one node of a kind, and check the answer."""
    leaf, proposer, trace = runtime.context.leaf, runtime.context.proposer, runtime.context.trace
    task, agent = _task(kind, state, leaf), AGENTS[kind]
    answer = proposer.propose(task, trace)
    name = "nothing" if isinstance(answer, NullAnswer) else "draft"
    trace.note("answer", agent, name, answer.model_dump(mode="json"))
    if isinstance(answer, NullAnswer):
        nothing = NothingFound(
            kind=kind,
            branch=task.branch,
            regions=task.regions,
            reasoning=answer.reasoning,
            references=proposer.cite(answer.citations, trace),
        )
        return {"null_answers": (nothing,), "failed": ()}
    number = runtime.context.number
    proposal = review(
        answer,
        task,
        Reviewers(
            cite=lambda citations: proposer.cite(citations, trace),
            referee=lambda proposal: proposer.referee(proposal, task, trace),
        ),
        id=f"{leaf.id}.{number}.{len(state['proposals']) + 1}",
        author=proposer.name,
        run=number,
    )
    for check in proposal.checks:
        trace.note("check", agent, check.name, check.model_dump(exclude={"name"}))
    outcome = proposal.model_dump(mode="json", include={"id", "status", "verdicts"})
    trace.note("check", agent, "outcome", outcome)
    failed = (*state["failed"], proposal) if proposal.status is Status.REJECTED else ()
    found = proposal.status in _NODES and kind is not Kind.ALTERNATIVE
    return {
        "proposals": (proposal,),
        "failed": failed if len(failed) < ATTEMPTS else (),
        "node": proposal if found else state["node"],
    }


def _task(kind: Kind, state: _State, leaf: LeafView) -> Task:
    branch, beside = state["pending"][0], state["node"]
    if beside and (parted := tuple(filter(Split.of(beside.verdicts).parts, branch.pairs))):
        branch = Branch(branch.answers, parted)  # an alternative does the projection's job
    return Task(
        kind=kind,
        leaf=leaf,
        branch=branch.answers,
        regions=tuple(filter(branch.regions.__contains__, leaf.leaf.regions)),
        pairs=branch.pairs,
        earlier=tuple(p for p in state["proposals"] if p.status is not Status.REJECTED),
        rejected=state["failed"],
        beside=beside,
    )


def _after_attempt(kind: Kind, state: _State) -> str:
    node = state["node"]
    if state["failed"]:
        return AGENTS[kind]
    if node is None:
        return _IF_NOTHING[kind]
    invited = kind is Kind.PROJECTION and node.invites_alternative
    return AGENTS[Kind.ALTERNATIVE] if invited else NEXT_BRANCH


def _next_branch(state: _State) -> dict[str, Any]:
    node = state["node"]
    split = Split.of(node.verdicts) if node and node.status is not Status.IMPOSSIBLE else None
    return {"pending": advance(state["pending"], split), "node": None}
