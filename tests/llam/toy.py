"""A game with a known answer, played without the engine or Dask. As a script, it trains on it."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from haithem.llam.archive import read_turn
from haithem.llam.games import play_and_record
from haithem.llam.learner import this_process
from haithem.llam.manner import Manner
from haithem.llam.network import Network, from_bytes
from haithem.llam.player import Player
from haithem.llam.settings import TrainingSettings
from haithem.llam.space import Space
from haithem.llam.tokens import tokenise
from haithem.llam.training import Training
from haithem.scan.board import Band, Board, parameter_box
from haithem.scan.game import Game, Rules
from haithem.scan.prior import draw_prior
from haithem.theory.lagrangian import load_lagrangian

MASSES = 1e3, 1e4  # GeV: the allowed points lie between these, on λ = 0.3 m/TeV


def table(values):
    mass, coupling = values[:, 0], np.abs(values[:, 1])
    omega = 0.12 * (0.3 * mass / 1e3 / coupling) ** 2
    margins = {
        "margin_relic_density": np.minimum(np.log10(omega / 0.108), np.log10(0.132 / omega)),
        "margin_direct_detection": np.log10(mass / MASSES[0]),
        "margin_unitarity": np.log10(MASSES[1] / mass),
    }
    allowed = np.min(list(margins.values()), axis=0) >= 0
    return pd.DataFrame(
        {
            "m_dm": mass,
            "omega_h2": omega,
            "sigma_si_p": 1e-45 * values[:, 2],
            "sigmav": 2e-26,
            "mechanism": "annihilation",
            "verdict": np.where(allowed, "allowed", "excluded"),
            "relics": "scalar singlet",
        }
        | margins
    )


_singlet = load_lagrangian("real_singlet")
_cuts = "relic_density", "direct_detection", "unitarity"
BOARD = Board(parameter_box(_singlet), table, _singlet, Band(0, "omega_h2", 0.108, 0.132), _cuts)


def untrained():
    return Network("tiny", np.random.default_rng(0))


def player(network, seed, turns=4, width=32, **manner):
    game = Game(BOARD, Rules(turns, width), BOARD.answer)
    return Player(network, game, np.random.default_rng(seed), Manner(**manner))


def allowed_probe():
    game = Game(BOARD, Rules(1), BOARD.answer)
    game.probe([2000, 0.6, 1])
    return read_turn(game, Space(BOARD.chart, tokenise(BOARD)), ())


def playing(jobs, weights):
    network = from_bytes(weights)
    players = [
        player(
            network,
            job.seed,
            teacher=draw_prior,
            teacher_share=job.teacher_share,
            foresees=not job.on_policy,
        )
        for job in jobs
    ]
    return lambda: [play_and_record(one) for one in players]


def train(folder, until="ppo", playing=playing, start=None, **changes):
    """Train for a few steps, and return the path of the weights."""
    torch.set_num_threads(1)
    stage = {"rounds": 2, "steps": 2, "batch": 4}
    defaults = {"size": "tiny", "games": {"count": 3}, "pretraining": stage, "ppo": stage}
    settings = TrainingSettings.model_validate(defaults | changes)
    with this_process() as process:
        return Training(folder, settings, process, start).run(playing, until)


if __name__ == "__main__":
    train(Path(sys.argv[1]), "pretraining")
