"""Annihilation and decay into Standard Model fermion pairs, all flavours at once.

These go through s-channel bosons alone, so the final angle is integrated exactly. A *source* is
what the initial state offers to each boson, times its propagator: the scalar amplitude for the
Higgs boson, and for a vector its time and space components in the centre-of-mass frame.

A *strength* is Σ|M|² over all spins, averaged over angle, times 2p/√s of the final pair, and
halved for identical final particles. Then σv = strength/(32π E₁E₂ g₁g₂).
"""

from math import pi, sqrt

from haithem.engine.bosons import DOWN, LEPTON, NEUTRINO, UP
from haithem.engine.couplings import chiral
from haithem.engine.diagrams import damping, propagator
from haithem.engine.kinematics import pair_momentum, set_momentum
from haithem.engine.layout import (
    DARK_PHOTON,
    FERMION,
    FERMION_PAIR,
    HIGGS,
    NONE,
    PHOTON,
    W_PLUS,
    Tables,
    Work,
)
from haithem.engine.prediction import N_FINALS, Final
from haithem.engine.qcd import run_to_scale
from haithem.engine.spectrum import abs2
from haithem.engine.spinors import blend, current, momentum, store_bilinears
from haithem.kernels import algebra, subroutine
from haithem.theory.standard_model import VEV

CHARGED_SOURCE = PHOTON  # the row of `w.source` that a W uses
_FINALS = (
    (Final.NUNU.value,) * 3,
    (Final.EE.value, Final.MUMU.value, Final.TAUTAU.value),
    (Final.QQ.value, Final.CC.value, Final.TT.value),
    (Final.QQ.value, Final.QQ.value, Final.BB.value),
)


@subroutine
def open_fermion_pairs(t: Tables, w: Work, a: int, b: int) -> bool:
    """Open the channel a b → f f̄′, for a pair with no dark charge. Return whether it couples."""
    w.process[0], w.process[1], w.process[2], w.process[3] = a, b, FERMION_PAIR, FERMION_PAIR
    w.leg_mass[0], w.leg_mass[1], w.n_diagrams, w.muted = w.mass[a], w.mass[b], 0, NONE
    block, total = t.third[t.block[a], t.block[b]], w.mass[a] + w.mass[b]
    for boson in range(t.first[block], t.last[block]):
        fermions = t.spin[a] == FERMION
        left, right = chiral(t, w, b, a, boson) if fermions else chiral(t, w, a, b, boson)
        if abs2(left) + abs2(right) > 1e-30:
            n = w.n_diagrams
            w.exchanged[n], w.s_channel[n] = boson, True
            w.damping[n] = damping(w, boson, total, 0.0)
            w.product[n, 0], w.product[n, 1] = left, right
            w.n_diagrams += 1
    run_to_scale(w, total)
    return w.n_diagrams > 0


@algebra
def load_sources(t: Tables, w: Work, kinetic: float) -> int:
    """Set `w.source` for the open channel. Return the number of initial spin states."""
    root_s = w.leg_mass[0] + w.leg_mass[1] + kinetic
    size = pair_momentum(kinetic, w.leg_mass[0], w.leg_mass[1])
    set_momentum(w, 0, 1.0, size, 0.0, 1.0)
    set_momentum(w, 1, 1.0, size, 0.0, -1.0)
    fermions = t.spin[w.process[0]] == FERMION
    if fermions:
        store_bilinears(w, 0, 1, 0)
    n_spins = 4 if fermions else 1
    clear_sources(w, n_spins)
    for n in range(w.n_diagrams):
        boson, mass = w.exchanged[n], w.mass[w.exchanged[n]]
        if boson == w.muted:
            continue
        factor = propagator(root_s * root_s, mass, w.damping[n])
        # The spin-0 part has no pole. A width in the denominator alone, as is usual at tree
        # level, gives it a zero there.
        along = complex(-1 / (mass * mass) if mass > 0 else 0.0)
        if w.tree_level:
            along *= (root_s * root_s - mass * mass) * factor
        left, right = w.product[n, 0], w.product[n, 1]
        row = CHARGED_SOURCE if boson >= W_PLUS else boson
        for spins in range(n_spins):
            if boson == HIGGS:
                scalar = left
                if fermions:
                    scalar = left * w.bilinear[0, 0, 0, spins] + right * w.bilinear[0, 1, 0, spins]
                w.source[row, spins, 0] = scalar * factor
                continue
            if fermions:
                flow = blend(left, current(w, 0, 0, spins), right, current(w, 0, 1, spins))
            else:
                flow = blend(left, momentum(w, 0), -left, momentum(w, 1))
            w.source[row, spins, 0] = flow[0] * along
            for axis in range(1, 4):
                w.source[row, spins, axis] = flow[axis] * factor
    return n_spins


@algebra
def clear_sources(w: Work, n_spins: int) -> None:
    """Set the sources to zero."""
    for row in range(4):
        for spins in range(n_spins):
            for mu in range(4):
                w.source[row, spins, mu] = 0.0


@algebra
def _overlap_sources(w: Work, n_spins: int) -> None:
    """Set `w.gram` to Re Σ source × source*, for the time and for the space components."""
    for one in range(4):
        for other in range(min(one, PHOTON), one + 1):
            time = space = 0.0
            for spins in range(n_spins):
                for mu in range(4):
                    x, y = w.source[one, spins, mu], w.source[other, spins, mu]
                    overlap = x.real * y.real + x.imag * y.imag
                    time, space = (time + overlap, space) if mu == 0 else (time, space + overlap)
            w.gram[0, one, other] = w.gram[0, other, one] = time
            w.gram[1, one, other] = w.gram[1, other, one] = space


@algebra
def neutral_strength(w: Work, root_s: float, n_spins: int) -> float:
    """Return the strength of neutral sources into all pairs, and split it in `w.by_final`."""
    _overlap_sources(w, n_spins)
    s, gram, coupling = root_s * root_s, w.gram, w.fermion_coupling
    for final in range(N_FINALS):
        w.by_final[final] = 0.0
    higgs, total = gram[0, HIGGS, HIGGS], 0.0
    for kind in range(4):
        vector = axial = pseudoscalar = 0.0
        for one in range(PHOTON, DARK_PHOTON + 1):
            for other in range(PHOTON, DARK_PHOTON + 1):
                l_1, r_1 = coupling[one, kind, 0], coupling[one, kind, 1]
                l_2, r_2 = coupling[other, kind, 0], coupling[other, kind, 1]
                vector += (r_1 + l_1) * (r_2 + l_2) * gram[1, one, other]
                axial += (r_1 - l_1) * (r_2 - l_2) * gram[1, one, other]
                pseudoscalar += (r_1 - l_1) * (r_2 - l_2) * gram[0, one, other]
        for generation in range(3):
            m_sq = w.fermion_mass[kind, generation] ** 2
            above = s - 4 * m_sq
            if above > 0:
                square = (vector * (s + 2 * m_sq) + axial * above) / 3
                square += 2 * m_sq * (pseudoscalar + higgs * above / VEV**2)
                strength = max(square, 0.0) * sqrt(above) / root_s * (3 if kind >= UP else 1)
                w.by_final[_FINALS[kind][generation]] += strength
                total += strength
    gluons, photons = w.higgs_loops[0], w.higgs_loops[1]
    w.by_final[Final.GG.value] = 16 * pi * s * s * higgs * gluons
    w.by_final[Final.GAMMA_GAMMA.value] = 16 * pi * s * s * higgs * photons
    return total + 16 * pi * s * s * higgs * (gluons + photons)


@algebra
def charged_strength(w: Work, root_s: float, n_spins: int) -> float:
    """Return the strength of a W source into all pairs."""
    time = space = 0.0
    for spins in range(n_spins):
        time += abs2(w.source[CHARGED_SOURCE, spins, 0])
        for axis in range(1, 4):
            space += abs2(w.source[CHARGED_SOURCE, spins, axis])
    s, total = root_s * root_s, 0.0
    for upper, lower, colours in ((NEUTRINO, LEPTON, 1), (UP, DOWN, 3)):
        for generation in range(3):
            m_1, m_2 = w.fermion_mass[upper, generation], w.fermion_mass[lower, generation]
            size = pair_momentum(root_s - m_1 - m_2, m_1, m_2)
            both, unlike = m_1 * m_1 + m_2 * m_2, (m_1 * m_1 - m_2 * m_2) ** 2 / s
            square = space * (2 * s - both - unlike) / 3 + time * (both - unlike)
            total += colours * size * square
    return w.coupling**2 * total / root_s


@subroutine
def fermion_pair_strength(t: Tables, w: Work, kinetic: float) -> float:
    """Return the strength of the open channel at this kinetic energy of the initial pair."""
    n_spins = load_sources(t, w, kinetic)
    root_s = w.leg_mass[0] + w.leg_mass[1] + kinetic
    if w.exchanged[0] >= W_PLUS:
        return charged_strength(w, root_s, n_spins)
    return neutral_strength(w, root_s, n_spins)


@subroutine
def width_to_fermions(w: Work, boson: int, mass: float) -> float:
    """Return the width into fermion pairs, in GeV, that a boson would have at this mass."""
    clear_sources(w, 1)
    if boson >= W_PLUS:
        w.source[CHARGED_SOURCE, 0, 3] = 1.0
        return charged_strength(w, mass, 1) / (16 * pi * mass)
    w.source[boson, 0, 0 if boson == HIGGS else 3] = 1.0
    return neutral_strength(w, mass, 1) / (16 * pi * mass)
