"""Annihilation at rest of superpositions of a group's pairs, with their interference."""

from math import pi

from haithem.engine.amplitudes import compute_amplitudes
from haithem.engine.channels import (
    AT_REST,
    final_kind,
    list_channels,
    open_channel,
    phase_space,
    shortfall,
)
from haithem.engine.fermion_pairs import charged_strength, load_sources, neutral_strength
from haithem.engine.kinematics import pair_momentum, set_final_pair, set_momentum
from haithem.engine.layout import FERMION_PAIR, NONE, Tables, Work
from haithem.engine.prediction import N_FINALS, Final
from haithem.engine.qcd import run_to_scale
from haithem.engine.spectrum import abs2, spin_states
from haithem.kernels import subroutine


@subroutine
def annihilate_superpositions(t: Tables, w: Work, n: int, count: int) -> None:
    """Set `w.s_wave` to σv in GeV⁻² by final state, for the first rows of `w.superposition`."""
    a, b, thermal = w.pair[0, 0], w.pair[0, 1], w.thermal
    spins = spin_states(t, a) * spin_states(t, b)
    per_strength = 1 / (32 * pi * w.mass[a] * w.mass[b] * spins)
    for row in range(count):
        for final in range(N_FINALS):
            w.s_wave[row, final] = 0.0
    w.thermal = NONE
    for channel in range(list_channels(t, w, a, b, (w.pole[a] + w.pole[b]) * (1 + AT_REST))):
        c, d = w.channels[channel, 0], w.channels[channel, 1]
        length, factor = 0, 0.0
        for j in range(n):
            used = _load_amplitudes(t, w, j, channel)
            w.couples[j], length = used > 0, max(length, used)
            if used > 0 and factor == 0:
                factor = per_strength * phase_space(w, 0.0) / (2 if c == d != FERMION_PAIR else 1)
        for row in range(count if length > 0 else 0):
            square = 0.0
            for index in range(length):
                total = 0j
                for j in range(n):
                    if w.couples[j]:
                        total += w.superposition[row, j] * w.at_rest[j, index]
                square += abs2(total)
                w.source[index // 4 % 4, index // 16, index % 4] = total
            if c == FERMION_PAIR:
                _add_fermion_pairs(t, w, row, length // 16, factor)
            else:
                w.s_wave[row, final_kind(c, d)] += factor * square
    w.thermal = thermal


@subroutine
def _add_fermion_pairs(t: Tables, w: Work, row: int, n_spins: int, factor: float) -> None:
    a, b = w.pair[0, 0], w.pair[0, 1]
    root_s = w.mass[a] + w.mass[b]
    run_to_scale(w, root_s)
    if t.charge[a] + t.charge[b] != 0:
        w.s_wave[row, Final.QQ.value] += factor * charged_strength(w, root_s, n_spins)
        return
    neutral_strength(w, root_s, n_spins)
    for final in range(N_FINALS):
        w.s_wave[row, final] += factor * w.by_final[final]


@subroutine
def _load_amplitudes(t: Tables, w: Work, j: int, channel: int) -> int:
    """Store a pair's amplitudes at rest, or its sources, in `w.at_rest`. Return their number."""
    a, b = w.pair[j, 0], w.pair[j, 1]
    if not open_channel(t, w, a, b, channel):
        return 0
    if w.process[2] == FERMION_PAIR:
        length = 16 * load_sources(t, w, 0.0)
        for index in range(length):
            w.at_rest[j, index] = w.source[index // 4 % 4, index // 16, index % 4]
        return length
    w.off_shell = False
    if not shortfall(w) < 0:
        return 0
    set_momentum(w, w.slot[0], 1.0, 0.0, 0.0, 1.0)
    set_momentum(w, w.slot[1], 1.0, 0.0, 0.0, 1.0)
    set_final_pair(w, pair_momentum(-shortfall(w), w.mass[w.process[2]], w.mass[w.process[3]]), 0.0)
    length = compute_amplitudes(t, w)
    for index in range(length):
        w.at_rest[j, index] = w.amplitude[index]
    return length
