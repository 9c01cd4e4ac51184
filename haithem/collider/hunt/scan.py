"""The scan over all windows, which resumes, and is repeated without a feature that misleads it."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from haithem.collider.hunt.binning import WINDOW
from haithem.collider.hunt.events import Spectrum
from haithem.collider.hunt.learners.sample import LEVELS, Learner, level_quantiles
from haithem.collider.hunt.settings import Settings
from haithem.collider.hunt.tested import Tested
from haithem.collider.hunt.ties import find_ties
from haithem.collider.hunt.windows import WindowTests
from haithem.files.result_folder import ResultFolder
from haithem.files.run_folder import digest
from haithem.render.terminal import progress
from haithem.threads import CORES

WINDOWS = "windows"
KEPT_AFTER = 5.0  # seconds; a shorter scan is quicker done again
SUSPECT, SUSPECT_NEARBY = 3.0, 1.5  # significances: see `_ridge`


class Scan(NamedTuple):
    """All windows, and for each feature that was left out, those that share its tie."""

    tested: list[Tested]
    left_out: dict[int, tuple[int, ...]]


def scan(
    spectrum: Spectrum, settings: Settings, threads: int | None, folder: ResultFolder | None
) -> Scan:
    """Test every window, with the features that are not tied to the mass."""
    every = range(len(spectrum.features))
    ties = find_ties(spectrum.levels(every), spectrum.steps, spectrum.binning)
    left_out = {tie.features[-1]: tie.features[:-1] for tie in ties}
    learner = _learner(settings)
    while True:
        features = [at for at in every if at not in left_out]
        tests = WindowTests(spectrum, features, spectrum.levels(features), settings, learner)
        tested = _test_all(tests, threads or CORES, folder)
        if (ridge := _ridge(tested)) is None:
            return Scan(tested, left_out)
        left_out[features[_most_selective(tests.levels, ridge)]] = ()


def _test_all(tests: WindowTests, threads: int, folder: ResultFolder | None) -> list[Tested]:
    """Take windows from the folder or test them, and in a long scan keep each as it finishes."""
    windows = tests.spectrum.windows
    files = {w: f"{WINDOWS}/{w.start}-{digest(tests.features)}.safetensors" for w in windows}
    tested = {
        window: Tested.load(folder / name)
        for window, name in files.items()
        if folder and (folder / name).exists()
    }
    lacking, unkept, began = [w for w in windows if w not in tested], [], time.monotonic()
    with threadpool_limits(1), progress("Scanning windows", len(windows)) as advance:
        advance(len(tested))
        pool = ThreadPoolExecutor(threads, initializer=lambda: threadpool_limits(1))
        try:
            for done in as_completed([pool.submit(tests.of, window) for window in lacking]):
                unkept.append(window := done.result().window)
                tested[window] = done.result()
                while unkept and folder and time.monotonic() >= began + KEPT_AFTER:
                    window = unkept.pop()
                    folder.keep(files[window], tested[window].to_bytes())
                advance(1)
        finally:  # Ctrl-C reaches this thread alone, and a network may train for hours
            tests.stop.set()
            pool.shutdown(cancel_futures=True)
    return [tested[window] for window in windows]


def _ridge(tested: Sequence[Tested]) -> Tested | None:
    """Return a window whose excess goes on in the windows beside it, as no resonance's does."""
    learnt = [one for one in tested if not np.isnan(one.z_after_cuts)]
    top = max(learnt, key=lambda one: one.z_after_cuts, default=None)
    if top is None or top.z_after_cuts < SUSPECT:
        return None
    beside = [
        one.z_after_cuts
        for one in learnt
        if WINDOW <= abs(one.window.start - top.window.start) < 2 * WINDOW
    ]
    return top if beside and np.median(beside) > SUSPECT_NEARBY else None


def _most_selective(levels: np.ndarray, tested: Tested) -> int:
    """Return the feature in which the events of the best cut differ most from all others."""
    cut = max(tested.selections[1:], key=lambda selection: selection.fit.z)
    chosen = levels[:, tested.scored[tested.kept_at <= cut.fraction]]
    below = np.array([np.bincount(row, minlength=LEVELS).cumsum() / len(row) for row in chosen])
    distances = below - level_quantiles()
    return int(np.ptp(distances, axis=1).argmax())  # Kuiper's statistic


def _learner(settings: Settings) -> Learner:
    if settings.classifier == "network":
        from haithem.collider.hunt.learners import network

        return partial(network.train, trainings=settings.trainings, patience=settings.patience)
    if settings.classifier == "trees":
        from haithem.collider.hunt.learners import trees

        return partial(trees.train, trainings=settings.trainings)
    from haithem.collider.hunt.learners import blobs

    return lambda sample, *_: blobs.train(sample)
