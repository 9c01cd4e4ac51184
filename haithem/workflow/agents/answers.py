"""What each agent must answer. The descriptions are part of what the model reads.

Strict schemas allow no defaults and no open mappings, so these differ from the workflow's records.
The bounds on lengths also stop a small model from writing on for ever.
"""

from typing import Annotated, Literal

from pydantic import Field

from haithem.files.yaml import Entry
from haithem.workflow.proposal import Citation, Draft, Measures, NullAnswer, Side

Label = Annotated[str, Field(max_length=120)]
Line = Annotated[str, Field(max_length=400)]
Prose = Annotated[str, Field(max_length=1800, description="at most 220 words")]


class Quotation(Entry):
    """A paper, and the words in it on which you rely."""

    identifier: Label = Field(description="arXiv number, or else DOI")
    title: Line = Field(description="exactly as a tool returned it")
    passage: str = Field(max_length=600, description="one unbroken stretch, copied word for word")


Quotations = Annotated[list[Quotation], Field(max_length=4)]


class SignalSource(Entry):
    """Either `projection` alone, or `rate` with `reach`."""

    projection: Label | None = Field(description="the id of a listed projection")
    rate: Line | None = Field(description="formula for what the instrument counts")
    reach: Line | None = Field(description="formula for the rate that it can exclude, same unit")
    reference: Label | None = Field(description="the cited paper that states the reach, if any")


class Measurement(Entry):
    """A yes/no question, as code evaluates it on every point."""

    measures: Measures
    signal: SignalSource | None = Field(description="a proposal needs one, unless an argument")
    sensitivity_gain: float = Field(description="factor by which the reach is improved; 1 for none")
    formula: Line | None = Field(description="for a value or a spectrum, else null")
    threshold: float | None = Field(description="yes means formula > threshold")
    resolution: Line | None = Field(description="formula for the uncertainty, in the same unit")


class Expectation(Entry):
    """The side on which you expect a region."""

    region: Label
    side: Side


class Node(Measurement):
    """A measurement that you propose."""

    title: Label
    instrument: Label
    unit: Label = Field(description="of the formula; empty if it has none")
    claims: list[Expectation] = Field(max_length=40)


class ProjectedNode(Node):
    """A measurement by a planned or described experiment."""

    feasibility: Literal["Reanalysis", "Possible", "Next Generation", "Speculative", "Impossible"]


class NovelNode(Node):
    """A measurement that the literature has not proposed."""

    feasibility: Literal["Possible", "New Experiment", "Speculative", "Impossible"]


class SplitAnswer(Entry):
    """Give your answer. Call this alone, once you have seen the results of your other calls."""

    reasoning: Prose
    citations: Quotations
    proposal: Node | None = Field(description="null if you found none")

    def draft(self) -> Draft | NullAnswer:
        """Return the answer as the workflow takes it."""
        citations = cited(self.citations)
        if self.proposal is None:
            return NullAnswer(reasoning=self.reasoning, citations=citations)
        return Draft(**self.proposal.model_dump(), reasoning=self.reasoning, citations=citations)


class ProjectionAnswer(SplitAnswer):
    __doc__ = SplitAnswer.__doc__

    proposal: ProjectedNode | None = Field(description="null if you found none")


class NovelAnswer(SplitAnswer):
    __doc__ = SplitAnswer.__doc__

    proposal: NovelNode | None = Field(description="null if you found none")


class RefereeAnswer(Entry):
    """Give your report. Call this alone, once you have seen the results of your searches."""

    reasoning: Prose
    prior_work: Quotations = Field(description="only papers that propose this very observable")
    formula_sound: bool = Field(description="the instrument can measure it, to that resolution")
    feasibility_fair: bool = Field(description="the rating is not too hopeful")


class AggregatorAnswer(Entry):
    """Give your choice."""

    reasoning: Prose
    chosen: list[Label] = Field(max_length=60, description="ids of proposals, the preferred first")


ANSWERS: dict[str, type[Entry]] = {
    "literature_split": SplitAnswer,
    "projection": ProjectionAnswer,
    "novel_observable": NovelAnswer,
    "referee": RefereeAnswer,
    "aggregator": AggregatorAnswer,
}


def cited(quotations: list[Quotation]) -> tuple[Citation, ...]:
    """Return a model's quotations as citations to be checked."""
    return tuple(Citation(**quotation.model_dump()) for quotation in quotations)
