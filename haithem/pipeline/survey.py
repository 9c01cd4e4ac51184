"""A survey: which Lagrangians it takes, and their searches on a cluster."""

import logging
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from haithem.cluster import Cluster, Failure
from haithem.experiments.settings import ExperimentSettings
from haithem.files.atomic import atomic_path
from haithem.files.errors import InputError
from haithem.files.run_folder import SEARCHES, RunFolder, digest
from haithem.pipeline.jobs import Outcome, SearchInputs, do_job, pose_job, read_outcome
from haithem.pipeline.run import Run, run_stages
from haithem.pipeline.settings import RunSettings
from haithem.render.terminal import progress
from haithem.render.text import counted
from haithem.theory.lagrangian import Lagrangian, load_lagrangian
from haithem.theory.sampler import all_lagrangians, sample_lagrangians

# The defaults of a survey, for each of its Lagrangians, where they are not those of `discover`.
DEFAULTS = {"probes": 180_000, "keep": 200}
LISTED = (1, 2)  # numbers of multiplets for which every theory is known, and sampled evenly

_log = logging.getLogger(__name__)


def choose_lagrangians(
    names: Sequence[str], multiplets: int | None, sample: int | None, seed: int
) -> list[Lagrangian]:
    """Return the named Lagrangians, and then all or a sample of those with so many multiplets.

    Asked for nothing, it returns all with one multiplet.
    """
    chosen = [load_lagrangian(name) for name in names]
    if sample and multiplets not in LISTED:
        drawn = sample_lagrangians(seed, [multiplets]) if multiplets else sample_lagrangians(seed)
        chosen += islice(drawn, sample)
    elif multiplets or not names:
        every = all_lagrangians(multiplets or 1)
        taken = np.random.default_rng(seed).permutation(len(every))[:sample]
        chosen += [every[index] for index in sorted(taken)]
    return chosen


def survey_settings(settings: RunSettings, lagrangians: Sequence[Lagrangian]) -> RunSettings:
    """Return the settings with a survey's own strategy, unless one was asked for.

    With one multiplet the network adds nothing to so long a search.
    """
    if "strategy" in settings.model_fields_set or any(len(one.fields) > 1 for one in lagrangians):
        return settings
    return settings.model_copy(update={"strategy": "guided"})


def run_survey(
    lagrangians: Sequence[Lagrangian], settings: RunSettings, output: Path, cluster: Cluster
) -> Run:
    """Search each Lagrangian on a cluster, and analyse them together."""
    return run_stages(lagrangians, settings, output, partial(_search_on, cluster))


def _search_on(
    cluster: Cluster, folder: RunFolder, lagrangians: Sequence[Lagrangian], inputs: SearchInputs
) -> tuple[Iterable[Outcome], dict[str, str]]:
    """Search the Lagrangians of which the folder has no file yet, and keep each as it arrives."""
    paths = {
        one.name: folder / SEARCHES / f"{digest(one.to_data())}.parquet" for one in lagrangians
    }
    # The largest go first, so that no worker is left with one at the end.
    waiting = sorted(lagrangians, key=lambda lagrangian: -len(lagrangian.operators))
    jobs = {one.name: pose_job(inputs, one) for one in waiting if not paths[one.name].exists()}
    if len(jobs) < len(paths):
        _log.info(
            "Keeping %s", counted(len(paths) - len(jobs), "finished search", "finished searches")
        )
    failures = {}
    if jobs:
        if cluster.address is None:
            _compile_kernels(inputs.experiments)
        title = f"Searching {counted(len(jobs), 'Lagrangian')} with {inputs.budget:,} probes each"
        with progress(title, len(jobs)) as advance, cluster.running(do_job, jobs) as results:
            for name, result in results:
                if isinstance(result, Failure):
                    failures[name] = result.message
                    _log.warning("The search of %s failed. %s", name, result.message)
                else:
                    with atomic_path(paths[name]) as draft:
                        draft.write_bytes(result)
                    _log.info("Searched %s", name)
                advance(1)
    if len(failures) == len(paths):
        raise InputError("The search of every Lagrangian failed. The warnings above say why.")
    failed = {name: failures[name] for name in paths if name in failures}
    return (read_outcome(path) for name, path in paths.items() if name not in failed), failed


def _compile_kernels(settings: ExperimentSettings) -> None:
    """Fill this machine's cache once and aloud, or every local worker would do so in silence."""
    from haithem.experiments.evaluator import Evaluator

    example = load_lagrangian("real_singlet")
    Evaluator(example, settings, threads=1)([[p.low for p in example.parameters]])
