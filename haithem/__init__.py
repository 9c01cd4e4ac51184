"""hAIthem: from a dark-matter Lagrangian to its allowed regions and what tells them apart.

The functions are loaded on first use, so that importing the package costs nothing.
"""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from haithem.files.errors import InputError
from haithem.startup import collecting_seldom

if TYPE_CHECKING:
    from haithem.builder.api import build_dark, build_leptons, score_leptons
    from haithem.collider.classify.api import classify, score_events
    from haithem.collider.hunt.api import hunt
    from haithem.collider.simulation.api import simulate
    from haithem.pipeline.api import discover, evaluate, export, load, search, search_function

__all__ = [
    "InputError",
    "build_dark",
    "build_leptons",
    "classify",
    "discover",
    "evaluate",
    "export",
    "hunt",
    "load",
    "score_events",
    "score_leptons",
    "search",
    "search_function",
    "simulate",
]
_FOLDERS = {  # of the functions that are not the pipeline's
    **dict.fromkeys(("build_dark", "build_leptons", "score_leptons"), "builder"),
    **dict.fromkeys(("classify", "score_events"), "collider.classify"),
    "hunt": "collider.hunt",
    "simulate": "collider.simulation",
}


@cache
def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'haithem' has no attribute {name!r}")
    folder = _FOLDERS.get(name, "pipeline")
    with collecting_seldom():
        function = collecting_seldom()(getattr(import_module(f"haithem.{folder}.api"), name))
    function.__module__ = __name__  # where pickle looks for it
    return function


def __dir__() -> list[str]:
    return __all__
