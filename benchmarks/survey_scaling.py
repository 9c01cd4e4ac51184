"""How do a survey's time, memory, token estimate and page grow with its number of Lagrangians?

python benchmarks/survey_scaling.py runs/scaling 20 200 --probes 2560

Each size gets a run folder under the first argument, which must be new for the times to count. The
value of experiments is written beside it, as ranking_SIZE.md.
"""

import logging
import os
import shutil
import time
from pathlib import Path

import pandas as pd
import typer
from discover import timed
from playwright.sync_api import sync_playwright

from haithem.files.run_folder import REPORT, WEB_PAGE, RunFolder
from haithem.pipeline.analysis import Analysis
from haithem.pipeline.survey import DEFAULTS
from haithem.report.markdown import Sections
from haithem.report.record import Report
from haithem.workflow.agents.proposer import ModelProposer
from haithem.workflow.agents.settings import AgentSettings
from haithem.workflow.agents.setup import prepare
from haithem.workflow.views import view_leaves

RATES = r"^(m_dm|omega_h2|sigma_s[id]_[pn]|sigmav(_[a-z_]+)?|br_h_inv|p_ann|self_interaction)$"


def main(folder: Path, sizes: list[int], probes: int = DEFAULTS["probes"]) -> None:
    """Survey samples of the theories with two multiplets, the smallest first."""
    runs = {size: RunFolder(folder / str(size)) for size in sorted(sizes)}
    # All are timed first: a child's peak memory would count what this process has loaded by then.
    for size, run in runs.items():
        options = ("--multiplets", 2, "--sample", size, "--probes", probes, "--strategy", "guided")
        timed(f"{size} Lagrangians", "survey", *options, "-o", run.path)
    os.environ.setdefault("OPENAI_API_KEY", "never sent")
    logging.basicConfig(format="  %(message)s")
    logging.getLogger("haithem").setLevel(logging.INFO)
    for size, run in runs.items():
        report = run.read(REPORT, Report)
        print(
            f"{size}: {report.search.probes:,} probes, {len(report.regions):,} regions, "
            f"{len(report.tree.degenerate_pairs):,} degenerate pairs, "
            f"{len(report.search.failed)} failed"
        )
        for name in (REPORT, WEB_PAGE):
            print(f"  {name}: {(run / name).stat().st_size / 1e6:.1f} MB")
        _time_page(run / WEB_PAGE)
        (folder / f"ranking_{size}.md").write_text(Sections(report, ())("value"), encoding="utf-8")
        analysis = Analysis.finished_in(run)
        _check_rates(analysis.pool.allowed)
        # Choosing the leaves logs the estimate, and calls no model.
        leaves = view_leaves(analysis.pool, analysis.tree, analysis.inputs.prospects)
        setup = prepare(AgentSettings(model="any model"))
        ModelProposer(setup, analysis.search.inputs.limits).select(leaves)


def _check_rates(allowed: pd.DataFrame) -> None:
    rates = allowed.filter(regex=RATES)
    wrong = ~((rates >= 0) & (rates < float("inf")))
    print(
        f"  {wrong.any(axis='columns').sum()} of {len(allowed):,} allowed points have a negative, "
        f"infinite or missing value among {len(rates.columns)} rates"
    )


def _time_page(path: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(path.resolve().as_uri())
        loaded = time.perf_counter()
        page.get_by_role("button", name="Open the degenerate leaves").click()
        page.screenshot()
        print(
            f"  it loads in {loaded - start:.1f} s, unfolds in {time.perf_counter() - loaded:.1f} s"
        )


if __name__ == "__main__":
    typer.run(main)
