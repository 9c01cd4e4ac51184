"""Preparing the degenerate leaves of a tree for the proposers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from haithem.experiments.experiment import Experiment
from haithem.experiments.quantities import find_quantity
from haithem.files.digits import rounded
from haithem.theory.lagrangian import Lagrangian
from haithem.tree.pool import Pool, leaf_points
from haithem.tree.signature import Leaf, SignatureTree
from haithem.workflow.differences import LABELS
from haithem.workflow.leaf import LeafView, Name, Reach, RegionView
from haithem.workflow.reuse import TreeObservables

SAMPLED_PROBES = 20_000  # at most, spread evenly through the run, for the reuse check
_MASSES = ("mass", "splitting")  # the roles of the parameters that are no couplings
# The quantities behind a kind of projection, where they are not just the first column it reads.
_MEASURED = {
    "spin_independent": ("sigma_si_p", "sigma_si_n", "sigma_si_xe", "sigma_si_ar"),
    "galactic_centre": ("sigmav",),
    "dwarfs": ("sigmav_dwarfs",),
    "gamma_ray_line": ("sigmav_line",),
    "solar_neutrinos": (),
    "tracks": (),
}


def view_leaves(
    pool: Pool, tree: SignatureTree, prospects: Sequence[Experiment]
) -> tuple[LeafView, ...]:
    """Return the degenerate leaves, those with the most regions first.

    `prospects` are the reaches on which a proposal may rest besides the tree's own projections.
    """
    if not tree.degenerate_leaves:
        return ()
    in_tree = {projection.id for projection in pool.projections}
    experiments = {experiment.id: experiment for experiment in (*prospects, *pool.projections)}
    reaches = {
        id: Reach(
            id, found.title, id in in_tree, found.columns, found.discovery_factor, found.guessed
        )
        for id, found in sorted(experiments.items())
    }

    def with_signals(points: pd.DataFrame) -> pd.DataFrame:
        signals = {
            reach.name: experiments[id].over_exclusion(points) for id, reach in reaches.items()
        }
        return pd.concat([points, pd.DataFrame(signals, index=points.index)], axis="columns")

    quantities = {
        column: Name(column, quantity.unit, quantity.meaning)
        for column in map(str, pool.probes.columns)
        if (quantity := find_quantity(column)) and not column.startswith("margin_")
    } | {
        reach.name: Name(reach.name, "", f"signal in {reach.title}, over its exclusion reach")
        for reach in reaches.values()
    }
    measured = dict.fromkeys(
        name
        for projection in pool.projections
        for name in _MEASURED.get(projection.observable, projection.columns[:1])
        if name in quantities
    )
    reuse = TreeObservables(
        with_signals(pool.sample(SAMPLED_PROBES)),
        [*measured, *(reach.name for reach in reaches.values() if reach.in_tree)],
    )
    return tuple(
        _view(leaf, with_signals(leaf_points(pool, leaf)), pool, quantities, reaches, reuse)
        for leaf in sorted(tree.degenerate_leaves, key=lambda leaf: -len(leaf.regions))
    )


def _view(
    leaf: Leaf,
    points: pd.DataFrame,
    pool: Pool,
    quantities: dict[str, Name],
    reaches: dict[str, Reach],
    reuse: TreeObservables,
) -> LeafView:
    present = set(points["lagrangian"])
    lagrangians = [lagrangian for lagrangian in pool.lagrangians if lagrangian.name in present]
    # One name may mean different things in two Lagrangians, so a mixed leaf has no parameters.
    names = quantities | {
        parameter.name: Name(
            parameter.name,
            parameter.unit,
            f"parameter of the Lagrangian ({parameter.role.replace('_', ' ')})",
            parameter=True,
            coupling=parameter.role not in _MASSES,
        )
        for parameter in (lagrangians[0].parameters if len(lagrangians) == 1 else ())
    }
    halves = tuple((points["half"] == half).to_numpy() for half in (1, 2) if "half" in points)
    points = points[[*names, *LABELS, "region", "weight"]].reset_index(drop=True)
    parts = dict(list(points.groupby("region")))
    return LeafView(
        leaf=leaf,
        path=tuple(
            f"{reaches[answer.projection].title}: {'a' if answer.signal else 'no'} 3σ signal"
            for answer in leaf.path
        ),
        operators={lagrangian.name: _in_words(lagrangian) for lagrangian in lagrangians},
        regions=tuple(
            _region(id, pool.regions[id].name, share, parts[id], list(names))
            for id, share in leaf.regions.items()
        ),
        names=names,
        reaches=reaches,
        tree_observables=reuse.names,
        points=points,
        reuse=reuse,
        halves=halves,
    )


def _region(id: str, name: str, share: float, points: pd.DataFrame, names: list[str]) -> RegionView:
    values = points[names].to_numpy(float)
    values = np.where(np.isfinite(values), values, np.nan)
    lows, highs = np.fmin.reduce(values), np.fmax.reduce(values)
    middle = values[np.argsort(points["m_dm"].to_numpy(), kind="stable")[len(points) // 2]]
    return RegionView(
        id=id,
        name=name,
        lagrangian=str(points["lagrangian"].iloc[0]),
        share=share,
        ranges={
            column: (rounded(low), rounded(high))
            for column, low, high in zip(names, lows, highs, strict=True)
            if not np.isnan(low)
        },
        benchmark={
            column: rounded(value)
            for column, value in zip(names, middle, strict=True)
            if not np.isnan(value)
        },
    )


def _in_words(lagrangian: Lagrangian) -> tuple[str, ...]:
    """Return a Lagrangian's symmetries, fields, terms and definitions, one to a line."""
    return (
        f"symmetries: {', '.join(lagrangian.file.symmetries)}",
        *(
            f"field {field.name}: {field.kind.value}, SU(2) dimension {field.su2}, hypercharge "
            f"{field.hypercharge}, Z_N charges {list(field.z_charges)}, U(1)′ charge "
            f"{field.dark_charge}"
            for field in lagrangian.fields
        ),
        *(f"−L ⊃ {operator.name} × {operator.text}" for operator in lagrangian.operators),
        *(f"{name} = {rule.text}" for name, rule in lagrangian.rules),
    )
