"""Spreading the rows of a batch over one pool of threads."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numba

CORES: int = numba.config.NUMBA_DEFAULT_NUM_THREADS  # type: ignore[attr-defined]


def spread(
    compute: Callable[[slice], None], rows: int, threads: int | None, least: int, most: int
) -> None:
    """Call `compute` on slices of `least` to `most` rows. With no number, use every core."""
    threads = threads or CORES
    chunks = list(_chunks(rows, threads, least, most))
    alone = threads == 1 or len(chunks) == 1
    list((map if alone else _pool(threads, os.getpid()).map)(compute, chunks))


def _chunks(rows: int, threads: int, least: int, most: int) -> Iterator[slice]:
    """Yield slices that shrink towards the end, so that the threads finish together."""
    start = 0
    while start < rows:
        share = rows if threads == 1 else (rows - start) // (2 * threads)
        size = min(max(share, least), most)
        yield slice(start, start + size)
        start += size


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """Return the one pool of this size. A forked process needs its own: threads do not fork."""
    return ThreadPoolExecutor(threads, thread_name_prefix="engine")
