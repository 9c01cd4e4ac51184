"""A board as tokens: one for each coordinate of its chart, saying what that coordinate moves.

No name reaches the network, and the order of the tokens follows from their content.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from haithem.scan.board import Board
from haithem.scan.box import Array
from haithem.theory.conventions import DARK_PHOTON
from haithem.theory.fields import HIGGS, Kind
from haithem.theory.lagrangian import Lagrangian
from haithem.theory.operators import conjugate_product
from haithem.theory.parameters import ROLES, role_of
from haithem.theory.schema import MAX_MULTIPLETS
from haithem.theory.symmetry import conserved_charges

KNOWN_CUTS = (
    *("boundedness", "vacuum", "unitarity", "neutral_relic", "relic_density", "direct_detection"),
    *("gamma_rays", "cmb", "solar_neutrinos", "self_interaction", "late_decays", "higgs_width"),
    *("higgs_diphoton", "z_width", "electroweak_precision", "dark_photon", "lep", "tracks"),
    "prompt_decays",
)
"""The cuts that the weights have a place for. Any other reaches them through the shortfall."""


class Type(IntEnum):
    """What a token stands for, in the order in which coordinates are drawn."""

    SCALE = 0  # the mass of the lightest multiplet with a neutral state
    MASS = 1
    PHOTON_MASS = 2
    SPLITTING = 3
    PORTAL = 4
    MIXING_PORTAL = 5
    FREE = 6  # one of the file's own parameters
    CONTEXT = 7  # an operator that is fixed, or that follows from the coordinates above


_TERM_FEATURES = len(ROLES) + 6
_FIELD_FEATURES = len(Kind) + 7
FEATURES = len(Type) + _TERM_FEATURES + 2 * _FIELD_FEATURES + len(KNOWN_CUTS) + 7
CUTS_OFF = slice(FEATURES - 6 - len(KNOWN_CUTS), FEATURES - 6)  # flags of cuts that do not apply


class Tokens(NamedTuple):
    """The scale, then the chart's coordinates, then the context."""

    features: Array  # (tokens, FEATURES), starting with the type, one-hot
    legs: Array  # (tokens, MAX_MULTIPLETS): how often each multiplet enters
    sectors: Array  # likewise: whether it carries the same conserved charges as one that enters
    coordinates: NDArray[np.intp]  # the place on the chart of each token after the scale
    roles: list[str]  # of what each of the chart's free coordinates moves, in the chart's order


def tokenise(board: Board) -> Tokens:
    """Describe a Lagrangian's board: its fields, operators, coordinates and active cuts."""
    lagrangian, chart = board.lagrangian, board.chart
    assert lagrangian
    terms, term_legs = _terms(lagrangian)
    moved = _moved(board)
    is_mass = terms[:, list(ROLES).index("mass")] > 0
    context = np.flatnonzero(~moved.any(axis=0) & ~is_mass)
    moved = np.vstack([moved, np.eye(len(terms))[context]])
    share = moved / np.maximum(moved.sum(axis=1, keepdims=True), 1)

    size, fields = 1 + len(chart) + len(context), len(lagrangian.fields)
    types = np.full(size, Type.CONTEXT)
    about, legs = np.zeros((size, _TERM_FEATURES)), np.zeros((size, fields))
    multiplets, photon = np.split(1 + chart.masses, [chart.multiplets])
    types[0], types[multiplets], types[photon] = Type.SCALE, Type.MASS, Type.PHOTON_MASS
    types[1 + chart.splittings], types[1 + chart.free] = Type.SPLITTING, Type.FREE
    types[1 + chart.portals] = np.where(chart.mixing_portals, Type.MIXING_PORTAL, Type.PORTAL)
    legs[multiplets], legs[photon] = 2 * np.eye(fields), term_legs[-1]
    legs[1 + chart.splittings, chart.owners] = 2
    about[1 + chart.splittings, -1] = np.tril(chart.owners[:, None] == chart.owners, -1).sum(axis=1)
    for portal, owners in zip(chart.portals, chart.portal_fields, strict=True):
        legs[1 + portal, owners] = 2
    about[size - len(moved) :] = share @ terms
    legs[size - len(moved) :] = ((moved[..., None] > 0) * term_legs).max(axis=1)

    of_field, same_sector = _fields(lagrangian)
    mean = legs @ of_field / np.maximum(legs.sum(axis=1, keepdims=True), 1)
    most = ((legs[..., None] > 0) * of_field).max(axis=1)
    candidate = np.isin(np.arange(size), multiplets[chart.candidates])
    whole = np.tile(_whole_board(board, len(np.unique(same_sector, axis=0))), (size, 1))
    features = np.column_stack([np.eye(len(Type))[types], candidate, about, mean, most, whole])

    order = _token_order(types, features, legs[:, np.argsort(chart.field_ranks)])
    spare = (0, 0), (0, MAX_MULTIPLETS - fields)
    return Tokens(
        features[order],
        np.pad(legs, spare)[order],
        np.pad((legs @ same_sector > 0).astype(float), spare)[order],
        order[1 : 1 + len(chart)] - 1,
        [list(ROLES)[role] for role in about[1 + chart.free, : len(ROLES)].argmax(axis=1)],
    )


def without_lagrangian(features: Array) -> Array:
    """Tokens that tell only a coordinate's type and bounds."""
    blank = features.copy()
    blank[..., len(Type) + 1 : FEATURES] = 0
    return blank


def _terms(lagrangian: Lagrangian) -> tuple[Array, Array]:
    """The features and legs of each operator, and then of the dark photon's three parameters."""
    fields, operators = lagrangian.fields, lagrangian.operators
    features = np.zeros((len(operators) + len(DARK_PHOTON), _TERM_FEATURES))
    legs = np.zeros((len(features), len(fields)))
    roles = ["mass" if op.is_mass else role_of(op) for op in operators] + [*DARK_PHOTON.values()]
    features[np.arange(len(roles)), [list(ROLES).index(role) for role in roles]] = 1
    earlier: dict[object, int] = {}
    for row, operator in enumerate(operators):
        dark = [slot.field for slot in operator.slots if slot.field != HIGGS]
        np.add.at(legs[row], dark, 1)
        earlier[operator.slots] = earlier.get(operator.slots, -1) + 1
        features[row, len(ROLES) :] = (
            (len(operator.slots) - len(dark)) / 2,
            len(set(dark)) == 1,
            len(set(dark)) / 4,
            operator.fermionic,
            operator.slots == conjugate_product(operator.slots, fields),
            min(earlier[operator.slots], 2),  # tells apart the contractions of one product
        )
    legs[len(operators) :] = [2 * bool(field.dark_charge) for field in fields]
    kept = len(features) if lagrangian.has_dark_photon else len(operators)
    return features[:kept], legs[:kept]


def _moved(board: Board) -> Array:
    """Which terms each free coordinate changes, through the file's formulas."""
    lagrangian, box, columns = board.lagrangian, board.box, board.chart.free_parameters
    assert lagrangian
    moderate = np.array([200.0 if parameter.unit else 0.3 for parameter in lagrangian.parameters])
    unit = np.tile(box.to_unit(box.clip(moderate)).clip(0.02, 0.97), (len(columns) + 1, 1))
    unit[1 + np.arange(len(columns)), columns] += 0.01
    coefficients = lagrangian.coefficients(box.from_unit(unit))
    terms = np.column_stack(coefficients if lagrangian.has_dark_photon else coefficients[:1])
    moved = np.abs(terms[1:] - terms[0]) > 1e-9 * np.abs(terms[0])
    # A coupling also shifts the mass term that keeps a physical mass in place.
    others = moved.copy()
    others[:, np.flatnonzero([operator.is_mass for operator in lagrangian.operators])] = False
    return np.where(others.any(axis=1, keepdims=True), others, moved).astype(float)


def _fields(lagrangian: Lagrangian) -> tuple[Array, Array]:
    """The features of each multiplet, and which pairs carry the same or opposite charges."""
    moduli, charges = conserved_charges(lagrangian)
    table = np.array(charges, dtype=np.int64).reshape(len(charges), len(moduli))
    periods = np.array([modulus or 2**31 for modulus in moduli], dtype=np.int64)
    equal, opposite = (((table[:, None] + s * table) % periods == 0).all(axis=2) for s in (-1, 1))
    same = (equal | opposite).astype(float)
    features = [
        [
            *(field.kind is kind for kind in Kind),
            *(field.su2 == size for size in (2, 3)),
            abs(float(field.hypercharge)),
            min(abs(field.dark_charge), 3),
            0 in field.components.values(),
            partners == 1,
            np.log(partners),
        ]
        for field, partners in zip(lagrangian.fields, same.sum(axis=1), strict=True)
    ]
    return np.array(features, dtype=float), same


def _whole_board(board: Board, sectors: int) -> list[float]:
    chart, band = board.chart, board.band
    return [
        *(float(cut not in board.cuts) for cut in KNOWN_CUTS),
        float(band is None),
        np.log10(band.high / band.low) if band else 0.0,
        np.log(chart.multiplets),
        len(chart.masses) - chart.multiplets,
        np.log(sectors),
        np.log10(len(chart)),
    ]


def _token_order(types: NDArray[np.int64], features: Array, legs: Array) -> NDArray[np.intp]:
    """Sort by type, then by the multiplets in `legs`, and then by content."""
    quartic = legs.sum(axis=1) == 4  # these matter least to the other coordinates
    return np.lexsort((*features.round(9).T, *-legs.T, (legs > 0).sum(axis=1), quartic, types))
