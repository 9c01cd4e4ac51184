"""Physical coordinates on a board, whatever parameters its file uses.

A light inert doublet survives where three quartics cancel to one part in a thousand, and a heavy
one where three masses agree as closely. Both are wide in mass, splittings and net Higgs coupling.
"""

import numpy as np
from scipy.linalg import qr

from haithem.scan.box import Array, Box
from haithem.scan.order import canonical_order
from haithem.scan.spectrum import Labels, Spectrum
from haithem.theory.lagrangian import Lagrangian

LEAST_MASS = 1e-3  # GeV, standing in for a mass of zero
LEAST_COUPLING = 1e-20  # likewise
LINEAR_SPAN = 3.0  # a linear range counts as this many dex
NEWTON_STEPS = 4
TOLERANCE = 1e-5  # a step that changes each parameter by less, relatively, is the last
_NEAR = 1e-3  # a position missed by less counts as reached
_DIFFERENCE = 1e-5  # the relative step of a numerical derivative
_DAMPING = 1e-10
_DEPENDENT = 1e-3  # a gradient that leaves the span of earlier ones by less adds no coordinate
_WEAKER = {"portal": 20, "trilinear": 2000, "mass_mixing": 20, "coupling": 5}  # by role
_TILT = 0.01  # of parameters with the same influence, the one of lower rank is solved for


class Chart:
    """Maps parameter values to positions and back. A step multiplies a position's entries.

    A position holds the masses of `Spectrum`, those of its splittings and Higgs couplings that the
    file leaves independent, and enough of the file's own parameters to complete them. With no
    Lagrangian it holds the parameters alone.
    """

    def __init__(self, box: Box, lagrangian: Lagrangian | None) -> None:
        self.box = box
        self._spectrum = Spectrum(lagrangian) if lagrangian else None
        nothing = np.zeros(0, dtype=np.intp)
        self.masses = self.splittings = self.portals = self._kept = nothing
        self.free_parameters = np.arange(len(box))
        if lagrangian and self._spectrum:
            self._choose_coordinates(lagrangian, self._spectrum)
        self.free = len(self._kept) + np.arange(len(self.free_parameters))
        self.signed = np.zeros(len(self), dtype=bool)
        """Whether a coordinate may change sign."""
        self.signed[self.portals] = True
        self.signed[self.free] = box.signed[self.free_parameters]

    def __len__(self) -> int:
        return len(self._kept) + len(self.free_parameters)

    def locate(self, values: Array) -> Array:
        """The positions of points in the box. A tachyon is placed at the size of its mass."""
        box = self.box
        linear = 10 ** (LINEAR_SPAN * box.fraction(values))
        linear = np.where(box.signed, np.copysign(linear, values), linear)
        free = np.where(box.log, values, linear)[:, self.free_parameters]
        if not self._spectrum:
            return free
        quantities = self._spectrum(values, self._spectrum.labels(values))[:, self._kept]
        masses = np.sqrt(np.fmax(np.abs(quantities[:, self.masses]), LEAST_MASS**2))
        couplings = quantities[:, len(self.masses) :]
        couplings = np.copysign(np.maximum(np.abs(couplings), LEAST_COUPLING), couplings)
        return np.hstack([masses, couplings, free])

    def reach(self, positions: Array, start: Array) -> Array:
        """Points of the box at these positions, or near them where the box does not allow it.

        Newton's method finds them from `start`. A physical coordinate of NaN is left to follow.
        """
        box, columns = self.box, self.free_parameters
        free = positions[:, self.free]
        low, span = box.low[columns], box.span[columns]
        linear = low + span * np.clip(np.log10(np.abs(free)) / LINEAR_SPAN, 0, 1)
        linear = np.where(box.signed[columns], np.copysign(linear, free), linear)
        values = start.copy()
        values[:, columns] = np.where(box.log[columns], free, linear)
        values = box.clip(values)
        if not self._spectrum or not len(self._solved):
            return values
        targets = np.where(self._independent, positions[:, : len(self._kept)], np.nan)
        labels = self._spectrum.labels(values, positions[:, self.masses])
        # Where the box holds a point twice, as with m_H0 and m_A0 exchanged, take the first copy.
        first = np.where(self._twofold, 0, labels)
        rows = np.flatnonzero((first != labels).any(axis=1))
        both = np.concatenate([np.arange(len(values)), rows])
        solved = self._solve(values[both], np.vstack([first, labels[rows]]), targets[both])
        solved, second = np.split(solved, [len(values)])
        if len(rows):
            reached = self.locate(solved[rows])[:, : len(self._kept)]
            missed = (np.abs(reached - targets[rows]) > _NEAR * (0.1 + np.abs(reached))).any(axis=1)
            solved[rows[missed]] = second[missed]
        return solved

    def approach(self, positions: Array, start: Array) -> Array:
        """Values from which to `reach` far positions: those that would do if nothing mixed.

        Far away another multiplet is the lightest, and Newton's method would move the wrong mass.
        """
        if not self._spectrum or not self._spectrum.mixes or not len(self._solved):
            return start
        targets = np.where(self._independent, positions[:, : len(self._kept)], np.nan)
        targets[:, self.masses] **= 2
        return self._newton_step(start, self._spectrum.grounds(start), targets)

    def _solve(self, start: Array, labels: Labels, positions: Array) -> Array:
        """Meet the targets. Where not all can be met, the masses matter most."""
        values, targets = start.copy(), positions.copy()
        targets[:, self.masses] **= 2
        rows = self._iterate(values, labels, targets, np.arange(len(values)))
        if len(yukawas := self.portals[self.mixing_portals]):
            # These are quadratic in the couplings, which an impossible sign sends to the edge.
            assert self._spectrum
            reached = self._spectrum(values, labels)[:, self._kept[yukawas]]
            failed = (np.abs(reached / targets[:, yukawas] - 1) > 0.5).any(axis=1)
            values[failed], targets[np.ix_(failed, yukawas)] = start[failed], np.nan
            rows = np.union1d(rows, np.flatnonzero(failed))
            rows = self._iterate(values, labels, targets, rows)
        targets[:, len(self.masses) :] = np.nan
        self._iterate(values, labels, targets, rows)
        return values

    def _iterate(self, values: Array, labels: Labels, targets: Array, rows: Labels) -> Labels:
        """Improve some rows of `values` in place, and return those that are still moving."""
        for _ in range(NEWTON_STEPS):
            if len(rows):
                improved = self._newton_step(values[rows], labels[rows], targets[rows])
                moved = (np.abs(improved - values[rows]) > TOLERANCE * np.abs(improved)).any(axis=1)
                values[rows], rows = improved, rows[moved]
        return rows

    def _newton_step(self, values: Array, labels: Labels, targets: Array) -> Array:
        """The least relative change in the parameters that meets the targets to first order."""
        quantities, gradients = self._linearise(values, labels, self._solved)
        misses, gradients = targets - quantities[:, self._kept], gradients[:, self._kept]
        lengths = np.linalg.norm(gradients, axis=2)
        usable = np.isfinite(misses) & (lengths > 0)
        weights = np.divide(1, lengths, out=np.zeros_like(lengths), where=usable)
        gradients, misses = gradients * weights[..., None], np.where(usable, misses, 0) * weights
        gram = gradients @ gradients.mT + _DAMPING * np.eye(len(self._kept))
        change = (gradients.mT @ np.linalg.solve(gram, misses[..., None]))[..., 0]
        return self.box.clip(self._shifted(values, self._solved, change))

    def _linearise(self, values: Array, labels: Labels, columns: np.ndarray) -> tuple[Array, Array]:
        """The quantities, and their (points, quantities, columns) derivatives along `_shifted`."""
        assert self._spectrum
        nudges = _DIFFERENCE * np.eye(len(columns) + 1, len(columns), -1)
        nearby = self._shifted(np.repeat(values[:, None], len(nudges), axis=1), columns, nudges)
        quantities = self._spectrum(
            nearby.reshape(-1, len(self.box)), np.repeat(labels, len(nudges), axis=0)
        ).reshape(len(values), len(nudges), -1)
        base = quantities[:, 0]
        return base, np.nan_to_num(quantities[:, 1:] - base[:, None]).mT / _DIFFERENCE

    def _shifted(self, values: Array, columns: np.ndarray, change: Array) -> Array:
        """Change parameters by a fraction of their size, and masses by one of their square.

        The masses and couplings of unmixed states are then linear in the change.
        """
        old, shifted = values[..., columns], values.copy()
        size = np.maximum(np.abs(old), self._usual_size[columns])
        squared = old * np.sqrt(np.maximum(1 + change, 1e-4))
        shifted[..., columns] = np.where(self._is_mass[columns], squared, old + size * change)
        return shifted

    def _choose_coordinates(self, lagrangian: Lagrangian, spectrum: Spectrum) -> None:
        """Keep each quantity that varies independently of those before it."""
        box, parameters = self.box, lagrangian.parameters
        self._is_mass = box.log & np.array([p.role == "mass" for p in parameters])
        self._usual_size = np.where(box.log, np.sqrt(np.abs(box.low * box.high)), box.span / 2)
        rng = np.random.default_rng(0)
        # Near the weak scale and at moderate couplings, no term is lost beside another.
        # Multiplets mix little, so that each one's own mass and Higgs coupling are solved for.
        moderate = np.array([200.0 if p.unit else 0.3 for p in parameters])
        moderate /= [_WEAKER.get(p.role, 1) for p in parameters]
        order = canonical_order(lagrangian)
        self.field_ranks = order.fields
        trials = box.clip(moderate * rng.uniform(0.5, 2, (16, len(box)))[:, order.parameters])
        trials *= order.signs
        labels = spectrum.labels(trials)
        self._twofold = spectrum.interchangeable & (np.ptp(labels, axis=0) > 0)
        _, gradients = self._linearise(trials, labels, np.arange(len(box)))
        gradients /= np.maximum(np.linalg.norm(gradients, axis=2, keepdims=True), 1e-3)
        independent = _independent_rows(gradients, spectrum.precedence(order.fields))

        masses, splittings = spectrum.masses, len(spectrum.owners)
        kept = self._kept = np.flatnonzero(independent | (np.arange(len(independent)) < masses))
        self._independent = independent[kept]
        self.masses, self.splittings, self.portals = np.split(
            np.arange(len(kept)), np.searchsorted(kept, [masses, masses + splittings])
        )
        self.multiplets, self.candidates = spectrum.multiplets, spectrum.candidates
        self.owners = np.array(spectrum.owners, dtype=np.intp)[kept[self.splittings] - masses]
        portals = kept[self.portals] - masses - splittings
        self.portal_fields = [spectrum.portal_fields[portal] for portal in portals]
        self.mixing_portals = portals >= spectrum.scalar_portals

        gradients = gradients[:, independent]
        if independent.any():
            best = np.linalg.svd(gradients, compute_uv=False)[:, -1].argmax()
            tilt = 1 - _TILT * order.parameters / len(box)
            by_influence = qr(gradients[best] * tilt, mode="r", pivoting=True)[-1]
            self.free_parameters = np.sort(by_influence[independent.sum() :])
        self._solved = np.setdiff1d(np.arange(len(box)), self.free_parameters)
        spread = rng.uniform(-0.5, 1.5, (256, len(box)))[:, order.parameters]
        corners = box.from_unit(np.clip(spread, 0, 1))
        reached = np.sqrt(np.fmax(spectrum.unmixed_mass_sq(corners), LEAST_MASS**2))
        real = reached > LEAST_MASS
        most = reached.max(axis=0)
        self.mass_limits = np.where(real, reached, most).min(axis=0), most
        """The least and greatest value that each mass takes in the box, before mixing."""


def _independent_rows(gradients: Array, order: np.ndarray) -> np.ndarray:
    """Which of (points, rows, columns) gradients leave the span of earlier ones at some point."""
    remainders, independent = gradients.copy(), np.zeros(gradients.shape[1], dtype=bool)
    for row in order:
        length = np.linalg.norm(remainders[:, row], axis=1, keepdims=True)
        independent[row] = length.max() > _DEPENDENT and independent.sum() < gradients.shape[2]
        if independent[row]:
            axis = np.where(length > _DEPENDENT, remainders[:, row] / np.maximum(length, 1e-30), 0)
            remainders -= (remainders @ axis[..., None]) * axis[:, None]
    return independent
