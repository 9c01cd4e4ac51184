"""One agent's conversation with the model: turns with tools, then an answer in a fixed form."""

import hashlib
import json
from typing import Any, Generic, TypeVar

from pydantic_core import from_json

from haithem.files.errors import InputError
from haithem.files.yaml import Entry, validate
from haithem.workflow.agents.budget import tokens_in
from haithem.workflow.agents.setup import CLOSING, ModelSetup
from haithem.workflow.agents.tools import Toolbox, function
from haithem.workflow.services.dialects import CUT_OFF, DIALECTS, Json, Reply, tokens_used
from haithem.workflow.services.errors import ServiceError
from haithem.workflow.services.model import SERVICE, Model
from haithem.workflow.trace import Trace, Usage

ANSWER = "answer"
SHORTEST_REPLY = 500  # tokens; with less room than this a call is not worth its input
# Stands for a reply that is dropped: some local models refuse two user messages in a row.
UNUSABLE = {"role": "assistant", "content": "(no usable reply)"}

Answer = TypeVar("Answer", bound=Entry)


class Conversation(Generic[Answer]):
    """Asks one question, within the tokens that its run is allowed."""

    def __init__(
        self,
        setup: ModelSetup,
        model: Model,
        name: str,
        form: type[Answer],
        toolbox: Toolbox,
        trace: Trace,
        allowance: int,
    ) -> None:
        self._setup = setup
        self._model = model
        self._name = name
        self._agent = setup.agents[name]
        self._form = form
        self._toolbox = toolbox
        self._trace = trace
        self._allowance = allowance
        self._dialect = DIALECTS[setup.settings.api](setup.settings)
        self._answer = function(ANSWER, form)
        self._history: list[Json] = []
        self._unsent: list[Json] = []
        self._history_tokens = 0

    def ask(self, system: str, question: str) -> Answer:
        """Return the model's answer, or raise `ServiceError` if it gives none that can be read."""
        self._unsent = [
            {"role": "system", "content": system},
            {"role": "user", "content": question},
        ]
        return self._research() or self._conclude()

    def _research(self) -> Answer | None:
        """Let the model call tools, until it answers, stops calling or runs out of turns."""
        for _ in range(self._agent.tool_turns):
            reply = self._turn(tools=True)
            if reply.problem or not reply.calls:
                return None if self._fault(reply) else self._parse(reply.text)
            for place, call in enumerate(reply.calls):
                if place >= self._agent.calls_per_turn:
                    result = {"error": "Too many calls in one turn."}
                elif call.name != ANSWER:
                    result = self._toolbox.run(call)
                elif len(reply.calls) > 1:
                    result = {"error": "Read the other results first, then answer in a call alone."}
                else:
                    try:
                        return self._parse(call.arguments)
                    except InputError as error:
                        result = {"error": str(error)}
                output = json.dumps(result, ensure_ascii=False)
                self._unsent.append(self._dialect.result(call, output))
        return None

    def _conclude(self) -> Answer:
        """Demand the answer. No tools are offered: llama.cpp cannot do both in one request."""
        problem = None
        for _ in range(self._agent.repairs):
            self._demand(problem)
            reply = self._turn(tools=False)
            if not (problem := self._fault(reply)):
                return self._parse(reply.text)
        self._demand(problem)
        return self._parse(self._turn(tools=False, last=True).text)

    def _demand(self, problem: str | None) -> None:
        schema = json.dumps(self._answer["parameters"])
        closing = self._setup.render(CLOSING, problem=problem, schema=schema)
        if self._unsent and self._unsent[-1].get("role") == "user":
            closing = f"{self._unsent.pop()['content']}\n\n{closing}"
        self._unsent.append({"role": "user", "content": closing})

    def _parse(self, text: str) -> Answer:
        """Return an answer. A server that does not enforce the form may wrap it in a fence."""
        try:
            data = from_json(text.strip().removeprefix("```json").strip("`"))
        except ValueError as error:
            raise InputError("the answer is not JSON") from error
        return validate(self._form, data, "the answer")

    def _fault(self, reply: Reply) -> str | None:
        """Return what keeps a reply from being the answer."""
        if reply.problem:
            return reply.problem
        try:
            self._parse(reply.text)
        except InputError as error:
            return f"did not keep to the form ({error})"
        return None

    def _turn(self, *, tools: bool, last: bool = False) -> Reply:
        """Send the conversation and add the reply to it. The trace is given only what is new."""
        functions = [*self._toolbox.functions(), self._answer] if tools else []
        web = "search_web" in self._agent.tools and self._setup.settings.hosts_search
        new, self._unsent = self._with_recorded_prompts(self._unsent), []
        self._history = self._history + new
        request = self._dialect.request(
            self._history, functions, web, None if tools else self._answer
        )
        size = self._history_tokens + tokens_in([new, functions or self._answer])

        def usage(raw: Any) -> Usage:
            read, written = tokens_used(raw) or (tokens_in(request), tokens_in(raw))
            return Usage(calls=1, input_tokens=read, output_tokens=written)

        recorded = {
            "messages": new,
            "tools": [offered["name"] for offered in functions],
            "whole_request": hashlib.sha256(json.dumps(request).encode()).hexdigest()[:16],
        }
        raw = self._trace.call(
            "model",
            self._name,
            str(self._setup.settings.model),
            recorded,
            lambda: self._send(request, size, last),
            usage,
        )
        reply = self._dialect.read(raw)
        self._toolbox.searches += reply.hosted_searches
        self._history = self._history + ([UNUSABLE] if reply.problem else reply.items)
        self._history_tokens = _total(usage(raw))
        return reply

    def _with_recorded_prompts(self, messages: list[Json]) -> list[Json]:
        """In a replay the prompts are blank, and take their words from the trace."""
        match self._trace.expected:
            case {"messages": list(recorded)} if len(recorded) == len(messages):
                return [
                    old if new.get("role") in ("system", "user") else new
                    for old, new in zip(recorded, messages, strict=True)
                ]
        return messages

    def _send(self, request: Json, size: int, last: bool) -> Any:
        """Make a call. What is raised here is recorded as a failure, and retried on resuming."""
        most = self._setup.settings.reply_tokens
        room = min(most, self._allowance - _total(self._trace.usage) - size)
        spent = "used up this run's share of the setting `token_cap`"
        if room < min(most, SHORTEST_REPLY):
            raise ServiceError(SERVICE, spent)
        raw = self._model.send(request | self._dialect.limit(room))
        try:
            reply = self._dialect.read(raw)
        except ValueError:
            raise ServiceError(SERVICE, "sent JSON that is not a reply", reply=raw) from None
        # llama.cpp's Responses API calls a reply complete even when it has hit the limit.
        filled = (tokens_used(raw) or (0, 0))[1] >= room
        if filled and room < most:
            raise ServiceError(SERVICE, spent, reply=raw)
        if last and (fault := self._fault(reply)):
            raise ServiceError(SERVICE, CUT_OFF if filled else fault, reply=raw)
        return raw


def _total(usage: Usage) -> int:
    return usage.input_tokens + usage.output_tokens
