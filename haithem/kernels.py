"""Decorators that compile numerical kernels with Numba.

Numba's own cache checks only a kernel's file, so a cached caller would keep the old code of an
edited callee. Ours lives in the user's cache folder, under a hash of the kernel's whole folder.
"""

import hashlib
import inspect
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar

import numba
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

_log = logging.getLogger(__name__)
_numba: Any = numba  # its stubs lack the options used here
_PACKAGE = Path(__file__).parent
_SHARED_SOURCES = (Path(__file__), _PACKAGE / "theory" / "standard_model.py")
_INNER = {
    "error_model": "numpy",
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}


@cache
def _cache_folder(source_folder: Path) -> Path:
    """Return where the compiled kernels of a folder are kept."""
    digest = hashlib.sha256()
    for path in (*sorted(source_folder.glob("*.py")), *_SHARED_SOURCES):
        digest.update(path.read_bytes())
    return user_cache_path("haithem") / f"{source_folder.name}-{digest.hexdigest()[:16]}"


@cache
def _can_keep() -> bool:
    """Whether the cache can be written. If not, Numba would use its own unsafe one, or fail."""
    folder = user_cache_path("haithem")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        _log.warning(
            "%s: %s, so every run compiles anew, for a minute or two. Set XDG_CACHE_HOME to a "
            "folder of yours.",
            folder,
            error.strerror,
        )
        return False
    return True


def kernel(function: Function) -> Function:
    """Compile a serial, cached kernel that Python calls. It releases the interpreter lock."""
    users_folder = _numba.config.CACHE_DIR
    _numba.config.CACHE_DIR = str(_cache_folder(Path(inspect.getfile(function)).parent))
    try:
        return _numba.njit(cache=_can_keep(), nogil=True, error_model="numpy")(function)
    finally:
        _numba.config.CACHE_DIR = users_folder


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call. It counts no references, so cannot allocate."""
    return _numba.njit(fastmath=False, **_INNER)(function)


def algebra(function: Function) -> Function:
    """Compile a subroutine of plain arithmetic on finite numbers, where x × 0 may be dropped."""
    return _numba.njit(fastmath={"nnan", "nsz", "contract"}, **_INNER)(function)


def reduction(function: Function) -> Function:
    """Compile a subroutine whose sums may be reordered, so that they use vector instructions."""
    return _numba.njit(fastmath={"reassoc", "nsz", "contract"}, **_INNER)(function)
