"""The ranking of the projections, with the range that their uncertainties allow."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from haithem.render import style
from haithem.render.text import plot_text
from haithem.report.record import Report
from haithem.report.standings import BRACKETED, useful
from haithem.report.wording import projection_title
from haithem.tree.ranking import Worth

_MEASURES: dict[str, Callable[[Worth], float]] = {
    "Information [bits]": lambda worth: worth.information,
    "Regions detected": lambda worth: len(worth.detects),
    "Pairs separated": lambda worth: worth.separates,
}


def draw_value(figure: Figure, report: Report) -> None:
    """Draw a bar for each useful projection and each measure of its worth."""
    names = useful(report)
    worths = [
        {worth.projection: worth for worth in report.tree.ranking[scenario].experiments}
        for scenario in BRACKETED
    ]
    rows = range(len(names))
    panels = figure.subplots(1, len(_MEASURES), sharey=True)
    for axes, (label, measure) in zip(panels, _MEASURES.items(), strict=True):
        values = np.array([[measure(worth[name]) for name in names] for worth in worths])
        axes.barh(rows, values[0], height=0.7, color=style.colour(5))
        axes.hlines(rows, values.min(axis=0), values.max(axis=0), color=style.INK, linewidth=1)
        axes.set(xlabel=label, xlim=(0, 1.05 * (values.max() or 1)), ylim=(len(names) - 0.4, -0.6))
        axes.locator_params(axis="x", nbins=3, integer=values.dtype.kind == "i")
        axes.tick_params(axis="y", length=0)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(rows, [plot_text(projection_title(report, name)) for name in names])
    handles = [
        Patch(color=style.colour(5), label="As projected"),
        Line2D([], [], color=style.INK, linewidth=1, label="With weaker or stronger reaches"),
    ]
    figure.legend(handles=handles, loc="outside upper right", ncols=2)
