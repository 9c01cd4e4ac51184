"""The five classifiers: how each is fitted, how it scores, and its file."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

import lightgbm
import numpy as np
import torch
from lightgbm.basic import LightGBMError
from pydantic import Field
from scipy.special import expit
from torch import nn

from haithem.collider.classify import networks
from haithem.collider.classify.samples import REPEATABLE_TREES, Labelled, Sample
from haithem.collider.classify.settings import MAX_FEATURES, GraphNetwork
from haithem.collider.classify.training import Recipe, logits, train
from haithem.collider.classify.variables import variable_names
from haithem.collider.roc import Roc
from haithem.files.arrays import packed, unpacked
from haithem.files.yaml import Entry, validate
from haithem.render.text import counted
from haithem.repeatable import seeded

Name = Literal["default", "published", "dense", "trees", "cut"]
TITLES: dict[Name, str] = {
    "default": "default network",
    "published": "published network",
    "dense": "dense network",
    "trees": "boosted trees",
    "cut": "plain cut",
}
NETWORKS: dict[Name, tuple[Callable[[int], nn.Module], Recipe]] = {
    "default": (
        lambda _: networks.KinematicNetwork(),
        Recipe(30, 10, 192, 4e-3, 0.2, annealed=True),
    ),
    "published": (lambda _: networks.PublishedNetwork(), Recipe(1000, 40, 500, 1e-3)),
    "dense": (networks.DenseNetwork, Recipe(20, 6, 256, 2e-3, 0.3, annealed=True)),
}
_TREES = {
    "objective": "binary",
    "learning_rate": 0.04,
    "num_leaves": 31,
    "min_data_in_leaf": 50,
    "lambda_l2": 10,
    "feature_fraction_bynode": 0.5,
    "bagging_fraction": 0.7,
    "bagging_freq": 1,
    **REPEATABLE_TREES,
}
_MAX_TREES, _TREES_PATIENCE = 5000, 100
_Arrays = dict[str, np.ndarray]


class Card(Entry):
    """What a model's file says of it."""

    format_version: Literal[1] = 1
    name: Name
    objects: bool  # whether its variables are computed from objects, or are a table's columns
    variables: tuple[str, ...] = Field(max_length=MAX_FEATURES)
    contents: tuple[str, ...] = ()  # what the files that trained it told of their objects
    losses: tuple[float, ...] = ()  # on the validation events, after each epoch or tree


@dataclass(frozen=True)
class Model:
    """A fitted classifier. It is nothing but a card and arrays of numbers."""

    card: Card
    arrays: _Arrays

    def scores(self, sample: Sample) -> np.ndarray:
        """Return each event's probability of being signal, were both classes equally common.

        The plain cut returns its variable instead, negated if the signal has low values.
        """
        sample = sample.keeping(self.card.variables)
        if self.card.name == "cut":
            return _signed(sample.variables[:, 0], int(self.arrays["sign"][0]))
        if self.card.name == "trees":
            return np.asarray(self._trees.predict(sample.variables))
        return expit(logits(self._network, sample).astype(float))

    @property
    def description(self) -> str:
        """What was fitted, in a few words."""
        name, losses = self.card.name, self.card.losses
        if name == "cut":
            return f"{'high' if self.arrays['sign'][0] > 0 else 'low'} {self.card.variables[0]}"
        best = int(np.argmin(losses)) + 1
        if name == "trees":
            return counted(best, "tree")
        weights = sum(part.numel() for part in self._network.parameters())
        return f"{weights:,} weights, epoch {best} of {len(losses)}"

    @cached_property
    def _trees(self) -> lightgbm.Booster:
        # Given the trees' sizes, LightGBM trusts them, and a flaw in a tree ends the process.
        text = re.sub("(?m)^tree_sizes=.*\n", "", self.arrays["text"].tobytes().decode())
        return lightgbm.Booster(model_str=text)

    @cached_property
    def _network(self) -> nn.Module:
        with seeded(0):
            network = NETWORKS[self.card.name][0](len(self.card.variables))
        network.load_state_dict({key: torch.tensor(array) for key, array in self.arrays.items()})
        return network

    def to_bytes(self) -> bytes:
        """Return the model as a safetensors file."""
        return packed(self.arrays, self.card.model_dump())

    @classmethod
    def load(cls, path: Path, remedy: str) -> "Model":
        """Read a model's file, which executes nothing. `remedy` is that for a faulty one."""
        with unpacked(path, remedy) as (arrays, card):
            model = cls(validate(Card, card, str(path)), arrays)
            model._check()
        return model

    def _check(self) -> None:
        """Raise unless the card and the arrays belong together."""
        name, objects, variables = self.card.name, self.card.objects, self.card.variables
        if not (set(variables) <= set(variable_names()) if objects else variables):
            raise ValueError("the variables are unknown")
        if name in get_args(GraphNetwork) and not objects:
            raise ValueError("a graph needs objects")
        try:
            if name == "trees" and self._trees.num_feature() != len(variables):
                raise ValueError("the trees have other variables")
        except LightGBMError as error:
            raise ValueError("these are not trees") from error
        _ = self.description  # builds any network


def fit(
    name: Name, training: Labelled, validation: Labelled, seed: int, epochs: int | None = None
) -> Model:
    """Fit a classifier. `epochs` replaces a network's own limit."""
    variables, losses = training.sample.names, list[float]()
    if name == "cut":
        variable, sign = _best_cut(training)
        variables, arrays = (variable,), {"sign": np.array([sign])}
    elif name == "trees":
        arrays, losses = _fit_trees(training, validation, seed)
    else:
        arrays, losses = _fit_network(name, training, validation, seed, epochs)
        variables = variables if name == "dense" else ()
    objects = training.sample.events is not None
    return Model(
        Card(name=name, objects=objects, variables=variables, losses=tuple(losses)), arrays
    )


def _fit_network(
    name: Name, training: Labelled, validation: Labelled, seed: int, epochs: int | None
) -> tuple[_Arrays, list[float]]:
    build, recipe = NETWORKS[name]
    with seeded(seed):
        network = build(len(training.sample.names))
        for part in network.modules():
            if isinstance(part, networks.Ramps):
                part.adapt(training.sample.variables)
        recipe = replace(recipe, epochs=epochs or recipe.epochs)
        losses = train(network, recipe, training, validation, TITLES[name])
    return {key: value.numpy() for key, value in network.state_dict().items()}, losses


def _fit_trees(training: Labelled, validation: Labelled, seed: int) -> tuple[_Arrays, list[float]]:
    taught, judged = (
        lightgbm.Dataset(part.sample.variables, part.label, weight=part.weight)
        for part in (training, validation)
    )
    history: dict[str, dict[str, list[float]]] = {}
    trees = lightgbm.train(
        {**_TREES, "seed": seed},
        taught,
        _MAX_TREES,
        valid_sets=[judged],
        callbacks=[
            lightgbm.early_stopping(_TREES_PATIENCE, verbose=False),
            lightgbm.record_evaluation(history),
        ],
    )
    text = np.frombuffer(trees.model_to_string().encode(), np.uint8)
    return {"text": text}, history["valid_0"]["binary_logloss"]


def _signed(values: np.ndarray, sign: int) -> np.ndarray:
    """An event that lacks the variable passes no cut."""
    return np.nan_to_num(sign * values, nan=float(np.finfo(np.float32).min)).astype(float)


def _best_cut(training: Labelled) -> tuple[str, int]:
    """Return the variable and the side that leave least background with half of the signal."""
    classes = training.label == 1, training.label == 0

    def background_left(choice: tuple[str, int]) -> float:
        scores = _signed(training.sample.keeping(choice[:1]).variables[:, 0], choice[1])
        roc = Roc.of(*(values[rows] for values in (scores, training.weight) for rows in classes))
        return roc.background.at(roc.signal.place(0.5))[0]

    choices = [(name, sign) for name in training.sample.names for sign in (1, -1)]
    return min(choices, key=background_left)
