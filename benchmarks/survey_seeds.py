"""Do surveys with different seeds agree, and do the splits of each hold on the others' points?

for seed in 0 1 2; do haithem survey --seed $seed -o runs/seed_$seed; done
python benchmarks/survey_seeds.py runs/seed_0 runs/seed_1 runs/seed_2

It takes the folders of `discover` too.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import typer

from haithem.files.run_folder import REPORT, RunFolder
from haithem.pipeline.analysis import Analysis
from haithem.report.record import Report, ReportedRegion
from haithem.report.standings import podium
from haithem.scan.scores import unmatched
from haithem.tree.pairs import count_pairs
from haithem.tree.pool import leaf_points
from haithem.tree.signature import SignatureTree
from haithem.workflow.proposal import Feasibility, Status, accepted_pairs
from haithem.workflow.verdicts import FEWEST_POINTS, ONE_SIDE, judge, parse_question, read
from haithem.workflow.views import view_leaves

LARGEST_GAIN = 100
NEARLY = 0.8  # of a region on the side that was claimed for it


def matches(region: ReportedRegion, report: Report) -> list[str]:
    """Return the regions of a survey that match one of another, in the same Lagrangian."""
    alike = (other for other in report.regions if other.lagrangian == region.lagrangian)
    return [other.id for other in alike if not unmatched([region], [other])]


def retried(report: Report, other: Report, analysis: Analysis) -> Iterator[tuple[float, bool]]:
    """For each verdict of yes or no, yield the share on that side among another run's points.

    With it goes whether that run filled a gap, and so joined the region with another.
    """
    joined = {region.id for region in other.regions if len(matches(region, report)) > 1}
    for leaf in report.tree.degenerate_leaves:
        same = {region: matches(report.region[region], other) for region in leaf.regions}
        wanted = {region: 1.0 for found in same.values() for region in found}
        points = leaf_points(analysis.pool, leaf.model_copy(update={"regions": wanted}))
        counts = points["region"].value_counts()
        enough = dict.fromkeys(counts.index[counts >= FEWEST_POINTS], 1.0)
        tree = SignatureTree(root=None, leaves=(leaf.model_copy(update={"regions": enough}),))
        for view in view_leaves(analysis.pool, tree, analysis.inputs.prospects):
            for proposal in report.proposals:
                if proposal.leaf != leaf.id or proposal.status is not Status.ACCEPTED:
                    continue
                question = parse_question(proposal, proposal.kind, view)
                again = {v.region: v for v in judge(read(question, view), question.threshold, view)}
                yield from (
                    (getattr(again[region], f"share_{verdict.side}"), region in joined)
                    for verdict in proposal.verdicts
                    if verdict.side != "undecided"
                    for region in same[verdict.region]
                    if region in again
                )


def describe(run: Path, report: Report, reports: list[Report]) -> None:
    """Print a run's regions that all the others found too, its best experiments and its splits."""
    lone = [r for r in report.regions if not all(matches(r, other) for other in reports)]
    total = len(report.regions)
    print(f"{run}: {total - len(lone)} of {total} regions ({1 - len(lone) / total:.0%}) in all")
    for region in lone:
        print(f"  not in all: {region.lagrangian}: {region.name}, {region.cells} cells")
    best = report.tree.ranking["nominal"].experiments[:5]
    print("  most valuable: " + ", ".join(f"{w.projection} {w.information:.2f}" for w in best))
    print(f"  {len(report.tree.leaves)} leaves, {len(report.tree.degenerate_leaves)} degenerate")
    modest = [p for p in report.proposals if p.sensitivity_gain <= LARGEST_GAIN]
    planned = [p for p in modest if p.feasibility is not Feasibility.SPECULATIVE]
    for label, proposals in (("the proposals", modest), ("those not speculative", planned)):
        pairs = count_pairs(report.tree.leaves, accepted_pairs(proposals))
        print(
            f"  {label} separate {len(pairs.separated)} of {pairs.degenerate} degenerate pairs "
            f"({len(pairs.separated) / max(pairs.degenerate, 1):.0%})"
        )


def main(runs: list[Path]) -> None:
    """Compare the runs in these folders."""
    folders = [RunFolder.existing(run) for run in runs]
    reports = [folder.read(REPORT, Report) for folder in folders]
    for run, report in zip(runs, reports, strict=True):
        describe(run, report, reports)
    agree = len({frozenset(podium(report.tree.ranking["nominal"])) for report in reports}) == 1
    print(f"The most valuable experiments are {'the same' if agree else 'not the same'}.")
    analyses = [Analysis.finished_in(folder) for folder in folders]
    for run, report in zip(runs, reports, strict=True):
        others = (pair for pair in zip(reports, analyses, strict=True) if pair[0] is not report)
        tried = [one for other in others for one in retried(report, *other)]
        shares, joined = np.reshape(tried, (-1, 2)).T
        print(
            f"{run}: of {len(shares):,} verdicts tried on another run, "
            f"{(shares >= ONE_SIDE).sum():,} hold, and {(shares < NEARLY).sum()} have under "
            f"{NEARLY:.0%} of the region on their side. In {joined[shares < NEARLY].sum():.0f} of "
            "those the other run had joined the region with a second one."
        )


if __name__ == "__main__":
    typer.run(main)
