"""Batches of turns from recorded games."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from haithem.llam.games import Record
from haithem.llam.tokens import without_lagrangian
from haithem.scan.box import reflect

Batch = dict[str, Tensor]

FIRST_TURNS = 0.15  # the share of examples that are a game's first turn, beyond their own
# Shares of examples that lack an input, so that the network can be measured without it.
NO_HISTORY = 0.08
NO_LAGRANGIAN = 0.04
_NEIGHBOURS = 0.06  # a batch takes its games from this share of all, by their number of tokens

_OF_TURN = (
    *("standing", "move", "size", "knob", "knob_chosen", "correction", "choice", "stepped"),
    *("followed", "drawn", "drawn_lead", "drawn_unit", "pool_standing", "offered", "turns_left"),
    *("returns", "share", "advantage"),
)


class Replay:
    """Recorded games to learn from."""

    def __init__(self, records: Sequence[Record], withhold: bool) -> None:
        self._records = sorted(records, key=lambda record: len(record["features"]))
        self._withhold = withhold
        # About half of all sampled theories are excluded outright, and teach little.
        odds = [len(one["merit"]) * float(one["promise"][0]) ** 0.25 for one in self._records]
        self._cumulative = np.cumsum(np.maximum(odds, 0.01))

    def batch(self, size: int, seed: Sequence[int], own: slice, device: torch.device) -> Batch:
        """Some examples of a batch. Each is the same whichever process asks for it."""
        rng = np.random.default_rng(seed)
        places = rng.random() + _NEIGHBOURS * (rng.random(size) - 0.5)
        games = self._cumulative.searchsorted(reflect(places) * self._cumulative[-1])
        chances = rng.random((size, 4 + self._records[0]["merit"].shape[1]))
        examples = [
            self._example(self._records[game], luck)
            for game, luck in zip(games[own], chances[own], strict=True)
        ]
        return {name: _stack([one[name] for one in examples], device) for name in examples[0]}

    def _example(self, record: Record, luck: np.ndarray) -> Record:
        turns, width = record["merit"].shape
        turn = 0 if luck[0] < FIRST_TURNS else int(luck[1] * turns)
        example = {name: record[name][turn] for name in _OF_TURN}
        example |= {name: record[name] for name in ("features", "legs", "sectors")}
        if self._withhold and luck[2] < NO_LAGRANGIAN:
            example["features"] = without_lagrangian(record["features"])
            example["legs"] = example["sectors"] = np.zeros_like(record["legs"])

        flat = {
            name: record[name].reshape(turns * width, *record[name].shape[2:])
            for name in ("lead", "relic", "unit", "outcome", "miss")
        }
        seen = 0 if self._withhold and luck[3] < NO_HISTORY else turn * width
        example["history"], example["history_lead"] = flat["outcome"][:seen], flat["lead"][:seen]
        example["seen"] = np.ones(seen, dtype=bool)
        example |= {name: column[record["parent"][turn]] for name, column in flat.items()}
        example["change"] = record["miss"][turn] - example.pop("miss")
        example["reached"] = record["outcome"][turn]
        example["pool_outcome"] = flat["outcome"][record["pool"][turn]]

        # The points to imitate are those that the game had yet to find.
        merit = record["merit"][turn:].astype(float).cumsum()
        targets = turn * width + merit.searchsorted(luck[4:] * merit[-1])
        example["target_lead"], example["target_unit"] = (
            flat["lead"][targets],
            flat["unit"][targets],
        )
        example["target_weight"] = np.float16(record["promise"][0] * min(merit[-1] / 6, 1) ** 0.5)
        return example


def _stack(parts: Sequence[np.ndarray], device: torch.device) -> Tensor:
    """Stack arrays, padded with zeros to the largest."""
    shapes = {part.shape for part in parts}
    if len(shapes) == 1:
        whole = np.array(parts)
    else:
        whole = np.zeros((len(parts), *map(max, zip(*shapes, strict=True))), dtype=parts[0].dtype)
        for place, part in zip(whole, parts, strict=True):
            place[tuple(map(slice, part.shape))] = part
    tensor = torch.from_numpy(whole).to(device, non_blocking=True)
    if tensor.dtype == torch.bool:
        return tensor
    return tensor.float() if tensor.is_floating_point() else tensor.long()
