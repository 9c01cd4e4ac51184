"""Compare the search's regions of the real singlet with those of a dense grid.

python benchmarks/search_grid.py
"""

import numpy as np
import pandas as pd
import typer

from haithem.experiments.cuts import THEORY_CUTS
from haithem.experiments.settings import ExperimentSettings
from haithem.scan.board import Board, lagrangian_board, margin_columns
from haithem.scan.cells import cells
from haithem.scan.guided import guided
from haithem.scan.regions import find_regions
from haithem.scan.scores import runs_agree
from haithem.scan.search import full_search
from haithem.theory.lagrangian import load_lagrangian

MASSES = np.concatenate(
    [np.geomspace(1, 1e5, 501), np.arange(52, 62, 0.05), np.arange(62, 63, 0.005)]
)
PORTALS = np.geomspace(1e-5, 10, 401)  # steps of 0.015 dex, where the relic band is 0.04 wide
SELF_COUPLINGS = np.concatenate([[1e-3, 0.01, 0.1], np.linspace(0.5, 10, 20)])


def allowed_on_grid(board: Board) -> pd.DataFrame:
    """The allowed nodes. The self-coupling enters only theory cuts, so it is varied last."""
    portals = np.concatenate([-PORTALS, PORTALS])
    survivors = []
    for masses in np.array_split(MASSES, 100):
        nodes = np.array(np.meshgrid(masses, portals, [1.0])).reshape(3, -1).T
        table = board.evaluate(nodes)
        measured = [c for c in margin_columns(table) if c.split("_", 1)[1] not in THEORY_CUTS]
        survivors.append(nodes[(table[measured] >= 0).all(axis=1)])
    nodes = np.concatenate(survivors)
    tables = [
        board.evaluate(np.column_stack([nodes[:, :2], np.full(len(nodes), self_coupling)]))
        for self_coupling in SELF_COUPLINGS
    ]
    return pd.concat([table[table["verdict"] == "allowed"] for table in tables], ignore_index=True)


def main(seeds: int = 5) -> None:
    """Print the grid's regions, then each seed's, with the share of the grid's cells it holds."""
    board = lagrangian_board(load_lagrangian("real_singlet"), ExperimentSettings())
    grid, expected = find_regions(allowed_on_grid(board), board.box)
    grid_cells = np.unique(cells(grid))
    runs = {f"grid of {2 * MASSES.size * PORTALS.size} nodes, {len(grid_cells)} cells": expected}
    for seed in range(seeds):
        points, summary = full_search(board, guided, seed=seed)
        found = np.isin(grid_cells, cells(points[points["verdict"] == "allowed"])).sum()
        verdict = "agrees" if runs_agree(summary.regions, expected) else "DISAGREES"
        title = f"seed {seed} {verdict}: {summary.coverage} cells, {found} of them the grid's"
        runs[title] = summary.regions
    for title, regions in runs.items():
        print(title)
        for region in regions:
            low, high = region.ranges["m_dm"]
            print(f"  {region.mechanism:18}{low:10.5g} to {high:<10.5g}{region.cells:5} cells")


if __name__ == "__main__":
    typer.run(main)
