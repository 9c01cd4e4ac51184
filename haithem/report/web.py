"""`report.html`: the sections of `report.md`, with a tree to fold, the traces and the turns."""

import json
from collections import defaultdict
from collections.abc import Mapping
from importlib.resources import files
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from haithem.render.html import MarkdownToHtml, content_hash
from haithem.render.templates import html_environment
from haithem.render.text import printable
from haithem.report.figures.marks import OUTCOME_COLOURS, outcomes
from haithem.report.figures.search import OMEGA_RANGE, drawable
from haithem.report.markdown import Sections
from haithem.report.record import Report
from haithem.report.selection import Selection
from haithem.tree.pool import Pool
from haithem.tree.signature import Node
from haithem.workflow.steps import describe, read_steps

MOST_DOTS = 60_000  # probes in the turn-by-turn view, of all Lagrangians together,
MOST_DOTS_EACH = 15_000  # and of one
MOST_STEPS = 5000  # of traces
MOST_QUOTED = 4000  # characters of one request or reply,
MOST_QUOTED_IN_ALL = 3_000_000  # and of all together


class ShownStep(NamedTuple):
    """A step of a trace, with as much of its request and its reply as the page has room for."""

    summary: str
    content: dict[str, str]


def render_web_page(
    report: Report, sections: Sections, images: Mapping[str, bytes], pool: Pool, traces: Path
) -> str:
    """Return the page. It loads nothing, and its policy lets no other script or style run."""
    convert = MarkdownToHtml(images)
    style, script = (
        files("haithem.report").joinpath("templates", name).read_text(encoding="utf-8")
        for name in ("report.css", "report.js")
    )
    leaves = {leaf.id: leaf for leaf in report.tree.leaves}

    def regions_under(branch: Node | str) -> set[str]:
        if isinstance(branch, str):
            return set(leaves[branch].regions)
        return regions_under(branch.yes) | regions_under(branch.no)

    environment = html_environment("haithem.report")
    environment.globals.update(
        sections.context,
        section=lambda name, **values: convert(sections(name, **values)),
        leaves=leaves,
        regions_under=regions_under,
        traces=_traces(report, traces),
    )
    return environment.get_template("report.html.j2").render(
        policy=f"default-src 'none'; img-src data:; style-src {content_hash(style)}; "
        f"script-src {content_hash(script)}; base-uri 'none'; form-action 'none'",
        style=Markup(style),
        script=Markup(script),
        turns=_turns(report, pool),
    )


def _traces(report: Report, folder: Path) -> dict[str, dict[str, list[ShownStep]]]:
    """Return steps by leaf and run, those of the leaves with the best proposals first."""
    shown = Selection(report)
    leaves = [*(p.leaf for p in shown.proposals.values()), *(leaf.id for leaf in shown.leaves)]
    recorded = {leaf: list(own) for leaf, own in groupby(read_steps(folder), attrgetter("leaf"))}
    found: dict[str, dict[str, list[ShownStep]]] = {}
    steps, room = 0, MOST_QUOTED_IN_ALL
    for leaf in dict.fromkeys(leaves):
        if steps > MOST_STEPS or leaf not in recorded:
            continue
        found[leaf] = defaultdict(list)
        for step in recorded[leaf]:
            asked = "Request" if step.event.kind in ("model", "tool") else "Noted"
            entries = {asked: step.event.request, "Reply": step.event.reply} if room > 0 else {}
            content = {label: _quote(entry) for label, entry in entries.items() if entry}
            found[leaf][step.run].append(ShownStep(describe(step.event), content))
            steps, room = steps + 1, room - sum(map(len, content.values()))
    return found


def _quote(entry: Any) -> str:
    text = printable(json.dumps(entry, indent=1, ensure_ascii=False))
    return text if len(text) <= MOST_QUOTED else f"{text[:MOST_QUOTED]} …"


def _turns(report: Report, pool: Pool) -> dict[str, Any]:
    """Return what the script needs to play each search again: a sample of its probes, by turn."""
    probes = drawable(pool.probes)
    probes = probes.assign(outcome=outcomes(probes).map(list(OUTCOME_COLOURS).index))
    rows = probes.groupby("lagrangian").indices
    most = min(MOST_DOTS_EACH, MOST_DOTS // len(report.search.lagrangians))
    found = defaultdict(list)
    for region in report.regions:
        found[region.lagrangian].append((region.first_turn, f"{region.id} {region.name}"))
    searches = []
    for search in report.search.lagrangians:
        own = probes.iloc[rows.get(search.lagrangian, [])]
        own = own.iloc[:: 1 + len(own) // most]
        searches.append(
            search.history.model_dump()
            | {"regions": sorted(found[search.lagrangian])}
            | {name: own[name].tolist() for name in ("turn", "outcome")}
            | {name: np.log10(own[name]).round(3).tolist() for name in ("m_dm", "omega_h2")}
        )
    return {
        "outcomes": list(OUTCOME_COLOURS.items()),
        "omega_range": np.log10(OMEGA_RANGE).tolist(),
        "searches": searches,
    }
