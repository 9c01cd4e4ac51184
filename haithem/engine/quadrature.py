"""Nodes in energy for the open channel, good for a thermal average at any temperature.

Energies count from the channel's threshold. The rule is the trapezoid in the logarithm of the
distance to the nearest threshold or pole, which converges exponentially however narrow a pole is.
"""

from math import ceil, exp, hypot, log

from haithem.engine.bosons import DOWN, LEPTON, UP
from haithem.engine.channels import has_threshold, mean_square, shortfall
from haithem.engine.layout import ENERGIES, FERMION_PAIR, NONE, W_PLUS, Tables, Work
from haithem.kernels import subroutine

_STEP = 0.9  # in the logarithm
_INNERMOST = 0.03  # the nearest node to a feature, in units of its width
_NARROWEST = 1e-13  # of a feature, over its energy
_HIGHEST = 1e10  # GeV: the top of the ladder
NEAR_POLE = 0.1  # a collision is resonant this close to a mediator's mass, relatively


@subroutine
def build_ladder(w: Work, lowest: float) -> None:
    """Set the energies that all channels without a feature share."""
    factor = exp(_STEP / w.resolution)
    for rung in range(ENERGIES):
        w.ladder[rung] = lowest
        if not lowest < _HIGHEST:
            break
        lowest *= factor


@subroutine
def opening(w: Work) -> float:
    """Return the kinetic energy of the initial pair at the open channel's threshold."""
    return max(shortfall(w), 0.0) if has_threshold(w) else 0.0


@subroutine
def _note_feature(w: Work, position: float, width: float, top: float) -> float:
    """Keep a feature that lies in the range, in order. Return its distance from the threshold."""
    if 0 < position < top:
        place = w.n_features
        w.n_features += 1
        while place > 0 and w.feature[place - 1, 0] > position:
            w.feature[place, 0] = w.feature[place - 1, 0]
            w.feature[place, 1] = w.feature[place - 1, 1]
            place -= 1
        w.feature[place, 0], w.feature[place, 1] = position, width
    return hypot(position, width)


@subroutine
def find_features(w: Work, top: float, temperature: float) -> float:
    """List the poles and thresholds below `top`. Return the scale on which the channel varies."""
    a, b, c, d = w.process[0], w.process[1], w.process[2], w.process[3]
    start = w.mass[a] + w.mass[b] + opening(w)
    w.n_features, scale = 0, min(w.mass[a], w.mass[b]) + opening(w)
    for n in range(w.n_diagrams):
        mass = w.mass[w.exchanged[n]]
        if w.s_channel[n] and mass > 0:
            width = max(w.damping[n] / mass, _NARROWEST * mass)
            scale = min(scale, _note_feature(w, mass - start, width, top))
    if c == FERMION_PAIR:
        m = w.fermion_mass
        charged = w.exchanged[0] >= W_PLUS
        for threshold in (m[UP, 2], m[DOWN, 2], m[LEPTON, 2], m[UP, 1], m[LEPTON, 1], m[LEPTON, 0]):
            position = (threshold if charged else 2 * threshold) - start
            _note_feature(w, position, temperature, top)
            scale = min(scale, abs(position))
    elif w.off_shell:
        scale = min(scale, _note_feature(w, 2 * w.mass[c] - start, 4 * w.width[c], top))
    else:  # a light boson is soft near the threshold
        scale = min(scale, max(-shortfall(w), 0.0) + min(w.mass[c], w.mass[d]))
    return scale


@subroutine
def find_resonances(t: Tables, w: Work, top: float, temperature: float) -> None:
    """List the mediators in the range that give over half of the channel near their poles."""
    start = w.mass[w.process[0]] + w.mass[w.process[1]] + opening(w)
    w.n_resonances = 0
    for n in range(w.n_diagrams):
        state = w.exchanged[n]
        position = w.mass[state] - start
        if w.s_channel[n] and -NEAR_POLE * w.mass[state] < position < top:
            kinetic = opening(w) + (position if position > 0 else temperature)
            whole = mean_square(t, w, kinetic)
            w.muted = state
            if mean_square(t, w, kinetic) < whole / 2:
                w.resonance[w.n_resonances] = state
                w.n_resonances += 1
            w.muted = NONE


@subroutine
def place_nodes(w: Work, top: float) -> int:
    """Fill `w.energy` and `w.step` for an integral from the threshold to `top`. Return how many."""
    step = _STEP / w.resolution
    if w.n_features == 0:
        for rung in range(ENERGIES):
            w.energy[rung], w.step[rung] = w.ladder[rung], step * w.ladder[rung]
            if not w.ladder[rung] < min(top, _HIGHEST):
                break
        return rung + 1
    count, low, inner_low = 0, 0.0, w.ladder[0]
    for index in range(w.n_features):
        high = w.feature[index, 0]
        inner_high = _INNERMOST * min(w.feature[index, 1], high) / w.resolution
        count = _fill_between(w, count, low, inner_low, high, inner_high)
        low, inner_low = high, inner_high
    distance, factor = inner_low, exp(step)
    closure = 1 / (1 - 1 / factor)
    while count < ENERGIES:
        w.energy[count], w.step[count] = low + distance, step * distance * closure
        count, closure = count + 1, 1.0
        if not low + distance < top:
            break
        distance *= factor
    return count


@subroutine
def _fill_between(
    w: Work, count: int, low: float, inner_low: float, high: float, inner_high: float
) -> int:
    """Add nodes that crowd towards both ends. A node next to a feature stands for all nearer."""
    length = high - low
    if not length > 0:
        return count
    first = min(inner_low / length, _INNERMOST)
    span = -log(first * min(inner_high / length, _INNERMOST))
    step = _STEP / w.resolution
    n, odds, factor = min(ceil(span / step) + 1, ENERGIES - count), first, exp(step)
    for node in range(n):
        share = odds / (1 + odds)
        closes = node == n - 1 or (node == 0 and low > 0)
        w.energy[count + node] = low + length * share
        w.step[count + node] = step * length * share / (1 + odds) / (1 - closes / factor)
        odds *= factor
    return count + n
