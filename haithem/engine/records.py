"""Fill the records of `prediction` from a workspace in which a point has been computed."""

from math import nan, sqrt
from typing import Any

from haithem.engine.conversion import converts_slowly, share_before_decay
from haithem.engine.cosmology import OMEGA_PER_GEV, hubble
from haithem.engine.couplings import emission
from haithem.engine.layout import (
    DARK_PHOTON,
    FERMION,
    FIRST_DARK,
    HIGGS,
    NONE,
    W_MINUS,
    W_PLUS,
    Z_BOSON,
    Tables,
    Work,
)
from haithem.engine.nucleon_loops import add_loops
from haithem.engine.nucleons import scatter_on_nucleons
from haithem.engine.precision import diphoton_ratio, oblique_parameters
from haithem.engine.prediction import N_FINALS, N_MECHANISMS, N_SITES, Doubt, Final, Mechanism
from haithem.engine.qcd import HADRONIC_BELOW
from haithem.engine.self_interaction import self_interaction
from haithem.engine.spectrum import flavour_share, is_ground, sector_mass
from haithem.kernels import subroutine
from haithem.theory.standard_model import CM3_PER_S, COS_W, G_WEAK

BOSON_NAMES = ("h", "Z", "W", "Zp")
_BOSON_ROW = (0, NONE, 1, 3, 2, 2)  # of each Standard Model state in `BOSON_NAMES`
_RELATIVISTIC = 4.0  # freeze-out at a lower m/T depends on the initial abundance
_NARROW, _WIDE = 1e-3, 0.1  # Γ/M of a mediator


@subroutine
def record_bosons(t: Tables, w: Work, point: Any) -> None:
    """Fill what concerns the Higgs boson, the Z and the dark photon."""
    higgs, dark = w.boson_width[HIGGS], Final.DARK.value
    exotic = higgs[dark] + higgs[Final.ZP_ZP.value] + higgs[Final.ZP_Z.value]
    point.width_h, point.br_h_dark = w.width[HIGGS], exotic / w.width[HIGGS]
    point.br_h_inv = w.invisible_width[HIGGS] / w.width[HIGGS]
    point.h_gamma_gamma, point.m_z = diphoton_ratio(t, w), w.mass[Z_BOSON]
    point.width_z_inv, point.width_z_dark = w.invisible_width[Z_BOSON], w.boson_width[Z_BOSON, dark]
    point.oblique_s, point.oblique_t = oblique_parameters(t, w)
    if t.has_dark_photon:
        width = w.width[DARK_PHOTON]
        point.m_zp, point.width_zp = w.mass[DARK_PHOTON], width
        for final in range(N_FINALS):
            point.br_zp[final] = w.boson_width[DARK_PHOTON, final] / width if width > 0 else 0.0


@subroutine
def record_states(t: Tables, w: Work, states: Any) -> None:
    """Fill the masses, mixings and decays of the dark states."""
    for a in range(FIRST_DARK, t.n_states):
        if t.copies[a] == 0:
            continue
        state, block, sector = states[t.listed[a]], t.block[a], w.sector[a]
        state.mass, state.charge, state.sector = w.pole[a], t.charge[a], sector
        state.fermion, state.self_conjugate = t.spin[a] == FERMION, t.copies[a] == 1
        for size in range(3):
            state.su2_share[size] = 0.0
        for flavour in range(t.first[block], t.last[block]):
            state.su2_share[t.su2[flavour] - 1] += flavour_share(t, w, flavour, a)
        width, via = w.width[a], w.width_via[a]
        state.width = width
        state.daughter = NONE if w.daughter[a] == NONE else t.listed[w.daughter[a]]
        per_width = 1 / width if width > 0 else 0.0
        state.br_w, state.br_z = via[W_PLUS] * per_width, via[Z_BOSON] * per_width
        state.br_h, state.br_zp = via[HIGGS] * per_width, via[DARK_PHOTON] * per_width
        state.z_coupling_to_ground = _z_coupling_to_ground(t, w, a)


@subroutine
def _z_coupling_to_ground(t: Tables, w: Work, a: int) -> float:
    if t.charge[a] == 0:
        for b in range(t.first[t.block[a]], a + 1):
            if w.sector[b] == w.sector[a]:
                return sqrt(emission(t, w, a, b, Z_BOSON)) * 2 * COS_W / G_WEAK
    return 0.0


@subroutine
def record_abundances(t: Tables, w: Work, states: Any) -> None:
    """Fill the abundance that each unstable state has when it decays."""
    for a in range(FIRST_DARK, t.n_states):
        sector = w.sector[a]
        if t.copies[a] == 0:
            continue
        omega = OMEGA_PER_GEV * w.pole[a] * w.yield_before_decay[sector]
        if w.prompt[sector] or (is_ground(t, w, a) and w.stable[sector]):
            omega = 0.0
        elif not is_ground(t, w, a):
            x_f = w.x_f[sector] if w.x_f[sector] > 1 else 1.0
            omega *= share_before_decay(t, w, a, sector_mass(w, sector) / x_f)
        states[t.listed[a]].omega_h2_before_decay = omega


@subroutine
def record_relic(t: Tables, w: Work, sector: int, relic: Any) -> None:
    """Fill the record of a stable sector, and note the doubts about it."""
    a = w.ground[sector]
    a = a if t.copies[a] > 0 else t.anti[a]
    relic.state, relic.mass, relic.self_conjugate = t.listed[a], w.pole[a], t.copies[a] == 1
    relic.omega_h2, relic.x_f = OMEGA_PER_GEV * w.pole[a] * w.yields[sector], w.x_f[sector]
    for site in range(N_SITES):
        for final in range(N_FINALS):
            relic.sigmav[site, final] = CM3_PER_S * w.sigmav[sector, site, final]
    scatter_on_nucleons(t, w, a, relic)
    if not w.tree_level:
        add_loops(t, w, a, relic)
    relic.self_interaction = self_interaction(t, w, a)
    relic.mechanism, mediator = _mechanism(t, w, sector)
    relic.mediator, relic.m_mediator = NONE, nan
    if mediator != NONE:
        dark_row = len(BOSON_NAMES) + t.listed[mediator]
        relic.mediator = _BOSON_ROW[mediator] if mediator < FIRST_DARK else dark_row
        relic.m_mediator = w.pole[mediator]
    _note_doubts(t, w, sector, relic.mechanism, mediator)


@subroutine
def _mechanism(t: Tables, w: Work, sector: int) -> tuple[int, int]:
    """Return the first mechanism with over half of the rate, and the mediator of a resonance."""
    share = w.share[sector]
    half = share[N_MECHANISMS - 1] / 2
    for a in range(t.n_states):
        if a != W_MINUS and (a < FIRST_DARK or t.copies[a] > 0):
            conjugate = share[N_MECHANISMS + t.anti[a]] if a >= W_PLUS and t.anti[a] != a else 0.0
            if share[N_MECHANISMS + a] + conjugate > half:
                return Mechanism.RESONANCE.value, a
    for mechanism in range(Mechanism.FORBIDDEN.value, N_MECHANISMS - 1):
        if share[mechanism] > half:
            return mechanism, NONE
    return Mechanism.ANNIHILATION.value, NONE


@subroutine
def _note_doubts(t: Tables, w: Work, sector: int, mechanism: int, mediator: int) -> None:
    mass, x_f, share = sector_mass(w, sector), w.x_f[sector], w.share[sector]
    total = share[N_MECHANISMS - 1]
    breadth = nan if mediator == NONE else w.width[mediator] / w.pole[mediator]
    if breadth < _NARROW or mechanism == Mechanism.FORBIDDEN.value:
        w.doubts |= Doubt.KINETIC_EQUILIBRIUM.value
    if breadth > _WIDE:
        w.doubts |= Doubt.WIDE_RESONANCE.value
    if 2 * mass < HADRONIC_BELOW:
        w.doubts |= Doubt.HADRONIC.value
    if x_f < _RELATIVISTIC:
        w.doubts |= Doubt.NOT_THERMALISED.value
    if converts_slowly(t, w, sector, x_f, share[Mechanism.CO_ANNIHILATION.value] > 0.1 * total):
        w.doubts |= Doubt.SLOW_CONVERSION.value
    if share[Mechanism.SECLUDED.value] > 0.1 * total:
        # Inverse decays, slowed by time dilation, must keep up with the expansion.
        temperature, photon = mass / x_f, w.mass[DARK_PHOTON]
        visible = w.width[DARK_PHOTON] - w.boson_width[DARK_PHOTON, Final.DARK.value]
        if visible * photon / (photon + 2 * temperature) < hubble(temperature):
            w.doubts |= Doubt.DARK_PHOTON_BATH.value
