"""The network with its optimiser: steps of learning, in one process or several, and checkpoints."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save
from torch import distributed

from haithem.files.atomic import atomic_path
from haithem.llam.batches import Batch, Replay
from haithem.llam.losses import Figures
from haithem.llam.network import Network, to_bytes
from haithem.llam.settings import Stage

WARM_UP = 100  # steps
LAST_RATE = 0.1  # of the first
MOST_GRADIENT = 3.0


class Process(NamedTuple):
    """This one among those that `torchrun` started."""

    rank: int
    size: int  # how many there are
    device: torch.device

    def wait_for_all(self) -> None:
        if self.size > 1:
            distributed.barrier()

    def average(self, tensor: torch.Tensor) -> torch.Tensor:
        if self.size > 1:
            distributed.all_reduce(tensor)
        return tensor / self.size


@contextmanager
def this_process() -> Iterator[Process]:
    """Take a GPU if there is one, and join the other processes if there are any."""
    on_gpu, count = torch.cuda.is_available(), int(os.environ.get("WORLD_SIZE", 1))
    device = torch.device(f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if on_gpu else "cpu")
    if count == 1:
        yield Process(0, 1, device)
        return
    if on_gpu:
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if on_gpu else "gloo")
    try:
        yield Process(distributed.get_rank(), count, device)
    finally:
        distributed.destroy_process_group()


def in_pytorch(network: Network, device: torch.device) -> Network:
    """A copy that takes tensors."""
    weights = {name: torch.tensor(value, device=device) for name, value in network.weights.items()}
    return Network(network.size, weights)


class Learner:
    """Trains a network. Its whole state is the weights and the moments of the optimiser."""

    def __init__(self, network: Network, process: Process) -> None:
        self.network, self.process = in_pytorch(network, process.device), process
        self._parameters = [weight.requires_grad_() for weight in self.network.weights.values()]
        self.optimiser = torch.optim.AdamW(
            self._parameters, betas=(0.9, 0.98), weight_decay=0.05, fused=True
        )

    def learn(
        self,
        loss: Callable[[Network, Batch], Figures],
        replay: Replay,
        stage: Stage,
        round_: int,
        seed: tuple[int, ...],
    ) -> dict[str, float]:
        """Take the steps of a stage's round, counted from 0, and return their mean figures."""
        rank, count, device = self.process
        history = []
        for step in range(round_ * stage.steps, (round_ + 1) * stage.steps):
            total = stage.rounds * stage.steps
            rate = min((step + 1) / min(WARM_UP, total / 10), 1 - (1 - LAST_RATE) * step / total)
            self.optimiser.param_groups[0]["lr"] = stage.learning_rate * rate
            batch = replay.batch(stage.batch, (*seed, step), slice(rank, None, count), device)
            with torch.autocast(device.type, torch.bfloat16, enabled=stage.bfloat16):
                figures = loss(self.network, batch)
            self.optimiser.zero_grad()
            figures["loss"].backward()
            if count > 1:
                for parameter in self._parameters:
                    assert parameter.grad is not None
                    parameter.grad = self.process.average(parameter.grad)
            norm = torch.nn.utils.clip_grad_norm_(self._parameters, MOST_GRADIENT)
            if norm.isfinite():  # or else the step is skipped, and the log shows NaN
                self.optimiser.step()
            figures["gradient_norm"] = norm
            history.append(torch.stack([figure.detach().float() for figure in figures.values()]))
        means = self.process.average(torch.stack(history).mean(0)).tolist()
        summary = dict(zip(figures, means, strict=True))
        return summary | {"tokens": round(summary["tokens"] * stage.steps * count)}

    def weights(self) -> bytes:
        """The present weights, as they are shipped."""
        arrays = {name: value.numpy(force=True) for name, value in self.network.weights.items()}
        return to_bytes(Network(self.network.size, arrays))

    def save(self, path: Path) -> None:
        """Write a checkpoint, at full precision."""
        tensors = {f"network/{name}": value for name, value in self.network.weights.items()}
        for index, moments in self.optimiser.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": value for name, value in moments.items()}
        with atomic_path(path) as draft:
            draft.write_bytes(save(tensors))

    def restore(self, path: Path) -> None:
        """Carry on from a checkpoint."""
        groups: dict[str, dict[str, torch.Tensor]] = {}
        for key, value in load_file(path).items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = value.clone()
        for name, value in groups.pop("network").items():
            self.network.weights[name].detach().copy_(value)
        state = {int(index): moments for index, moments in groups.items()}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})
