"""What the engine returns for a batch of points: three NumPy record arrays.

Masses and widths are in GeV, cross sections in cm², rates σv in cm³/s. Nothing is rescaled by an
abundance. A float is NaN where it does not apply or could not be computed.
"""

from dataclasses import dataclass
from enum import IntEnum, IntFlag, auto

import numpy as np
from numpy.typing import NDArray


class Status(IntEnum):
    """How far the computation of a point got."""

    FAILED = 0  # a numerical failure, or an input beyond the engine's range: trust no output
    OK = 1
    TACHYON = 2  # a scalar has negative mass squared: only `min_mass_sq` is set
    UNKNOWN_LIFETIME = 3  # a sector decays by loops or into many bodies: abundances are NaN


class Doubt(IntFlag):
    """An assumption that may fail at a point."""

    KINETIC_EQUILIBRIUM = auto()  # freeze-out on a narrow pole or through a forbidden channel
    SLOW_CONVERSION = auto()  # partners convert so slowly that the rate of it matters
    NOT_THERMALISED = auto()  # a relic leaves equilibrium while still relativistic
    DARK_PHOTON_BATH = auto()  # the dark photon may not stay at the Standard Model's temperature
    BOUND_STATES = auto()  # a force is long-ranged enough for bound states to form
    UNCERTAIN_LOOP = auto()  # loop scattering matters, and is known only roughly
    HADRONIC = auto()  # annihilation below 4 GeV, where free quarks are a poor guide
    WIDE_RESONANCE = auto()  # a mediator's width is above a tenth of its mass


class Mechanism(IntEnum):
    """The first kind of process to carry over half of a relic's freeze-out rate."""

    RESONANCE = 0
    FORBIDDEN = 1
    SECLUDED = 2
    SEMI_ANNIHILATION = 3
    CONVERSION = 4
    CO_ANNIHILATION = 5
    ANNIHILATION = 6


class Final(IntEnum):
    """A final state of annihilation or decay. ZP is the dark photon; SEMI_X is X + a dark state."""

    EE = 0
    MUMU = 1
    TAUTAU = 2
    NUNU = 3
    QQ = 4  # u, d and s
    CC = 5
    BB = 6
    TT = 7
    GG = 8
    GAMMA_GAMMA = 9
    GAMMA_Z = 10
    GAMMA_H = 11
    WW = 12  # off shell too
    ZZ = 13  # off shell too
    ZH = 14
    HH = 15
    ZP_ZP = 16
    ZP_Z = 17
    ZP_H = 18
    ZP_GAMMA = 19
    SEMI_H = 20
    SEMI_Z = 21
    SEMI_GAMMA = 22
    SEMI_W = 23
    SEMI_ZP = 24
    DARK = 25  # two dark states


class Site(IntEnum):
    """Where dark matter annihilates; `SITE_VELOCITY` has the relative velocity in units of c."""

    GALAXY = 0
    DWARFS = 1
    RECOMBINATION = 2


N_MECHANISMS, N_FINALS, N_SITES = len(Mechanism), len(Final), len(Site)
SITE_VELOCITY = (1.271e-3, 4e-5, 1e-8)

POINT = np.dtype(
    [
        ("status", "i8"),
        ("doubts", "i8"),
        ("min_mass_sq", "f8"),  # the least eigenvalue of the dark scalars' mass matrices
        ("omega_h2", "f8"),  # all relics together
        ("width_h", "f8"),
        ("br_h_inv", "f8"),  # to stable neutral pairs
        ("br_h_dark", "f8"),  # to any dark pair, and to dark photons
        ("h_gamma_gamma", "f8"),  # Γ(h → γγ) over its Standard Model value
        ("m_z", "f8"),  # the mostly-Z eigenstate
        ("width_z_inv", "f8"),  # to stable neutral pairs
        ("width_z_dark", "f8"),  # to any dark pair
        ("oblique_s", "f8"),  # dark multiplets' loops, not the dark photon's mixing
        ("oblique_t", "f8"),
        ("m_zp", "f8"),
        ("width_zp", "f8"),
        ("br_zp", "f8", (N_FINALS,)),
        ("epsilon", "f8"),  # ε cos θ_W: a light dark photon couples as `epsilon` e Q
    ],
    align=True,
)

RELIC = np.dtype(
    [
        ("state", "i8"),  # index into `Prediction.states`; −1 in an unused slot
        ("mass", "f8"),
        ("omega_h2", "f8"),  # antiparticles included
        ("x_f", "f8"),  # m/T where Y = 2.5 Y_eq
        ("self_conjugate", "?"),
        ("mechanism", "i8"),
        ("mediator", "i8"),  # of a resonance: index into `Prediction.mediator_names`, else −1
        ("m_mediator", "f8"),
        # Amplitudes on (proton, neutron), in cm: σ_SI = (scalar ± vector)², with + for the
        # particle and − for the antiparticle. On a nucleus, add them over its nucleons.
        ("si_scalar", "f8", (2,)),
        ("si_vector", "f8", (2,)),
        ("sigma_sd", "f8", (2,)),
        # The nearest neutral state reached by vector exchange, and the amplitudes to reach it.
        ("inelastic_splitting", "f8"),
        ("si_inelastic", "f8", (2,)),
        # Particle on antiparticle, not halved, plus particle on particle where they differ: the
        # events per volume are n² σv/2 for a self-conjugate relic and n² σv/4 otherwise.
        ("sigmav", "f8", (N_SITES, N_FINALS)),
        ("self_interaction", "f8"),  # transfer cross section over mass at 1900 km/s, in cm²/g
    ],
    align=True,
)

STATE = np.dtype(
    [
        ("mass", "f8"),  # with the radiative splitting, unless at tree level
        ("charge", "i8"),  # electric, not negative: antiparticles are not listed
        ("fermion", "?"),
        ("self_conjugate", "?"),
        ("sector", "i8"),  # states that the plasma holds in chemical equilibrium share it
        ("su2_share", "f8", (3,)),  # singlet, doublet and triplet shares
        ("width", "f8"),  # 0 for a stable state
        ("daughter", "i8"),  # the heaviest dark state in its main decay, −1 if stable
        ("br_w", "f8"),  # decays through each boson, on or off shell
        ("br_z", "f8"),
        ("br_h", "f8"),
        ("br_zp", "f8"),
        # Its abundance when it decays, as the Ωh² it would have if it were stable.
        ("omega_h2_before_decay", "f8"),
        # Its coupling to the Z and the lightest neutral state of its sector, in units of that of
        # the inert doublet's two neutral scalars, g/(2 cos θ_W). For fermions, √((|L|² + |R|²)/2).
        ("z_coupling_to_ground", "f8"),
    ],
    align=True,
)


@dataclass(frozen=True)
class Prediction:
    """The engine's answer for n points."""

    points: NDArray[np.void]  # (n,) of POINT
    relics: NDArray[np.void]  # (n, sectors) of RELIC: the stable states, lightest first
    states: NDArray[np.void]  # (n, states) of STATE, in a fixed order for a Lagrangian
    state_names: tuple[str, ...]
    mediator_names: tuple[str, ...]  # "h", "Z", "W", "Zp" and the dark states
