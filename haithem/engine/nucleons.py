"""Scattering of a relic on nucleons (Bélanger et al., arXiv:0803.2360)."""

from math import nan, pi, sqrt
from typing import Any

from haithem.engine.bosons import DOWN, UP
from haithem.engine.couplings import ROUNDING, chiral
from haithem.engine.layout import FERMION, FIRST_DARK, HIGGS, Z_BOSON, Tables, Work
from haithem.engine.spectrum import abs2
from haithem.kernels import subroutine
from haithem.theory.standard_model import CM2, M_H, M_NUCLEON, VEV

# ⟨N|m_q q̄q|N⟩/m_N of u, d and s, and their shares of the spin, for the proton and the neutron.
LIGHT_QUARKS = ((0.0153, 0.0191, 0.0447), (0.0110, 0.0273, 0.0447))
_SPIN = ((0.842, -0.427, -0.085), (-0.427, 0.842, -0.085))
# Each heavy quark adds 2/27 of what is left (Shifman, Vainshtein and Zakharov, PLB 78, 443).
HIGGS_FORM_FACTOR = tuple(2 / 9 + 7 / 9 * sum(quarks) for quarks in LIGHT_QUARKS)
_VALENCE = ((2, 1), (1, 2))
# The momentum that a light mediator carries: m v, and at most that of 7 keV in xenon, in GeV.
_RECOIL_VELOCITY, _RECOIL = 1e-3, 0.04


@subroutine
def amplitude_unit(mass: float) -> float:
    """Return what turns a contact coupling in GeV⁻² into the root of a cross section in cm²."""
    return mass * M_NUCLEON / (mass + M_NUCLEON) * sqrt(CM2 / pi)


@subroutine
def current(t: Tables, w: Work, a: int, b: int, vector: int) -> tuple[complex, complex]:
    """Return the vector and axial couplings with which a turns into b."""
    if t.spin[a] == FERMION:
        left, right = chiral(t, w, t.anti[b], a, vector)
    else:
        left, right = chiral(t, w, a, t.anti[b], vector)
    even, odd = (right + left) / 2, (right - left) / 2
    return (even if abs2(even) > ROUNDING else 0j), (odd if abs2(odd) > ROUNDING else 0j)


@subroutine
def yukawa(t: Tables, w: Work, a: int, b: int) -> complex:
    """Return the coupling with which a slow a turns into b at a Higgs vertex, as for a fermion."""
    left, right = chiral(t, w, t.anti[b], a, HIGGS)
    return (left + right) / 2 if t.spin[a] == FERMION else left / (2 * sqrt(w.mass[a] * w.mass[b]))


@subroutine
def _vector_exchange(t: Tables, w: Work, a: int, b: int, nucleon: int) -> tuple[complex, complex]:
    """Return the spin-independent and spin-dependent couplings of a N → b N, in GeV⁻²."""
    coherent = spin = 0j
    transfer = 0.0 if w.tree_level else min(_RECOIL_VELOCITY * w.mass[a], _RECOIL)
    for boson in range(Z_BOSON, t.last[0]):
        vector, axial = current(t, w, a, b, boson)
        up, down = w.fermion_coupling[boson, UP], w.fermion_coupling[boson, DOWN]
        charge = _VALENCE[nucleon][0] * (up[1] + up[0]) + _VALENCE[nucleon][1] * (down[1] + down[0])
        shares, propagator = _SPIN[nucleon], 0.5 / (w.mass[boson] ** 2 + transfer**2)
        moment = shares[0] * (up[1] - up[0]) + (shares[1] + shares[2]) * (down[1] - down[0])
        coherent -= vector * (charge * propagator)
        spin += axial * (moment * propagator)
    return coherent, spin


@subroutine
def scatter_on_nucleons(t: Tables, w: Work, a: int, relic: Any) -> None:
    """Fill a relic's amplitudes on nucleons at tree level. An attraction is positive."""
    unit = amplitude_unit(w.pole[a])
    for nucleon in range(2):
        higgs = -HIGGS_FORM_FACTOR[nucleon] * M_NUCLEON / (VEV * M_H**2)
        coherent, spin = _vector_exchange(t, w, a, a, nucleon)
        relic.si_scalar[nucleon] = unit * higgs * yukawa(t, w, a, a).real
        relic.si_vector[nucleon] = unit * coherent.real
        relic.sigma_sd[nucleon] = 3 * unit * unit * abs2(spin)
        relic.si_inelastic[nucleon] = nan
    relic.inelastic_splitting = nan
    for place in range(t.n_states - FIRST_DARK):
        b = w.ordered[place]
        if b == a or t.block[b] != t.block[a]:
            continue
        proton, neutron = _vector_exchange(t, w, a, b, 0)[0], _vector_exchange(t, w, a, b, 1)[0]
        larger = proton if abs2(proton) > abs2(neutron) else neutron
        if larger != 0:
            phase = larger.conjugate() * (unit / sqrt(abs2(larger)))
            relic.si_inelastic[0] = (proton * phase).real
            relic.si_inelastic[1] = (neutron * phase).real
            relic.inelastic_splitting = w.pole[b] - w.pole[a]
            return
