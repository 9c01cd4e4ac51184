"""Events as the classifiers see them, their three parts, and the weights to train on."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import lightgbm
import numpy as np

from haithem.collider.classify.copies import distinct_events
from haithem.collider.inputs import Events
from haithem.files.errors import InputError

MIN_EVENTS = 100
SHARES = (0.6, 0.2, 0.2)  # training, validation, test
_FOLDS = 4
REPEATABLE_TREES = {"verbosity": -1, "deterministic": True, "force_col_wise": True}


@dataclass(frozen=True)
class Sample:
    """One row of variables an event, and the aligned objects if the file has any."""

    names: tuple[str, ...]
    variables: np.ndarray  # float32
    weight: np.ndarray
    events: Events | None = None

    def __len__(self) -> int:
        return len(self.variables)

    def __getitem__(self, rows: Any) -> "Sample":
        events = None if self.events is None else self.events[rows]
        return Sample(self.names, self.variables[rows], self.weight[rows], events)

    @property
    def objects(self) -> Events:
        assert self.events is not None
        return self.events

    def keeping(self, names: tuple[str, ...]) -> "Sample":
        """Return the same events with only some of the variables."""
        columns = [self.names.index(name) for name in names]
        return replace(self, names=names, variables=self.variables.take(columns, 1))


class Pair(NamedTuple):
    signal: Sample
    background: Sample


def split(
    sample: Sample,
    shares: tuple[float, ...],
    seed: list[int],
    source: str,
    trained_on: Sample | None = None,
) -> list[np.ndarray]:
    """Return the rows of each part, drawn at random. Each part's weights add up above zero.

    Copies of an event stay in one part, and those of an event in `trained_on` are in none.
    """
    before = (sample[:0] if trained_on is None else trained_on).variables
    seen, numbers = np.split(distinct_events(np.vstack([before, sample.variables])), [len(before)])
    new = np.setdiff1d(numbers, seen)
    if len(new) < MIN_EVENTS:
        copies = "" if len(new) == len(sample) else ", without copies and those trained on"
        raise InputError(
            f"{source}: too few events ({len(new)}{copies}). Give at least {MIN_EVENTS}, and "
            "thousands for a useful classifier."
        )
    shuffled = np.random.default_rng(seed).permutation(new)
    groups = np.split(shuffled, (np.cumsum(shares[:-1]) * len(new)).round().astype(int))
    parts = [np.flatnonzero(np.isin(numbers, group)) for group in groups]
    if any(sample.weight[part].sum() <= 0 for part in parts):
        raise InputError(
            f"{source}: the weights do not add up above zero in each part of the events. Check "
            "the weights, or give more events."
        )
    return parts


@dataclass(frozen=True)
class Labelled:
    """Signal (1) and background (0) together, with weights ≥ 0 that give each class half."""

    sample: Sample
    label: np.ndarray

    @classmethod
    def of(cls, pair: Pair) -> "Labelled":
        label = np.repeat([1, 0], [len(part) for part in pair])
        weights = [_without_signs(part) for part in pair]
        sample = Sample(
            pair.signal.names,
            np.concatenate([part.variables for part in pair]),
            np.concatenate([part / part.sum() for part in weights]) * len(label) / 2,
            None if pair.signal.events is None else _joined([part.objects for part in pair]),
        )
        return cls(sample, label)

    @property
    def weight(self) -> np.ndarray:
        return self.sample.weight

    def loss(self, logits: np.ndarray) -> float:
        """The weighted cross-entropy, which is ln 2 for a coin toss."""
        return float(np.mean(self.weight * np.logaddexp(0, (1 - 2 * self.label) * logits)))


def _joined(parts: list[Events]) -> Events:
    width = max(part.kind.shape[1] for part in parts)
    columns: dict[str, Any] = {
        name: np.concatenate(
            [
                np.pad(getattr(part, name), ((0, 0), (0, width - part.kind.shape[1])))
                for part in parts
            ]
        )
        for name in ("kind", "pt", "eta", "phi", "mass", "charge")
    }
    return replace(parts[0], weight=np.concatenate([part.weight for part in parts]), **columns)


def _without_signs(sample: Sample) -> np.ndarray:
    """Return |w| times the mean sign of events like this one, as in arXiv:2505.03724.

    With negative weights the cross-entropy has no minimum, and |w| alone describes another
    distribution. These weights describe the right one, as far as the variables resolve it.
    """
    if sample.weight.min() >= 0:
        return sample.weight
    size = np.abs(sample.weight)
    rows = np.arange(len(sample))
    folds = [(rows[rows % _FOLDS != fold], rows[fold::_FOLDS]) for fold in range(_FOLDS)]
    fitted: Any = lightgbm.cv(
        {"learning_rate": 0.3, "num_leaves": 4, "min_data_in_leaf": 50, **REPEATABLE_TREES},
        lightgbm.Dataset(sample.variables, np.sign(sample.weight), weight=size / size.mean()),
        num_boost_round=300,
        folds=folds,
        callbacks=[lightgbm.early_stopping(10, verbose=False)],
        return_cvbooster=True,
    )["cvbooster"]
    signs = np.empty(len(sample))
    for (_, unseen), trees in zip(folds, fitted.boosters, strict=True):
        # Trees that had seen an event would partly return its own sign.
        signs[unseen] = trees.predict(sample.variables[unseen], num_iteration=fitted.best_iteration)
    return size * signs.clip(1e-3, 1)
