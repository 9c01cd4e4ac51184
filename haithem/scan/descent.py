"""Descents: steps that mend several cuts at once, from the measured slopes of all margins.

A small region lies where many cuts meet, and there almost every random step breaks one of them.
"""

import numpy as np
from scipy.optimize import nnls

from haithem.scan.board import Board
from haithem.scan.box import Array
from haithem.scan.game import Aim
from haithem.scan.moves import long_steps
from haithem.scan.probes import Probes

MOST_NUDGES = 16  # directions whose slope is measured in one turn
NUDGE = 0.04  # of a long step
STEPS = 7  # tried in one turn, from bold to cautious
DAMPING = (1e-3, 3.0)
CLEARANCE = 0.02  # the margin that a step aims for
WIDE_MARGIN = 3.0  # a wider one, or an infinite one, counts as this
MASS_SCALE = 3.0  # the margin that a dex of mass counts for
PROGRESS = 0.03  # the least share of its loss that a turn must remove
PATIENCE = 3  # turns without progress


class Descent:
    """Carries one probe towards the allowed points of an aim.

    Each turn it nudges its best probe in several directions, and steps from it by the slopes that
    the last nudges gave.
    """

    def __init__(self, board: Board, aim: Aim, start: Probes, position: Array) -> None:
        self._board, self._aim = board, aim
        self.best, self._position = start, position
        self._nudges = self._changes = np.zeros((0, 0))
        # An allowed start walks towards the aim and stays allowed; a miss stays inside the aim.
        self._mass_weight = 0.1 if start.allowed[0] else MASS_SCALE
        self._measured = 0
        self._idle = -1  # the first turn only measures

    @staticmethod
    def width(board: Board) -> int:
        """About how many probes a descent takes each turn."""
        return min(len(board.chart) + 2, MOST_NUDGES) + STEPS

    @property
    def finished(self) -> bool:
        """Whether it has arrived or stalled."""
        return self._idle >= PATIENCE or not self._loss(self.best)[0]

    def propose(self, rng: np.random.Generator) -> tuple[Array, Array]:
        """Positions to probe, nudges first and then steps, and values to reach them from."""
        nudges = NUDGE * long_steps(self._board.chart, self._position, MOST_NUDGES, rng)
        self._measured = len(nudges)
        moves = [nudges * rng.choice([-1, 1], (len(nudges), 1))]
        if len(self._nudges):
            moves.append(self._steps(rng))
        positions = self._position * 10 ** np.vstack(moves)
        return positions, self.best.values.repeat(len(positions), axis=0)

    def learn(self, probes: Probes, positions: Array) -> None:
        """Take in the answer to `propose`, and the positions that were really reached."""
        self._nudges = np.log10(np.abs(positions[: self._measured] / self._position))
        with np.errstate(invalid="ignore"):  # a margin of −∞ in both says nothing
            changes = self._levels(probes)[: self._measured] - self._levels(self.best)
        self._changes = np.nan_to_num(changes)
        loss, before = self._loss(probes), self._loss(self.best)[0]
        row = int(loss.argmin())
        self._idle = 0 if loss[row] < (1 - PROGRESS) * before else self._idle + 1
        if loss[row] < before:
            self.best, self._position = probes[row : row + 1], positions[row]

    def _loss(self, probes: Probes) -> Array:
        loss = probes.shortfall + self._mass_weight * self._aim.outside(probes)
        return np.where(probes.kind == self._aim.kind, loss, np.inf)

    def _levels(self, probes: Probes) -> Array:
        """What must be kept high: the margins, and the mass with either sign."""
        margins = np.minimum(self._board.smooth_margins(probes), WIDE_MARGIN)
        return np.column_stack([margins, MASS_SCALE * probes.log_mass[:, None] * [1, -1]])

    def _steps(self, rng: np.random.Generator) -> Array:
        """Minimise |what is still lacking|² + damping × |step|² to first order, by its dual."""
        levels = self._levels(self.best)[0]
        lacking = np.nan_to_num(CLEARANCE - levels, nan=-WIDE_MARGIN, posinf=WIDE_MARGIN)
        outside = np.nan_to_num(
            MASS_SCALE * np.array([self._aim.low, -self._aim.high]) - levels[-2:]
        )
        steps = np.empty((STEPS, len(self._nudges)))
        for step, damping in zip(steps, np.geomspace(*DAMPING, STEPS), strict=True):
            lacking[-2:] = np.minimum(outside, outside * 0.01 ** rng.random())
            # A random metric varies the direction, since a change of mechanism has no slope.
            metric = np.exp(rng.normal(0, 0.7, len(step))) / NUDGE
            slopes = metric[:, None] * self._changes
            root = np.sqrt(damping)
            pull, _ = nnls(
                np.vstack([slopes, root * np.eye(len(lacking))]),
                np.concatenate([np.zeros(len(step)), lacking / root]),
                maxiter=1000,
            )
            step[:] = metric * (slopes @ pull)
        # No move is longer than a long step in any direction, or than a dex in any coordinate.
        moves = steps @ self._nudges
        longest = np.abs(np.hstack([NUDGE * steps, moves])).max(axis=1, keepdims=True)
        return moves / np.maximum(longest, 1)
