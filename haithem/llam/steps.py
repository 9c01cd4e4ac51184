"""Steps from known probes: a move along one direction, then a correction of Ω along another."""

from math import asinh
from typing import NamedTuple, Self

import numpy as np

from haithem.llam import betas
from haithem.llam.archive import STANDING, Archive, Known
from haithem.llam.arrays import Tensor, batch_of_one, library
from haithem.llam.experience import Experience
from haithem.llam.foresight import landings, most_novel
from haithem.llam.manner import Manner
from haithem.llam.network import Directions, Encoded, Forecast, Network, Parents
from haithem.llam.space import Group, Indices, Space
from haithem.scan.box import Array
from haithem.scan.moves import choose_mates, step_from

REACH = 3.0  # strides: the longest step
DRAWS = 8  # of a step from each parent, among which the forecast selects
UNSELECTED = 0.05  # the share of steps that are played whatever their forecast
_FINEST = 0.03  # strides: below this, the size of a move is on a linear scale
_FLAT = 0.02  # dex of Ω per stride: a slope that is not trusted


class Steps(NamedTuple):
    """Probes made from parents."""

    parent: Indices  # its number in the game
    standing: Array  # the parent's
    move: Indices
    size: Array  # in the unit interval: see `stride_count`
    knob: Indices
    knob_chosen: np.ndarray  # by the network, rather than kept for a secant step
    correction: Array  # in strides

    @classmethod
    def none(cls) -> Self:
        whole, real = np.zeros(0, dtype=np.intp), np.zeros(0)
        return cls(whole, np.zeros((0, STANDING)), whole, real, whole, whole > 0, real)

    @property
    def length(self) -> Array:
        """Of the move, in strides."""
        return np.where(self.move > Group.WANDER, stride_count(self.size), 0)


def stride_count(size: Tensor) -> Tensor:
    """The signed length of a move, in strides."""
    return _FINEST * library(size).sinh((2 * size - 1) * asinh(REACH / _FINEST))


class Stepper:
    """Takes the steps of one game. A turn calls `choose`, `positions` and `learn`, in order."""

    def __init__(
        self,
        network: Network,
        board: Encoded,
        space: Space,
        archive: Archive,
        manner: Manner,
        rng: np.random.Generator,
    ) -> None:
        self._network, self._board, self._space = network, board, space
        self._archive, self._manner, self._rng = archive, manner, rng
        _, self._tokens, width = board.own.shape
        self._experience = Experience(len(Group) + self._tokens, width)

    def choose(self, state: Tensor, parents: Known, followed: int) -> tuple[Steps, Indices]:
        """As many steps as there are parents, and the parent of each, in order.

        The first parents are `followed`: they are only steered towards the band, once at most.
        """
        standing, taken = self._archive.standing(parents), np.arange(len(parents))
        unit = np.pad(parents.unit, ((0, 0), (0, self._tokens - len(self._space))))
        shown = map(batch_of_one, (parents.lead, parents.relic, unit, parents.outcome, standing))
        judged = self._network.directions(self._board, state, Parents(*shown))
        judged = self._experience.corrected(judged, self._manner.adapts_moves)
        draws = DRAWS if self._manner.foresees else 1
        drawn = [self._draw(judged, parents, standing, followed) for _ in range(draws)]
        steps = Steps(*map(np.concatenate, zip(*drawn, strict=True)))
        if self._manner.foresees:
            rows = self._select(judged, parents, drawn, steps, followed)
            rows = rows[np.argsort(rows % len(parents), kind="stable")]
            steps, taken = Steps._make(column[rows] for column in steps), rows % len(parents)

        self._experience.note(taken, steps.move, steps.length, steps.knob, steps.correction)
        along_move, along_knob = judged.slopes[0, taken, [steps.move, steps.knob]]
        expected = parents.miss[taken] + steps.length * along_move + steps.correction * along_knob
        self._expected = np.where(steps.move == Group.WANDER, np.nan, expected)
        self._parents, self._steps = parents[taken], steps
        return steps, taken

    def positions(self, elites: Indices) -> Array:
        """Where the chosen steps lead. The last of their parents are these elites."""
        parents, steps, rng = self._parents, self._steps, self._rng
        position = parents.position * 10 ** self._shifts(parents, steps)
        if len(wander := np.flatnonzero(steps.move == Group.WANDER)):
            best, own = self._archive.elites, elites[wander - len(parents) + len(elites)]
            mates = best.position[choose_mates(best.probes, best.probes.shortfall, own, rng)]
            position[wander] = step_from(self._space.chart, position[wander], mates, rng)
        return position

    def measure(self, known: Known, followed: int) -> None:
        """Note in a turn the slope of each pure correction. One that the box stopped has none."""
        parents, steps, count = self._parents, self._steps, len(self._parents)
        along, _ = self._space.directions(parents.position, steps.knob)
        moved = (np.log10(np.abs(known.position[:count] / parents.position)) * along).sum(axis=1)
        moved /= np.maximum((along**2).sum(axis=1), 1)
        pure = (steps.move == Group.STAY) & (np.abs(moved) > 1e-7)
        np.divide(known.miss[:count] - parents.miss, moved, out=known.slope[:count], where=pure)
        known.knob[:count] = steps.knob
        known.tries[:followed] = parents.tries[:followed] + 1

    def learn(self, known: Known, rewards: Array, followed: Indices) -> None:
        """Correct the network by a turn, whose first steps `followed` these of the last."""
        if self._manner.adapts:
            surprise = known.miss[: len(self._expected)] - self._expected
            self._experience.learn(surprise, rewards, followed)

    def _draw(self, judged: Directions, parents: Known, standing: Array, followed: int) -> Steps:
        rng, rows, slopes = self._rng, np.arange(len(parents)), judged.slopes[0]
        move = betas.choose(judged.move_logits[0], rng)
        move[:followed] = Group.STAY
        mixture, knob_logits = self._network.after_move(judged, move[None])
        size, knob = betas.draw(mixture[0], rng), betas.choose(knob_logits[0], rng)

        length = np.where(move > Group.WANDER, stride_count(size), 0)
        measured = parents.slope * self._space.directions(parents.position, parents.knob)[1]
        secant = (rows < followed) & (np.abs(parents.miss) < 2 * REACH * np.abs(measured))
        knob = np.where(secant, parents.knob, np.where(move == Group.WANDER, Group.STAY, knob))
        slope = np.where(secant, measured, slopes[rows, knob])
        slope = np.copysign(np.maximum(np.abs(slope), _FLAT), slope)
        miss = np.nan_to_num(parents.miss + length * slopes[rows, move])
        correction = np.where(knob == Group.STAY, 0, np.clip(-miss / slope, -REACH, REACH))
        chosen = ~secant & (move != Group.WANDER)
        return Steps(parents.number, standing, move, size, knob, chosen, correction)

    def _select(
        self, judged: Directions, parents: Known, drawn: list[Steps], steps: Steps, followed: int
    ) -> Indices:
        """The rows of the `steps` to play, which are those of each draw in turn."""
        count, rows, rng = len(parents), np.arange(len(steps.move)), self._rng
        parts = ((one.move, one.length, one.knob, one.correction) for one in drawn)
        forecasts = (self._network.forecast(judged.hidden, *map(batch_of_one, p)) for p in parts)
        forecast = Forecast._make(np.hstack(columns)[0] for columns in zip(*forecasts, strict=True))
        origins = parents[rows % count]
        mass_shift = self._shifts(origins, steps)[rows, self._space.multiplet_of(origins.relic)]
        cells = landings(origins, mass_shift, forecast, rng)
        kept = np.flatnonzero(rng.random(count) < UNSELECTED)
        offered = (rows < followed) | (rows % count >= followed)
        # A secant step may pay only after several more, so it is passed over only as a repeat.
        forecast.worth[:followed] = np.maximum(forecast.worth[:followed], 0)
        return most_novel(self._archive, origins, cells, forecast, kept, offered, count)

    def _shifts(self, parents: Known, steps: Steps) -> Array:
        """The dex by which each step moves each coordinate."""
        shifts = np.zeros_like(parents.position)
        for direction, amount in ((steps.move, steps.length), (steps.knob, steps.correction)):
            along, stride = self._space.directions(parents.position, direction)
            shifts += along * (stride * amount)[:, None]
        return shifts
