"""Near-copies of events, which make false bumps and cannot safely be told apart one by one."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from haithem.collider.hunt.binning import USUAL_WIDTH
from haithem.collider.hunt.events import Spectrum
from haithem.collider.hunt.tested import Tested
from haithem.collider.neighbours import MANY_FEATURES, Crowding, continuous
from haithem.files.errors import InputError
from haithem.render.text import number

CHECKED = 2.5  # the local significance from which an excess is checked
# Of the mass, in bins of at most the usual width; and of a feature, in its interquartile range.
# A real peak may be as narrow as the last, so that needs many features.
TOLERANCES = ((2e-4, 4e-5), (0.04, 0.004), (0.04, 0.04), (0.3, 0.04))
LARGE_SHARE = 0.1  # of the square of an excess, which is all of it if one event was copied
COMMON = 0.3  # copies of an average event
_SAMPLE = slice(10_000)


def refuse_near_copies(
    table: pd.DataFrame, spectrum: Spectrum, windows: list[Tested], source: str
) -> None:
    """Refuse an excess that rests on near-copies. `table` has the mass, then the features."""
    excesses = sorted((one for one in windows if one.z_local >= CHECKED), key=lambda w: -w.z_local)
    while excesses:
        best = excesses[0]
        excesses = [one for one in excesses if abs(one.window.start - best.window.start) > 1]
        if _rests_on_copies(table, spectrum, best):
            low, high = (number(spectrum.binning.edges[at], 4) for at in best.window)
            raise InputError(
                f"{source}: many events with {table.columns[0]} from {low} to {high} are nearly "
                "the same, as after oversampling or in overlapping files, and would make a false "
                "bump. Give each event once. If a real peak is this narrow, narrow the --range."
            )


def _rests_on_copies(table: pd.DataFrame, spectrum: Spectrum, tested: Tested) -> bool:
    window, binning = tested.window, spectrum.binning
    around = np.flatnonzero(window.widened(1, len(binning)).side_of(spectrum.steps) == 0)
    chosen = np.searchsorted(around, tested.selected(spectrum.steps))
    if not len(chosen):
        return False
    width = min(np.diff(np.log(binning.edges[window.start : window.stop + 1])).min(), USUAL_WIDTH)
    masses = np.log(spectrum.masses[around]) / width
    features, sample = (table.iloc[spectrum.rows[at], 1:].to_numpy() for at in (around, _SAMPLE))
    spreads = [np.ptp(np.quantile(own, [0.25, 0.75])) or own.std() or 1 for own in sample.T]
    excess = len(chosen) - tested.best.fit.expected
    many = continuous(features[chosen]).sum() >= MANY_FEATURES
    for of_mass, of_features in TOLERANCES[: None if many else -1]:
        events = KDTree(np.column_stack([masses / of_mass, features / spreads / of_features]))
        found = Crowding.of(events, chosen, 1)
        if found.plain_copies > COMMON or found.copies * len(chosen) > LARGE_SHARE * excess**2:
            return True
    return False
