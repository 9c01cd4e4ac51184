"""A Lagrangian at chosen points, as particles, masses and Feynman rules."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from haithem.calchep import standard_model
from haithem.calchep.gauge import Vectors
from haithem.calchep.particles import Complexes, Legs, Particle
from haithem.calchep.spectrum import MassTerms, State
from haithem.calchep.vertices import (
    Multiplet,
    Rule,
    Rules,
    fermion_gauge_rules,
    gauge_rules,
    potential_rules,
    scalar_gauge_rules,
    yukawa_rules,
)
from haithem.files.errors import InputError
from haithem.theory.fields import HIGGS, Factor
from haithem.theory.lagrangian import Lagrangian
from haithem.theory.standard_model import LAMBDA_H

FIRST_PDG = 9_000_000


@dataclass(frozen=True)
class Model:
    """Masses (GeV) and couplings hold one value per point."""

    name: str
    parameters: dict[str, NDArray[np.float64]]  # the Lagrangian's own
    particles: list[Particle]
    masses: dict[str, NDArray[np.float64]]
    couplings: dict[Rule, NDArray[np.float64]]


def _dark_particle(number: int, state: State, lagrangian: Lagrangian) -> Particle:
    """Name a state. micrOMEGAs knows a dark particle by its tilde."""
    label = f"{'f' if state.fermionic else 's'}{number}"
    name = f"~{label}"
    fields = dict.fromkeys(lagrangian.fields[factor.field].name for factor in state.weights)
    return Particle(
        description=f"{' '.join(fields)[:40]}, Q={state.charge}",
        name=name,
        antiname=name if state.antiweights is None else name.upper(),
        pdg=FIRST_PDG + number,
        twice_spin=int(state.fermionic),
        mass=f"M{label}_",
        decays=True,
        aux="" if state.antiweights is None else str(3 * state.charge),
    )


def _dark_fields(legs: Legs, states: dict[Particle, State]) -> dict[Factor, Complexes]:
    """Return every component field as a sum of the legs."""
    sums: defaultdict[Factor, dict[str, complex]] = defaultdict(dict)
    for particle, state in states.items():
        for name, weights in (particle.name, state.weights), (particle.antiname, state.antiweights):
            for factor, weight in (weights or {}).items():
                sums[factor][name] = weight
    return {factor: legs.field(weights) for factor, weights in sums.items()}


def _dark_multiplets(
    lagrangian: Lagrangian, vectors: Vectors, fields: dict[Factor, Complexes]
) -> list[Multiplet]:
    """Return the multiplets that `fields` holds. A Dirac fermion is two of Weyl fermions."""
    multiplets = []
    for index, field in enumerate(lagrangian.fields):
        components = [Factor(index, t3, False) for t3 in range(1 - field.su2, field.su2, 2)]
        if components[0] not in fields:
            continue
        generators = vectors.generators(field.su2, float(field.hypercharge), field.dark_charge)
        kinetic = 0.5 if field.is_real and not field.is_fermion else 1.0
        multiplets.append(Multiplet(generators, np.array([fields[c] for c in components]), kinetic))
        if field.is_fermion and not field.is_real:
            partners = np.array([fields[c._replace(conjugate=True)] for c in components])
            multiplets.append(Multiplet(-generators.swapaxes(1, 2), partners))
    return multiplets


@lru_cache(maxsize=1)
def _standard_rules(
    dark_photon: tuple[float, float, float] | None,
) -> tuple[Vectors, list[tuple[Rule, float]]]:
    """Return the vectors, and the vertices that no dark multiplet changes."""
    vectors = Vectors(dark_photon)
    scalars = Legs(*standard_model.higgs_legs(vectors))
    higgs = standard_model.higgs_doublet(vectors, scalars)
    fermion_rules = standard_model.fermion_rules(vectors, scalars, higgs.fields)
    return vectors, [*gauge_rules(vectors), *fermion_rules]


def _dark_rules(
    lagrangian: Lagrangian,
    coefficients: NDArray[np.float64],
    vectors: Vectors,
    states: dict[Particle, State],
) -> Rules:
    """Yield every vertex at one point that the dark multiplets add or change."""
    bosonic = {particle: state for particle, state in states.items() if not state.fermionic}
    fermionic = {particle: state for particle, state in states.items() if state.fermionic}
    scalars = Legs(*standard_model.higgs_legs(vectors), *((p.name, p.antiname) for p in bosonic))
    fermions = Legs(*((p.name, p.antiname) for p in fermionic))
    scalar_fields, weyl_fields = _dark_fields(scalars, bosonic), _dark_fields(fermions, fermionic)
    higgs = standard_model.higgs_doublet(vectors, scalars)
    multiplets = [higgs, *_dark_multiplets(lagrangian, vectors, scalar_fields)]

    squares = [(Factor(HIGGS, t3, False), Factor(HIGGS, t3, True)) for t3 in (-1, 1)]
    for (factor, conjugate), field in zip(squares, higgs.fields, strict=True):
        scalar_fields |= {factor: field, conjugate: scalars.conjugate(field)}
    potential: defaultdict[tuple[Factor, ...], complex]
    potential = defaultdict(complex, {(*a, *b): LAMBDA_H for a in squares for b in squares})
    yukawas = []
    for operator, coefficient in zip(lagrangian.operators, coefficients, strict=True):
        for factors, weight in operator.terms.items():
            if not operator.fermionic:
                potential[factors] += coefficient * weight
            elif len(factors) == 3:
                first, second = (weyl_fields[f] for f in factors if f in weyl_fields)
                (scalar,) = (scalar_fields[f] for f in factors if f in scalar_fields)
                yukawas.append((coefficient * weight, first, second, scalar))

    yield from scalar_gauge_rules(vectors, scalars, multiplets)
    yield from potential_rules(scalars, scalar_fields, potential)
    yield from fermion_gauge_rules(
        vectors, fermions, _dark_multiplets(lagrangian, vectors, weyl_fields)
    )
    yield from yukawa_rules(fermions, scalars, yukawas)


def _is_unphysical(leg: str) -> bool:
    """Tell a Goldstone boson or a massive ghost, which the unitary gauge does without."""
    return "." in leg and not leg.startswith("A.")


def build_model(lagrangian: Lagrangian, values: NDArray[np.float64]) -> Model:
    """Derive the model at points, the rows of `values`.

    An effective splitting breaks the gauge symmetry, and is defined in the unitary gauge.
    """
    goldstones = not any(operator.effective for operator in lagrangian.operators)
    mass_terms = MassTerms(lagrangian, fermionic=False), MassTerms(lagrangian, fermionic=True)
    coefficients = lagrangian.coefficients(values)
    masses: defaultdict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(len(values)))
    couplings: defaultdict[Rule, NDArray[np.float64]] = defaultdict(lambda: np.zeros(len(values)))
    for point, operators in enumerate(coefficients.operators):
        label = f"point {point + 1}"
        dark_photon = coefficients.m_x[point], coefficients.g_x[point], coefficients.epsilon[point]
        usable = (dark_photon[0] > 0 and abs(dark_photon[2]) < 1) or not lagrangian.has_dark_photon
        if not (usable and np.isfinite([*operators, *dark_photon]).all()):
            raise InputError(
                f"{label}: the coefficients must be finite, with a positive dark-photon mass and "
                "a kinetic mixing below 1. Choose another point."
            )
        vectors, standard = _standard_rules(dark_photon if lagrangian.has_dark_photon else None)
        spectrum = [state for terms in mass_terms for state in terms.states(operators)]
        states = {_dark_particle(k, s, lagrangian): s for k, s in enumerate(spectrum, start=1)}
        for name, mass in vectors.masses.items():
            masses[f"M{name}"][point] = mass
        for particle, state in states.items():
            if state.mass == 0 or (state.mass < 0 and not state.fermionic):
                raise InputError(
                    f"{label}: a state ({particle.description}) is massless or tachyonic, "
                    "so this is no vacuum. Choose a point with positive masses."
                )
            # Rounded, so that states which are degenerate at tree level are exactly so.
            masses[particle.mass][point] = float(f"{state.mass:.12g}")
        for rule, coupling in (*standard, *_dark_rules(lagrangian, operators, vectors, states)):
            if goldstones or not any(map(_is_unphysical, rule.legs)):
                couplings[rule][point] = coupling

    particles = [*standard_model.particles(lagrangian.has_dark_photon, goldstones), *states]
    parameters = dict(zip((p.name for p in lagrangian.parameters), values.T, strict=True))
    return Model(lagrangian.name, parameters, particles, dict(masses), dict(couplings))
