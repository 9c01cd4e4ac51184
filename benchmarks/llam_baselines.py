"""Outside searches that only the benchmark plays. Needs `pip install -e ".[benchmarks]"`."""

import numpy as np
from scipy.stats import qmc

from haithem.scan.cells import MASS_STEP, SIGMA_SI_FLOOR, SIGMAV_FLOOR, SIGNAL_STEP
from haithem.scan.game import Game

# Each measure of CMA-MAE: its least value, its span in dex, and the width of a cell.
MEASURES = {
    "m_dm": (1.0, 5, MASS_STEP),
    "sigma_si_p": (SIGMA_SI_FLOOR, 14, SIGNAL_STEP),
    "sigmav": (SIGMAV_FLOOR, 12, SIGNAL_STEP),
}
# llam_tuning.py compares these settings with others.
MAE_STEP, MAE_RATE = 0.03, 0.02
LIVE_POINTS, TEMPERATURE, NETWORKS = 10, 0.02, 1
ROOT_TRIES, ROOT_HOPE = 6, 1.0


def cma_mae(game: Game, rng: np.random.Generator) -> None:
    """CMA-MAE (arXiv:2205.10752) on the cells of the score, from the best of a uniform turn."""
    from ribs.archives import GridArchive
    from ribs.emitters import EvolutionStrategyEmitter
    from ribs.schedulers import Scheduler

    box, width = game.board.box, game.rules.width
    unit = rng.random((width, len(box)))
    starts = unit[np.argsort(game.probe(box.from_unit(unit)).shortfall)[:4]]
    archive = GridArchive(
        solution_dim=len(box),
        dims=[round(span / cell) for _, span, cell in MEASURES.values()],
        ranges=[(0, span) for _, span, _ in MEASURES.values()],
        learning_rate=MAE_RATE,
        threshold_min=-50.0,
        seed=int(rng.integers(2**32)),
    )
    emitters = [
        EvolutionStrategyEmitter(
            archive,
            x0=start,
            sigma0=MAE_STEP,
            ranker="imp",
            selection_rule="mu",
            restart_rule="basic",
            batch_size=width // len(starts),
            seed=int(rng.integers(2**32)),
        )
        for start in starts
    ]
    scheduler = Scheduler(archive, emitters)
    while True:
        shortfall = game.probe(box.from_unit(scheduler.ask())).shortfall
        table = game.tables[-1]
        measures = [np.log10(np.fmax(table[name] / MEASURES[name][0], 1)) for name in MEASURES]
        scheduler.tell(-np.minimum(shortfall, 49), np.column_stack(measures).clip(0, 20))


def nautilus(game: Game, rng: np.random.Generator) -> None:
    """Importance nested sampling (arXiv:2306.16923) of exp(−shortfall/temperature)."""
    from nautilus import Sampler

    box = game.board.box
    dimensions = max(len(box), 2)  # the least that it accepts

    def log_likelihood(unit: np.ndarray) -> np.ndarray:
        return -game.probe(box.from_unit(unit[:, : len(box)])).shortfall / TEMPERATURE

    while True:
        sampler = Sampler(
            lambda unit: unit,
            log_likelihood,
            n_dim=dimensions,
            n_live=LIVE_POINTS + dimensions,
            n_batch=game.rules.width,
            n_networks=NETWORKS,
            vectorized=True,
            pass_dict=False,
            seed=int(rng.integers(2**32)),
        )
        sampler.run(n_eff=np.inf)


def sobol_roots(game: Game, rng: np.random.Generator) -> None:
    """Sobol points, each carried to the relic band by secant steps in one coupling.

    A point whose other cuts fall short by more than `ROOT_HOPE` is dropped. Couplings that have
    moved Ω are chosen more often; without any, a mass is solved for.
    """
    box, width = game.board.box, game.rules.width
    is_mass = np.array([p.role == "mass" for p in game.board.lagrangian.parameters])
    helped, tried = 1.0 * (~is_mass | is_mass.all()), np.ones(len(box))
    sequence, rows = qmc.Sobol(len(box), rng=rng), np.arange(width)
    unit, knob, tries = sequence.random(width), np.zeros(width, dtype=int), np.zeros(width)
    last_x, last_y = np.full((2, width), np.nan)
    while True:
        probes = game.probe(box.from_unit(unit))
        x, y = unit[rows, knob], probes.offset
        np.add.at(helped, knob[tries == 1], (np.abs(y - last_y) > 1)[tries == 1])
        np.add.at(tried, knob[tries == 1], 1)
        with np.errstate(all="ignore"):
            root = x - y * (x - last_x) / (y - last_y)
        odds = helped / tried
        knob = np.where(tries == 0, rng.choice(len(box), width, p=odds / odds.sum()), knob)
        last_x, last_y = unit[rows, knob], y
        trial = last_x + 0.1 * rng.choice([-1, 1], width)
        aim = np.where(tries == 0, trial, np.clip(root, x - 0.3, x + 0.3)).clip(0, 1)
        going = (np.abs(y) > 1) & (probes.shortfall_off_band < ROOT_HOPE) & (tries < ROOT_TRIES)
        going &= (np.abs(aim - last_x) > 0) & ((tries == 0) | (np.abs(root - 0.5) < 3))
        unit[rows, knob] = aim
        unit[~going] = sequence.random(width)[~going]
        tries = np.where(going, tries + 1, 0)
