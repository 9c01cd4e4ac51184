"""The libraries of the optional extra `collider`."""

from importlib import import_module
from typing import Any

from haithem.files.errors import InputError


def require(module: str) -> Any:
    """Import one of them, or say what to install."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"This needs {module}, which cannot be imported ({error}). Install the optional "
            "extra `collider`; in hAIthem's checkout: pip install '.[collider]'"
        ) from error
