"""The stages of a search: open games first, then laps of aimed games and a walk, until it settles.

One long game tends to settle in the regions that it finds first. Several find more, a game aimed
at one kind of point and one range of mass has nothing else to settle in, and the walk fills out
what they found.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count
from math import ceil

import numpy as np
import pandas as pd

from haithem.scan.board import Board
from haithem.scan.game import PROBES_PER_TURN, Advance, Game, Rules, Strategy, counted_answer
from haithem.scan.lockstep import play_together
from haithem.scan.probes import Probes
from haithem.scan.targets import Progress, Targets
from haithem.scan.walker import Answers, Walker

USUAL_PROBES = 100_000  # for each further such budget, the stages grow by their first size
OPEN_GAMES, OPEN_TURNS = 4, 10  # a small budget plays fewer games rather than shorter ones
AIMS, AIMED_TURNS, AIMED_WIDTH = 8, 8, 64  # of each lap
WALK_GROWTH = 2048  # each lap's walk has so many more probes than the last
WIDEST_WALK = 4  # in games side by side

LEAST_LAPS = 4
LEAST_PROBES = 1250  # for each parameter, before a search may end early
SETTLED = 0.02  # the last lap changes the cells and the least shortfall by under this share
OUT_OF_REACH = 1.0  # a least shortfall, about two decades, that ends a stalled search at once


def play_stages(
    board: Board,
    strategy: Strategy,
    probes: int,
    rng: np.random.Generator,
    advance: Advance | None,
    answers: Answers | None,
) -> Iterator[list[Game]]:
    """Play the games of each stage in turn, with at most `probes` probes in all."""
    size = ceil(probes / USUAL_PROBES)
    most_aims = min(size * AIMS, probes // (4 * AIMED_TURNS * AIMED_WIDTH))  # the walk needs some
    spare = probes - LEAST_PROBES * len(board.box)
    ask = partial(counted_answer, board, advance)
    targets, walker = Targets(), Walker(Game(board, Rules(1), ask), rng, answers)

    def record(games: list[Game]) -> Probes:
        nonlocal probes
        played = Probes.join(turn for game in games for turn in game.history)
        probes -= len(played)
        targets.add(played)
        return played

    def play(rules: list[Rules]) -> Iterator[list[Game]]:
        if rules:
            games = play_together(board, strategy, rules, rng, advance)
            tables = pd.concat(table for game in games for table in game.tables)
            walker.take_in(tables, record(games))
            yield games

    yield from play(_open_rules(probes, size))
    for lap in count(1):
        before = targets.progress
        aims = targets.choose(min(most_aims, probes // (AIMED_TURNS * AIMED_WIDTH)))
        yield from play([Rules(AIMED_TURNS, AIMED_WIDTH, aim) for aim in aims])
        if (steps := min(size * lap * WALK_GROWTH, probes)) < AIMED_WIDTH:
            return
        turns = ceil(steps / (size * min(1 + lap, WIDEST_WALK) * PROBES_PER_TURN))
        walk = Game(board, Rules(turns, steps // turns), ask)
        walker.walk(walk)
        record([walk])
        yield [walk]
        if probes <= spare and _settled(before, targets.progress, lap):
            return


def _open_rules(probes: int, size: int) -> list[Rules]:
    turns = probes // PROBES_PER_TURN
    turns = min(max(turns // 4, 2 * OPEN_TURNS), turns, size * OPEN_GAMES * OPEN_TURNS)
    games = max(turns // OPEN_TURNS, 1)
    return [Rules(turns // games, seat=seat) for seat in range(games)]


def _settled(before: Progress, now: Progress, lap: int) -> bool:
    grew = now.cells > (1 + SETTLED) * before.cells
    neared = now.shortfall < (1 - SETTLED) * before.shortfall
    return not (grew or neared) and (lap >= LEAST_LAPS or now.shortfall > OUT_OF_REACH)
