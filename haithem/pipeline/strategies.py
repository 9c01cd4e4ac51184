"""The search strategies, by the names that `--strategy` takes.

Each is imported when it first plays: whoever only reads a setting needs none of their libraries.
"""

from functools import partial
from pkgutil import resolve_name

import numpy as np

from haithem.scan.game import Game, Strategy

_PLACES = {
    "guided": "haithem.scan.guided:guided",
    "llam": "haithem.llam.strategy:llam",
    "cmaes": "haithem.scan.classical:cmaes",
    "de": "haithem.scan.classical:differential_evolution",
    "mls": "haithem.scan.mls:mls",
    "random": "haithem.scan.classical:sobol",
}


def _play(place: str, game: Game, rng: np.random.Generator) -> None:
    resolve_name(place)(game, rng)


STRATEGIES: dict[str, Strategy] = {name: partial(_play, place) for name, place in _PLACES.items()}
