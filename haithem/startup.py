"""Two costs of loading large libraries that a job can do without. Each takes up to a second."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Collections of the younger objects before one of all. That is one for each 1.5 million new
# objects, which is more than any of our jobs imports.
_BETWEEN_FULL_COLLECTIONS = 200


def collect_seldom() -> None:
    """Keep the garbage collector from walking through all that is imported, time and again."""
    young, middle, full = gc.get_threshold()
    gc.set_threshold(young, middle, max(full, _BETWEEN_FULL_COLLECTIONS))


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """The same for a block, in a process that is not ours."""
    before = gc.get_threshold()
    collect_seldom()
    changed = gc.get_threshold() != before  # if not, another thread's block will restore it
    try:
        yield
    finally:
        if changed:
            gc.set_threshold(*before)


def skip_numba_extensions() -> None:
    """Numba would import every installed one, such as Awkward's. Our kernels use none.

    Only for a process that is ours: a user's own kernels may need them.
    """
    from numba.core import entrypoints

    entrypoints._already_initialized = True


def with_kernels(command: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Return a command that skips Numba's extensions. Its help still needs no Numba."""

    @wraps(command)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        skip_numba_extensions()
        return command(*arguments, **options)

    return run
