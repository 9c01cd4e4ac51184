"""What a proposer drafts, and the record of a draft once it has been through the checks."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from haithem.files.yaml import Entry
from haithem.tree.pairs import Pair

# A formula's text. In a file, a constant may be written as a bare number.
FormulaText = Annotated[str, Field(coerce_numbers_to_str=True)]


class Kind(StrEnum):
    """The kinds of node, in the order in which they are tried."""

    LITERATURE_SPLIT = "Literature Split"
    PROJECTION = "Literature Projection"
    NOVEL = "Novel Observable"
    ALTERNATIVE = "Novel Alternative"

    @property
    def novel(self) -> bool:
        """Whether it claims that the literature has not proposed it."""
        return self in (Kind.NOVEL, Kind.ALTERNATIVE)


class Feasibility(StrEnum):
    """How far a measurement is from being made. Always a judgement."""

    REANALYSIS = "Reanalysis"
    POSSIBLE = "Possible"
    NEXT_GENERATION = "Next Generation"
    NEW_EXPERIMENT = "New Experiment"
    SPECULATIVE = "Speculative"
    IMPOSSIBLE = "Impossible"

    @property
    def rank(self) -> int:
        """Its place from the easiest, 0. A new experiment ranks with the next generation."""
        place = list(Feasibility).index
        return place(self) - (place(self) >= place(Feasibility.NEW_EXPERIMENT))


_NOVEL_SCALE = (
    Feasibility.POSSIBLE,
    Feasibility.NEW_EXPERIMENT,
    Feasibility.SPECULATIVE,
    Feasibility.IMPOSSIBLE,
)
# The ratings that each kind may carry. A Literature Split has been measured, and carries none.
SCALES: dict[Kind, tuple[Feasibility, ...]] = {
    Kind.LITERATURE_SPLIT: (),
    Kind.PROJECTION: tuple(f for f in Feasibility if f is not Feasibility.NEW_EXPERIMENT),
    Kind.NOVEL: _NOVEL_SCALE,
    Kind.ALTERNATIVE: _NOVEL_SCALE,
}

Measures = Literal["rate", "value", "spectrum", "argument"]
Side = Literal["yes", "no", "undecided"]
Outcome = Literal["passed", "failed", "could not check"]


class Citation(Entry):
    """A paper as a proposer names it, with the passage that it relies on."""

    identifier: str
    title: str = ""
    passage: str = ""


class Reference(Citation):
    """A citation after its check. A verified one has its title and authors from the record."""

    status: Literal["verified", "contradicted", "could not check", "catalogue"]
    detail: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None


class Signal(Entry):
    """What an instrument counts and how little of it it can see.

    Either `projection` names a projection file, or the formulas `rate` and `reach` are given in one
    unit and `reference` is the identifier of the citation that states that exclusion reach.
    """

    projection: str | None = None
    rate: FormulaText | None = None
    reach: FormulaText | None = None
    reference: str | None = None


class Claim(Entry):
    """The side on which a proposer expects a region."""

    region: str
    side: Side


class Draft(Entry):
    """A proposal as it is made. Nothing in it has been checked.

    `measures` says how the question is put:

    - "rate": is the signal seen? It needs no formula, threshold or resolution.
    - "value": given a 3σ signal, is `formula` above `threshold` by more than `resolution`?
    - "spectrum": the same for a shape, which needs ten times the exclusion reach.
    - "argument": no formula can express it, so it is never counted as a split.

    `resolution` is a formula in the unit of `formula`. `sensitivity_gain` divides the reach.
    """

    title: str
    instrument: str
    measures: Measures
    formula: FormulaText | None = None
    unit: str = ""
    threshold: float | None = None
    resolution: FormulaText | None = None
    signal: Signal | None = None
    sensitivity_gain: float = 1.0
    feasibility: Feasibility | None = None
    reasoning: str
    claims: tuple[Claim, ...] = ()
    citations: tuple[Citation, ...] = ()


class NullAnswer(Entry):
    """A proposer found nothing. For a Literature Split this is the status `No Split`."""

    reasoning: str
    citations: tuple[Citation, ...] = ()


class Check(Entry):
    """One check. `basis` says whether code computed it, a source confirmed it or it is opinion."""

    name: str
    outcome: Outcome
    basis: Literal["computed", "verified", "judgement"]
    detail: str


class Verdict(Entry):
    """Where a region's part of a leaf falls, with each of its cells weighted equally.

    The four shares add to 1. `low`, `median` and `high` are the 2.5%, 50% and 97.5% quantiles of
    the formula, over the points where it is a number.
    """

    region: str
    side: Side
    share_yes: float
    share_no: float
    share_unresolved: float = Field(description="within the resolution of the threshold")
    share_no_signal: float = Field(description="without a signal, or not a number")
    low: float | None
    median: float | None
    high: float | None


class Histogram(Entry):
    """A formula's distribution in each region, so that a report need evaluate nothing."""

    log: bool
    edges: tuple[float, ...]
    shares: dict[str, tuple[float, ...]] = Field(description="by region, points with a signal")
    shares_no_signal: dict[str, tuple[float, ...]]


class Status(StrEnum):
    """What became of a draft. Only an accepted one counts as a split."""

    ACCEPTED = "accepted"
    PROVISIONAL = "provisional"  # it splits, but a citation or the referee could not be reached
    ARGUED = "argued only"
    IMPOSSIBLE = "impossible"  # rated Impossible: its branch ends
    NO_SPLIT = "no split"  # a published limit that excludes points but parts no pair
    REJECTED = "rejected"


class Proposal(Entry):
    """A draft with its computed verdicts and the outcome of every check."""

    id: str
    kind: Kind
    status: Status
    leaf: str
    author: str = Field(description="the embedded analyst, a model's name or a person")
    run: int | None = Field(description="the ensemble run that made it; null for a user's own")
    branch: tuple[Side, ...] = Field(description="the answers that lead to it from the leaf")
    alternative_to: str | None
    title: str
    instrument: str
    measures: Measures
    formula: str | None
    unit: str
    threshold: float | None
    resolution: str | None
    signal: Signal | None
    sensitivity_gain: float
    feasibility: Feasibility | None
    reasoning: str
    claims: tuple[Claim, ...]
    verdicts: tuple[Verdict, ...]
    pairs: tuple[Pair, ...] = Field(description="the pairs that its verdicts part in its leaf")
    histogram: Histogram | None
    references: tuple[Reference, ...]
    checks: tuple[Check, ...]

    @property
    def failures(self) -> tuple[Check, ...]:
        """The checks that it failed, whose details go back to its proposer."""
        return tuple(check for check in self.checks if check.outcome == "failed")

    @property
    def invites_alternative(self) -> bool:
        """Whether it is a projection rated Next Generation or worse."""
        rank = self.feasibility.rank if self.feasibility else 0
        return self.kind is Kind.PROJECTION and rank >= Feasibility.NEXT_GENERATION.rank

    @property
    def vouched_for(self) -> bool:
        """Whether every check could be made, or else a person stands behind it."""
        return self.run is None or all(c.outcome != "could not check" for c in self.checks)


def accepted_pairs(proposals: Iterable[Proposal]) -> dict[str, set[Pair]]:
    """Return, by leaf, the pairs that the accepted ones among some proposals part."""
    parted: dict[str, set[Pair]] = {}
    for proposal in proposals:
        if proposal.status is Status.ACCEPTED:
            parted.setdefault(proposal.leaf, set()).update(proposal.pairs)
    return parted
