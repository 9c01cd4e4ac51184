"""The checks that code can make on a draft. A failure's detail tells its proposer what to mend."""

from collections.abc import Iterator

import numpy as np

from haithem.files.errors import InputError
from haithem.files.yaml import Entry, quoted
from haithem.render.text import counted, percent
from haithem.tree.pairs import Pair
from haithem.workflow.branches import Split
from haithem.workflow.instruments import FINEST_PRECISION, Sensitivity, finest_resolution
from haithem.workflow.leaf import LeafView
from haithem.workflow.proposal import SCALES, Check, Draft, Feasibility, Kind, Verdict
from haithem.workflow.proposer import Task
from haithem.workflow.verdicts import (
    FEWEST_POINTS,
    ONE_SIDE,
    SLIVER_SIDE,
    Question,
    enough,
    evaluate,
    judge,
    parse_question,
    read,
)

SPLIT = "split"
# The largest gain over a cited reach that each rating can cover.
LARGEST_GAIN = {
    Feasibility.REANALYSIS: 3.0,
    Feasibility.POSSIBLE: 10.0,
    Feasibility.NEXT_GENERATION: 100.0,
    Feasibility.NEW_EXPERIMENT: 100.0,
    Feasibility.SPECULATIVE: 1e4,
    Feasibility.IMPOSSIBLE: 1e30,
}


class Trial(Entry):
    """A draft's computed verdicts, the pairs that they part in the leaf, and its checks."""

    verdicts: tuple[Verdict, ...] = ()
    pairs: tuple[Pair, ...] = ()
    checks: tuple[Check, ...]


def try_draft(draft: Draft, task: Task) -> Trial:
    """Put a draft through every computed check. Its citations are not looked at."""
    rating = _check_rating(draft, task)
    if draft.measures == "argument" or draft.sensitivity_gain < 1:
        return Trial(checks=(rating,))
    try:
        question = parse_question(draft, task.kind, task.leaf)
    except InputError as error:
        return Trial(checks=(rating, _computed("formula", False, str(error))))
    verdicts = judge(read(question, task.leaf), question.threshold, task.leaf)
    split = Split.of(verdicts)
    return Trial(
        verdicts=verdicts,
        pairs=tuple(filter(split.parts, task.leaf.pairs)),
        checks=(
            rating,
            _computed("formula", True, f"Evaluated on {counted(len(task.leaf.points), 'point')}."),
            *check_question(question, task.leaf),
            _check_split(split, verdicts, task),
            *([_check_claims(draft, verdicts)] if draft.claims else []),
            _name_judgements(question, task),
        ),
    )


def check_question(question: Question, leaf: LeafView) -> Iterator[Check]:
    """Yield the checks that hold at any threshold: could this be measured, and is it new?"""
    yield _check_signal(question.sensitivity)
    if question.needed is not None:
        yield _check_measurable(question)
        yield _check_resolution(question, leaf)
    yield _check_reuse(question, leaf)


def _computed(name: str, passed: bool, detail: str) -> Check:
    return Check(
        name=name, outcome="passed" if passed else "failed", basis="computed", detail=detail
    )


def _check_rating(draft: Draft, task: Task) -> Check:
    """Hold the feasibility and the gain to what the kind of node allows."""
    gain, rating, scale = draft.sensitivity_gain, draft.feasibility, SCALES[task.kind]
    ceiling = task.beside.feasibility if task.beside else None
    problem = ""
    if gain < 1:
        problem = "The sensitivity gain divides the reach, and is at least 1."
    elif task.kind is Kind.LITERATURE_SPLIT:
        if gain != 1 or rating or draft.measures not in ("rate", "argument"):
            problem = (
                "A Literature Split is a rate against a published limit as it stands: it has a "
                "gain of 1 and no feasibility."
            )
    elif rating is None or rating not in scale:
        problem = f"Rate a {task.kind} as one of: {', '.join(scale)}."
        if task.kind is Kind.NOVEL and rating in SCALES[Kind.PROJECTION]:
            problem += f" {rating} is a rating for the `kind` {Kind.PROJECTION}."
    elif gain > LARGEST_GAIN[rating]:
        problem = (
            f"A gain of {gain:g} is beyond the rating {rating}, which covers "
            f"{LARGEST_GAIN[rating]:g} at most."
        )
    elif ceiling and rating.rank > ceiling.rank:
        problem = f"An alternative must be at least as feasible as its projection, {ceiling}."
    return _computed("rating", not problem, problem or "The gain and the rating suit its kind.")


def _check_signal(sensitivity: Sensitivity) -> Check:
    """Require that the signal vanishes when everything that could cause it is too faint to see."""
    if not sensitivity.channels:
        return _computed(
            "signal",
            False,
            "The rate counts no signal. Write it in a cross section, an annihilation rate, a "
            "branching ratio, a coupling or a partner's mass, or name a projection.",
        )
    if sensitivity.foreign:
        return _computed(
            "signal",
            False,
            f"This kind of signal cannot depend on {', '.join(sensitivity.foreign)}. Write the "
            "rate and the reach in the quantities that the instrument sees.",
        )
    if sensitivity.survives(sensitivity.rate.names):
        return _computed(
            "signal",
            False,
            "The signal condition still holds when every rate is far below what any described "
            "instrument reaches, or every partner is far too heavy. Use the reach that the paper "
            "gives, in the unit of the rate; for a precision measurement, the rate is the "
            "deviation from the Standard Model.",
        )
    channels = " and ".join(channel.title for channel in sensitivity.channels)
    return _computed("signal", True, f"It rests on {channels}.")


def _check_measurable(question: Question) -> Check:
    if hidden := question.sensitivity.unmeasured(question.formula):
        return _computed(
            "measurable",
            False,
            f"This signal does not measure {', '.join(hidden)}. Use the quantities that the "
            "instrument sees (m_dm, not a mass parameter), or a signal that needs them.",
        )
    if not question.spectral and (shapes := question.sensitivity.from_shape(question.formula)):
        return _computed(
            "measurable",
            False,
            f"This signal tells {', '.join(shapes)} only through its shape, which needs more "
            "events. Write `measures: spectrum`.",
        )
    return _computed("measurable", True, "The signal bears on every name in the formula.")


def _check_resolution(question: Question, leaf: LeafView) -> Check:
    stated = evaluate(question.resolution, leaf)
    too_fine = (stated <= 0) | (stated < 0.99 * finest_resolution(question.formula, leaf.points))
    if (stated < 0).any() or np.mean(too_fine) > 1 - ONE_SIDE:
        return _computed(
            "resolution",
            False,
            f"The resolution is finer than {FINEST_PRECISION:.1%} of the formula's inputs on "
            f"{percent(float(np.mean(too_fine)))} of the leaf's points, in any region. Give "
            "the instrument's, as a positive number in the unit of the formula.",
        )
    return _computed("resolution", True, "Points count only beyond the resolution.")


def _check_reuse(question: Question, leaf: LeafView) -> Check:
    repeated = leaf.reuse.repeated_by(question.formula)
    if question.needed is None:  # a ratio of the tree's signals is new; seeing them is not
        rate = question.sensitivity.rate
        combined = " and ".join(leaf.reuse.only_ingredients(rate))
        repeated = repeated or leaf.reuse.repeated_by(rate) or combined
    if repeated:
        return _computed(
            "reuse",
            False,
            f"It rescales or is monotonic in {repeated}, which the tree already computes. "
            "Propose another observable.",
        )
    return _computed("reuse", True, "It is monotonic in no observable of the tree.")


def _check_split(split: Split, verdicts: tuple[Verdict, ...], task: Task) -> Check:
    if parted := sum(map(split.parts, task.pairs)):
        return _computed(SPLIT, True, f"It parts {parted} of {counted(len(task.pairs), 'pair')}.")
    shares = "; ".join(_shares(verdict) for verdict in verdicts if verdict.region in task.regions)
    halves = " Each half of the search must show as much, on half as many." * bool(task.leaf.halves)
    slivers = ", ".join(one for one in task.regions if enough(task.leaf, one) > ONE_SIDE)
    stricter = f" ({SLIVER_SIDE:.0%} for {slivers}, mostly in other leaves)" if slivers else ""
    return _computed(
        SPLIT,
        False,
        f"It parts no open pair: a region needs {ONE_SIDE:.0%} on one side{stricter}, with a "
        f"signal and beyond the resolution, and {FEWEST_POINTS} points in the leaf.{halves} "
        f"{shares}.",
    )


def _check_claims(draft: Draft, verdicts: tuple[Verdict, ...]) -> Check:
    computed = {verdict.region: verdict for verdict in verdicts}
    wrong = [
        f"claimed {claim.side} for {_shares(computed[claim.region])}"
        if claim.region in computed
        else f"{quoted(claim.region)} is no region of this leaf"
        for claim in draft.claims
        if claim.region not in computed
        or claim.side not in ("undecided", computed[claim.region].side)
    ]
    detail = f"The points say otherwise: {'; '.join(wrong)}." if wrong else "The points agree."
    return _computed("claimed verdicts", not wrong, detail)


def _name_judgements(question: Question, task: Task) -> Check:
    """Say which inputs of the verdicts rest on the proposer's word."""
    names = question.sensitivity.rate.names
    reaches = [reach for reach in task.leaf.reaches.values() if reach.name in names]
    taken = [
        *["the reach"] * (not question.sensitivity.on_file),
        *["the signal condition"] * (question.sensitivity.on_file and len(names) > 1),
        *["the resolution"] * (question.needed is not None),
        *["the gain", "the feasibility"] * (task.kind is not Kind.LITERATURE_SPLIT),
    ]
    detail = f"Taken on the proposer's word: {', '.join(taken)}."
    if guessed := [reach.title for reach in reaches if reach.guessed]:
        detail += f" From memory or guessed: the reach of {'; '.join(guessed)}."
    return Check(name="estimates", outcome="passed", basis="judgement", detail=detail)


def _shares(verdict: Verdict) -> str:
    parts = (
        (verdict.share_yes, "yes"),
        (verdict.share_no, "no"),
        (verdict.share_unresolved, "within the resolution"),
        (verdict.share_no_signal, "without a signal"),
    )
    # Rounded down, so that a share which falls short of a side never reads as enough.
    listed = ", ".join(f"{int(1000 * share) / 10:g}% {label}" for share, label in parts if share)
    return f"{verdict.region}: {listed}"
