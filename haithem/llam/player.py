"""Plays one game. The network chooses starts, parents and steps; secant steps land on the band."""

from math import ceil
from typing import NamedTuple

import numpy as np

from haithem.llam import betas
from haithem.llam.archive import (
    MOST_REWARD,
    OUTCOME,
    PARENT_LOGIT,
    Archive,
    Known,
    read_turn,
)
from haithem.llam.arrays import Tensor, batch_of_one, sigmoid
from haithem.llam.manner import Manner
from haithem.llam.network import BoardTensors, Network
from haithem.llam.space import Indices, Space
from haithem.llam.steps import Stepper, Steps
from haithem.llam.team import Team
from haithem.llam.tempering import Tempering
from haithem.llam.tokens import tokenise, without_lagrangian
from haithem.scan.box import Array
from haithem.scan.game import Game

POOL = 160  # the most parents that the network chooses among
HISTORY = 1024  # probes; a longer game is read as an even sample of this many
START_SHARE = 0.1  # of the network's part of a turn, at least, is fresh starts
FOLLOW_SHARE = 0.7  # of it, at most, is secant steps
FOLLOW_BAR = 0.2  # their expected return must reach this share of the last turn's mean reward
SECANT_TRIES = 4

FRESH, UNCHOSEN = 0, -1  # values of `Turn.choice`; the parent in place k of the pool is 1 + k


class Turn(NamedTuple):
    """A turn as training needs it. Its probes are secant steps, moves, starts and others'."""

    known: Known
    rewards: Array
    choice: Indices
    pool: Indices  # numbers of probes
    pool_standing: Array
    steps: Steps
    worth: Array  # the return that was expected of each secant step
    leads: Indices  # of the network's starts, as they were drawn
    units: Array


class Player:
    """The state of one game on a Lagrangian's board."""

    def __init__(
        self, network: Network, game: Game, rng: np.random.Generator, manner: Manner
    ) -> None:
        self.network, self.game, self.rng, self.manner = network, game, rng, manner
        tokens = tokenise(game.board)
        self.space = Space(game.board.chart, tokens)
        self._tempered = Tempering(game.board)
        bounds = np.pad(self.space.bounds.T, ((0, len(tokens.features) - len(self.space)), (0, 0)))
        self.tokens = np.hstack([tokens.features, bounds]), tokens.legs, tokens.sectors
        shown = self.tokens
        if not manner.sees_lagrangian:
            shown = without_lagrangian(shown[0]), 0 * shown[1], 0 * shown[2]
        self._board = network.encode(BoardTensors(*map(batch_of_one, shown)))
        self._outcomes, self._leads = np.zeros((0, OUTCOME)), np.zeros(0, dtype=np.intp)
        self._played = 0
        self.archive = Archive()
        self._stepper = Stepper(network, self._board, self.space, self.archive, manner, rng)
        self._team = Team(game, self.archive, rng) if manner.in_team else None
        self._own = 0  # how many of the last turn's probes were not the team's
        self._last: Turn | None = None

    def play_turn(self) -> Turn:
        """Propose a turn's probes, have them evaluated, and take in the answer."""
        game, rng, chart = self.game, self.rng, self.space.chart
        state, archive = self._state(), self.archive
        others = self._team.propose() if self._team else []
        width = game.rules.width - sum(len(positions) for positions, _ in others)
        starts = int(START_SHARE * width)
        open_places = width - starts
        choice, steps = np.full(open_places, FRESH), Steps.none()
        pool, pool_standing, worth = steps.parent, steps.standing, steps.size
        stepped, origins = np.zeros((0, len(chart))), np.zeros((0, len(chart.box)))
        if self._last:
            followed, worth = self._worth_following(state, self._last, width)
            pool, pool_standing = self._pool()
            choice = self._choose_parents(state, pool, pool_standing, open_places - len(followed))
            parents = followed.joined(archive.elites[pool[choice[choice != FRESH] - 1]])
            if len(parents):
                steps, taken = self._stepper.choose(state, parents, len(followed))
                secants, moves = np.split(taken, [np.searchsorted(taken, len(followed))])
                moved_from = choice[moves - len(followed)]
                choice = np.append(moved_from, choice[choice == FRESH])
                followed, worth = followed[secants], worth[secants]
                stepped = self._stepper.positions(pool[moved_from - 1])
                origins = parents.probes.values[taken]
                np.add.at(archive.elites.children, pool[moved_from - 1], 1)
            pool = archive.elites.number[pool]

        count = rng.binomial(starts + (choice == FRESH).sum(), 1 - self.manner.teacher_share)
        proposals = [(stepped, origins)]
        leads, units = np.zeros(0, dtype=np.intp), np.zeros((0, len(self.space)))
        if count:
            leads, units = self.network.draw_starts(
                self._board, state, count, self.space.bounds, rng
            )
            drawn = self.space.decode(leads, units, rng)
            proposals.append(self._tempered(*drawn) if self.manner.tempers else drawn)
        if self.manner.teacher and (rest := width - len(stepped) - count):
            proposals.append(self.manner.teacher(chart, rest, rng))
        game.probe(chart.reach(*map(np.vstack, zip(*proposals, *others, strict=True))))

        known, self._own = read_turn(game, self.space, self.manner.projections), width
        if len(stepped):
            self._stepper.measure(known, len(worth))
        choice = np.pad(choice, (len(worth), len(known) - open_places), constant_values=UNCHOSEN)
        rewards = archive.add(known)
        if len(stepped):
            self._stepper.learn(known, rewards, followed.number - self._played + len(known))
        if self._team:
            self._team.learn(known, rewards)
        turn = Turn(known, rewards, choice, pool, pool_standing, steps, worth, leads, units)
        self._remember(turn)
        return turn

    def _state(self) -> Tensor:
        seen = np.full((1, len(self._leads)), self.manner.sees_history)
        history = batch_of_one(self._outcomes), batch_of_one(self._leads), seen
        return self.network.state(self._board, *history, np.array([self.game.turns_left]))

    def _remember(self, turn: Turn) -> None:
        self._last = turn
        self._played += len(turn.known)
        kept = np.ones(len(self._leads) + len(turn.known), dtype=bool)
        if self._played > HISTORY:
            old = len(self._leads)
            kept[:old] = self.rng.random(old) < 1 - len(turn.known) / self._played
            kept[old:] = self.rng.random(len(turn.known)) < HISTORY / self._played
        self._outcomes = np.vstack([self._outcomes, turn.known.outcome])[kept]
        self._leads = np.concatenate([self._leads, turn.known.lead])[kept]

    def _worth_following(self, state: Tensor, last: Turn, width: int) -> tuple[Known, Array]:
        """The last turn's probes to steer towards the band, and the return expected of each."""
        known = last.known[np.arange(self._own)]
        standing = batch_of_one(self.archive.standing(known))
        logits = self.network.follow_logits(state, batch_of_one(known.outcome), standing)[0]
        noise = self.manner.follow_noise * self.rng.standard_normal(len(known))
        hope = MOST_REWARD * sigmoid(logits + noise)
        missed = (np.abs(known.probes.offset) > 1) & (known.tries < SECANT_TRIES)
        rows = np.flatnonzero(missed & (hope > FOLLOW_BAR * max(last.rewards.mean(), 0.01)))
        rows = rows[np.argsort(-hope[rows], kind="stable")[: ceil(FOLLOW_SHARE * width)]]
        return known[rows], MOST_REWARD * sigmoid(logits)[rows]

    def _choose_parents(self, state: Tensor, pool: Indices, standing: Array, count: int) -> Indices:
        """So many choices among the pool and a fresh start. The fresh starts come last."""
        shown = self.archive.elites.outcome[pool], standing, np.ones(len(pool), dtype=bool)
        logits = self.network.choice_logits(state, *map(batch_of_one, shown))
        return -np.sort(-betas.choose(logits.repeat(count, 0), self.rng))

    def _pool(self) -> tuple[Indices, Array]:
        """The elites that are offered as parents, drawn by the plain rule, and their standing."""
        standing = self.archive.standing(self.archive.elites)
        luck = 10 * standing[:, PARENT_LOGIT] + self.rng.gumbel(size=len(standing))
        rows = np.argsort(-luck, kind="stable")[:POOL]
        return rows, standing[rows]


def play_with(network: Network, manner: Manner, game: Game, rng: np.random.Generator) -> None:
    """A strategy, once it is given a network and a manner."""
    player = Player(network, game, rng, manner)
    while game.turns_left:
        player.play_turn()
