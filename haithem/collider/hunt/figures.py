"""The mass spectrum with its fits, and the p-value against the mass."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogFormatter, MaxNLocator, NullLocator, ScalarFormatter
from scipy import special

from haithem.collider.hunt.binning import in_bins
from haithem.collider.hunt.record import Report
from haithem.collider.hunt.tested import Tested
from haithem.render import style
from haithem.render.text import plot_text


def kept(fraction: float) -> str:
    """Name a cut."""
    return "all events" if fraction == 1 else f"top {100 * fraction:g}%"


def spectrum_png(report: Report, best: Tested) -> bytes:
    """Draw the counts before and after each cut of the best window, and the best cut's pulls."""
    edges = np.array(report.edges)
    centres = np.sqrt(edges[:-1] * edges[1:])
    with style.figure(6.4, 5.2) as figure:
        top, bottom = figure.subplots(2, sharex=True, height_ratios=(3, 1))
        for index, selection in enumerate(best.selections):
            counts, curve = in_bins(selection.counts), in_bins(selection.fit.curve)
            colour, seen = style.colour(index), counts > 0
            label = f"{kept(selection.fraction)}, {selection.fit.z:.1f}σ"
            look: dict[str, Any] = {
                "fmt": style.marker(index),
                "color": colour,
                "markersize": 3,
                "linewidth": 0.8,
            }
            top.errorbar(centres[seen], counts[seen], np.sqrt(counts[seen]), label=label, **look)
            top.stairs(curve, edges, baseline=None, color=colour, linewidth=0.9)
            if selection is best.best:
                pulls = np.sign(counts - curve) * np.sqrt(2 * special.kl_div(counts, curve))
                bottom.bar(edges[:-1], pulls, np.diff(edges), align="edge", color=colour)
                bottom.set_ylabel(f"Pull, {kept(selection.fraction)}")
        if len(best.selections) > 1:
            top.set(yscale="log", ylim=(0.5, None))
        else:
            top.set(ylim=(0, None))
        top.set_ylabel("Events in a bin (lines: background fit)")
        bottom.axhline(0, color=style.INK, linewidth=0.6)
        for axes in (top, bottom):
            axes.axvspan(*edges[list(best.window)], color=style.PALE, zorder=0)
        _mass_axis(bottom, report)
        figure.legend(loc="outside upper center", ncols=3)
        return style.small_png(figure)


def p_values_png(report: Report) -> bytes:
    """Draw each window's local p-value, and that of each of its cuts."""
    centres = np.array([np.sqrt(window.low * window.high) for window in report.windows])
    by_cut = [{cut.fraction: cut.z for cut in window.cuts} for window in report.windows]
    with style.figure(6.4, 4) as figure:
        axes = figure.subplots()
        for index, fraction in enumerate(sorted(set().union(*by_cut), reverse=True)):
            z = np.array([cuts.get(fraction, np.nan) for cuts in by_cut])
            look: dict[str, Any] = {
                "color": style.colour(index),
                "marker": style.marker(index),
                "markersize": 2.5,
            }
            axes.plot(centres, _exponent(z), linewidth=0.8, label=kept(fraction), **look)
        local = np.array([window.z_local for window in report.windows])
        axes.plot(centres, _exponent(local), color=style.INK, label="best cut, with its trials")
        most = max(3.5, *(max(cuts.values()) * 1.04 for cuts in by_cut))
        axes.set(ylim=(float(_exponent(most)), 0), ylabel="Local p-value")
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.yaxis.set_major_formatter(lambda power, _: f"$10^{{{power:.0f}}}$" if power else "1")
        # Lines crowd towards zero, as the exponent goes with the square.
        sigmas = [
            z for z in MaxNLocator(7, integer=True).tick_values(0, most) if most / 5 < z < most
        ]
        for height in _exponent(sigmas):
            axes.axhline(height, color=style.GREY, linewidth=0.5, linestyle=":")
        axes.secondary_yaxis("right").set_ticks(_exponent(sigmas), [f"{z:g}σ" for z in sigmas])
        _mass_axis(axes, report)
        figure.legend(loc="outside upper center", ncols=3)
        return style.small_png(figure)


def _exponent(z: object) -> np.ndarray:
    """Return log10 of the p-value, which itself may be too small for a float."""
    return special.log_ndtr(-np.asarray(z, float)) / np.log(10)


def _mass_axis(axes: Axes, report: Report) -> None:
    low, high = report.edges[0], report.edges[-1]
    axes.set(xscale="log", xlim=(low, high), xlabel=plot_text(report.settings.mass))
    if high < 10 * low:
        axes.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(ScalarFormatter())
        axes.xaxis.set_minor_locator(NullLocator())
    else:
        axes.xaxis.set_minor_formatter(LogFormatter())
