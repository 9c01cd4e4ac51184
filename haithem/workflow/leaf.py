"""A degenerate leaf as a proposer sees it, with the points on which its proposals are checked."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from haithem.scan.cells import cells, joint_keys, label_keys, log_bins
from haithem.tree.pairs import Pair, count_pairs
from haithem.tree.signature import Leaf
from haithem.workflow.reuse import TreeObservables

_STEP = 0.1  # dex: values of a quantity this close count as one


@dataclass(frozen=True)
class Name:
    """A name that a formula may use: a quantity of the table of points, or a parameter."""

    name: str
    unit: str
    meaning: str
    parameter: bool = False
    coupling: bool = False  # a parameter that is not a mass


@dataclass(frozen=True)
class Reach:
    """A projection file, on which a signal condition may rest."""

    id: str
    title: str
    in_tree: bool  # the tree already asks whether it sees a signal
    reads: tuple[str, ...]  # the quantities from which that is computed
    discovery_factor: float  # its reach for 3σ over its exclusion reach
    guessed: bool  # its figures could not be traced to a source

    @property
    def name(self) -> str:
        """The name by which a formula reads its signal over its exclusion reach."""
        return signal_name(self.id)


def signal_name(projection: str) -> str:
    """Return the column that holds a projection's signal over its exclusion reach."""
    return "signal_" + re.sub(r"\W", "_", projection, flags=re.ASCII)


@dataclass(frozen=True)
class RegionView:
    """The part of a region that a leaf holds."""

    id: str
    name: str
    lagrangian: str
    share: float  # of the whole region
    ranges: Mapping[str, tuple[float, float]]  # of each name that is a number somewhere in it
    benchmark: Mapping[str, float]  # one of its points, of median mass


@dataclass(frozen=True)
class LeafView:
    """Everything that a proposer may know about a leaf. Numbers meant for prompts are rounded."""

    leaf: Leaf
    path: tuple[str, ...]  # the tree's questions and answers on the way here, in words
    operators: Mapping[str, tuple[str, ...]]  # each Lagrangian's fields and terms, in words
    regions: tuple[RegionView, ...]
    names: Mapping[str, Name]
    reaches: Mapping[str, Reach]
    tree_observables: tuple[str, ...]  # what may not be reused, in words
    points: pd.DataFrame  # of the regions present, with `region` and `weight`
    reuse: TreeObservables
    halves: tuple[NDArray[np.bool_], ...] = ()  # the points of each, if the search had two
    _weights: dict[frozenset[str], NDArray[np.float64]] = field(default_factory=dict, init=False)

    @property
    def id(self) -> str:
        """The leaf's id in the tree."""
        return self.leaf.id

    @cached_property
    def traits(self) -> dict[str, Name]:
        """Its `names`, less signals in projections, absent relics and an only relic's copies."""
        relics = int(self.points["n_relics"].max())
        unlisted = {reach.name for reach in self.reaches.values()}
        for key, name in self.names.items():
            stem, _, relic = key.rpartition("_")
            if relic.isdecimal() and not name.parameter:
                copy = relics == 1 and stem in self.names
                unlisted |= {key} if copy or int(relic) > relics else set()
        return {key: name for key, name in self.names.items() if key not in unlisted}

    @cached_property
    def pairs(self) -> tuple[Pair, ...]:
        """Every pair of its regions, in order."""
        return count_pairs([self.leaf]).remaining

    @cached_property
    def rows(self) -> dict[str, NDArray[np.intp]]:
        """Each region's rows in `points`."""
        rows = self.points.groupby("region").indices
        return {region: np.asarray(rows[region]) for region in self.leaf.regions}

    def weights(self, names: frozenset[str]) -> NDArray[np.float64]:
        """Return the points' weights for a question that reads these names.

        A search leaves clumps in every quantity that does not define a cell. So a cell's weight is
        shared equally among the distinct values that its points have, however often each was drawn.
        """
        if names not in self._weights:
            bins = (log_bins(self.points[name].abs(), _STEP) for name in sorted(names))
            part, _ = pd.factorize(joint_keys(self._cells, *bins))
            evened = 1 / np.bincount(part)[part]
            total = np.bincount(self._cells, self.points["weight"]) / np.bincount(
                self._cells, evened
            )
            self._weights[names] = evened * total[self._cells]
        return self._weights[names]

    @cached_property
    def _cells(self) -> NDArray[np.int64]:
        return pd.factorize(joint_keys(label_keys(self.points["region"]), cells(self.points)))[0]
