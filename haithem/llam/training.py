"""A training run: rounds of games on Dask beside rounds of learning, each kept in a folder.

Round 0 is the data stage, which only plays. Every later round learns from the games before it,
while Dask plays the next ones with the weights that the round began with.
"""

import json
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path

import numpy as np
from distributed import Client, Future
from filelock import FileLock, Timeout
from safetensors.numpy import load_file, save

from haithem.cluster import Cluster
from haithem.files.atomic import write_text, write_together
from haithem.files.errors import InputError
from haithem.llam.batches import Replay
from haithem.llam.games import Job, Record, play_job
from haithem.llam.held_out import held_out_keys
from haithem.llam.learner import Learner, Process, in_pytorch
from haithem.llam.losses import ppo_loss, pretraining_loss
from haithem.llam.network import Network, read_weights
from haithem.llam.settings import StageName, TrainingSettings

WEIGHTS, PRETRAINED = "weights.safetensors", "pretrained.safetensors"
_INPUTS, _LOG, _LOCK = "training.json", "log.jsonl", ".lock"

Playing = Callable[[list[Job], bytes], Callable[[], list[Record]]]
"""Starts games with some weights, and returns the function that waits for their records."""

_log = logging.getLogger(__name__)


@contextmanager
def playing_on(cluster: Cluster, games: int) -> Iterator[Playing]:
    """Play on Dask. The cluster starts with the first game."""
    with ExitStack() as stack:
        clients: list[Client] = []

        def start(jobs: list[Job], weights: bytes) -> Callable[[], list[Record]]:
            if not clients:
                clients.append(stack.enter_context(cluster.client(games)))
            client = clients[0]
            shared, keys = client.scatter([weights, held_out_keys()], broadcast=True, hash=False)
            futures = [
                client.submit(play_job, job, shared, keys, pure=False, priority=job.multiplets)
                for job in jobs
            ]
            return partial(_records, jobs, futures)

        yield start


def _records(jobs: list[Job], futures: list[Future]) -> list[Record]:
    """One Lagrangian among thousands on which a game fails does not end the run."""
    if all(future.exception() for future in futures):
        raise InputError(
            f"Every game failed, the first with {futures[0].exception()!r}. Check that the "
            "scheduler and the workers have this version of hAIthem."
        )
    records = []
    for job, future in zip(jobs, futures, strict=True):
        if error := future.exception():
            _log.warning("The game with seed %d is left out: %r", job.seed, error)
        elif record := future.result():
            records.append(record)
    return records


class Training:
    """The run that a folder holds. Only the first process plays and writes."""

    def __init__(
        self, folder: Path, settings: TrainingSettings, process: Process, start: Path | None = None
    ) -> None:
        self._folder, self._settings, self._process = folder, settings, process
        for stage in (settings.pretraining, settings.ppo):
            if stage.batch % process.size:
                raise InputError(
                    f"A batch of {stage.batch} cannot be shared by {process.size} processes. "
                    "Give a multiple."
                )
        rng = np.random.default_rng(settings.seed)
        network = read_weights(start) if start else Network(settings.size, rng)
        if network.size != settings.size:
            raise InputError(f"{start}: these weights are {network.size}. Set `size` to that.")
        began = sha256(start.read_bytes()).hexdigest() if start else None
        self._inputs = {"settings": settings.model_dump(mode="json"), "weights": began}
        self._learner = Learner(network, process)
        self._games: dict[int, list[Record]] = {}

    def run(self, playing: Playing, until: StageName = "ppo") -> Path:
        """Carry on to the end of a stage, and return the path of the weights."""
        pretraining, ppo = self._settings.pretraining.rounds, self._settings.ppo.rounds
        last = {"data": 0, "pretraining": pretraining, "ppo": pretraining + ppo}[until]
        with ExitStack() as stack:
            if self._process.rank == 0:
                self._claim(stack)
            self._process.wait_for_all()
            path = self._folder / _LOG
            log = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
            if log:
                self._learner.restore(self._path("checkpoint", len(log) - 1))
            for round_ in range(len(log), last + 1):
                log.append(json.dumps(self._round(round_, playing, round_ < pretraining + ppo)))
                if self._process.rank == 0:
                    self._keep(round_, log)
                self._process.wait_for_all()
        return self._folder / WEIGHTS

    def _claim(self, stack: ExitStack) -> None:
        folder, inputs = self._folder, self._folder / _INPUTS
        if not inputs.exists() and any(path.name != _LOCK for path in folder.glob("*")):
            raise InputError(f"{folder}: holds other files. Choose an empty folder.")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            stack.enter_context(FileLock(folder / _LOCK, timeout=0))
        except Timeout as error:
            raise InputError(f"{folder}: another run is training here. Wait for it.") from error
        text = json.dumps(self._inputs, indent=2) + "\n"
        if inputs.exists() and inputs.read_text(encoding="utf-8") != text:
            raise InputError(
                f"{folder}: holds another run. Repeat the settings in its {_INPUTS} to resume it, "
                "or choose another folder."
            )
        write_text(inputs, text)

    def _round(self, round_: int, playing: Playing, more_follow: bool) -> dict[str, object]:
        began, finish = time.perf_counter(), None
        if self._process.rank == 0 and (more_follow or round_ == 0):
            actor = self._learner.weights()
            finish = playing(self._jobs(round_), actor)
        stage, figures = self._learn(round_)
        figures["learning_seconds"] = time.perf_counter() - began
        if finish:
            games = self._games[round_] = finish()
            if not games:
                raise InputError("No game could be played. Check games.multiplets.")
            named = {f"{i}/{k}": v for i, record in enumerate(games) for k, v in record.items()}
            paths = self._path("games", round_), self._path("actor", round_)
            write_together(dict(zip(paths, (save(named), actor), strict=True)))
            cells = np.concatenate([record["cells"] for record in games])
            figures |= {
                "games": len(games),
                "probes": sum(record["merit"].size for record in games),
                "games_with_a_hit": float(np.mean(cells > 0)),
                "cells": np.expm1(np.log1p(cells, dtype=float).mean()),
            }
        figures["seconds"] = time.perf_counter() - began
        if self._process.rank == 0:
            shown = ", ".join(f"{name} {value:.4g}" for name, value in figures.items())
            _log.info("Round %d, %s: %s", round_, stage, shown)
        return {"round": round_, "stage": stage, **figures}

    def _learn(self, round_: int) -> tuple[StageName, dict[str, float]]:
        settings, learn = self._settings, self._learner.learn
        pretraining, seed = settings.pretraining, (settings.seed, round_)
        if round_ == 0:
            return "data", {}
        if round_ <= pretraining.rounds:
            replay = Replay(self._recent_games(round_, pretraining.memory), withhold=True)
            return "pretraining", learn(pretraining_loss, replay, pretraining, round_ - 1, seed)
        actor = in_pytorch(read_weights(self._path("actor", round_ - 1)), self._process.device)
        replay = Replay(self._recent_games(round_, 1), withhold=False)
        loss = partial(ppo_loss, actor=actor, settings=settings.ppo)
        return "ppo", learn(loss, replay, settings.ppo, round_ - 1 - pretraining.rounds, seed)

    def _jobs(self, round_: int) -> list[Job]:
        games, rng = self._settings.games, np.random.default_rng([self._settings.seed, round_])
        untrained = round_ < 2 and not self._inputs["weights"]
        seeds = rng.integers(2**63, size=games.count).tolist()
        share = 1.0 if untrained else games.teacher_share
        sizes = rng.choice(games.multiplets, games.count).tolist()
        for_ppo = round_ >= self._settings.pretraining.rounds
        return [Job(*pair, games, share, for_ppo) for pair in zip(seeds, sizes, strict=True)]

    def _recent_games(self, round_: int, memory: int) -> list[Record]:
        rounds = range(max(round_ - memory, 0), round_)
        self._games = {r: self._games.get(r) or read_games(self._path("games", r)) for r in rounds}
        return [record for games in self._games.values() for record in games]

    def _keep(self, round_: int, log: list[str]) -> None:
        """A round counts once its line is in the log."""
        self._learner.save(self._path("checkpoint", round_))
        names = [WEIGHTS] + [PRETRAINED] * (round_ == self._settings.pretraining.rounds)
        write_together({self._folder / name: self._learner.weights() for name in names})
        write_text(self._folder / _LOG, "\n".join(log) + "\n")
        for kind in ("checkpoint", "actor"):
            self._path(kind, round_ - 1).unlink(missing_ok=True)

    def _path(self, kind: str, round_: int) -> Path:
        return self._folder / f"{kind}_{round_:04}.safetensors"


def read_games(path: Path) -> list[Record]:
    """The records of a round."""
    games: dict[int, Record] = {}
    for key, array in load_file(path).items():
        index, name = key.split("/")
        games.setdefault(int(index), {})[name] = array
    return [games[index] for index in sorted(games)]
