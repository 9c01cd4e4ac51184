"""The settings of a run: defaults, then a settings file, then the options of the command."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, field_validator

from haithem.experiments.experiment import in_any_case
from haithem.experiments.library import OwnExperiments, own_files_beside
from haithem.experiments.settings import ExperimentSettings
from haithem.files.errors import InputError
from haithem.files.yaml import Entry, quoted, read_yaml, suggest, validate
from haithem.pipeline.strategies import STRATEGIES
from haithem.scan.game import MOST_PROBES, PROBES_PER_TURN
from haithem.scan.search import FULL_PROBES
from haithem.workflow.agents.settings import AgentSettings

Config = str | Path | Mapping[str, Any] | None
"""A settings file, or the entries that one would hold."""


class RunSettings(Entry):
    """Everything that decides a run's results, apart from the Lagrangians."""

    seed: int = Field(default=0, ge=0, lt=2**63)
    strategy: Annotated[str, in_any_case()] = "llam"
    # The budgets of `discover`, which plays many games, and of `search`, which plays one.
    probes: int = Field(default=FULL_PROBES, ge=PROBES_PER_TURN, le=MOST_PROBES)
    turns: int = Field(default=20, ge=1, le=MOST_PROBES // PROBES_PER_TURN)
    # Points of a region to keep in each leaf, where a verdict needs 20. None keeps every probe.
    keep: int | None = Field(default=None, ge=20)
    rounded: bool = False  # the computed quantities that are kept, to about four digits
    experiments: ExperimentSettings = ExperimentSettings()
    # Files of the user's own, and the ids of projections about which the tree is not to ask.
    projections: OwnExperiments = ()
    without_projections: tuple[str, ...] = ()
    agents: AgentSettings = AgentSettings()

    @field_validator("strategy")
    @classmethod
    def _known_strategy(cls, name: str) -> str:
        if name not in STRATEGIES:
            raise ValueError(f"there is no strategy {quoted(name)}. {suggest(name, STRATEGIES)}")
        return name


def load_settings(
    config: Config = None,
    model: str | None = None,
    projections: Iterable[str | Path] = (),
    defaults: Mapping[str, Any] | None = None,
    **options: Any,
) -> RunSettings:
    """Return the settings of a file, overridden by the options that are not `None`.

    `projections` are files to add to its own, and `defaults` stand in for entries that it lacks. A
    relative path in a file starts at the folder of that file.
    """
    if isinstance(config, str | Path):
        path = Path(config)
        with own_files_beside(path):
            settings = validate(RunSettings, read_yaml(path), str(path))
    else:
        settings = validate(RunSettings, config, "config")
    agents = dict(settings.agents) | ({} if model is None else {"model": model})
    if settings.agents.folder and isinstance(config, str | Path):
        agents["folder"] = Path(config).parent / settings.agents.folder.expanduser()
    entries = {
        **(defaults or {}),
        **{key: getattr(settings, key) for key in settings.model_fields_set},
        **{key: value for key, value in options.items() if value is not None},
        "agents": agents,
        "projections": (*settings.projections, *projections),
    }
    return validate(RunSettings, entries, "")


def check_threads(threads: int | None) -> None:
    """Refuse a number of threads that cannot work. `None` stands for every core."""
    if threads is not None and threads < 1:
        raise InputError(f"threads: {threads} cannot do the work. Give at least 1.")
