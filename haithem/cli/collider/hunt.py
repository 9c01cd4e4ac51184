"""`haithem collider hunt`: search events for an unknown resonance."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from haithem.cli.collider.options import given, items
from haithem.cli.options import RunOutput, Seed, Threads


class Classifier(StrEnum):
    blobs = "blobs"
    trees = "trees"
    network = "network"


class Validation(StrEnum):
    forward = "forward"
    rotating = "rotating"


class Fit(StrEnum):
    smooth = "smooth"
    dijet = "dijet"


def hunt(
    events: Annotated[Path, Argument(help="CSV, Parquet, HDF5 or ROOT.")],
    mass: Annotated[str, Option(metavar="COLUMN", help="Where the bump would be, in any unit.")],
    output: RunOutput,
    features: Annotated[
        str | None,
        Option(metavar="A,B,...", help="What the classifier sees. [default: none, a plain hunt]"),
    ] = None,
    seed: Seed = None,
    bins: Annotated[
        int | None, Option(help="Even in ln(mass); a window is three. [default: 20 to 60]")
    ] = None,
    limits: Annotated[
        str | None,
        Option("--range", metavar="LOW,HIGH", help="Of the mass. [default: all but its tails]"),
    ] = None,
    edges: Annotated[
        str | None, Option(metavar="A,B,...", help="Every edge, in place of those two.")
    ] = None,
    cuts: Annotated[
        str | None,
        Option(metavar="A,B,...", help="Fractions to keep. [default: 0.1,0.01,0.001,0.0001]"),
    ] = None,
    classifier: Annotated[
        Classifier | None, Option(help="network is the published one. [default: blobs]")
    ] = None,
    trainings: Annotated[
        int | None, Option(help="Of the trees, or of each network. [default: 20]")
    ] = None,
    patience: Annotated[
        int | None, Option(help="Of the network, in epochs. [default: 300]")
    ] = None,
    validation: Annotated[
        Validation | None,
        Option(help="rotating is as published, and overstates significances. [default: forward]"),
    ] = None,
    fit: Annotated[Fit | None, Option(help="dijet is as published. [default: smooth]")] = None,
    energy: Annotated[
        float | None, Option(help="√s for the dijet fit, in the mass's unit. [default: 13000]")
    ] = None,
    truth: Annotated[
        str | None, Option(metavar="COLUMN", help="1 for signal, 0 otherwise: adds a ROC curve.")
    ] = None,
    unweighted: Annotated[
        bool, Option("--unweighted", help="Go on even if weights change with the mass.")
    ] = False,
    threads: Threads = None,
) -> None:
    """Search events for an unknown resonance, with a classifier that needs no labels (CWoLa)."""
    from haithem.collider.hunt import api
    from haithem.files.run_folder import PAGE
    from haithem.render.terminal import say

    options = given(
        mass=mass,
        features=items(features),
        seed=seed,
        bins=bins,
        range=items(limits),
        edges=items(edges),
        cuts=items(cuts),
        classifier=classifier,
        trainings=trainings,
        patience=patience,
        validation=validation,
        fit=fit,
        energy=energy,
        truth=truth,
        unweighted=unweighted,
    )
    say(api.hunt(events, output, threads=threads, **options).headline)
    say(output / PAGE)
