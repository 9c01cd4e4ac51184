"""The settings of a training run."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from haithem.files.yaml import Entry
from haithem.scan.game import PROBES_PER_TURN
from haithem.theory.schema import MAX_MULTIPLETS

Size = Literal["tiny", "small", "medium"]
StageName = Literal["data", "pretraining", "ppo"]
Share = Annotated[float, Field(ge=0, le=1)]
Multiplets = Annotated[int, Field(ge=1, le=MAX_MULTIPLETS)]


class GameSettings(Entry):
    """The games of each round. Each is played on a newly sampled Lagrangian."""

    count: PositiveInt = 480
    # Each game's number of multiplets and of turns is drawn evenly from these.
    multiplets: Annotated[tuple[Multiplets, ...], Field(min_length=1)] = tuple(range(2, 11))
    turns: Annotated[tuple[Annotated[int, Field(ge=2, le=100)], ...], Field(min_length=1)] = (5, 10)
    width: int = Field(default=64, ge=8, le=PROBES_PER_TURN)  # probes a turn
    perturbed_share: Share = 0.25  # have other parameters or ranges; as many have other cuts
    teacher_share: Share = 0.15  # of the starts of a trained network come from the teacher


class Stage(Entry):
    """Rounds of learning. While one learns, the games for the next are played."""

    rounds: NonNegativeInt = 20
    steps: PositiveInt = 250  # of the optimiser, in a round
    batch: PositiveInt = 64  # turns of games in a step, among all processes
    learning_rate: PositiveFloat = 1e-3  # at the start; it falls to a tenth
    bfloat16: bool = False  # for the matrix products: faster on a GPU, and on a CPU that has it


class Pretraining(Stage):
    """Imitation of the points and steps that paid."""

    memory: PositiveInt = 10  # learn from the games of this many rounds


class Ppo(Stage):
    """Proximal policy optimisation on the latest games."""

    steps: PositiveInt = 100
    learning_rate: PositiveFloat = 1e-4
    clip: PositiveFloat = 0.2
    imitation: Share = 0.3  # the weight of pretraining's loss, which keeps the starts diverse


class TrainingSettings(Entry):
    """Everything that decides the weights."""

    size: Size = "small"
    seed: int = Field(default=0, ge=0, lt=2**32)
    games: GameSettings = GameSettings()
    pretraining: Pretraining = Pretraining()
    ppo: Ppo = Ppo()
