"""Writing a file so that a reader sees all of it or none of it."""

import errno
import glob
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a draft's path beside `path`; the draft replaces `path` if the block succeeds.

    The draft keeps the suffix, from which libraries infer a format. Entering the block proves that
    the folder can be written, so enter it before long work. A device or a pipe, such as
    /dev/stdout, is yielded as it is, a link is followed, and a private file stays private.
    """
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "Is a folder, not a file", str(path))
    if path.exists() and not path.is_file():
        yield path
        return
    path = path.resolve() if path.is_symlink() else path
    draft = path.with_name(f".{os.getpid()}.draft.{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        draft.touch(path.stat().st_mode | 0o600 if path.exists() else 0o666, exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    try:
        yield draft
        _sync(draft)
        draft.replace(path)
    except OSError as error:
        if error.errno in _NO_ROOM and not error.filename:  # a write does not know its file's name
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text atomically, with the same line ends on every system."""
    with atomic_path(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def write_together(contents: Mapping[Path, bytes], instead_of: Iterable[Path] = ()) -> None:
    """Write some files atomically. None is replaced, in this order, until all have been written.

    Only then are the files `instead_of` removed, so that a kill cannot leave one beside a new one.
    """
    with ExitStack() as drafts:
        for path, content in reversed(list(contents.items())):
            draft = drafts.enter_context(atomic_path(path))
            draft.write_bytes(content)
            _sync(draft)
        for path in instead_of:
            path.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Remove the drafts that a killed process left of a file, or of any file in a folder."""
    own = path.parent.glob(f".*.draft.{glob.escape(path.name)}")
    for draft in (*own, *path.glob(".*.draft.*")):
        draft.unlink()


def _sync(draft: Path) -> None:
    """Put a file on the disk. Only now may a network file system tell that it is full."""
    with draft.open("r+b") as written:
        os.fsync(written.fileno())
