"""From the collider commands' options to the settings of their functions."""

from enum import StrEnum
from typing import Any


def items(text: str | None) -> list[str] | None:
    """Split an option such as A,B,..."""
    return None if text is None else [item.strip() for item in text.split(",") if item.strip()]


def given(**options: Any) -> dict[str, Any]:
    """Return the options that the user gave, so that the others keep their defaults."""
    return {
        name: value.value if isinstance(value, StrEnum) else value
        for name, value in options.items()
        if value is not None
    }
