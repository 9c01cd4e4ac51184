"""The one reader of tables of numbers, and the one writer of CSV."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from typing import BinaryIO, TextIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from haithem.files.errors import InputError
from haithem.files.headers import (
    NUMBER,
    SPACES,
    Header,
    cells_of,
    find_header,
    locate,
    names_above_numbers,
)
from haithem.files.yaml import quoted

MAX_TITLE_LINES = 500
MAX_LINE = 100_000  # characters
_BLOCK = 1_000_000  # characters read at a time
_PLAIN_BLOCK = 4_000_000  # the same, once a block has needed no care
_PARQUET_ROWS = 10_000

_EXPORTED = {"": "nan", "na": "nan", "true": "1", "false": "0"}
_GROUPED = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"  # 1,234 and 1.234 can be a thousand and more
_SPREADSHEET_ERROR = r"#[A-Z0/]+[!?]|#N/A|#NV"
_FORMULA = r"^([=+@\t\r-])"  # how a cell starts that a spreadsheet would execute


def read_chunks(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), *, exported: bool = False
) -> Iterator[pd.DataFrame]:
    """Yield the named columns of a text or Parquet table as floats, piece by piece.

    A mistake may be raised after the last piece. Text that a program `exported` may hold empty
    cells (NaN), true and false, but must end with a whole row.
    """
    rows = 0
    with _reading(path):
        if path.suffix.lower() == ".parquet":
            chunks = _parquet_chunks(path, required, optional)
        else:
            chunks = _text_chunks(path, required, optional, exported)
        for chunk in chunks:
            rows += len(chunk)
            yield chunk
    if not rows:
        raise InputError(f"{path}: the table has no rows. Add some below the header.")


def number_columns(path: Path) -> list[str]:
    """Return the names of a text table's columns whose first rows hold a number, or nothing."""
    with _reading(path), _open_text(path) as stream:
        return names_above_numbers(_first_lines(stream, path), path)


def select_numbers(
    table: pd.DataFrame, required: Sequence[str], optional: Sequence[str], source: str
) -> pd.DataFrame:
    """Return the named columns of a data frame as floats, matching names as in a file."""
    columns = {}
    for name, place in locate(list(map(str, table)), required, optional, source).items():
        column = table.iloc[:, place]
        numbers = pd.to_numeric(column, errors="coerce")
        wrong = (numbers.isna() & column.notna()) | (column.dtype.kind in "bcmM")
        if wrong.any():
            value = quoted(column[wrong].tolist()[0])
            raise InputError(f"{source}: {name} holds {value}. Give real numbers.")
        columns[name] = numbers.to_numpy(float, na_value=np.nan)
    return pd.DataFrame(columns, index=table.index)


def write_csv(frames: pd.DataFrame | Iterable[pd.DataFrame], target: Path | BinaryIO) -> None:
    """Write frames with the same columns as one CSV file. Numbers read back exactly.

    NaN is an empty cell. Text that a spreadsheet would run as a formula gets an apostrophe.
    """
    with ExitStack() as stack:
        stream = stack.enter_context(target.open("wb")) if isinstance(target, Path) else target
        for index, frame in enumerate([frames] if isinstance(frames, pd.DataFrame) else frames):
            names = [re.sub(_FORMULA, r"'\1", str(name)) for name in frame]
            table = pa.table([_inert(column) for _, column in frame.items()], names=names)
            pyarrow.csv.write_csv(table, stream, pyarrow.csv.WriteOptions(include_header=not index))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. Check the path.") from error
    except (pd.errors.ParserError, csv.Error, pa.ArrowException) as error:
        raise InputError(f"{path}: cannot be read as a table: {quoted(str(error))}.") from error


def _inert(column: pd.Series) -> pa.Array:
    if column.dtype.kind not in "biuf":
        column = column.astype("str").str.replace(_FORMULA, r"'\1", regex=True)
    return pa.array(column, from_pandas=True)


def _parquet_chunks(
    path: Path, required: Sequence[str], optional: Sequence[str]
) -> Iterator[pd.DataFrame]:
    from pyarrow.parquet import ParquetFile

    with path.open("rb") as stream:
        file = ParquetFile(stream)
        names = file.schema_arrow.names
        wanted = [names[place] for place in locate(names, required, optional, str(path)).values()]
        for batch in file.iter_batches(_PARQUET_ROWS, columns=wanted):
            table = batch.to_pandas(ignore_metadata=True)
            yield select_numbers(table, required, optional, str(path))


def _open_text(path: Path) -> TextIO:
    return path.open(encoding="utf-8-sig", errors="replace")


def _first_lines(stream: TextIO, path: Path) -> list[str]:
    return [_read_line(stream, path) for _ in range(MAX_TITLE_LINES + 2)]


def _read_line(stream: TextIO, path: Path) -> str:
    text = stream.readline(MAX_LINE + 1)
    if len(text) > MAX_LINE:
        raise InputError(f"{path}: a line has over {MAX_LINE:,} characters, the limit for a table.")
    return text


@dataclass
class _DecimalMarks:
    """Makes sure that no point or comma that is read as a decimal mark could separate thousands."""

    usual: str  # the decimal mark that goes with the file's separator
    proven: set[str] = field(default_factory=set)
    doubtful: dict[str, str] = field(default_factory=dict)  # an example for each mark

    @property
    def settled(self) -> str:
        """The decimal mark if the numbers so far have shown one and no other, or else nothing."""
        return "".join(self.proven) if len(self.proven) == 1 else ""

    def see(self, cells: pd.Series) -> None:
        for mark in ".,":
            marked = cells[cells.str.contains(mark, regex=False)]
            grouped = marked[marked.str.fullmatch(_GROUPED)]
            if len(grouped) < len(marked):
                self.proven.add(mark)
            if len(grouped):
                self.doubtful.setdefault(mark, f"line {grouped.index[0]}: {grouped.iloc[0]}")

    def check(self, path: Path) -> None:
        for mark, example in self.doubtful.items():
            if (self.proven or {self.usual}) != {mark}:
                raise InputError(
                    f"{path}, {example} may have a decimal mark or a thousands separator. Write "
                    "every number with one decimal mark and no other, or add a fourth decimal."
                )


def _text_chunks(
    path: Path, required: Sequence[str], optional: Sequence[str], exported: bool
) -> Iterator[pd.DataFrame]:
    with _open_text(path) as stream:
        lines = _first_lines(stream, path)
        header = find_header(lines, required, optional, path)
        text = "".join(lines[header.line :])
        places = locate(header.cells, required, optional, f"{path}, line {header.line}")
        marks = _DecimalMarks(usual="," if header.separator == ";" else ".")
        line, block = header.line + 1, 0  # the first lines alone mostly settle the decimal mark
        while text := "".join([text, stream.read(block), _read_line(stream, path)]):
            if exported:
                _check_last_row(text, header, line, path)
            data = text.encode()
            ends = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
            mark = marks.settled
            plain = _plain_rows(data, ends, header, places, mark, exported) if mark else None
            if plain is not None:
                marks.doubtful.setdefault(mark, f"line {line} and on: {quoted(mark)}")
                block = _PLAIN_BLOCK
                yield plain
            else:
                block = _BLOCK
                cells = _data_rows(_split(text, header, line), header, places, path)
                for name, place in places.items():
                    if exported:
                        cells[place] = cells[place].str.lower().replace(_EXPORTED)
                    _check_numbers(cells[place], name, path)
                    marks.see(cells[place])
                yield pd.DataFrame({name: _floats(cells[place]) for name, place in places.items()})
            text, line = "", line + ends
        marks.check(path)


def _check_last_row(text: str, header: Header, line: int, path: Path) -> None:
    unended = text[text.rfind("\n") + 1 :]
    short = len(cells_of(unended, header.separator)) < len(header.cells)
    if short and re.match(r"[^#]*\w", unended):
        line += text.count("\n")
        raise InputError(
            f"{path}, line {line}: the file is truncated within a row. Copy or make it again."
        )


def _plain_rows(
    data: bytes, ends: int, header: Header, places: dict[str, int], mark: str, exported: bool
) -> pd.DataFrame | None:
    """Return the numbers quickly if every row is whole and plain, or else None.

    `ends` counts the line ends, and `mark` is the decimal one.
    """
    if b"#" in data:
        return None
    if header.separator == SPACES:
        data = b"\n".join(b" ".join(row.split()) for row in data.split(b"\n"))
    names = list(map(str, range(len(header.cells))))
    wanted = [names[place] for place in places.values()]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=False, block_size=len(data) + 1
            ),
            pyarrow.csv.ParseOptions(delimiter=header.separator),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(wanted, pa.float64()),
                include_columns=wanted,
                null_values=[""] if exported else [],
                decimal_point=mark,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if b'"' in data and len(table) != ends + (not data.endswith(b"\n")):
        return None  # a quote that is never closed would swallow rows
    numbers = np.array([column.to_numpy() for column in table.columns])
    if all(column.null_count for column in table.columns) and np.isnan(numbers).all(axis=0).any():
        return None  # perhaps an empty row
    return pd.DataFrame(numbers.T, columns=list(places), copy=False)


def _split(text: str, header: Header, line: int) -> pd.DataFrame:
    """Return the cells by line number, with one more column than the header has."""
    columns = range(len(header.cells) + 1)
    cells = pd.read_csv(
        StringIO(header.separator.join(map(str, columns)) + "\n" + text.replace("\0", "\ufffd")),
        sep=r"\s+" if header.separator == SPACES else header.separator,
        usecols=columns,
        index_col=False,
        dtype="str",
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
    )
    cells = cells.set_axis(columns, axis="columns").set_axis(cells.index + line)
    return cells.apply(lambda column: column.str.strip().str.replace("−", "-"))


def _data_rows(
    cells: pd.DataFrame, header: Header, places: dict[str, int], path: Path
) -> pd.DataFrame:
    """Drop empty rows and comments, and refuse a row whose cells may have shifted."""
    skipped = (cells == "").all(axis="columns")
    hashed = cells[cells[0].str.startswith("#") & ~cells[0].str.fullmatch(_SPREADSHEET_ERROR)]
    # With cells between separators, "#3" in a column that is not read is a label.
    for place in places.values():
        skipped[hashed.index] |= ~hashed[place].str.fullmatch(NUMBER)
    skipped[hashed.index] |= (hashed[0] == "#") | (header.separator == SPACES)
    _check_later_headers(hashed, header, path)
    cells = cells[~skipped]
    width = len(header.cells)
    if (long := cells[width] != "").any():
        raise InputError(
            f"{path}, line {long.idxmax()}: more cells than the header's {width}. Name every "
            "column, and keep the separator out of the numbers."
        )
    if header.separator == SPACES and (short := cells[width - 1] == "").any():
        raise InputError(
            f"{path}, line {short.idxmax()}: fewer cells than the header's {width}. Fill each."
        )
    gaps = [at for at in range(1, max(places.values())) if not header.cells[at].strip()]
    moved = (cells[gaps] != "").any(axis="columns") & (cells[width - 1] == "")
    if header.separator == "\t" and moved.any():
        raise InputError(
            f"{path}, line {moved.idxmax()}: a cell stands under no name. Put exactly one tab "
            "between columns."
        )
    return cells


def _check_later_headers(comments: pd.DataFrame, header: Header, path: Path) -> None:
    """Tables that were joined keep their headers as comments. Each must have the first's order."""
    first = [name for cell in header.cells if (name := cell.strip("# "))]
    for line, *cells in comments.itertuples():
        names = [name for cell in cells if (name := cell.strip("# "))]
        if names != first and sorted(names) == sorted(first):
            raise InputError(
                f"{path}, line {line}: a second header has the columns in another order. Give "
                "each table a file of its own."
            )


def _check_numbers(cells: pd.Series, name: str, path: Path) -> None:
    if (wrong := ~cells.str.fullmatch(NUMBER)).any():
        cell = cells[wrong].iloc[0]
        problem = f"is {quoted(cell)}" if cell else "is empty"
        raise InputError(
            f"{path}, line {wrong.idxmax()}: {name} {problem}. Give a plain number, such as 1e-3."
        )


def _floats(cells: pd.Series) -> np.ndarray:
    return pa.array(cells.str.replace(",", ".")).cast(pa.float64()).to_numpy()
