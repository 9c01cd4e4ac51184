"""`haithem collider`: simulated events, and two learned searches on event files."""

import typer

from haithem.cli.collider.classify import classify, score
from haithem.cli.collider.hunt import hunt
from haithem.cli.collider.simulate import simulate
from haithem.startup import with_kernels

collider = typer.Typer(
    no_args_is_help=True, help="Simulate collider events, and search event files for a signal."
)
collider.command()(with_kernels(simulate))
collider.command()(classify)
collider.command()(score)
collider.command()(with_kernels(hunt))
