"""The operations that NumPy and PyTorch spell differently.

The network is written once for both. It plays on NumPy arrays, since importing PyTorch takes as
long as a short game, and it learns on PyTorch tensors.
"""

from importlib import import_module
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

Tensor: TypeAlias = Any
"""An array of either library."""

BARRED = -1e4  # the logit of what cannot be chosen
_NORM_FLOOR = 1e-5


def library(x: Tensor) -> ModuleType:
    """`numpy` or `torch`, for the functions that they share."""
    return np if isinstance(x, np.ndarray) else import_module("torch")


def floats(x: Tensor) -> Tensor:
    """At single precision."""
    return x.astype(np.float32, copy=False) if isinstance(x, np.ndarray) else x.float()


def batch_of_one(array: np.ndarray) -> np.ndarray:
    """The input of one board, as the network takes it."""
    return (floats(array) if array.dtype == float else array)[None]


def places(count: int, like: Tensor) -> Tensor:
    """0, 1, … count − 1, on the device of `like`."""
    return library(like).arange(count, device=like.device)


def only(allowed: Tensor) -> Tensor:
    """What to add to logits, so that nothing else is chosen."""
    return BARRED * floats(~allowed)


def join(parts: list[Tensor], axis: int = -1) -> Tensor:
    return library(parts[0]).concatenate(parts, axis=axis)


def pick(rows: Tensor, index: Tensor) -> Tensor:
    """rows[b, index[b, s]] for each board b."""
    return rows[places(len(rows), rows)[:, None], index]


def linear(weight: Tensor, bias: Tensor, x: Tensor) -> Tensor:
    if not isinstance(x, np.ndarray):
        return library(x).nn.functional.linear(x, weight, bias)
    product = x.reshape(-1, x.shape[-1]) @ weight.T
    product += bias
    return product.reshape(*x.shape[:-1], len(bias))


def layer_norm(weight: Tensor, bias: Tensor, x: Tensor) -> Tensor:
    if not isinstance(x, np.ndarray):
        return library(x).nn.functional.layer_norm(x, weight.shape, weight, bias, _NORM_FLOOR)
    x = x - x.mean(-1, keepdims=True)
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + _NORM_FLOOR) * weight + bias


def sigmoid(x: Tensor) -> Tensor:
    return 0.5 + 0.5 * np.tanh(0.5 * x) if isinstance(x, np.ndarray) else x.sigmoid()


def silu(x: Tensor) -> Tensor:
    """x sigmoid(x)"""
    if not isinstance(x, np.ndarray):
        return library(x).nn.functional.silu(x)
    half = 0.5 * x
    result = np.tanh(half)
    result += 1
    result *= half
    return result


def softmax(x: Tensor) -> Tensor:
    """Along the last axis."""
    if not isinstance(x, np.ndarray):
        return x.softmax(-1)
    odds = np.exp(x - x.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def log_softmax(x: Tensor) -> Tensor:
    """Along the last axis."""
    if not isinstance(x, np.ndarray):
        return x.float().log_softmax(-1)
    x = x - x.max(-1, keepdims=True)
    return x - np.log(np.exp(x).sum(-1, keepdims=True))
