"""`haithem evaluate`: predictions and verdicts for a table of points."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from haithem.cli.options import ConfigFile, LagrangianName, Threads
from haithem.files.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from haithem.experiments.settings import ExperimentSettings


def evaluate(
    lagrangian: LagrangianName,
    points: Annotated[
        Path | None,
        Argument(metavar="POINTS.csv", help="A table with a column for each parameter."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="OUT.csv", help="[default: standard output]")
    ] = None,
    tree_level: Annotated[
        bool, Option("--tree-level", help="No radiative splitting, Sommerfeld effect or loops.")
    ] = False,
    solve: Annotated[
        str | None,
        Option(metavar="PARAM", help="Tune this to the measured relic density: a row per root."),
    ] = None,
    columns: Annotated[
        str | None, Option(metavar="A,B", help="Write only these columns. [default: all]")
    ] = None,
    config: ConfigFile = None,
    threads: Threads = None,
) -> None:
    """Compute the predictions and the verdict for each row of a table."""
    if output and output.suffix.lower() in (".parquet", ".xlsx", ".json", ".gz", ".yaml"):
        raise InputError(f"{output}: the table is written as CSV. End the name in .csv.")
    if points and output and output.is_file() and points.is_file() and output.samefile(points):
        raise InputError(f"{output}: this would overwrite the points. Give another name.")
    from haithem.experiments.evaluator import Evaluator
    from haithem.experiments.points import checked_points, tabulate
    from haithem.files.atomic import atomic_path
    from haithem.files.tables import write_csv
    from haithem.render.terminal import print_table, progress, say
    from haithem.render.text import counted
    from haithem.theory.lagrangian import load_lagrangian

    theory, settings = load_lagrangian(lagrangian), _settings(config, tree_level)
    tally: Counter[tuple[str, str]] = Counter()
    with (
        checked_points(theory, points or {}, solve) as checked,
        atomic_path(output) if output else nullcontext(sys.stdout.buffer) as target,
    ):
        evaluator = Evaluator(theory, settings, threads)
        with progress(f"Evaluating {counted(checked.rows, 'row')}", checked.rows) as advance:
            tables = _tallied(tabulate(evaluator, checked, solve, advance), tally)
            write_csv((_narrowed(table, columns) for table in tables), target)
    if output and output.is_file():
        rows = [(*outcome, f"{count:,}") for outcome, count in sorted(tally.items())]
        print_table(("Verdict", "Deciding cut", "Points"), rows)
        say(f"\nThe table is {output}")


def _settings(config: Path | None, tree_level: bool) -> "ExperimentSettings":
    from haithem.experiments.settings import ExperimentSettings

    if config is None:
        return ExperimentSettings(tree_level=tree_level)
    from haithem.pipeline.settings import load_settings  # slow to import, so only for a file

    settings = load_settings(config).experiments
    return settings.model_copy(update={"tree_level": tree_level or settings.tree_level})


def _tallied(
    tables: Iterable["pd.DataFrame"], tally: Counter[tuple[str, str]]
) -> Iterator["pd.DataFrame"]:
    for table in tables:
        tally.update(zip(table["verdict"].tolist(), table["deciding_cut"].tolist(), strict=True))
        yield table


def _narrowed(table: "pd.DataFrame", columns: str | None) -> "pd.DataFrame":
    from haithem.files.yaml import quoted, suggest

    names = list(dict.fromkeys((columns or "").replace(",", " ").split()))
    for name in names:
        if name not in table:
            raise InputError(f"--columns: no column {quoted(name)}. {suggest(name, table.columns)}")
    return table[names] if names else table
