"""Copies of an event, exact or nearly so. A classifier must not be tested on one that it knows."""

import math

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial import KDTree

from haithem.collider.neighbours import MANY_FEATURES, Crowding, continuous

TOLERANCES = 0.02 / 4 ** np.arange(5)  # in the share of events between two, along each variable
_BY_CHANCE = 0.01  # that a row equals some other
_LINKS = 16  # of an event to its nearest copies


def distinct_events(variables: np.ndarray) -> np.ndarray:
    """Number the events from 0 as they appear, giving a copy of an event that event's number.

    Where the variables are so coarse that rows can agree by chance, no row counts as a copy.
    """
    table = pd.DataFrame(variables, copy=False)
    numbers, distinct = pd.factorize(pd.util.hash_pandas_object(table, index=False))
    if len(distinct) < len(table):
        shares = (column.value_counts(normalize=True, dropna=False) for _, column in table.items())
        if len(distinct) * math.prod((share**2).sum() for share in shares) > _BY_CHANCE:
            return np.arange(len(table))
    firsts = np.unique(numbers, return_index=True)[1]
    return _near_groups(variables[firsts])[numbers]


def _near_groups(variables: np.ndarray) -> np.ndarray:
    """Number distinct events likewise, joining those that agree more closely than chance allows."""
    rows = np.arange(len(variables))
    if not len(rows) or (fine := continuous(variables)).sum() < MANY_FEATURES:
        return rows
    events = KDTree(pd.DataFrame(variables[:, fine]).rank(pct=True).fillna(-1))
    for tolerance in TOLERANCES:
        if Crowding.of(events, rows, tolerance).plain_copies:
            _, near = events.query(events.data, _LINKS, p=np.inf, distance_upper_bound=tolerance)
            one, place = np.nonzero(np.asarray(near) < len(rows))
            links = np.ones(len(one)), (one, np.asarray(near)[one, place])
            graph = sparse.csr_array(links, (len(rows), len(rows)))
            return sparse.csgraph.connected_components(graph, directed=False)[1]
    return rows
