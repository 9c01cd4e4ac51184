"""The report of a search among leptons."""

from collections import Counter
from itertools import combinations
from math import pi, sqrt

import numpy as np
from pydantic import Field

from haithem.builder.leptons.finds import Best
from haithem.builder.leptons.likelihood import PARTICLE_COST, Likelihood
from haithem.builder.leptons.measurements import OBSERVABLES, DataSet
from haithem.builder.leptons.models import LEPTONS, along_ranges, from_named, joined, particle_names
from haithem.builder.leptons.predictions.mixing import CHARGES, PAIRS, TO_LIGHT, Floats
from haithem.builder.leptons.workshop import LeptonWorkshop
from haithem.builder.pages import render_page
from haithem.builder.record import Content, Link, Report, by_size
from haithem.builder.training import Trainer
from haithem.files.run_folder import FIGURES
from haithem.render.text import counted, number

NEAREST = 3
CHANCE = 3.0  # a lower score, Δχ² < 7 for one particle with its four parameters, is no evidence
PERTURBATIVE = sqrt(4 * pi)
FAINTEST_LINK = 0.7  # weaker couplings to light leptons are not drawn
_SYMBOLS = dict(zip(LEPTONS, "eμτ", strict=True))


class LeptonContent(Content):
    """Its score is K at its best point."""

    times_found: int
    contains: tuple[tuple[str, ...], ...] = Field(description="smaller contents that were found")
    lightest_mass: float
    strong_couplings: tuple[str, ...] = Field(description="those of its point above √(4π)")
    predictions: dict[str, float]
    pulls: dict[str, float] = Field(description="(prediction − measurement)/σ")


class LeptonReport(Report):
    """The result of `build leptons`."""

    data: DataSet
    threshold: float
    beats_standard_model: bool = Field(description="whether the best score is beyond chance")
    standard_model_pulls: dict[str, float]
    contents: tuple[LeptonContent, ...] = Field(description="that reach it, smallest first")
    nearest: tuple[LeptonContent, ...] = Field(description="the best, if none does")


def describe(data: DataSet, trainer: Trainer) -> LeptonReport:
    """Return the record of a finished search."""
    workshop, likelihood = trainer.workshop, Likelihood(data)
    assert isinstance(workshop, LeptonWorkshop)
    finds = workshop.finds
    found = sorted(finds.found.values(), key=lambda best: (len(best.particles), -best.score))
    near = [] if found else sorted(finds.best.values(), key=lambda best: -best.score)[:NEAREST]
    contents, nearest = (
        tuple(_content(best, place, found, likelihood, data) for place, best in enumerate(part, 1))
        for part in (found, near)
    )
    return LeptonReport(
        **trainer.record(),
        problem="leptons",
        summary=_summary(contents, nearest, data, finds.threshold),
        data=data,
        threshold=finds.threshold,
        beats_standard_model=bool(contents) or nearest[0].score >= CHANCE,
        standard_model_pulls=_measured(likelihood.standard_pulls, data),
        contents=contents,
        nearest=nearest,
    )


def render(report: LeptonReport) -> dict[str, bytes]:
    """Return the page and its figures."""
    return render_page(
        report,
        [*report.contents, *report.nearest],
        (f"Contents with K ≥ {report.threshold:g}", "Such models"),
        observables=OBSERVABLES,
        chi_squared=sum(pull**2 for pull in report.standard_model_pulls.values()),
    )


def _summary(
    contents: tuple[LeptonContent, ...],
    nearest: tuple[LeptonContent, ...],
    data: DataSet,
    threshold: float,
) -> str:
    named = f"the data set '{data.name}'" + f" ({data.date})" * bool(data.date)
    if contents:
        return (
            f"On {named}, K ≥ {threshold:g} is reached by "
            f"{counted(len(contents), 'particle content')}: {by_size(contents, 'particle')}."
        )
    best = nearest[0]
    gain = 2 * (best.score + PARTICLE_COST * len(best.particles))
    fit = (
        f"the best model, {{{', '.join(best.particles)}}}, lowers χ² by {gain:z.1f} with "
        f"{len(best.point)} parameters (K = {best.score:.2f})"
    )
    if best.score < CHANCE:
        return f"Nothing beats the Standard Model on {named}: {fit}, as chance might."
    return (
        f"On {named}, {fit}. That improves on the Standard Model, but is short of K = "
        f"{threshold:g}: give a lower --threshold to list such models."
    )


def _content(
    best: Best, place: int, found: list[Best], likelihood: Likelihood, data: DataSet
) -> LeptonContent:
    models = from_named(best.particles, best.point)
    fit, own = likelihood(models), Counter(best.particles)
    names = particle_names(best.particles)
    links = _links(names, models.species[0], models.parameters[0])
    light = [name for name in _SYMBOLS.values() if any(name in link.ends for link in links)]
    return LeptonContent(
        particles=tuple(best.particles),
        score=best.score,
        first_found=best.first_found,
        point=best.point,
        nodes=(*names, *light),
        links=tuple(links),
        figure=f"{FIGURES}/content_{place}.png",
        times_found=best.times_found,
        contains=tuple(tuple(other.particles) for other in found if Counter(other.particles) < own),
        lightest_mass=fit.lightest[0],
        strong_couplings=tuple(
            name
            for name, value in best.point.items()
            if not name.startswith("M(") and abs(value) > PERTURBATIVE
        ),
        predictions=dict(zip(OBSERVABLES, fit.predictions[0], strict=True)),
        pulls=_measured(fit.pulls[0], data),
    )


def _links(names: list[str], species: np.ndarray, parameters: Floats) -> list[Link]:
    along = along_ranges(species, parameters)
    links = []
    for a, b in combinations(range(len(names)), 2):
        by_higgs, by_dark = joined(species[a], species[b])
        if by_higgs or by_dark:
            both = [a, b], [PAIRS + b, PAIRS + a]
            label = (
                f"{'H' if by_higgs else 'S'}: {', '.join(number(g, 2) for g in parameters[both])}"
            )
            links.append(Link(ends=(names[a], names[b]), label=label, strength=along[both].max()))
    for a, name in enumerate(names):
        for column, lepton in enumerate(_SYMBOLS.values(), start=TO_LIGHT):
            if along[a, column] >= FAINTEST_LINK:
                label = (
                    f"{'S' if species[a] % CHARGES else 'H'}: {number(parameters[a, column], 2)}"
                )
                links.append(Link(ends=(name, lepton), label=label, strength=along[a, column]))
    return links


def _measured(row: Floats, data: DataSet) -> dict[str, float]:
    return {name: own for name, own in zip(OBSERVABLES, row, strict=True) if name in data.measured}
