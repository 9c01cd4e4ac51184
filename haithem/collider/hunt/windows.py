"""The test of one window: a classifier for each fold, its cuts, and their fits."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from functools import cache
from threading import Event

import numpy as np

from haithem.collider.hunt.background import REACHES, SECOND_LOOK, Fit, fit_efficiency, fit_spectrum
from haithem.collider.hunt.binning import Window, in_bins
from haithem.collider.hunt.dijet import fit_dijet
from haithem.collider.hunt.events import Spectrum
from haithem.collider.hunt.learners.sample import Learner, Scorer, Training
from haithem.collider.hunt.settings import Settings
from haithem.collider.hunt.tested import Selection, Tested

FOLDS = 5
TRAINING_SIDEBAND = 3  # bins
MIN_TO_TRAIN = 4  # events in the window, and in its sidebands
MIN_PASSING_INSIDE, MIN_PASSING_OUTSIDE = 3, 10  # expected events, for a cut to be tried


@dataclass(frozen=True)
class WindowTests:
    """Tests with some features. They may run side by side in threads, until `stop` is set."""

    spectrum: Spectrum
    features: list[int]
    levels: np.ndarray
    settings: Settings
    learner: Learner
    stop: Event = field(default_factory=Event)

    def of(self, window: Window) -> Tested:
        """Return a window's significance without a cut, and after each."""
        binning, steps = self.spectrum.binning, self.spectrum.steps
        counts = binning.count(steps)
        selections = [Selection(1.0, counts, self._fit(counts, None, window))]
        first = len(steps) // FOLDS if self.settings.validation == "forward" else 0
        before = binning.count(steps[first:])
        cuts = self._cuts(before, window)
        if not cuts:
            return Tested(window, selections, np.empty(0, int), np.empty(0))
        inside = window.side_of(steps) == 0
        folds = list(self._folds(window))

        def kept_at(levels: np.ndarray) -> np.ndarray:
            scored = [(score(levels[:, fold].copy()), ~inside[fold]) for fold, score in folds]
            return np.concatenate([_fractions(*pair) for pair in scored])

        @cache
        def frozen() -> np.ndarray:
            ranked = [self.spectrum.features[at] for at in self.features]
            moved = any(feature.order is not None for feature in ranked)
            return kept_at(np.array([one.frozen(inside) for one in ranked])) if moved else kept

        kept = kept_at(self.levels)
        for fraction in cuts:
            passed = binning.count(steps[first:][kept <= fraction])
            fit = self._fit(passed, before, window)
            if fit.z > SECOND_LOOK and self.settings.fit == "smooth":
                # A fixed peak in a feature, such as W jets, drifts in rank as the mass grows, and
                # so passes through the window's cut. A cut on fixed values shows it at every mass.
                counts = binning.count(steps[first:][frozen() <= fraction])
                check = fit_efficiency(binning, counts, before, window)
                if check.z < fit.z:
                    passed, fit = counts, check
            selections.append(Selection(fraction, passed, fit))
        scored = np.flatnonzero(inside[first:])
        return Tested(window, selections, scored + first, kept[scored])

    def _cuts(self, counts: np.ndarray, window: Window) -> list[float]:
        inside = counts[window.steps].sum()
        beside = counts[window.widened(REACHES[0], len(self.spectrum.binning)).steps].sum() - inside
        return [
            fraction
            for fraction in self.settings.cuts
            if self.features
            and fraction * inside >= MIN_PASSING_INSIDE
            and fraction * beside >= MIN_PASSING_OUTSIDE
        ]

    def _folds(self, window: Window) -> Iterator[tuple[slice, Scorer]]:
        """Yield each test fold, and a classifier that has not seen it.

        Forward, a fold's classifier knows only the folds before it. If it knew all others, two
        folds that fluctuate alike would each confirm the other, and that would count twice.
        """
        steps = self.spectrum.steps
        rng = np.random.default_rng([self.settings.seed, window.start])
        near = window.widened(TRAINING_SIDEBAND, len(self.spectrum.binning))
        events = np.flatnonzero(near.side_of(steps) == 0)
        forward = self.settings.validation == "forward"
        for fold in range(forward, FOLDS):
            self._heed()
            start, stop = (len(steps) * at // FOLDS for at in (fold, fold + 1))
            known = events[(events < start) | ((events >= stop) & (not forward))]
            sides = window.side_of(steps[known])
            if min((sides == 0).sum(), (sides != 0).sum()) < MIN_TO_TRAIN:
                yield slice(start, stop), lambda levels: np.zeros(levels.shape[1])
            else:
                sample = Training(self.levels.take(known, axis=1), _weights(sides))
                yield slice(start, stop), self.learner(sample, rng, self._heed)

    def _heed(self) -> None:
        if self.stop.is_set():
            raise CancelledError

    def _fit(self, counts: np.ndarray, before: np.ndarray | None, window: Window) -> Fit:
        binning = self.spectrum.binning
        if self.settings.fit == "dijet":
            return fit_dijet(binning.edges, in_bins(counts), window, self.settings.energy)
        if before is None:
            return fit_spectrum(binning, counts, window)
        return fit_efficiency(binning, counts, before, window)


def _weights(sides: np.ndarray) -> np.ndarray:
    """Return 1 in the window, and the same total with the other sign in the sidebands.

    Equal shares for the two would cancel a slope, but the emptier one would add most of the noise.
    """
    below, inside, above = np.bincount(sides + 1, minlength=3).clip(1)
    scale = -inside / (np.sqrt(below) + np.sqrt(above))
    return np.array([scale / np.sqrt(below), 1, scale / np.sqrt(above)], np.float32)[sides + 1]


def _fractions(scores: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """Return, for each event, the fraction of those outside the window that score higher.

    Were the window's own events counted, a strong signal would crowd the sidebands out of a cut.
    """
    order = np.argsort(-scores)
    counted = outside[order]
    fractions = np.empty(len(scores), np.float32)
    fractions[order] = (counted.cumsum() - counted + 0.5) / max(counted.sum(), 1)
    return fractions
