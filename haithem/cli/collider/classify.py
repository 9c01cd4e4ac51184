"""`haithem collider classify` and `score`: a known signal against its background."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from haithem.cli.collider.options import given, items
from haithem.cli.options import RunOutput, Seed
from haithem.files.errors import InputError

TrainingThreads = Annotated[int, Option(min=1, help="Another number changes the rounding.")]


class Network(StrEnum):
    default = "default"
    published = "published"


def classify(
    signal: Annotated[Path, Argument(help="Events with objects, or a flat table of features.")],
    background: Annotated[Path, Argument(help="Events of the same kind.")],
    output: RunOutput,
    network: Annotated[
        list[Network] | None,
        Option(help="The graph network. Give both to compare them; the first is the saved model."),
    ] = None,
    features: Annotated[
        str | None,
        Option(
            metavar="A,B,...",
            help="Learn from these columns alone. [default: the objects, "
            "or every column but weights, labels and event numbers]",
        ),
    ] = None,
    label: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="Take SIGNAL's rows where it is 1, BACKGROUND's where 0; or none.",
        ),
    ] = None,
    weight: Annotated[
        str | None, Option(metavar="COLUMN", help="Event weights, or none. [default: the file's]")
    ] = None,
    luminosity: Annotated[
        float | None,
        Option(
            help="In 1/fb, for weights that are cross sections in pb. [default: 3000 for files "
            "from `simulate`; otherwise weights are expected events]"
        ),
    ] = None,
    signal_events: Annotated[
        float | None, Option(help="Expected before the cut. [default: from the weights]")
    ] = None,
    background_events: Annotated[float | None, Option(help="The same for the background.")] = None,
    systematic: Annotated[
        float | None, Option(help="Relative error of the background. [default: 0.1]")
    ] = None,
    reach: Annotated[
        list[str] | None,
        Option(metavar="MASS=FILE", help="A signal and its mass in GeV. Repeat it for a reach."),
    ] = None,
    epochs: Annotated[int | None, Option(help="Of each network. [default: its own]")] = None,
    seed: Seed = None,
    threads: TrainingThreads = 1,
) -> None:
    """Tell a known signal from its background, with a graph network and its baselines."""
    scan = _scan(reach or [])

    from haithem.collider.classify import api, page
    from haithem.files.run_folder import PAGE
    from haithem.render.terminal import print_table, say

    options = given(
        networks=[choice.value for choice in network] if network else None,
        features=items(features),
        label=label,
        weight=weight,
        luminosity=luminosity,
        signal_events=signal_events,
        background_events=background_events,
        systematic=systematic,
        epochs=epochs,
        seed=seed,
    )
    report = api.classify(signal, background, output, reach=scan, threads=threads, **options)
    headings, *rows = page.summary(report)
    print_table(headings, rows)
    say(page.normalisation(report))
    say(output / PAGE)


def _scan(entries: list[str]) -> dict[float, Path]:
    scan = {}
    for entry in entries:
        mass, _, file = entry.partition("=")
        if not (file and mass.strip().replace(".", "", 1).isdecimal()):
            raise InputError(f"--reach {entry}: write it as MASS=FILE, such as 625=stop.parquet.")
        if float(mass) in scan:
            raise InputError(f"--reach: the mass {mass} is given twice. Keep one.")
        scan[float(mass)] = Path(file).expanduser()
    return scan


def score(
    model: Annotated[Path, Argument(help="A run folder of `classify`, or a model's file in it.")],
    events: Annotated[Path, Argument(help="Events of the kind that it was trained on.")],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="CSV, or Parquet by its suffix.")
    ],
    threads: TrainingThreads = 1,
) -> None:
    """Score new events with a saved classifier: the columns are row (from 0) and score."""
    from haithem.collider.classify import api
    from haithem.files.atomic import atomic_path
    from haithem.files.tables import write_csv

    file_of_tree = Path(str(events).rpartition(":")[0])
    if output.resolve() in (one.resolve() for one in (events, file_of_tree, api.model_file(model))):
        raise InputError(f"{output}: is an input. Choose another file for the scores.")
    with atomic_path(output) as draft:
        table = api.score_events(model, events, threads=threads).reset_index()
        if output.suffix.lower() == ".parquet":
            table.to_parquet(draft)
        else:
            write_csv(table, draft)
