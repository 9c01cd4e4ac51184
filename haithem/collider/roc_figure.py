"""The figure of some ROC curves."""

from collections.abc import Mapping

import numpy as np

from haithem.collider.roc import Roc
from haithem.render import style
from haithem.render.text import plot_text

MIN_DRAWN = 10  # effective background events; a curve ends where fewer pass


def roc_png(curves: Mapping[str, Roc]) -> bytes:
    """Draw the rejection against ε_S, and the significance improvement against ε_B."""
    with style.figure(8.4, 3.5) as figure:
        left, right = figure.subplots(1, 2)
        for index, (label, roc) in enumerate(curves.items()):
            events = roc.background.effective_events
            drawn = events >= min(MIN_DRAWN, events[-1]) - 1e-6
            signal, background = roc.signal.passing[drawn], roc.background.passing[drawn]
            look = {"color": style.colour(index), "zorder": 3 - index / len(curves)}
            left.plot(signal, 1 / background, label=plot_text(label), **look)
            right.plot(background, signal / np.sqrt(background), **look)
        left.set(xlabel="Signal efficiency $ε_S$", ylabel="Background rejection $1/ε_B$")
        left.set(yscale="log", xlim=(0, 1), ylim=(1, None))
        right.set(xlabel="Background efficiency $ε_B$", xscale="log", xlim=(None, 1))
        right.set(ylabel=r"Significance improvement $ε_S/\sqrt{ε_B}$", ylim=(0, None))
        for axes in (left, right):
            axes.grid(color=style.PALE, linewidth=0.5)
        figure.legend(loc="outside upper center", ncols=min(len(curves), 5))
        return style.small_png(figure)
