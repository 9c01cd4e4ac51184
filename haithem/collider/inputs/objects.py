"""Events as their objects: missing momentum, leptons, photons and jets."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from haithem.collider.inputs.columns import Chunk, Columns, Lists, check_finite, rows_of
from haithem.collider.inputs.formats import opened
from haithem.collider.jets.clustering import padded, polar, wrapped
from haithem.files.errors import InputError

MAX_OBJECTS = 21

Key = TypeVar("Key")

_log = logging.getLogger(__name__)


class Kind(IntEnum):
    """What fills a slot of an event."""

    PADDING = 0
    MISSING = 1
    ELECTRON = 2
    MUON = 3
    PHOTON = 4
    JET = 5
    B_JET = 6


@dataclass(frozen=True)
class Events:
    """Arrays of (events, slots), in GeV, with zeros in the padding; and each event's weight.

    The slots hold the missing momentum (η = 0), leptons, photons and jets, each by falling pT.
    """

    kind: np.ndarray
    pt: np.ndarray
    eta: np.ndarray
    phi: np.ndarray
    mass: np.ndarray
    charge: np.ndarray
    weight: np.ndarray
    weighted: bool  # whether the weights are the file's, or else ones

    def __len__(self) -> int:
        return len(self.weight)

    def __getitem__(self, rows: slice | np.ndarray) -> "Events":
        arrays = (self.kind, self.pt, self.eta, self.phi, self.mass, self.charge, self.weight)
        kind, pt, eta, phi, mass, charge, weight = (array[rows] for array in arrays)
        return Events(kind, pt, eta, phi, mass, charge, weight, self.weighted)


_MISSING = ("met", "missinget", "etmiss", "ptmiss", "puppimet", "pfmet")  # the first is taken
_COLLECTIONS = {
    Kind.MISSING: "|".join(_MISSING),
    Kind.ELECTRON: "electrons?|ele?|leptons?|lep|l",  # a lepton without an id is an electron
    Kind.MUON: "muons?|mu",
    Kind.PHOTON: "photons?|pho?|gamma",
    Kind.JET: "jets?|j",
    Kind.B_JET: "b_?jets?|b",
}
_PARTS = {
    "pt": "pt|et|met",
    "mass": "m|mass",
    "energy": "e|energy",
    "charge": "charge|q",
    "btag": "btag(ged)?|b_tag|is_?b(tag(ged)?|jet)?",
    "code": "pdg_?id|pid|type",
    **{part: part for part in ("eta", "phi")},
    **{f"p{axis}": f"p?{axis}" for axis in "xyz"},
}
_NAME = re.compile(
    rf"(?i)(.*/)?(?P<collection>{'|'.join(_COLLECTIONS.values())})[_ ]?(?P<before>[0-9]*)"
    rf"([._ ](?P<part>{'|'.join(_PARTS.values())})[_ ]?(?P<after>[0-9]*))?"
)
_PART_FIRST = re.compile(
    rf"(?i)^(?P<part>{'|'.join(_PARTS.values())})_(?P<object>({'|'.join(_COLLECTIONS.values())})[0-9]*)$"
)
_WEIGHTS = (
    "weight",
    "weights",
    "event.weight",
    "event_weight",
    "eventweight",
    "genweight",
    "mcweight",
)
_ORDER = np.array([0, 0, 1, 1, 2, 3, 3])  # of the slots, by kind
_MUON_CODE = 13


class _Collection(NamedTuple):
    """Columns that describe the same objects."""

    kind: Kind
    columns: dict[str, str]  # by part

    @property
    def cartesian(self) -> bool:
        return "px" in self.columns and not {"pt", "phi"} <= set(self.columns)

    @property
    def needed(self) -> tuple[str, ...]:
        parts = ("px", "py", "pz") if self.cartesian else ("pt", "phi", "eta")
        return parts[:2] if self.kind is Kind.MISSING else parts

    @property
    def lacking(self) -> list[str]:
        return [part for part in self.needed if part not in self.columns]

    @property
    def fault(self) -> str:
        first = next(iter(self.columns.values()))
        return f"has {first}, but no column for the {self.lacking[0]} of the same object"

    @property
    def used(self) -> dict[str, str]:
        size = "mass" if "mass" in self.columns else "energy"
        extras = {Kind.MISSING: [], Kind.PHOTON: [], Kind.JET: [size, "btag"], Kind.B_JET: [size]}
        parts = (*self.needed, *extras.get(self.kind, ["charge", "code"]))
        return {part: self.columns[part] for part in parts if part in self.columns}


def has_objects(path: Path | str) -> bool:
    """Whether a file holds lists of objects, or else numbered columns of two or more whole ones."""
    with opened(path) as columns:
        found = _collections(columns)
    if any(_is_list(each, columns) for each in found):
        return True
    if len(found) > 1 and (faults := [each.fault for each in found if each.lacking]):
        _log.info("%s: is read as features, not objects. It %s", path, faults[0])
        return False
    return len(found) > 1


def contents(path: Path | str) -> tuple[str, ...]:
    """Return in words what a file's columns tell of its objects, however they are spelled."""
    with opened(path) as columns:
        found = {(each.kind, part) for each in _collections(columns) for part in ("", *each.used)}
    leptons, jets = (Kind.ELECTRON, Kind.MUON), (Kind.JET, Kind.B_JET)
    signs = {
        "missing momentum": [(Kind.MISSING, "")],
        "leptons": [(kind, "") for kind in leptons],
        "lepton charges": [(kind, "charge") for kind in leptons],
        "photons": [(Kind.PHOTON, "")],
        "jets": [(kind, "") for kind in jets],
        "jet masses": [(kind, part) for kind in jets for part in ("mass", "energy")],
        "b tags": [(Kind.JET, "btag"), (Kind.B_JET, "")],
    }
    return tuple(words for words, sign in signs.items() if found.intersection(sign))


def jet_lists(columns: Columns) -> list[str]:
    """Return the columns with lists of the jets' pT, η, φ and mass, if a file has them all."""
    parts = ("pt", "eta", "phi", "mass")
    for each in _collections(columns):
        if each.kind is Kind.JET and _is_list(each, columns) and set(parts) <= set(each.columns):
            return [each.columns[part] for part in parts]
    return []


def weight_column(names: Iterable[str]) -> str | None:
    """Return the column that holds the events' weights, if one has a usual name."""
    spelling = {name.lower().rpartition("/")[2]: name for name in names}
    return next((spelling[name] for name in _WEIGHTS if name in spelling), None)


def read_events(path: Path | str) -> Events:
    """Return a file's events. Past `MAX_OBJECTS` an event loses its softest jets."""
    with opened(path) as columns:
        collections = _whole_collections(columns)
        weight = weight_column(columns.is_list)
        names = [name for each in collections for name in each.used.values()]
        names += [weight] if weight else []
        pieces, weights = [], []
        for before, chunk in columns.chunks(names):
            found = [_objects(each, chunk, before, columns.source) for each in collections]
            pieces.append(_slots(found, rows_of(chunk)))
            if weight:
                weights.append(_weights(chunk, weight, before, columns.source))

    events = sum(piece.shape[1] for piece in pieces)
    slots = np.zeros((6, events, max(piece.shape[2] for piece in pieces)), np.float32)
    while pieces:
        piece = pieces.pop()
        slots[:, events - piece.shape[1] : events, : piece.shape[2]] = piece
        events -= piece.shape[1]
    kind, pt, eta, phi, mass, charge = slots
    filled = np.concatenate(weights, dtype=float) if weight else np.ones(len(kind))
    result = Events(kind.astype(np.int8), pt, eta, phi, mass, charge, filled, bool(weight))
    if (share := _leptons_among_jets(result[:1000])) > 0.2:
        _log.warning(
            "%s: %.0f%% of the leptons are listed as jets too. Remove the overlap",
            path,
            100 * share,
        )
    return result


def _leptons_among_jets(events: Events) -> float:
    """Return the share of leptons within ΔR = 0.1 of a jet."""
    leptons = np.isin(events.kind, (Kind.ELECTRON, Kind.MUON))
    own = events[leptons.nonzero()[0]]
    turn = wrapped(own.phi - events.phi[leptons, None])
    near = (np.hypot(own.eta - events.eta[leptons, None], turn) < 0.1) & (own.kind >= Kind.JET)
    return near.any(axis=1).sum() / max(len(own), 1)


def _meaning(word: str, patterns: dict[Key, str]) -> Key:
    return next(key for key, pattern in patterns.items() if re.fullmatch(pattern, word))


def _collections(columns: Columns) -> list[_Collection]:
    found: dict[tuple[str, str, str], _Collection] = {}
    for name in columns.is_list:
        if not (match := _NAME.fullmatch(_PART_FIRST.sub(r"\g<object>_\g<part>", name))):
            continue
        collection = match["collection"].lower()
        kind = _meaning(collection, _COLLECTIONS)
        word = (match["part"] or "met").lower()
        if kind is Kind.MISSING or word not in ("et", "met", "x", "y", "z"):  # else no momentum
            key = (collection, match["before"], match["after"] or "")
            each = found.setdefault(key, _Collection(kind, {}))
            each.columns.setdefault(_meaning(word, _PARTS), name)
    moving = {"pt", "eta", "phi", "px", "py", "pz"}
    found = {key: each for key, each in found.items() if moving & set(each.columns)}
    missing = [key for key, each in found.items() if each.kind is Kind.MISSING]
    missing.sort(key=lambda key: (bool(found[key].lacking), _MISSING.index(key[0]), key))
    others = [each for key, each in found.items() if key not in missing]
    if listed := {each.kind for each in others if _is_list(each, columns)}:
        # Beside lists, jet1_pt and the like repeat an entry, or are features.
        others = [
            each
            for each in others
            if _is_list(each, columns) or not (each.kind in listed or each.lacking)
        ]
    return [found[key] for key in missing[:1]] + others


def _is_list(collection: _Collection, columns: Columns) -> bool:
    return any(columns.is_list[name] for name in collection.columns.values())


def _whole_collections(columns: Columns) -> list[_Collection]:
    collections = _collections(columns)
    if not collections:
        raise InputError(
            f"{columns.source}: no columns describe objects. Name them as in Jet_pt, Jet.PT or "
            "jet1_pt, with eta and phi alike."
        )
    for each in collections:
        if each.lacking:
            raise InputError(f"{columns.source}: {each.fault}. Add it.")
    taken = ", ".join(each.columns[each.needed[0]] for each in collections)
    _log.info("%s: the objects are those of %s", columns.source, taken)
    if collections[0].kind is not Kind.MISSING:
        _log.warning("%s: has no missing momentum, such as MET_pt and MET_phi", columns.source)
    jets = [each for each in collections if each.kind in (Kind.JET, Kind.B_JET)]
    if jets and not any(each.kind is Kind.B_JET or "btag" in each.columns for each in jets):
        _log.warning("%s: no jet counts as b-tagged, for want of a column Jet_btag", columns.source)
    return collections


def _objects(collection: _Collection, chunk: Chunk, before: int, source: str) -> np.ndarray:
    """Return the rows event, kind, pT, η, φ, mass and charge, with one column an object."""
    names, ones = collection.used, np.ones(rows_of(chunk), int)
    lists = {
        part: column if isinstance(column := chunk[name], Lists) else Lists(ones, column)
        for part, name in names.items()
    }
    first, *_ = needed = collection.needed
    for part, column in lists.items():
        for place in np.flatnonzero(column.counts != lists[first].counts):
            raise InputError(
                f"{source}, event {before + place + 1}: {names[first]} and {names[part]} differ "
                "in length. Give each object all its numbers."
            )
    event = np.repeat(np.arange(len(ones)), lists[first].counts)
    parts = {part: np.asarray(column.values, float) for part, column in lists.items()}

    if collection.kind is not Kind.MISSING:
        absent = (
            np.hypot(parts["px"], parts["py"]) == 0 if collection.cartesian else parts["pt"] <= 0
        )
        if not isinstance(chunk[names[first]], Lists):
            absent |= np.isnan([parts[part] for part in needed]).all(axis=0)
            absent |= (parts[first] < 0) & (parts[first] == parts[needed[1]])  # such as -999
        event, parts = event[~absent], {part: values[~absent] for part, values in parts.items()}
    for part, values in parts.items():
        check_finite(values, before + event, names[part], source)

    zeros = np.zeros(len(event))
    if collection.cartesian:
        pt, eta, phi, _ = polar(np.array([parts["px"], parts["py"], parts.get("pz", zeros), zeros]))
    else:
        pt, eta, phi = parts["pt"], parts.get("eta", zeros), parts["phi"]
    for place in np.flatnonzero((pt < 0) | (pt > 1e9) | (np.abs(eta) > 20) | (np.abs(phi) > 6.3)):
        raise InputError(
            f"{source}, event {before + event[place] + 1}: the object of {names[first]} has pT = "
            f"{pt[place]:g}, η = {eta[place]:g}, φ = {phi[place]:g}. Give GeV and radians."
        )
    mass = parts.get("mass", zeros)
    if "energy" in parts:
        mass = np.sqrt(np.maximum(parts["energy"] ** 2 - (pt * np.cosh(eta)) ** 2, 0))
    tag = parts.get("btag", zeros)
    if names.get("btag", "").endswith(".BTag"):  # Delphes has a bit for each working point
        tag = tag % 2
    kind = np.where(tag > 0.5, Kind.B_JET, collection.kind)
    kind[np.abs(parts.get("code", zeros)) == _MUON_CODE] = Kind.MUON
    phi = np.where(np.abs(phi) > np.pi, wrapped(phi), phi)
    return np.array([event, kind, pt, eta, phi, np.maximum(mass, 0), parts.get("charge", zeros)])


def _slots(found: Sequence[np.ndarray], events: int) -> np.ndarray:
    """Return (kind pT η φ mass charge, events, slots)."""
    objects = np.concatenate(found, axis=1)
    event, kind = objects[:2].astype(np.int64)
    # One key sorts several times faster than three. Positive floats sort as their bits do.
    softness = 0x7FFFFFFF - objects[2].astype(np.float32).view(np.int32).astype(np.int64) % 2**31
    key = (event << 33) | (_ORDER[kind] << 31) | softness
    order = np.argsort(key, kind="stable")
    # An object may be listed twice, as a jet and a b jet, or a lepton and a muon.
    tied = np.flatnonzero(np.diff(key[order]) == 0)
    twice = tied[(objects[3:5, order[tied]] == objects[3:5, order[tied + 1]]).all(axis=0)]
    objects[1, order[twice]] = np.maximum(kind[order[twice]], kind[order[twice + 1]])
    order = np.delete(order, twice + 1)
    counts = np.bincount(event[order], minlength=events)
    order = order[np.arange(len(order)) - np.repeat(counts.cumsum() - counts, counts) < MAX_OBJECTS]
    counts = np.minimum(counts, MAX_OBJECTS)
    return np.array([padded(values[order].astype(np.float32), counts) for values in objects[1:]])


def _weights(chunk: Chunk, name: str, before: int, source: str) -> np.ndarray:
    """Of a list of weights, as Delphes stores them, the first is the nominal one."""
    weights = chunk[name]
    if isinstance(weights, Lists):
        first = np.full(len(weights.counts), np.nan)
        first[weights.counts > 0] = weights.item(0)
        weights = first
    check_finite(weights, before + np.arange(len(weights)), name, source)
    return np.array(weights, float)
