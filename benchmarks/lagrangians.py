"""How long does a Lagrangian take to load?

python benchmarks/lagrangians.py
"""

import time
from itertools import islice

from haithem.theory.contractions import independent_contractions
from haithem.theory.lagrangian import parse_lagrangian
from haithem.theory.sampler import sample_lagrangians

SAMPLES = 30
# Equal triplets under one Z2 allow the most operators that the limit admits.
LARGEST = {3: "complex scalar", 10: "real scalar"}


def load_time(data: dict) -> float:
    """Return the CPU seconds from a file's content to mass matrices, with nothing cached."""
    independent_contractions.cache_clear()
    start = time.process_time()
    assert parse_lagrangian(data, "benchmark").mass_matrices
    return time.process_time() - start


def main() -> None:
    """Print CPU seconds."""
    for size, kind in LARGEST.items():
        sample = [model.to_data() for model in islice(sample_lagrangians(0, [size]), SAMPLES)]
        triplet = {"kind": kind, "su2": 3, "charges": {"Z2": 1}}
        triplets = {"symmetries": ["Z2"], "fields": {f"T{i}": triplet for i in range(size)}}
        print(
            f"{size} multiplets: slowest of {SAMPLES} sampled {max(map(load_time, sample)):.3f} s; "
            f"{kind} triplets {load_time(triplets):.3f} s"
        )


if __name__ == "__main__":
    main()
