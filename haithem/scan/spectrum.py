"""The tree-level masses, splittings and Higgs couplings that a search moves along."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from haithem.scan.box import Array
from haithem.theory.lagrangian import Lagrangian
from haithem.theory.masses import MassBlock
from haithem.theory.standard_model import VEV
from haithem.theory.symmetry import sign_flips

Labels = NDArray[np.intp]


class _Scalar(NamedTuple):
    """A scalar multiplet's distinct states, as (operators, states) maps, before any mixing."""

    field: int
    mass_sq: Array
    portal: Array  # (1/v) dm²/dv
    contenders: int  # how many, at the front, may be its ground state: the neutral ones


class _Family(NamedTuple):
    """Multiplets whose neutral states mix, with (operators, rows, rows) maps."""

    fermionic: bool
    fields: NDArray[np.intp]
    mass: Array
    higgs_coupling: Array


class Spectrum:
    """Physical quantities of a Lagrangian, as functions of its parameters.

    In order: the squared mass of each multiplet's ground state and of the dark photon; Δm²/v² of
    each other scalar state; the Higgs coupling of each scalar ground state, (1/v) dm²/dv; and that
    of the lightest of each set of mixing fermions, dm/dv. Of multiplets that mix, the lightest has
    the mass and net coupling of the lightest eigenstate, and the others are taken before mixing.

    Which state is the lightest is passed in as `labels`, so that the quantities stay smooth where
    two states cross. With the labels of `grounds` alone, nothing mixes.
    """

    def __init__(self, lagrangian: Lagrangian) -> None:
        self._lagrangian = lagrangian
        blocks, fields = lagrangian.mass_matrices, lagrangian.fields
        self._scalars = [_scalar(i, blocks) for i, f in enumerate(fields) if not f.is_fermion]
        self._fermions = {i: _own_matrix(i, blocks) for i, f in enumerate(fields) if f.is_fermion}
        self._families = [family for b in blocks if b.charge == 0 for family in _families(b)]
        self.mixes = bool(self._families)
        self.multiplets = len(fields)
        self.masses = self.multiplets + lagrangian.has_dark_photon
        self.candidates = sorted({field for b in blocks if b.charge == 0 for field in b.fields})
        """The multiplets with a neutral state."""
        self.owners = [s.field for s in self._scalars for _ in range(s.mass_sq.shape[1] - 1)]
        """The multiplet of each splitting."""
        self.scalar_portals = len(self._scalars)
        self.portal_fields = [[scalar.field] for scalar in self._scalars]
        """The multiplets of each Higgs coupling."""
        self.portal_fields += [f.fields.tolist() for f in self._families if f.fermionic]
        signs = 1 - 2 * sign_flips(lagrangian)
        self.interchangeable = np.array(
            [
                s.contenders == 2
                and np.isclose(signs * s.mass_sq[:, 0], s.mass_sq[:, 1]).all(axis=1).any()
                for s in self._scalars
            ]
            + [False] * len(self._families),
            dtype=bool,
        )
        """For each label, whether a field redefinition exchanges its two values."""

    def grounds(self, values: Array) -> Labels:
        """Each scalar's ground state."""
        return self._grounds(self._coefficients(values)[0])

    def labels(self, values: Array, masses: Array | None = None) -> Labels:
        """Each scalar's ground state, then each family's lightest multiplet.

        If `masses` puts another multiplet lowest than `values` does, that one is taken.
        """
        labels = self.grounds(values)
        if not self._families:
            return labels
        leads = self._lightest(self.unmixed_mass_sq(values))
        if masses is not None:
            now = self._lightest(np.abs(self(values, np.hstack([labels, leads]))))
            wanted = self._lightest(masses)
            leads = np.where(wanted == now, leads, wanted)
        return np.hstack([labels, leads])

    def precedence(self, rank: Labels) -> Labels:
        """The quantities in order, those of one sort by the `rank` of their multiplets."""
        portals = [rank[fields].min() for fields in self.portal_fields]
        photon = [0] * (self.masses - self.multiplets)
        scalar, mixing = portals[: self.scalar_portals], portals[self.scalar_portals :]
        sorts = [np.asarray(sort) for sort in (rank, photon, rank[self.owners], scalar, mixing)]
        return np.lexsort([np.concatenate(sorts), np.arange(5).repeat([len(s) for s in sorts])])

    def unmixed_mass_sq(self, values: Array) -> Array:
        """The squared masses, with no mixing between multiplets."""
        coefficients, photon = self._coefficients(values)
        mass_sq, _, _ = self._unmixed(coefficients, self._grounds(coefficients))
        return np.column_stack([mass_sq, *photon])

    def __call__(self, values: Array, labels: Labels) -> Array:
        coefficients, photon = self._coefficients(values)
        mass_sq, splittings, portals = self._unmixed(coefficients, labels)
        rows, yukawas = np.arange(len(values)), np.zeros((len(self._families), len(values)))
        leads = labels.T[len(self._scalars) :]
        for family, lead, yukawa in zip(self._families, leads, yukawas, strict=False):
            eigenvalues, vectors = np.linalg.eigh(np.tensordot(coefficients, family.mass, 1))
            lightest = (np.abs(eigenvalues) if family.fermionic else eigenvalues).argmin(axis=1)
            least, state = eigenvalues[rows, lightest], vectors[rows, :, lightest]
            vertex = np.tensordot(coefficients, family.higgs_coupling, 1)
            net = np.einsum("ni,nij,nj->n", state, vertex, state)
            if family.fermionic:
                mass_sq[rows, lead] = least**2
                yukawa[:] = np.sign(least) * net
            else:
                mass_sq[rows, lead], portals[rows, lead] = least, net / VEV
        scalar_portals = portals[:, [scalar.field for scalar in self._scalars]]
        yukawas = yukawas[[family.fermionic for family in self._families]]
        return np.column_stack([mass_sq, *photon, *splittings, scalar_portals, *yukawas])

    def _coefficients(self, values: Array) -> tuple[Array, list[Array]]:
        """The operators' coefficients, 0 where a formula has no value, and m_X² if there is one."""
        operators, m_x, _, _ = self._lagrangian.coefficients(values)
        photon = [m_x**2] * self._lagrangian.has_dark_photon
        return np.where(np.isfinite(operators), operators, 0), photon

    def _lightest(self, masses: Array) -> Labels:
        return np.column_stack([f.fields[masses[:, f.fields].argmin(1)] for f in self._families])

    def _grounds(self, coefficients: Array) -> Labels:
        grounds = [(coefficients @ s.mass_sq[:, : s.contenders]).argmin(1) for s in self._scalars]
        return np.array(grounds, dtype=np.intp).reshape(-1, len(coefficients)).T

    def _unmixed(self, coefficients: Array, labels: Labels) -> tuple[Array, list[Array], Array]:
        mass_sq, portals = np.zeros((2, len(coefficients), self.multiplets))
        rows, splittings = np.arange(len(coefficients)), []
        for scalar, ground in zip(self._scalars, labels.T, strict=False):
            levels = coefficients @ scalar.mass_sq
            mass_sq[:, scalar.field] = levels[rows, ground]
            portals[:, scalar.field] = (coefficients @ scalar.portal)[rows, ground]
            above = (levels - mass_sq[:, scalar.field, None]) / VEV**2
            above[rows, ground] = above[:, 0]
            splittings.append(above[:, 1:])
        for field, matrix in self._fermions.items():
            eigenvalues = np.linalg.eigvalsh(np.tensordot(coefficients, matrix, 1))
            mass_sq[:, field] = (eigenvalues**2).min(axis=1)
        return mass_sq, splittings, portals


def _scalar(field: int, blocks: list[MassBlock]) -> _Scalar:
    states: list[tuple[Array, Array, int]] = []
    for block in blocks:
        for row in np.flatnonzero(np.equal(block.fields, field)):
            mass_sq = block.mass[:, row, row]
            if not any(np.allclose(mass_sq, known) for known, _, _ in states):
                states.append((mass_sq, block.higgs_coupling[:, row, row] / VEV, block.charge))
    masses, portals, charges = zip(*states, strict=True)
    return _Scalar(field, np.array(masses).T, np.array(portals).T, charges.count(0) or len(states))


def _own_matrix(field: int, blocks: list[MassBlock]) -> Array:
    """The mass matrix of a fermion multiplet's least charged state, on its own."""
    block = next(block for block in blocks if field in block.fields)
    rows = np.flatnonzero(np.equal(block.fields, field))
    return block.mass[:, rows[:, None], rows]


def _families(block: MassBlock) -> list[_Family]:
    owners, mass = np.array(block.fields), block.mass
    _, component = connected_components(mass.any(axis=0) | (owners[:, None] == owners))
    families = []
    for label in np.unique(component):
        rows = np.flatnonzero(component == label)
        if len(fields := np.unique(owners[rows])) > 1:
            own = np.s_[:, rows[:, None], rows]
            families.append(_Family(block.fermionic, fields, mass[own], block.higgs_coupling[own]))
    return families
