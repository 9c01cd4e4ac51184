"""The bump hunt's calibration, reach and speed. Each command prints a Markdown table.

python benchmarks/hunt.py nulls
python benchmarks/hunt.py spectra
python benchmarks/hunt.py copies
python benchmarks/hunt.py dijet-nulls DIJETS
python benchmarks/hunt.py reach DIJETS RESONANCE
python benchmarks/hunt.py classifiers DATA.npy TEST.npy
python benchmarks/hunt.py scaling
"""

import logging
import time
import tracemalloc
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from hunt_toys import REPEATS, SPECTRA, TIES, background, oversampled
from scipy import stats
from threadpoolctl import threadpool_limits

import haithem
from haithem.collider.hunt.learners import blobs, network, trees
from haithem.collider.hunt.learners.sample import Training, to_levels
from haithem.collider.hunt.record import Report
from haithem.collider.roc import Roc

FOUR = ["m_light", "delta_m", "tau21_light", "tau21_heavy"]  # as in arXiv:2109.00546
TIED = ["delta_r", "pt_heavy", "delta_eta"]  # each depends on mjj, and the last two nearly fix it
SIGNAL_REGION = (3300, 3700)  # GeV

app = typer.Typer(add_completion=False)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    row(*names)
    row(*["---"] * len(names))


def hunt(table: pd.DataFrame, **options: object) -> Report:
    """Hunt in the first column, with all others as features."""
    return haithem.hunt(
        table, mass=table.columns[0], features=list(table)[1:], threads=1, **options
    )


def null_header() -> None:
    header("Samples", "Number", "Mean Z", "Spread", "Z > 2", "KS p", "Global > 2σ", "Most global")


def null_row(name: str, found: Iterable[Report]) -> None:
    """Describe the local significances. The KS test takes one window a sample, for independence."""
    reports = list(found)
    local = np.array([window.z_local for report in reports for window in report.windows])
    one_each = [r.windows[at % len(r.windows)].z_local for at, r in enumerate(reports)]
    overall = np.array([report.z_global for report in reports])
    figures = (local.mean(), local.std(), (local > 2).mean(), stats.kstest(one_each, "norm").pvalue)
    shown = map(format, figures, (".2f", ".2f", ".1%", ".2f"))
    row(name, len(reports), *shown, (overall > 2).sum(), f"{overall.max():.1f}")


@app.command()
def nulls(samples: int = 128, events: int = 20_000, first_seed: int = 0) -> None:
    """Independent made-up samples with no signal."""
    ties = list(TIES)
    seeds = range(first_seed, first_seed + samples)
    null_header()
    null_row("no tie", (hunt(background(events, seed)) for seed in seeds))
    tied = (background(events, seed + samples, tie=ties[seed % len(ties)]) for seed in seeds)
    null_row(f"{len(ties)} kinds of tie", map(hunt, tied))
    rotating = (hunt(background(events, seed), validation="rotating") for seed in seeds)
    null_row("no tie, rotating folds", rotating)


@app.command()
def spectra(first_seed: int = 1000) -> None:
    """Every spectrum with every tie, from small samples to large ones; and the published fit."""
    pairs = [(spectrum, tie) for spectrum in SPECTRA for tie in TIES]
    null_header()
    for place, (events, every) in enumerate([(2000, 1), (20_000, 3), (200_000, 9)]):
        seeds = enumerate(pairs[::every], first_seed + place * len(pairs))
        null_row(f"{events:,} events", (hunt(background(events, s, *pair)) for s, pair in seeds))
    for fit in ("smooth", "dijet"):
        tables = (background(10**6, first_seed, spectrum)[["m"]] for spectrum in SPECTRA)
        null_row(f"1,000,000 masses alone, {fit} fit", (hunt(table, fit=fit) for table in tables))


@app.command()
def copies(samples: int = 40, first_seed: int = 100) -> None:
    """Background with near-copies of events, of each kind in turn."""
    header("Jitter", "Features", "Samples", "Refused", "Others above 3σ", "Largest")
    kinds = list(REPEATS)
    for jitter in (1e-5, 1e-3, 1e-2):
        for features in (0, 1, 2, 4):
            z = []
            for seed in range(first_seed, first_seed + samples):
                table = oversampled(8000, seed, kinds[seed % len(kinds)], jitter)
                with suppress(haithem.InputError):
                    z.append(hunt(table.iloc[:, : 1 + features]).z_global)
            row(
                jitter,
                features,
                samples,
                samples - len(z),
                sum(one > 3 for one in z),
                f"{max(z):.1f}",
            )


@app.command()
def dijet_nulls(dijets: Path, samples: int = 100) -> None:
    """Disjoint parts of a simulated background, and the whole of it."""
    table = pd.read_parquet(dijets, columns=["mjj", *FOUR, *TIED])
    null_header()
    for name, columns in (("four features", FOUR), ("with ΔR, pT and Δη", FOUR + TIED)):
        chosen = table[["mjj", *columns]]
        null_row(name, (hunt(chosen[part::samples], seed=part) for part in range(samples)))
        null_row(f"{name}, {len(table):,} events", (hunt(chosen, seed=seed) for seed in range(1)))


@app.command()
def reach(dijets: Path, resonance: Path, strength: list[float] = (2.0,), runs: int = 5) -> None:
    """Add signals of some S/√B in the signal region, each run with its own events and seed."""
    qcd, signal = (pd.read_parquet(path, columns=["mjj", *FOUR]) for path in (dijets, resonance))
    inside = qcd.mjj.between(*SIGNAL_REGION).sum()
    share = signal.mjj.between(*SIGNAL_REGION).mean()
    print(f"{len(qcd):,} dijets, {inside:,} in the signal region, as are {share:.0%} of signals\n")
    header("S/√B", "Signal events", "Local Z at 3.5 TeV", "Median", "Median global", "CPU-s a run")
    for ratio in strength:
        count = round(ratio * np.sqrt(inside) / share)
        assert runs * count <= len(signal), "too few signal events for each run to have its own"
        start = time.process_time()
        parts = (signal[run * count : (run + 1) * count] for run in range(runs))
        reports = [hunt(pd.concat([qcd, part]), seed=run) for run, part in enumerate(parts)]
        seconds = (time.process_time() - start) / runs
        local = [max(w.z_local for w in r.windows if w.low < 3500 < w.high) for r in reports]
        medians = np.median(local), np.median([report.z_global for report in reports]), seconds
        row(ratio, count, ", ".join(f"{z:.1f}" for z in local), *(f"{x:.1f}" for x in medians))


@app.command()
def classifiers(
    data: Path, test: Path, names: list[str] = ("blobs", "trees"), runs: int = 5
) -> None:
    """ε_S/√ε_B at ε_B = 1e-3 on the LHC Olympics signal region, which has no sidebands.

    Half its background stands in for them, and the other half gets signal for the same S/√B. Labels
    build the sample and score the result; no classifier sees them. The arrays' columns are mjj,
    the four features and the label.
    """
    known, held_out = np.load(data), np.load(test)
    ordered = np.sort(known[:, 1:5], axis=0).T
    learners = {
        "blobs": lambda sample, _: blobs.train(sample),
        "trees": lambda sample, rng: trees.train(sample, rng, lambda: None, trainings=20),
        "network": lambda sample, rng: network.train(
            sample, rng, lambda: None, trainings=1, patience=300
        ),
    }

    def levels(events: np.ndarray) -> np.ndarray:
        ranks = [np.searchsorted(*pair) for pair in zip(ordered, events[:, 1:5].T, strict=True)]
        return to_levels(np.array(ranks) / len(known))

    qcd, signal = (known[known[:, 5] == label] for label in (0, 1))
    blobs.train(Training(levels(qcd[:2]), np.array([1, -1], np.float32)))  # compiles
    header("Classifier", "S/√B", "Improvement", "Median", "CPU-s a training")
    for name in names:
        for weaker in (1, 2) if name != "network" else (1,):  # it is too slow for both
            found, seconds = [], 0.0
            for run in range(runs):
                rng = np.random.default_rng(run)
                added = rng.permutation(signal)[: round(len(signal) / np.sqrt(2) / weaker)]
                events = np.concatenate([added, rng.permutation(qcd)])
                window = len(events) - len(qcd) // 2
                weights = np.where(np.arange(len(events)) < window, 1, -window / (len(qcd) // 2))
                seconds -= time.process_time()
                score = learners[name](Training(levels(events), weights.astype(np.float32)), rng)
                seconds += time.process_time()
                scores = [score(levels(held_out[held_out[:, 5] == label])) for label in (1, 0)]
                found.append(Roc.of(*scores).improvement(1e-3).value)
            ratio = f"{len(added) / np.sqrt(len(qcd) / 2):.1f}"
            each = ", ".join(f"{value:.1f}" for value in found)
            row(name, ratio, each, f"{np.median(found):.1f}", f"{seconds / runs:.3g}")


@app.command()
def scaling() -> None:
    """Time and memory against the number of events, in 20 bins."""
    hunt(background(2000, 0))  # compiles
    header("Events", "CPU-s", "Peak MB")
    for events in (10_000, 100_000, 1_000_000):
        table = background(events, 0)
        start = time.process_time()
        hunt(table, bins=20)
        seconds = time.process_time() - start
        tracemalloc.start()
        hunt(table, bins=20)
        row(f"{events:,}", f"{seconds:.2f}", f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f}")
        tracemalloc.stop()


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    with threadpool_limits(1):
        app()
