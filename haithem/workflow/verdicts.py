"""A draft's question, evaluated on every point of a leaf. This result routes the regions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from haithem.files.digits import rounded
from haithem.files.errors import InputError
from haithem.files.yaml import quoted, suggest
from haithem.formula.language import Array, Formula, FormulaError, parse_formula
from haithem.workflow.instruments import Sensitivity
from haithem.workflow.leaf import LeafView
from haithem.workflow.proposal import Draft, Histogram, Kind, Side, Signal, Verdict

ONE_SIDE = 0.95  # a region is on one side when this much of it is
SLIVER, SLIVER_SIDE = 0.2, 0.99  # and where a leaf holds under the first of it, the second
FEWEST_POINTS = 20  # with fewer, the rest of a region could hide between them
DETECTION = 3.0  # a 3σ signal over the exclusion reach, where a projection gives no figure
SPECTRUM = 10.0  # what the shape of a spectrum needs, over the exclusion reach
DECIMALS = 6  # of a share
LARGEST = 1e300  # leaves room to add a resolution, and to round
BINS = 40
WIDEST_HISTOGRAM = 1e6  # a logarithmic axis ends this factor from the threshold
ZERO_GAP = 30.0  # on it, zeros stand this factor below the other values and the threshold
FORBIDDEN = frozenset(
    {"region", "mechanism", "verdict", "turn", "half", "leaf", "lagrangian", "weight"}
)

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Question:
    """Is `formula` above `threshold`, where the signal over its reach is at least `needed`?

    A rate is its own formula: there is then no `needed`, and too faint a signal is the answer no.
    """

    formula: Formula
    threshold: float
    resolution: Formula
    sensitivity: Sensitivity
    needed: float | None
    spectral: bool = False


@dataclass(frozen=True)
class Reading:
    """What an instrument would make of each point: a value, known to lie from `low` to `high`."""

    value: Array
    low: Array
    high: Array
    seen: Mask  # there is a signal, and the formula is a number
    names: frozenset[str]  # what was read, which sets the points' weights


def parse_question(draft: Draft, kind: Kind, leaf: LeafView) -> Question:
    """Parse a draft's formulas, or raise `InputError` with the remedy."""
    rate, strength, detection = _parse_signal(draft.signal, leaf)
    sensitivity = Sensitivity(rate, strength, draft.sensitivity_gain, leaf)
    if draft.measures == "rate":
        # A published limit excludes at its own level. A 3σ signal is measured to a third of itself.
        published = kind is Kind.LITERATURE_SPLIT
        if published and any(reach.name in strength.names for reach in leaf.reaches.values()):
            raise InputError("signal: a projection is no published limit. Give the limit's own.")
        threshold = 1.0 if published else rounded(detection / draft.sensitivity_gain)
        resolution = parse_formula("0" if published else repr(rounded(threshold / 3)))
        return Question(strength, threshold, resolution, sensitivity, None)
    if draft.formula is None or draft.threshold is None or draft.resolution is None:
        raise InputError(f"a {draft.measures} needs a formula, a threshold and a resolution.")
    formula = _parse("formula", draft.formula, leaf)
    if formula.is_condition or not formula.names:
        raise InputError("formula: write the quantity that is measured, and its threshold apart.")
    spectral = draft.measures == "spectrum"
    needed = (SPECTRUM if spectral else detection) / draft.sensitivity_gain
    resolution = _parse("resolution", draft.resolution, leaf)
    return Question(formula, draft.threshold, resolution, sensitivity, needed, spectral)


def _parse_signal(signal: Signal | None, leaf: LeafView) -> tuple[Formula, Formula, float]:
    """Return a signal's rate, that rate over the exclusion reach, and what a 3σ signal needs."""
    if signal and signal.projection and not (signal.rate or signal.reach):
        if signal.projection not in leaf.reaches:
            hint = suggest(signal.projection, leaf.reaches)
            raise InputError(f"signal: unknown projection {quoted(signal.projection)}. {hint}")
        reach = leaf.reaches[signal.projection]
        return parse_formula(reach.name), parse_formula(reach.name), reach.discovery_factor
    if not (signal and signal.rate and signal.reach) or signal.projection:
        raise InputError(
            "signal: nothing is measured without a signal. Give either a projection, or a rate and "
            "a cited reach."
        )
    rate = _parse("signal.rate", signal.rate, leaf)
    limit = _parse("signal.reach", signal.reach, leaf)
    text = rate.text if limit.root == 1 else f"({rate.text}) / ({limit.text})"
    return rate, _parse("signal", text, leaf), DETECTION


def _parse(entry: str, text: str, leaf: LeafView) -> Formula:
    try:
        if labels := sorted(parse_formula(text).names & FORBIDDEN - set(leaf.names)):
            raise FormulaError(f"{labels[0]!r} is a label, which no instrument measures.")
        return parse_formula(text, leaf.names)
    except FormulaError as error:
        raise InputError(f"{entry}: {error}") from error


def evaluate(formula: Formula, leaf: LeafView) -> Array:
    """Return a formula's value at each point of a leaf: NaN where it overflows."""
    value = np.broadcast_to(formula.evaluate(leaf.points), len(leaf.points))
    return np.where(np.abs(value) < LARGEST, value, np.nan)


def read(question: Question, leaf: LeafView) -> Reading:
    """Evaluate a question's formula, resolution and signal condition on a leaf."""
    value, resolution = evaluate(question.formula, leaf), evaluate(question.resolution, leaf)
    ends = [value - resolution, value + resolution]
    seen = np.isfinite(value) & np.isfinite(resolution)
    if question.needed is not None:
        ends += question.sensitivity.recoil_blur(question.formula)
        seen &= evaluate(question.sensitivity.strength, leaf) >= question.needed
    names = frozenset(question.formula.names | question.sensitivity.strength.names)
    return Reading(value, np.min(ends, axis=0), np.max(ends, axis=0), seen, names)


def by_region(
    leaf: LeafView, names: Iterable[str] = ()
) -> Iterator[tuple[str, NDArray[np.intp], Array]]:
    """Yield each region's id, its rows in the leaf's points, and their weights, which sum to 1."""
    weight = leaf.weights(frozenset(names))
    for region, rows in leaf.rows.items():
        yield region, rows, weight[rows] / weight[rows].sum()


def enough(leaf: LeafView, region: str) -> float:
    """Return how much of a region's part of a leaf must be on one side.

    A search covers a sliver of a region unevenly, so a few contrary points may stand for many.
    """
    return SLIVER_SIDE if leaf.leaf.regions[region] < SLIVER else ONE_SIDE


def samples(
    leaf: LeafView, rows: NDArray[np.intp], weight: Array
) -> list[tuple[NDArray[np.intp], Array]]:
    """Return the rows and weights that must each put a region on a side: none if they are too few.

    They are all its points, and those that each half of the search found without the other. Where
    the halves differ, one has missed a sheet of the region, and both may well have missed another.
    """
    halves = [half[rows] for half in leaf.halves]
    if len(rows) < FEWEST_POINTS or any(half.sum() < FEWEST_POINTS / 2 for half in halves):
        return []
    return [(rows, weight), *((rows[half], weight[half] / weight[half].sum()) for half in halves)]


def judge(reading: Reading, threshold: float, leaf: LeafView) -> tuple[Verdict, ...]:
    """Return each region's verdict."""
    yes, no = reading.seen & (reading.low > threshold), reading.seen & (reading.high < threshold)
    groups = (yes, no, reading.seen & ~yes & ~no, ~reading.seen)
    verdicts = []
    for region, rows, weight in by_region(leaf, reading.names):
        above, below, unresolved, unseen = (
            round(float(weight[group[rows]].sum()), DECIMALS) for group in groups
        )
        least = enough(leaf, region)
        sides = {_side(yes[at], no[at], share, least) for at, share in samples(leaf, rows, weight)}
        low, median, high = central(reading.value[rows], weight) or (None, None, None)
        verdicts.append(
            Verdict(
                region=region,
                side=sides.pop() if len(sides) == 1 else "undecided",
                share_yes=above,
                share_no=below,
                share_unresolved=unresolved,
                share_no_signal=unseen,
                low=low,
                median=median,
                high=high,
            )
        )
    return tuple(verdicts)


def _side(yes: Mask, no: Mask, weight: Array, least: float) -> Side:
    above, below = (round(float(weight[group].sum()), DECIMALS) for group in (yes, no))
    return "yes" if above >= least else "no" if below >= least else "undecided"


def spread(formula: str, leaf: LeafView) -> dict[str, tuple[float, float, float] | None]:
    """Return a formula's 2.5%, 50% and 97.5% quantiles in each region, where it is a number."""
    parsed = _parse("formula", formula, leaf)
    value, regions = evaluate(parsed, leaf), by_region(leaf, parsed.names)
    return {region: central(value[rows], weight) for region, rows, weight in regions}


def central(value: Array, weight: Array) -> tuple[float, float, float] | None:
    """Return the weighted 2.5%, 50% and 97.5% quantiles of the finite values, if there are any."""
    known = np.isfinite(value)
    if not known.any():
        return None
    low, median, high = np.quantile(
        value[known], (0.025, 0.5, 0.975), weights=weight[known], method="inverted_cdf"
    )
    return rounded(low), rounded(median), rounded(high)


def histogram(reading: Reading, threshold: float, leaf: LeafView) -> Histogram | None:
    """Bin a reading by region, over a range that holds the threshold. End bins take outliers."""
    known = np.isfinite(reading.value)
    if not known.any() or abs(threshold) > LARGEST:
        return None
    low = min(float(reading.value[known].min()), threshold)
    high = max(float(reading.value[known].max()), threshold)
    log = threshold > 1 / LARGEST and low >= 0 and high > 20 * low
    if log:
        least = low or float(reading.value[reading.value > 0].min(initial=threshold)) / ZERO_GAP
        ends = max(least, threshold / WIDEST_HISTOGRAM), min(high, threshold * WIDEST_HISTOGRAM)
        edges = threshold * np.exp(_edges(*np.log(np.divide(ends, threshold))))
    else:
        edges = threshold + _edges(low - threshold, high - threshold)
    bins = np.clip(np.searchsorted(edges, reading.value) - 1, 0, BINS - 1)

    def shares(chosen: Mask) -> dict[str, tuple[float, ...]]:
        return {
            region: tuple(np.bincount(bins[rows], weight * chosen[rows], BINS).round(4).tolist())
            for region, rows, weight in by_region(leaf, reading.names)
            if chosen[rows].any()
        }

    return Histogram(
        log=log,
        edges=tuple(rounded(edge, 6) for edge in edges),
        shares=shares(reading.seen),
        shares_no_signal=shares(known & ~reading.seen),
    )


def _edges(low: float, high: float) -> Array:
    """Return even edges that enclose a range. One is at 0, so no bin straddles the threshold."""
    width = (high - low or 1.0) / (BINS - 2)
    return width * (np.arange(BINS + 1) + np.ceil(low / width) - 1)
