"""The sections of a report in Markdown, which both pages are made from, and its bibliography."""

from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any
from urllib.parse import quote

from pydantic import ValidationError

from haithem.experiments.cuts import CUTS
from haithem.experiments.quantities import find_quantity
from haithem.experiments.settings import OMEGA_H2_SOURCE
from haithem.files.citations import Citation, bibliography
from haithem.formula.language import parse_formula
from haithem.formula.latex import formula_latex
from haithem.render.templates import Verbatim, markdown_environment
from haithem.render.text import markdown
from haithem.report import proposal_wording, region_wording, standings, wording
from haithem.report.figures.search import MOST_PANELS
from haithem.report.figures.signals import PLANES
from haithem.report.provenance import Term
from haithem.report.record import Report
from haithem.report.selection import MOST_DIFFERENCES, MOST_ROWS, Selection
from haithem.theory.schema import SU2_NAMES
from haithem.workflow.proposal import Proposal, Reference
from haithem.workflow.services.papers import arxiv_identifier, doi

TERMS_PER_LINE = 3


class Sections:
    """Renders the Markdown templates for one report, which has the figures with these names."""

    def __init__(self, report: Report, figures: Collection[str]) -> None:
        self.context = {
            "report": report,
            "shown": Selection(report),
            "theories": {theory.name: theory for theory in report.provenance.lagrangians},
            "say": wording,
            "of_proposals": proposal_wording,
            "of_regions": region_wording,
            "figures": figures,
        }
        self._environment = markdown_environment("haithem.report")
        self._environment.filters.update(equations=_equations, typeset=_typeset, link=_link)
        self._environment.globals.update(
            self.context,
            standings=standings,
            planes=PLANES,
            cuts=CUTS,
            su2_names=SU2_NAMES,
            most_panels=MOST_PANELS,
            most_rows=MOST_ROWS,
            most_differences=MOST_DIFFERENCES,
            bibtex=Verbatim(bibliography(citations(report)).replace("`", "'")),
        )

    def __call__(self, name: str, **values: Any) -> str:
        """Return one section; that called "report" is the whole of `report.md`."""
        return self._environment.get_template(f"{name}.md.j2").render(values)


def citations(report: Report) -> list[Citation]:
    """Return the papers on which a report rests. A reference that is unconfirmed is not one."""
    inputs = report.provenance
    sources = (*inputs.limits, *inputs.projections, *inputs.prospects)
    references = (
        _citation(reference)
        for proposal in report.proposals
        for reference in proposal.references
        if reference.status in ("verified", "catalogue")
    )
    return [
        *[OMEGA_H2_SOURCE] * ("relic_density" in inputs.cuts),
        *(citation for source in sources for citation in source.citations),
        *filter(None, references),
    ]


def _citation(reference: Reference) -> Citation | None:
    """Return a reference as a citation, if it has an arXiv number or a DOI."""
    number = arxiv_identifier(reference.identifier)
    identifier = f"arXiv:{number}" if number else f"doi:{doi(reference.identifier)}"
    try:
        return Citation(
            id=identifier, author=" and ".join(reference.authors), title=reference.title
        )
    except ValidationError:
        return None


def _link(paper: Citation | Reference) -> Verbatim:
    """Return a paper's identifier; as a link only if it is an arXiv number or a DOI."""
    citation = paper if isinstance(paper, Citation) else _citation(paper)
    if citation is None:
        return Verbatim(markdown(getattr(paper, "identifier", "")))
    return Verbatim(f"[{markdown(citation.id)}]({quote(citation.url, safe=':/')})")


def _typeset(proposal: Proposal) -> Verbatim:
    """Return the question of a checked proposal as LaTeX, made from its parsed form."""
    formula = parse_formula(str(proposal.formula))
    symbols = {name: found.symbol for name in formula.names if (found := find_quantity(name))}
    return Verbatim(formula_latex(formula, symbols))


def _equations(terms: Sequence[Term]) -> list[Verbatim]:
    """Return the terms of minus the Lagrangian as displayed equations of one line each."""
    written = (
        rf"{term.symbol}\left[{term.latex}\right]"
        if "h.c." in term.operator
        else rf"{term.symbol}\,{term.latex}"
        for term in terms
    )
    lines: list[Verbatim] = []
    while chunk := list(islice(written, TERMS_PER_LINE)):
        start = r"\qquad + " if lines else r"-\mathcal{L} \supset "
        lines.append(Verbatim(start + " + ".join(chunk)))
    return lines
