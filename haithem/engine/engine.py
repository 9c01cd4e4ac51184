"""The engine as Python sees it: built once for a Lagrangian, then asked for batches of points."""

import logging
import threading
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from haithem.engine.basis import Basis
from haithem.engine.layout import WORK
from haithem.engine.point import predict_batch
from haithem.engine.prediction import POINT, RELIC, STATE, Prediction
from haithem.engine.records import BOSON_NAMES
from haithem.engine.tables import build_tables, state_names
from haithem.theory.lagrangian import Coefficients, Lagrangian
from haithem.threads import spread

_LOG = logging.getLogger(__name__)
_CHUNK = 256  # the most points in one call of the kernel, which Ctrl-C cannot interrupt
_THREAD = threading.local()


class Engine:
    """Predicts spectra, relic densities and signals. A point does not depend on its batch.

    `resolution` makes every grid that many times finer, to check convergence.
    """

    def __init__(
        self,
        lagrangian: Lagrangian,
        tree_level: bool = False,
        threads: int | None = None,
        resolution: int = 1,
    ) -> None:
        basis = Basis(lagrangian)
        self.state_names = state_names(basis)
        self._tables = build_tables(lagrangian, basis)
        self._relics = int(self._tables["most_relics"][0])
        self._options = tree_level, resolution
        self._threads = threads

    def predict(self, coefficients: Coefficients) -> Prediction:
        """Compute every point. One that fails has that as its status."""
        couplings = np.column_stack(coefficients)
        n = len(couplings)
        points = _blank(POINT, (n,))
        relics = _blank(RELIC, (n, self._relics))
        states = _blank(STATE, (n, len(self.state_names)))
        points["status"] = points["doubts"] = 0

        def compute(rows: slice) -> None:
            workspace = _workspace()
            workspace["tree_level"], workspace["resolution"] = self._options
            predict_batch(
                self._tables, workspace, couplings[rows], points[rows], relics[rows], states[rows]
            )

        if not predict_batch.signatures:  # type: ignore[attr-defined]
            _announce_compilation()
            compute(slice(0))
        spread(compute, n, self._threads, least=min(1 + n // 32, 16), most=_CHUNK)
        return Prediction(points, relics, states, self.state_names, BOSON_NAMES + self.state_names)


def _workspace() -> NDArray[np.void]:
    if not hasattr(_THREAD, "workspace"):
        _THREAD.workspace = np.zeros(1, WORK)
    return _THREAD.workspace


@cache
def _blank_record(dtype: np.dtype[np.void]) -> NDArray[np.uint8]:
    record = np.zeros(1, dtype)
    for name in dtype.names or ():
        record[name] = {"f": np.nan, "i": -1, "b": False}[dtype[name].base.kind]
    return record.view(np.uint8)


def _blank(dtype: np.dtype[np.void], shape: tuple[int, ...]) -> NDArray[np.void]:
    """Return records in which every float is NaN and every integer −1."""
    return np.tile(_blank_record(dtype), int(np.prod(shape))).view(dtype).reshape(shape)


def _announce_compilation() -> None:
    folder = predict_batch.stats.cache_path  # type: ignore[attr-defined]
    if folder and not any(Path(folder).glob("*.nbc")):  # each installation has its own
        _LOG.info("Compiling the engine for this machine. This happens once, in a minute or two.")
