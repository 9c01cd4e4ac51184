"""PyTorch that gives the same numbers each time, and is left as the caller had it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch
from threadpoolctl import threadpool_limits


@contextmanager
def limited_threads(count: int) -> Iterator[None]:
    """Hold PyTorch, BLAS and OpenMP to some threads. Another number changes the rounding."""
    with ExitStack() as stack:
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        stack.enter_context(threadpool_limits(count))
        torch.set_num_threads(count)
        yield


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed PyTorch's own generator, from which layers draw their first weights."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield
