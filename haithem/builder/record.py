"""What `report.json` holds for either problem."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from haithem.files.yaml import Entry
from haithem.render.text import counted, listed


class Round(Entry):
    """One point of the learning curve, and the figures that tell whether training is healthy."""

    evaluations: int
    found: int
    hits: int = Field(description="the evaluations so far that met something found, new or not")
    reward: float  # per step
    entropy: float | None = None
    kl: float | None = None
    clip_fraction: float | None = None
    explained_variance: float | None = None


class Link(Entry):
    """The coupling of two nodes of a drawn graph."""

    ends: tuple[str, str]
    label: str
    strength: float = Field(description="from 0 to 1 along its logarithmic range")


class Content(Entry):
    """A set of new particles."""

    particles: tuple[str, ...]
    score: float
    first_found: int | None = Field(description="the number of the evaluation")
    point: dict[str, float] = Field(description="the best one, with masses in GeV")
    nodes: tuple[str, ...] = Field(description="of its graph; the particles come first")
    links: tuple[Link, ...]
    figure: str


class Report(Entry):
    """It holds no time, path or host."""

    format_version: Literal[1] = 1
    version: str
    problem: Literal["leptons", "dark"]
    seed: int
    evaluations: int
    summary: str
    learning_curve: tuple[Round, ...]


def by_size(contents: Iterable[Content], noun: str) -> str:
    """Write "6 with 2 particles and 1 with 3 particles"."""
    sizes = sorted(Counter(len(content.particles) for content in contents).items())
    return listed(f"{times} with {counted(size, noun)}" for size, times in sizes)
