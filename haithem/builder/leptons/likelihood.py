"""The likelihood of a batch of models: independent Gaussians, against the Standard Model's."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from haithem.builder.leptons.measurements import OBSERVABLES, DataSet
from haithem.builder.leptons.models import EMPTY, LEAST_MASS, Models
from haithem.builder.leptons.predictions.mixing import Floats
from haithem.builder.leptons.predictions.observables import predict

PARTICLE_COST = 0.5
_ROUNDING = 1e-9


class Fit(NamedTuple):
    """How some models fare."""

    score: Floats
    """K = ln L − ln L(SM) − n/2 for n new particles; −∞ if a state lies under `LEAST_MASS`."""
    predictions: Floats
    """(models, observables)"""
    pulls: Floats
    """(prediction − measurement)/σ, and 0 where nothing is measured."""
    lightest: Floats
    """The mass of the lightest new state, in GeV."""

    def take(self, rows: NDArray[np.intp]) -> "Fit":
        """Return the fit of some of the models."""
        return Fit._make(column[rows] for column in self)


class Likelihood:
    """Scores models against one data set, and counts them."""

    def __init__(self, data: DataSet) -> None:
        self.calls = 0
        entries = [data.measured.get(name) for name in OBSERVABLES]
        self._means = np.array([entry.mean if entry else 0.0 for entry in entries])
        self._weights = np.array([1 / entry.sigma if entry else 0.0 for entry in entries])
        self._unsigned = np.array([bool(entry and entry.magnitude) for entry in entries])
        self.standard_pulls = self._pulls(predict(*Models.empty(1))[0][0])

    def __call__(self, models: Models) -> Fit:
        self.calls += len(models.species)
        predictions, lightest = predict(*models)
        pulls = self._pulls(predictions)
        gain = ((self.standard_pulls - pulls) * (self.standard_pulls + pulls)).sum(axis=1) / 2
        score = gain - PARTICLE_COST * (models.species != EMPTY).sum(axis=1)
        # Large Yukawa couplings can push an eigenvalue far below the masses of the Lagrangian.
        heavy = (lightest >= LEAST_MASS * (1 - _ROUNDING)) & np.isfinite(score)
        return Fit(np.where(heavy, score, -np.inf), predictions, pulls, lightest)

    def _pulls(self, predictions: Floats) -> Floats:
        compared = np.where(self._unsigned, np.abs(predictions), predictions)
        return (compared - self._means) * self._weights
