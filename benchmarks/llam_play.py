"""Play strategies on the held-out Lagrangians, and add the games to a table.

python benchmarks/llam_play.py -o games.csv                           # the whole benchmark
python benchmarks/llam_play.py llam:10:0-4 guided:50:0:10 -o games.csv

Each argument is STRATEGY:TURNS:SEEDS, or that with :MOST_PARAMETERS to leave out the larger
Lagrangians. They are played in the order given. A game is written as soon as it ends, and is not
played if the table holds one as long, since a long game is scored at each shorter length too.
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import suppress
from functools import cache, partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import typer
from llam_baselines import cma_mae, nautilus, sobol_roots
from threadpoolctl import threadpool_limits

from haithem.experiments.settings import ExperimentSettings
from haithem.llam.held_out import held_out, validation
from haithem.llam.manner import Manner
from haithem.llam.network import Network, read_weights
from haithem.llam.player import play_with
from haithem.llam.weights import SHIPPED
from haithem.pipeline.strategies import STRATEGIES
from haithem.scan.board import Board, lagrangian_board
from haithem.scan.cells import cells
from haithem.scan.game import Game, GameOver, Rules, Strategy
from haithem.scan.regions import mass_pieces
from haithem.theory.lagrangian import Lagrangian

Lagrangians = Callable[[], tuple[Lagrangian, ...]]

SCORED_TURNS = (5, 10, 25, 50)
OUTSIDE = {"cma_mae": cma_mae, "nautilus": nautilus, "sobol_roots": sobol_roots}
ABLATIONS = {
    "llam": {},
    "no_forecast": {"foresees": False},
    "no_tempering": {"tempers": False},
    "no_team": {"in_team": False},
    "no_history": {"sees_history": False, "adapts": False},
    "no_history_tokens": {"sees_history": False},
    "no_lagrangian": {"sees_lagrangian": False},
    "no_ppo": {},  # the weights of --pretrained
    "untrained": {},
}
# Seed by seed, so that a run that is cut short still compares every strategy.
WHOLE = [f"{name}:50:{seed}" for seed in range(5) for name in STRATEGIES | OUTSIDE]


@cache
def strategy(name: str, weights: Path, pretrained: Path | None) -> Strategy:
    if name not in ABLATIONS:
        return (STRATEGIES | OUTSIDE)[name]
    path = pretrained if name == "no_ppo" else weights
    rng = np.random.default_rng(0)
    network = Network("small", rng) if name == "untrained" else read_weights(path)
    return partial(play_with, network, Manner(**ABLATIONS[name]))


def regions(allowed: pd.DataFrame) -> int:
    masses = allowed.groupby(["relics", "mechanism"], observed=True)["m_dm"]
    return sum(mass_pieces(np.log10(np.sort(group)))[-1] + 1 for _, group in masses)


def play(board: Board, player: Strategy, turns: int, seed: int) -> dict:
    """One game's scores. `cells` and `seconds` list the totals after each turn."""
    start, seconds = time.process_time(), []

    def ask(values: np.ndarray) -> object:
        answer = board.answer(values)
        seconds.append(time.process_time() - start)
        return answer

    game = Game(board, Rules(turns), ask)
    with threadpool_limits(1), suppress(GameOver), warnings.catch_warnings(action="ignore"):
        player(game, np.random.default_rng(seed))
    table = game.table()
    allowed = table[table["verdict"] == "allowed"]
    first_turns = allowed["turn"].to_numpy()[np.unique(cells(allowed), return_index=True)[1]]
    row = {
        "first_hit": allowed.index.min() + 1,
        "cells": " ".join(map(str, np.bincount(first_turns, minlength=turns + 1)[1:].cumsum())),
        "seconds": " ".join(f"{total:.2f}" for total in seconds),
    }
    for turn in SCORED_TURNS:
        found, played = allowed[allowed["turn"] <= turn], turn <= turns
        row[f"allowed_{turn}"] = len(found) if played else None
        row[f"regions_{turn}"] = regions(found) if played else None
    return row


@cache
def board_of(lagrangians: Lagrangians, index: int) -> Board:
    board = lagrangian_board(lagrangians()[index], ExperimentSettings(), threads=1)
    board.answer(board.box.from_unit(np.full((1, len(board.box)), 0.6)))  # loads the kernels
    return board


def game_row(where: tuple[Lagrangians, int], name: str, turns: int, seed: int, *files) -> dict:
    board = board_of(*where)
    row = {"strategy": name, "lagrangian": board.lagrangian.name, "parameters": len(board.box)}
    return row | {"seed": seed, "turns": turns} | play(board, strategy(name, *files), turns, seed)


def games_to_play(plans: list[str], lagrangians: Lagrangians, table: Path) -> Iterator[tuple]:
    keys, longest = ["strategy", "lagrangian", "seed"], {}
    if table.exists():
        longest = pd.read_csv(table).groupby(keys)["turns"].max().to_dict()
    largest_first = sorted(enumerate(lagrangians()), key=lambda pair: -len(pair[1].parameters))
    for name, turns, seeds, *most in (plan.split(":") for plan in plans):
        first, _, last = seeds.partition("-")
        for seed, (index, one) in product(range(int(first), int(last or first) + 1), largest_first):
            wanted = all(len(one.parameters) <= int(limit) for limit in most)
            if wanted and longest.get((name, one.name, seed), 0) < int(turns):
                longest[name, one.name, seed] = int(turns)
                yield (lagrangians, index), name, int(turns), seed


def main(
    output: Annotated[Path, typer.Option("-o")],
    plans: Annotated[list[str] | None, typer.Argument()] = None,
    weights: Path = SHIPPED,
    pretrained: Path | None = None,
    on_validation: Annotated[bool, typer.Option("--validation")] = False,
    workers: int | None = None,
) -> None:
    jobs = games_to_play(plans or WHOLE, validation if on_validation else held_out, output)
    pool = ProcessPoolExecutor(workers, get_context("spawn"))
    try:
        for game in as_completed(pool.submit(game_row, *job, weights, pretrained) for job in jobs):
            if error := game.exception():
                print(f"A game failed, and is missing: {error!r}", file=sys.stderr)
            else:
                row = pd.DataFrame([game.result()])
                row.to_csv(output, mode="a", header=not output.exists(), index=False)
    finally:
        pool.shutdown(cancel_futures=True)  # Ctrl-C does not wait for the games to come


if __name__ == "__main__":
    typer.run(main)
