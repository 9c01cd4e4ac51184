"""The settings of a classification."""

from typing import Annotated, Any, Literal

from pydantic import Field

from haithem.files.yaml import Entry

MAX_FEATURES = 2000

GraphNetwork = Literal["default", "published"]
_Amount = Annotated[float, Field(gt=0, le=1e15)]


class Settings(Entry):
    """The options of `haithem collider classify` that its report records."""

    seed: int = Field(0, ge=0, lt=2**31)
    epochs: int | None = Field(None, gt=0, le=100_000)  # in place of each network's own limit
    networks: tuple[GraphNetwork, ...] | None = Field(None, min_length=1)  # the first is saved
    features: tuple[str, ...] | None = Field(None, min_length=1)  # read the files as flat tables
    label: str | None = None  # a column: take its 1s from the signal's file, its 0s from the other
    weight: str | None = None  # a column, or "none"
    luminosity: _Amount | None = None  # fb⁻¹; the weights are then cross sections in pb
    signal_events: _Amount | None = None  # expected before any cut
    background_events: _Amount | None = None
    systematic: float = Field(0.1, ge=0, le=1)  # relative error of the background


class Workload(Entry):
    """The other options."""

    threads: int = Field(ge=1, le=1024)
    reach: dict[_Amount, Any] = Field(default_factory=dict, max_length=200)  # signals, by mass
