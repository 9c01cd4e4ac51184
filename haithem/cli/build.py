"""`haithem build`: searches over the particles themselves."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

import haithem
from haithem.builder import defaults
from haithem.cli.options import RunOutput
from haithem.startup import with_kernels

SHOWN = 20

build = Typer(no_args_is_help=True, help="Let an agent choose the particles of a theory.")

Seed = Annotated[int, Option(metavar="N", help="One seed gives one report.")]
Evaluations = Annotated[
    int, Option(metavar="N", help="The most points to compute. A larger number extends a run.")
]


@build.command()
@with_kernels
def leptons(
    output: RunOutput,
    evaluations: Evaluations = defaults.LEPTON_EVALUATIONS,
    seed: Seed = 0,
    data: Annotated[
        str,
        Option(
            metavar="NAME",
            help="current, paper (with the muon anomaly of 2021), or a YAML file of measurements.",
        ),
    ] = defaults.DATA,
    threshold: Annotated[
        float, Option(metavar="K", help="The score from which a model counts as found.")
    ] = defaults.THRESHOLD,
) -> None:
    """Fit precision data with vector-like leptons and a dark U(1)."""
    report = haithem.build_leptons(
        output, data=data, evaluations=evaluations, seed=seed, threshold=threshold
    )
    rows = [
        (", ".join(own.particles), f"{own.score:.2f}", f"{own.first_found:,}")
        for own in report.contents
    ]
    _print_answer(report.summary, ("Content", "K", "First found"), rows, output)


@build.command()
@with_kernels
def dark(
    output: RunOutput, evaluations: Evaluations = defaults.DARK_EVALUATIONS, seed: Seed = 0
) -> None:
    """Find small dark sectors with signatures not yet seen."""
    report = haithem.build_dark(output, evaluations=evaluations, seed=seed)
    rows = [(own.lagrangian, str(len(own.classes)), f"{own.score:.2f}") for own in report.contents]
    _print_answer(report.summary, ("File", "Classes", "Score"), rows, output)


def _print_answer(
    summary: str, headings: tuple[str, ...], rows: list[tuple[str, str, str]], output: Path
) -> None:
    from haithem.files.run_folder import PAGE
    from haithem.render.terminal import print_table, say

    say(summary)
    if rows:
        say()
        print_table(headings, rows[:SHOWN])
    if rows[SHOWN:]:
        say(f"and {len(rows) - SHOWN} more")
    say(f"\nThe full report is {output / PAGE}")
