"""The tools that an agent may call. Each call is a step of the trace, and each result is JSON."""

import json
import re
from collections.abc import Collection
from functools import cache
from typing import Any, get_args

import openai
from pydantic import BaseModel, Field

from haithem.files import digits
from haithem.files.errors import InputError
from haithem.files.yaml import Entry, validate
from haithem.workflow.agents.answers import Label, Line, Measurement
from haithem.workflow.agents.setup import ToolName
from haithem.workflow.checks import try_draft
from haithem.workflow.leaf import LeafView
from haithem.workflow.proposal import Draft, Feasibility
from haithem.workflow.proposer import Task
from haithem.workflow.services.dialects import Call, Json
from haithem.workflow.services.errors import ServiceError
from haithem.workflow.services.http import keywords
from haithem.workflow.services.literature import Literature
from haithem.workflow.services.papers import Paper
from haithem.workflow.trace import Trace
from haithem.workflow.verdicts import spread

RESULTS = 5  # of one search
LONGEST_TEXT = 2000  # characters of an abstract or a snippet
EXCERPTS = 4
EXCERPT_WORDS = 80


class SearchArxiv(Entry):
    """Search arXiv. Returns identifiers, titles and abstracts."""

    query: Line = Field(description="2 to 5 plain keywords; a paper must hold all of them")


class SearchInspire(SearchArxiv):
    """Search the abstracts in INSPIRE, which also has papers that are not on arXiv."""


class SearchWeb(SearchArxiv):
    """Search the web. A page cannot be cited: find the paper behind it."""


class ReadPaper(Entry):
    """Get a paper's title and abstract, and excerpts of its full text."""

    identifier: Label = Field(description="arXiv number, or else DOI")
    look_for: Line | None = Field(description="keywords to find in the full text; null for none")


class TryFormula(Measurement):
    """Evaluate a measurement on every point of the leaf, as the checks will.

    Returns each region's side, shares and spread, the pairs parted, and any rule that it breaks.
    `low`, `median` and `high` are the 2.5%, 50% and 97.5% quantiles of the formula, or for a rate
    those of rate over reach before the gain. Choose a threshold in a gap between them.
    With a formula and a null signal it returns only the formula's spread in each region.
    """

    feasibility: Feasibility | None = Field(description="null for a published limit")


ARGUMENTS: dict[str, type[Entry]] = dict(
    zip(
        get_args(ToolName),
        (SearchArxiv, SearchInspire, SearchWeb, ReadPaper, TryFormula),
        strict=True,
    )
)


@cache
def function(name: str, arguments: type[BaseModel]) -> Json:
    """Return the strict declaration of a function, described by its arguments' docstring."""
    declared: Json = dict(openai.pydantic_function_tool(arguments, name=name)["function"])
    schema = declared["parameters"]
    declared["description"] = schema.pop("description")
    for record in (schema, *schema.get("$defs", {}).values()):
        for part in (record, *record.get("properties", {}).values()):
            part.pop("title", None)  # it repeats the name, and is paid for in every request
    return declared


class Toolbox:
    """The tools of one agent in one conversation."""

    def __init__(
        self,
        agent: str,
        names: Collection[str],
        literature: Literature,
        task: Task | None,
        trace: Trace,
    ) -> None:
        needs = {"search_web": literature.web, "try_formula": task}
        self.names = [name for name in names if needs.get(name, True)]
        self.searches: list[bool] = []  # whether each search reached its service
        self._agent = agent
        self._literature = literature
        self._task = task
        self._trace = trace

    def functions(self) -> list[Json]:
        """Return the declarations to offer the model."""
        return [function(name, ARGUMENTS[name]) for name in self.names]

    def run(self, call: Call) -> Json:
        """Return the result of a call. A bad call and a service that is down are results too."""
        if call.name not in self.names:
            return {"error": f"No such tool. There are: {', '.join(self.names)}."}
        try:
            arguments = validate(ARGUMENTS[call.name], json.loads(call.arguments), call.name)
        except InputError as error:
            return {"error": str(error)}
        if isinstance(arguments, SearchArxiv) and not keywords(arguments.query):
            return {"error": "The query holds no keyword."}
        try:
            result = self._trace.call(
                "tool", self._agent, call.name, arguments.model_dump(), lambda: self._use(arguments)
            )
        except ServiceError as error:
            result = {"unavailable": f"{error}. This says nothing about what has been published."}
        if isinstance(arguments, SearchArxiv):
            self.searches.append("unavailable" not in result)
        return result

    def _use(self, arguments: Entry) -> Json:
        literature = self._literature
        match arguments:
            case SearchWeb(query=query) if literature.web:
                return {"pages": [_brief(page) for page in literature.web.search(query, RESULTS)]}
            case SearchArxiv(query=query):
                inspire = isinstance(arguments, SearchInspire)
                source = literature.inspire if inspire else literature.arxiv
                return {"papers": [_brief(paper) for paper in source.search(query, RESULTS)]}
            case ReadPaper(identifier=identifier, look_for=look_for):
                paper = literature.paper(identifier)
                return self._read(paper, look_for) if paper else {"error": "No such paper."}
            case TryFormula(signal=None, formula=str(formula)) if self._task:
                return _spread(formula, self._task.leaf)
            case TryFormula() if self._task:
                return _try(arguments, self._task)
        raise AssertionError("only tools that can be used are offered")

    def _read(self, paper: Paper, look_for: str | None) -> Json:
        if not look_for:
            return _brief(paper)
        text = self._literature.full_text(paper)
        found = excerpts(text, look_for) if text else "The full text is not available."
        return _brief(paper) | {"excerpts": found}


def _try(measurement: TryFormula, task: Task) -> Json:
    draft = Draft(title="", instrument="", reasoning="", **measurement.model_dump())
    trial = try_draft(draft, task)
    return {
        "regions": [rounded(verdict.model_dump()) for verdict in trial.verdicts],
        "pairs_parted": trial.pairs,
        "rules_broken": [check.detail for check in trial.checks if check.outcome == "failed"],
    }


def _spread(formula: str, leaf: LeafView) -> Json:
    try:
        return {"low_median_high": spread(formula, leaf)}
    except InputError as error:
        return {"error": str(error)}


def excerpts(text: str, look_for: str) -> list[str]:
    """Return the stretches of a text that hold the most of the keywords, in the text's order."""
    words, wanted = text.split(), keywords(look_for)
    stretches = {
        start: " ".join(words[start : start + EXCERPT_WORDS])[:LONGEST_TEXT]
        for start in range(0, len(words), EXCERPT_WORDS // 2)
    }
    held = {
        start: sum(bool(re.search(rf"\b{re.escape(word)}", stretch, re.I)) for word in wanted)
        for start, stretch in stretches.items()
    }
    chosen: list[int] = []
    for start in sorted(held, key=lambda start: -held[start]):
        apart = all(abs(start - other) >= EXCERPT_WORDS for other in chosen)
        if held[start] and apart and len(chosen) < EXCERPTS:
            chosen.append(start)
    return [stretches[start] for start in sorted(chosen)]


def rounded(record: dict[str, Any]) -> Json:
    """Return a record with three digits to each number, which is all that a model can use."""
    return {key: digits.rounded(v, 3) if isinstance(v, float) else v for key, v in record.items()}


def _brief(record: BaseModel) -> Json:
    return {key: value[:LONGEST_TEXT] if isinstance(value, str) else value for key, value in record}
