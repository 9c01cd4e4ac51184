"""Which columns to learn from. One that only tells the two files apart must not be among them."""

import logging
import re

import numpy as np

from haithem.collider.classify.loading import WEIGHT, Source
from haithem.collider.classify.samples import Pair
from haithem.collider.classify.settings import MAX_FEATURES, Settings
from haithem.collider.roc import Roc
from haithem.files.errors import InputError
from haithem.render.text import listed

# Columns that say how an event was made or stored.
_BOOKKEEPING = re.compile(
    r"(?i).*label.*|.*truth.*|is_?sig(nal)?|signal|target|class|process(_?id)?|"
    r"(run|event|evt|lumi(nosity)?|(mc)?_?channel)_?(number|num|no|id|block)?|dsid|entry|id|"
    r"_*index.*|unnamed.*|xsec.*|cross_?section.*|"
)
_MAX_AUC = 0.999  # of one column alone

_log = logging.getLogger(__name__)


def choose_features(signal: Source, background: Source, given: Settings) -> tuple[str, ...] | None:
    """Return the columns to read, or None if both files are read as objects."""
    features = tuple(dict.fromkeys(given.features or ())) or _offered(signal, background, given)
    if features and len(features) > MAX_FEATURES:
        raise InputError(
            f"{signal.name}: {len(features):,} features are over the limit of {MAX_FEATURES:,}. "
            "Name fewer with --features."
        )
    return features


def _offered(signal: Source, background: Source, given: Settings) -> tuple[str, ...] | None:
    objects = signal.has_objects, background.has_objects
    if all(objects):
        return None
    if any(objects):
        rich, poor = (signal, background) if objects[0] else (background, signal)
        raise InputError(
            f"{rich.name} holds objects, and {poor.name} does not. Give files of one kind, or "
            "name their common columns with --features."
        )
    own = {(name or "").lower() for name in (given.label, given.weight)}
    offered = {name.lower(): name for name in [*background.columns, *signal.columns]}
    dropped = [
        key for key in offered if key in own or _BOOKKEEPING.fullmatch(key) or WEIGHT.fullmatch(key)
    ]
    if dropped:
        _log.info("Not used as features: %s", listed(map(offered.__getitem__, dropped), most=10))
    if len(dropped) == len(offered):
        raise InputError(f"{signal.name}: no column of numbers to learn from. Give --features.")
    return tuple(name for key, name in offered.items() if key not in dropped)


def informative(training: Pair, trusted: bool) -> tuple[str, ...]:
    """Return the variables that vary. Unless they are trusted, judge each by its values too."""
    keep = []
    for place, name in enumerate(training.signal.names):
        columns = [part.variables[:, place] for part in training]
        if len(np.unique(np.concatenate(columns))) > 1 and (trusted or _is_physics(name, columns)):
            keep.append(name)
    if not keep:
        raise InputError("No feature varies from event to event. Check the files and --features.")
    return tuple(keep)


def _is_physics(name: str, columns: list[np.ndarray]) -> bool:
    """Leave out a column that plainly labels or counts rows, and refuse a doubtful one."""
    constant = [np.ptp(column) == 0 for column in columns]
    whole = not any((column % 1).any() for column in columns)
    if all(constant) or (whole and all((np.diff(column) > 0).all() for column in columns)):
        _log.info("Not used as a feature: %s, which labels or counts the rows", name)
        return False
    if any(constant):
        doubt = f"is constant in the {'signal' if constant[0] else 'background'} alone"
    elif whole and all(len(np.unique(column)) == len(column) for column in columns):
        doubt = "is another whole number for each event"
    elif abs(2 * Roc.of(*columns).auc - 1) > 2 * _MAX_AUC - 1:
        doubt = "tells the two files apart by itself"
    else:
        return True
    raise InputError(
        f"The column {name} {doubt}, so it may be bookkeeping and not physics. Name the columns to "
        "learn from with --features."
    )
