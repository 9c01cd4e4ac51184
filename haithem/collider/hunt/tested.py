"""What the test of a window gives, and the file in which a long scan keeps it."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from haithem.collider.hunt.background import Fit
from haithem.collider.hunt.binning import STEPS, Window
from haithem.collider.hunt.trials import best_of_cuts
from haithem.files.arrays import packed, unpacked


class Selection(NamedTuple):
    """The events that one cut keeps, in each step, and their fit."""

    fraction: float
    counts: np.ndarray
    fit: Fit


@dataclass(frozen=True)
class Tested:
    """A window's selections, from all events to the tightest cut."""

    window: Window
    selections: list[Selection]
    scored: np.ndarray  # its events that were scored, as places in the spectrum
    kept_at: np.ndarray  # for each of those, the fraction from which a cut keeps it

    @property
    def best(self) -> Selection:
        """The selection with the largest excess."""
        return max(self.selections, key=lambda selection: selection.fit.z)

    @property
    def z_local(self) -> float:
        """Its significance, less the trials factor for the choice among the selections."""
        return best_of_cuts(self.best.fit.z, [cut.fraction for cut in self.selections[1:]])

    @property
    def peak(self) -> int:
        """The window's step around which the best selection has the largest excess."""
        _, counts, fit = self.best
        pulls = np.nan_to_num(counts - fit.curve) / np.sqrt(np.nan_to_num(fit.curve) + 1)
        smoothed = ndimage.gaussian_filter1d(pulls, STEPS / 2)[self.window.steps]
        return self.window.steps.start + int(smoothed.argmax())

    def selected(self, steps: np.ndarray) -> np.ndarray:
        """Return the window's events that the best selection keeps, given the steps of all."""
        if self.best.fraction == 1:
            return np.flatnonzero(self.window.side_of(steps) == 0)
        return self.scored[self.kept_at <= self.best.fraction]

    @property
    def z_after_cuts(self) -> float:
        """The largest significance after a cut, or NaN if none was tried."""
        return max((cut.fit.z for cut in self.selections[1:]), default=np.nan)

    def to_bytes(self) -> bytes:
        """Return it as a file."""
        fractions, counts, fits = zip(*self.selections, strict=True)
        arrays = {name: [getattr(fit, name) for fit in fits] for name in Fit._fields}
        arrays |= {"fractions": list(fractions), "counts": list(counts)}
        stacked = {name: np.array(values) for name, values in arrays.items()}
        return packed({**stacked, "scored": self.scored, "kept_at": self.kept_at}, self.window)

    @classmethod
    def load(cls, path: Path) -> "Tested":
        """Read such a file."""
        with unpacked(path, "Delete it, and its window is tested again.") as (arrays, window):
            fits = map(Fit, *(arrays[name] for name in Fit._fields))
            selections = map(Selection, arrays["fractions"].tolist(), arrays["counts"], fits)
            return cls(Window(*window), list(selections), arrays["scored"], arrays["kept_at"])
