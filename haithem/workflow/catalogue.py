"""The embedded analyst's catalogue of measurements, read from `configs/measurements`."""

from functools import cache
from typing import Literal, Self

from pydantic import Field

from haithem.files import citations
from haithem.files.bundled import bundled_configs
from haithem.files.yaml import Entry, load_yaml
from haithem.workflow.leaf import signal_name
from haithem.workflow.proposal import Citation, Draft, Feasibility, FormulaText, Signal

ANALYST_GAIN = 100.0  # the most that it asks of any instrument
NEXT_GENERATION_GAIN = 10.0  # the analyst calls a larger one speculative


class Measurement(Entry):
    """What an instrument could tell. `basis` says where the resolution comes from."""

    title: str
    measures: Literal["rate", "value", "spectrum"]
    formula: str | None = None
    unit: str = ""
    resolution: FormulaText | None = None
    reasoning: str
    basis: str = ""
    papers: tuple[citations.Citation, ...] = ()


class Instrument(Entry):
    """An experiment, the signal that it needs, and what it could measure with that signal.

    `basis` says where the reach comes from. `largest_gain` is where kinematics or systematic
    errors end all progress. `one_relic` marks a signal that a second relic would confuse.
    """

    name: str
    feasibility: Feasibility
    signal: Signal
    one_relic: bool = False
    largest_gain: float = Field(default=ANALYST_GAIN, ge=1, le=ANALYST_GAIN)
    basis: str = ""
    papers: tuple[citations.Citation, ...] = Field(min_length=1)
    measurements: tuple[Measurement, ...]

    def among_relics(self) -> Self:
        """Return the instrument for points with several relics, which may then give no signal."""
        if not self.one_relic:
            return self
        rate = self.signal.rate or signal_name(str(self.signal.projection))
        signal = Signal(
            rate=f"where(n_relics == 1, {rate}, 0)",
            reach=self.signal.reach or "1",
            reference=self.signal.reference,
        )
        return self.model_copy(update={"signal": signal})

    def rating(self, gain: float) -> Feasibility:
        """Return its feasibility at a gain, which makes it more distant."""
        ratings = [self.feasibility]
        ratings += [Feasibility.NEXT_GENERATION] * (gain > 1)
        ratings += [Feasibility.SPECULATIVE] * (gain > NEXT_GENERATION_GAIN)
        return max(ratings, key=lambda rating: rating.rank)

    def draft(self, measurement: Measurement, gain: float, threshold: float | None) -> Draft:
        """Return one of its measurements as a draft."""
        cited = citations.distinct((*measurement.papers, *self.papers))
        return Draft(
            **measurement.model_dump(exclude={"reasoning", "basis", "papers"}),
            instrument=self.name,
            threshold=threshold,
            signal=self.signal,
            sensitivity_gain=gain,
            feasibility=self.rating(gain),
            reasoning=" ".join(
                filter(None, (measurement.reasoning, measurement.basis, self.basis))
            ),
            citations=tuple(Citation(identifier=paper.id, title=paper.title) for paper in cited),
        )


class _Family(Entry):
    instruments: tuple[Instrument, ...]


@cache
def load_catalogue() -> tuple[Instrument, ...]:
    """Return every instrument, in the order of the files' names."""
    files = bundled_configs("measurements").values()
    return tuple(found for file in files for found in load_yaml(file, _Family).instruments)


@cache
def catalogue_papers() -> tuple[citations.Citation, ...]:
    """Return every paper that the catalogue cites."""
    return citations.distinct(
        paper
        for instrument in load_catalogue()
        for papers in (instrument.papers, *(entry.papers for entry in instrument.measurements))
        for paper in papers
    )
