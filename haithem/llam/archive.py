"""What a game has found so far: as the network reads it, and as it is rewarded."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from haithem.experiments.experiment import Experiment
from haithem.llam.space import Indices, Space
from haithem.llam.tokens import KNOWN_CUTS
from haithem.scan.box import Array
from haithem.scan.cells import (
    MASS_STEP,
    SIGMA_SI_FLOOR,
    SIGMAV_FLOOR,
    SIGNAL_STEP,
    Keys,
    joint_keys,
    label_keys,
)
from haithem.scan.game import Game
from haithem.scan.probes import Probes, best_per_key
from haithem.scan.regions import MASS_GAP

_MECHANISMS = ("resonance:h", "resonance", "forbidden", "secluded", "semi", "conversion", "co-")
OUTCOME = len(KNOWN_CUTS) + len(_MECHANISMS) + 14
STANDING = 16
# Places in an outcome: see `read_turn`.
OFF_BAND, ALLOWED, SHORTFALL, SHORTFALL_OFF_BAND = 0, 4, 5, 6
SIGNALS, MECHANISM = slice(9, 11), slice(14, 14 + len(_MECHANISMS))
MARGINS = slice(-len(KNOWN_CUTS), None)
SIGNAL_SPANS = 4, 3  # the dex of sigma_si_p and sigmav that are 1 there
AT_LIMIT = -1.23  # what a margin of 0 is there; the widest is then 0
PARENT_LOGIT, FOLLOW_LOGIT = 0, 1  # the places in a standing of the rules that learning corrects

NICHE_BONUS = 0.3  # a new cell is worth 1, and this much more in a new niche
REGION_BONUS = 1.5  # and this much more if no allowed point of its kind is within 0.3 dex
TESTABLE_BONUS = 1.0  # and this if a projection would see it, and no such point is that near
MOST_REWARD = 1 + NICHE_BONUS + REGION_BONUS + TESTABLE_BONUS
NEAR_MISS = 0.1  # the most that bringing a niche closer is worth
_NEARNESS = 0.3  # the shortfall, beyond the game's least, at which that has fallen by e


@dataclass
class Known:
    """Probes, with what the player keeps about each."""

    probes: Probes
    number: Indices  # in the game
    position: Array
    lead: Indices
    relic: Indices  # the token of the multiplet at the mass of the most abundant relic
    unit: Array
    outcome: Array
    miss: Array  # log10 of Ω over the middle of the band; NaN if there is none
    bins: Keys  # (n, 4): mechanism, mass, sigma_si_p and sigmav
    within: Array  # (n, 3): its place inside the last three, from 0 to 1
    testable: NDArray[np.bool_]  # allowed, and some projection would see it at 3σ
    children: Array
    tries: Indices  # secant steps since the last ordinary one
    knob: Indices  # the direction of the last of them
    slope: Array  # what it measured: dex of Ω per dex. NaN if nothing

    def __len__(self) -> int:
        return len(self.number)

    def __getitem__(self, rows: Indices) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    def joined(self, other: Self) -> Self:
        _, *pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(Probes.join([self.probes, other.probes]), *map(np.concatenate, pairs))


def read_turn(game: Game, space: Space, projections: Sequence[Experiment]) -> Known:
    """The answer to a game's last turn."""
    board, probes, table = game.board, game.history[-1], game.tables[-1]
    count, band = len(probes), board.band
    position = board.chart.locate(probes.values)
    lead, unit = space.encode(position, probes.values)
    miss = probes.offset * (np.log10(band.high / band.low) / 2 if band else 1)
    floors = {"m_dm": 1e-3, "sigma_si_p": SIGMA_SI_FLOOR, "sigmav": SIGMAV_FLOOR}
    logs = np.log10(np.column_stack([np.fmax(table[c].to_numpy(), f) for c, f in floors.items()]))
    logs = np.minimum(logs, 10)
    bins, within = np.divmod(logs / (MASS_STEP, SIGNAL_STEP, SIGNAL_STEP), 1)
    margins = np.full((count, len(KNOWN_CUTS)), np.inf)
    for cut, column in zip(board.cuts, probes.margins.T, strict=True):
        if cut in KNOWN_CUTS:
            margins[:, KNOWN_CUTS.index(cut)] = column
    codes, names = pd.factorize(table["mechanism"], use_na_sentinel=False)
    mechanisms = np.array([[str(name).startswith(m) for m in _MECHANISMS] for name in names])
    known_miss = np.nan_to_num(miss).clip(-6, 6)
    outcome = np.column_stack(
        [
            np.abs(probes.offset) > 1,
            np.isnan(miss),
            known_miss / 2,
            np.arcsinh(known_miss / 0.05) / 3,
            probes.allowed,
            np.log1p(probes.shortfall),
            np.log1p(5 * probes.shortfall_off_band) / 2,
            unit[:, 0],
            ((logs - (2.5, -47, -27)) / (1.5, *SIGNAL_SPANS)).clip(-3, 3),
            within - 0.5,
            mechanisms[codes],
            np.arcsinh(np.nan_to_num(margins, nan=-1).clip(-10, 2) / 0.1) / 3 + AT_LIMIT,
        ]
    )
    testable = np.zeros(count, dtype=bool)
    for projection in projections if probes.allowed.any() else ():
        testable |= probes.allowed & (projection.significance(table) >= 1)
    return Known(
        probes=probes,
        number=sum(map(len, game.history[:-1])) + np.arange(count),
        position=position,
        lead=lead,
        relic=space.nearest_multiplet(position, probes.log_mass),
        unit=unit,
        outcome=outcome,
        miss=miss,
        bins=np.column_stack([label_keys(table["mechanism"]), bins.astype(np.int64)]),
        within=within,
        testable=testable,
        children=np.zeros(count),
        tries=np.zeros(count, dtype=np.intp),
        knob=np.zeros(count, dtype=np.intp),
        slope=np.full(count, np.nan),
    )


class Archive:
    """The best probe of each cell."""

    def __init__(self) -> None:
        self._elites: list[Known] = []  # empty before the first turn
        self._allowed = self._tested = np.zeros(0, dtype=np.int64)  # the places of such points

    @property
    def elites(self) -> Known:
        return self._elites[0]

    @property
    def cells(self) -> Keys:
        """Those that hold an allowed point."""
        return joint_keys(*self.elites.bins[self.elites.probes.allowed].T)

    def add(self, latest: Known) -> Array:
        """Keep the probes that improve on their cells, and return the reward of each."""
        self._elites = self._elites or [latest[np.arange(0)]]
        rewards = self._for_new_cells(latest) + self._for_near_misses(latest)
        both = latest.joined(self.elites)  # of allowed probes the newest stays, so that they wander
        self._elites = [both[best_per_key(both.probes.cell, both.probes.shortfall)]]
        places = place_keys(latest.probes)
        self._allowed = np.union1d(self._allowed, places[latest.probes.allowed])
        self._tested = np.union1d(self._tested, places[latest.testable])
        return rewards

    def standing(self, known: Known) -> Array:
        """How some probes stand among all that was found: (n, STANDING)."""
        elites, own = self.elites.probes, known.probes
        niches, niche = np.unique(elites.niche, return_inverse=True)
        least = elites.shortfall[best_per_key(niche, elites.shortfall)]
        place = np.searchsorted(niches, own.niche)
        best, behind = least.min(), own.shortfall - least[place]
        fertility = np.exp((least[niche] - elites.shortfall) / 0.05) / (1 + self.elites.children)
        parent = (best - least[place]) / 0.3 - behind / 0.05 - np.log1p(known.children)
        parent -= np.log(np.bincount(niche, fertility))[place] / 2
        hope = np.maximum(own.shortfall_off_band - best, 0)
        follow = -2 - 4 * hope - np.abs(np.nan_to_num(known.miss))
        taken = self.elites.bins[elites.allowed]
        shifts = np.vstack([np.zeros(4), np.eye(4)[1:], -np.eye(4)[1:]]).astype(np.int64)
        around = (known.bins + shifts[:, None]).reshape(-1, 4)
        crowds = _counts(around[: 2 * len(known), :2], taken[:, :2]).reshape(2, -1)
        return np.column_stack(
            [
                np.maximum(parent, -30) / 10,
                np.maximum(follow, -30) / 10,
                np.log1p(known.children),
                np.log1p(5 * behind) / 2,
                np.log1p(least[place]),
                known.tries / 2,
                np.isfinite(known.slope),
                *np.log1p(crowds) / 2,
                *(_counts(around, taken) > 0).reshape(len(shifts), -1),
            ]
        )

    def in_no_region(self, probes: Probes) -> NDArray[np.bool_]:
        """Whether no allowed point of a probe's kind is at its place or the next."""
        return _far_from(probes, self._allowed)

    def _for_new_cells(self, latest: Known) -> Array:
        """Probes that open the same cell, niche or region in one turn share its reward."""
        old, new, places = self.elites.probes, latest.probes, place_keys(latest.probes)
        cells = joint_keys(*latest.bins.T)

        def shared(keys: Keys, opens: NDArray[np.bool_]) -> Array:
            opens = opens & new.allowed
            return opens / np.maximum(_counts(keys[:, None], keys[opens, None]), 1)

        return (
            shared(cells, ~np.isin(cells, self.cells))
            + NICHE_BONUS * shared(new.niche, ~np.isin(new.niche, old.niche[old.allowed]))
            + REGION_BONUS * shared(places, self.in_no_region(new))
            + TESTABLE_BONUS * shared(places, latest.testable & _far_from(new, self._tested))
        )

    def _for_near_misses(self, latest: Known) -> Array:
        old, new = self.elites.probes, latest.probes
        shortfall = np.concatenate([old.shortfall, new.shortfall])
        nearness = np.exp((shortfall.min() - shortfall) / _NEARNESS)
        niches, niche = np.unique(np.concatenate([old.niche, new.niche]), return_inverse=True)
        before = np.zeros(len(niches))
        np.maximum.at(before, niche[: len(old)], nearness[: len(old)])
        return NEAR_MISS * np.maximum(nearness - before[niche], 0)[len(old) :]


def place_keys(probes: Probes, shift: int = 0) -> Keys:
    """A key for each probe's kind and its 0.3 dex of mass, or the range `shift` above that."""
    ranges = np.nan_to_num(probes.log_mass, posinf=0) // MASS_GAP
    return joint_keys(probes.kind, ranges.astype(np.int64) + shift)


def _far_from(probes: Probes, taken: Keys) -> NDArray[np.bool_]:
    below, own, above = (np.isin(place_keys(probes, shift), taken) for shift in (-1, 0, 1))
    return ~(below | own | above)


def _counts(rows: Keys, among: Keys) -> Indices:
    """How often each row of integers occurs in another table."""
    keys, table = joint_keys(*rows.T), np.sort(joint_keys(*among.T))
    return table.searchsorted(keys, "right") - table.searchsorted(keys, "left")
