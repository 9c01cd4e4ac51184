"""Search a Lagrangian, in one game or in stages, and sum up what was found."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from haithem.files.errors import InputError
from haithem.scan.board import MARGIN_PREFIX, Board, margin_columns
from haithem.scan.cells import coverage
from haithem.scan.game import MOST_PROBES, PROBES_PER_TURN, Advance, Game, Strategy, play
from haithem.scan.probes import best_per_key, shortfalls
from haithem.scan.records import NearMiss, SearchSummary
from haithem.scan.regions import find_regions, finite, outline
from haithem.scan.stages import play_stages
from haithem.scan.walker import Answers

FULL_PROBES = 72_000
LEAST_HALF = 12_000  # probes: with fewer, a half would have no second lap
NEAR_MISSES = 5


class Search(NamedTuple):
    """Every probe, with its `game`, `turn`, `region` and `weight`, and their summary."""

    points: pd.DataFrame
    summary: SearchSummary


def single_search(
    board: Board, strategy: Strategy, *, turns: int, seed: int = 0, advance: Advance | None = None
) -> Search:
    """Play one game on a Lagrangian's board."""
    table = play(board, strategy, turns=turns, seed=seed, advance=advance)
    return summarise(board, table.assign(game=1))


def full_search(
    board: Board,
    strategy: Strategy,
    *,
    probes: int = FULL_PROBES,
    seed: int = 0,
    advance: Advance | None = None,
    answers: Answers | None = None,
) -> Search:
    """Search in stages, with at most `probes` probes. Games played side by side share their turns.

    Unless the budget is small, it goes to two searches that know nothing of each other. A column
    `half` then tells them apart, so that each can confirm what the other claims.
    """
    if not PROBES_PER_TURN <= probes <= MOST_PROBES:
        raise InputError(
            f"A search cannot have {probes} probes. Give {PROBES_PER_TURN} to {MOST_PROBES:,}."
        )
    halves = 2 if probes >= 2 * LEAST_HALF else 1
    stages = (
        (games, {"half": half} if halves > 1 else {})
        for half, rng in enumerate(np.random.default_rng(seed).spawn(halves), start=1)
        for games in play_stages(board, strategy, probes // halves, rng, advance, answers)
    )
    return summarise(board, pd.concat(_numbered(stages), ignore_index=True))


def _numbered(stages: Iterable[tuple[list[Game], dict[str, int]]]) -> Iterator[pd.DataFrame]:
    """Yield the probes of each stage, with its labels, counting games and turns through all."""
    turns = games = 0
    for stage, labels in stages:
        tables = []
        for table in map(Game.table, stage):
            # A wide turn, as of the walk, is recorded as several games.
            game = games + 1 + table.groupby("turn").cumcount() // PROBES_PER_TURN
            tables.append(table.assign(turn=table["turn"] + turns, game=game, **labels))
            games = game.max()
        turns += max(len(game.history) for game in stage)
        yield pd.concat(tables).sort_values("turn", kind="stable")


def summarise(board: Board, table: pd.DataFrame) -> Search:
    """Find the regions of a table of probes, or else the points that came nearest."""
    points, regions = find_regions(table, board.box)
    stopped = table.loc[table["verdict"] == "excluded", "deciding_cut"].astype("str")
    counts = stopped.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    summary = SearchSummary(
        probes=len(table),
        turns=table["turn"].max(),
        allowed=sum(region.points for region in regions),
        not_assessed=(table["verdict"] == "not assessed").sum(),
        coverage=coverage(table),
        regions=regions,
        deciding_cuts={str(cut): count for cut, count in counts.items()},
        nearest=() if regions else _near_misses(board, table),
    )
    return Search(points, summary)


def _near_misses(board: Board, table: pd.DataFrame) -> tuple[NearMiss, ...]:
    """The nearest points that differ in kind or in the cut that stopped them."""
    probes = board.read(table[list(board.box.names)].to_numpy(), table)
    by_cut = shortfalls(probes.margins)
    rows = best_per_key(probes.kind + by_cut.argmax(axis=1), probes.shortfall)
    rows = rows[np.argsort(probes.shortfall[rows], kind="stable")[:NEAR_MISSES]]
    cuts = [column.removeprefix(MARGIN_PREFIX) for column in margin_columns(table)]
    entries = outline(table, board.box)
    misses = []
    for row in rows:
        margins, mechanism = probes.margins[row], table["mechanism"].iloc[row]
        failed = {
            cuts[cut]: margins[cut] if np.isfinite(margins[cut]) else None
            for cut in np.argsort(margins, kind="stable")
            if not margins[cut] >= 0
        }
        mechanism = mechanism if isinstance(mechanism, str) and mechanism else None
        misses.append(NearMiss(point=finite(entries.iloc[row]), mechanism=mechanism, failed=failed))
    return tuple(misses)
