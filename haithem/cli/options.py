"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

LagrangianName = Annotated[
    str, Argument(metavar="LAGRANGIAN", help="A YAML file, or a name that `haithem show` lists.")
]
RunOutput = Annotated[
    Path,
    Option("--output", "-o", metavar="RUN", help="The run folder. The same command resumes it."),
]
Seed = Annotated[int | None, Option(help="One seed gives one report. [default: 0]")]
StrategyName = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="llam, guided, cmaes, de, mls or random. "
        "[default: llam; in a survey of single multiplets, guided]",
    ),
]
ModelName = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="A language model to propose observables, reached through OPENAI_API_KEY and "
        "OPENAI_BASE_URL. Without one the embedded analyst does, offline.",
    ),
]
Projections = Annotated[
    list[Path] | None,
    Option("--projection", metavar="FILE", help="Add a projection. A finished search is reused."),
]
ConfigFile = Annotated[
    Path | None, Option(metavar="FILE", help="Settings in YAML, which options override.")
]
Threads = Annotated[
    int | None, Option(min=1, help="It does not change the results. [default: every core]")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="A Dask scheduler. [default: a local cluster]")
]
Workers = Annotated[
    int | None, Option(min=1, help="Processes of the local cluster. [default: one a core]")
]
