"""Which weights play: the shipped ones, or those that `HAITHEM_WEIGHTS` names."""

import os
from hashlib import sha256
from pathlib import Path

SHIPPED = Path(__file__).with_name("small.safetensors")


def weights_file() -> Path:
    """The file that the strategy `llam` reads."""
    return Path(os.environ.get("HAITHEM_WEIGHTS") or SHIPPED)


def own_weights() -> str | None:
    """A hash of the user's own weights, by which a run folder and a worker tell them apart."""
    path = weights_file()
    return None if path == SHIPPED else sha256(path.read_bytes()).hexdigest()[:16]
