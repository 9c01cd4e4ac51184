"""The agents and their prompts, read from the bundled folders and the user's own."""

from collections.abc import Collection
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import jinja2
import jinja2.meta
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import Field

from haithem.files.bundled import bundled
from haithem.files.errors import InputError
from haithem.files.yaml import MAX_BYTES, Entry, load_yaml, quoted, suggest
from haithem.workflow.agents.answers import ANSWERS
from haithem.workflow.agents.settings import AgentSettings
from haithem.workflow.services.settings import credentials

SYSTEM = "system.md.j2"
CLOSING = "closing.md.j2"

ToolName = Literal["search_arxiv", "search_inspire", "search_web", "read_paper", "try_formula"]

_EVERY_PROMPT = ("agent", "leaf", "rules")
# The names that each agent's prompt is given.
VARIABLES = dict.fromkeys(ANSWERS, (*_EVERY_PROMPT, "task")) | {
    "referee": (*_EVERY_PROMPT, "task", "proposal"),
    "aggregator": (*_EVERY_PROMPT, "candidates", "feedback"),
}


class Agent(Entry):
    """A file in `agents/`."""

    role: str
    prompt: str = Field(description="a file in `prompts/`")
    answer: str = Field(description="the name of its answer class")
    tools: tuple[ToolName, ...] = ()
    tool_turns: int = Field(default=0, ge=0, le=30, description="before it must answer")
    calls_per_turn: int = Field(default=8, ge=1, le=30)
    repairs: int = Field(default=1, ge=0, le=5, description="of an answer that cannot be read")


class ModelSetup(Entry):
    """All that decides what a model is asked. It is saved with the traces."""

    settings: AgentSettings
    agents: dict[str, Agent]
    prompts: dict[str, str]

    @cached_property
    def environment(self) -> jinja2.Environment:
        """The sandbox in which prompts are rendered. It reads no file."""
        return ImmutableSandboxedEnvironment(
            loader=jinja2.DictLoader(self.prompts),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )

    def render(self, prompt: str, **variables: Any) -> str:
        """Return a prompt's text. The variables must be plain data."""
        try:
            return self.environment.get_template(prompt).render(variables).strip()
        except Exception as error:  # a template can fail in any way that an expression can
            raise InputError(f"prompts/{prompt}: {error}. Correct the prompt.") from error


def prepare(settings: AgentSettings) -> ModelSetup:
    """Return the setup of a run, having checked the key and every agent and prompt."""
    credentials()
    folder = settings.folder and settings.folder.expanduser()
    if folder and not any((folder / part).is_dir() for part in ("agents", "prompts")):
        raise InputError(f"{folder}: holds neither agents/ nor prompts/. Check `agents.folder`.")
    prompts = _files(folder, "prompts")
    agents = {path.stem: _agent(path, prompts) for path in _files(folder, "agents").values()}
    setup = ModelSetup(
        settings=settings.model_copy(update={"folder": None}),
        agents=agents,
        prompts={name: _text(path) for name, path in prompts.items()},
    )
    used = _check(setup, prompts, SYSTEM, ("agent",))
    used |= _check(setup, prompts, CLOSING, ("problem", "schema"))
    for name, agent in agents.items():
        used |= _check(setup, prompts, agent.prompt, VARIABLES[name])
    known = _files(None, "prompts")
    for name in prompts.keys() - used - known.keys():
        raise InputError(f"{prompts[name]}: no agent uses this prompt. {suggest(name, known)}")
    return setup


def _files(folder: Path | None, part: str) -> dict[str, Path]:
    """Return the bundled files by name, each replaced by the user's file of that name."""
    places = [bundled(part), *([folder / part] if folder else [])]
    paths = (path for place in places for path in sorted(place.glob("[!.]*[!~]")))
    return {path.name: path for path in paths if path.is_file()}


def _agent(path: Path, prompts: Collection[str]) -> Agent:
    files = [f"{name}.yaml" for name in ANSWERS]
    if path.name not in files:
        raise InputError(f"{path}: there is no such agent. {suggest(path.name, files)}")
    agent = load_yaml(path, Agent)
    if agent.answer != (expected := ANSWERS[path.stem].__name__):
        raise InputError(f"{path}: answer: the checks need {expected} from this agent.")
    if agent.prompt not in prompts:
        hint = suggest(agent.prompt, prompts)
        raise InputError(f"{path}: prompt: there is no {quoted(agent.prompt)}. {hint}")
    return agent


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES:,} bytes, the limit for a prompt.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not text in UTF-8. Save it so.") from error


def _check(
    setup: ModelSetup, paths: dict[str, Path], prompt: str, variables: Collection[str]
) -> set[str]:
    """Return a prompt and those it includes, refusing a mistake that shows without rendering."""
    used, waiting = set(), [prompt]
    while waiting:
        name = waiting.pop()
        used.add(name)
        try:
            needed, includes = _needs(setup.prompts[name])
        except jinja2.TemplateSyntaxError as error:
            raise InputError(f"{paths[name]}, line {error.lineno}: {error.message}") from error
        for variable in sorted(needed - set(variables)):
            hint = suggest(variable, variables)
            raise InputError(f"{paths[name]}: {quoted(variable)} is undefined. {hint}")
        for included in includes:
            if included not in paths:
                hint = suggest(included, paths)
                raise InputError(f"{paths[name]}: there is no {quoted(included)}. {hint}")
            if included not in used:
                waiting.append(included)
    return used


@cache
def _needs(text: str) -> tuple[set[str], list[str]]:
    """Return the variables that a prompt reads, and the prompts that it includes."""
    tree = ImmutableSandboxedEnvironment().parse(text)
    includes = filter(None, jinja2.meta.find_referenced_templates(tree))
    return jinja2.meta.find_undeclared_variables(tree), list(includes)
