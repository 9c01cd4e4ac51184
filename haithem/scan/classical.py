"""Textbook strategies, which see the box and the margins and know no physics."""

from collections import Counter

import numpy as np
from cmaes import CMA
from scipy.stats import qmc

from haithem.scan.box import Array
from haithem.scan.game import PROBES_PER_TURN, Game
from haithem.scan.probes import Probes

DE_POPULATION = 8
DE_CROSSOVER = 0.6
CMA_POPULATION = 64
CMA_STEP = 0.1  # the first step size, in the unit cube
PATIENCE = 8  # turns without progress before a restart
PROGRESS = 0.01  # the least gain in loss that counts as progress


def sobol(game: Game, rng: np.random.Generator) -> None:
    """Fill the box evenly with a scrambled Sobol sequence, whatever the probes find."""
    box = game.board.box
    sequence = qmc.Sobol(len(box), rng=rng)
    while True:
        game.probe(box.from_unit(sequence.random(PROBES_PER_TURN)[: game.rules.width]))


def differential_evolution(game: Game, rng: np.random.Generator) -> None:
    """DE/rand/1/bin (Storn and Price, doi:10.1023/A:1008202821328), greedy and with restarts.

    A turn's trials all descend from the best few probes, ranked with the novelty penalty.
    """
    box, width = game.board.box, game.rules.width
    judge = _Judge(game)
    while True:
        population, progress = judge.starting_points(rng), _Progress()
        while True:
            loss = judge.loss(population)
            if progress.stalled(loss.min()):
                break
            population = population[np.argsort(loss, kind="stable")[:DE_POPULATION]]
            parents = box.to_unit(population.values)
            order = rng.random((width, max(len(parents), 4))).argsort(axis=1) % len(parents)
            target, base, plus, minus = parents[order[:, :4].T]
            mutant = base + rng.uniform(0.4, 1.0, (width, 1)) * (plus - minus)
            crossed = rng.random(mutant.shape) < DE_CROSSOVER
            crossed[np.arange(width), rng.integers(len(box), size=width)] = True
            population = Probes.join([judge.probe(np.where(crossed, mutant, target)), population])


def cmaes(game: Game, rng: np.random.Generator) -> None:
    """CMA-ES (Hansen, arXiv:1604.00772) with the novelty penalty.

    Several populations share each turn. One that stalls starts again from the best unused point of
    the first turn.
    """
    judge = _Judge(game)
    first = judge.starting_points(rng)
    starts = game.board.box.to_unit(first.values)[np.argsort(judge.loss(first), kind="stable")]
    count = max(1, game.rules.width // CMA_POPULATION)
    size = game.rules.width // count
    unused = iter(starts)

    def restart() -> tuple[CMA, _Progress]:
        mean = next(unused, rng.random(starts.shape[1]))
        seed = int(rng.integers(2**32))
        return CMA(mean, CMA_STEP, seed=seed, population_size=size), _Progress()

    runs = [restart() for _ in range(count)]
    while True:
        asked = np.array([[optimiser.ask() for _ in range(size)] for optimiser, _ in runs])
        losses = judge.loss(judge.probe(np.concatenate(asked))).reshape(count, size)
        for index, (optimiser, progress) in enumerate(runs):
            optimiser.tell(list(zip(asked[index], losses[index], strict=True)))
            if progress.stalled(losses[index].min()) or optimiser.should_stop():
                runs[index] = restart()


class _Judge:
    """Plays points of the unit cube, and ranks probes with a penalty for crowded cells."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._hits: Counter[int] = Counter()
        self._hints = game.rules.aim.hints if game.rules.aim else None

    def probe(self, unit: Array) -> Probes:
        probes = self._game.probe(self._game.board.box.from_unit(unit))
        self._hits.update(probes.cell[probes.allowed].tolist())
        return probes

    def starting_points(self, rng: np.random.Generator) -> Probes:
        """The hints of an aimed game, once; otherwise a turn of uniform points."""
        hints, self._hints = self._hints, None
        return hints or self.probe(rng.random((self._game.rules.width, len(self._game.board.box))))

    def loss(self, probes: Probes) -> Array:
        """The shortfall of an excluded point; −1/(points in its cell) for an allowed one."""
        crowd = np.array([max(self._hits[cell], 1) for cell in probes.cell.tolist()])
        off_aim = self._game.off_aim(probes)
        return np.where(probes.allowed & (off_aim == 0), -1 / crowd, probes.shortfall + off_aim)


class _Progress:
    """Notices when a run has stopped lowering its loss and finding new cells."""

    def __init__(self) -> None:
        self._best = np.inf
        self._idle = 0

    def stalled(self, loss: float) -> bool:
        if loss < self._best - PROGRESS or loss == -1:
            self._best, self._idle = loss, 0
        else:
            self._idle += 1
        return self._idle >= PATIENCE
