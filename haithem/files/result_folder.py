"""The folder of a command that has one stage: the builder, the hunt or the classifier."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints

from haithem.files.atomic import write_text, write_together
from haithem.files.errors import InputError
from haithem.files.run_folder import (
    FIGURES,
    PAGE,
    REPORT,
    Digest,
    RunFolder,
    digest,
    json_text,
    lock,
)
from haithem.files.yaml import Entry

MANIFEST = "manifest.json"

_PathInside = Annotated[str, StringConstraints(pattern=r"^([\w-]+/)*[\w-]+\.\w+$")]


class Manifest(Entry):
    """Which run a folder holds. It is written before the files that it claims."""

    format_version: Literal[1] = 1
    inputs: dict[str, Digest]
    files: tuple[_PathInside, ...] = ()  # that come with the report


@dataclass
class ResultFolder:
    """A locked folder, which is free for one run."""

    path: Path
    _manifest: Manifest

    def __truediv__(self, name: str) -> Path:
        return self.path / name

    def keep(self, name: str, content: bytes) -> None:
        """Write a piece of finished work, from which the run can resume."""
        self._claim()
        write_together({self / name: content})

    def publish(self, report: BaseModel, files: Mapping[str, bytes]) -> None:
        """Write a report and its other files, in place of any earlier ones.

        The page and `report.json` go first and come last, so neither is ever beside another's file.
        """
        self._claim()
        earlier = [self / name for name in reversed(self._manifest.files)]
        files = dict(sorted(files.items(), key=lambda file: file[0] == PAGE))
        files[REPORT] = json_text(report).encode()
        self._manifest = Manifest(inputs=self._manifest.inputs, files=tuple(files))
        files = {MANIFEST: json_text(self._manifest).encode(), **files}
        write_together({self / name: content for name, content in files.items()}, earlier)

    def _claim(self) -> None:
        if not (self / MANIFEST).exists():
            write_text(self / MANIFEST, json_text(self._manifest))


@contextmanager
def result_folder(
    path: Path, inputs: Mapping[str, object], entries: Sequence[str]
) -> Iterator[ResultFolder]:
    """Lock a folder for a report, its figures and some further files or subfolders.

    `inputs` are all that the kept work depends on, each under words that can follow "another". A
    folder that holds a run with other inputs is refused.
    """
    entries = [MANIFEST, REPORT, PAGE, FIGURES, *entries]
    digests = {name: digest(value) for name, value in inputs.items()}
    with lock(path, entries, MANIFEST):
        held = Manifest(inputs=digests)
        if (path / MANIFEST).exists():
            held = RunFolder(path).read(MANIFEST, Manifest)
        if differing := [name for name, own in digests.items() if held.inputs.get(name) != own]:
            raise InputError(
                f"{path}: holds a run with another {differing[0]}. Repeat the command that began "
                "it, or choose another folder."
            )
        ours = tuple(name for name in held.files if name.partition("/")[0] in entries[1:])
        yield ResultFolder(path, Manifest(inputs=digests, files=ours))
