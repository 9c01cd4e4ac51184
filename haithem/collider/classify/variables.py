"""The variables that a physicist would compute from an event's objects. All are in GeV."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from mt2 import mt2

from haithem.collider.inputs import Events, Kind

M_W, M_TOP = 80.4, 172.5
_W_SPREAD, _TOP_SPREAD = 10.0, 18.0  # of those masses when they are made from jets
_JETS = 6  # the hardest, among which a top is sought
_TRIPLETS = np.array(
    [(*w, b) for w in combinations(range(_JETS), 2) for b in range(_JETS) if b not in w]
).T
_CHUNK = 5000
_ROUNDING = 1 - 1e-14  # so that a massless object has a mass of exactly 0 in every frame
LEPTONS = (Kind.ELECTRON, Kind.MUON)
JETS = (Kind.JET, Kind.B_JET)


def aligned(events: Events) -> Events:
    """Return the events in one order and one frame, whichever they came in.

    Objects fall in pT. The missing momentum, or without it the anchor, points to φ = 0, and the
    event is mirrored so that the anchor has η ≥ 0 and φ ≥ 0. The anchor is the hardest lepton,
    or else the hardest visible object.
    """
    real = events.kind != Kind.PADDING
    order = np.lexsort((events.eta, -events.pt, ~real))[:, : real.sum(1).max()]
    kind, pt, eta, phi, mass, charge = (
        np.take_along_axis(np.where(real, values, 0), order, 1)
        for values in (events.kind, events.pt, events.eta, events.phi, events.mass, events.charge)
    )
    rows = np.arange(len(events))
    missing = (kind == Kind.MISSING) & (pt > 0)
    anchor = np.argmax(np.isin(kind, LEPTONS) + 1 * (kind != Kind.MISSING) * (pt > 0), 1)
    phi = phi - phi[rows, np.where(missing.any(1), missing.argmax(1), anchor), None]
    phi = np.where(pt > 0, np.arctan2(np.sin(phi), np.cos(phi)), 0)
    eta, phi = (np.where(angle[rows, anchor, None] < 0, -angle, angle) for angle in (eta, phi))
    return replace(events, kind=kind, pt=pt, eta=eta, phi=phi, mass=mass, charge=charge)


@dataclass(frozen=True)
class Momenta:
    """Four-momenta (E, px, py, pz) along the first axis, and NaN for an object that is absent."""

    p: np.ndarray

    @classmethod
    def of(cls, pt: np.ndarray, eta: np.ndarray, phi: np.ndarray, mass: np.ndarray) -> "Momenta":
        energy = np.hypot(pt * np.cosh(eta), mass)
        return cls(np.stack([energy, pt * np.cos(phi), pt * np.sin(phi), pt * np.sinh(eta)]))

    def __add__(self, other: "Momenta") -> "Momenta":
        return Momenta(self.p + other.p)

    def __getitem__(self, objects: Any) -> "Momenta":
        return Momenta(self.p[:, :, objects])

    def pick(self, objects: np.ndarray) -> "Momenta":
        """Return other objects of each event, by an array of (events, how many)."""
        return Momenta(np.take_along_axis(self.p, objects[None], 2))

    @property
    def pt(self) -> np.ndarray:
        return np.sqrt(self.p[1] ** 2 + self.p[2] ** 2)

    @property
    def eta(self) -> np.ndarray:
        return np.arcsinh(self.p[3] / self.pt)

    @property
    def phi(self) -> np.ndarray:
        return np.arctan2(self.p[2], self.p[1])

    @property
    def mass(self) -> np.ndarray:
        return np.sqrt(np.maximum(self.p[0] ** 2 * _ROUNDING - (self.p[1:] ** 2).sum(0), 0))

    def delta_phi(self, other: "Momenta") -> np.ndarray:
        return np.pi - np.abs(np.abs(self.phi - other.phi) - np.pi)

    def delta_r(self, other: "Momenta") -> np.ndarray:
        return np.hypot(self.eta - other.eta, self.delta_phi(other))

    def transverse_mass(self, other: "Momenta") -> np.ndarray:
        """√(2 pT pT′ (1 − cos Δφ)), that of two massless objects."""
        return 2 * np.sqrt(self.pt * other.pt) * np.sin(self.delta_phi(other) / 2)


def physics_variables(events: Events) -> pd.DataFrame:
    """Return the variables of aligned events. One that an event lacks the objects for is NaN."""
    with np.errstate(invalid="ignore", divide="ignore"):
        chunks = [_variables(events[at : at + _CHUNK]) for at in range(0, len(events), _CHUNK)]
    return pd.concat(chunks, ignore_index=True)


def variable_names() -> list[str]:
    """Return the columns of `physics_variables`."""
    zeros = np.zeros((1, 1))
    empty = Events(zeros, zeros, zeros, zeros, zeros, zeros, np.ones(1), weighted=False)
    return list(physics_variables(empty).columns)


def _variables(events: Events) -> pd.DataFrame:
    every = Momenta.of(
        *(values.astype(float) for values in (events.pt, events.eta, events.phi, events.mass))
    )

    def first(rank: np.ndarray, count: int) -> Momenta:
        """The objects of highest rank, then of highest pT. Those of rank 0 are never taken."""
        rank = np.pad(rank.astype(np.int8), ((0, 0), (0, count)))
        order = np.argsort(-rank, 1, kind="stable")[:, :count]
        taken = every.pick(order.clip(max=events.pt.shape[1] - 1))
        return Momenta(np.where(np.take_along_axis(rank, order, 1) > 0, taken.p, np.nan))

    is_jet, is_lepton = np.isin(events.kind, JETS), np.isin(events.kind, LEPTONS)
    is_b, is_photon = events.kind == Kind.B_JET, events.kind == Kind.PHOTON
    jets, leptons, photons = first(is_jet, _JETS), first(is_lepton, 2), first(is_photon, 2)
    bs = first(1 * is_jet + is_b, 2)  # untagged jets stand in for missing tags
    met, lepton = first(events.kind == Kind.MISSING, 1), leptons[:1]
    untagged = np.where(events.kind == Kind.JET, events.mass, np.inf)
    narrow = first((untagged == untagged.min(1, keepdims=True)) & np.isfinite(untagged), 1)  # a τ?
    ht = (events.pt * is_jet).sum(1)
    columns = {
        "jets": is_jet.sum(1),
        "b_jets": is_b.sum(1),
        "leptons": is_lepton.sum(1),
        "muons": (events.kind == Kind.MUON).sum(1),
        "photons": is_photon.sum(1),
        "charge": (events.charge * is_lepton).sum(1),
        "met": met.pt,
        "ht": ht,
        "m_eff": events.pt.sum(1),
        "met_over_root_ht": met.pt[:, 0] / np.sqrt(ht),
        "met_over_jet1": met.pt / jets[:1].pt,
        "met_over_lepton1": met.pt / lepton.pt,
        "met_across_lepton": met.pt * np.sin(met.delta_phi(lepton)),
        "mt": lepton.transverse_mass(met),
        "mt_b_min": _least(bs.transverse_mass(met)),
        "dphi_jet_met_min": _least(jets[:4].delta_phi(met)),
        "m_lb_min": _least((lepton + bs).mass),
        "m_lb_max": -_least(-(lepton + bs).mass),
        "dr_lb_min": _least(lepton.delta_r(bs)),
        "amt2": _least(_mt2(lepton + bs, bs[::-1], met, M_W)),
        "mt2_ll": _mt2(lepton, leptons[1:], met, 0),
        "mt2_tau": _mt2(lepton, narrow, met, 0),
        "tau_mass": narrow.mass,
        "tau_pt": narrow.pt,
        "dphi_tau_met": narrow.delta_phi(met),
        "m_top_leptonic": _leptonic_top_mass(lepton, met, bs),
        **_hadronic_top(jets, lepton, met),
    }
    for name, pair in {"jj": jets, "bb": bs, "ll": leptons, "photons": photons}.items():
        columns[f"m_{name}"] = (pair[:1] + pair[1:2]).mass
        columns[f"dr_{name}"] = pair[:1].delta_r(pair[1:2])
    for name, group in {"lepton": leptons, "photon": photons, "b": bs, "jet": jets[:4]}.items():
        parts = ("pt", "eta", "phi", "mass") if name == "jet" else ("pt", "eta", "phi")
        for part in parts:
            for place, values in enumerate(getattr(group, part).T, start=1):
                columns[f"{name}{place}_{part}"] = values
    table = np.column_stack(list(columns.values())).astype(np.float32)
    return pd.DataFrame(np.where(np.isfinite(table), table, np.nan), columns=list(columns))


def _least(values: np.ndarray) -> np.ndarray:
    return np.fmin.reduce(values, 1)


def _nearest(distances: np.ndarray) -> np.ndarray:
    return np.nan_to_num(distances, nan=np.inf).argmin(1)[:, None]


def _mt2(one: Momenta, other: Momenta, met: Momenta, lost: float) -> np.ndarray:
    """The stransverse mass, with invisible masses of 0 beside `one` and `lost` beside `other`."""
    inputs = np.stack(
        np.broadcast_arrays(one.mass, *one.p[1:3], other.mass, *other.p[1:3], *met.p[1:3])
    )
    present = np.isfinite(inputs).all(0)
    masses = np.full(present.shape, np.nan)
    masses[present] = mt2(*(*inputs[:, present], 0.0, lost))
    return masses


def _leptonic_top_mass(lepton: Momenta, met: Momenta, bs: Momenta) -> np.ndarray:
    """The m(ℓνb) nearest the top's, with the neutrino's pz from m(ℓν) = m_W (its real part)."""
    half = M_W**2 / 2 + (lepton.p[1:3] * met.p[1:3]).sum(0)
    root = lepton.p[0] * np.sqrt(np.maximum(half**2 - (lepton.pt * met.pt) ** 2, 0))
    pz = (half * lepton.p[3] + root * [-1, 1]) / lepton.pt**2
    neutrinos = Momenta(np.stack(np.broadcast_arrays(np.hypot(met.pt, pz), *met.p[1:3], pz)))
    masses = (lepton + neutrinos[[0, 0, 1, 1]] + bs[[0, 1, 0, 1]]).mass
    return np.take_along_axis(masses, _nearest(np.abs(masses - M_TOP)), 1)


def _hadronic_top(jets: Momenta, lepton: Momenta, met: Momenta) -> dict[str, np.ndarray]:
    """The three jets that look most like a top, two of them its W."""
    ws = jets[_TRIPLETS[0]] + jets[_TRIPLETS[1]]
    tops = ws + jets[_TRIPLETS[2]]
    chi2 = ((ws.mass - M_W) / _W_SPREAD) ** 2 + ((tops.mass - M_TOP) / _TOP_SPREAD) ** 2
    best = _nearest(chi2)
    top = tops.pick(best)
    return {
        "top_chi2": _least(chi2),
        "top_mass": top.mass,
        "top_w_mass": ws.pick(best).mass,
        "top_pt": top.pt,
        "dphi_top_met": top.delta_phi(met),
        "dr_top_lepton": top.delta_r(lepton),
        "recoil_pt": (top + lepton + met).pt,
    }
