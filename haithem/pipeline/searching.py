"""The first stage of a run: search each Lagrangian, and keep the probes."""

import logging
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version
from typing import NamedTuple

import pandas as pd

from haithem.experiments.library import load_limits
from haithem.files.atomic import atomic_path
from haithem.files.errors import InputError
from haithem.files.run_folder import POINTS, SEARCH, SEARCH_INPUTS, SEARCHES, RunFolder, digest
from haithem.files.yaml import Entry, quoted
from haithem.llam.weights import own_weights
from haithem.pipeline.jobs import Outcome, SearchInputs, search_one
from haithem.pipeline.settings import RunSettings, check_threads
from haithem.render.terminal import progress
from haithem.render.text import listed
from haithem.report.searches import LagrangianSearch
from haithem.theory.lagrangian import Lagrangian
from haithem.tree.pool import join_searches

STAGE = "search"
ADDED_COLUMNS = ("turn", "game", "half", "region", "weight", "lagrangian")

_log = logging.getLogger(__name__)


class Searched(Entry):
    """What the search of each Lagrangian found, and the version of the program that found it."""

    version: str
    searches: tuple[LagrangianSearch, ...]
    failed: dict[str, str]  # by name, why a Lagrangian of a survey has no search


class FinishedSearch(NamedTuple):
    """A search as a run folder holds it."""

    inputs: SearchInputs
    found: Searched
    probes: pd.DataFrame


Searcher = Callable[
    [RunFolder, Sequence[Lagrangian], SearchInputs], tuple[Iterable[Outcome], dict[str, str]]
]
"""Searches some Lagrangians, and returns the outcomes in their order and `Searched.failed`."""


def in_this_process(threads: int | None) -> Searcher:
    """Return the searcher that takes one Lagrangian after another, each on `threads` threads."""
    check_threads(threads)

    def search(lagrangian: Lagrangian, inputs: SearchInputs) -> Outcome:
        title = f"Searching {lagrangian.name} with {inputs.budget:,} probes"
        with progress(title, inputs.budget) as advance:
            return search_one(lagrangian, inputs, threads, advance)

    return lambda _, lagrangians, inputs: ([search(one, inputs) for one in lagrangians], {})


def search_inputs(
    lagrangians: Sequence[Lagrangian], settings: RunSettings, *, one_game: bool
) -> SearchInputs:
    """Resolve what a search depends on."""
    for name, times in Counter(lagrangian.name for lagrangian in lagrangians).items():
        if times > 1:
            raise InputError(f"Two Lagrangians are called {quoted(name)}. Give one another `name`.")
    for lagrangian in lagrangians:
        if not lagrangian.parameters:
            raise InputError(f"{lagrangian.name}: it has no parameter to search. Free one.")
        for name in (p.name for p in lagrangian.parameters if p.name in ADDED_COLUMNS):
            raise InputError(
                f"{lagrangian.name}: the parameter {name} has the name of a column. Rename it."
            )
    return SearchInputs(
        lagrangians=tuple(lagrangian.to_data() for lagrangian in lagrangians),
        seed=settings.seed,
        strategy=settings.strategy,
        weights=own_weights() if settings.strategy == "llam" else None,
        probes=None if one_game else settings.probes,
        turns=settings.turns if one_game else None,
        keep=settings.keep,
        rounded=settings.rounded,
        experiments=settings.experiments,
        limits=load_limits(settings.experiments),
    )


def ensure_searched(
    folder: RunFolder, lagrangians: Sequence[Lagrangian], inputs: SearchInputs, searcher: Searcher
) -> None:
    """Search, unless the folder holds this search already. Refuse a folder that holds another."""
    if folder.finished(STAGE, digest(inputs)) and not folder.read(SEARCH, Searched).failed:
        _log.info("Keeping the finished search in %s", folder.path)
        return
    _refuse_another_run(folder, inputs)
    folder.write(SEARCH_INPUTS, inputs)
    outcomes, failed = searcher(folder, lagrangians, inputs)
    searched = [lagrangian for lagrangian in lagrangians if lagrangian.name not in failed]
    searches, probes = join_searches(searched, outcomes)
    with atomic_path(folder / POINTS) as draft:
        floats = dict.fromkeys(probes.select_dtypes(float), "BYTE_STREAM_SPLIT")
        probes.to_parquet(
            draft, index=False, use_dictionary=False, column_encoding=floats, compression="zstd"
        )
    folder.write(SEARCH, Searched(version=version("haithem"), searches=searches, failed=failed))
    folder.finish(STAGE, digest(inputs), SEARCH_INPUTS, POINTS, SEARCH)
    if not failed and (folder / SEARCHES).exists():
        shutil.rmtree(folder / SEARCHES)


def read_search(folder: RunFolder) -> FinishedSearch:
    """Return the search of a folder, which must be finished."""
    folder.require(STAGE)
    inputs, searched = folder.read(SEARCH_INPUTS, SearchInputs), folder.read(SEARCH, Searched)
    return FinishedSearch(inputs, searched, pd.read_parquet(folder / POINTS))


def _refuse_another_run(folder: RunFolder, asked: SearchInputs) -> None:
    """A run that was stopped before any search had finished holds nothing, and may be replaced."""
    began = folder.depends_on(STAGE)
    if began is None and any((folder / SEARCHES).glob("[!.]*.parquet")):
        began = digest(folder.read(SEARCH_INPUTS, SearchInputs))
    if began not in (None, digest(asked)):
        difference = _difference(folder.read(SEARCH_INPUTS, SearchInputs), asked)
        raise InputError(
            f"{folder.path}: holds another run: {difference}. Repeat the settings in its "
            f"{SEARCH_INPUTS} to resume it, or choose another folder."
        )


def _difference(held: SearchInputs, asked: SearchInputs) -> str:
    """Say in what the search that a folder holds differs from the one that is asked for."""
    if held.seed == asked.seed and digest(held.lagrangians) != digest(asked.lagrangians):
        names = [str(data.get("name")) for data in held.lagrangians]
        return f"it searched other fields, ranges or names ({listed(names, most=3)})"
    if (held.turns is None) != (asked.turns is None):
        return f"`haithem {'search' if held.turns else 'discover'}` began it"
    before, now = ({**dict(side), **dict(side.experiments)} for side in (held, asked))
    for key, value in before.items():
        if isinstance(value, str | int | float | None) and value != now[key]:
            return f"its `{key}` is {value}, not {now[key]}"
    return "its cuts or their limits differ"
