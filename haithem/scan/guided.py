"""The strategy `guided`: a prior, the best probe per cell, and secant steps onto the relic band."""

from collections import Counter
from collections.abc import Callable
from math import ceil
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from haithem.scan.box import Array
from haithem.scan.descent import Descent
from haithem.scan.game import Game
from haithem.scan.moves import choose_mates, directions, step_from, strides
from haithem.scan.prior import draw_prior
from haithem.scan.probes import Probes, best_per_key

Rows = NDArray[np.intp]

FRESH_SHARE = 0.1  # of each later turn, drawn from the prior
DESCENT_SHARE = 0.7  # of a turn of an aimed game, until it has found what it looks for
DESCENT_SPREAD = 0.3  # how far behind the best a probe may be, and still often start a descent
SECANT_SHARE = 0.55  # of the rest of a turn, at most
SECANT_TRIES = 4
SECANT_REACH = 1.5  # dex along a coupling: the longest step that a slope is trusted for
SECANT_HOPE = 0.5  # a probe this far behind its niche's best, the band aside, is not followed
NICHE_TEMPERATURE = 0.4  # how fast the choice of a niche falls with its least loss
CELL_TEMPERATURE = 0.05  # and that of a parent, with its loss above the niche's least


class _Trail(NamedTuple):
    """For each probe: where it is on the chart, and what is known about steering it to the band."""

    position: Array
    knob: Rows  # the direction that secant steps take
    slope: Array  # of the offset from the band, per dex along it; NaN if not yet measured
    tries: Rows  # secant steps since the last ordinary one

    def take(self, rows: Rows | slice) -> "_Trail":
        return _Trail(self.position[rows], self.knob[rows], self.slope[rows], self.tries[rows])

    @classmethod
    def join(cls, *parts: Self) -> Self:
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))


def guided(game: Game, rng: np.random.Generator) -> None:
    """Search along physical coordinates, with no learning.

    Turn 1 is drawn from the prior. Each later turn steers promising probes onto the relic band by
    secant steps, draws a few more from the prior, and steps from the best probe of each cell.
    """
    chart, width, aim = game.board.chart, game.rules.width, game.rules.aim
    search = Guided(game, rng, game.off_aim)
    if aim:
        search.begin(aim.hints)
    while True:
        probes = game.probe(chart.reach(*search.propose(width)))
        search.learn(probes, chart.locate(probes.values), slice(None))


class Guided:
    """`guided` at play. It may share its turns with other searches, and learns from their probes.

    `handicap` adds to the shortfall of the probes that it is not looking for.
    """

    def __init__(
        self, game: Game, rng: np.random.Generator, handicap: Callable[[Probes], Array]
    ) -> None:
        self.game, self.rng, self.handicap = game, rng, handicap
        self.chart = game.board.chart
        self.directions = directions(self.chart)
        self.knob_record = np.ones((2, len(self.directions)))  # times it helped, times it was tried
        aim = game.rules.aim
        self.window = (aim.low, aim.high) if aim else None
        self.descents: list[Descent] = []
        self.descended: Counter[int] = Counter()  # from each cell
        self.begun = False

    def begin(self, probes: Probes, own: slice = slice(None)) -> None:
        """Start from these probes. Secant steps follow only its `own`."""
        self.elites, self.trail = probes, self._new_trail(self.chart.locate(probes.values))
        self.latest, self.latest_trail = probes[own], self.trail.take(own)
        self.children, self.begun = np.zeros(len(probes)), True
        self._keep_best()

    def propose(self, count: int, fresh_share: float = FRESH_SHARE) -> tuple[Array, Array]:
        """Positions to probe, and values to reach them from."""
        chart = self.chart
        if not self.begun:
            return draw_prior(chart, count, self.rng)
        self._renew_descents()
        descending = [descent.propose(self.rng) for descent in self.descents]
        room = count - sum(len(positions) for positions, _ in descending)
        followed = self._worth_following(int(SECANT_SHARE * room))
        fresh = draw_prior(chart, ceil(fresh_share * room), self.rng, self.window)
        parents = self._choose_parents(room - len(followed) - len(fresh[0]))
        steered, knob = self._steer(self.latest_trail.take(followed), self.latest.offset[followed])
        mates = choose_mates(self.elites, self.loss, parents, self.rng)
        stepped = self._step(self.trail.position[parents], self.trail.position[mates])
        parts = [
            (steered, self.latest.values[followed]),
            (stepped, self.elites.values[parents]),
            fresh,
            *descending,
        ]
        self._asked = followed, knob, parents, [len(positions) for positions, _ in parts]
        positions, starts = zip(*parts, strict=True)
        return np.vstack(positions), np.vstack(starts)

    def learn(self, turn: Probes, positions: Array, own: slice) -> None:
        """Take in a whole turn and the positions that it reached. `own` answers `propose`."""
        if not self.begun:
            return self.begin(turn, own)
        followed, knob, parents, sizes = self._asked
        probes, reached = turn[own], positions[own]
        at_steered, at_stepped, *at_others = np.split(np.arange(len(probes)), np.cumsum(sizes[:-1]))
        for descent, rows in zip(self.descents, at_others[1:], strict=True):
            descent.learn(probes[rows], reached[rows])
        before = self.latest_trail.take(followed)
        change = probes.offset[at_steered] - self.latest.offset[followed]
        slope = self._slopes(before.position, reached[at_steered], knob, change)
        self.latest = probes
        self.latest_trail = _Trail.join(
            _Trail(reached[at_steered], knob, slope, before.tries + 1),
            self.trail.take(parents)._replace(
                position=reached[at_stepped], tries=np.zeros_like(parents)
            ),
            self._new_trail(reached[np.concatenate(at_others)]),
        )
        foreign = np.delete(np.arange(len(turn)), own)
        self.elites = Probes.join([self.elites, turn[foreign], probes])
        self.trail = _Trail.join(self.trail, self._new_trail(positions[foreign]), self.latest_trail)
        self.children = np.concatenate([self.children, np.zeros(len(turn))])
        return self._keep_best()

    @staticmethod
    def _new_trail(position: Array) -> _Trail:
        zeros = np.zeros(len(position), dtype=np.intp)
        return _Trail(position, zeros, np.full(len(position), np.nan), zeros)

    def _keep_best(self) -> None:
        """Keep the best probe of each cell; of allowed ones the newest, so that they wander."""
        loss = self.elites.shortfall + self.handicap(self.elites)
        rows = len(loss) - 1 - best_per_key(self.elites.cell[::-1], loss[::-1])
        self.elites, self.trail = self.elites[rows], self.trail.take(rows)
        self.children, self.loss = self.children[rows], loss[rows]
        self.niches, self.niche = np.unique(self.elites.niche, return_inverse=True)
        self.niche_loss = self.loss[best_per_key(self.niche, self.loss)]

    def _renew_descents(self) -> None:
        """Replace finished descents: the first starts from the best probe, others behind it."""
        board, rules = self.game.board, self.game.rules
        if not rules.aim or not self.loss.min():
            self.descents = []
            return
        self.descents = [descent for descent in self.descents if not descent.finished]
        while len(self.descents) < int(DESCENT_SHARE * rules.width) // Descent.width(board):
            used = np.array([self.descended[cell] for cell in self.elites.cell.tolist()])
            spread = DESCENT_SPREAD * self.rng.random(len(used)) * bool(self.descended)
            cost = self.loss + self.rng.choice([0, 10]) * rules.aim.outside(self.elites)
            cost[self.elites.kind != rules.aim.kind] += 100
            row = int(np.argmin(cost + spread + DESCENT_SPREAD * used))
            self.descended[int(self.elites.cell[row])] += 1
            start = self.elites[row : row + 1]
            self.descents.append(Descent(board, rules.aim, start, self.trail.position[row]))

    def _choose_parents(self, count: int) -> Rows:
        """Share the steps among kinds, their niches, and the best cells of each, in that order."""
        behind = self.loss - self.niche_loss[self.niche]
        within = np.exp(-behind / CELL_TEMPERATURE) / (1 + self.children)
        total = np.bincount(self.niche, within)
        promise = np.exp((self.niche_loss.min() - self.niche_loss) / NICHE_TEMPERATURE)
        weights = (promise / np.sqrt(total))[self.niche] * within
        _, kind = np.unique(self.elites.kind, return_inverse=True)
        weights /= np.sqrt(np.bincount(kind, weights) + np.finfo(float).tiny)[kind]
        parents = self.rng.choice(len(weights), count, p=weights / weights.sum())
        np.add.at(self.children, parents, 1)
        return parents

    def _step(self, parents: Array, mates: Array) -> Array:
        return step_from(self.chart, parents, mates, self.rng)

    def _worth_following(self, most: int) -> Rows:
        """The last turn's probes that miss the band and might otherwise improve on their niche."""
        latest = self.latest
        loss = latest.shortfall_off_band + self.handicap(latest)
        niche = np.searchsorted(self.niches, latest.niche)
        hopeful = loss < self.niche_loss[niche] + SECANT_HOPE
        missed = (np.abs(latest.offset) > 1) & (self.latest_trail.tries < SECANT_TRIES)
        rows = np.flatnonzero(hopeful & missed)
        rank = loss + 0.3 * (latest.shortfall - latest.shortfall_off_band)
        return rows[np.argsort(rank[rows], kind="stable")[:most]]

    def _steer(self, trail: _Trail, offset: Array) -> tuple[Array, Rows]:
        """Step to the band along a known slope, or else make a trial step along another knob."""
        count, rng = len(offset), self.rng
        helped, tried = self.knob_record
        odds = helped / tried
        other = rng.choice(len(odds), count, p=odds / odds.sum())
        stride = strides(self.chart, trail.position)
        with np.errstate(divide="ignore", invalid="ignore"):
            needed = (rng.uniform(-0.8, 0.8, count) - offset) / trail.slope
        known = np.abs(needed) < 3 * SECANT_REACH
        knob = np.where(known, trail.knob, other)
        direction = self.directions[knob]
        length = np.where(direction > 0, stride, np.inf).min(axis=1)
        reach = SECANT_REACH * np.maximum(length, 0.1)
        trial = length * rng.choice([-1, 1], count) * rng.uniform(0.1, 0.4, count)
        step = np.where(known, np.clip(needed, -reach, reach), trial)
        return trail.position * 10 ** (step[:, None] * direction), knob

    def _slopes(self, before: Array, after: Array, knob: Rows, change: Array) -> Array:
        """The slope that each secant step measured. One stopped by the box measured none."""
        direction = self.directions[knob]
        moved = (np.log10(np.abs(after / before)) * direction).sum(axis=1) / direction.sum(axis=1)
        slope = np.divide(change, moved, out=np.full(len(knob), np.nan), where=np.abs(moved) > 1e-9)
        np.add.at(self.knob_record[0], knob, np.abs(change) > 0.3)
        np.add.at(self.knob_record[1], knob, 1)
        return slope
