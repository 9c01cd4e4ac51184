"""The cost of a turn's proposals, or the search of `discover` with `llam` and with `guided`.

python benchmarks/llam_discover.py
python benchmarks/llam_discover.py inert_doublet sampled_934ee4aa0d    # or from the validation set
"""

import time
from itertools import permutations, product
from typing import Annotated

import numpy as np
import typer

from haithem.experiments.settings import ExperimentSettings
from haithem.llam.held_out import validation
from haithem.llam.strategy import llam
from haithem.scan.board import Board, lagrangian_board
from haithem.scan.game import Game, Rules
from haithem.scan.guided import guided
from haithem.scan.scores import unmatched
from haithem.scan.search import FULL_PROBES, full_search
from haithem.theory.lagrangian import load_lagrangian


def board_of(name: str) -> Board:
    known = {one.name: one for one in validation()}
    return lagrangian_board(known.get(name) or load_lagrangian(name), ExperimentSettings(), 1)


def proposal_seconds(board: Board, turns: int) -> np.ndarray:
    """The CPU time between each answer and the next question."""
    marks = [time.process_time()]

    def ask(values: np.ndarray) -> object:
        marks.append(time.process_time())
        answer = board.answer(values)
        marks.append(time.process_time())
        return answer

    llam(Game(board, Rules(turns), ask), np.random.default_rng(0))
    return np.diff(marks)[::2]


def main(
    lagrangians: Annotated[list[str] | None, typer.Argument()] = None,
    seeds: int = 1,
    probes: int = FULL_PROBES,
) -> None:
    if not lagrangians:
        proposal_seconds(board_of("real_singlet"), 1)  # loads the kernels and the weights
        for name in ("inert_doublet", "example_30", "example_200"):
            first, *later = proposal_seconds(board_of(name), 5)
            print(f"{name}: turn 1 {first:.3f} s, later turns at most {max(later):.3f} s")
    for name, seed in product(lagrangians or (), range(seeds)):
        board, regions = board_of(name), []
        board.answer(board.box.from_unit(np.full((1, len(board.box)), 0.6)))  # loads the kernels
        for strategy in (guided, llam):
            start = time.process_time()
            found = full_search(board, strategy, probes=probes, seed=seed).summary
            regions.append(found.regions)
            print(
                f"{name}, {strategy.__name__}, seed {seed}: {found.coverage} cells and "
                f"{len(found.regions)} regions in {time.process_time() - start:.1f} s"
            )
        for strategy, (own, other) in zip((guided, llam), permutations(regions), strict=True):
            alone = [region.name for region in unmatched(own, other)]
            print(f"  only {strategy.__name__}: {alone}", flush=True)


if __name__ == "__main__":
    typer.run(main)
