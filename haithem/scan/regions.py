"""Group allowed points into regions, and describe each."""

import re
from collections import Counter
from math import ceil, floor, log10

import numpy as np
import pandas as pd

from haithem.scan.board import margin_columns
from haithem.scan.box import Array, Box
from haithem.scan.cells import cell_weights, coverage
from haithem.scan.records import Edge, Region

MASS_GAP = 0.3  # dex in m_dm: a wider gap splits a region
EDGE = 0.01  # a point this close to the end of a range, as a fraction of it, touches the end
QUANTITIES = ("m_dm", "omega_h2", "sigma_si_p", "sigma_sd_p", "sigmav", "br_h_inv")
ROOM = 0.1  # a benchmark point gains nothing from margins wider than this

_MEDIATORS = {"h": "Higgs", "Z": "Z", "W": "W", "Zp": "Dark-photon"}
_DARK_STATE = re.compile(r"(.+?)(0|[+^]+)(?:_(\d+))?")  # its fields, charge and rank in mass
_CHARGES = {"0": "neutral", "++": "doubly charged"}
_RANKS = {None: "", "1": "lightest ", "2": "second ", "3": "third "}
_MECHANISMS = {"forbidden": "Forbidden annihilation", "secluded": "Secluded annihilation"}


def find_regions(table: pd.DataFrame, box: Box) -> tuple[pd.DataFrame, tuple[Region, ...]]:
    """The table with `region` and `weight` columns, and the regions, lightest first.

    A region is the allowed points with the same relics and mechanism, split where `m_dm` has a gap
    of over `MASS_GAP`. Within one, the weights sum to 1 and are the same in total for each cell.
    """
    allowed = table[table["verdict"] == "allowed"].sort_values("m_dm", kind="stable")
    groups = [
        group
        for _, alike in allowed.groupby(["relics", "mechanism"], observed=True)
        for _, group in alike.groupby(mass_pieces(np.log10(alike["m_dm"].to_numpy())))
    ]
    groups.sort(key=lambda group: group["m_dm"].iloc[0])
    name_relics = allowed["relics"].nunique() > 1
    region = pd.Series(None, index=table.index, dtype="str")
    weight = pd.Series(0.0, index=table.index)
    regions = []
    for number, group in enumerate(groups, start=1):
        weights = cell_weights(group)
        regions.append(_describe(f"R{number}", group, weights, box, name_relics))
        region[group.index] = regions[-1].id
        weight[group.index] = weights
    return table.assign(region=region, weight=weight), tuple(regions)


def mass_pieces(log_mass: Array) -> np.ndarray:
    """Number ascending masses from 0, going up by one at each gap that splits a region."""
    return np.cumsum(np.diff(log_mass, prepend=log_mass[:1]) > MASS_GAP)


def region_name(mechanism: str, low: float, high: float) -> str:
    """What a physicist would call a mechanism at these masses (GeV), rounded outwards.

    >>> region_name("resonance:h", 59.2, 61.9)
    'Higgs resonance, 59 to 62 GeV'
    >>> region_name("resonance:H2/S0_2", 50, 990)
    'Resonance of the second neutral H2–S mixture, 50 to 990 GeV'
    """
    mediator = mechanism.partition("resonance:")[2]
    if state := _DARK_STATE.fullmatch(mediator):
        fields, charge, rank = state.groups()
        noun = f"{fields.replace('/', '–')} mixture" if "/" in fields else f"{fields} state"
        title = (
            f"Resonance of the {_RANKS.get(rank, f'{rank}th ')}"
            f"{_CHARGES.get(charge, 'charged')} {noun}"
        )
    elif mediator:
        title = f"{_MEDIATORS[mediator]} resonance"
    else:
        title = _MECHANISMS.get(mechanism, mechanism.capitalize())
    (start, start_unit), (end, unit) = _rounded(low, up=False), _rounded(high, up=True)
    if (start, start_unit) == (end, unit):
        return f"{title}, {end} {unit}"
    return f"{title}, {start}{'' if start_unit == unit else f' {start_unit}'} to {end} {unit}"


def outline(table: pd.DataFrame, box: Box) -> pd.DataFrame:
    """The columns that describe a point in a record: its parameters and main quantities."""
    return table[list(dict.fromkeys([*box.names, *QUANTITIES]))]


def finite(row: pd.Series) -> dict[str, float]:
    """A row's entries, without those that do not apply."""
    return {str(name): float(value) for name, value in row.items() if np.isfinite(value)}


def _describe(id_: str, group: pd.DataFrame, weights: Array, box: Box, name_relics: bool) -> Region:
    relics, mechanism = group["relics"].iloc[0], group["mechanism"].iloc[0]
    entries = outline(group, box)
    lows, highs = finite(entries.min()), finite(entries.max())
    name = region_name(mechanism, lows["m_dm"], highs["m_dm"])
    fraction = box.fraction(group[list(box.names)].to_numpy())
    return Region(
        id=id_,
        name=f"{name} ({relics})" if name_relics else name,
        relics=relics,
        mechanism=mechanism,
        points=len(group),
        cells=coverage(group),
        ranges={column: (low, highs[column]) for column, low in lows.items() if column in highs},
        benchmark=finite(entries.iloc[_benchmark_row(group, weights)]),
        edges=tuple(
            edge
            for parameter, along in zip(box.names, fraction.T, strict=True)
            for edge, distance in (
                (Edge(parameter=parameter, side="low"), along.min()),
                (Edge(parameter=parameter, side="high"), 1 - along.max()),
            )
            if distance < EDGE
        ),
        not_covered=_shares(group["not_covered"], weights),
        doubts=_shares(group["doubts"], weights),
        cusp_share=float(np.average(group["cusp_excluded"], weights=weights)),
    )


def _benchmark_row(group: pd.DataFrame, weights: Array) -> int:
    """The point that best combines a central mass and signals, wide margins and no doubts."""
    ranks = []
    for quantity in ("m_dm", "sigma_si_p", "sigmav"):
        _, level = np.unique(group[quantity].to_numpy(), return_inverse=True)
        weight = np.bincount(level, weights)
        ranks.append((np.cumsum(weight) - weight / 2)[level])
    off_centre = np.linalg.norm(np.array(ranks) - 0.5, axis=0)
    margins = group[margin_columns(group)].to_numpy()
    tightness = (1 - np.minimum(margins, ROOM) / ROOM).sum(axis=1)
    return int(np.argmin(off_centre + (tightness + (group["doubts"] != "").to_numpy()) / 2))


def _shares(lists: pd.Series, weights: Array) -> dict[str, float]:
    """The weight of the points that list each name, greatest first."""
    shares: Counter[str] = Counter()
    for names, weight in pd.Series(weights).groupby(lists.to_numpy()).sum().items():
        shares.update({name.strip(): weight for name in str(names).split(",") if name})
    return {name: min(share, 1.0) for name, share in shares.most_common()}


def _rounded(mass: float, up: bool) -> tuple[str, str]:
    """A mass to two significant figures, and its unit."""
    step = 10.0 ** (floor(log10(mass)) - 1)
    mass = (ceil if up else floor)(round(mass / step, 9)) * step
    scale, unit = (1e3, "TeV") if mass >= 1e3 else (1.0, "GeV") if mass >= 1 else (1e-3, "MeV")
    return f"{mass / scale:g}", unit
