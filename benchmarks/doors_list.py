"""Every way into the program, with the job by which `doors.py` times it."""

import re
from typing import NamedTuple

SCALES = (1, 10)
# The sizes of the small files.
POINTS, ROOTS, EXPORTS, LEPTON_POINTS, TABLE_EVENTS, OBJECT_EVENTS = (
    3000, 30, 100, 20_000, 100_000, 400,
)  # fmt: skip


class Door(NamedTuple):
    """A command line or Python statements, to be run among the files of `doors_inputs.py`.

    In `job`, {n} is the size, {side} its square root and {out} an empty folder. {solve} and {plane}
    name parameters of the sampled Lagrangian.
    """

    name: str
    job: str
    size: int = 0  # of the small input; 0 if there is no larger one
    unit: str = ""
    after: str = ""  # the door whose output it reads
    cold: bool = False  # starts with no compiled kernels

    @property
    def out(self) -> str:
        return re.sub(r"\W+", "_", self.name)


def command(name: str, arguments: str, *facts, **more) -> Door:
    """A command is named as it is typed, with the option that changes its job."""
    return Door(name, f"haithem {name} {arguments}", *facts, **more)


def function(name: str, arguments: str, *facts, **more) -> Door:
    return Door(f"haithem.{name}", f"haithem.{name}({arguments})", *facts, **more)


def both(name: str, options: str, python: str, arguments: str, *facts, **more) -> list[Door]:
    """A command and the function that does the same job."""
    return [command(name, options, *facts, **more), function(python, arguments, *facts, **more)]


def readers(suffix: str, call: str, options: str) -> list[Door]:
    """Our reader of event tables, and pandas, which checks nothing."""
    file, names, size = f"'events.{suffix}'", "['m', 'a', 'b']", (TABLE_EVENTS, "events")
    ours = f"from haithem.collider.inputs import read_features; read_features({file}, {names})"
    theirs = f"import pandas; pandas.{call}({file}, {options}={names})"
    return [Door(f"read_features, {suffix}", ours, *size), Door(f"pandas, {suffix}", theirs, *size)]


ONE_POINT = "haithem evaluate model.yaml one.csv -o {out}/out.csv"
RING = "lambda p: (p**2).sum(1), dict.fromkeys('xyz', (-2, 2)), dict(r=(1, 1.1)), turns={n}"

_LIST = [
    command("--help", ""),
    command("show", "growing.yaml", 1, "multiplet"),
    function("load", "'growing.yaml'", 1, "multiplet"),
    Door("compile", ONE_POINT, unit="1 point, with an empty cache", cold=True),
    Door("evaluate, one point", ONE_POINT, unit="1 point"),
    *both(
        "evaluate", "model.yaml points.csv -o {out}/out.csv",
        "evaluate", "'model.yaml', 'points.csv'",
        POINTS, "points",
    ),
    command("evaluate --solve", "{solve} model.yaml roots.csv -o {out}/out.csv", ROOTS, "rows"),
    command("plane", "model.yaml {plane} --cells {side} -o {out}/plane.png", 1600, "cells"),
    *both(
        "export", "model.yaml exports.csv -o {out}",
        "export", "'model.yaml', 'exports.csv', '{out}'",
        EXPORTS, "points",
    ),
    *both(
        "search", "model.yaml --turns {n} -o {out}",
        "search", "'model.yaml', '{out}', turns={n}",
        2, "turns",
    ),
    function("search_function", RING, 2, "turns"),
    *both(
        "discover", "model.yaml --probes {n} -o {out}",
        "discover", "'model.yaml', '{out}', probes={n}",
        2000, "probes",
    ),
    command("report", "discover", 2000, "probes", after="discover"),
    command("replay", "discover", 2000, "probes", after="discover"),
    command("report --propose", "paleo_detector haithem_discover", 2000, "probes",
            after="haithem.discover"),
    command("survey", "--sample {n} --multiplets 3 --probes 1024 -o {out}", 1, "Lagrangian"),
    command("train", "--config training.yaml -o {out}", 2, "games and steps a round"),
    *both(
        "build leptons", "--evaluations {n} -o {out}",
        "build_leptons", "'{out}', evaluations={n}",
        2000, "evaluations",
    ),
    function("score_leptons", "['L+', 'E+'], __import__('numpy').load('leptons.npz')",
             LEPTON_POINTS, "points"),
    *both(
        "build dark", "--evaluations {n} -o {out}",
        "build_dark", "'{out}', evaluations={n}",
        500, "evaluations",
    ),
    *both(
        "collider simulate", "dijet --events {n} -o {out}/events.parquet",
        "simulate", "'dijet', '{out}/events.parquet', {n}",
        100, "dijets",
    ),
    *both(
        "collider classify", "signal.parquet background.parquet -o {out}",
        "classify", "'signal.parquet', 'background.parquet', '{out}'",
        OBJECT_EVENTS, "events of each",
    ),
    *both(
        "collider score", "collider_classify signal.parquet -o {out}/scores.csv",
        "score_events", "'collider_classify', 'signal.parquet'",
        OBJECT_EVENTS, "events", after="collider classify",
    ),
    *both(
        "collider hunt", "events.parquet --mass m --features a,b,c,d -o {out}",
        "hunt", "'events.parquet', '{out}', mass='m', features=list('abcd')",
        TABLE_EVENTS, "events",
    ),
    *readers("csv", "read_csv", "usecols"),
    *readers("txt", "read_csv", r"sep=r'\s+', usecols"),
    *readers("parquet", "read_parquet", "columns"),
]  # fmt: skip
DOORS = {door.name: door for door in _LIST}
