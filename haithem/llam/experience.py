"""What one game teaches the network about its own errors, with no change to the weights.

Two last layers are fitted to the game's steps by ridge regression, on the network's own view of
each direction: one corrects the slopes of Ω, and one favours the moves that have paid.
"""

import numpy as np

from haithem.llam.arrays import Tensor, floats, silu
from haithem.llam.network import Directions
from haithem.llam.space import Indices
from haithem.scan.box import Array

SLOPE_RIDGE = 100.0
RETURN_RIDGE = 1.0
BOLDNESS = 2.0  # the logit that a move gains from an extra return as large as the mean
MEMORY = 0.85  # the weight of a return, one turn later: cells fill up
_LEAST_RETURN = 0.01


def usual_error(length: Tensor, correction: Tensor) -> Tensor:
    """Of a step's predicted Ω, in dex: half the relic band, and more for each stride."""
    return 0.04 + 0.1 * (abs(length) + abs(correction))


class _Ridge:
    def __init__(self, width: int, ridge: float) -> None:
        self._prior = ridge * np.eye(width)
        self._gram, self._moment = np.zeros((width, width)), np.zeros(width)
        self.coefficients: np.ndarray = np.zeros(width)

    def add(self, rows: Array, targets: Array, weights: Array | float, memory: float = 1) -> None:
        weighted = rows.T * weights
        self._gram = memory * self._gram + weighted @ rows
        self._moment = memory * self._moment + weighted @ targets
        self.coefficients = np.linalg.solve(self._prior + self._gram, self._moment)


class Experience:
    """The corrections of one game. Each turn calls `corrected`, `note` and `learn`, in order."""

    def __init__(self, directions: int, width: int) -> None:
        self._identity = np.eye(directions)
        self._slopes = _Ridge(width + directions, SLOPE_RIDGE)
        self._returns = _Ridge(width + directions, RETURN_RIDGE)
        self._usual = _LEAST_RETURN
        self._waiting = np.zeros((0, width + directions)), np.zeros(0, dtype=np.intp), np.zeros(0)

    def corrected(self, judged: Directions, moves_too: bool) -> Directions:
        """The network's judgement of a turn's parents, as this game has corrected it."""
        self._views = silu(judged.hidden[0])
        self._views /= np.linalg.norm(self._views, axis=-1, keepdims=True)
        width = self._views.shape[-1]
        both = floats(np.column_stack([self._slopes.coefficients, self._returns.coefficients]))
        slopes, returns = np.moveaxis(self._views @ both[:width] + both[width:], -1, 0)
        liking = moves_too * BOLDNESS * returns / self._usual
        return judged._replace(
            slopes=judged.slopes + slopes, move_logits=judged.move_logits + liking
        )

    def note(
        self, rows: Indices, move: Indices, length: Array, knob: Indices, correction: Array
    ) -> None:
        """Keep the steps that were taken from some of those parents, with lengths in strides."""
        self._moves, knobs = (
            np.hstack([self._views[rows, taken], self._identity[taken]]) for taken in (move, knob)
        )
        self._steps = length[:, None] * self._moves + correction[:, None] * knobs
        self._errors = usual_error(length, correction)

    def learn(self, surprise: Array, rewards: Array, followed: Indices) -> None:
        """Take in how far each step's Ω was from the prediction, and its reward.

        The first steps were secant steps from the last turn's probes `followed`.
        """
        known = np.isfinite(surprise)
        steps, surprise = self._steps[known], surprise[known]
        # Cauchy's weights, since a step across a threshold says nothing of the slope.
        weights = 1 / (self._errors[known] ** 2 + surprise**2)
        self._slopes.add(steps, surprise + steps @ self._slopes.coefficients, weights)

        # A move's return includes the secant step after it, and so is known a turn later.
        moves, places, returns = self._waiting
        returns = returns + (places[:, None] == followed) @ rewards[: len(followed)]
        if len(returns):
            self._usual = max(MEMORY * self._usual, returns.mean(), _LEAST_RETURN)
            self._returns.add(moves, returns - returns.mean(), 1, MEMORY)
        places = np.arange(len(followed), len(self._moves))
        self._waiting = self._moves[places], places, rewards[places]
