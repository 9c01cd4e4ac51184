"""The ways in which training and the ablations play differently."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from haithem.experiments.experiment import Experiment
from haithem.scan.box import Array
from haithem.scan.chart import Chart

Prior = Callable[[Chart, int, np.random.Generator], tuple[Array, Array]]


@dataclass(frozen=True)
class Manner:
    """How to play. Training explores, and ablations withhold an input or a part."""

    teacher: Prior | None = None
    teacher_share: float = 0.0  # of the fresh starts
    projections: Sequence[Experiment] = ()  # a region that one of these would see earns more
    follow_noise: float = 0.0
    in_team: bool = True  # with `guided` and descents
    tempers: bool = True  # the couplings of its starts
    adapts: bool = True  # corrects the network by its `Experience`
    adapts_moves: bool = True  # PPO needs moves that are drawn from the network alone,
    foresees: bool = True  # and not selected by their forecast
    sees_history: bool = True
    sees_lagrangian: bool = True
