"""Running quark masses and the Higgs boson's loop vertices, tabulated in ln Q."""

from math import log, pi
from typing import Any

import numpy as np
from numpy.typing import NDArray

from haithem.engine.bosons import DOWN, LEPTON, UP
from haithem.engine.layout import Work
from haithem.kernels import subroutine
from haithem.theory import standard_model as sm

_LOWEST, _HIGHEST, _NODES = 2.0, 1e8, 1024  # GeV; everything is frozen outside
_SCALES = np.geomspace(_LOWEST, _HIGHEST, _NODES)
_PER_LOG = (_NODES - 1) / log(_HIGHEST / _LOWEST)

# MS-bar mass, its scale, and the pole mass that bounds the effective mass (PDG 2020), in GeV.
_QUARKS = {
    "s": (0.093, 2.0, 0.5),
    "c": (1.27, 1.27, 1.67),
    "b": (4.18, 4.18, 4.78),
    "t": (162.9, 162.9, sm.M_TOP),
}
HADRONIC_BELOW = 4.0  # GeV
_M_UP, _M_DOWN = 0.002, 0.005
_CONSTITUENT, _M_KAON, _M_D_MESON = 0.31, 0.494, 1.865
_TOP = 3
_FERMION_POLES = ((_QUARKS["c"][2], 2 / 3), (_QUARKS["b"][2], -1 / 3), (sm.M_TOP, 2 / 3))


def _strong_coupling(scale: NDArray[np.float64] | float) -> NDArray[np.float64]:
    """Return α_s/π at three loops with five flavours (PDG 2020, eq. 9.3)."""
    a = np.geomspace(0.008, 0.2, 2000)
    slope = -1 / (23 / 6 * a + 29 / 6 * a**2 + 9769 / 1728 * a**3)  # d ln Q/d ln a
    log_scale = np.concatenate([[0], np.cumsum((slope[1:] + slope[:-1]) / 2 * np.diff(np.log(a)))])
    log_scale += log(sm.M_Z) - np.interp(sm.ALPHA_S_MZ / pi, a, log_scale)
    return np.interp(-np.log(scale), -log_scale, a)


def _effective_mass(mass: float, scale: float, pole: float) -> NDArray[np.float64]:
    """Return m(Q) times the root of the QCD factor of h → qq̄ (hep-ph/0503172, eqs. 1.60, 2.11)."""

    def running(a: NDArray[np.float64]) -> NDArray[np.float64]:
        return a ** (12 / 23) * (1 + 1.175 * a + 1.501 * a**2 + 0.1725 * a**3)

    a = _strong_coupling(_SCALES)
    correction = np.sqrt(1 + 5.67 * a + 29.14 * a**2 + 41.76 * a**3)
    return np.minimum(mass * running(a) / running(_strong_coupling(scale)) * correction, pole)


def triangle(tau: complex) -> complex:
    """Return f(τ) = arcsin²√τ of the loop functions, τ = m_h²/4m² (hep-ph/0503172, eq. 2.47)."""
    return np.arcsin(np.sqrt(tau + 1e-300j)) ** 2


def fermion_loop(tau: float, f: complex) -> complex:
    """Return A_1/2, which is 4/3 for a heavy fermion (hep-ph/0503172, eq. 2.46)."""
    return 2 * (tau + (tau - 1) * f) / tau**2


def diphoton_amplitude(scale: Any) -> Any:
    """Return the Standard Model's sum of loops for a Higgs boson of this mass → γγ."""
    tau = (scale / (2 * sm.M_W)) ** 2
    total = -(2 * tau**2 + 3 * tau + 3 * (2 * tau - 1) * triangle(tau)) / tau**2
    for mass, charge in _FERMION_POLES:
        total += 3 * charge**2 * _loop_at(scale, mass)
    return total + _loop_at(scale, sm.M_TAU)


def _loop_at(scale: Any, mass: float) -> Any:
    tau = (scale / (2 * mass)) ** 2
    return fermion_loop(tau, triangle(tau))


def _loop_widths(scale: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return Γ(h → gg) with its QCD factor, and Γ(h → γγ), over m_h³ (eqs. 2.45, 2.58, 2.68)."""
    a = _strong_coupling(scale)
    quarks = 0.75 * sum(_loop_at(scale, mass) for mass, _ in _FERMION_POLES)
    # Light-quark loops are long-distance near the lowest scale, and the QCD factor diverges.
    gluons = a**2 / (72 * pi * sm.VEV**2) * abs(quarks) ** 2 * (1 + 215 / 12 * a)
    photons = abs(diphoton_amplitude(scale)) ** 2 / (137.036**2 * 256 * pi**3 * sm.VEV**2)
    return gluons, photons


_TABLE = np.column_stack(
    [*(_effective_mass(*quark) for quark in _QUARKS.values()), *_loop_widths(_SCALES)]
)
# The top's threshold lies at its pole mass, which gives way to the running one above it.
_TABLE[:, _TOP] += (sm.M_TOP - _TABLE[:, _TOP]) * np.interp(_SCALES / sm.M_TOP, (2, 2.4), (1, 0))


@subroutine
def run_to_scale(w: Work, scale: float) -> None:
    """Set the fermion masses and the Higgs loop widths for a process at this scale, in GeV."""
    place = min(max(log(scale / _LOWEST) * _PER_LOG, 0.0), _NODES - 1.001)
    node = int(place)
    share, mass = place - node, w.fermion_mass
    mass[LEPTON, 0], mass[LEPTON, 1], mass[LEPTON, 2] = sm.M_ELECTRON, sm.M_MUON, sm.M_TAU
    mass[UP, 0], mass[DOWN, 0] = _M_UP, _M_DOWN
    mass[DOWN, 1], mass[UP, 1] = _between(node, share, 0), _between(node, share, 1)
    mass[DOWN, 2] = _between(node, share, 2)
    mass[UP, 2] = _between(node, share, _TOP)
    w.higgs_loops[0], w.higgs_loops[1] = _between(node, share, 4), _between(node, share, 5)


@subroutine
def _between(node: int, share: float, column: int) -> float:
    return (1 - share) * _TABLE[node, column] + share * _TABLE[node + 1, column]


@subroutine
def confine_quarks(w: Work, energy: float) -> None:
    """Give the quarks constituent masses, so that no hadrons appear below their thresholds."""
    mass = w.fermion_mass
    mass[UP, 0] = mass[DOWN, 0] = _CONSTITUENT
    mass[DOWN, 1], mass[UP, 1] = _M_KAON, _M_D_MESON
    if energy < 2 * _CONSTITUENT:
        w.higgs_loops[0] = 0.0
