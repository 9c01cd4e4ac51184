"""The `haithem` command: its subcommands, and what a failure looks like to the user."""

import atexit
import gc
import logging
import sys
from typing import Annotated, NoReturn

import typer

from haithem.cli.build import build
from haithem.cli.collider import collider
from haithem.cli.discover import discover, search
from haithem.cli.evaluate import evaluate
from haithem.cli.export import export
from haithem.cli.plane import plane
from haithem.cli.replay import replay
from haithem.cli.report import report
from haithem.cli.show import show
from haithem.cli.survey import survey
from haithem.cli.train import train
from haithem.files.errors import InputError
from haithem.render.text import printable
from haithem.startup import collect_seldom, with_kernels

BAD_INPUT = 2

app = typer.Typer(
    name="haithem",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # plain help: Rich's takes longer to import than all the rest
    context_settings={"help_option_names": ["-h", "--help"]},
)

# Commands, in the order of `--help`. Their modules import heavy libraries only when they run.
app.command()(with_kernels(discover))
app.command()(show)
app.command()(with_kernels(evaluate))
app.command()(with_kernels(search))
app.command()(report)
app.command()(replay)
app.command()(with_kernels(survey))
app.command()(with_kernels(plane))
app.command()(export)
app.command()(with_kernels(train))
app.add_typer(build, name="build")
app.add_typer(collider, name="collider")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"haithem {version('haithem')}")
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
    quiet: Annotated[
        bool, typer.Option("--quiet", "-q", help="Log only warnings and errors.")
    ] = False,
) -> None:
    """From a dark-matter Lagrangian to its allowed regions and the observables that tell them
    apart. Start with: haithem discover inert_doublet -o RUN
    """
    from haithem.render.terminal import LogHandler

    logger = logging.getLogger("haithem")
    logger.handlers = [LogHandler()]
    logger.setLevel(logging.WARNING if quiet else logging.INFO)


def _fail(message: str) -> NoReturn:
    typer.echo(f"Error: {printable(message)}", err=True)
    sys.exit(BAD_INPUT)


def main() -> None:
    """Run the command line. Bad input exits with 2 and one message; Ctrl-C exits with 130."""
    collect_seldom()
    atexit.register(gc.freeze)  # the last collection would take half a second and free nothing
    try:
        app(prog_name="haithem")
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}. Check the path, its permissions and the disk.")
