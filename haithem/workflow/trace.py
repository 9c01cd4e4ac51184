"""The trace: every model call, tool call and check of one run on one leaf, in an append-only file.

A step is found by its position and its request is compared with the recorded one. Events hold no
clock time and no random id. A step that is done again is appended under the same number, and the
last line with a number counts. A new reply from a model voids what had followed the old one.
"""

import hashlib
import json
import os
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any, Literal

from haithem.files.errors import InputError
from haithem.files.yaml import Entry
from haithem.workflow.services.errors import ServiceError

EventKind = Literal["model", "tool", "answer", "check", "end"]
AGGREGATION = "aggregation"


class TraceMismatch(InputError):
    """A trace is not what the workflow does. The message names the first step that differs."""


class Usage(Entry):
    """Calls to a model and the tokens that they took."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{key: count + getattr(other, key) for key, count in self})


class Failure(Entry):
    """Why a call gave no reply."""

    service: str
    message: str


class Event(Entry):
    """One step. `digest` covers all the rest, so that an edit is noticed."""

    step: int
    kind: EventKind
    agent: str
    name: str
    request: Any
    reply: Any = None
    failure: Failure | None = None
    usage: Usage = Usage()
    digest: str = ""

    def sealed(self) -> "Event":
        """Return the event with the digest of its content."""
        content = _canonical(self.model_dump(exclude={"digest"}))
        return self.model_copy(update={"digest": hashlib.sha256(content.encode()).hexdigest()[:16]})


def trace_path(folder: Path, leaf: str, run: int | str) -> Path:
    """Return the file of a leaf's run, by its number from 1, or of its `AGGREGATION`."""
    return folder / leaf / f"{run if run == AGGREGATION else f'run-{run}'}.jsonl"


def read_events(path: Path) -> dict[int, Event]:
    """Return a trace's events by step. A last line that a kill cut short is passed over."""
    events: dict[int, Event] = {}
    for number, line in enumerate(path.read_bytes().split(b"\n")[:-1], start=1):
        try:
            event = Event.model_validate(json.loads(line))
        except (ValueError, RecursionError) as error:
            raise TraceMismatch(
                f"{path}, line {number}: not an event of a trace. Restore the file, or delete it "
                "to do that run again."
            ) from error
        _enter(events, event)
    return dict(sorted(events.items()))


def _enter(events: dict[int, Event], event: Event) -> None:
    if event.step in events and event.kind == "model" and not event.failure:
        for later in [step for step in events if step > event.step]:
            del events[later]
    events[event.step] = event


class Trace:
    """Plays back the recorded steps of a run, and performs and records those that are missing.

    With `strict`, nothing is performed or written: a step that differs raises `TraceMismatch`.
    Without it, a step that had failed or that differs is performed again.
    """

    def __init__(
        self, path: Path, *, strict: bool = False, stop: threading.Event | None = None
    ) -> None:
        self.path = path
        self.usage = Usage()  # of the steps so far, played back or performed
        self.failures: list[Failure] = []
        self._strict = strict
        self._stop = stop or threading.Event()
        self._recorded = read_events(path) if path.is_file() else {}
        self._step = 0
        if path.is_file() and not strict:
            os.truncate(path, path.read_bytes().rfind(b"\n") + 1)

    @property
    def expected(self) -> Any:
        """The request that must come next, if the trace is strict and has one."""
        event = self._recorded.get(self._step + 1)
        return event.request if event and self._strict else None

    def call(
        self,
        kind: Literal["model", "tool"],
        agent: str,
        name: str,
        request: Any,
        live: Callable[[], Any],
        usage: Callable[[Any], Usage] = lambda reply: Usage(),
    ) -> Any:
        """Return the reply to a request: the recorded one, or else that of `live`.

        Requests and replies are JSON data, and a reply comes back as it would from the file.
        `usage` reads a reply's cost. A `ServiceError` that is not fatal is recorded, and is raised
        again in a strict replay.
        """
        asked = self._next(kind, agent, name, request)
        event = self._playback(asked)
        if event is None or (event.failure and not self._strict):
            if self._stop.is_set():
                raise CancelledError
            try:
                reply, failure = live(), None
            except ServiceError as error:
                if error.fatal:
                    raise
                reply, failure = error.reply, Failure(service=error.service, message=error.message)
            reply = _as_json(reply)
            cost = Usage() if reply is None else usage(reply)
            outcome = {"reply": reply, "failure": failure, "usage": cost}
            event = self._append(asked.model_copy(update=outcome))
        self.usage += event.usage
        if event.failure:
            self.failures.append(event.failure)
            raise ServiceError(event.failure.service, event.failure.message, reply=event.reply)
        return event.reply

    def note(
        self, kind: Literal["answer", "check", "end"], agent: str, name: str, content: Any
    ) -> None:
        """Record what the workflow worked out for itself. A replay must work out the same."""
        event = self._next(kind, agent, name, content)
        if self._playback(event) is None:
            self._append(event)

    def close(self, stopped_by: ServiceError | None = None) -> tuple[str, ...]:
        """Record the end, and return each failure once. A fatal one is raised again."""
        if stopped_by and stopped_by.fatal:
            raise stopped_by
        failures: list[Failure | ServiceError] = [*self.failures, *filter(None, [stopped_by])]
        problems = tuple(dict.fromkeys(f"{each.service} {each.message}" for each in failures))
        self.note("end", "workflow", "incomplete" if problems else "complete", problems)
        return problems

    def _next(self, kind: EventKind, agent: str, name: str, request: Any) -> Event:
        self._step += 1
        return Event(step=self._step, kind=kind, agent=agent, name=name, request=_as_json(request))

    def _playback(self, asked: Event) -> Event | None:
        """Return the recorded event of a step, if it is the step that is asked for."""
        recorded = self._recorded.get(asked.step)
        if recorded is None:
            difference = "is not in the trace"
        elif recorded.digest != recorded.sealed().digest:
            raise self._mismatch(asked, "was edited after it was recorded")
        elif where := _first_difference(_question(recorded), _question(asked)):
            difference = f"differs from the trace at {where}"
        else:
            return recorded
        if self._strict:
            raise self._mismatch(asked, difference)
        return None

    def _mismatch(self, asked: Event, difference: str) -> TraceMismatch:
        return TraceMismatch(
            f"{self.path}: step {asked.step} ({asked.agent}, {asked.kind} {asked.name!r}) "
            f"{difference}. Restore the trace and the inputs, or delete it and run again."
        )

    def _append(self, event: Event) -> Event:
        event = event.sealed()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.write(json.dumps(event.model_dump(exclude_defaults=True)).encode() + b"\n")
            if event.kind == "model":  # paid for, so it must outlast a power cut too
                file.flush()
                os.fsync(file.fileno())
        _enter(self._recorded, event)
        return event


def _canonical(data: Any) -> str:
    return json.dumps(data, sort_keys=True)


def _as_json(data: Any) -> Any:
    return json.loads(json.dumps(data))


def _question(event: Event) -> dict[str, Any]:
    return event.model_dump(include={"kind", "agent", "name", "request"})


def _first_difference(recorded: Any, asked: Any, where: str = "") -> str:
    """Return the path to the first entry in which two JSON values differ, or nothing."""
    if _canonical(recorded) == _canonical(asked):
        return ""
    if isinstance(recorded, list) and isinstance(asked, list):
        recorded, asked = dict(enumerate(recorded)), dict(enumerate(asked))
    if isinstance(recorded, dict) and isinstance(asked, dict):
        for key in asked:
            if key in recorded and (
                inner := _first_difference(recorded[key], asked[key], f"{where}.{key}")
            ):
                return inner
    return where.removeprefix(".")
