"""What every file format is read as: named columns of numbers or lists, in chunks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from haithem.files.errors import InputError
from haithem.files.headers import locate, matches
from haithem.files.yaml import quoted, suggest

MAX_EVENTS = 100_000_000
_CHUNK_CELLS = 2_000_000
_MAX_CHUNK_ROWS = 100_000


class Lists(NamedTuple):
    """One list of numbers for each event, end to end."""

    counts: np.ndarray
    values: np.ndarray

    def item(self, place: int) -> np.ndarray:
        """Return one entry of each list that is long enough."""
        return self.values[(self.counts.cumsum() - self.counts + place)[self.counts > place]]


Chunk = Mapping[str, np.ndarray | Lists]


@dataclass(frozen=True)
class Columns:
    """The numeric columns of an open file."""

    source: str  # for messages
    is_list: Mapping[str, bool]  # by name
    read: Callable[[Sequence[str]], Iterator[Chunk]]
    events: int = 0  # as a binary file declares them; it may be tiny and declare any number

    def __post_init__(self) -> None:
        if self.events > MAX_EVENTS:
            raise InputError(
                f"{self.source}: has {self.events:,} events, and the limit is {MAX_EVENTS:,}. "
                "Select some."
            )

    def chunks(self, names: Sequence[str]) -> Iterator[tuple[int, Chunk]]:
        """Yield each chunk of some columns, after the number of events before it."""
        before = 0
        chunks = self.read(list(dict.fromkeys(names)))
        while True:
            try:
                chunk = next(chunks, None)
            except Exception as error:
                raise damaged(self.source, error) from error
            if chunk is None:
                break
            yield before, chunk
            before += rows_of(chunk)
        if not before:
            raise InputError(f"{self.source}: holds no events. Give a file with some.")


def rows_of(chunk: Chunk) -> int:
    """Return the number of events."""
    column = next(iter(chunk.values()))
    return len(column.counts if isinstance(column, Lists) else column)


def chunk_rows(width: int) -> int:
    """Return how many events to read at a time from so many columns."""
    return int(np.clip(_CHUNK_CELLS // width, 100, _MAX_CHUNK_ROWS))


def damaged(source: str, error: Exception) -> InputError:
    """The libraries raise errors of any class for a broken file. Return ours."""
    if isinstance(error, InputError):
        return error
    if isinstance(error, FileNotFoundError | PermissionError | IsADirectoryError):
        return InputError(f"{source}: {error.strerror}. Check the path.")
    return InputError(
        f"{source}: cannot be read, and may be truncated or of another format. Copy or make it "
        f"again. The cause is {quoted(' '.join(str(error).split()) or type(error).__name__)}."
    )


def spelled(offered: Sequence[str], names: Sequence[str], source: str) -> dict[str, str]:
    """Return the file's spelling of each name."""
    names = list(dict.fromkeys(names))
    found = matches(offered, names)
    for name in names:
        if name not in found:
            hint = suggest(name, [other[:50] for other in offered]) if offered else "It has none."
            raise InputError(f"{source}: no column of numbers is called {quoted(name)}. {hint}")
    return {name: offered[place] for name, place in locate(offered, names, (), source).items()}


def check_finite(values: np.ndarray, events: np.ndarray, name: str, source: str) -> None:
    """Refuse NaN and infinity. `events` holds the event of each value, from 0."""
    for place in np.flatnonzero(~np.isfinite(values))[:1]:
        what = "NaN or empty" if np.isnan(values[place]) else "infinite"
        raise InputError(
            f"{source}, event {events[place] + 1}: {name} is {what}. Drop the event, or fill in "
            "a number."
        )


def only(names: Sequence[str], asked: str | None, what: str, source: str) -> str:
    """Return the tree or table that the user named after a colon, or else the file's only one."""
    if not names:
        raise InputError(f"{source}: holds no {what} of events. Check the file.")
    if asked is None:
        usual = [name for name in names if name in ("Delphes", "Events")]
        if len(usual or names) == 1:
            return (usual or names)[0]
        raise InputError(
            f"{source}: holds more than one {what}. Add a colon and its name to the path. "
            + suggest("", names)
        )
    if asked.strip("/") not in names:
        raise InputError(f"{source}: no {what} is called {quoted(asked)}. {suggest(asked, names)}")
    return asked.strip("/")
