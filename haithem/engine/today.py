"""Annihilation of a relic with its own kind today, by site and final state."""

from math import pi

import numpy as np
from numpy.typing import NDArray

from haithem.engine.bosons import annihilate_at
from haithem.engine.channels import final_kind, list_channels, open_channel, strength
from haithem.engine.layout import FERMION_PAIR, Tables, Work
from haithem.engine.prediction import N_FINALS, N_SITES, SITE_VELOCITY
from haithem.engine.sommerfeld import enhance_today
from haithem.engine.spectrum import spin_states
from haithem.kernels import subroutine

_FLAT = 1e-3  # a channel that changes less from the Galaxy to the dwarfs changes no further


@subroutine
def annihilate_today(t: Tables, w: Work, sector: int) -> None:
    """Set `w.sigmav` of a sector: zero unless it is stable."""
    _clear(w.sigmav[sector])
    a, w.early_sigmav[sector] = w.ground[sector], 1e-300
    if w.stable[sector]:
        annihilate_at(w, 2 * w.pole[a])
        _add_pair(t, w, a, t.anti[a])
        if a != t.anti[a]:
            _add_pair(t, w, a, a)


@subroutine
def _add_pair(t: Tables, w: Work, a: int, b: int) -> None:
    mass, sigmav = w.mass[a], w.pair_sigmav
    per_strength = 1 / (32 * pi * (mass * spin_states(t, a)) ** 2)
    _clear(sigmav)
    for channel in range(list_channels(t, w, a, b, w.pole[a] * (2 + SITE_VELOCITY[0] ** 2 / 4))):
        if not open_channel(t, w, a, b, channel):
            continue
        before, value = 0.0, 0.0
        for site in range(N_SITES):
            if site < 2 or abs(value - before) > _FLAT * value:
                before, value = value, strength(t, w, mass * SITE_VELOCITY[site] ** 2 / 4)
            w.early_sigmav[w.sector[a]] += per_strength * value * (site == 0)
            if w.process[2] != FERMION_PAIR:
                sigmav[site, final_kind(w.process[2], w.process[3])] += per_strength * value
            elif t.charge[a] + t.charge[b] == 0:
                for final in range(N_FINALS):
                    sigmav[site, final] += per_strength * w.by_final[final]
    if t.charge[a] == 0 and not w.tree_level:
        enhance_today(t, w, a, b)
    for site in range(N_SITES):
        for final in range(N_FINALS):
            w.sigmav[w.sector[a], site, final] += sigmav[site, final]


@subroutine
def _clear(sigmav: NDArray[np.float64]) -> None:
    for site in range(N_SITES):
        for final in range(N_FINALS):
            sigmav[site, final] = 0.0
