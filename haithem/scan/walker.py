"""The walk: steps from the probes that hold a mark from which few steps have been taken.

A game is content with one point in a cell, and with the cells that it meets first. All the points
of a region may then share, say, a partner's mass that nothing fixes, and a measurement of that mass
would seem to tell it from another region. The walk seeks the counter-examples to any such split.
It is MAP-Elites (Mouret and Clune, arXiv:1504.04909) on many grids at once.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from haithem.scan.box import Array
from haithem.scan.cells import Keys, joint_keys
from haithem.scan.game import Game
from haithem.scan.guided import SECANT_TRIES, Guided, Rows
from haithem.scan.marks import FARTHEST, NEAREST, marks, past_landmark
from haithem.scan.moves import MASS_STRIDE
from haithem.scan.probes import Probes
from haithem.scan.targets import AIM_SPAN

Answers = Callable[[pd.DataFrame], Keys]
"""Gives a key for each point of a table, shared by those that future experiments see alike."""

FRESH_SHARE = 0.05  # of a turn, drawn from the prior
MISS_SHARE = 0.15  # of the steps, which start from a mark that no allowed point holds
MISS_TEMPERATURE = 0.05  # how fast the choice of such a mark falls with its shortfall
HOPELESS = 0.6  # a probe this far behind the best holds no mark
MINOR_WORTH = 0.05  # of any other mark, where that of a cell is 1
ALL_MINOR_WORTH = 1.5  # at most, of those of one probe together
FATIGUE = 1.5  # the choice of a mark falls as this power of the steps taken from it
SECANT_TEMPERATURE = 0.1  # how fast the promise of a miss falls with the cuts beside the band
SECANT_PROMISE = 0.1  # the least that secant steps are spent on, in cells
MOVE_SHARES = (0.1, 0.4, 0.2, 0.3)  # long steps, loans, shifts of all masses, and `guided`'s own
LENDERS = 8  # drawn for each loan; the nearest in mass gives it
LANDING_SHARE = 0.4  # of the shifts that could reach a pole or threshold, which land beside it


class Walker(Guided):
    """`guided`, keeping the best probe of every mark. The `cell` of its probes numbers their marks.

    Mark 0 is that of the hopeless probes, and is worth nothing.
    """

    def __init__(self, game: Game, rng: np.random.Generator, answers: Answers | None) -> None:
        super().__init__(game, rng, game.off_aim)
        self._answers = answers
        self._numbers = {0: 0}
        self._worth, self._steps, self._least = np.zeros(1), np.zeros(1), np.full(1, np.inf)

    def take_in(self, table: pd.DataFrame, probes: Probes) -> None:
        """Learn from the probes of other games."""
        marked = self._marked(table, probes, self.chart.locate(probes.values))
        self.begin(Probes.join([self.elites, marked]) if self.begun else marked, slice(0))

    def walk(self, game: Game) -> None:
        """Play every turn of a game."""
        while game.turns_left:
            probes = game.probe(self.chart.reach(*self.propose(game.rules.width, FRESH_SHARE)))
            positions = self.chart.locate(probes.values)
            self.learn(self._marked(game.tables[-1], probes, positions), positions, slice(None))

    def _marked(self, table: pd.DataFrame, probes: Probes, positions: Array) -> Probes:
        answers = self._answers(table) if self._answers else np.zeros_like(probes.kind)
        keys = marks(self.chart, probes, positions, answers)
        keys[probes.shortfall > min(self._least.min(), probes.shortfall.min()) + HOPELESS] = 0
        codes, distinct = pd.factorize(keys.ravel())
        known = self._numbers
        numbers = np.array([known.setdefault(key, len(known)) for key in distinct.tolist()])
        numbers = numbers[codes].reshape(keys.shape)
        new = len(known) - len(self._worth)
        minor = min(MINOR_WORTH, ALL_MINOR_WORTH / keys.shape[1])
        self._worth = np.append(self._worth, np.full(new, minor))
        self._worth[numbers[:, 0]], self._worth[0] = 1, 0
        self._steps = np.append(self._steps, np.zeros(new))
        self._least = np.append(self._least, np.full(new, np.inf))
        return replace(probes, cell=numbers)

    def _keep_best(self) -> None:
        """Keep the holder of each mark: its best probe, and of allowed ones the newest."""
        loss, numbers = self.elites.shortfall, self.elites.cell
        order = np.argsort(-loss, kind="stable")
        top = np.zeros(len(self._worth), dtype=np.intp)
        np.maximum.at(top, numbers.ravel(), np.argsort(order).repeat(numbers.shape[1]))
        rows, self._holder = np.unique(order[top], return_inverse=True)
        self.elites, self.trail, self.loss = self.elites[rows], self.trail.take(rows), loss[rows]
        self.children = self.children[rows]
        self._steps[self.loss[self._holder] < self._least / 2] = 0  # progress earns a new start
        self._least = self.loss[self._holder]

    def _choose_parents(self, count: int) -> Rows:
        """Choose marks. A kind with few of them at some mass gets more than its share."""
        tiny = np.finfo(float).tiny
        behind = self._least - self._least.min()
        odds = self._worth * np.exp(-behind / MISS_TEMPERATURE) / (1 + self._steps) ** FATIGUE
        span = np.floor(np.nan_to_num(self.elites.log_mass) / AIM_SPAN).astype(np.int64)
        group = pd.factorize(joint_keys(self.elites.kind, span))[0][self._holder]
        odds /= np.sqrt(np.bincount(group, odds) + tiny)[group]
        missed = (self._least > 0).astype(np.intp)
        odds *= ([1 - MISS_SHARE, MISS_SHARE] / (np.bincount(missed, odds, 2) + tiny))[missed]
        chosen = self.rng.choice(len(odds), count, p=odds / odds.sum())
        np.add.at(self._steps, chosen, 1)
        return self._holder[chosen]

    def _worth_following(self, most: int) -> Rows:
        """The last turn's probes that miss the band, and might win marks if they met it."""
        latest = self.latest
        unwon = ((self._least > 0) * self._worth / (1 + self._steps))[latest.cell].sum(axis=1)
        beside = latest.shortfall_off_band
        behind = np.maximum(beside - self._least.min(), 0)
        promise = unwon * np.exp(beside - latest.shortfall - behind / SECANT_TEMPERATURE)
        missed = (np.abs(latest.offset) > 1) & (self.latest_trail.tries < SECANT_TRIES)
        rows = np.flatnonzero(missed & (promise > SECANT_PROMISE))
        return rows[np.argsort(-promise[rows], kind="stable")[:most]]

    def _step(self, parents: Array, mates: Array) -> Array:
        long = self._long_steps(parents)
        loans = self._loans(parents, mates)
        loans = np.where((loans == parents).all(axis=1, keepdims=True), long, loans)
        moves = [long, loans, self._shifts(parents), super()._step(parents, mates)]
        return np.choose(self.rng.choice(len(moves), (len(parents), 1), p=MOVE_SHARES), moves)

    def _long_steps(self, parents: Array) -> Array:
        """Go far along one coordinate, to cross the directions that nothing fixes."""
        stride = np.ones(len(self.chart))
        stride[self.chart.masses] = MASS_STRIDE
        along = np.diag(stride)[self.rng.integers(len(stride), size=len(parents))]
        return parents * 10 ** (along * self.rng.standard_normal((len(parents), 1)))

    def _loans(self, parents: Array, mates: Array) -> Array:
        """Take some couplings from another point. A cancellation that it found may serve here."""
        rng, count, known = self.rng, len(parents), self.trail.position
        lenders = self._holder[(self._worth == 1) & (self._least == self._least.min())]
        drawn = rng.choice(lenders, (count, LENDERS))
        nearest = np.abs(np.log(known[drawn, 0] / parents[:, :1])).argmin(axis=1)
        lent = np.where(rng.random((count, 1)) < 0.3, mates, known[drawn[range(count), nearest]])
        draws = rng.random(parents.shape)
        draws[:, self.chart.masses] = np.inf
        most = np.clip(draws.min(axis=1, keepdims=True), 0.7 * rng.random((count, 1)), 1)
        return np.where(draws <= most, lent, parents)

    def _shifts(self, parents: Array) -> Array:
        """Scale all masses together, and the couplings by some power of the same factor."""
        chart, rng, count = self.chart, self.rng, len(parents)
        shift = MASS_STRIDE * 0.05 ** rng.random(count) * rng.standard_normal(count)
        past = past_landmark(np.log10(parents[range(count), rng.choice(chart.masses, count)]))
        beside = rng.choice([-1, 1], count) * NEAREST * (FARTHEST / NEAREST) ** rng.random(count)
        lands = (np.abs(past) < MASS_STRIDE) & (rng.random(count) < LANDING_SHARE)
        powers = np.zeros_like(parents)
        powers[:, chart.masses] = 1
        powers[:, chart.splittings] = rng.integers(3, size=(count, 1))
        powers[:, chart.portals] = rng.integers(2, size=(count, 1))
        return parents * 10 ** (powers * np.where(lands, beside - past, shift)[:, None])
