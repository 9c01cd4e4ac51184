"""Loops of dark states in the Standard Model: S, T and h → γγ."""

from math import log, pi

from haithem.engine.couplings import ROUNDING, chiral
from haithem.engine.layout import (
    DARK_PHOTON,
    FERMION,
    FIRST_DARK,
    HIGGS,
    HYPERCHARGE,
    ISOSPIN,
    NONE,
    PHOTON,
    W_PLUS,
    Z_BOSON,
    Tables,
    Work,
)
from haithem.engine.qcd import diphoton_amplitude, fermion_loop, triangle
from haithem.engine.spectrum import abs2
from haithem.kernels import subroutine
from haithem.theory.standard_model import ALPHA, COS_W, M_H, M_W, M_Z, SIN_W, VEV

_STANDARD_DIPHOTON = complex(diphoton_amplitude(M_H))
_triangle, _fermion_loop = subroutine(triangle), subroutine(fermion_loop)
_MIXED = (COS_W**2 - SIN_W**2) / (SIN_W * COS_W)


@subroutine
def diphoton_ratio(t: Tables, w: Work) -> float:
    """Return Γ(h → γγ) over its Standard Model value (Djouadi, hep-ph/0503173, eq. 2.23)."""
    total = _STANDARD_DIPHOTON
    for a in range(FIRST_DARK, t.n_states):
        if t.charge[a] <= 0:
            continue
        left, right = chiral(t, w, t.anti[a], a, HIGGS)
        mass, coupling = w.mass[a], -(left + right).real / 2 * VEV * t.charge[a] ** 2
        tau = (M_H / (2 * mass)) ** 2
        f = complex(tau * (1 + tau / 3 + 8 * tau * tau / 45)) if tau < 0.01 else _triangle(tau)
        if t.spin[a] == FERMION:
            total += coupling / mass * _fermion_loop(tau, f)
        else:
            total += coupling / (2 * mass * mass) * (f - tau) / (tau * tau)
    return abs2(total) / abs2(_STANDARD_DIPHOTON)


@subroutine
def _loop_integrals(m_1: float, m_2: float) -> tuple[float, float, float, float]:
    """Return the means over x of ln Δ, Δ ln Δ, x(1−x) ln Δ and x(1−x)/Δ; Δ = x m₁² + (1−x) m₂²."""
    mean = (m_1 * m_1 + m_2 * m_2) / 2
    d = (m_1 - m_2) * (m_1 + m_2) / (2 * mean)
    d_sq, log_mean, b = d * d, log(mean), log(m_1 * m_2 / mean)
    c = 1 / 3 + d_sq / 5 + d_sq * d_sq / 7 if d_sq < 1e-4 else (log(m_1 / m_2) / d - 1) / d_sq
    plain = b + d_sq * c
    return (
        log_mean + plain,
        mean * (log_mean + b + d_sq * (1 + (1 + d_sq) * c) / 2),
        log_mean / 6 + (plain - (b + c - 1 / 3) / 3) / 4,
        (1 - (1 - d_sq) * c) / (4 * mean),
    )


@subroutine
def _polarisation(
    t: Tables, w: Work, a: int, b: int, one: tuple[complex, complex], other: tuple[complex, complex]
) -> tuple[float, float]:
    """Return 16π² Π(0) and 16π² Π′(0) of a loop of two states between two (L, R) couplings.

    Fermions follow Peskin and Schroeder, section 21.3; scalars Grimus et al., arXiv:0802.4353.
    """
    m_1, m_2 = w.mass[a], w.mass[b]
    plain, weighted, logarithm, inverse = _loop_integrals(m_1, m_2)
    same = (one[0] * other[0].conjugate() + one[1] * other[1].conjugate()).real
    if t.spin[a] != FERMION:
        return same / 2 * ((m_1 - m_2) * (m_1 + m_2)) ** 2 * inverse, same * logarithm
    flipped = (one[0] * other[1].conjugate() + one[1] * other[0].conjugate()).real * m_1 * m_2
    slope = same * (4 * logarithm + 1 / 3) - 2 * flipped * inverse
    return 2 * (flipped * plain - same * weighted), slope


@subroutine
def _unmixed_z(t: Tables, w: Work, a: int, b: int, photon: complex) -> tuple[complex, complex]:
    """Return the couplings to the Standard Model's Z, before it mixes with the dark photon."""
    left, right = chiral(t, w, a, b, Z_BOSON)
    if not t.has_dark_photon:
        return left, right
    dark_left, dark_right = chiral(t, w, a, b, DARK_PHOTON)
    # The combination of the two states that has no X, and its parts along B and W³.
    x, y = w.mixing[DARK_PHOTON, DARK_PHOTON].real, -w.mixing[DARK_PHOTON, Z_BOSON].real
    hyper = (x * w.mixing[HYPERCHARGE, Z_BOSON] + y * w.mixing[HYPERCHARGE, DARK_PHOTON]).real
    weak = (x * w.mixing[ISOSPIN, Z_BOSON] + y * w.mixing[ISOSPIN, DARK_PHOTON]).real
    electric, norm = photon * (COS_W * hyper + SIN_W * weak), 1 / (COS_W * weak - SIN_W * hyper)
    left, right = x * left + y * dark_left - electric, x * right + y * dark_right - electric
    return left * norm, right * norm


@subroutine
def oblique_parameters(t: Tables, w: Work) -> tuple[float, float]:
    """Return S and T of Peskin and Takeuchi, Phys. Rev. D 46, 381."""
    slope = splitting = 0.0
    for a in range(FIRST_DARK, t.n_states):
        for vector in (Z_BOSON, W_PLUS):
            block = t.third[t.block[a], t.block[vector]]
            if block == NONE:
                continue
            for b in range(max(a, t.first[block]), t.last[block]):
                count = 0.5 if a == b else 1.0
                if vector == W_PLUS:
                    charged = chiral(t, w, a, b, W_PLUS)
                    if abs2(charged[0]) + abs2(charged[1]) > ROUNDING:
                        splitting += _polarisation(t, w, a, b, charged, charged)[0] / M_W**2
                    continue
                photon = chiral(t, w, a, b, PHOTON)[0] if b == t.anti[a] else 0j
                z = _unmixed_z(t, w, a, b, photon)
                if abs2(z[0]) + abs2(z[1]) + abs2(photon) < ROUNDING:
                    continue
                at_zero, derivative = _polarisation(t, w, a, b, z, z)
                splitting -= count * at_zero / M_Z**2
                slope += count * derivative
                if abs2(photon) > ROUNDING:
                    mixed = (_MIXED * z[0] + photon, _MIXED * z[1] + photon)
                    slope -= _polarisation(t, w, a, b, mixed, (photon, photon))[1]
    return slope * (SIN_W * COS_W) ** 2 / (4 * pi**2 * ALPHA), splitting / (16 * pi**2 * ALPHA)
