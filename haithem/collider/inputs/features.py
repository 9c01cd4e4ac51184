"""Tables of one number an event: a file's own columns, and dijet features that follow from them."""

import logging
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from haithem.collider.inputs.columns import Chunk, Columns, Lists, check_finite, rows_of, spelled
from haithem.collider.inputs.formats import opened
from haithem.collider.inputs.objects import jet_lists
from haithem.collider.jets.clustering import Particles
from haithem.collider.jets.dijets import dijet_features, leading_jets, names_of
from haithem.files.errors import InputError

_MIN_PARTICLES = 10  # a narrower table of numbered columns is not taken for particles
_ITEM = re.compile(r"(.+)\[([0-9]{1,6})\]")

_log = logging.getLogger(__name__)


class _Derived(NamedTuple):
    """Features, the columns that they need, and how to get them from a table of those."""

    names: list[str]
    needs: list[str]
    compute: Callable[[pd.DataFrame], pd.DataFrame]


def feature_names(path: Path | str) -> list[str]:
    """Return the columns with one number an event that `read_features` offers for a file."""
    with opened(path) as columns:
        return list(_offer(columns)[0])


def read_features(path: Path | str, names: Sequence[str]) -> pd.DataFrame:
    """Return columns of an event file as finite floats, under the names as given.

    `Jet.PT[0]` is the first entry of a list. Events whose lists are too short are left out, and
    the index is each event's place in the file.
    """
    with opened(path) as columns:
        own, derived = _offer(columns)
        wanted = _resolve(columns, own, names)
        computed = set(wanted.values()) & set(derived.names)
        stored = [name for name in wanted.values() if name not in computed]
        stored = list(dict.fromkeys(stored + (derived.needs if computed else [])))
        if not stored:
            return pd.DataFrame()

        pieces, places, events = [], [], 0
        for before, chunk in columns.chunks([_item(name, columns)[0] for name in stored]):
            table = _numbers(chunk, stored, before, columns)
            made = derived.compute(table) if computed else table
            found = [(made if name in computed else table)[name] for name in wanted.values()]
            pieces.append([column.to_numpy(float, copy=bool(computed)) for column in found])
            places.append(table.index)
            events = before + rows_of(chunk)
    index = places[0].append(places[1:])
    numbers = np.empty((len(wanted), len(index)))
    for row, parts in zip(numbers, zip(*pieces, strict=True), strict=True):
        np.concatenate(parts, out=row)
    table = pd.DataFrame(numbers.T, index, list(wanted), copy=False)
    if table.empty:
        raise InputError(f"{path}: no event has all of {', '.join(stored)}. Ask for other columns.")
    if len(table) < events:
        short = f"{events - len(table):,} of {events:,} events"
        _log.warning("%s: %s have too few objects for these columns, and are left out", path, short)
    return table


def _offer(columns: Columns) -> tuple[dict[str, str], _Derived]:
    """Return the column behind each feature's name, and how some of these columns are derived."""
    own = {name: name for name, lists in columns.is_list.items() if not lists}
    derived = _Derived([], [], lambda table: table)
    numbered = [name for name in own if name.isdecimal()]
    if len(numbered) >= 3 * _MIN_PARTICLES and len(numbered) % 3 < 2:
        own = {name: name for name in own if not name.isdecimal()}
        if len(numbered) % 3:
            own["label"] = numbered.pop()
        derived = _of_particles(numbered, columns.source)
    elif all(f"{part}j{jet}" in own for part in ("px", "py", "pz", "m") for jet in (1, 2)):
        derived = _of_two_jets(list(own))
    elif jets := jet_lists(columns):
        derived = _of_jet_lists(jets)
    taken = {name.lower() for name in own}
    derived = derived._replace(names=[name for name in derived.names if name not in taken])
    return own | {name: name for name in derived.names}, derived


def _resolve(columns: Columns, own: dict[str, str], names: Sequence[str]) -> dict[str, str]:
    """Return the column, or the item of its lists, that each wanted name stands for."""
    offered = own | {name: name for name, is_list in columns.is_list.items() if is_list}
    stems = {name: _item(name, columns)[0] for name in names}
    found = spelled(list(offered), list(stems.values()), columns.source)
    for name, stem in stems.items():
        if stem != name and found[stem] in own:
            raise InputError(f"{columns.source}: {stem} holds no lists. Leave out the brackets.")
    return {name: offered[found[stem]] + name.removeprefix(stem) for name, stem in stems.items()}


def _item(name: str, columns: Columns) -> tuple[str, int | None]:
    """Split `Jet.PT[0]` into the column and the place in its lists."""
    found = None if name in columns.is_list else _ITEM.fullmatch(name)
    return (found[1], int(found[2])) if found else (name, None)


def _numbers(chunk: Chunk, names: Sequence[str], before: int, columns: Columns) -> pd.DataFrame:
    """Return the events that have all the named numbers, indexed by their place in the file."""
    numbers = np.zeros((len(names), rows_of(chunk)))
    whole = np.ones(numbers.shape[1], bool)
    for row, name in zip(numbers, names, strict=True):
        stem, place = _item(name, columns)
        if not isinstance(column := chunk[stem], Lists):
            row[:] = column
            continue
        if place is None and (column.counts > 1).any():
            raise InputError(
                f"{columns.source}: {name} holds several numbers for an event. Choose one, as in "
                f"{name}[0] for the first."
            )
        present = column.counts > (place or 0)
        row[present] = column.item(place or 0)
        whole &= present
    events: pd.Index = pd.RangeIndex(before, before + len(whole))
    if not whole.all():
        events, numbers = events[whole], numbers[:, whole]
    for wrong in np.flatnonzero(~np.isfinite(numbers).all(axis=1)).tolist():
        check_finite(numbers[wrong], events.to_numpy(), names[wrong], columns.source)
    return pd.DataFrame(numbers.T, events, list(names), copy=False)


def _of_particles(needs: list[str], source: str) -> _Derived:
    """The LHC Olympics' rows of pT, η, φ for one particle after another, padded with zeros."""

    def compute(table: pd.DataFrame) -> pd.DataFrame:
        if table.index[0] == 0:
            _log.info("Finding the jets of %s", source)
        rows = table[needs].to_numpy()
        particles = Particles(rows[:, 0::3], rows[:, 1::3], rows[:, 2::3])
        for event in table.index[((particles.pt < 0) | (np.abs(particles.eta) > 50)).any(axis=1)]:
            raise InputError(
                f"{source}, event {event + 1}: the numbered columns are not pT, η and φ of one "
                "particle after another. Give the columns names if they are features."
            )
        return dijet_features(*leading_jets(particles, {"constituents": particles.pt > 0}))

    parts = ["tau1", "tau2", "tau3", "tau4", "tau1_ratio", "constituents"]
    return _Derived(names_of(parts), needs, compute)


def _of_two_jets(offered: list[str]) -> _Derived:
    """The LHC Olympics' pxj1, pyj1, pzj1, mj1, tau1j1, … and the same for j2."""
    taus: list[str] = []
    while all(f"tau{len(taus) + 1}j{jet}" in offered for jet in (1, 2)):
        taus.append(f"tau{len(taus) + 1}")
    parts = ["px", "py", "pz", "m", *taus]

    def compute(table: pd.DataFrame) -> pd.DataFrame:
        return dijet_features(
            *({part: table[f"{part}j{jet}"].to_numpy() for part in parts} for jet in (1, 2))
        )

    return _Derived(names_of(taus), [f"{part}j{jet}" for jet in (1, 2) for part in parts], compute)


def _of_jet_lists(names: Sequence[str]) -> _Derived:
    """The first two entries of the lists of the jets' pT, η, φ and mass."""
    needs = [f"{name}[{place}]" for place in (0, 1) for name in names]

    def compute(table: pd.DataFrame) -> pd.DataFrame:
        first, second = (
            {"px": pt * np.cos(phi), "py": pt * np.sin(phi), "pz": pt * np.sinh(eta), "m": mass}
            for pt, eta, phi, mass in table[needs].to_numpy().T.reshape(2, 4, len(table))
        )
        return dijet_features(first, second)

    return _Derived(names_of([]), needs, compute)
