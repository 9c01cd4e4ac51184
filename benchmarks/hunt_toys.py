"""Made-up events with awkward spectra, and features that are tied to the mass in many ways."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import ndtr

_M = np.geomspace(200, 9000, 20_001)
_FALLING = (1 - _M / 13_000) ** 10 * _M**-4.5

SPECTRA = {  # dN/dm
    "dijet": _FALLING * (_M > 2000),
    "exponential": np.exp(-_M / 600) * (_M > 1000),
    "flat": (_M > 1000) * (_M < 2000) * 1.0,
    "hump": (_M - 200) ** 2 * np.exp(-_M / 300),
    "two slopes": (np.exp(-_M / 150) + 1e-4 * np.exp(-_M / 900)) * (_M > 1000),
    "slow turn-on": _FALLING * ndtr((_M - 2000) / 200) * (_M > 1000),
    "sharp turn-on": _FALLING * ndtr((_M - 2000) / 60),
    "knee": np.minimum((_M / 2000) ** -2, (_M / 2000) ** -8) * (_M > 1000),
    "edge": (1 + _M / 1000 * (_M < 2000)) * (_M > 1000) * (_M < 3000),
    "prescale": _FALLING * (0.1 + ndtr((_M - 2200) / 70)) * (_M > 1500),
    "gap": _FALLING * (_M > 2000) * (np.abs(_M - 2900) > 150),
}


def _muons(mass: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Return a decay to two massless particles: m² = 2 pt1 pt2 (cosh Δη - cos Δφ)."""
    gap, turn = rng.normal(0, 1, len(mass)), np.pi + rng.normal(0, 0.3, len(mass))
    mean = mass / np.sqrt(2 * (np.cosh(gap) - np.cos(turn)))
    ratio, eta = np.exp(rng.normal(0, 0.1, len(mass))), rng.normal(0, 0.7, len(mass))
    return {"pt1": mean * ratio, "pt2": mean / ratio, "eta1": eta + gap / 2, "eta2": eta - gap / 2}


def _jointly(t: np.ndarray, rng: np.random.Generator, parts: int) -> dict[str, np.ndarray]:
    """Return numbers from 0 to 1, of which all together, and no fewer, tell the mass."""
    others = rng.random((parts - 1, len(t)))
    last = (others.sum(axis=0) + t / 3) % 1
    return {f"x{place}": part for place, part in enumerate([*others, last])}


def _streak(t: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Return two features in which one event in a hundred moves with the mass."""
    x, y = np.where(rng.random(len(t)) < 0.01, [t, -t], rng.normal(0, 2, (2, len(t))))
    return {"x": x, "y": y}


def _w_jets(mass: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Return a jet's mass, which grows with the event's, and its τ21. 3% of jets are W bosons."""
    qcd = [0.05 * mass * rng.exponential(size=len(mass)), rng.normal(0.6, 0.15, len(mass))]
    boson = rng.normal([80, 0.2], [3, 0.05], (len(mass), 2)).T
    x, y = np.where(rng.random(len(mass)) < 0.03, boson, qcd)
    return {"x": x, "y": y}


def _threshold(t: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Return two features in which 2% of events stand apart, but only above some mass."""
    x, y = rng.normal(size=(2, len(t))) + 5 * (rng.random(len(t)) < 0.02 * ndtr((t - 0.5) / 0.12))
    return {"x": x, "y": y}


def _noise(t: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.normal(size=len(t))


# Functions of the mass m, of t = ln(m) in units of its spread, and of a generator.
TIES: dict[str, Callable[[np.ndarray, np.ndarray, np.random.Generator], dict[str, np.ndarray]]] = {
    "copy": lambda m, t, r: {"x": m},
    "close": lambda m, t, r: {"x": m * (1 + 0.05 * _noise(t, r))},
    "linear": lambda m, t, r: {"x": t + 2 * _noise(t, r)},
    "weak": lambda m, t, r: {"x": t + 10 * _noise(t, r)},
    "bounded": lambda m, t, r: {"x": m * r.random(len(m))},
    "curved": lambda m, t, r: {"x": t**2 + 2 * _noise(t, r)},
    "wavy": lambda m, t, r: {"x": np.sin(5 * t) + 2 * _noise(t, r)},
    "counts": lambda m, t, r: {"x": r.poisson(3 * np.exp(t / 5)) * 1.0},
    "ridge": lambda m, t, r: {"x": np.where(r.random(len(t)) < 0.03, t, 2 * _noise(t, r))},
    "streak": lambda m, t, r: _streak(t, r),
    "W jets": lambda m, t, r: _w_jets(m, r),
    "threshold": lambda m, t, r: _threshold(t, r),
    "difference": lambda m, t, r: {"x": (x := 5 * _noise(t, r)), "y": x + t},
    "circular": lambda m, t, r: _jointly(t, r, 2),
    "triple": lambda m, t, r: _jointly(t, r, 3),
    "muons": lambda m, t, r: _muons(m, r),
}


def background(
    events: int, seed: int, spectrum: str = "dijet", tie: str | None = None
) -> pd.DataFrame:
    """Return the mass `m`, four features that are independent of it, and those of a tie."""
    rng = np.random.default_rng(seed)
    below = np.cumsum(SPECTRA[spectrum] * _M)
    mass = np.interp(rng.random(events), below / below[-1], _M)
    columns = {"m": mass, **dict(zip("abcd", rng.normal(size=(4, events)), strict=True))}
    if tie:
        logs = np.log(mass)
        columns |= TIES[tie](mass, (logs - logs.mean()) / logs.std(), rng)
    return pd.DataFrame(columns)


# How often each of some events is repeated.
REPEATS: dict[str, Callable[[int, np.random.Generator], np.ndarray]] = {
    "all twice": lambda n, r: 2 * (np.arange(n) < n // 2),
    "all five times": lambda n, r: 5 * (np.arange(n) < n // 5),
    "by their weights": lambda n, r: r.poisson(r.lognormal(-0.5, 1, n)),
    "five events 30 times": lambda n, r: np.where(np.arange(n) < 5, 30, 1),
}


def oversampled(events: int, seed: int, repeats: str, jitter: float) -> pd.DataFrame:
    """Return background with near-copies. `jitter` is relative to the mass, and a feature's σ."""
    rng, table = np.random.default_rng([seed, 7]), background(events, seed)
    table = table.loc[table.index.repeat(REPEATS[repeats](events, rng))].reset_index(drop=True)
    noise = jitter * rng.normal(size=table.shape)
    noise[:, 0] *= table.m
    return table + noise


def resonance(events: int, seed: int, mass: float = 3000) -> pd.DataFrame:
    """Return a peak that is 3% wide, in one corner of the four features."""
    rng = np.random.default_rng([seed, 1])
    features = rng.normal([1.5, -1, 0.5, 1], 0.35, (events, 4))
    return pd.DataFrame(features, columns=list("abcd")).assign(m=rng.normal(1, 0.03, events) * mass)
