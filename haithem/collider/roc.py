"""The ROC curve of weighted events, and what is read from it with errors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from haithem.files.yaml import Entry


class Estimate(Entry):
    """A value and its statistical error, from the finite number of events."""

    value: float
    error: float


@dataclass(frozen=True)
class Efficiencies:
    """The share of one sample's weight that passes each threshold, from none to all."""

    passing: np.ndarray
    squares: np.ndarray  # Σw² of the passing events, over (Σw)² of all

    @classmethod
    def of(cls, steps: np.ndarray, weights: ArrayLike | None, count: int) -> "Efficiencies":
        """`steps` gives for each event the first of `count` thresholds that it passes."""
        shares = np.ones(len(steps)) if weights is None else np.asarray(weights, float)
        shares = shares / shares.sum()
        return cls(*(np.bincount(steps, part, count).cumsum() for part in (shares, shares**2)))

    @property
    def effective_events(self) -> np.ndarray:
        """(Σw)²/Σw² of the passing events, and 0 where their weights do not add up above 0."""
        return self.passing.clip(0) ** 2 / np.where(self.squares > 0, self.squares, 1)

    def place(self, efficiency: float) -> float:
        """Return the fractional index of the tightest threshold with this efficiency."""
        reached = np.maximum.accumulate(self.passing)  # negative weights make it dip
        if not 0 < efficiency < reached[-1]:
            return 0 if efficiency <= 0 else len(reached) - 1
        after = int(np.searchsorted(reached, efficiency))
        low, high = self.passing[after - 1 : after + 1]
        return after - 1 + (efficiency - low) / (high - low)

    def at(self, place: float) -> tuple[float, float]:
        """Return the efficiency at a place, and its binomial error for weighted events."""
        places = np.arange(len(self.passing))
        share, squares = (np.interp(place, places, part) for part in (self.passing, self.squares))
        variance = (1 - share) ** 2 * squares + share**2 * (self.squares[-1] - squares)
        return float(share), float(np.sqrt(max(variance, 0)))


@dataclass(frozen=True)
class Roc:
    """Both efficiencies of `score >= threshold`. Events with equal scores pass in proportion."""

    thresholds: np.ndarray
    signal: Efficiencies
    background: Efficiencies

    @classmethod
    def of(
        cls,
        signal_scores: ArrayLike,
        background_scores: ArrayLike,
        signal_weights: ArrayLike | None = None,
        background_weights: ArrayLike | None = None,
    ) -> "Roc":
        """Return the curve of some scores. Weights may be negative, if each sum is positive."""
        scores = np.concatenate([signal_scores, background_scores, [np.inf]])
        negated, steps = np.unique(-scores, return_inverse=True)
        signal, background = np.split(steps[:-1], [np.size(signal_scores)])
        return cls(
            -negated,
            Efficiencies.of(signal, signal_weights, len(negated)),
            Efficiencies.of(background, background_weights, len(negated)),
        )

    @property
    def auc(self) -> float:
        """The area under the curve."""
        return float(np.trapezoid(self.signal.passing, self.background.passing))

    def rejection(self, signal_efficiency: float) -> Estimate | None:
        """Return 1/ε_B at a signal efficiency, or None if no background is left to measure it."""
        share, error = _read(self.background, self.signal, signal_efficiency)
        return Estimate(value=1 / share, error=error / share**2) if share > 0 else None

    def improvement(self, background_efficiency: float) -> Estimate | None:
        """Return ε_S/√ε_B at a background efficiency, or None if that is under one event."""
        if background_efficiency < self.background.squares[-1] * (1 - 1e-9):
            return None
        share, error = _read(self.signal, self.background, background_efficiency)
        root = np.sqrt(background_efficiency)
        return Estimate(value=share / root, error=error / root)


def _read(wanted: Efficiencies, fixed: Efficiencies, efficiency: float) -> tuple[float, float]:
    """Return one efficiency where the other is fixed. Its error includes that of the threshold."""
    place = fixed.place(efficiency)
    share, own_error = wanted.at(place)
    spread = fixed.at(place)[1]
    low, high = (wanted.at(fixed.place(efficiency + shift))[0] for shift in (-spread, spread))
    return share, float(np.hypot(own_error, (high - low) / 2))
