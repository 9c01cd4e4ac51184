"""Training games: playing one on a sampled Lagrangian, and the record that it leaves."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from haithem.experiments.library import load_projections
from haithem.experiments.settings import ExperimentSettings
from haithem.llam.manner import Manner
from haithem.llam.network import from_bytes
from haithem.llam.perturb import Teacher, other_cuts, reparametrised
from haithem.llam.player import POOL, UNCHOSEN, Player, Turn
from haithem.llam.settings import GameSettings
from haithem.llam.steps import Steps
from haithem.ppo import advantages
from haithem.scan.board import lagrangian_board
from haithem.scan.box import Array
from haithem.scan.game import Game, Rules
from haithem.scan.probes import Probes, best_per_key
from haithem.theory.equivalence import theory_key
from haithem.theory.sampler import sample_lagrangians

MOST_PARAMETERS = 220
DISCOUNT = 0.75  # for each secant step, which takes the place of another probe
SMOOTHING = 0.8
HOPELESS = {1: 1.7, 2: 1.3, 3: 0.9}  # a game ends after these turns if none falls short by less
_MERIT_TEMPERATURE = 0.12
_LEAST_SCALE = 0.03  # of a game's returns, so that a barren game is not magnified without bound

Record = dict[str, np.ndarray]
"""A game's arrays. Most are (turns, probes of a turn, ...)."""

_network = lru_cache(maxsize=1)(from_bytes)


class Job(NamedTuple):
    """One game to play."""

    seed: int
    multiplets: int
    settings: GameSettings
    teacher_share: float
    on_policy: bool  # for PPO: moves are drawn from the network alone, and none is passed over


def play_job(job: Job, weights: bytes, held_out: frozenset[str]) -> Record | None:
    """Sample a Lagrangian and play on it. None if every theory of that size is held out."""
    rng, settings = np.random.default_rng(job.seed), job.settings
    sample = sample_lagrangians(job.seed, [job.multiplets], MOST_PARAMETERS, held_out)
    if (lagrangian := next(sample, None)) is None:
        return None
    key = np.frombuffer(bytes.fromhex(theory_key(lagrangian)), dtype=np.int64).copy()
    if rng.random() < settings.perturbed_share:
        lagrangian = reparametrised(lagrangian, rng)
    cuts = other_cuts(rng) if rng.random() < settings.perturbed_share else ExperimentSettings()
    board = lagrangian_board(lagrangian, cuts, threads=1)
    game = Game(board, Rules(int(rng.choice(settings.turns)), settings.width), board.answer)
    manner = Manner(
        Teacher(board),
        job.teacher_share,
        load_projections(cuts.halo),
        follow_noise=1.0,
        adapts_moves=not job.on_policy,
        foresees=not job.on_policy,
    )
    with threadpool_limits(1):
        return play_and_record(Player(_network(weights), game, rng, manner)) | {"theory": key}


def play_and_record(player: Player) -> Record:
    """Play a game out, and credit each decision with what came of it."""
    turns: list[Turn] = []
    while player.game.turns_left:
        turns.append(player.play_turn())
        least = min(turn.known.probes.shortfall.min() for turn in turns)
        if least > HOPELESS.get(len(turns), np.inf):
            break
    width, size = player.game.rules.width, len(player.tokens[0])

    def stacked(parts: Sequence[np.ndarray], rows: int = width) -> np.ndarray:
        whole = np.zeros((len(parts), rows, *parts[-1].shape[1:]), dtype=parts[-1].dtype)
        for place, part in zip(whole, parts, strict=True):
            place[: len(part)] = part
        return whole

    def wide(unit: Array) -> Array:
        return np.pad(unit, ((0, 0), (0, size - unit.shape[1])))

    def after_steps(turn: Turn, part: np.ndarray) -> np.ndarray:
        return np.concatenate([np.zeros((len(turn.steps.move), *part.shape[1:]), part.dtype), part])

    record = dict(zip(("features", "legs", "sectors"), player.tokens, strict=True))
    record |= {name: stacked([getattr(t.steps, name) for t in turns]) for name in Steps._fields}
    for name in ("lead", "relic", "outcome", "miss"):
        record[name] = stacked([getattr(t.known, name) for t in turns])
    record |= {
        "unit": stacked([wide(t.known.unit) for t in turns]),
        "choice": stacked([t.choice for t in turns]),
        "stepped": stacked([t.steps.move >= 0 for t in turns]),
        "followed": stacked([t.worth >= 0 for t in turns]),
        "drawn": stacked([after_steps(t, t.leads >= 0) for t in turns]),
        "drawn_lead": stacked([after_steps(t, t.leads) for t in turns]),
        "drawn_unit": stacked([after_steps(t, wide(t.units)) for t in turns]),
        "pool": stacked([t.pool for t in turns], POOL),
        "pool_standing": stacked([t.pool_standing for t in turns], POOL),
        "offered": stacked([t.pool >= 0 for t in turns], POOL),
        "turns_left": player.game.rules.turns - np.arange(len(turns)),
    }
    probes = Probes.join([t.known.probes for t in turns])
    record |= _credit(
        record, stacked([t.rewards for t in turns]), stacked([t.worth for t in turns])
    )
    record |= _merit(record, probes)
    record["cells"] = np.array([len(np.unique(probes.cell[probes.allowed]))])
    return {name: _compact(array) for name, array in record.items()}


def _credit(record: Record, rewards: Array, worth: Array) -> Record:
    """A probe's return includes its secant steps. Shares are relative to the game's mean."""
    followed, chosen = record["followed"], record["choice"] != UNCHOSEN
    successors = np.full(rewards.size, -1)
    successors[record["parent"][followed]] = np.flatnonzero(followed)
    flat = rewards.ravel()
    returns = advantages(flat, 0 * flat, successors, DISCOUNT, 1).reshape(rewards.shape)
    usual = (returns * chosen).sum(axis=1) / np.maximum(chosen.sum(axis=1), 1)
    values = np.where(followed, worth, usual[:, None]).ravel()
    advantage = advantages(flat, values, successors, DISCOUNT, SMOOTHING).reshape(rewards.shape)
    scale = returns.mean() + _LEAST_SCALE
    return {
        "returns": returns,
        "share": np.minimum(returns / scale, 10),
        "advantage": np.clip(advantage / (2 * scale), -5, 5),
    }


def _merit(record: Record, probes: Probes) -> Record:
    """How much each probe deserves imitating: the best of each cell, balanced by origin."""
    loss = (probes.shortfall + probes.shortfall_off_band) / 2 + 0.1 * ~probes.allowed
    merit = np.zeros(len(probes))
    best = best_per_key(probes.cell, loss)
    merit[best] = np.exp((loss.min() - loss[best]) / _MERIT_TEMPERATURE)
    ancestor = np.arange(len(probes)).reshape(record["parent"].shape)
    for own, parent, stepped in zip(ancestor, record["parent"], record["stepped"], strict=True):
        own[stepped] = ancestor.ravel()[parent[stepped]]
    for keys in (ancestor.ravel(), probes.niche):
        merit /= np.sqrt(np.maximum(_totals(keys, merit), 1))
    merit /= np.maximum(_totals(probes.kind, merit), 1) ** 0.6
    return {"merit": merit.reshape(ancestor.shape), "promise": np.exp([-2 * loss.min()])}


def _totals(keys: NDArray[np.integer], weights: Array) -> Array:
    _, group = np.unique(keys, return_inverse=True)
    return np.bincount(group, weights).astype(float)[group]


def _compact(array: np.ndarray) -> np.ndarray:
    narrow = {"f": np.float16, "i": np.int16, "b": np.bool_}
    return np.ascontiguousarray(array, dtype=narrow[array.dtype.kind])
