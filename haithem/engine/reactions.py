"""The store of reactions between sectors, and of the nodes that add up to their rates."""

from haithem.engine.layout import NODES, NONE, REACTIONS, SECTORS, Work
from haithem.engine.prediction import N_MECHANISMS, Mechanism
from haithem.engine.spectrum import sector_mass
from haithem.kernels import subroutine

# A tag has these bits, and above all of them the mediator of a resonance.
RESONANCE = 1 << Mechanism.RESONANCE
FORBIDDEN = 1 << Mechanism.FORBIDDEN
SECLUDED = 1 << Mechanism.SECLUDED
SEMI_ANNIHILATION = 1 << Mechanism.SEMI_ANNIHILATION
CONVERSION = 1 << Mechanism.CONVERSION
CO_ANNIHILATION = 1 << Mechanism.CO_ANNIHILATION


@subroutine
def find_reaction(w: Work, a: int, b: int, c: int, d: int, e: int) -> int:
    """Return the index of the reaction a b → c d e between sectors, adding it if it is new."""
    a, b, c, d = max(a, b), min(a, b), max(c, d), min(c, d)
    c, d, e = max(c, e), max(d, min(c, e)), min(d, e)
    sectors, code = (a, b, c, d, e), 0
    for sector in sectors:
        code = (SECTORS + 1) * code + sector + 1
    for reaction in range(w.n_reactions - 1, -1, -1):
        if w.reaction_code[reaction] == code:
            return reaction
    if w.n_reactions == REACTIONS:
        w.failed = True
        return 0
    reaction = w.n_reactions
    w.n_reactions += 1
    w.reaction_code[reaction], w.leading[reaction, 0], w.n_changed[reaction] = code, 0.0, 0
    w.threshold[reaction, 0] = sector_mass(w, a) + sector_mass(w, b)
    w.threshold[reaction, 1] = sector_mass(w, c) + sector_mass(w, d) + sector_mass(w, e)
    w.leading[reaction, 1] = w.threshold[reaction, 0]
    for place in range(5):
        w.reaction[reaction, place] = sectors[place]
    for sector in range(max(a, c) + 1):
        lost = number_lost(w, reaction, sector)
        if lost != 0:
            n = w.n_changed[reaction]
            w.changed[reaction, n, 0], w.changed[reaction, n, 1] = sector, lost
            w.n_changed[reaction] += 1
    return reaction


@subroutine
def number_lost(w: Work, reaction: int, sector: int) -> int:
    """Return how many particles of a sector one forward reaction removes."""
    lost = 0
    for place in range(5):
        if w.reaction[reaction, place] == sector:
            lost += 1 if place < 2 else -1
    return lost


@subroutine
def add_node(w: Work, reaction: int, energy: float, weight: float, tag: int) -> None:
    """Add T × weight × K₁(energy/T) to a reaction's rate per volume in equilibrium."""
    node = w.n_nodes
    if node == NODES:
        w.failed = True
        return
    w.n_nodes += 1
    w.node_energy[node], w.node_weight[node] = energy, weight
    w.node_reaction[node], w.node_tag[node] = reaction, tag


@subroutine
def resonant(mediator: int) -> int:
    """Return the tag of a process that goes through this particle's pole."""
    return RESONANCE | mediator << N_MECHANISMS


@subroutine
def clear_reactions(w: Work) -> None:
    """Forget the reactions at the point before."""
    w.n_reactions, w.n_nodes, w.last_run = 0, 0, NONE
