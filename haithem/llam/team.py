"""The searches that share the network's turns, and how a turn is divided among them.

The network overlooks what its training never found. `guided` has no such habits, and descents reach
regions too small for either. All three step from what any of them found, and the share of each
follows its reward per probe.
"""

from collections import Counter

import numpy as np

from haithem.llam.archive import Archive, Known, place_keys
from haithem.scan.box import Array
from haithem.scan.descent import Descent
from haithem.scan.game import Aim, Game
from haithem.scan.guided import Guided
from haithem.scan.probes import Probes
from haithem.scan.regions import MASS_GAP

NETWORK, GUIDED, DESCENTS = range(3)

MEMORY = 0.7  # the weight of a turn's yield, one turn later
TRUST = 64  # what is expected of a search counts as this many of its probes
GUIDED_HOPE = 0.25  # its expected yield, over that of the network and `guided` together
DESCENT_HOPE = 0.04  # their expected reward per probe
SHARPNESS = 2  # shares go as this power of the yields
LEAST_NETWORK = 0.25  # of what the descents leave
LEAST_GUIDED = (8, 16), (0.05, 0.6)  # likewise, up to the first of these turns and from the second
FRESH_SHARE = 0.25  # of `guided`'s part is drawn from its prior
MOST_DESCENTS = 0.4  # of a turn
FIRST_DESCENT = 3  # turns are played before any
STEADY_DESCENT = 10  # after this many, one runs whatever it yields
SHORTEST_DESCENT = 3  # turns
FOUND_COST = 1.0  # what `guided` adds to the shortfall of a probe in a region that is known
RETRY_COST = 0.25  # on the scale of a shortfall, for each descent that was aimed at the same place


class Team:
    """`guided` and the descents, in one game of the network."""

    def __init__(self, game: Game, archive: Archive, rng: np.random.Generator) -> None:
        self._game, self._archive, self._rng = game, archive, rng
        self._guided = Guided(game, rng, self._handicap)
        self._descents: list[Descent] = []
        self._tries: Counter[int] = Counter()
        self._rewards, self._probes = np.zeros((2, 3))
        self._sizes: list[int] = []

    def propose(self) -> list[tuple[Array, Array]]:
        """Their part of a turn, which comes last: positions, and values to reach them from."""
        odds, width = self._yields() ** SHARPNESS, self._game.rules.width
        self._renew_descents(min(odds[DESCENTS] / odds.sum(), MOST_DESCENTS))
        descending = [descent.propose(self._rng) for descent in self._descents]
        room = width - sum(len(positions) for positions, _ in descending)
        share = odds[GUIDED] / odds[:DESCENTS].sum()
        share = np.clip(share, np.interp(len(self._game.history), *LEAST_GUIDED), 1 - LEAST_NETWORK)
        parts = [self._guided.propose(int(np.ceil(share * room)), FRESH_SHARE), *descending]
        self._sizes = [len(positions) for positions, _ in parts]
        return parts

    def learn(self, turn: Known, rewards: Array) -> None:
        """Take in a whole turn."""
        edges = len(turn) - sum(self._sizes) + np.cumsum([0, *self._sizes])
        guided, *descents = map(slice, edges, edges[1:])
        self._guided.learn(turn.probes, turn.position, guided)
        for descent, own in zip(self._descents, descents, strict=True):
            descent.learn(turn.probes[own], turn.position[own])
        author = np.searchsorted(edges[:2], np.arange(len(turn)), side="right")
        self._rewards = MEMORY * self._rewards + np.bincount(author, rewards, 3)
        self._probes = MEMORY * self._probes + np.bincount(author, minlength=3)

    def _handicap(self, probes: Probes) -> Array:
        return np.where(self._archive.in_no_region(probes), 0.0, FOUND_COST)

    def _yields(self) -> Array:
        usual = (self._rewards[:DESCENTS].sum() + 0.1) / (self._probes[:DESCENTS].sum() + 1)
        expected = np.array([usual, GUIDED_HOPE * usual, DESCENT_HOPE])
        return (self._rewards + TRUST * expected) / (self._probes + TRUST)

    def _renew_descents(self, share: float) -> None:
        """Fill their share of the turn from the nearest misses that would open a region."""
        game, archive = self._game, self._archive
        self._descents = [descent for descent in self._descents if not descent.finished]
        played, most = len(game.history), game.rules.width / Descent.width(game.board)
        if played < FIRST_DESCENT or game.turns_left < SHORTEST_DESCENT:
            return
        wanted = min(max(int(share * most), played >= STEADY_DESCENT), int(MOST_DESCENTS * most))
        if len(self._descents) >= wanted:
            return
        elites = archive.elites
        probes, places = elites.probes, place_keys(elites.probes)
        is_open = archive.in_no_region(probes) & np.isfinite(probes.log_mass)
        while len(self._descents) < wanted and is_open.any():
            tries = np.array([self._tries[place] for place in places.tolist()])
            row = int(np.where(is_open, probes.shortfall + RETRY_COST * tries, np.inf).argmin())
            self._tries[int(places[row])] += 1
            start, mass = probes[row : row + 1], probes.log_mass[row]
            aim = Aim(int(probes.kind[row]), mass - MASS_GAP, mass + MASS_GAP, start)
            self._descents.append(Descent(game.board, aim, start, elites.position[row]))
