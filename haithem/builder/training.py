"""Hybrid PPO (arXiv:1903.01344): a clipped ratio for each head, over the steps that used it."""

from collections import defaultdict
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from haithem.builder.actions import Arrays
from haithem.builder.environment import Workshop
from haithem.builder.policy import Policy, Tensors
from haithem.builder.record import Round
from haithem.builder.settings import AgentSettings
from haithem.files.arrays import packed, unpacked
from haithem.ppo import advantages, clipped_loss, explained_variance
from haithem.repeatable import limited_threads, seeded

CLIP = 0.2
VALUE_WEIGHT = 0.5
MOST_GRADIENT = 1.0


class _Experience(NamedTuple):
    """The steps of a round, one a row."""

    seen: Tensors
    actions: Tensors
    log_probs: torch.Tensor
    values: torch.Tensor
    advantages: torch.Tensor
    rewards: torch.Tensor


class Trainer:
    """An agent in a workshop. A seed fixes its path, on one thread."""

    def __init__(self, workshop: Workshop, settings: AgentSettings, seed: int) -> None:
        self.workshop, self.settings, self.seed = workshop, settings, seed
        with seeded(seed):
            self.policy = Policy(workshop.layout, settings.width, settings.layers, settings.edits)
        self._optimiser = torch.optim.Adam(
            self.policy.parameters(), settings.learning_rate, eps=1e-5, fused=True
        )
        self.rounds: list[Round] = []

    def train(self, after_round: Callable[[], bool | None]) -> None:
        """Play and learn until the budget is spent, or `after_round` returns true."""
        with limited_threads(1):
            if not self.workshop.observation:
                self.workshop.reset(seed=self.seed)
            while not (self.rounds and self.workshop.exhausted):
                self._round()
                if after_round():
                    break

    def checkpoint(self) -> bytes:
        """Return a file of all that is needed to carry on exactly."""
        tensors = {f"policy/{name}": value for name, value in self.policy.state_dict().items()}
        for index, moments in self._optimiser.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": value for name, value in moments.items()}
        state = {
            "rounds": [round_.model_dump() for round_ in self.rounds],
            "workshop": self.workshop.snapshot(),
        }
        return packed({name: value.numpy() for name, value in tensors.items()}, state)

    def restore(self, path: Path) -> None:
        """Carry on from a checkpoint."""
        with unpacked(path, "Delete it, and the run starts again.") as (arrays, state):
            groups: dict[str, Tensors] = defaultdict(dict)
            for key, array in arrays.items():
                group, name = key.split("/")
                groups[group][name] = torch.tensor(array)
            self.policy.load_state_dict(groups.pop("policy"))
            moments = {int(index): own for index, own in groups.items()}
            self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})
            self.rounds = [Round(**round_) for round_ in state["rounds"]]
            self.workshop.restore(state["workshop"])

    def record(self) -> dict[str, Any]:
        """Return the entries of a report that tell of the training."""
        return {
            "version": version("haithem"),
            "seed": self.seed,
            "evaluations": self.workshop.evaluations,
            "learning_curve": self.rounds,
        }

    def _round(self) -> None:
        entropy = np.random.SeedSequence([self.seed, len(self.rounds)])
        generator = torch.Generator().manual_seed(int(entropy.generate_state(1)[0]))
        experience = self._play(generator)
        workshop, steps = self.workshop, len(experience.rewards)
        learns = self.settings.epochs and steps > self.settings.batches and not workshop.exhausted
        self.rounds.append(
            Round(
                evaluations=workshop.evaluations,
                found=workshop.found,
                hits=workshop.hits,
                reward=experience.rewards.sum().item() / max(steps, 1),
                **(self._learn(experience, generator) if learns else {}),
            )
        )

    @torch.no_grad()
    def _play(self, generator: torch.Generator) -> _Experience:
        workshop, settings = self.workshop, self.settings
        seen, decisions, ended = [], [], [workshop.ended.copy()]
        rewards: list[np.ndarray] = []
        while True:
            seen.append(_tensors(workshop.observation))
            decisions.append(self.policy(seen[-1], generator))
            if len(rewards) == settings.steps or workshop.exhausted:
                break
            actions = {key: choice.numpy() for key, choice in decisions[-1].actions.items()}
            rewards.append(workshop.step(actions)[1])
            ended.append(workshop.ended.copy())
        # The last decision is not played: its value stands for the rest of each episode.
        values = torch.cat([decision.value for decision in decisions])
        paid = np.concatenate([*rewards, decisions[-1].value.numpy()])
        over, width = np.concatenate(ended), workshop.num_envs
        count = len(rewards) * width
        successors = np.full(len(paid), -1)
        successors[:count] = np.where(over[width:], -1, np.arange(count) + width)
        gains = advantages(paid, values.numpy(), successors, settings.discount, settings.smoothing)
        # The step after the end of an episode only begins the next.
        rows = torch.from_numpy(np.flatnonzero(~over[:count]))
        return _Experience(
            _rows(_joined(seen), rows),
            _rows(_joined([decision.actions for decision in decisions]), rows),
            torch.cat([decision.log_probs for decision in decisions])[rows],
            values[rows],
            torch.from_numpy(gains).float()[rows],
            torch.from_numpy(paid)[rows],
        )

    def _learn(self, played: _Experience, generator: torch.Generator) -> dict[str, float]:
        settings, healths = self.settings, []
        returns = played.values + played.advantages
        gains = (played.advantages - played.advantages.mean()) / (played.advantages.std() + 1e-8)
        for _ in range(settings.epochs):
            order = torch.randperm(len(gains), generator=generator)
            for rows in order.tensor_split(settings.batches):
                now = self.policy(_rows(played.seen, rows), _rows(played.actions, rows))
                losses, health = clipped_loss(
                    now.log_probs, played.log_probs[rows], gains[rows, None], now.taken, CLIP
                )
                losses = losses - settings.entropy_bonus * now.entropies * now.taken
                error = torch.nn.functional.huber_loss(now.value, returns[rows])
                self._optimiser.zero_grad()
                (losses.sum(1).mean() + VALUE_WEIGHT * error).backward()
                torch.nn.utils.clip_grad_norm_(
                    self.policy.parameters(), MOST_GRADIENT, foreach=True
                )
                self._optimiser.step()
                healths.append(torch.stack(health))
        figures = dict(zip(health._fields, torch.stack(healths).mean(0).tolist(), strict=True))
        explained = explained_variance(played.values, returns, torch.ones_like(returns))
        return figures | {"explained_variance": explained.item()}


def _tensors(arrays: Arrays) -> Tensors:
    return {key: torch.from_numpy(array) for key, array in arrays.items()}


def _joined(parts: list[Tensors]) -> Tensors:
    return {key: torch.cat([part[key] for part in parts]) for key in parts[0]}


def _rows(tensors: Tensors, rows: torch.Tensor) -> Tensors:
    return {key: tensor[rows] for key, tensor in tensors.items()}
