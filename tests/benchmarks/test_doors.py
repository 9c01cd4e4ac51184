"""The benchmark of doors leaves out no command and no public function. Nothing is timed here."""

import typer

import haithem
from benchmarks.doors_list import DOORS
from haithem.cli.app import app


def commands(group, above=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{above}{name} ")
        else:
            yield above + name


def test_every_command_and_function_is_timed_at_two_sizes():
    functions = {f"haithem.{name}" for name in haithem.__all__ if name.islower()}
    wanted = {*commands(typer.main.get_command(app)), *functions}
    assert {"collider hunt", "haithem.discover"} < wanted
    assert wanted <= {name for name, door in DOORS.items() if door.size}
