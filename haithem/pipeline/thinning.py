"""Keeping few of a search's probes, so that the tree stays the same and splits can be checked."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from haithem.experiments.experiment import Experiment
from haithem.experiments.quantities import find_quantity
from haithem.scan.box import Array
from haithem.scan.cells import Keys, cells, joint_keys
from haithem.scan.chart import Chart
from haithem.scan.marks import FINE, signed_bins
from haithem.scan.walker import Answers
from haithem.tree.signature import PRESENT_SHARE

SIGNIFICANT_BITS = 13  # of a rounded quantity: one part in 8,000


def answer_keys(projections: Sequence[Experiment], table: pd.DataFrame) -> Keys:
    """Return a key for each point, shared by those that the same projections would see."""
    return joint_keys(*((found.significance(table) >= 1).astype(np.int64) for found in projections))


def thinned(
    points: pd.DataFrame, chart: Chart, answers: Answers, keep: int, seed: int
) -> pd.DataFrame:
    """Keep `keep` points of each part of a region, and as many of the probes that are not allowed.

    A part is what gives one set of `answers`. Each of its cells keeps its weight and at least one
    point, which is all that a stray part keeps. The halves of the search share `keep` equally, and
    rare points are kept first.
    """
    rng = np.random.default_rng(seed)
    in_region = points["region"].notna()
    others = points[~in_region].sample(min(keep, (~in_region).sum()), random_state=rng)
    allowed = points[in_region]
    if allowed.empty:
        return others.sort_index().reset_index(drop=True)
    region, cell = pd.factorize(allowed["region"])[0], cells(allowed)
    positions = chart.locate(allowed[list(chart.box.names)].to_numpy())
    ledger = allowed[["weight"]].assign(
        half=allowed.get("half", 1),
        part=joint_keys(region, answers(allowed)),
        cell=cell,
        draw=rng.exponential(size=len(allowed)) / rarity(region, cell, positions),
    )
    ledger["total"] = ledger.groupby(["part", "cell"])["weight"].transform("sum")
    ledger = ledger.sort_values("draw")
    first = ledger.groupby(["part", "cell"]).cumcount() == 0
    ledger["place"] = ledger.groupby(["part", "half", "cell"]).cumcount()
    rank = ledger.sort_values(["place", "draw"]).groupby(["part", "half"]).cumcount()
    present = ledger.groupby("part")["weight"].transform("sum") >= PRESENT_SHARE / 2
    kept = ledger.loc[first | (present & (rank < keep / ledger["half"].nunique()))]
    weight = kept["total"] / kept.groupby(["part", "cell"])["total"].transform("size")
    chosen = points.loc[kept.index.union(others.index)]
    chosen.loc[kept.index, "weight"] = weight
    return chosen.reset_index(drop=True)


def rarity(region: Keys, cell: Keys, positions: Array) -> Array:
    """Return how few points resemble each in its coordinates, in its cell and in its region.

    `region` numbers the regions from 0. The values sum to 2 in each.
    """
    bins = signed_bins(positions, FINE)
    total = np.zeros(len(region))
    for group in (pd.factorize(joint_keys(region, cell))[0], region):
        parts = (pd.factorize(joint_keys(group, along))[0] for along in bins.T)
        evened = sum((_by_group(group, 1 / np.bincount(part)[part]) for part in parts), 0 * total)
        total += _by_group(region, evened)
    return total


def _by_group(group: Keys, weights: Array) -> Array:
    """Scale weights to sum to 1 in each group."""
    return weights / np.bincount(group, weights)[group]


def rounded(points: pd.DataFrame) -> pd.DataFrame:
    """Round the computed quantities, which then pack into a third of the space."""
    points = points.copy()
    for name in filter(find_quantity, map(str, points.select_dtypes(float))):
        fraction, exponent = np.frexp(points[name].to_numpy())
        points.loc[:, name] = np.ldexp(
            np.round(fraction * 2**SIGNIFICANT_BITS), exponent - SIGNIFICANT_BITS
        )
    return points
