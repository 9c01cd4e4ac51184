"""The strategy `llam`."""

from functools import cache

import numpy as np

from haithem.llam.manner import Manner
from haithem.llam.network import read_weights
from haithem.llam.player import play_with
from haithem.llam.weights import weights_file
from haithem.scan.game import Game
from haithem.scan.guided import guided

SEATS = 4  # the network plays one in so many of the open games of a staged search

_network = cache(read_weights)


def llam(game: Game, rng: np.random.Generator) -> None:
    """Play with the network.

    It was not trained to aim, nor for a board without a Lagrangian: `guided` plays those games.
    It also plays most open games of a staged search, where the network would repeat its own finds.
    """
    if game.rules.aim or not game.board.lagrangian or game.rules.seat % SEATS:
        return guided(game, rng)
    return play_with(_network(weights_file()), Manner(), game, rng)
