"""`haithem.hunt`: from events to a report."""

import logging
from contextlib import AbstractContextManager, nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from haithem.collider.frames import finite_columns
from haithem.collider.hunt.clumps import refuse_near_copies
from haithem.collider.hunt.events import Spectrum
from haithem.collider.hunt.record import Report
from haithem.collider.hunt.scan import WINDOWS, scan
from haithem.collider.hunt.settings import Settings, Threads
from haithem.collider.inputs import feature_names, read_features, weight_column
from haithem.files.arrays import checksum
from haithem.files.errors import InputError
from haithem.files.result_folder import ResultFolder, result_folder
from haithem.files.yaml import validate
from haithem.render.text import listed

_log = logging.getLogger(__name__)


def hunt(
    events: str | PathLike[str] | pd.DataFrame,
    output: str | PathLike[str] | None = None,
    *,
    threads: int | None = None,
    **options: Any,
) -> Report:
    """Search a file or a data frame of events for a resonance, and write the report to `output`.

    `options` are those of `Settings`: `mass` names a column, and `features` those to learn from.
    """
    settings = validate(Settings, options, "settings")
    threads = validate(Threads, {"threads": threads}, "settings").threads
    source = "events" if isinstance(events, pd.DataFrame) else str(events)
    offered = list(map(str, events)) if isinstance(events, pd.DataFrame) else feature_names(source)
    weight = None if settings.unweighted else weight_column(offered)
    columns = list(dict.fromkeys([*settings.columns, *filter(None, [weight])]))
    if isinstance(events, pd.DataFrame):
        table = finite_columns(events, columns, source)
    else:
        table = read_features(source, columns)
    if settings.truth and not table[settings.truth].isin([0, 1]).all():
        raise InputError(f"{source}: {settings.truth} is not 0 or 1 throughout. Name the label.")
    spectrum = Spectrum.of(table, table[weight] if weight else None, settings, source)
    with _folder(output, settings, table) as folder:
        found = scan(spectrum, settings, threads, folder)
        refuse_near_copies(
            table[[settings.mass, *settings.features]], spectrum, found.tested, source
        )
        report = Report.of(table, spectrum, found, settings)
        for feature in report.features:
            if feature.use == "left out":
                others = f", together with {listed(feature.tied_with)}" if feature.tied_with else ""
                _log.warning("%s is tied to the mass%s, and is left out.", feature.name, others)
        if report.rough:
            _log.warning("No smooth shape fits the uncut spectrum, so a plain bump may be missed.")
        if folder:
            from haithem.collider.hunt.page import files

            best = found.tested[report.best]
            rows = spectrum.rows[best.scored]
            is_signal = table[settings.truth].to_numpy()[rows] == 1 if settings.truth else None
            folder.publish(report, files(report, best, is_signal))
    return report


def _folder(
    output: str | PathLike[str] | None, settings: Settings, table: pd.DataFrame
) -> AbstractContextManager[ResultFolder | None]:
    if output is None:
        return nullcontext()
    inputs = {
        "command": "collider hunt",
        **{f"--{name}": value for name, value in settings},
        "set of events": checksum(*(table[name].to_numpy() for name in table)),
    }
    return result_folder(Path(output), inputs, [WINDOWS])
