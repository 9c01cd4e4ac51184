"""The Sommerfeld effect, at freeze-out and today.

At freeze-out, the pairs of a group share one factor: the Hulthén factors of the potential's
eigenchannels, weighted by their s-wave annihilation. Today's rates come from the coupled equation.
"""

from math import exp, pi, sqrt

from haithem.engine.bosons import use_coupling
from haithem.engine.cosmology import X_TYPICAL
from haithem.engine.forces import find_eigenchannels, gather_pairs, pair_gap, reduced_mass
from haithem.engine.layout import NONE, Tables, Work
from haithem.engine.prediction import N_FINALS, N_SITES, SITE_VELOCITY, Doubt
from haithem.engine.s_wave import annihilate_superpositions
from haithem.engine.schroedinger import hulthen, lightest_mediator, solve_coupled
from haithem.engine.spectrum import abs2
from haithem.kernels import subroutine
from haithem.theory.standard_model import G_WEAK

_THERMAL_WINDOW = 5.0  # in units of T: pairs further apart freeze out separately
_WINDOW = 0.5  # in units of the relic's mass: the heaviest pair that it turns into today
_UNIMPORTANT = 1e-4  # an eigenchannel's share of the annihilation
_BINDS = 6.0  # α m/m_V above which bound states may matter; they exist from 1.68
_STRONG = 0.02  # and the α
_SATURATED = 0.01  # the relative change for which a higher velocity is solved anew


@subroutine
def _unitary(factor: float, sigmav: float, mu: float, size: float) -> float:
    """Lower a factor smoothly, to keep σv below the s-wave bound for identical particles."""
    return factor / sqrt(1 + (factor * sigmav * mu * size / (2 * pi)) ** 2)


@subroutine
def select_group(t: Tables, w: Work, a: int, b: int) -> None:
    """Make the group of a pair the one whose `enhancement` is returned."""
    w.group, w.n_boosts = NONE, 0
    if w.tree_level:
        return
    if w.group_stamp[a, b] != w.stamp[0]:
        use_coupling(w, G_WEAK)
        _add_group(t, w, a, b)
        use_coupling(w, w.hard_coupling)
    if w.group_stamp[a, b] == w.stamp[0]:
        w.group = w.group_of[a, b]


@subroutine
def _add_group(t: Tables, w: Work, a: int, b: int) -> None:
    m_a, m_b = w.pole[a], w.pole[b]
    temperature, mu = max(m_a, m_b) / X_TYPICAL, m_a * m_b / (m_a + m_b)
    size = sqrt(2 * mu * temperature)
    n = gather_pairs(t, w, a, b, _THERMAL_WINDOW * temperature, size)
    if n == 0 or size > 1.5 * mu:  # the lighter particle is not slow
        return
    group, mediator = w.n_groups, find_eigenchannels(w, n, size)
    for channel in range(n):
        for j in range(n):
            weight = exp(-pair_gap(w, j) / (2 * temperature))
            w.superposition[channel, j] = weight * w.eigenvectors[j, channel]
    use_coupling(w, w.hard_coupling)
    annihilate_superpositions(t, w, n, n)
    total, count = 0.0, 0
    for channel in range(n):
        for final in range(1, N_FINALS):
            w.s_wave[channel, 0] += w.s_wave[channel, final]
        total += w.s_wave[channel, 0]
    for channel in range(n):
        alpha, sigmav = w.eigenvalues[channel], w.s_wave[channel, 0]
        share = sigmav / total if total > 0 else abs2(w.eigenvectors[0, channel])
        if share > _UNIMPORTANT:
            stored = w.eigenchannel[group, count]
            stored[0], stored[1], stored[2] = alpha, share, sigmav
            count += 1
            if alpha < -_STRONG and -2 * alpha * mu > _BINDS * mediator:
                w.doubts |= Doubt.BOUND_STATES.value
    w.n_groups += 1
    w.group_size[group], w.group_masses[group, 0], w.group_masses[group, 1] = count, mediator, mu
    for j in range(n):
        c, d = w.pair[j, 0], w.pair[j, 1]
        for one, other in ((c, d), (d, c), (t.anti[c], t.anti[d]), (t.anti[d], t.anti[c])):
            if w.group_stamp[one, other] != w.stamp[0]:
                w.group_stamp[one, other], w.group_of[one, other] = w.stamp[0], group


@subroutine
def enhancement(w: Work, kinetic: float) -> float:
    """Return the factor of the selected group at a kinetic energy."""
    mediator, mu = w.group_masses[w.group, 0], w.group_masses[w.group, 1]
    size, total = sqrt(2 * mu * kinetic), 0.0
    slow = min(size, mu)
    for channel in range(w.group_size[w.group]):
        stored = w.eigenchannel[w.group, channel]
        total += stored[1] * _unitary(hulthen(stored[0], mediator, mu, slow), stored[2], mu, slow)
    return total


@subroutine
def enhance_today(t: Tables, w: Work, a: int, b: int) -> None:
    """Correct the s-wave part of `w.pair_sigmav`, which holds the tree rates of a neutral pair."""
    mu = w.pole[a] / 2
    use_coupling(w, G_WEAK)
    n = gather_pairs(t, w, a, b, _WINDOW * w.pole[a], mu * SITE_VELOCITY[-1])
    rows = _solve_at_sites(w, n, mu) if n > 0 else 0
    use_coupling(w, w.hard_coupling)
    if n > 0:
        annihilate_superpositions(t, w, n, rows)
        for site in range(N_SITES):
            _correct(w, site, mu)


@subroutine
def _solve_at_sites(w: Work, n: int, mu: float) -> int:
    """Store the free wave function, and then each site's. Return the number of rows."""
    for j in range(n):
        w.superposition[0, j] = 1.0 if j == 0 else 0.0
    rows, largest = 1, 0.0
    for site in range(N_SITES - 1, -1, -1):
        size = mu * SITE_VELOCITY[site]
        if rows > 1 and (size / lightest_mediator(w, n)[0]) ** 2 * max(largest, 1.0) < _SATURATED:
            w.site_rows[site, 0], w.site_rows[site, 1] = w.site_rows[site + 1, 0], rows
            continue
        w.site_rows[site, 0] = rows
        rows = w.site_rows[site, 1] = _add_waves(w, n, size, rows)
        largest = 0.0
        for row in range(w.site_rows[site, 0], rows):
            for j in range(n):
                largest += abs2(w.superposition[row, j])
    return rows


@subroutine
def _add_waves(w: Work, n: int, size: float, row: int) -> int:
    """Store ψ(0) from a row on: the coupled solution, or each eigenchannel's. Return the end."""
    if solve_coupled(w, n, size):
        for j in range(n):
            w.superposition[row, j] = w.wave[j]
        return row + 1
    mediator = find_eigenchannels(w, n, max(size, lightest_mediator(w, n)[0]))
    for channel in range(n):
        factor = hulthen(w.eigenvalues[channel], mediator, reduced_mass(w), size)
        overlap = sqrt(factor) * w.eigenvectors[0, channel].conjugate()
        for j in range(n):
            w.superposition[row + channel, j] = overlap * w.eigenvectors[j, channel]
    return row + n


@subroutine
def _correct(w: Work, site: int, mu: float) -> None:
    total = 0.0
    for final in range(N_FINALS):
        w.by_final[final] = 0.0
        for row in range(w.site_rows[site, 0], w.site_rows[site, 1]):
            w.by_final[final] += w.s_wave[row, final]
        total += w.by_final[final]
    bound = _unitary(1.0, total, mu, mu * SITE_VELOCITY[site])
    for final in range(N_FINALS):
        tree, at_rest = w.pair_sigmav[site, final], w.s_wave[0, final]
        enhanced = bound * w.by_final[final]
        # Next to a pole, the rate at rest can exceed the one in motion.
        w.pair_sigmav[site, final] = (
            tree * enhanced / at_rest if at_rest > tree else tree - at_rest + enhanced
        )
