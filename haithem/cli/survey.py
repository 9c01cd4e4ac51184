"""`haithem survey`: one tree over many Lagrangians."""

from typing import Annotated

from typer import Argument, Option

from haithem.cli.discover import print_run
from haithem.cli.options import (
    ConfigFile,
    ModelName,
    Projections,
    RunOutput,
    Scheduler,
    Seed,
    StrategyName,
    Workers,
)

MOST_SAMPLED = 10_000


def survey(
    output: RunOutput,
    lagrangians: Annotated[
        list[str] | None,
        Argument(metavar="[LAGRANGIAN]...", help="[default: every theory with one multiplet]"),
    ] = None,
    multiplets: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Every theory with 1 or 2; with --sample, up to 10."),
    ] = None,
    sample: Annotated[
        int | None, Option(min=1, max=MOST_SAMPLED, metavar="N", help="Draw so many theories.")
    ] = None,
    scheduler: Scheduler = None,
    workers: Workers = None,
    seed: Seed = None,
    probes: Annotated[int | None, Option(help="For each Lagrangian. [default: 180000]")] = None,
    keep: Annotated[
        int | None, Option(help="Points of a region to keep in each leaf. [default: 200]")
    ] = None,
    strategy: StrategyName = None,
    model: ModelName = None,
    projections: Projections = None,
    config: ConfigFile = None,
) -> None:
    """Grow one tree over many Lagrangians, and rank the experiments."""
    from haithem.cluster import Cluster
    from haithem.pipeline.settings import load_settings
    from haithem.pipeline.survey import DEFAULTS, choose_lagrangians, run_survey, survey_settings

    cluster = Cluster(scheduler, workers)
    options = {"seed": seed, "probes": probes, "keep": keep, "strategy": strategy}
    settings = load_settings(config, model, projections or (), DEFAULTS, **options)
    chosen = choose_lagrangians(lagrangians or (), multiplets, sample, settings.seed)
    print_run(run_survey(chosen, survey_settings(settings, chosen), output, cluster))
