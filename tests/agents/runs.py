"""Run folders with invented regions, and the real commands on them."""

import json
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import haithem
from haithem.files.run_folder import REPORT, RunFolder
from haithem.report.record import Report
from tests.agents.stand_ins import Server
from tests.pipeline.runs import command
from tests.workflow.synthetic import bright, searched

TWO = (bright(500), bright(1200))
FOUR = (bright(200, sigmav_gamma_h=1e-27), *TWO, bright(3000))


def shortened(pages=False):
    """Leave out the figures and perhaps the pages, which take most of a run's time."""
    if pages:
        return patch("haithem.report.page.plan_figures", return_value={})
    return patch(
        "haithem.pipeline.run.write_report", lambda folder, report, _: folder.write(REPORT, report)
    )


def search_into(folder, regions, **settings):
    """Run `discover` with the analyst, on a search that finds these regions."""
    with (
        patch("haithem.pipeline.jobs.lagrangian_board"),
        patch("haithem.pipeline.jobs.full_search", return_value=searched(*regions, size=30)),
        shortened(),
    ):
        return haithem.discover("inert_doublet", folder, config=settings).folder


@dataclass
class Run:
    folder: Path
    server: Server
    capsys: object

    def command(self, *arguments, pages=True):
        """Run `haithem` with these arguments, through its entry point."""
        with shortened(pages):
            return command(self.capsys, *arguments)

    def arguments(self, model="scripted", **settings):
        """Return the arguments of `discover` that keep every service on the stand-in."""
        config = self.folder.parent / "settings.yaml"
        config.write_text(json.dumps({"agents": self.server.settings(**settings)}))
        return "discover", "inert_doublet", "-o", self.folder, "--config", config, "--model", model

    def discover(self, pages=False, **settings):
        return self.command(*self.arguments(**settings), pages=pages)

    @property
    def report(self):
        return RunFolder(self.folder).read(REPORT, Report)

    @property
    def accepted(self):
        return [proposal for proposal in self.report.proposals if proposal.status == "accepted"]

    def written(self):
        """Return the bytes of every file in the folder."""
        return b"".join(path.read_bytes() for path in self.folder.rglob("*") if path.is_file())
