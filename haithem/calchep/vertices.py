"""Feynman rules in CalcHEP's form: derivatives of the Lagrangian, with all momenta incoming.

The gauge is 't Hooft and Feynman's. The pure gauge rules are those of Peskin and Schroeder (1995),
figs. 16.1 and 16.5, less their factor i; the two-component fermion identities are in Dreiner, Haber
and Martin, arXiv:0812.1594, appendix G.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import factorial, prod
from typing import NamedTuple

import numpy as np

from haithem.calchep.gauge import Vectors
from haithem.calchep.particles import Complexes, Legs
from haithem.theory.fields import Factor
from haithem.theory.standard_model import G_WEAK

VACUUM = "1"  # the first scalar leg, which carries the vacuum value of a field
ROUNDING = 1e-14  # a coupling this far below the largest of its kind is zero
THREE_VECTORS = "m1.m2*(p1-p2).m3+m2.m3*(p2-p3).m1+m3.m1*(p3-p1).m2"


class Rule(NamedTuple):
    """One Lorentz structure of a vertex, times a real coupling and perhaps i."""

    legs: tuple[str, ...]
    structure: str
    imaginary: bool


Rules = Iterator[tuple[Rule, float]]


class Multiplet(NamedTuple):
    """Fields that the gauge group turns into one another."""

    generators: Complexes  # (vectors, components, components)
    fields: Complexes  # (components, legs)
    kinetic: float = 1.0  # the factor of its kinetic term: ½ for a real scalar


def _rules(
    couplings: Complexes, axes: list[list[str]], structure: str, scale: float | None = None
) -> Rules:
    """Yield the non-zero couplings of a tensor whose axes run over the given names.

    Neighbouring axes over the same names hold each vertex several times; one order is kept.
    """
    floor = ROUNDING * (scale or np.abs(couplings).max(initial=0))
    alike = [k for k in range(len(axes) - 1) if axes[k] == axes[k + 1]]
    for imaginary, part in ((False, couplings.real), (True, couplings.imag)):
        for index in np.argwhere(np.abs(part) > floor).tolist():
            if all(index[k] <= index[k + 1] for k in alike):
                legs = tuple(names[k] for names, k in zip(axes, index, strict=True))
                yield Rule(legs, structure, imaginary), part[tuple(index)]


def _ghosts(vectors: Vectors) -> list[list[str]]:
    return [[f"{name}.{kind}" for name in vectors.legs.names] for kind in "Cc"]


def gauge_rules(vectors: Vectors) -> Rules:
    """Yield the couplings of the vectors to one another and to their ghosts."""
    names, w = vectors.legs.names, vectors.isospin
    pairs = G_WEAK * np.cross(w[:, :, None], w[:, None, :], axis=0)
    cubic = -1j * np.einsum("auv,aw->uvw", pairs, w)
    yield from _rules(cubic, [names] * 3, THREE_VECTORS)
    yield from _rules(cubic.transpose(0, 2, 1), [*_ghosts(vectors), names], "p1.m3")
    s = np.einsum("eab,ecd->abcd", pairs, pairs)
    t, u = np.einsum("acbd->abcd", s), np.einsum("adbc->abcd", s)
    yield from _rules(-t - u, [names] * 4, "m1.m2*m3.m4")
    yield from _rules(u - s, [names] * 4, "m1.m3*m2.m4")
    yield from _rules(s + t, [names] * 4, "m1.m4*m2.m3")


def scalar_gauge_rules(vectors: Vectors, legs: Legs, multiplets: Iterable[Multiplet]) -> Rules:
    """Yield the vertices of |Dφ|², and those of the ghosts with the Higgs doublet."""
    names, scalars = vectors.legs.names, legs.names[1:]
    current = np.zeros((len(names), len(legs), len(legs)), dtype=complex)  # φ† G φ
    seagull = np.zeros((len(names), *current.shape), dtype=complex)  # φ† G G' φ
    for generators, fields, kinetic in multiplets:
        conjugates = kinetic * legs.conjugate(fields).T
        current += conjugates @ generators @ fields
        seagull += conjugates @ (generators[:, None] @ generators) @ fields
    current = (current - current.swapaxes(1, 2))[:, 1:, 1:]
    yield from _rules(current, [names, scalars, scalars], "(p3-p2).m1")
    ghosts = -seagull[:, :, 0, 1:] - seagull[:, :, 1:, 0].swapaxes(0, 1)
    yield from _rules(ghosts, [*_ghosts(vectors), scalars], "1")
    seagull = seagull + seagull.swapaxes(0, 1)
    seagull = seagull + seagull.swapaxes(2, 3)
    yield from _rules(seagull[:, :, 0, 1:], [names, names, scalars], "m1.m2")
    yield from _rules(seagull[:, :, 1:, 1:], [names, names, scalars, scalars], "m1.m2")


def potential_rules(
    legs: Legs, fields: Mapping[Factor, Complexes], potential: Mapping[tuple[Factor, ...], complex]
) -> Rules:
    """Yield the vertices of three and four scalars."""
    sums = {
        factor: [(int(leg), complex(field[leg])) for leg in np.flatnonzero(field)]
        for factor, field in fields.items()
    }
    # Replace one factor at a time by its sum of legs, and merge like terms as they arise.
    terms: dict[tuple[tuple[int, ...], tuple[Factor, ...]], complex]
    terms = {((), factors): weight for factors, weight in potential.items()}
    while any(rest for _, rest in terms):
        earlier, terms = terms, defaultdict(complex)
        for (done, rest), weight in earlier.items():
            for leg, share in sums[rest[0]] if rest else [(0, 1)]:
                terms[tuple(sorted((*done, leg))) if leg else done, rest[1:]] += weight * share
    for valence in (3, 4):
        vertices = {done: weight for (done, _), weight in terms.items() if len(done) == valence}
        floor = ROUNDING * max(map(abs, vertices.values()))
        for done, weight in vertices.items():
            coupling = -weight * prod(map(factorial, Counter(done).values()))
            for imaginary, part in ((False, coupling.real), (True, coupling.imag)):
                if abs(part) > floor:
                    yield Rule(tuple(legs.names[leg] for leg in done), "1", imaginary), part


def fermion_gauge_rules(vectors: Vectors, legs: Legs, multiplets: Iterable[Multiplet]) -> Rules:
    """Yield the vertices of left-handed Weyl multiplets with the vectors."""
    current = np.zeros((len(vectors.legs), len(legs), len(legs)), dtype=complex)
    for generators, fields, _ in multiplets:
        current += fields.conj().T @ generators @ fields
    left = np.moveaxis(current[:, legs.anti], 0, 2)
    right = -left.swapaxes(0, 1)
    axes, scale = [legs.names, legs.names, vectors.legs.names], np.abs(left).max(initial=G_WEAK)
    yield from _rules((right + left) / 2, axes, "G(m3)", scale)
    yield from _rules((right - left) / 2, axes, "G(m3)*G5", scale)


def yukawa_rules(
    legs: Legs,
    scalars: Legs,
    terms: Iterable[tuple[complex, Complexes, Complexes, Complexes]],
    symbol: str = "",
) -> Rules:
    """Yield the vertices of −L = Σ weight × fermion × fermion × scalar + h.c., times a symbol."""
    left = np.zeros((len(legs), len(legs), len(scalars)), dtype=complex)
    for weight, first, second, scalar in terms:
        left -= np.multiply.outer(weight * np.outer(first, second), scalar)
    left = left + left.swapaxes(0, 1)
    right = left.conj()[np.ix_(legs.anti, legs.anti, scalars.anti)]
    left, right = left[..., 1:], right[..., 1:]
    axes, scale = [legs.names, legs.names, scalars.names[1:]], np.abs(left).max(initial=0)
    yield from _rules((right + left) / 2, axes, symbol or "1", scale)
    yield from _rules((right - left) / 2, axes, f"{symbol}*G5" if symbol else "G5", scale)
