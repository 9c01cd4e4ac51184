"""Fill the record of tables for one Lagrangian."""

from collections import defaultdict
from itertools import combinations_with_replacement, groupby, permutations, product

import numpy as np
from numpy.typing import NDArray

from haithem.engine import layout
from haithem.engine.basis import Basis, Label
from haithem.engine.layout import FERMION, NONE, SCALAR, VECTOR, Tables
from haithem.engine.vertices import Terms, Vertices
from haithem.theory.lagrangian import Lagrangian

_CHARGE_SIGNS = {0: "0", 1: "+", 2: "++", 3: "+++"}


def build_tables(lagrangian: Lagrangian, basis: Basis) -> NDArray[np.void]:
    """Return an array that holds one record of `layout.TABLES`."""
    tables = np.zeros(1, layout.TABLES)
    t = tables.view(np.recarray)[0]
    t.n_operators, t.has_dark_photon = len(lagrangian.operators), lagrangian.has_dark_photon
    split = (index for o in lagrangian.operators if o.effective for index in o.dark_fields)
    t.splits_dark_charge = any(lagrangian.fields[index].dark_charge for index in split)
    _fill_states(t, basis)
    _fill_blocks(t, basis)
    _fill_relations(t, basis)
    vertices = Vertices(lagrangian, basis)
    for (a, b, scalar), _ in vertices.cubic:
        if t.spin[a] == FERMION and scalar >= layout.FIRST_DARK:
            t.has_yukawa[t.family[[a, b]]] = True
    t.n_mass_terms = len(vertices.masses)
    t.mass_index[: t.n_mass_terms] = [(*pair, index) for pair, index in vertices.masses]
    t.mass_weight[: t.n_mass_terms] = list(vertices.masses.values())
    block = t.block.tolist()
    used = _fill_terms(t, t.cubic_range, vertices.cubic, block, 0)
    _fill_terms(t, t.quartic_range, _reorder_within_blocks(vertices.quartic, block), block, used)
    return tables


def listed_states(basis: Basis) -> list[int]:
    """Return one state of each particle-antiparticle pair: the positive one, else the first."""
    return [
        state
        for state, flavour in basis.flavours.items()
        if (flavour.label.electric, basis.anti[state]) >= (0, state)
    ]


def state_names(basis: Basis) -> tuple[str, ...]:
    """Name each listed state by the fields that mix in it, its charge and its rank in mass."""
    names = []
    for state in listed_states(basis):
        label = basis.flavours[state].label
        block = basis.blocks[label]
        fields = dict.fromkeys(basis.fields[basis.flavours[i].component.field].name for i in block)
        rank = f"_{state - block.start + 1}" if len(block) > 1 else ""
        names.append("/".join(fields) + _CHARGE_SIGNS.get(label.electric, "^") + rank)
    return tuple(names)


def _fill_states(t: Tables, basis: Basis) -> None:
    t.n_states, t.n_families = basis.n_states, len(basis.families)
    t.spin[: layout.FIRST_DARK] = VECTOR
    t.spin[layout.HIGGS] = SCALAR
    t.family[: layout.FIRST_DARK] = NONE
    t.anti[list(basis.anti)] = list(basis.anti.values())
    for state, flavour in basis.flavours.items():
        component = flavour.component
        field = basis.fields[component.field]
        sign = -1 if component.conjugate else 1
        t.spin[state] = FERMION if field.is_fermion else SCALAR
        t.family[state] = basis.family_of(state)
        t.su2[state] = field.su2
        t.hypercharge[state] = sign * float(field.hypercharge)
        charges = t.hypercharge[state] + np.arange(field.su2) - (field.su2 - 1) / 2
        t.least_charge[state] = min(charges, key=abs)
    # Both halves of a complex field can be stable, if no gauge boson turns one into the other.
    halved = {
        flavour.component.field
        for state, flavour in basis.flavours.items()
        if basis.anti[state] == state and t.hypercharge[state] == 0 and flavour.component.conjugate
    }
    t.most_relics = len(basis.fields) + sum(not basis.fields[i].dark_charge for i in halved)
    for row, state in enumerate(listed_states(basis)):
        t.listed[[state, basis.anti[state]]] = row
        t.copies[state] = len({state, basis.anti[state]})


def _fill_blocks(t: Tables, basis: Basis) -> None:
    labels = list(basis.blocks)
    t.n_blocks = len(labels)
    for index, (label, states) in enumerate(basis.blocks.items()):
        t.first[index], t.last[index] = states.start, states.stop
        t.block[states], t.charge[states] = index, label.electric
    by_total: dict[Label, list[tuple[int, int]]] = defaultdict(list)
    for a, b in combinations_with_replacement(range(len(labels)), 2):
        by_total[basis.total(labels[a], labels[b])].append((a, b))
    used = 0
    for total, pairs in by_total.items():
        third = labels.index(basis.opposite(total)) if total in basis.blocks else NONE
        t.pairs[used : used + len(pairs)] = pairs
        left, right = zip(*pairs, strict=True)
        t.third[left + right, right + left] = third
        t.pairs_range[left + right, right + left] = used, used + len(pairs)
        used += len(pairs)


def _fill_relations(t: Tables, basis: Basis) -> None:
    """List the sets of two or three other families that can carry away a family's charges."""
    signed = {
        charges: family
        for family, dark in enumerate(basis.families)
        for charges in (Label(dark, 0), basis.opposite(Label(dark, 0)))
    }
    relations = set()
    for size in (2, 3):
        for daughters in combinations_with_replacement(signed, size):
            parent = signed.get(basis.total(*daughters))
            families = sorted(signed[daughter] for daughter in daughters)
            if parent is not None and size == 2:
                t.joins[parent, families, families[::-1]] = True
            if parent is not None and parent not in families:
                relations.add((parent, *families, NONE)[:4])
    t.n_relations = len(relations)
    t.relations[: len(relations)] = np.reshape(sorted(relations), (-1, 4))


def _reorder_within_blocks(quartic: Terms, block: list[int]) -> Terms:
    """Give each quartic term in every order that keeps its blocks ascending."""
    reordered: Terms = {}
    for (flavours, coefficient), weight in quartic.items():
        groups = (set(permutations(group)) for _, group in groupby(flavours, block.__getitem__))
        for orders in product(*groups):
            reordered[sum(orders, ()), coefficient] = weight
    return reordered


def _fill_terms(
    t: Tables, ranges: NDArray[np.int32], terms: Terms, block: list[int], start: int
) -> int:
    """Store terms from `start` on, grouped by their blocks. Return where they end."""
    if not terms:
        return start
    legs = ranges.ndim
    index = np.array([(*flavours, coefficient) for flavours, coefficient in terms])
    key = np.ravel_multi_index(tuple(np.take(block, index[:, : legs - 1]).T), ranges.shape[:-1])
    order = np.lexsort((*index.T, key))
    stop = start + len(index)
    t.term_index[start:stop, :legs] = index[order, :legs]
    t.term_index[start:stop, 4] = index[order, legs]
    t.term_weight[start:stop] = np.array(list(terms.values()))[order]
    keys, first, count = np.unique(key[order], return_index=True, return_counts=True)
    ranges.reshape(-1, 2)[keys] = start + np.column_stack([first, first + count])
    return stop
