"""The files of a finished hunt."""

import numpy as np

from haithem.collider.hunt import figures
from haithem.collider.hunt.record import Report
from haithem.collider.hunt.tested import Tested
from haithem.collider.roc import Roc
from haithem.collider.roc_figure import roc_png
from haithem.files.run_folder import FIGURES, PAGE
from haithem.render.templates import markdown_environment


def files(report: Report, best: Tested, is_signal: np.ndarray | None) -> dict[str, bytes]:
    """Return the page and its figures. `is_signal` tells of the events that `best` scored."""
    drawn = {
        "spectrum": figures.spectrum_png(report, best),
        "p_values": figures.p_values_png(report),
    }
    if is_signal is not None and 0 < is_signal.sum() < len(is_signal):
        roc = Roc.of(-best.kept_at[is_signal], -best.kept_at[~is_signal])
        drawn["roc"] = roc_png({"held-out events of the best window": roc})
    template = markdown_environment("haithem.collider.hunt").get_template("report.md.j2")
    text = template.render(report=report, kept=figures.kept, roc="roc" in drawn)
    return {
        **{f"{FIGURES}/{name}.png": image for name, image in drawn.items()},
        PAGE: text.encode(),
    }
