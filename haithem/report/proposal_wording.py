"""Proposals and pairs of regions in plain words. Nothing is escaped."""

from collections.abc import Collection, Iterable

from haithem.render.text import counted, listed, number, percent
from haithem.report.record import Report
from haithem.report.wording import MOST_NAMED, projection_title, region_title
from haithem.tree.pairs import Pair
from haithem.workflow.findings import LeafFindings, OpenPair
from haithem.workflow.proposal import Proposal, Status, Verdict
from haithem.workflow.verdicts import ONE_SIDE

MOST_PAIRS = 6
ALL_DIGITS = 12  # a threshold may lie in a narrow gap
BASES = {"computed": "computed", "verified": "verified at the source", "judgement": "judgement"}
STATUSES = {
    Status.ACCEPTED: "it passed the checks",
    Status.PROVISIONAL: "not counted, because a source or the referee could not be reached",
    Status.ARGUED: "not counted, because no formula expresses it",
    Status.IMPOSSIBLE: "not counted, and its branch ends",
    Status.NO_SPLIT: "a published limit that parts no pair",
    Status.REJECTED: "it failed a check",
}
VERDICT_HEADINGS = (
    "Region", "Verdict", "Yes", "No", "Unresolved", "No signal", "Median (central 95%)"
)  # fmt: skip


def pairs(regions: Iterable[Pair]) -> str:
    """Write pairs of regions as "R1–R2 and R1–R3"."""
    return listed(("–".join(two) for two in regions), most=MOST_PAIRS) or "none"


def parted(report: Report, regions: Collection[Pair]) -> str:
    """Name some pairs or, in a survey, count them."""
    return counted(len(regions), "pair") if report.is_survey else pairs(regions)


def proposer(report: Report) -> str:
    """Say who made the proposals, and at what cost."""
    if report.workflow is None:
        return ""
    if not report.workflow.language_model:
        return (
            "No language model ran. The embedded analyst chose measurements from its catalogue and "
            "set their thresholds; it claims no novelty."
        )
    usage = report.workflow.usage
    return (
        f"The language model {report.workflow.proposer} was called {counted(usage.calls, 'time')}, "
        f"with {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out. Its reasoning, "
        "feasibility ratings and claims of novelty are its own judgement."
    )


def news(report: Report) -> list[str]:
    """Say what published limits that are not among the cuts already exclude."""
    if report.workflow is None or not report.workflow.news:
        return []
    titles = {proposal.id: proposal.title for proposal in report.proposals}
    left = report.workflow.pairs_without_excluded
    return [
        f"A published limit that is not among the cuts already excludes {percent(found.share)} of "
        f"{found.region} ({region_title(report, found.region)}), in leaf {found.leaf}: "
        f"{titles[found.proposal]}."
        for found in report.workflow.news
    ] + [
        "The limit is the proposer's reading of a paper: confirm it there before you quote this. "
        f"Without the excluded parts, the tree leaves {counted(left.degenerate, 'pair')} "
        f"degenerate, of which the proposals separate {left.separated}."
    ]


def left(leaf: LeafFindings) -> str:
    """Name the pairs that the proposals leave degenerate in a leaf or, if many, count them."""
    if leaf.pairs_remaining > MOST_PAIRS:
        return counted(leaf.pairs_remaining, "pair")
    return pairs(pair.regions for pair in leaf.remaining)


def effort(proposal: Proposal) -> str:
    """Say how far a proposal is from being measured."""
    gain = f", {number(proposal.sensitivity_gain)} times more sensitive" * (
        proposal.sensitivity_gain != 1
    )
    return f"{proposal.feasibility or 'already measured'}{gain}"


def question(proposal: Proposal) -> str:
    """Say what the formula of a proposal is compared with."""
    threshold = f"{number(proposal.threshold, ALL_DIGITS)} {proposal.unit}".strip()
    return f"above {threshold}"


def signal_condition(report: Report, proposal: Proposal) -> str:
    """Say which signal a proposal needs, and on what reach that rests."""
    signal = proposal.signal
    if signal is None:
        return "none"
    if signal.projection:
        source = projection_title(report, signal.projection)
    else:
        source = "the formula itself" if signal.rate == proposal.formula else f"{signal.rate}"
        source += f" against a reach of {signal.reach}" * (signal.reach != "1")
        source += f" ({signal.reference})" if signal.reference else ""
    if proposal.sensitivity_gain == 1:
        return source
    return f"{source}, made {number(proposal.sensitivity_gain)} times more sensitive"


def spread(verdict: Verdict) -> str:
    """Write a formula's median in a region, with its central 95%."""
    if verdict.median is None:
        return "–"
    if number(verdict.low) == number(verdict.high):
        return number(verdict.median)
    return f"{number(verdict.median)} ({number(verdict.low)} to {number(verdict.high)})"


def verdict_row(verdict: Verdict) -> tuple[str, ...]:
    """Return the cells under `VERDICT_HEADINGS`."""
    parts = verdict.share_yes, verdict.share_no, verdict.share_unresolved, verdict.share_no_signal
    unconfirmed = verdict.side == "undecided" and max(parts[:2]) >= ONE_SIDE
    side = "unconfirmed" if unconfirmed else verdict.side
    return verdict.region, side, *map(percent, parts), spread(verdict)


def differences(pair: OpenPair) -> str:
    """Say in what the two regions of a pair differ."""

    def span(bounds: tuple[float, float] | None, unit: str) -> str:
        ends = " to ".join(dict.fromkeys(map(number, bounds or ())))
        return f"{ends} {unit}".strip() if bounds else "none"

    labels = listed(label.replace("lagrangian", "Lagrangian") for label in pair.labels)
    parts = [
        f"{found.quantity} ({' against '.join(span(ends, found.unit) for ends in found.ranges)})"
        for found in pair.differences[:MOST_NAMED]
    ]
    if parts:
        return f"They differ in {'; '.join(parts)}{f'; and their {labels}' * bool(labels)}."
    overlap = "They overlap, or all but, in every computed quantity"
    return overlap + f", and differ in their {labels}" * bool(labels) + "."
