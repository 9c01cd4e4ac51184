"""The record of a search among leptons: the best model of each content, and when it was found."""

from dataclasses import dataclass, field

import numpy as np

from haithem.builder.leptons.models import SPECIES, Models, named_point
from haithem.builder.leptons.predictions.mixing import Floats, Integers


@dataclass
class Best:
    """The best model seen with one content."""

    score: float
    particles: list[str]
    point: dict[str, float]
    first_found: int | None = None  # the evaluation at which the content reached the threshold
    times_found: int = 0


@dataclass
class Finds:
    """`best` is keyed by the count of each species."""

    threshold: float
    best: dict[tuple[int, ...], Best] = field(default_factory=dict)

    def note(self, models: Models, scores: Floats, before: int) -> None:
        """Take in some scored models, which follow `before` evaluations."""
        contents = map(tuple, models.counts().tolist())
        for row, (content, score) in enumerate(zip(contents, scores.tolist(), strict=True)):
            best, evaluation = self.best.get(content), before + row + 1
            if score > (best.score if best else -np.inf):
                history = (best.first_found, best.times_found) if best else (None, 0)
                best = Best(score, *named_point(models, row), *history)
                self.best[content] = best
            if best and score >= self.threshold:
                best.first_found = best.first_found or evaluation
                best.times_found += 1

    @property
    def found(self) -> dict[tuple[int, ...], Best]:
        """The contents that have reached the threshold."""
        return {content: best for content, best in self.best.items() if best.times_found}

    def novelty(self, counts: Integers) -> Floats:
        """1 for a new content, and less the more often it or a part of it has been found."""
        found = self.found
        holds = (counts[:, None] >= np.reshape(list(found), (-1, len(SPECIES)))).all(axis=2)
        return 1 / (1 + holds @ np.array([best.times_found for best in found.values()]))
