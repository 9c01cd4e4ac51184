"""Scattering of a relic on its own kind in clusters (Tulin, Yu and Zurek, arXiv:1302.3898)."""

from math import log, log1p, pi

from haithem.engine.couplings import quartic
from haithem.engine.layout import DARK_PHOTON, FERMION, Tables, Work
from haithem.engine.nucleons import current
from haithem.engine.spectrum import abs2
from haithem.kernels import subroutine
from haithem.theory.standard_model import CM2

_VELOCITY = 1900 / 299792.458
_GRAMS_PER_GEV = 1.78266e-24


@subroutine
def _yukawa_transfer(alpha: float, mass: float, mediator: float) -> float:
    """Return σ_T in GeV⁻²: the lesser of the Born value and the classical one for attraction."""
    ratio_sq = (mass * _VELOCITY / mediator) ** 2
    shape = ratio_sq**2 / 2 if ratio_sq < 1e-4 else log1p(ratio_sq) - ratio_sq / (1 + ratio_sq)
    born = 8 * pi * alpha**2 / (mass * _VELOCITY**2) ** 2 * shape
    beta = 2 * alpha * mediator / (mass * _VELOCITY**2)
    if beta < 0.1:
        classical = 4 * pi * beta**2 * log1p(1 / beta)
    elif beta < 1e3:
        classical = 8 * pi * beta**2 / (1 + 1.5 * beta**1.65)
    else:
        classical = pi * (log(beta) + 1 - 1 / (2 * log(beta))) ** 2
    return min(born, classical / mediator**2)


@subroutine
def self_interaction(t: Tables, w: Work, a: int) -> float:
    """Return σ_T/m in cm²/g, from dark-photon exchange and from a scalar's quartic coupling."""
    mass, alpha, total = w.pole[a], 0.0, 0.0
    if t.has_dark_photon:
        for b in range(t.first[t.block[a]], t.last[t.block[a]]):
            if 2 * (w.pole[b] - mass) < mass * _VELOCITY**2 / 4:
                alpha += abs2(current(t, w, a, b, DARK_PHOTON)[0]) / (4 * pi)
    if alpha > 0:
        total = _yukawa_transfer(alpha, mass, w.mass[DARK_PHOTON])
    if t.spin[a] != FERMION:
        contact = abs2(quartic(t, w, a, a, t.anti[a], t.anti[a]))
        total += contact / (128 * pi * mass * mass) * (1.0 if a == t.anti[a] else 1.5)
    return total * CM2 / (mass * _GRAMS_PER_GEV)
