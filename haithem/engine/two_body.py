"""Widths of decays into two particles, and with them the widths of the Standard Model bosons."""

from math import pi

from haithem.engine.channels import final_kind
from haithem.engine.couplings import chiral, cubic
from haithem.engine.fermion_pairs import width_to_fermions
from haithem.engine.kinematics import pair_momentum
from haithem.engine.layout import (
    DARK_PHOTON,
    FERMION,
    FIRST_DARK,
    HIGGS,
    PHOTON,
    SCALAR,
    VECTOR,
    W_MINUS,
    W_PLUS,
    Z_BOSON,
    Tables,
    Work,
)
from haithem.engine.off_shell import RULE_SIZE, effective_masses, higgs_like_strength
from haithem.engine.prediction import N_FINALS, Final
from haithem.engine.qcd import run_to_scale
from haithem.engine.spectrum import abs2, is_ground, spin_states
from haithem.kernels import subroutine


@subroutine
def spin_sums(spin: int, boson_spin: int, m_1: float, m_2: float, q: float) -> tuple[float, float]:
    """Return Σ|M|² per |L + R|²/4 and per |L − R|²/4, for two like legs and a boson of mass q.

    Any of the three may be the one that decays.
    """
    low, high = abs((q - m_1 + m_2) * (q + m_1 - m_2)), abs((q - m_1 - m_2) * (q + m_1 + m_2))
    if spin != FERMION:
        return (low * high / (q * q) if boson_spin == VECTOR else 1.0), 0.0
    if boson_spin == SCALAR:
        return 2 * high, 2 * low
    return 2 * low * (2 + ((m_1 + m_2) / q) ** 2), 2 * high * (2 + ((m_1 - m_2) / q) ** 2)


@subroutine
def _vertex_square(t: Tables, w: Work, a: int, b: int, c: int) -> float:
    """Return Σ|M|² over the spins of three incoming states on their mass shells."""
    if t.spin[a] > t.spin[b]:
        a, b = b, a
    if t.spin[b] > t.spin[c]:
        b, c = c, b
    if t.spin[a] > t.spin[b]:
        a, b = b, a
    if t.spin[b] != VECTOR:
        left, right = chiral(t, w, a, b, c)
        even, odd = spin_sums(t.spin[a], t.spin[c], w.pole[a], w.pole[b], w.pole[c])
        return (even * abs2(left + right) + odd * abs2(left - right)) / 4
    x, y, z = w.pole[a] ** 2, w.pole[b] ** 2, w.pole[c] ** 2
    kallen, coupling = (x - y - z) ** 2 - 4 * y * z, abs2(cubic(t, w, a, b, c))
    if t.spin[a] == SCALAR:
        return coupling * (3 + kallen / (4 * y * z))
    return (
        coupling * kallen * (x * x + y * y + z * z + 10 * (x * y + y * z + z * x)) / (4 * x * y * z)
    )


@subroutine
def partial_width(t: Tables, w: Work, parent: int, c: int, d: int) -> float:
    """Return Γ(parent → c d) in GeV. No decay at tree level emits a photon."""
    mass = w.pole[parent]
    released = mass - w.pole[c] - w.pole[d]
    if not released > 0 or c == PHOTON or d == PHOTON:
        return 0.0
    square = _vertex_square(t, w, parent, t.anti[c], t.anti[d]) / spin_states(t, parent)
    size = pair_momentum(released, w.pole[c], w.pole[d])
    return square * size / (8 * pi * mass * mass) / (2 if c == d else 1)


@subroutine
def list_decays(t: Tables, w: Work, parent: int) -> int:
    """Fill `w.channels` with the pairs that are lighter than a state and have its charges."""
    block, count = t.block[parent], 0
    for pair in range(t.pairs_range[block, 0, 0], t.pairs_range[block, 0, 1]):
        x, y = t.pairs[pair, 0], t.pairs[pair, 1]
        for c in range(t.first[x], t.last[x]):
            for d in range(c if x == y else t.first[y], t.last[y]):
                if w.pole[c] + w.pole[d] < w.pole[parent]:
                    w.channels[count, 0], w.channels[count, 1] = c, d
                    count += 1
    return count


@subroutine
def _higgs_to_off_shell(t: Tables, w: Work, vector: int) -> float:
    """Return Γ(h → V*V*) for the W or the Z."""
    ratio, total = w.mass[HIGGS] / w.mass[vector], 0.0
    for node in range(RULE_SIZE):
        heavy, light, weight = effective_masses(vector == Z_BOSON, ratio, node)
        total += weight * higgs_like_strength(ratio, heavy, light)
    total *= abs2(cubic(t, w, HIGGS, vector, t.anti[vector]))
    return total / (16 * pi * w.mass[HIGGS]) / (2 if vector == Z_BOSON else 1)


@subroutine
def _is_invisible(t: Tables, w: Work, state: int) -> bool:
    if state < FIRST_DARK or t.charge[state] != 0:
        return False
    return is_ground(t, w, state) and w.stable[w.sector[state]]


@subroutine
def boson_widths(t: Tables, w: Work) -> None:
    """Set the widths of h, Z, W and the dark photon, in all and by final state."""
    for boson in range(W_MINUS):
        if boson == PHOTON or (boson == DARK_PHOTON and not t.has_dark_photon):
            continue
        run_to_scale(w, w.mass[boson])
        total, parts = width_to_fermions(w, boson, w.mass[boson]), w.boson_width[boson]
        for final in range(N_FINALS):
            parts[final] = w.by_final[final] / (16 * pi * w.mass[boson])
        if boson == HIGGS:
            parts[Final.WW.value] = _higgs_to_off_shell(t, w, W_PLUS)
            parts[Final.ZZ.value] = _higgs_to_off_shell(t, w, Z_BOSON)
            total += parts[Final.WW.value] + parts[Final.ZZ.value]
        w.invisible_width[boson] = 0.0
        for channel in range(list_decays(t, w, boson)):
            c, d = w.channels[channel, 0], w.channels[channel, 1]
            width = partial_width(t, w, boson, c, d)
            parts[final_kind(c, d)] += width
            total += width
            if _is_invisible(t, w, c) and _is_invisible(t, w, d):
                w.invisible_width[boson] += width
        w.width[boson] = total
    w.width[W_MINUS] = w.width[W_PLUS]
