"""A Lagrangian: read from a file, and turning values of its parameters into coefficients."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from haithem.files.bundled import bundled_configs, file_or_bundled
from haithem.files.errors import InputError
from haithem.files.yaml import read_yaml, validate
from haithem.render.text import one_line
from haithem.theory.conventions import DARK_PHOTON, Convention, resolve
from haithem.theory.fields import HIGGS, Field
from haithem.theory.masses import MassBlock, mass_blocks
from haithem.theory.operators import Operator, invariants, splitting_operator, write_operators
from haithem.theory.parameters import CONSTANTS
from haithem.theory.schema import DARK_U1, MAX_OPERATORS, LagrangianFile
from haithem.theory.symmetry import conserved_charges


class Coefficients(NamedTuple):
    """The couplings at n points. The last three are zero without a U(1)′."""

    operators: NDArray[np.float64]  # (n, operators)
    m_x: NDArray[np.float64]  # the Stückelberg mass, in GeV
    g_x: NDArray[np.float64]
    epsilon: NDArray[np.float64]  # in L ⊃ −½ ε X_μν B^μν


@dataclass(frozen=True)
class Lagrangian(Convention):
    """The Standard Model plus dark multiplets, with their operators and parameters."""

    name: str
    file: LagrangianFile = field(hash=False, repr=False)

    def __repr__(self) -> str:
        fields = ", ".join(multiplet.name for multiplet in self.fields)
        return f"<Lagrangian {self.name}: {fields}; {len(self.parameters)} parameters>"

    @property
    def has_dark_photon(self) -> bool:
        return DARK_U1 in self.file.symmetries

    @cached_property
    def mass_matrices(self) -> list[MassBlock]:
        """The tree-level mass matrices of the dark states, as linear maps from the coefficients."""
        return mass_blocks(dict(enumerate(self.fields)), self.operators)

    def coefficients(self, values: ArrayLike) -> Coefficients:
        """Return the couplings for values of shape (n, parameters), inside the ranges or not.

        Where a formula has no value, such as the root of a negative number, the result is NaN.
        """
        points = np.asarray(values, dtype=float)
        if points.ndim != 2 or points.shape[1] != len(self.parameters):
            raise ValueError(f"expected shape (n, {len(self.parameters)}), not {points.shape}")
        known: dict[str, Any] = dict(zip((p.name for p in self.parameters), points.T, strict=True))
        known |= CONSTANTS
        for name, rule in self.rules:
            known[name] = rule.evaluate(known)
        operators = np.empty((len(points), len(self.operators)))
        for column, operator in zip(operators.T, self.operators, strict=True):
            column[:] = known[operator.name]
        photon = (known[name] if self.has_dark_photon else 0.0 for name in DARK_PHOTON)
        return Coefficients(operators, *(np.full(len(points), value) for value in photon))

    def renamed(self, name: str) -> "Lagrangian":
        """Return the same Lagrangian under another name."""
        return replace(self, name=name, file=self.file.model_copy(update={"name": name}))

    def to_data(self) -> dict[str, Any]:
        """Return plain data from which `parse_lagrangian` builds this Lagrangian again."""
        return self.file.model_dump(mode="json", exclude_defaults=True)


def bundled_lagrangians() -> dict[str, Path]:
    """Return the files of the Lagrangians that ship with the package, by name."""
    return bundled_configs("lagrangians")


def load_lagrangian(name_or_path: str | Path) -> Lagrangian:
    """Read a Lagrangian from a YAML file, or take a bundled one by its name."""
    path = file_or_bundled(name_or_path, "lagrangians", "Lagrangian")
    return parse_lagrangian(read_yaml(path), str(path))


def parse_lagrangian(data: Mapping[str, Any], source: str) -> Lagrangian:
    """Build a Lagrangian from the content of a file.

    `source` appears in messages, and its stem is the name unless the data give one.
    """
    file = validate(LagrangianFile, data, source)
    fields = file.multiplets()
    try:
        convention = resolve(file, fields, _operators(file, fields))
        _check_stability(convention)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    stem = one_line(Path(source).stem)[:255]
    return Lagrangian(**vars(convention), name="", file=file).renamed(file.name or stem or "model")


def _operators(file: LagrangianFile, fields: tuple[Field, ...]) -> list[Operator]:
    found = list(islice(invariants(fields, list(file.z_orders.values())), MAX_OPERATORS + 1))
    if len(found) > MAX_OPERATORS:
        raise InputError(
            f"fields: they allow more than {MAX_OPERATORS} operators, which is the limit. "
            "Use fewer multiplets, or symmetries that forbid more."
        )
    operators = write_operators(fields, found)
    for index, multiplet in enumerate(fields):
        if file.fields[multiplet.name].splitting:
            splitting = splitting_operator(index, multiplet)
            for operator in operators:
                if tuple(s for s in operator.slots if s.field != HIGGS) == splitting.slots:
                    raise InputError(
                        f"fields.{multiplet.name}: {operator.name} already splits its neutral "
                        "state. Remove 'splitting'."
                    )
            operators.append(splitting)
    return operators


def _check_stability(sector: Convention) -> None:
    """Refuse a splitting that breaks the last symmetry under which some field is charged."""
    if any(operator.effective for operator in sector.operators):
        charges = conserved_charges(sector).charges
        for multiplet, charge in zip(sector.fields, charges, strict=True):
            if not any(charge):
                raise InputError(
                    f"fields.{multiplet.name}: with the splitting, no symmetry is left under "
                    "which it is charged. Remove 'splitting', or add a Z2."
                )
