"""The two records that every kernel reads: a Lagrangian's tables and one thread's workspace.

Both have one fixed type, so nothing is compiled per model and nothing is allocated per point.
Pages of them that a small model never touches take no memory.

A *state* is a particle or an antiparticle. States with the same conserved charges form a *block*
of consecutive indices, which the fields before mixing (*flavours*) share. A block and its
conjugate belong to one *family*, with every block that differs only in electric charge. At a
point, the states of a family that the plasma turns into each other form a *sector*.
"""

from typing import Any, TypeAlias

import numpy as np

from haithem.engine.prediction import N_FINALS, N_MECHANISMS, N_SITES

Tables: TypeAlias = Any  # one record of TABLES, called `t`
Work: TypeAlias = Any  # one record of WORK, called `w`

FERMION, SCALAR, VECTOR = 0, 1, 2  # also the order of the legs of a vertex or an amplitude
HIGGS, PHOTON, Z_BOSON, DARK_PHOTON, W_PLUS, W_MINUS, FIRST_DARK = range(7)
HYPERCHARGE, ISOSPIN = PHOTON, Z_BOSON  # the flavours B and W³ take these places
NONE = -1  # no such block or sector
FERMION_PAIR = -1  # as a final state: all Standard Model fermion pairs, with gg and γγ from h

STATES = FIRST_DARK + 60  # ten complex triplets
BLOCK = 20
FAMILIES = 10
SECTORS = 31  # one for each of 30 states, and one while they are found
GAUGE_COEFFICIENTS = 16
COEFFICIENTS = 4096
MASS_TERMS = 8192
VERTEX_TERMS = 2_000_000
STATE_PAIRS = STATES * (STATES + 1) // 2
RELATIONS = 4096
DIAGRAMS = 3 * BLOCK
FEATURES = DIAGRAMS + 8
ENERGIES = 8192
NODES = 2_000_000
REACTIONS = 4096
TALLIES = 4
GROUP = 16  # pairs that a long-range force may join
WAVES = 1 + N_SITES * GROUP


def gauge_coefficient(one: int = HIGGS, other: int = HIGGS) -> int:
    """Return the index of the product of two neutral fields' gauge couplings; the Higgs has 1."""
    return 4 * one + other


TABLES = np.dtype(
    [
        ("n_states", "i8"),
        ("n_blocks", "i8"),
        ("n_families", "i8"),
        ("most_relics", "i8"),
        ("splits_dark_charge", "?"),
        ("n_operators", "i8"),
        ("has_dark_photon", "?"),
        ("spin", "i8", (STATES,)),
        ("charge", "i8", (STATES,)),
        ("anti", "i8", (STATES,)),
        ("family", "i8", (STATES,)),
        ("block", "i8", (STATES,)),
        ("listed", "i8", (STATES,)),  # its row in the output, shared with its antiparticle
        ("copies", "i8", (STATES,)),  # 1 if its own antiparticle; else 2 if it is listed, 0 if not
        ("su2", "i8", (STATES,)),  # of a flavour, like the next two
        ("hypercharge", "f8", (STATES,)),
        ("least_charge", "i8", (STATES,)),  # the charge nearest zero in its multiplet
        ("first", "i8", (STATES,)),  # of a block: its states are first ≤ a < last
        ("last", "i8", (STATES,)),
        ("third", "i8", (STATES, STATES)),  # the block that completes a vertex of two others
        # The pairs of blocks with the total charges of a given pair: a range of `pairs`.
        ("pairs_range", "i8", (STATES, STATES, 2)),
        ("pairs", "i8", (STATE_PAIRS, 2)),
        ("n_mass_terms", "i8"),
        ("mass_index", "i8", (MASS_TERMS, 3)),  # two flavours and a coefficient
        ("mass_weight", "c16", (MASS_TERMS,)),
        # The terms of a vertex, found by the blocks of all its legs but the last.
        ("cubic_range", "i4", (STATES, STATES, 2)),
        ("quartic_range", "i4", (STATES, STATES, STATES, 2)),
        ("term_index", "i2", (VERTEX_TERMS, 5)),  # four flavours and a coefficient
        ("term_weight", "c16", (VERTEX_TERMS,)),
        ("has_yukawa", "i1", (FAMILIES,)),  # to a dark scalar, so that loops join its sectors
        ("joins", "i1", (FAMILIES,) * 3),  # the last two can carry the first one's charges
        ("n_relations", "i8"),
        ("relations", "i8", (RELATIONS, 4)),  # a family, then two or three with its charges
    ],
    align=True,
)

WORK = np.dtype(
    [
        ("tree_level", "?"),
        ("resolution", "i8"),  # every grid is this many times finer than by default
        ("failed", "?"),
        ("doubts", "i8"),
        # The spectrum.
        ("coefficient", "f8", (COEFFICIENTS,)),  # the gauge couplings', then the operators'
        ("mass", "f8", (STATES,)),  # at tree level: amplitudes need it for gauge cancellations
        ("pole", "f8", (STATES,)),  # with the radiative splitting
        ("mixing", "c16", (STATES, BLOCK)),  # flavour i = Σ mixing[i, a − first] × state a
        ("n_sectors", "i8"),
        ("sector", "i8", (STATES,)),  # they are numbered from the lightest up
        ("linked", "i1", (FAMILIES,)),  # some of its sectors are apart only because they are slow
        ("conversion", "f8", (SECTORS,)),  # the rate at which the latest state turns into each
        ("ground", "i8", (SECTORS,)),  # the lightest state of a sector
        ("ordered", "i8", (STATES,)),  # the dark states, lightest first
        ("mass_matrix", "c16", (STATES, BLOCK)),
        ("matrix", "c16", (2 * BLOCK, 2 * BLOCK)),
        ("eigenvectors", "c16", (2 * BLOCK, 2 * BLOCK)),
        ("eigenvalues", "f8", (2 * BLOCK,)),
        # Couplings are computed on demand, and are current if their stamp is.
        ("layer", "i8"),  # 0 at the weak scale, 1 at that of an annihilation
        ("stamp", "i8", (2,)),
        ("cubic_stamp", "i8", (2, STATES, STATES, BLOCK)),
        ("cubic", "c16", (2, STATES, STATES, BLOCK)),
        ("coupling", "f8"),  # of SU(2), as it is in use
        ("hard_coupling", "f8"),  # and at the scale of the latest annihilation
        ("m_x", "f8"),
        ("g_x", "f8"),
        ("epsilon", "f8"),
        ("fermion_coupling", "f8", (4, 4, 2)),  # neutral boson; ν, e, u or d; left or right
        # Decays.
        ("width", "f8", (STATES,)),
        ("width_via", "f8", (STATES, W_MINUS)),  # within its sector, by Standard Model boson
        ("coupling_via", "f8", (STATES, W_MINUS)),  # Σ coupling² to the states before it in order
        ("main_width", "f8", (STATES,)),
        ("daughter", "i8", (STATES,)),
        ("boson_width", "f8", (W_MINUS, N_FINALS)),
        ("invisible_width", "f8", (W_MINUS,)),
        ("lightest", "f8", (FAMILIES,)),  # the mass of a family's lightest state
        ("cheapest", "f8", (FAMILIES,)),  # the least mass of several others with its charges
        ("stable", "i1", (SECTORS,)),
        ("products", "f8", (SECTORS, SECTORS)),  # Σ width × multiplicity in a ground state's decays
        # The open channel.
        ("channels", "i8", (STATE_PAIRS, 2)),
        ("process", "i8", (4,)),  # a b → c d
        ("leg", "i8", (4,)),  # its states, all incoming and ordered by spin
        ("slot", "i8", (4,)),  # the leg of each particle of the process
        ("leg_mass", "f8", (4,)),
        ("momentum", "f8", (4, 3)),  # (t, x, z), incoming
        ("polarisation", "f8", (4, 3, 4)),
        ("n_polarisations", "i8", (4,)),
        ("off_shell", "?"),
        ("thermal", "i8"),  # its heaviest sector if it is for the Boltzmann equations, else NONE
        ("contact", "c16"),
        ("muted", "i8"),  # a state that is not exchanged
        ("n_diagrams", "i8"),
        ("pairing", "i8", (DIAGRAMS,)),  # leg 0 meets leg `pairing` + 1
        ("exchanged", "i8", (DIAGRAMS,)),
        ("s_channel", "i1", (DIAGRAMS,)),
        ("damping", "f8", (DIAGRAMS,)),  # mass × width in the propagator
        ("product", "c16", (DIAGRAMS, 4)),  # of the two couplings: LL, LR, RL, RR
        ("exchanges", "i1", (3, 3)),  # by pairing and spin
        ("weight", "c16", (3, 3, 4)),  # products times propagators, summed over diagrams
        ("bilinear", "f8", (2, 2, 5, 4)),
        ("line", "c16", (5, 4)),
        ("amplitude", "c16", (36,)),
        ("source", "c16", (4, 4, 4)),  # s-channel boson, initial spins, Lorentz index
        ("gram", "f8", (2, 4, 4)),
        ("fermion_mass", "f8", (4, 3)),  # by type and generation, at the channel's scale
        ("higgs_loops", "f8", (2,)),  # Γ(h → gg) and Γ(h → γγ) over m_h³
        ("by_final", "f8", (N_FINALS,)),
        # The open channel's quadrature in the kinetic energy above its threshold.
        ("n_features", "i8"),
        ("feature", "f8", (FEATURES, 2)),  # position and width of a pole or a threshold
        ("n_resonances", "i8"),
        ("resonance", "i8", (FEATURES,)),  # the mediators that dominate near their poles
        ("ladder", "f8", (ENERGIES,)),  # the energies of every channel without a feature
        ("energy", "f8", (ENERGIES,)),
        ("step", "f8", (ENERGIES,)),
        ("square", "f8", (ENERGIES,)),
        # A group of pairs that a long-range force joins, and its wave functions.
        ("pair", "i8", (GROUP, 2)),
        ("alpha", "c16", (W_MINUS, GROUP, GROUP)),  # by boson
        ("force", "f8", (W_MINUS,)),  # 2μ times a bound on α
        ("solution", "c16", (2, GROUP, GROUP)),  # and its slope
        ("wave", "c16", (GROUP,)),  # each pair's momentum while solving, then ψ(0)
        ("superposition", "c16", (WAVES, GROUP)),
        ("couples", "i1", (GROUP,)),
        ("at_rest", "c16", (GROUP, 64)),
        ("s_wave", "f8", (WAVES, N_FINALS)),
        ("site_rows", "i8", (N_SITES, 2)),
        ("pair_sigmav", "f8", (N_SITES, N_FINALS)),
        # The groups at freeze-out.
        ("n_groups", "i8"),
        ("group_stamp", "i8", (STATES, STATES)),
        ("group_of", "i8", (STATES, STATES)),
        ("group_size", "i8", (STATE_PAIRS,)),
        ("group_masses", "f8", (STATE_PAIRS, 2)),  # the mediator's and the reduced one
        ("eigenchannel", "f8", (STATE_PAIRS, GROUP, 3)),  # α, share of the rate, and σv
        ("group", "i8"),  # that of the open channel, or NONE
        ("n_boosts", "i8"),
        ("boost", "f8", (ENERGIES,)),  # its factor on the rungs of the ladder
        # Reactions between sectors. One's rate in equilibrium is T Σ weight K₁(energy/T).
        ("n_reactions", "i8"),
        ("reaction", "i8", (REACTIONS, 5)),  # two sectors in, three out; NONE where fewer
        ("reaction_code", "i8", (REACTIONS,)),
        ("threshold", "f8", (REACTIONS, 2)),  # the least mass going in, and coming out
        ("leading", "f8", (REACTIONS, 2)),  # the size and threshold of its strongest channel
        ("n_changed", "i8", (REACTIONS,)),
        ("changed", "i8", (REACTIONS, 5, 2)),  # a sector, and how many of it are lost
        ("n_nodes", "i8"),
        ("last_run", "i8"),  # where the nodes of the latest channel start
        ("node_energy", "f8", (NODES,)),
        ("node_weight", "f8", (NODES,)),
        ("node_reaction", "i4", (NODES,)),
        ("node_tag", "i4", (NODES,)),  # a bit for each Mechanism, and above them the mediator
        # What matters to each sector's freeze-out.
        ("prompt", "i1", (SECTORS,)),  # it decays long before it would freeze out
        ("early_sigmav", "f8", (SECTORS,)),  # today's at tree level, as a first guess
        ("temperature", "f8", (SECTORS,)),  # it is in equilibrium above this
        ("reach", "f8", (SECTORS,)),  # collisions with more kinetic energy do not matter to it
        ("ceiling", "f8", (SECTORS,)),  # the highest √s that matters to it or to a lighter one
        ("tally", "f8", (TALLIES,)),
        # The nodes again, by reaction, as the temperature falls.
        ("span", "i8", (REACTIONS, 2)),
        ("value", "f8", (NODES,)),
        ("ratio", "f8", (NODES,)),  # of a value at the next step to the present one
        ("inverse", "f8", (NODES,)),  # 1/energy
        ("tag", "i4", (NODES,)),
        ("total", "f8", (REACTIONS, 2)),  # Σ value and Σ value/energy
        # The Boltzmann equations. Index NONE of a vector is a spare entry.
        ("n_live", "i8"),
        ("live", "i8", (REACTIONS,)),
        ("forward", "f8", (REACTIONS,)),
        ("backward", "f8", (REACTIONS,)),
        ("scaled_yield", "f8", (SECTORS + 1,)),  # Y_eq exp(m/T)
        ("log_equilibrium", "f8", (SECTORS,)),  # ln Y_eq
        ("yields", "f8", (SECTORS + 1,)),
        ("log_yield", "f8", (SECTORS, 4)),  # now, and at the three steps before
        ("log_beta", "f8", (4,)),
        ("history", "f8", (SECTORS,)),
        ("loss", "f8", (SECTORS,)),
        ("residual", "f8", (SECTORS,)),
        ("jacobian", "f8", (SECTORS, SECTORS + 1)),
        ("excess", "f8", (SECTORS,)),  # ln(Y/Y_eq) at the step before
        ("x_f", "f8", (SECTORS,)),
        ("yield_before_decay", "f8", (SECTORS,)),
        ("share", "f8", (SECTORS, N_MECHANISMS + STATES)),  # of the freeze-out rate, by tag
        ("sigmav", "f8", (SECTORS, N_SITES, N_FINALS)),  # in GeV⁻²
    ],
    align=True,
)
