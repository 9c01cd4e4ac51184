"""What a staged search has left open: gaps, near misses, sparse ranges and the ends of regions."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from haithem.scan.cells import joint_keys
from haithem.scan.game import Aim
from haithem.scan.probes import Probes, best_per_key
from haithem.scan.regions import MASS_GAP, mass_pieces

AIM_SPAN = 0.5  # dex in m_dm
HINTS = 128

# The cheapest targets are played. A cost is on the scale of a shortfall.
GAP_COST = 0.2
MISS_COST = 0.3  # plus the least shortfall
END_COST = 0.7
FILL_COST, CELL_COST = 0.3, 0.12  # the second for the square root of the allowed cells
RETRY_FACTOR = 1.7  # for each game that a target has had


class _Target(NamedTuple):
    kind: int
    low: float  # log10(m_dm/GeV)
    high: float
    cost: float

    @property
    def key(self) -> tuple[int, int, int]:
        """Stays the same while the ends of a region move a little."""
        return self.kind, round(self.low / 0.1), round(self.high / 0.1)


class Progress(NamedTuple):
    """How far a search has come: its allowed cells, and its least shortfall."""

    cells: int
    shortfall: float


class Targets:
    """Keeps the best probes of a search, and aims further games."""

    def __init__(self) -> None:
        self._kept: list[Probes] = []
        self._tries: Counter[tuple[int, int, int]] = Counter()

    @property
    def progress(self) -> Progress:
        """How far the probes that were added have come."""
        (kept,) = self._kept
        return Progress(len(np.unique(kept.cell[kept.allowed])), kept.shortfall.min(initial=np.inf))

    def add(self, probes: Probes) -> None:
        """Keep the best probe of each cell, and the lightest and heaviest allowed of each niche."""
        known = Probes.join([*self._kept, probes[np.isfinite(probes.log_mass)]])
        groups = joint_keys(known.niche, known.allowed.astype(np.int64))
        ends = np.concatenate([best_per_key(groups, side * known.log_mass) for side in (1, -1)])
        rows = np.union1d(best_per_key(known.cell, known.shortfall), ends[known.allowed[ends]])
        self._kept = [known[rows]]

    def choose(self, count: int) -> list[Aim]:
        """The `count` most promising aims, each with probes to start from."""
        (kept,) = self._kept
        targets = [
            target
            for kind in np.unique(kept.kind).tolist()
            for find in (_mass_bins, _gaps_and_ends)
            for target in find(kind, kept[kept.kind == kind])
        ]
        targets.sort(key=lambda target: target.cost * RETRY_FACTOR ** self._tries[target.key])
        self._tries.update(target.key for target in targets[:count])
        return [_aim(target, kept) for target in targets[:count]]


def _mass_bins(kind: int, probes: Probes) -> Iterator[_Target]:
    """Each half-decade in which the kind was seen. Near misses and few cells cost least."""
    lows = np.floor(probes.log_mass / AIM_SPAN) * AIM_SPAN
    for low in np.unique(lows).tolist():
        inside = lows == low
        cells = len(np.unique(probes.cell[inside & probes.allowed]))
        if cells:
            cost = FILL_COST + CELL_COST * cells**0.5
        else:
            cost = MISS_COST + probes.shortfall[inside].min()
        yield _Target(kind, low, low + AIM_SPAN, cost)


def _gaps_and_ends(kind: int, probes: Probes) -> Iterator[_Target]:
    """The masses just beyond each region, and the middle of each gap between two."""
    masses = np.sort(probes.log_mass[probes.allowed])
    breaks = np.flatnonzero(np.diff(mass_pieces(masses))) + 1
    pieces = np.split(masses, breaks) if len(masses) else []
    for piece in pieces:
        yield _Target(kind, piece[0] - MASS_GAP, piece[0] - MASS_GAP / 3, END_COST)
        yield _Target(kind, piece[-1] + MASS_GAP / 3, piece[-1] + MASS_GAP, END_COST)
    for above in breaks:
        low, high = masses[above - 1] + MASS_GAP / 3, masses[above] - MASS_GAP / 3
        yield _Target(kind, low, high, GAP_COST)


def _aim(target: _Target, kept: Probes) -> Aim:
    """Start from the best probes on target, and from the best around it, of any kind."""
    aim = Aim(target.kind, target.low, target.high, kept)
    distance = aim.distance(kept)
    on_target = np.lexsort([kept.shortfall, distance])[: HINTS // 4]
    around = np.argsort(kept.shortfall + distance, kind="stable")[: HINTS - len(on_target)]
    return aim._replace(hints=kept[np.union1d(on_target, around)])
