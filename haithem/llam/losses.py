"""What pretraining and PPO minimise. Each loss is a mean over examples, so batches may be split."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from haithem import ppo
from haithem.llam import betas
from haithem.llam.archive import (
    ALLOWED,
    MECHANISM,
    MOST_REWARD,
    SHORTFALL,
    SHORTFALL_OFF_BAND,
    SIGNAL_SPANS,
    SIGNALS,
)
from haithem.llam.batches import Batch
from haithem.llam.experience import usual_error
from haithem.llam.network import BoardTensors, Network, Parents
from haithem.llam.player import UNCHOSEN
from haithem.llam.settings import Ppo
from haithem.llam.space import Group
from haithem.llam.steps import stride_count

Figures = dict[str, Tensor]

_PREDICTIONS = "slopes", "worth", "forecast"
_COORDINATES = 8  # a start's log density counts as so many decisions; so do its free parameters


class _Reading:
    """A network's view of a batch."""

    def __init__(self, network: Network, batch: Batch) -> None:
        self.network, self.batch = network, batch
        self.board = network.encode(BoardTensors(*(batch[name] for name in BoardTensors._fields)))
        history = (batch[name] for name in ("history", "history_lead", "seen", "turns_left"))
        self.state = network.state(self.board, *history)
        parents = Parents(*(batch[name] for name in Parents._fields))
        self.directions = network.directions(self.board, self.state, parents)

    def start_log_probs(self, which: str) -> Tensor:
        lead, unit = self.batch[f"{which}_lead"], self.batch[f"{which}_unit"]
        log_probs = self.network.start_log_probs(self.board, self.state, lead, unit)
        return torch.where(self.board.coordinate[:, None], log_probs, 0)

    def step_log_probs(self) -> "_Decisions":
        """The choice of a parent, and the move, its size and the knob: (B, M, 4)."""
        batch, network = self.batch, self.network
        pool = batch["pool_outcome"], batch["pool_standing"], batch["offered"]
        choice = network.choice_logits(self.state, *pool).float().log_softmax(-1)
        mixture, knob_logits = network.after_move(self.directions, batch["move"])
        moved = batch["stepped"] & ~batch["followed"]
        decisions = (
            (choice.gather(1, batch["choice"].clamp(min=0)), batch["choice"] != UNCHOSEN),
            (betas.log_chance(self.directions.move_logits, batch["move"]), moved),
            (betas.log_density(mixture, batch["size"]), batch["move"] > Group.WANDER),
            (betas.log_chance(knob_logits, batch["knob"]), batch["knob_chosen"]),
        )
        log_probs, taken = (torch.stack(column, dim=-1) for column in zip(*decisions, strict=True))
        return _Decisions(torch.where(taken, log_probs, 0), taken)

    def imitation(self) -> Figures:
        """The log-likelihood of the points that the game went on to find."""
        board = self.board
        crowd = (board.free.sum(1, keepdim=True) / _COORDINATES).clamp(min=1)
        log_probs = self.start_log_probs("target").mean(1) / torch.where(board.free, crowd, 1)
        loss = -(log_probs.sum(1) * self.batch["target_weight"]).mean() / _COORDINATES * 4
        return {"starts": loss, "tokens": board.coordinate.sum() * self.batch["move"].shape[1]}

    def predictions(self) -> Figures:
        """The errors in how Ω answered each step, and in the returns of secant steps."""
        batch, slopes = self.batch, self.directions.slopes
        length = stride_count(batch["size"]) * (batch["move"] > Group.WANDER)
        along_move, along_knob = (
            slopes.gather(-1, batch[name][..., None])[..., 0] for name in ("move", "knob")
        )
        measured = batch["stepped"] & batch["change"].isfinite() & (batch["move"] != Group.WANDER)
        change = torch.where(measured, batch["change"], 0)
        error = length * along_move + batch["correction"] * along_knob - change
        error = error / usual_error(length, batch["correction"])
        logits = self.network.follow_logits(self.state, batch["outcome"], batch["standing"]).float()
        returns = (batch["returns"] / MOST_REWARD).clamp(max=1)
        surprise = functional.binary_cross_entropy_with_logits(logits, returns, reduction="none")
        explained = ppo.explained_variance(logits.detach().sigmoid(), returns, batch["followed"])
        return {
            "slopes": 3 * ((error**2 + 1).sqrt().log() * measured).mean(),
            "worth": 4 * (surprise * batch["followed"]).mean(),
            "explained_variance": explained.clamp(min=-1),  # a barren batch has no variance
            "forecast": self._forecast_error(length),
        }

    def _forecast_error(self, length: Tensor) -> Tensor:
        """Signals and mechanism count only as far as a step came near to being allowed."""
        batch, surprise = self.batch, functional.binary_cross_entropy_with_logits
        parent, reached = batch["outcome"], batch["reached"]
        steps = batch["move"], length, batch["knob"], batch["correction"]
        forecast = self.network.forecast(self.directions.hidden, *steps)
        nearness = (-3 * reached[..., SHORTFALL] - 5 * reached[..., SHORTFALL_OFF_BAND]).exp()
        worth = torch.maximum(reached[..., ALLOWED], nearness / 2)
        switched = (reached != parent)[..., MECHANISM].any(-1).float()
        change = (reached - parent)[..., SIGNALS] * parent.new_tensor(SIGNAL_SPANS)
        error = (change - forecast.change).abs() / forecast.spread
        landing = (error + 2 * functional.softplus(-error) + forecast.spread.log()).sum(-1) / 2
        landing += surprise(forecast.other_mechanism, switched, reduction="none")
        total = 3 * surprise(forecast.worth, worth, reduction="none") + nearness * landing
        return (total * batch["stepped"]).mean()


class _Decisions(NamedTuple):
    log_probs: Tensor
    taken: Tensor


def pretraining_loss(network: Network, batch: Batch) -> Figures:
    """Imitate good points, and steps in proportion to their return (reward-weighted regression)."""
    reading = _Reading(network, batch)
    figures = reading.imitation() | reading.predictions()
    figures["steps"] = -(reading.step_log_probs().log_probs.sum(-1) * batch["share"]).mean() / 2
    return figures | {"loss": _total(figures, "starts", "steps", *_PREDICTIONS)}


def ppo_loss(network: Network, batch: Batch, actor: Network, settings: Ppo) -> Figures:
    """PPO against the `actor` that played, with each coordinate of a start as one decision."""

    def decisions(reading: _Reading) -> _Decisions:
        steps, drawn = reading.step_log_probs(), reading.start_log_probs("drawn")
        taken = batch["drawn"][..., None] & reading.board.coordinate[:, None]
        return _Decisions(torch.cat([steps[0], drawn], -1), torch.cat([steps[1], taken], -1))

    with torch.no_grad():
        old = decisions(_Reading(actor, batch))
    reading = _Reading(network, batch)
    new, advantage = decisions(reading), batch["advantage"][..., None]
    loss, health = ppo.clipped_loss(
        new.log_probs, old.log_probs, advantage, new.taken, settings.clip
    )
    figures = reading.imitation() | reading.predictions() | health._asdict()
    figures["policy"] = loss.sum(-1).mean()
    total = _total(figures, "policy", *_PREDICTIONS) + settings.imitation * figures["starts"]
    return figures | {"loss": total}


def _total(figures: Figures, *names: str) -> Tensor:
    return torch.stack([figures[name] for name in names]).sum()
