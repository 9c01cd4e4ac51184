"""Training the classifiers into a run folder, and scoring new events with one of them."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from haithem.collider.classify.classifiers import Model, Name, fit
from haithem.collider.classify.loading import Given, Source, load
from haithem.collider.classify.record import Report
from haithem.collider.classify.samples import Labelled
from haithem.collider.classify.settings import Settings, Workload
from haithem.collider.classify.significance import asimov_z
from haithem.collider.classify.study import Measured, Study
from haithem.files.arrays import checksum
from haithem.files.result_folder import ResultFolder, result_folder
from haithem.files.yaml import validate
from haithem.repeatable import limited_threads

MODEL = "model.safetensors"
CLASSIFIERS = "classifiers"
TEST_SCORES = "test_scores.parquet"
_ENTRIES = (MODEL, CLASSIFIERS, TEST_SCORES)
_BASELINES: tuple[Name, ...] = ("dense", "trees", "cut")


def classify(
    signal: Given,
    background: Given,
    output: str | PathLike[str],
    *,
    reach: Mapping[float, Given] | None = None,
    threads: int = 1,
    **options: Any,
) -> Report:
    """Train classifiers of a signal against its background, and report on held-out events.

    Events are a file, a data frame of features or `Events`. `reach` holds signals by their mass in
    GeV, and `options` are those of `Settings`. Classifiers that `output` already holds are reused.
    """
    from haithem.collider.classify import page  # `score_events` needs no Matplotlib

    settings = validate(Settings, options, "settings")
    asked = validate(Workload, {"threads": threads, "reach": reach or {}}, "settings")
    with limited_threads(asked.threads):
        study = Study.read(signal, background, asked.reach, settings)
        objects = study.signal.sample.events is not None
        graphs = (settings.networks or ("default",)) if objects else ()
        with result_folder(Path(output), _inputs(study, settings), _ENTRIES) as folder:
            models = _models(study, [*dict.fromkeys(graphs), *_BASELINES], settings, folder)
            measured = {name: study.measure(model) for name, model in models.items()}
            learned: tuple[Name, ...] = graphs[:1] or ("dense", "trees")
            report = Report(
                version=version("haithem"),
                settings=settings,
                luminosity=study.luminosity,
                objects=objects,
                variables=study.variables,
                signal=study.signal.counts,
                background=study.background.counts,
                z_without_cut=asimov_z(
                    study.signal.expected, study.background.expected, settings.systematic
                ).item(),
                model=min(learned, key=lambda name: min(models[name].card.losses)),
                classifiers={name: found.performance for name, found in measured.items()},
            )
            folder.publish(
                report,
                {
                    MODEL: models[report.model].to_bytes(),
                    TEST_SCORES: _test_scores(study, measured),
                    **page.files(report, {name: found.roc for name, found in measured.items()}),
                },
            )
    return report


def score_events(model: str | PathLike[str], events: Given, *, threads: int = 1) -> pd.Series:
    """Return the events' scores, high for signal, indexed by their row from 0.

    `model` is a run folder of `classify`, or a model's file in it.
    """
    threads = validate(Workload, {"threads": threads}, "settings").threads
    remedy = "Give the folder that `haithem collider classify -o` wrote, or a model in it."
    classifier = Model.load(model_file(Path(model)), remedy)
    features = None if classifier.card.objects else classifier.card.variables
    source = Source.of(events, "the events")
    source.require_contents(classifier.card.contents, "the model's training sample")
    sample, places, _ = load(source, features, weight="none", label="none")
    with limited_threads(threads):
        return pd.Series(classifier.scores(sample), pd.Index(places, name="row"), name="score")


def model_file(model: Path) -> Path:
    """Return the file that a run folder stands for, or else the path as it is."""
    return model / MODEL if model.is_dir() else model


def _inputs(study: Study, settings: Settings) -> dict[str, object]:
    """What the classifiers depend on. A luminosity, a systematic error or a scan may change."""
    samples = study.signal.sample, study.background.sample
    return {
        "command": "collider classify",
        "seed": settings.seed,
        "number of epochs": settings.epochs,
        "list of features": study.variables,
        "set of events": checksum(*(sample.variables for sample in samples)),
        "set of weights": checksum(*(sample.weight for sample in samples)),
    }


def _models(
    study: Study, names: Sequence[Name], settings: Settings, folder: ResultFolder
) -> dict[Name, Model]:
    """Train each classifier that the folder lacks, and keep it there at once."""
    files = {name: f"{CLASSIFIERS}/{name}.safetensors" for name in names}
    if lacking := [name for name in names if not (folder / files[name]).exists()]:
        training, validation = (Labelled.of(study.part(place)) for place in (0, 1))
        for name in lacking:
            model = fit(name, training, validation, settings.seed, settings.epochs)
            card = model.card.model_copy(update={"contents": study.contents})
            folder.keep(files[name], Model(card, model.arrays).to_bytes())
    remedy = "Delete it, and it is trained again."
    return {name: Model.load(folder / files[name], remedy) for name in names}


def _test_scores(study: Study, measured: Mapping[Name, Measured]) -> bytes:
    rows = [process.places[process.rows[-1]] for process in (study.signal, study.background)]
    columns: dict[str, np.ndarray] = {
        "label": np.repeat([1, 0], [len(part) for part in rows]),
        "row": np.concatenate(rows),
        "weight": np.concatenate([part.weight for part in study.part(2)]),
        **{str(name): found.scores for name, found in measured.items()},
    }
    return pd.DataFrame(columns).to_parquet()
