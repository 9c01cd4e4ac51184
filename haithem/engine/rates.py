"""The reactions' rates as the plasma cools.

Steps in β = 1/T are equal or double, so each node's Boltzmann factor follows from the one before
by a product. A reaction's values leave out the factor of its threshold, so they do not underflow.
"""

from math import pi, sqrt

from haithem.engine.cosmology import boltzmann
from haithem.engine.layout import NONE, Work
from haithem.engine.prediction import N_MECHANISMS
from haithem.engine.reactions import RESONANCE
from haithem.kernels import reduction, subroutine

_FLUSH = 1e-140  # a value or a ratio below this is zero
_SPENT = 1e-6  # of its reaction's sum: a node above the mean energy with less is dropped


@subroutine
def start_rates(w: Work, step: float, steps: int) -> None:
    """Sort the nodes by reaction, and set their values at β = `steps` × `step`."""
    for reaction in range(w.n_reactions):
        w.span[reaction, 1] = 0
    for node in range(w.n_nodes):
        w.span[w.node_reaction[node], 1] += 1
    used = 0
    for reaction in range(w.n_reactions):
        count = w.span[reaction, 1]
        w.span[reaction, 0] = w.span[reaction, 1] = used
        used += count
    for node in range(w.n_nodes):
        reaction, energy = w.node_reaction[node], w.node_energy[node]
        exponent = max(energy - max(w.threshold[reaction, 0], w.threshold[reaction, 1]), 0.0) * step
        if w.node_weight[node] == 0 or exponent * steps > 200:
            continue
        place, ratio, inverse = w.span[reaction, 1], boltzmann(exponent), 1 / energy
        w.span[reaction, 1] += 1
        w.value[place] = w.node_weight[node] * sqrt(pi / 2 * inverse) * ratio**steps
        w.ratio[place], w.inverse[place], w.tag[place] = ratio, inverse, w.node_tag[node]


@reduction
def advance_rate(w: Work, reaction: int, beta: float) -> float:
    """Step a reaction on to β. Return its rate in equilibrium × β^(3/2) exp(β threshold)."""
    first, last = w.span[reaction, 0], w.span[reaction, 1]
    values, ratios, inverses = w.value[first:last], w.ratio[first:last], w.inverse[first:last]
    total = over_energy = 0.0
    for node in range(last - first):
        value = values[node] * ratios[node]
        value = 0.0 if value < _FLUSH else value
        values[node] = value
        total += value
        over_energy += value * inverses[node]
    w.total[reaction, 0], w.total[reaction, 1] = total, over_energy
    return total + 3 / 8 * over_energy / beta  # K₁(z) ≈ √(π/2z) exp(−z) (1 + 3/8z)


@subroutine
def double_step(w: Work) -> None:
    """Make the next steps twice as long, and drop the nodes that can no longer matter."""
    for reaction in range(w.n_reactions):
        total, over_energy, place = w.total[reaction, 0], w.total[reaction, 1], w.span[reaction, 0]
        for node in range(place, w.span[reaction, 1]):
            value, ratio, inverse = w.value[node], w.ratio[node] ** 2, w.inverse[node]
            if (
                value == 0
                or ratio < _FLUSH
                or (value < _SPENT * total and inverse * total < over_energy)
            ):
                continue
            w.value[place], w.ratio[place], w.inverse[place] = value, ratio, inverse
            w.tag[place] = w.tag[node]
            place += 1
        w.span[reaction, 1] = place


@subroutine
def share_by_tag(w: Work, reaction: int, sector: int, flux: float) -> None:
    """Divide a flux among the mechanisms and mediators of a reaction. The last is the total."""
    share, scale = w.share[sector], flux / w.total[reaction, 0]
    share[N_MECHANISMS - 1] += flux
    first, last = w.span[reaction, 0], w.span[reaction, 1]
    tag, part = NONE, 0.0
    for node in range(first, last + 1):
        if node == last or w.tag[node] != tag:
            for mechanism in range(N_MECHANISMS - 1):
                share[mechanism] += part * (tag >> mechanism & 1)
            if tag != NONE and tag & RESONANCE:
                share[N_MECHANISMS + (tag >> N_MECHANISMS)] += part
            tag, part = w.tag[node], 0.0
        part += scale * w.value[node]
