"""The run folder: its lock, its record of finished stages, and the shelf of earlier analyses.

A run has one search, and one current analysis of it: the projections, the proposer, and the traces
and reports that follow. Everything is JSON, Parquet, Markdown or an image, so opening a folder
executes nothing.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, StringConstraints

from haithem.files.atomic import remove_drafts, write_text
from haithem.files.errors import InputError
from haithem.files.yaml import Entry, Model, validate

MANIFEST = "run.json"
SEARCH_INPUTS = "search_inputs.json"
POINTS = "points.parquet"
SEARCH = "search.json"
SEARCHES = "searches"  # those of a survey, each kept as it arrives, until all are there
ANALYSIS_INPUTS = "analysis_inputs.json"
FINDINGS = "findings.json"
OWN_PROPOSALS = "own_proposals.json"
TRACES = "traces"
REPORT = "report.json"
PAGE = "report.md"
WEB_PAGE = "report.html"
BIBLIOGRAPHY = "references.bib"
FIGURES = "figures"
EARLIER = "earlier"

_ANALYSIS = (ANALYSIS_INPUTS, FINDINGS, TRACES, REPORT, PAGE, WEB_PAGE, BIBLIOGRAPHY, FIGURES)
_ENTRIES = (MANIFEST, SEARCH_INPUTS, POINTS, SEARCH, SEARCHES, OWN_PROPOSALS, EARLIER, *_ANALYSIS)
_LOCK = ".lock"
_RESUME = "Repeat the command that began this run."

Digest = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{16}$")]


class Stage(Entry):
    """A finished stage: the digest of what it depends on, and of each file that it wrote."""

    depends_on: Digest
    files: dict[str, Digest]


class Manifest(Entry):
    """What a run folder holds. It is written after the files that it vouches for."""

    format_version: Literal[1] = 1
    analysis: Digest | None = None
    stages: dict[str, Stage] = Field(default_factory=dict)


def digest(*parts: object) -> str:
    """Return a hash of the content of some records or plain data."""
    content = json.dumps(parts, default=lambda record: record.model_dump(mode="json"))
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def json_text(record: BaseModel) -> str:
    """Return a record as every JSON file of a run is written."""
    return record.model_dump_json(indent=1, by_alias=True) + "\n"


@dataclass(frozen=True)
class RunFolder:
    """A run on disk. Change it only inside `locked`."""

    path: Path

    @classmethod
    def existing(cls, path: Path) -> "RunFolder":
        """Return the run at a path, which must hold one."""
        if not (path / MANIFEST).is_file():
            raise InputError(
                f"{path}: not a run folder, as it has no {MANIFEST}. Give the folder that "
                "`haithem discover -o` wrote."
            )
        return cls(path)

    def __truediv__(self, name: str) -> Path:
        return self.path / name

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Create the folder if need be, and keep other processes out while the block runs."""
        with lock(self.path, _ENTRIES, MANIFEST):
            if not (self / MANIFEST).exists():
                self.write(MANIFEST, Manifest())
            yield

    def read(self, name: str, model: type[Model]) -> Model:
        """Return one of the run's JSON files as a record."""
        path = self / name
        if not path.is_file():
            raise InputError(f"{path}: missing. {_RESUME}")
        try:
            data = json.loads(path.read_bytes())
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: not valid JSON. Restore the file.") from error
        return validate(model, data, str(path))

    def write(self, name: str, record: BaseModel) -> None:
        """Write a record atomically as one of the run's JSON files."""
        write_text(self / name, json_text(record))

    def depends_on(self, stage: str) -> str | None:
        """Return the digest of the inputs from which a stage was finished, if it ever was."""
        recorded = self._manifest.stages.get(stage)
        return recorded.depends_on if recorded else None

    def files_of(self, stage: str) -> dict[str, str]:
        """Return the digests of the files that a finished stage wrote."""
        return self._manifest.stages[stage].files

    def finished(self, stage: str, depends_on: str) -> bool:
        """Whether a stage was finished from these inputs, and its files are as it left them."""
        return self.depends_on(stage) == depends_on and not self._changed_files(stage)

    def require(self, stage: str) -> None:
        """Raise unless a stage is finished and its files are as it left them."""
        if self.depends_on(stage) is None:
            raise InputError(f"{self.path}: its {stage} is not finished. {_RESUME}")
        for name in self._changed_files(stage):
            raise InputError(f"{self / name}: missing, or not as the {stage} left it. {_RESUME}")

    def finish(self, stage: str, depends_on: str, *files: str) -> None:
        """Record that a stage has written all its files."""
        done = Stage(depends_on=depends_on, files={name: self._file_digest(name) for name in files})
        self._update(stages={**self._manifest.stages, stage: done})

    def switch_analysis(self, analysis: str) -> Path | None:
        """Make an analysis current, and return where the one before it was shelved, if anywhere.

        One that was shelved earlier comes back with its traces, so no call is paid for twice. The
        current one's files are always here or on its own shelf, so an interruption loses nothing.
        """
        before = self._manifest.analysis
        shelf = None
        if before != analysis:
            if before is not None:
                shelf = self.path / EARLIER / before
                _move_analysis(self.path, shelf)
            self._update(analysis=analysis)
        own_shelf = self.path / EARLIER / analysis
        if own_shelf.is_dir():
            _move_analysis(own_shelf, self.path)
            if not any(own_shelf.iterdir()):
                own_shelf.rmdir()
        return shelf

    def take_stages_of(self, other: "RunFolder") -> None:
        """Copy the finished stages and the traces of another run, but not its reports."""
        _refuse_what_is_not_ours(other.path, _ENTRIES, MANIFEST)
        for name in (SEARCH_INPUTS, POINTS, SEARCH, ANALYSIS_INPUTS, FINDINGS, OWN_PROPOSALS):
            if (other / name).is_file():
                shutil.copyfile(other / name, self / name)
        if (other / TRACES).is_dir():
            shutil.copytree(other / TRACES, self / TRACES)
        self.write(MANIFEST, other._manifest)

    @property
    def _manifest(self) -> Manifest:
        return self.read(MANIFEST, Manifest)

    def _update(self, **changes: object) -> None:
        self.write(MANIFEST, self._manifest.model_copy(update=changes))

    def _changed_files(self, stage: str) -> list[str]:
        files = self.files_of(stage)
        return [name for name, known in files.items() if self._file_digest(name) != known]

    def _file_digest(self, name: str) -> str:
        if name not in _ENTRIES or not (self / name).is_file():
            return ""
        with (self / name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@contextmanager
def lock(path: Path, entries: Sequence[str], manifest: str) -> Iterator[None]:
    """Create a folder for these entries if need be, and keep other processes out of it.

    Entries that are already there must come with the manifest, which marks them as ours. Drafts of
    them that a kill left behind are removed.
    """
    if path.exists() and not path.is_dir():
        raise InputError(f"{path}: is a file. Give a folder for the run.")
    path.mkdir(parents=True, exist_ok=True)
    _refuse_what_is_not_ours(path, entries, manifest)
    try:
        held = FileLock(path / _LOCK).acquire(blocking=False)
    except Timeout as error:
        raise InputError(
            f"{path}: another process is working on this run. Wait for it to end, or "
            "choose another folder."
        ) from error
    with held:
        for name in entries:
            remove_drafts(path / name)
        yield


def _refuse_what_is_not_ours(folder: Path, entries: Sequence[str], manifest: str) -> None:
    """Refuse to overwrite someone's own files, or to write through a link to elsewhere."""
    for name in (*entries, _LOCK):
        for path in (folder / name, *(folder / name).rglob("*")):
            if path.is_symlink():
                raise InputError(f"{path}: is a link. Replace it by what it points to.")
    taken = [name for name in entries if (folder / name).exists()]
    if taken and manifest not in taken:
        raise InputError(
            f"{folder}: not a run folder, and a run would overwrite its {taken[0]}. "
            "Choose a new or empty folder."
        )


def _move_analysis(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for name in _ANALYSIS:
        if (source / name).exists():
            (source / name).replace(target / name)
