"""An ensemble of boosted trees (arXiv:2309.13111), which assumes nothing of the signal's shape."""

from collections.abc import Callable

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from haithem.collider.hunt.learners.sample import Scorer, Training


def train(
    sample: Training, rng: np.random.Generator, heed: Callable[[], None], trainings: int
) -> Scorer:
    """Return the mean of some models, each stopped early on its own quarter of the events."""
    models = []
    for seed in rng.integers(2**31, size=trainings):
        heed()
        model = HistGradientBoostingClassifier(
            max_iter=200, early_stopping=True, validation_fraction=0.25, random_state=seed
        )
        models.append(model.fit(sample.levels.T, sample.weights > 0, np.abs(sample.weights)))
    return lambda levels: np.mean([model.predict_proba(levels.T)[:, 1] for model in models], axis=0)
