"""The embedded analyst: a deterministic proposer that needs no model and no network.

It takes the formula, resolution and signal condition from the catalogue, and chooses only the
measurement, the threshold and the gain: as many pairs as four levels allow, at the lowest gain.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress
from math import inf

import numpy as np

from haithem.files.digits import rounded
from haithem.files.errors import InputError
from haithem.formula.language import Array
from haithem.workflow.branches import Branch, Split, grow
from haithem.workflow.catalogue import Instrument, Measurement, catalogue_papers, load_catalogue
from haithem.workflow.checks import check_question
from haithem.workflow.leaf import LeafView
from haithem.workflow.proposal import Check, Citation, Draft, Kind, NullAnswer, Proposal, Reference
from haithem.workflow.proposer import Task
from haithem.workflow.review import Reviewers, bare, unchecked
from haithem.workflow.trace import Trace
from haithem.workflow.verdicts import (
    DECIMALS,
    Question,
    Reading,
    by_region,
    enough,
    evaluate,
    parse_question,
    read,
    samples,
)

GAINS = (1.0, 2.0, 3.0, 5.0, 10.0, 30.0, 100.0)
# A node's worth is its pairs over a power of its gain. The first power always takes the lowest
# gain; the others are used only where they part more pairs before the levels run out.
THRIFTS = (20.0, 0.3, 0.0)

_NOTHING = {
    Kind.LITERATURE_SPLIT: "No Split. The embedded analyst knows no limit beyond the run's cuts.",
    Kind.PROJECTION: "Nothing in the catalogue parts these regions, even at its largest gain.",
    Kind.NOVEL: "The embedded analyst claims no novelty.",
    Kind.ALTERNATIVE: "The embedded analyst claims no novelty.",
}


@dataclass(frozen=True)
class _Option:
    draft: Draft
    split: Split
    gain: float
    rank: int  # of its feasibility


class Analyst:
    """Proposes Literature Projections from the catalogue, in one run."""

    name = "embedded analyst"
    language_model = False
    runs = 1
    workers = 1

    def __init__(self) -> None:
        self._menu: _Menu | None = None  # of the leaf at hand

    def select(self, leaves: Sequence[LeafView]) -> Sequence[LeafView]:
        """Take on every leaf."""
        return leaves

    def propose(self, task: Task, trace: Trace) -> Draft | NullAnswer:
        """Return the first node of the best tree that the catalogue allows on this branch."""
        if task.kind is Kind.PROJECTION:
            if self._menu is None or self._menu.leaf is not task.leaf:
                self._menu = _Menu(task.leaf)
            if draft := self._menu.first_node(Branch(task.branch, task.pairs)):
                return draft
        return NullAnswer(reasoning=_NOTHING[task.kind])

    def cite(self, citations: Sequence[Citation], trace: Trace) -> tuple[Reference, ...]:
        """Mark the references as the catalogue's."""
        return cite_from_catalogue(citations)

    def referee(self, proposal: Proposal, task: Task, trace: Trace) -> Check:
        """It has no means to search for prior work."""
        return NO_REFEREE

    def aggregate(
        self, leaf: LeafView, candidates: Sequence[Proposal], feedback: Sequence[str], trace: Trace
    ) -> Sequence[str]:
        """Keep every node, in the order found."""
        return [proposal.id for proposal in candidates]


NO_REFEREE = Check(
    name="referee",
    outcome="could not check",
    basis="judgement",
    detail="No language model searched for prior work: the novelty is its author's claim.",
)


def cite_from_catalogue(citations: Sequence[Citation]) -> tuple[Reference, ...]:
    """Return references, marked as the catalogue's where it has them. Nothing is fetched."""
    papers = {bare(paper.id): paper for paper in catalogue_papers()}
    references = []
    for reference in unchecked(citations, "Not in the catalogue, and nothing was looked up."):
        if paper := papers.get(bare(reference.identifier)):
            short, long = sorted(map(_letters, (paper.title, reference.title)), key=len)
            agrees = long.startswith(short)
            reference = Reference(
                identifier=paper.id,
                title=(agrees and paper.title) or reference.title,
                status="catalogue" if agrees else "contradicted",
                detail="" if agrees else f"The catalogue has it as {paper.title!r}.",
                authors=tuple(paper.author.split(" and ")) if paper.author else (),
            )
        references.append(reference)
    return tuple(references)


OFFLINE = Reviewers(cite=cite_from_catalogue, referee=lambda proposal: NO_REFEREE)


def _letters(title: str) -> str:
    return "".join(filter(str.isalnum, title.lower()))


class _Menu:
    """The ways in which the catalogue splits one leaf, each at the lowest gain that gives it."""

    def __init__(self, leaf: LeafView) -> None:
        several = bool((leaf.points["n_relics"] > 1).any())
        instruments = [found.among_relics() if several else found for found in load_catalogue()]
        found = (
            option
            for instrument in instruments
            for measurement in instrument.measurements
            for option in _splits(instrument, measurement, leaf)
        )
        self.leaf = leaf
        self._options = sorted(found, key=lambda option: (option.gain, option.rank))
        self._gains = np.array([option.gain for option in self._options])
        self._index = {region: index for index, region in enumerate(leaf.rows)}
        self._yes, self._no = np.zeros((2, len(self._options), len(self._index)), np.float32)
        for row, option in enumerate(self._options):
            self._yes[row] = [region in option.split.yes for region in self._index]
            self._no[row] = [region in option.split.no for region in self._index]

    def first_node(self, branch: Branch) -> Draft | None:
        """Return the top of the best tree that can be grown on a branch."""

        def parted(tree: list[tuple[Branch, _Option]]) -> int:
            return sum(any(node.split.parts(two) for _, node in tree) for two in branch.pairs)

        best = max((grow(branch, partial(self._best, thrift)) for thrift in THRIFTS), key=parted)
        return best[0][1].draft if best else None

    def _best(self, thrift: float, branch: Branch) -> _Option | None:
        ends = np.fromiter(map(self._index.get, chain.from_iterable(branch.pairs)), np.intp)
        is_open = np.zeros((len(self._index), len(self._index)), np.float32)
        is_open[ends[::2], ends[1::2]] = 1
        parted = (self._yes @ (is_open + is_open.T) * self._no).sum(axis=1)
        return self._options[np.argmax(parted / self._gains**thrift)] if parted.any() else None


def _splits(instrument: Instrument, measurement: Measurement, leaf: LeafView) -> Iterator[_Option]:
    """Yield the distinct splits that one measurement makes, if it passes the checks."""

    def ask(gain: float) -> Question:
        return parse_question(instrument.draft(measurement, gain, 0.0), Kind.PROJECTION, leaf)

    gains = [gain for gain in GAINS if gain <= instrument.largest_gain]
    try:
        strength = evaluate(ask(1.0).sensitivity.strength, leaf)
    except InputError:  # it names what this run lacks, such as a second relic
        return
    found: set[Split] = set()
    for gain in (gain for gain in gains if (strength * gain >= 1).any()):
        question = ask(gain)
        floors, ceilings = _bounds(read(question, leaf), leaf)
        is_rate = question.needed is None
        for threshold in [question.threshold] if is_rate else _thresholds(floors, ceilings):
            split = Split(
                yes=frozenset(compress(leaf.rows, floors > threshold)),
                no=frozenset(compress(leaf.rows, ceilings < threshold)),
            )
            if split in found or not (split.yes and split.no):
                continue
            if not found and any(c.outcome == "failed" for c in check_question(question, leaf)):
                return
            found.add(split)
            draft = instrument.draft(measurement, gain, None if is_rate else threshold)
            yield _Option(draft, split, gain, instrument.rating(gain).rank)


def _bounds(reading: Reading, leaf: LeafView) -> tuple[Array, Array]:
    """Return, by region, the threshold below which it says yes and that above which it says no."""
    low = np.where(reading.seen, reading.low, -inf)
    high = np.where(reading.seen, reading.high, inf)
    regions = [
        (samples(leaf, rows, weight), enough(leaf, region))
        for region, rows, weight in by_region(leaf, reading.names)
    ]

    def ceilings(values: Array) -> Array:
        each = ([_ceiling(values[at], w, least) for at, w in found] for found, least in regions)
        return np.array([max(found, default=inf) for found in each])

    return -ceilings(-low), ceilings(high)


def _thresholds(floors: Array, ceilings: Array) -> list[float]:
    """Return a threshold in each gap that has some region below it and another above."""
    gaps = {}  # from the highest ceiling under a floor to the lowest floor above that
    for floor in np.sort(floors)[::-1]:
        if (under := ceilings[ceilings < floor]).size:
            gaps[float(under.max())] = float(floor)
    return [_round_between(below, above) for below, above in sorted(gaps.items())]


def _ceiling(values: Array, weight: Array, least: float) -> float:
    """Return the least value at or below which the share `least` of a region lies."""
    order = np.argsort(values, kind="stable")
    return float(values[order][np.argmax(np.cumsum(weight[order]).round(DECIMALS) >= least)])


def _round_between(below: float, above: float) -> float:
    """Return a round number near the middle of a gap, which is geometric for a positive one."""

    def at(share: float) -> float:
        return below * (above / below) ** share if below > 0 else below + share * (above - below)

    roundings = (rounded(at(0.5), digits) for digits in range(1, 16))
    return next((value for value in roundings if at(0.25) < value < at(0.75)), at(0.5))
