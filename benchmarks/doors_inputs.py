"""The files on which `doors.py` runs, all from one seed. It also compiles the kernels."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import typer

import haithem
from benchmarks import doors_list as sizes
from benchmarks.hunt_toys import background, resonance
from haithem.files.tables import write_csv
from haithem.scan.board import parameter_box
from haithem.theory.lagrangian import Lagrangian
from haithem.theory.sampler import sample_lagrangians
from tests.classify.toys import toy_events, write_events

TABLES = {"points": sizes.POINTS, "roots": sizes.ROOTS, "exports": sizes.EXPORTS}


def drawn_points(model: Lagrangian, rows: int, seed: int) -> pd.DataFrame:
    box = parameter_box(model)
    unit = np.random.default_rng(seed).random((rows, len(box.names)))
    return pd.DataFrame(box.from_unit(unit), columns=box.names)


def viable_model(seed: int) -> Lagrangian:
    """The first sampled theory of two multiplets in which a short search finds allowed points."""
    models = sample_lagrangians(seed, [2])
    return next(one for one in models if haithem.search(one, strategy="guided", turns=4).regions)


def write_inputs(folder: Path, model: Lagrangian, scale: int, seed: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    stage = {"rounds": 1, "steps": 2 * scale, "batch": 4}
    games = {"count": 2 * scale, "multiplets": [2], "turns": [4], "width": 32}
    for name, entries in {
        "model": model.to_data(),
        "growing": next(sample_lagrangians(seed, [scale])).to_data(),
        "training": {"size": "tiny", "games": games, "pretraining": stage, "ppo": stage},
    }.items():
        (folder / f"{name}.yaml").write_text(json.dumps(entries))

    write_csv(drawn_points(model, 1, seed), folder / "one.csv")
    for name, rows in TABLES.items():
        write_csv(drawn_points(model, rows * scale, seed), folder / f"{name}.csv")
    unit = np.random.default_rng(seed).random((5, sizes.LEPTON_POINTS * scale))
    names = ["M(L+)", "M(E+)", "lambda(L+,mu)", "lambda(E+,mu)", "y(L+,E+)"]
    np.savez(
        folder / "leptons", **dict(zip(names, [*3e3 * unit[:2] + 500, *unit[2:]], strict=True))
    )

    count = sizes.TABLE_EVENTS * scale
    events = pd.concat([background(count, seed), resonance(count // 1000, seed)], ignore_index=True)
    write_csv(events, folder / "events.csv")
    (folder / "events.txt").write_text((folder / "events.csv").read_text().replace(",", " "))
    events.to_parquet(folder / "events.parquet")
    for signal, name in enumerate(["background", "signal"]):
        objects = toy_events(sizes.OBJECT_EVENTS * scale, [seed, signal], signal)
        write_events(objects, folder / f"{name}.parquet")


def compile_kernels() -> None:
    haithem.score_leptons(["L+"], {"M(L+)": 1000})
    haithem.hunt(background(10_000, 0), mass="m", features=["a", "b"])
    with TemporaryDirectory() as folder:
        haithem.simulate("dijet", Path(folder, "events.parquet"), 1)


def main(folder: Path, seed: int) -> None:
    """Write a folder for each size. The words for the command lines come last."""
    model = viable_model(seed)
    compile_kernels()
    for scale in sizes.SCALES:
        write_inputs(folder / str(scale), model, scale, seed)
    # The plane of the first and the last parameter goes through the best point of a search.
    found = haithem.search(model, strategy="guided", turns=4).regions[0].benchmark
    first, *others, last = [parameter.name for parameter in model.parameters]
    plane = " ".join([first, last, *(f"--set {name}={found[name]}" for name in others)])
    (folder / "words.json").write_text(json.dumps({"solve": first, "plane": plane}))


if __name__ == "__main__":
    typer.run(main)
