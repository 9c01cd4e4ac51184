"""The data folders that ship with the package: `agents`, `prompts` and `configs`."""

from pathlib import Path

from haithem.files.errors import InputError
from haithem.files.yaml import quoted, suggest


def bundled(*parts: str) -> Path:
    """Return the path of a bundled file or folder, such as `bundled("configs", "lagrangians")`."""
    return Path(__file__).parent.parent.joinpath("_data", *parts)


def bundled_configs(folder: str) -> dict[str, Path]:
    """Return the YAML files in a folder of `configs`, by name and in that order."""
    return {path.stem: path for path in sorted(bundled("configs", folder).glob("*.yaml"))}


def file_or_bundled(name_or_path: str | Path, folder: str, noun: str) -> Path:
    """Return a path as it is or, for a bare name that is no file, that of `bundled_configs`."""
    path = Path(name_or_path)
    if path.suffix or path.name != str(name_or_path) or path.is_file():
        return path
    files = bundled_configs(folder)
    if path.name not in files:
        hint = suggest(path.name, files)
        raise InputError(f"{quoted(path.name)} is neither a file nor a bundled {noun}. {hint}")
    return files[path.name]
