"""Divide the dark states into sectors: those that the plasma holds in chemical equilibrium.

Conserved charges are not enough to tell. The two halves of a complex singlet under Z₂ share every
charge that a phase can show, and yet each is stable; and a feeble coupling converts too slowly.
At tree level any coupling joins two states, as other programs assume.
"""

from math import exp

from haithem.engine.conversion import conversion_rate
from haithem.engine.cosmology import X_TYPICAL, boltzmann, hubble
from haithem.engine.layout import FIRST_DARK, NONE, SECTORS, Tables, Work
from haithem.kernels import subroutine

_FAST = 1000.0  # in expansion rates
_CO_ANNIHILATES = 5.0  # Δm/T up to which the lighter state must be converted fast as well


@subroutine
def find_sectors(t: Tables, w: Work) -> bool:
    """Number the sectors from the lightest up. Return whether there is room for them."""
    for state in range(t.n_states):
        w.sector[state] = NONE
    for family in range(t.n_families):
        w.linked[family] = False
    w.n_sectors = 0
    for place in range(t.n_states - FIRST_DARK):
        a = w.ordered[place]
        if w.sector[a] != NONE:
            continue
        if w.n_sectors == SECTORS:
            return False
        _add_state(t, w, a)
    return True


@subroutine
def _add_state(t: Tables, w: Work, a: int) -> None:
    """Give a state a sector of its own, and merge that with each one that it joins fast enough."""
    own, rate = w.n_sectors, w.conversion
    w.n_sectors += 1
    w.ground[own] = a
    for sector in range(w.n_sectors):
        rate[sector] = 0.0
    for b in range(FIRST_DARK, t.n_states):
        if w.sector[b] != NONE and t.family[b] == t.family[a]:
            rate[w.sector[b]] += conversion_rate(t, w, a, b, w.pole[a] / X_TYPICAL)
    w.sector[a] = w.sector[t.anti[a]] = own
    while True:
        best = own
        for sector in range(w.n_sectors):
            if sector != own and rate[sector] > (0.0 if best == own else rate[best]):
                best = sector
        if best == own:
            return
        light, heavy = min(best, own), max(best, own)
        if w.tree_level or _is_fast(w, a, light, heavy, rate[best]):
            _merge(t, w, light, heavy)
            own = light
        else:
            rate[best], w.linked[t.family[a]] = 0.0, True


@subroutine
def _is_fast(w: Work, a: int, light: int, heavy: int, rate: float) -> bool:
    """Return whether two sectors stay in equilibrium through a state that converts at this rate."""
    mass = w.pole[w.ground[heavy]]
    temperature = mass / X_TYPICAL
    gap = min((mass - w.pole[w.ground[light]]) / temperature, _CO_ANNIHILATES)
    needed = _FAST * exp(gap) * hubble(temperature)
    return rate * boltzmann((w.pole[a] - mass) / temperature) > needed


@subroutine
def _merge(t: Tables, w: Work, light: int, heavy: int) -> None:
    for state in range(FIRST_DARK, t.n_states):
        sector = w.sector[state]
        w.sector[state] = light if sector == heavy else sector - (sector > heavy)
    w.n_sectors -= 1
    for sector in range(heavy, w.n_sectors):
        w.ground[sector], w.conversion[sector] = w.ground[sector + 1], w.conversion[sector + 1]
