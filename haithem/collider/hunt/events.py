"""From a table of events to what the scan works on."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from haithem.collider.hunt import binning as bins
from haithem.collider.hunt.binning import Binning, Window
from haithem.collider.hunt.settings import Settings
from haithem.collider.hunt.ties import Ranked, decorrelate
from haithem.files.errors import InputError
from haithem.render.text import counted, listed, number

MIN_EVENTS = 500

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Spectrum:
    """The events between the outer edges, in random order."""

    binning: Binning
    windows: list[Window]
    sparse: list[Window]  # those with too few events to test
    rows: np.ndarray  # of the table
    masses: np.ndarray
    steps: np.ndarray
    features: list[Ranked]
    copies: int  # of other rows, which were left out

    @classmethod
    def of(
        cls, table: pd.DataFrame, weights: pd.Series | None, settings: Settings, source: str
    ) -> "Spectrum":
        """Bin and decorrelate the events. `source` names them in messages."""
        rng = np.random.default_rng(settings.seed)
        copies = _copies(table[[settings.mass, *settings.features]], rng.spawn(1)[0])
        rows = rng.permutation(np.flatnonzero(~copies & (table[settings.mass].to_numpy() > 0)))
        _require(len(rows), f"with {settings.mass} above 0", source)
        masses = table[settings.mass].to_numpy()[rows]
        if len(np.unique(masses[:10_000])) < bins.MIN_BINS:
            raise InputError(f"{source}: {settings.mass} takes too few values. Name the mass.")
        masses = bins.unround(masses, rng)
        binning = (
            Binning(np.array(settings.edges))
            if settings.edges
            else bins.follow(masses, settings.bins, settings.range)
        )
        low, high = binning.edges[[0, -1]]
        if settings.fit == "dijet" and high >= settings.energy:
            raise InputError(
                f"{source}: {settings.mass} reaches {high:g}, above the energy of "
                f"{settings.energy:g}. Give the energy in the same unit."
            )
        inside = (masses >= low) & (masses <= high)
        _require(inside.sum(), f"with {settings.mass} from {low:g} to {high:g}", source)
        rows, masses = rows[inside], masses[inside]
        steps = binning.steps_of(masses)

        windows, sparse = bins.windows(bins.in_bins(binning.count(steps)))
        if not windows:
            raise InputError(f"{source}: every window {_EMPTY} Give more events, or other bins.")
        if sparse:
            spans = (" to ".join(number(binning.edges[at], 4) for at in w) for w in sparse)
            _log.warning("Not tested: %s. Each %s", listed(spans, most=3), _EMPTY)
        if copies.any():
            _log.warning("Left out %s of other events.", counted(copies.sum(), "copy", "copies"))
        if unphysical := (table[settings.mass] <= 0).sum():
            _log.warning("Left out %s with a mass of 0 or less.", counted(unphysical, "event"))
        if weights is not None:
            _refuse_weighted(weights.iloc[rows], steps, source)
        features = [
            decorrelate(table[name].to_numpy()[rows], steps, binning, rng)
            for name in settings.features
        ]
        return cls(binning, windows, sparse, rows, masses, steps, features, int(copies.sum()))

    def levels(self, features: Iterable[int]) -> np.ndarray:
        """Return the levels of some features, as (features, events)."""
        rows = [self.features[at].levels for at in features]
        return np.array(rows, np.uint8).reshape(len(rows), len(self.steps))


_EMPTY = (
    f"is empty or nearly so: a window needs {bins.MIN_IN_WINDOW} events, some in each of its bins, "
    f"and {bins.MIN_IN_SIDEBAND} in each sideband."
)


def _require(events: int, which: str, source: str) -> None:
    if events < MIN_EVENTS:
        raise InputError(
            f"{source}: too few events. It has {events:,} {which}; a hunt needs {MIN_EVENTS}."
        )


def _refuse_weighted(weights: pd.Series, steps: np.ndarray, source: str) -> None:
    """Refuse weights that change with the mass in more bins than an added signal would fill."""
    by_bin = weights.abs().groupby(steps // bins.STEPS)
    medians = by_bin.median()[by_bin.size() >= 100]
    if (~np.isclose(medians, weights.abs().median(), rtol=0.3, atol=0)).sum() > bins.WINDOW:
        raise InputError(
            f"{source}: {weights.name} changes with the mass, but a hunt counts each event once, "
            "so a boundary between slices would be a bump. Give unweighted events, or --unweighted."
        )


def _copies(table: pd.DataFrame, rng: np.random.Generator) -> np.ndarray:
    """Return which rows repeat an earlier one, if chance cannot be why.

    A classifier that has seen an event's twin would know its mass.
    """
    copies = pd.util.hash_pandas_object(table, index=False).duplicated().to_numpy()
    # Nearly all rows repeat where every feature is a function of a rounded mass.
    if not 0 < copies.sum() < min(0.95 * len(table), len(table) - MIN_EVENTS):
        return np.zeros(len(table), bool)
    mixed = table.assign(**{table.columns[0]: rng.permutation(table.iloc[:, 0].to_numpy())})
    by_chance = pd.util.hash_pandas_object(mixed, index=False).duplicated().sum()
    return copies & (by_chance < 0.1 * copies.sum())
