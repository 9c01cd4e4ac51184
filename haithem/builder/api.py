"""The builder's Python functions, which `haithem` exports. Bad input raises `InputError`."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from haithem.builder import defaults
from haithem.builder.leptons.measurements import OBSERVABLES, load_data
from haithem.builder.settings import DARK, LEPTONS, Options
from haithem.files.yaml import validate

if TYPE_CHECKING:
    import pandas as pd

    from haithem.builder.dark.report import DarkReport
    from haithem.builder.leptons.report import LeptonReport


def build_leptons(
    output: str | Path | None = None,
    *,
    data: str | Path = defaults.DATA,
    evaluations: int = defaults.LEPTON_EVALUATIONS,
    seed: int = 0,
    threshold: float = defaults.THRESHOLD,
) -> "LeptonReport":
    """Search for vector-like leptons that fit precision data better than the Standard Model.

    `output` is a run folder, which the same call resumes; without one nothing is kept. `data` is a
    bundled name or a file of measurements.
    """
    asked = validate(
        Options, {"evaluations": evaluations, "seed": seed, "threshold": threshold}, ""
    )
    measurements = load_data(data)

    from haithem.builder.leptons.report import describe, render
    from haithem.builder.leptons.workshop import LeptonWorkshop
    from haithem.builder.run import run_agent
    from haithem.builder.training import Trainer

    workshop = LeptonWorkshop(
        measurements, LEPTONS.environments, asked.evaluations, asked.threshold
    )
    inputs = {
        "command": "build leptons",
        "data set": measurements.measured,
        "threshold": asked.threshold,
    }
    trainer = Trainer(workshop, LEPTONS, asked.seed)
    return run_agent(trainer, inputs, output, partial(describe, measurements), render)


def build_dark(
    output: str | Path | None = None, *, evaluations: int = defaults.DARK_EVALUATIONS, seed: int = 0
) -> "DarkReport":
    """Search for small dark sectors whose allowed points give signatures not yet seen.

    `output` is a run folder, which the same call resumes; without one nothing is kept.
    """
    asked = validate(Options, {"evaluations": evaluations, "seed": seed}, "")

    from haithem.builder.dark.report import describe, render
    from haithem.builder.dark.signatures import projections
    from haithem.builder.dark.workshop import DarkWorkshop
    from haithem.builder.run import run_agent
    from haithem.builder.training import Trainer
    from haithem.experiments.library import bundled_experiments

    trainer = Trainer(DarkWorkshop(DARK.environments, asked.evaluations), DARK, asked.seed)
    experiments = bundled_experiments("limits"), projections()
    inputs = {"command": "build dark", "set of experiments": experiments}
    return run_agent(trainer, inputs, output, describe, render)


def score_leptons(
    particles: Sequence[str],
    points: "pd.DataFrame | Mapping[str, Any]",
    *,
    data: str | Path = defaults.DATA,
) -> "pd.DataFrame":
    """Return the score, the lightest new mass, and each observable with its pull, for each point.

    `points` has the masses of `particles` and any of their couplings, named as in a report.
    """
    import pandas as pd

    from haithem.builder.leptons.likelihood import Likelihood
    from haithem.builder.leptons.models import from_named

    measurements = load_data(data)
    fit = Likelihood(measurements)(from_named(particles, dict(points)))
    pulls = pd.DataFrame(fit.pulls, columns=list(OBSERVABLES))[list(measurements.measured)]
    predictions = dict(zip(OBSERVABLES, fit.predictions.T, strict=True))
    table = pd.DataFrame({"score": fit.score, "lightest_mass": fit.lightest, **predictions})
    table = table.join(pulls.add_prefix("pull_"))
    return table.set_axis(points.index) if isinstance(points, pd.DataFrame) else table
