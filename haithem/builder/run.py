"""A run of the builder: training that resumes from its folder, and the files of its report."""

import logging
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from haithem.builder.record import Report
from haithem.builder.training import Trainer
from haithem.files.errors import InputError
from haithem.files.result_folder import ResultFolder, result_folder
from haithem.files.run_folder import REPORT, RunFolder
from haithem.render.terminal import progress

CHECKPOINT, LAGRANGIANS, POINTS = "checkpoint.safetensors", "lagrangians", "points"
CHECKPOINT_SECONDS = 5.0
_LOG_LINES = 10

Reported = TypeVar("Reported", bound=Report)
_log = logging.getLogger(__name__)


class _Spent(BaseModel):
    """Of an earlier report."""

    evaluations: int


def run_agent(
    trainer: Trainer,
    inputs: Mapping[str, object],
    output: str | Path | None,
    describe: Callable[[Trainer], Reported],
    render: Callable[[Reported], dict[str, bytes]],
) -> Reported:
    """Train to the end of the budget, and return the report. Without `output` nothing is kept.

    `inputs` set the agent's path, which the budget only cuts short.
    """
    if output is None:
        _train(trainer, None)
        return describe(trainer)
    inputs = {**inputs, "seed": trainer.seed, "agent": trainer.settings}
    with result_folder(Path(output), inputs, (CHECKPOINT, LAGRANGIANS, POINTS)) as folder:
        _resume(trainer, folder)
        _train(trainer, folder)
        report = describe(trainer)
        folder.publish(report, render(report))
    return report


def _resume(trainer: Trainer, folder: ResultFolder) -> None:
    if (folder / CHECKPOINT).exists():
        trainer.restore(folder / CHECKPOINT)
        _log.info("Resuming after %s evaluations", f"{trainer.workshop.evaluations:,}")
    spent = trainer.workshop.evaluations
    if (folder / REPORT).exists():
        spent = max(spent, RunFolder(folder.path).read(REPORT, _Spent).evaluations)
    if spent > trainer.workshop.budget:
        raise InputError(
            f"{folder.path}: its run has made {spent:,} evaluations already. Ask for at least as "
            "many, or choose another folder."
        )


def _train(trainer: Trainer, folder: ResultFolder | None) -> None:
    workshop = trainer.workshop
    shown, saved = 0, time.monotonic()

    def after_round() -> None:
        nonlocal shown, saved
        advance(workshop.evaluations - shown)
        if len({_LOG_LINES * n // workshop.budget for n in (shown, workshop.evaluations)}) > 1:
            _log.info("%s evaluations: %d found", f"{workshop.evaluations:,}", workshop.found)
        shown = workshop.evaluations
        # The round that a budget cuts short is not kept, so a larger one takes the same path.
        if folder and not workshop.exhausted and time.monotonic() > saved + CHECKPOINT_SECONDS:
            folder.keep(CHECKPOINT, trainer.checkpoint())
            saved = time.monotonic()

    with progress("Building models", workshop.budget) as advance:
        trainer.train(after_round)
