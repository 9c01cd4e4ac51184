"""The value of experiments in plain words, for the pages and the terminal. Nothing is escaped."""

from collections.abc import Iterable, Iterator
from statistics import fmean

from haithem.render.text import counted, listed, percent
from haithem.report.record import Report
from haithem.report.wording import MOST_LISTED, projection_title
from haithem.report.worth import ProposalWorth
from haithem.tree.ranking import BestSet, Outlook, Scenario

SCENARIOS: dict[Scenario, str] = {
    "nominal": "As projected",
    "weaker": "Every reach weaker by its uncertainty",
    "stronger": "Every reach stronger by its uncertainty",
    "firm": "Without cancelled experiments and guessed curves",
}
EXPERIMENT_HEADINGS = (
    "Rank",
    "Projection",
    "Bits",
    "Regions detected",
    "Pairs separated",
    "Only by it",
)
SCENARIO_HEADINGS = (
    "Scenario",
    "Pairs separated",
    "Regions unreached",
    "Most valuable",
    "Best set",
)
BRACKETED: tuple[Scenario, ...] = ("nominal", "weaker", "stronger")
PODIUM = 3


def experiment_rows(report: Report) -> Iterator[tuple[str, ...]]:
    """Yield the cells under `EXPERIMENT_HEADINGS` for each projection that could see a region.

    Brackets hold the figures for the weaker and the stronger reaches, where they differ.
    """
    figures = {
        (scenario, worth.projection): (len(worth.detects), worth.separates, worth.alone)
        for scenario, outlook in report.tree.ranking.items()
        for worth in outlook.experiments
    }
    bits = {w.projection: w.information for w in report.tree.ranking["nominal"].experiments}
    for rank, name in enumerate(useful(report), start=1):
        columns = zip(*(figures[case, name] for case in BRACKETED), strict=True)
        cells = (
            f"{nominal:,}" + f" ({weaker:,}, {stronger:,})" * (not weaker == nominal == stronger)
            for nominal, weaker, stronger in columns
        )
        yield str(rank), projection_title(report, name), f"{bits[name]:.2f}", *cells


def useful(report: Report) -> list[str]:
    """Return the projections that achieve anything in some scenario, the most valuable first."""
    ranking = report.tree.ranking
    active = {
        worth.projection
        for outlook in ranking.values()
        for worth in outlook.experiments
        if worth.detects or worth.alone
    }
    return [w.projection for w in ranking["nominal"].experiments if w.projection in active]


def idle(report: Report) -> str:
    """Say which projections would see no region, even with a stronger reach."""
    active = useful(report)
    names = (source.id for source in report.provenance.projections if source.id not in active)
    blind = titles(report, names, "or")
    return blind and f"No region is detected, even with the stronger reach, by {blind}."


def titles(report: Report, projections: Iterable[str], last: str = "and") -> str:
    """Name some projections."""
    return listed((projection_title(report, name) for name in projections), last)


def scenario_rows(report: Report) -> Iterator[tuple[str, ...]]:
    """Yield the cells under `SCENARIO_HEADINGS`."""
    for scenario, outlook in report.tree.ranking.items():
        best = outlook.best_sets[:PODIUM]
        yield (
            SCENARIOS[scenario],
            f"{outlook.separates:,}",
            f"{len(outlook.unreached):,}",
            "; ".join(projection_title(report, name) for name in podium(outlook)) or "–",
            f"{members(report, best[-1])}: {counted(best[-1].separates, 'pair')}" if best else "–",
        )


def podium(outlook: Outlook) -> list[str]:
    """Return the most valuable projections, if their outcome says anything."""
    return [w.projection for w in outlook.experiments[:PODIUM] if w.information or w.alone]


def members(report: Report, best: BestSet) -> str:
    """Name the projections of a set."""
    names = titles(report, best.projections)
    return names + " (the best that extends the set before)" * (not best.exhaustive)


def proposal_worth(worth: ProposalWorth) -> str:
    """Say what a proposal adds to the tree."""
    return (
        f"It detects {counted(len(worth.detects), 'region')} in this leaf. Counting every leaf, it "
        f"separates {counted(worth.separates, 'pair')} by itself, and {worth.alone:,} would stay "
        "degenerate without it."
    )


def unreached(report: Report) -> str:
    """Say which regions no projection reaches and, in a survey, how much of one they see."""
    regions = report.tree.ranking["nominal"].unreached
    names = listed(regions, "or")
    if len(regions) > MOST_LISTED:
        names = f"{len(regions):,} of the regions"
    sentence = f"No projection reaches {names}."
    if not regions:
        sentence = "Every region is within the reach of some projection, at least in part."
    seen = percent(fmean(region.testable_share for region in report.regions))
    return sentence + f" Together they would see {seen} of the average region." * report.is_survey
