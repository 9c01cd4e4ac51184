"""The settings of a hunt."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, field_validator, model_validator

from haithem.collider.hunt.binning import MAX_BINS, MIN_BINS
from haithem.files.yaml import Entry, quoted

MAX_FEATURES = 50


class Threads(Entry):
    """The option that changes no result. Without a number, every core is used."""

    threads: int | None = Field(ge=1)


class Settings(Entry):
    """All that a hunt depends on, beside the events."""

    mass: str
    features: tuple[str, ...] = Field((), max_length=MAX_FEATURES)
    truth: str | None = Field(None, description="a column that is 1 for signal, for the ROC alone")
    unweighted: bool = Field(False, description="whether to go on if the events have weights")
    seed: int = Field(0, ge=0, lt=2**63)
    bins: int | None = Field(None, ge=MIN_BINS, le=MAX_BINS)
    range: tuple[PositiveFloat, PositiveFloat] | None = None
    edges: tuple[PositiveFloat, ...] | None = Field(
        None, min_length=MIN_BINS + 1, max_length=MAX_BINS + 1
    )
    cuts: tuple[Annotated[float, Field(gt=0, le=0.5)], ...] = Field(
        (0.1, 0.01, 0.001, 0.0001), min_length=1, max_length=10, description="fractions kept"
    )
    classifier: Literal["blobs", "trees", "network"] = "blobs"
    trainings: int = Field(20, gt=0, le=1000, description="of the trees, or of each network")
    patience: int = Field(300, gt=0, le=100_000, description="of the network, in epochs")
    validation: Literal["forward", "rotating"] = "forward"
    fit: Literal["smooth", "dijet"] = "smooth"
    energy: PositiveFloat = Field(13_000, description="√s for the dijet fit, in the mass's unit")

    @field_validator("range", "edges")
    @classmethod
    def _check_order(cls, masses: tuple[float, ...] | None) -> tuple[float, ...] | None:
        if any(high <= low for low, high in pairwise(masses or ())):
            raise ValueError("each mass must be above the one before it. Put them in order.")
        return masses

    @field_validator("cuts")
    @classmethod
    def _order_cuts(cls, cuts: tuple[float, ...]) -> tuple[float, ...]:
        ordered = sorted(set(cuts), reverse=True)
        if any(tight > loose / 1.2 for loose, tight in pairwise(ordered)):
            raise ValueError("two of them are within 20% of each other. Keep one.")
        return tuple(ordered)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.edges and (self.bins or self.range):
            raise ValueError("edges fix the bins and the range. Give edges, or the other two.")
        names = [name.lower() for name in self.columns]
        for place, name in enumerate(names):
            if name in names[:place]:
                raise ValueError(
                    f"the column {quoted(self.columns[place])} is named twice. The mass, each "
                    "feature and the truth must be different columns."
                )
        return self

    @property
    def columns(self) -> list[str]:
        """The mass, the features and the truth, if any."""
        return [self.mass, *self.features, *filter(None, [self.truth])]
