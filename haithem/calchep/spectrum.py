"""The dark mass eigenstates at tree level, found from the operators alone."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from haithem.calchep.particles import Complexes
from haithem.theory.fields import HIGGS, Factor
from haithem.theory.lagrangian import Lagrangian
from haithem.theory.standard_model import VEV

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class State:
    """A dark particle. The weights say how much of it each component field holds."""

    fermionic: bool
    mass: float  # GeV. Signed for a Majorana fermion; negative for a tachyonic scalar.
    charge: int
    weights: dict[Factor, complex]
    antiweights: dict[Factor, complex] | None  # None if it is its own antiparticle


def connected_sets(linked: NDArray[np.bool_]) -> list[Indices]:
    """Return the connected sets of a symmetric relation."""
    count, labels = connected_components(linked, directed=False)
    return [np.flatnonzero(labels == label) for label in range(count)]


class MassTerms:
    """The terms ½ B_ab z_a z_b of minus the Lagrangian, for the dark scalars or Weyl fermions z."""

    def __init__(self, lagrangian: Lagrangian, fermionic: bool) -> None:
        self._fermionic = fermionic
        self._fields = lagrangian.fields
        self._components = [
            Factor(index, twice_t3, conjugate)
            for conjugate in (False, True)
            for index, field in enumerate(self._fields)
            for twice_t3 in range(1 - field.su2, field.su2, 2)
            if field.is_fermion == fermionic and not (conjugate and field.is_real)
        ]
        index = {component: k for k, component in enumerate(self._components)}

        # z_a† = Σ dagger[a, b] z_b for scalars. A fermion's own mass term pairs the same two.
        self._dagger = np.zeros((len(index), len(index)))
        for z, k in index.items():
            if self._fields[z.field].is_real:
                self._dagger[k, index[z._replace(twice_t3=-z.twice_t3)]] = -1 if z.twice_t3 else 1
            else:
                self._dagger[k, index[z._replace(conjugate=not z.conjugate)]] = 1

        self._per_operator: defaultdict[int, NDArray] = defaultdict(
            lambda: np.zeros(self._dagger.shape)
        )
        for number, operator in enumerate(lagrangian.operators):
            for factors, weight in operator.terms.items():
                dark = [f for f in factors if f.field != HIGGS or f.twice_t3 > 0]
                if len(dark) == 2 and all(f in index for f in dark):
                    a, b = index[dark[0]], index[dark[1]]
                    value = weight * (VEV / sqrt(2)) ** (len(factors) - 2)
                    self._per_operator[number][a, b] += value
                    self._per_operator[number][b, a] += value
        self._blocks = list(self._find_blocks())

    def _charge(self, component: int) -> int:
        z = self._components[component]
        charge = self._fields[z.field].components[z.twice_t3]
        return -charge if z.conjugate else charge

    def _find_blocks(self) -> Iterator[tuple[Indices, Indices]]:
        """Yield the components that mix, neutral ones first, with those of their antiparticles."""
        linked = sum(map(np.abs, self._per_operator.values()), np.abs(self._dagger)) > 1e-12
        for block in sorted(connected_sets(linked @ linked), key=lambda b: abs(self._charge(b[0]))):
            partners = np.flatnonzero(linked[block].any(axis=0))
            if (self._charge(block[0]), -block[0]) >= (self._charge(partners[0]), -partners[0]):
                yield block, partners

    def _real_scalars(self, block: Indices, terms: NDArray) -> tuple[NDArray, Complexes]:
        """Diagonalise neutral scalars' real and imaginary parts, apart if those never mix."""
        dagger, unit = self._dagger[np.ix_(block, block)], np.eye(len(block))
        parts = np.hstack([unit + dagger, 1j * (unit - dagger)])
        parts = parts[:, np.tile(np.triu(dagger).any(axis=1), 2) & parts.any(axis=0)]
        parts /= np.linalg.norm(parts, axis=0)
        linked = np.zeros(unit.shape, dtype=bool)
        for matrix in self._per_operator.values():
            linked |= np.abs(parts.T @ matrix[np.ix_(block, block)] @ parts) > 1e-9
        squares, mixings = [], []
        for group in connected_sets(linked):
            values, rotation = np.linalg.eigh((parts[:, group].T @ terms @ parts[:, group]).real)
            squares.append(values)
            mixings.append(parts[:, group] @ rotation)
        return np.concatenate(squares), np.hstack(mixings)

    def _diagonalise(
        self, block: Indices, partners: Indices, terms: NDArray
    ) -> tuple[NDArray, Complexes, Complexes | None]:
        """Return the masses and the mixing matrices of the particles and the antiparticles."""
        self_conjugate = block[0] == partners[0]
        if self._fermionic and self_conjugate:
            masses, mixing = np.linalg.eigh(terms)
            order = np.argsort(np.abs(masses))
            return masses[order], mixing[:, order], None
        if self._fermionic:
            left, masses, right = np.linalg.svd(terms)
            return masses[::-1], right.T[:, ::-1], left[:, ::-1]
        if self_conjugate:
            (squares, mixing), antimixing = self._real_scalars(block, terms), None
        else:
            dagger = self._dagger[np.ix_(partners, block)]
            squares, mixing = np.linalg.eigh(dagger.T @ terms)
            antimixing = dagger @ mixing
        return np.sign(squares) * np.sqrt(np.abs(squares)), mixing, antimixing

    def states(self, coefficients: NDArray[np.float64]) -> Iterator[State]:
        """Yield the mass eigenstates at one point, with the same quantum numbers at every point."""
        terms = np.zeros(self._dagger.shape)
        for number, matrix in self._per_operator.items():
            terms += coefficients[number] * matrix

        def weights(block: Indices, column: Complexes) -> dict[Factor, complex]:
            return {self._components[k]: weight for k, weight in zip(block, column, strict=True)}

        for block, partners in self._blocks:
            masses, mixing, anti = self._diagonalise(
                block, partners, terms[np.ix_(partners, block)]
            )
            for k, mass in enumerate(masses):
                yield State(
                    self._fermionic,
                    float(mass),
                    self._charge(block[0]),
                    weights(block, mixing[:, k]),
                    None if anti is None else weights(partners, anti[:, k]),
                )
