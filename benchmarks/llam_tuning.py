"""Try other settings of the outside searches, on small Lagrangians of the training space.

python benchmarks/llam_tuning.py
python benchmarks/llam_tuning.py de cmaes

Each line gives the geometric mean of 1 + cells after 10 and 20 turns. The first of a search has its
present settings. The Lagrangians are small and have allowed points, or all settings would tie.
"""

from contextlib import ExitStack
from functools import cache
from itertools import islice
from typing import Annotated
from unittest.mock import patch

import llam_baselines
import numpy as np
import typer
from llam_play import OUTSIDE, board_of, play

from haithem.llam.held_out import held_out_keys
from haithem.pipeline.strategies import STRATEGIES
from haithem.scan import classical, mls
from haithem.theory.lagrangian import Lagrangian
from haithem.theory.sampler import sample_lagrangians

THEORIES, TURNS = 10, 20
TRIALS = {
    "de": (classical, {"DE_POPULATION": (4, 8, 24), "DE_CROSSOVER": (0.3, 0.6, 0.9)}),
    "cmaes": (classical, {"CMA_POPULATION": (16, 32, 64), "CMA_STEP": (0.03, 0.1, 0.25)}),
    "mls": (mls, {"LONGEST_STEP": (0.1, 0.3), "TRAINING_POINTS": (384, 768)}),
    "cma_mae": (llam_baselines, {"MAE_STEP": (0.03, 0.1, 0.25), "MAE_RATE": (0.003, 0.02, 0.2)}),
    "nautilus": (llam_baselines, {"LIVE_POINTS": (10, 50), "NETWORKS": (0, 1)}),
    "sobol_roots": (llam_baselines, {"ROOT_HOPE": (0.1, 0.3, 1.0), "ROOT_TRIES": (3, 6)}),
}


@cache
def singlet_theories() -> tuple[Lagrangian, ...]:
    sample = sample_lagrangians(0, [1, 2], 12, held_out_keys())
    neutral = (one for one in sample if all(f.su2 == 1 and not f.hypercharge for f in one.fields))
    return tuple(islice(neutral, THEORIES))


def coverage(name: str, seeds: int) -> np.ndarray:
    player = (STRATEGIES | OUTSIDE)[name]
    cells = [
        [play(board, player, TURNS, seed)["cells"].split() for seed in range(seeds)]
        for board in (board_of(singlet_theories, index) for index in range(THEORIES))
    ]
    return np.exp(np.log1p(np.array(cells, dtype=int).mean(axis=1)).mean(axis=0))[[9, -1]]


def main(names: Annotated[list[str] | None, typer.Argument()] = None, seeds: int = 1) -> None:
    for name in names or TRIALS:
        module, choices = TRIALS[name]
        changes = [{key: v} for key in choices for v in choices[key] if v != getattr(module, key)]
        for change in ({}, *changes):
            with ExitStack() as stack:
                if change:
                    stack.enter_context(patch.multiple(module, **change))
                print(name, change, coverage(name, seeds).round(1), flush=True)


if __name__ == "__main__":
    typer.run(main)
