"""CPU time and peak memory of every command and Python function, at two sizes, on one core.

python -m benchmarks.doors                              every door but `compile`
python -m benchmarks.doors show "haithem.*" compile     some, by name or pattern

A process starts with its parent's peak memory, so this one imports nothing heavy.
"""

import compileall
import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import nullcontext
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Annotated

import typer

from benchmarks.doors_list import DOORS, SCALES, Door

ROOT = Path(__file__).parent.parent
# An installed package has its bytecode.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}


def command_line(door: Door, scale: int, inputs: Path) -> list[str]:
    size, words = door.size * scale, json.loads((inputs / "words.json").read_text())
    text = door.job.format(n=size, side=round(size**0.5), out=door.out, **words)
    if text.startswith("haithem "):
        return [str(Path(sys.executable).with_name("haithem")), *shlex.split(text)[1:]]
    return [sys.executable, "-c", f"import haithem; {text}"]


def measure(door: Door, scale: int, inputs: Path) -> str:
    """Run a door in a new process. Its children count: their time, and the largest one's memory."""
    folder = inputs / str(scale)
    if door.after and not (folder / DOORS[door.after].out).exists():
        measure(DOORS[door.after], scale, inputs)
    shutil.rmtree(folder / door.out, ignore_errors=True)
    (folder / door.out).mkdir()
    cache = {"XDG_CACHE_HOME": str(folder / door.out)} if door.cold else {}
    with TemporaryFile("w+") as log:
        process = subprocess.Popen(
            command_line(door, scale, inputs),
            cwd=folder,
            env=ENVIRONMENT | cache,
            stdout=log,
            stderr=log,
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            shutil.rmtree(folder / door.out)
            raise ChildProcessError(f"{door.name} failed:\n{log.read()[-2000:]}")
    return f"{usage.ru_utime + usage.ru_stime:.2f} s, {usage.ru_maxrss / 1024:.0f} MB"


def chosen(patterns: list[str] | None) -> list[Door]:
    if not patterns:
        return [door for door in DOORS.values() if not door.cold]
    for pattern in patterns:
        if not any(fnmatch(name, pattern) for name in DOORS):
            raise typer.BadParameter(f"no door is called {pattern}. There are: {', '.join(DOORS)}.")
    return [door for name, door in DOORS.items() if any(fnmatch(name, p) for p in patterns)]


def main(
    names: Annotated[list[str] | None, typer.Argument()] = None,
    seed: int = 0,
    folder: Annotated[
        Path | None, typer.Option(help="Keep the inputs here, or reuse them.")
    ] = None,
) -> None:
    """Print a row of Markdown as each door finishes."""
    doors, failed = chosen(names), False
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    compileall.compile_dir(ROOT / "haithem", quiet=1)
    with nullcontext(folder) if folder else TemporaryDirectory() as kept:
        inputs = Path(kept, f"seed_{seed}").absolute()
        if not (inputs / "words.json").exists():
            making = [sys.executable, "-m", "benchmarks.doors_inputs", inputs, str(seed)]
            subprocess.run(making, cwd=ROOT, env=ENVIRONMENT, check=True)
        print("| Door | Small input | Small | Ten times larger |\n|---|---|---|---|")
        for door in doors:
            try:
                cells = [measure(door, scale, inputs) for scale in SCALES[: 1 + bool(door.size)]]
            except ChildProcessError as error:
                print(error, file=sys.stderr)
                cells, failed = ["failed"], True
            small = f"{door.size:,} {door.unit}" if door.size else door.unit
            print("|", " | ".join([f"`{door.name}`", small, *cells, ""][:4]), "|", flush=True)
    raise typer.Exit(failed)


if __name__ == "__main__":
    typer.run(main)
