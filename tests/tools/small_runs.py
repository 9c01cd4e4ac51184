"""A tiny run of the builder, the hunt and the classifier, each of which keeps work to resume from.

`python -m tests.tools.small_runs FOLDER` stores them, as in tests/data/runs.
"""

import shutil
import sys
from pathlib import Path
from unittest.mock import patch

import pandas as pd

import haithem
from benchmarks.hunt_toys import background, resonance
from haithem.builder.settings import LEPTONS
from tests.classify.toys import gaussians

# Rounded, so that every processor has the same events.
EVENTS = pd.concat([background(900, 0), resonance(30, 0, 2500)])[["m", "a"]].round(2)
SIGNAL, BACKGROUND = gaussians(150, 0, 1).round(2), gaussians(150, 1).round(2)
TINY_AGENT = LEPTONS.model_copy(update={"width": 2, "environments": 2, "steps": 25})


def build(folder, evaluations=100):
    with (
        patch("haithem.builder.api.LEPTONS", TINY_AGENT),
        patch("haithem.builder.run.CHECKPOINT_SECONDS", -1),
        patch("haithem.builder.leptons.report.NEAREST", 1),
    ):
        return haithem.build_leptons(folder, data="paper", evaluations=evaluations)


def hunt(folder):
    with patch("haithem.collider.hunt.scan.KEPT_AFTER", 0):
        return haithem.hunt(EVENTS, folder, mass="m", features=["a"], bins=8, threads=1)


def classify(folder, **options):
    with patch("haithem.collider.classify.classifiers._MAX_TREES", 3):
        return haithem.classify(SIGNAL, BACKGROUND, folder, epochs=1, **options)


RUNS = {"build": build, "hunt": hunt, "classify": classify}

if __name__ == "__main__":
    for name, run in RUNS.items():
        run(folder := Path(sys.argv[1], f"{name}_format_1"))
        shutil.rmtree(folder / "figures")
        for unwanted in ("**/dense.*", "model.*", "*.parquet", "report.md", ".lock"):
            for path in folder.glob(unwanted):
                path.unlink()
