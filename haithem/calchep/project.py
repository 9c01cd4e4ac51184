"""Writing an exported model into a folder, laid out as a micrOMEGAs project."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from haithem.calchep.model import build_model
from haithem.calchep.tables import model_files
from haithem.files.atomic import write_together
from haithem.files.errors import InputError
from haithem.theory.lagrangian import Lagrangian

MAX_POINTS = 1000
POINT_FILES = "point_[0-9]*.par"


def write_project(
    lagrangian: Lagrangian,
    batches: Iterable[NDArray[np.float64]],
    folder: Path,
    overwrite: bool = False,
) -> list[Path]:
    """Export the points, given as arrays (points, parameters), and return the files written.

    Nothing is written unless every point can be exported.
    """
    values = np.empty((0, len(lagrangian.parameters)))
    for batch in batches:
        values = np.concatenate([values, batch])
        if len(values) > MAX_POINTS:
            raise InputError(f"points: an export takes at most {MAX_POINTS:,}. Give fewer rows.")
    # Another export numbers its couplings differently, so its points must not stay beside ours.
    earlier_points = sorted(folder.glob(POINT_FILES))
    earlier = [*sorted(folder.glob("work/models/*1.mdl")), *folder.glob("haithem.c")]
    if (earlier or earlier_points) and not overwrite:
        raise InputError(
            f"{[*earlier, *earlier_points][0]} is there already. Choose another folder, or ask to "
            "overwrite the model and its points."
        )
    texts = model_files(build_model(lagrangian, values))
    files = {folder / name: text.encode() for name, text in texts.items()}
    # The tables go first and come last, so that an interrupted export cannot be run.
    write_together(dict(reversed(files.items())), instead_of=[*files, *earlier_points])
    return list(files)
