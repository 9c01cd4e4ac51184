"""The Markdown page of a classification, its figures and its table for the terminal."""

import math
from collections.abc import Mapping
from typing import Any

from matplotlib.ticker import LogLocator, NullFormatter

from haithem.collider.classify.classifiers import TITLES, Name
from haithem.collider.classify.record import Report
from haithem.collider.classify.significance import MIN_BACKGROUND, REACH_Z, Counting, Reach
from haithem.collider.roc import Estimate, Roc
from haithem.collider.roc_figure import roc_png
from haithem.files.run_folder import FIGURES, PAGE
from haithem.render import style
from haithem.render.templates import markdown_environment
from haithem.render.text import counted, number


def files(report: Report, curves: Mapping[Name, Roc]) -> dict[str, bytes]:
    """Return the page and its figures, by their place in the run folder."""
    environment = markdown_environment("haithem.collider.classify")
    environment.filters.update(with_error=with_error, significance=significance)
    text = environment.get_template("report.md.j2").render(
        report=report,
        titles=TITLES,
        summary=summary(report),
        normalisation=normalisation(report),
        min_background=MIN_BACKGROUND,
    )
    made = {f"{FIGURES}/roc.png": roc_png({TITLES[name]: roc for name, roc in curves.items()})}
    if report.classifiers[report.model].mass_points:
        made[f"{FIGURES}/reach.png"] = _reach_png(report)
    return {**made, PAGE: text.encode()}


def summary(report: Report) -> list[list[str]]:
    """Return the headings of the main table, then one row for each classifier."""
    scanned = bool(report.classifiers[report.model].mass_points)
    headings = ["Classifier", "AUC", "Rejection at 50%", "SIC at 0.001", "Z", "Reach (GeV)"]
    rows = [
        [
            TITLES[name],
            f"{found.auc:.4f}",
            with_error(found.rejection["0.5"]),
            with_error(found.significance_improvement["0.001"]),
            significance(found.cut),
            _reach(found.reach),
        ]
        for name, found in report.classifiers.items()
    ]
    return [row if scanned else row[:-1] for row in (headings, *rows)]


def normalisation(report: Report) -> str:
    """Say what Z stands for."""
    settings = report.settings
    if settings.signal_events and settings.background_events:
        origin = "as given"
    elif report.luminosity:
        origin = f"at {number(report.luminosity, 6)} fb⁻¹"
    else:
        origin = "as given or else the sum of a file's weights, which are 1 if it has none"
    return (
        f"Z is for {number(report.signal.expected)} signal and "
        f"{number(report.background.expected)} background events before the cut ({origin}), with "
        f"a systematic error of {number(100 * settings.systematic)}% on the background."
    )


def significance(cut: Counting) -> str:
    """Write Z, with the number of simulated background events behind it if they are few."""
    events = round(cut.simulated_background)
    few = f" (from {counted(events, 'event')})" if cut.z and events < MIN_BACKGROUND else ""
    return with_error(cut.z) + few


def with_error(estimate: Estimate | None) -> str:
    """Write a value to the second digit of its error, or a dash if it could not be measured."""
    if estimate is None:
        return "–"
    if estimate.error <= 1e-9 * abs(estimate.value):
        return number(estimate.value)
    decimals = 1 - math.floor(math.log10(estimate.error))
    both = (round(part, decimals) for part in (estimate.value, estimate.error))
    return " ± ".join(f"{part:,.{max(decimals, 0)}f}" for part in both)


def _reach(reach: Reach | None) -> str:
    if reach is None:
        return "–"
    if reach.error is None:
        return f"{reach.relation} {reach.mass:g}"
    return with_error(Estimate(value=reach.mass, error=reach.error))


def _reach_png(report: Report) -> bytes:
    with style.figure(5.6, 3.6) as figure:
        axes = figure.subplots()
        for index, (name, found) in enumerate(report.classifiers.items()):
            points = [(point.mass, point.cut.z) for point in found.mass_points]
            rows = [(mass, z.value, z.error) for mass, z in points if z and z.value > 0]
            if rows:
                masses, zs, errors = zip(*rows, strict=True)
                look: dict[str, Any] = {"color": style.colour(index), "marker": style.marker(index)}
                axes.errorbar(masses, zs, errors, label=TITLES[name], markersize=4, **look)
        axes.axhline(REACH_Z, color=style.GREY, linestyle="--", label=f"Z = {REACH_Z:g}")
        axes.set(xlabel="Signal mass (GeV)", ylabel="Expected significance Z", yscale="log")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())
        axes.legend()
        return style.small_png(figure)
