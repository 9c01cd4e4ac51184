"""The search of one Lagrangian as a job: plain data in, and one file's bytes out."""

import hashlib
import io
import json
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from pydantic import Field
from threadpoolctl import threadpool_limits

from haithem.experiments.library import OwnExperiments, load_limits, load_projections
from haithem.experiments.settings import ExperimentSettings
from haithem.files.errors import InputError
from haithem.files.run_folder import digest
from haithem.files.yaml import Entry
from haithem.llam.weights import own_weights
from haithem.pipeline.strategies import STRATEGIES
from haithem.pipeline.thinning import answer_keys, rounded, thinned
from haithem.report.searches import LagrangianSearch
from haithem.scan.board import lagrangian_board
from haithem.scan.game import PROBES_PER_TURN, Advance
from haithem.scan.search import full_search, single_search
from haithem.theory.lagrangian import Lagrangian, parse_lagrangian


class SearchInputs(Entry):
    """All that the probes depend on, as data. Other inputs are another run."""

    lagrangians: tuple[dict[str, Any], ...]
    seed: int
    strategy: str
    weights: str | None = Field(default=None, exclude_if=lambda own: own is None)  # their hash
    probes: int | None  # the budget of a search in stages, or
    turns: int | None  # that of a single game
    keep: int | None  # points of each part of a region; None keeps every probe
    rounded: bool = False
    experiments: ExperimentSettings
    limits: OwnExperiments  # every limit in force, the bundled ones too

    @property
    def budget(self) -> int:
        """The most probes of one Lagrangian."""
        return self.probes or (self.turns or 0) * PROBES_PER_TURN


class Outcome(NamedTuple):
    """The probes that a search keeps, and its record."""

    points: pd.DataFrame
    record: LagrangianSearch


def search_one(
    lagrangian: Lagrangian, inputs: SearchInputs, threads: int | None, advance: Advance | None
) -> Outcome:
    """Search one Lagrangian."""
    board = lagrangian_board(lagrangian, inputs.experiments, threads)
    strategy, seed = STRATEGIES[inputs.strategy], lagrangian_seed(inputs.seed, lagrangian)
    # The bundled projections alone, so that adding one's own leaves the search as it is.
    answers = partial(answer_keys, load_projections(inputs.experiments.halo))
    # A threaded matrix product sums in another order, which would change the report's bytes.
    with threadpool_limits(1):
        if inputs.turns:
            search = single_search(board, strategy, turns=inputs.turns, seed=seed, advance=advance)
        else:
            search = full_search(
                board, strategy, probes=inputs.budget, seed=seed, advance=advance, answers=answers
            )
        points = rounded(search.points) if inputs.rounded else search.points
        if inputs.keep:
            points = thinned(points, board.chart, answers, inputs.keep, seed)
    return Outcome(points, LagrangianSearch.of(lagrangian.name, search))


def lagrangian_seed(seed: int, lagrangian: Lagrangian) -> int:
    """Return the seed of one Lagrangian's search. Its name and its neighbours play no part."""
    physics = {**lagrangian.to_data(), "name": None, "description": None}
    content = json.dumps([seed, physics], sort_keys=True)
    return int.from_bytes(hashlib.sha256(content.encode()).digest()[:8])


def pose_job(inputs: SearchInputs, lagrangian: Lagrangian) -> str:
    """Return the job for one Lagrangian, as JSON that names no file."""
    own = inputs.model_copy(update={"lagrangians": (lagrangian.to_data(),)})
    return json.dumps({"version": version("haithem"), "inputs": own.model_dump(mode="json")})


def do_job(job: str) -> bytes:
    """Search on a worker, and return a Parquet file of the probes that holds the record too."""
    asked = json.loads(job)
    inputs = SearchInputs.model_validate(asked["inputs"])
    same_limits = digest(load_limits(inputs.experiments)) == digest(inputs.limits)
    if asked["version"] != version("haithem") or not same_limits:
        raise InputError(
            f"A worker has another hAIthem, or other limits, than {asked['version']} here. Install "
            "the same on all."
        )
    if inputs.strategy == "llam" and inputs.weights != own_weights():
        raise InputError("A worker has other weights. Give all the same HAITHEM_WEIGHTS.")
    lagrangian = parse_lagrangian(inputs.lagrangians[0], "job")
    threadpool_limits(1)  # for good: a worker's other threads may be searching when this one ends
    points, record = search_one(lagrangian, inputs, threads=1, advance=None)
    points.attrs = {"record": record.model_dump_json()}
    file = io.BytesIO()
    points.to_parquet(file, index=False)
    return file.getvalue()


def read_outcome(path: Path) -> Outcome:
    """Read the file that `do_job` made."""
    try:
        points = pd.read_parquet(path)
        return Outcome(points, LagrangianSearch.model_validate_json(points.attrs.pop("record")))
    except (ValueError, KeyError) as error:
        raise InputError(f"{path}: damaged. Delete it, and repeat the command.") from error
