"""Near-copies of events, as oversampling or overlapping files leave them.

An event has at least three times as many others in a shell from one tolerance to four as within
the tolerance, if they are spread smoothly along even one direction. Copies crowd into the middle.
"""

from typing import NamedTuple

import numpy as np
from scipy import special
from scipy.spatial import KDTree

PROBES = 500  # events whose neighbours are counted
MANY_FEATURES = 3  # continuous ones, in all of which no two events agree closely by chance
_SHELL = 4
_BY_CHANCE = 1e-3


class Crowding(NamedTuple):
    """The other events around some probes, summed over them."""

    equal: int
    near: int  # the rest of those within the tolerance in every column
    shell: int
    probes: int

    @classmethod
    def of(cls, events: KDTree, rows: np.ndarray, tolerance: float) -> "Crowding":
        """Count around an even sample of these rows."""
        probes = events.data[rows[:: -(-len(rows) // PROBES)]]
        equal, near, within = (
            int(events.query_ball_point(probes, radius, p=np.inf, return_length=True).sum())
            for radius in (0, tolerance, _SHELL * tolerance)
        )
        return cls(equal - len(probes), near - equal, within - near, len(probes))

    @property
    def copies(self) -> float:
        """The copies of an average probe, exact or near: 0, unless chance cannot give so many."""
        return self._beyond_chance(self.equal + self.near)

    @property
    def plain_copies(self) -> float:
        """Those that rounding cannot have made, if they also outnumber the shell; else 0."""
        return self._beyond_chance(self.near) if self.near > self.shell else 0.0

    def _beyond_chance(self, inside: int) -> float:
        pairs, others = inside // 2, self.shell // 2  # each may count twice
        if not pairs or special.betainc(pairs, others + 1, 1 / _SHELL) > _BY_CHANCE:
            return 0.0
        return (inside - self.shell / (_SHELL - 1)) / self.probes


def continuous(columns: np.ndarray) -> np.ndarray:
    """Return for each column whether most of an even sample of its values are distinct."""
    sample = columns[:: -(-len(columns) // PROBES)]
    return np.array([len(np.unique(column)) > len(column) / 2 for column in sample.T], bool)
