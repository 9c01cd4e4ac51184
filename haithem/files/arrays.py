"""Arrays and plain data in one safetensors file with a checksum. Reading it executes nothing."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from haithem.files.errors import InputError
from haithem.files.run_folder import digest

_KEY = "haithem"  # the only one: safetensors writes several in a changing order
_MISFITS = (SafetensorError, LookupError, TypeError, ValueError, RuntimeError, AttributeError)


def checksum(*arrays: np.ndarray) -> str:
    """Return a hash of the content of some arrays."""
    return digest([hashlib.sha256(np.ascontiguousarray(one).data).hexdigest() for one in arrays])


def packed(arrays: Mapping[str, np.ndarray], data: Any) -> bytes:
    """Return the file that holds some arrays, and data that JSON can write."""
    return save(dict(arrays), {_KEY: json.dumps([_seal(arrays, data), data])})


@contextmanager
def unpacked(path: Path, remedy: str) -> Iterator[tuple[dict[str, np.ndarray], Any]]:
    """Yield the arrays and the data of a file. An error in the block is put down to them."""
    if not path.is_file():
        raise InputError(f"{path}: no such file. {remedy}")
    try:
        with safe_open(path, "numpy") as file:
            seal, data = json.loads(file.metadata()[_KEY])
            arrays = file.get_tensors()
        if seal != _seal(arrays, data):
            raise ValueError("the checksum differs")
        yield arrays, data
    except InputError:
        raise
    except _MISFITS as error:
        raise InputError(f"{path}: damaged, cut short or of another kind. {remedy}") from error


def _seal(arrays: Mapping[str, np.ndarray], data: Any) -> str:
    return digest(data, {name: checksum(arrays[name]) for name in sorted(arrays)})
