"""The content of a hunt's report.json."""

from importlib.metadata import version
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field

from haithem.collider.hunt.binning import in_bins
from haithem.collider.hunt.events import Spectrum
from haithem.collider.hunt.scan import Scan
from haithem.collider.hunt.settings import Settings
from haithem.collider.hunt.tested import Selection, Tested
from haithem.collider.hunt.trials import best_of_independent
from haithem.files.yaml import Entry

_QUANTILES = (0.16, 0.5, 0.84)


class Cut(Entry):
    """A window's events after one cut, and their significance before any trials factor."""

    fraction: float = Field(description="kept of the scored events outside the window")
    observed: int
    expected: float
    error: float = Field(description="of `expected`, from the fit")
    z: float
    p_fit: float = Field(description="of the fit's χ² outside the window")
    counts: tuple[int, ...] = Field(description="in every bin")

    @classmethod
    def of(cls, selection: Selection, tested: Tested) -> Self:
        """Describe a selection."""
        fit = selection.fit
        return cls(
            fraction=selection.fraction,
            observed=int(selection.counts[tested.window.steps].sum()),
            expected=fit.expected,
            error=fit.error,
            z=fit.z,
            p_fit=fit.p_fit,
            counts=tuple(in_bins(selection.counts).tolist()),
        )


class Window(Entry):
    """A range of mass that was tested."""

    low: float
    high: float
    z_local: float = Field(description="of its best cut, less the trials factor for the cuts")
    cuts: tuple[Cut, ...]

    @property
    def best(self) -> Cut:
        """The cut with the largest excess."""
        return max(self.cuts, key=lambda cut: cut.z)


class Feature(Entry):
    """What became of a feature, and its 16%, 50% and 84% quantiles in the best window."""

    name: str
    use: Literal["as given", "decorrelated", "left out"]
    tied_with: tuple[str, ...] = Field(description="those with which it tells the mass")
    in_window: tuple[float, ...]
    selected: tuple[float, ...] | None = Field(description="after the best cut, if that is one")


class Report(Entry):
    """The result of a hunt."""

    format_version: Literal[1] = 1
    version: str
    z_global: float = Field(description="less the trials factor for all windows and cuts")
    best: int = Field(description="the place in `windows` of the largest `z_local`")
    peak: float = Field(description="the mass of the excess there")
    settings: Settings
    events: int = Field(description="that were read")
    copies: int = Field(description="of other events, which were left out")
    binned: int = Field(description="the events between the outer edges")
    edges: tuple[float, ...]
    features: tuple[Feature, ...]
    windows: tuple[Window, ...]
    untested: tuple[tuple[float, float], ...] = Field(description="windows with too few events")

    @classmethod
    def of(cls, table: pd.DataFrame, spectrum: Spectrum, scan: Scan, settings: Settings) -> Self:
        """Describe a finished scan."""
        edges = spectrum.binning.edges.tolist()
        windows = tuple(
            Window(
                low=edges[tested.window.start],
                high=edges[tested.window.stop],
                z_local=tested.z_local,
                cuts=tuple(Cut.of(selection, tested) for selection in tested.selections),
            )
            for tested in scan.tested
        )
        at = int(np.argmax([window.z_local for window in windows]))
        best = scan.tested[at]
        inside = spectrum.rows[best.window.side_of(spectrum.steps) == 0]
        selected = spectrum.rows[best.selected(spectrum.steps)]

        def quantiles(name: str, rows: np.ndarray) -> tuple[float, ...]:
            return tuple(np.quantile(table[name].to_numpy()[rows], _QUANTILES).tolist())

        def feature(place: int, name: str) -> Feature:
            moved = spectrum.features[place].order is not None
            return Feature(
                name=name,
                use="left out"
                if place in scan.left_out
                else "decorrelated"
                if moved
                else "as given",
                tied_with=tuple(settings.features[other] for other in scan.left_out.get(place, ())),
                in_window=quantiles(name, inside),
                selected=quantiles(name, selected) if 0 < len(selected) < len(inside) else None,
            )

        return cls(
            version=version("haithem"),
            z_global=best_of_independent(windows[at].z_local, len(windows)),
            best=at,
            peak=float(np.exp(spectrum.binning.log_centres[best.peak])),
            settings=settings,
            events=len(table),
            copies=spectrum.copies,
            binned=len(spectrum.rows),
            edges=tuple(edges),
            features=tuple(feature(*named) for named in enumerate(settings.features)),
            windows=windows,
            untested=tuple((edges[start], edges[stop]) for start, stop in spectrum.sparse),
        )

    @property
    def rough(self) -> bool:
        """Whether the fit of the uncut spectrum is poor around most windows."""
        return bool(np.median([window.cuts[0].p_fit for window in self.windows]) < 1e-3)

    @property
    def headline(self) -> str:
        """The result in a sentence."""
        best = self.windows[self.best]
        return (
            f"The largest excess is at {self.settings.mass} = {self.peak:.4g}, in the window from "
            f"{best.low:.4g} to {best.high:.4g}: {best.z_local:.1f}σ local, "
            f"{self.z_global:.1f}σ global. Windows were tested from {self.windows[0].low:.4g} to "
            f"{self.windows[-1].high:.4g}."
        )
