"""Training learns a known answer, resumes exactly, and gives the same in one process or two."""

import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from haithem.files.errors import InputError
from haithem.llam.games import Job, play_job
from haithem.llam.held_out import held_out, held_out_keys, validation
from haithem.llam.network import read_weights, to_bytes
from haithem.llam.settings import GameSettings
from haithem.theory.equivalence import theory_key
from haithem.theory.sampler import all_lagrangians
from tests.llam import toy


def log(folder):
    return [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]


def test_a_tiny_network_learns_where_the_allowed_line_is(tmp_path):
    stage = {"rounds": 3, "steps": 70, "batch": 3, "learning_rate": 5e-3}
    ppo = {"rounds": 1, "steps": 10, "batch": 4}
    trained = read_weights(toy.train(tmp_path, games={"count": 12}, pretraining=stage, ppo=ppo))

    def first_turns(network):
        player = toy.player(network, 0, width=128, in_team=False)
        first, second = (player.play_turn().known.probes for _ in range(2))
        mass = first.values[:, 0]
        near = (toy.MASSES[0] < mass) & (mass < toy.MASSES[1]) & (np.abs(first.offset) < 20)
        return near.mean(), second.allowed.mean()

    (near_before, hits_before), (near, hits) = first_turns(toy.untrained()), first_turns(trained)
    assert near_before < 0.1 < 0.5 < near
    assert hits > 0.1 > 2 * hits_before


def test_an_interrupted_run_ends_with_the_same_bytes(tmp_path):
    toy.train(tmp_path / "whole")
    rounds = iter(range(3))

    def stopping(jobs, weights):
        next(rounds)
        return toy.playing(jobs, weights)

    toy.train(tmp_path / "parts", "data", stopping)
    with pytest.raises(StopIteration):
        toy.train(tmp_path / "parts", playing=stopping)
    toy.train(tmp_path / "parts")
    whole, parts = (tmp_path / name / "checkpoint_0004.safetensors" for name in ("whole", "parts"))
    assert whole.read_bytes() == parts.read_bytes()
    assert [line["stage"] for line in log(tmp_path / "parts")][::2] == [
        "data",
        "pretraining",
        "ppo",
    ]
    assert {"kl", "clip_fraction", "entropy", "explained_variance"} < set(log(parts.parent)[-1])


def test_medium_trains_and_resumes(tmp_path):
    stage = {"rounds": 1, "steps": 2, "batch": 1}
    settings = {"size": "medium", "games": {"count": 1}, "pretraining": stage, "ppo": stage}
    before = load_file(toy.train(tmp_path, "pretraining", **settings))["latents"].clone()
    after = load_file(toy.train(tmp_path, **settings))["latents"]
    assert not torch.equal(before, after)
    assert load_file(tmp_path / "checkpoint_0002.safetensors")["0/step"] == 4
    for path in tmp_path.glob("*.safetensors"):
        path.unlink()  # 0.7 GB


def test_two_processes_match_one(tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    subprocess.run([*torchrun, *loopback, toy.__file__, tmp_path / "two"], check=True, timeout=600)
    toy.train(tmp_path / "one", "pretraining")
    one, two = (load_file(tmp_path / n / "checkpoint_0002.safetensors") for n in ("one", "two"))
    moments = [name for name in one if name.endswith("exp_avg")]
    first, second = (torch.cat([run[name].ravel() for name in moments]) for run in (one, two))
    assert (first - second).norm() < 1e-4 * first.norm()
    for alone, shared in zip(log(tmp_path / "one")[1:], log(tmp_path / "two")[1:], strict=True):
        assert shared["loss"] == pytest.approx(alone["loss"], rel=1e-5, abs=0)


def test_another_run_or_other_files_are_left_alone(tmp_path):
    weights = toy.train(tmp_path / "run", "data")
    with pytest.raises(InputError, match="holds another run"):
        toy.train(tmp_path / "run", seed=1)
    with pytest.raises(InputError, match="holds other files"):
        toy.train(tmp_path)
    with pytest.raises(InputError, match="these weights are tiny"):
        toy.train(tmp_path / "next", start=weights, size="small")
    with pytest.raises(InputError, match="not weights"):
        toy.train(tmp_path / "next", start=tmp_path / "run" / "log.jsonl")


def test_the_held_out_theories_are_distinct_and_never_played():
    sizes = [len(lagrangian.parameters) for lagrangian in held_out()]
    assert len(held_out_keys()) - len(validation()) == len(sizes) >= 100
    assert min(sizes) <= 3 < 200 <= max(sizes)

    single = [theory_key(lagrangian) for lagrangian in all_lagrangians(1)]
    job = Job(0, 1, GameSettings(turns=(2,), width=8), 0.5, False)
    record = play_job(job, to_bytes(toy.untrained()), frozenset(single[1:]))
    assert record["theory"].tobytes().hex() == single[0]
