"""Reading the traces of a run as a person would: step by step, with filters."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent
from typing import Any

from haithem.files.errors import InputError
from haithem.files.yaml import quoted, suggest
from haithem.render.text import one_line
from haithem.tree.pairs import region_order
from haithem.workflow.trace import AGGREGATION, Event, read_events

SUMMARY_LENGTH = 160
# The entries of a noted answer or check that say most, in the order in which they are shown.
_TELLING = ("id", "status", "outcome", "title", "detail", "reasoning")


@dataclass(frozen=True)
class Step:
    """An event, and the leaf and run in whose trace it is."""

    leaf: str
    run: str  # a number, or `AGGREGATION`
    event: Event

    @property
    def agent(self) -> str:
        """Who took the step."""
        return self.event.agent

    @property
    def place(self) -> str:
        """The leaf and run, in words."""
        return f"Leaf {self.leaf}, {self.run if self.run == AGGREGATION else f'run {self.run}'}"


def read_steps(traces: Path, **filters: str | None) -> list[Step]:
    """Return the steps in a folder of traces, in order. Filters are `leaf`, `run` and `agent`."""
    steps = list(_all_steps(traces))
    for key, wanted in filters.items():
        if wanted is not None:
            choices = dict.fromkeys(getattr(step, key) for step in steps)
            steps = [step for step in steps if getattr(step, key).lower() == wanted.lower()]
            if not steps:
                hint = suggest(wanted, choices)
                raise InputError(f"{traces}: no step has the {key} {quoted(wanted)}. {hint}")
    return steps


def _all_steps(traces: Path) -> Iterator[Step]:
    files = {
        (path.parent.name, path.stem.removeprefix("run-")): path
        for path in traces.glob("*/*.jsonl")
        if path.is_file()
    }
    for leaf, run in sorted(files, key=lambda place: [region_order(part) for part in place]):
        for event in read_events(files[leaf, run]).values():
            yield Step(leaf, run, event)
            if event.kind == "end":  # what follows is left over from an earlier attempt
                break


def describe(event: Event, full: bool = False) -> str:
    """Return a step on one line or, with `full`, with all that was asked and answered."""
    heading = one_line(f"{event.agent}: {event.kind} {event.name}")
    if full:
        content = event.model_dump(include={"request", "reply", "failure"}, exclude_none=True)
        body = json.dumps(content, indent=2, ensure_ascii=False)
        return f"{event.step:5}  {heading}\n{indent(body, ' ' * 7)}"
    summary = one_line(_summary(event))
    if len(summary) > SUMMARY_LENGTH:
        summary = summary[: SUMMARY_LENGTH - 1] + "…"
    return f"{event.step:5}  {heading}  {summary}".rstrip()


def _summary(event: Event) -> Any:
    if event.failure:
        return f"failed: {event.failure.service} {event.failure.message}"
    if event.kind == "model":
        return f"{event.usage.input_tokens:,} tokens in, {event.usage.output_tokens:,} out"
    if event.kind != "tool" and isinstance(event.request, dict):
        return " · ".join(str(event.request[key]) for key in _TELLING if key in event.request)
    return json.dumps(event.request, ensure_ascii=False) if event.request else ""
