"""Do searches with different seeds find the same regions?

python benchmarks/search_seeds.py inert_doublet benchmarks/search_lagrangians/default_doublet.yaml
"""

import time
from itertools import combinations, permutations

import typer

from haithem.pipeline.jobs import search_one
from haithem.pipeline.searching import search_inputs
from haithem.pipeline.settings import load_settings
from haithem.scan.scores import runs_agree, unmatched
from haithem.scan.search import FULL_PROBES
from haithem.theory.lagrangian import load_lagrangian


def main(
    lagrangians: list[str], seeds: int = 5, first_seed: int = 0, probes: int = FULL_PROBES
) -> None:
    """Print each seed's regions, and how many pairs of seeds agree."""
    for name in lagrangians:
        lagrangian = load_lagrangian(name)
        runs = []
        for seed in range(first_seed, first_seed + seeds):
            cpu, wall = time.process_time(), time.perf_counter()
            settings = load_settings(seed=seed, probes=probes)
            inputs = search_inputs([lagrangian], settings, one_game=False)
            summary = search_one(lagrangian, inputs, threads=None, advance=None).record
            print(
                f"{name}, seed {seed}: {summary.allowed} of {summary.probes} probes allowed, "
                f"{summary.coverage} cells, {time.process_time() - cpu:.1f} s of CPU, "
                f"{time.perf_counter() - wall:.1f} s"
            )
            for region in summary.regions:
                low, high = region.ranges["m_dm"]
                print(
                    f"  {region.mechanism:18}{low:10.5g} to {high:<10.5g}{region.points:6} points"
                    f"{region.cells:5} cells  {region.relics}",
                    flush=True,
                )
            runs.append(summary.regions)
        pairs = [runs_agree(*pair) for pair in combinations(runs, 2)]
        matched = [not unmatched([one], b) for a, b in permutations(runs, 2) for one in a]
        print(
            f"{name}: {sum(pairs)} of {len(pairs)} pairs of seeds agree; another seed has a "
            f"seed's region in {sum(matched)} of {len(matched)} cases\n"
        )


if __name__ == "__main__":
    typer.run(main)
