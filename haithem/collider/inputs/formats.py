"""Opening an event file by its suffix; and text and Parquet, which need no extra."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from haithem.collider.inputs.columns import Chunk, Columns, Lists, chunk_rows, damaged
from haithem.collider.inputs.hdf5 import hdf5_columns
from haithem.collider.inputs.root import root_columns
from haithem.files.errors import InputError
from haithem.files.tables import number_columns, read_chunks

_log = logging.getLogger(__name__)


@contextmanager
def opened(path: Path | str) -> Iterator[Columns]:
    """Open a file, or the tree or table in `FILE.root:NAME` or `FILE.h5:NAME`."""
    source = str(path)
    parts = re.fullmatch(r"(?is)(.+\.(root|h5|hdf5?))(?::(.+))?", source)
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(Path(parts[1] if parts else source).open("rb"))
            if not stream.seekable():
                raise InputError(f"{source}: is a pipe, but events are read twice. Give a file.")
            if parts:
                reader = root_columns if parts[2].lower() == "root" else hdf5_columns
                columns = stack.enter_context(reader(stream, parts[3], source))
            elif source.lower().endswith((".parquet", ".pq", ".parq")):
                columns = _parquet_columns(stream, source)
            elif Path(path).suffix.lower() in (".csv", ".tsv", ".txt", ".dat", ""):
                columns = _text_columns(Path(path), stream)
            else:
                raise InputError(f"{source}: unknown format. Give .csv, .parquet, .h5 or .root.")
        except Exception as error:
            raise damaged(source, error) from error
        yield columns


def _text_columns(path: Path, stream: BinaryIO) -> Columns:
    def read(names: Sequence[str]) -> Iterator[Chunk]:
        for table in read_chunks(path, names, exported=True):
            yield {name: table[name].to_numpy() for name in names}
        stream.seek(-1, 2)
        if stream.read() not in b"\r\n":
            _log.warning("%s: its last line has no end. Check that it is not truncated", path)

    return Columns(str(path), dict.fromkeys(number_columns(path), False), read)


def _parquet_columns(stream: BinaryIO, source: str) -> Columns:
    file = ParquetFile(
        stream, pre_buffer=False, buffer_size=1 << 20, arrow_extensions_enabled=False
    )
    leaves = {}  # by name: the top column, the field of its records, and whether it holds lists
    for column in file.schema_arrow:
        if file.schema_arrow.names.count(column.name) > 1 or column.name.startswith("__index"):
            continue
        outer = _stored(column.type)
        inner = _stored(outer.value_type) if _is_list(outer) else outer
        fields = {None: inner}
        if pa.types.is_struct(inner):
            fields = {field.name: _stored(field.type) for field in inner}
        for field, kind in fields.items():
            if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
                name = column.name if field is None else f"{column.name}.{field}"
                leaves[name] = (column.name, field, _is_list(outer))

    def read(names: Sequence[str]) -> Iterator[Chunk]:
        tops = list(dict.fromkeys(leaves[name][0] for name in names))
        for batch in file.iter_batches(chunk_rows(len(names)), columns=tops, use_threads=False):
            yield {name: _leaf(batch[leaves[name][0]], *leaves[name][1:]) for name in names}

    is_list = {name: leaf[2] for name, leaf in leaves.items()}
    return Columns(source, is_list, read, file.metadata.num_rows)


def _stored(kind: pa.DataType) -> pa.DataType:
    """Once imported, Awkward has Arrow wrap the types of the files that it wrote."""
    return getattr(kind, "storage_type", kind)


def _is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def _leaf(array: pa.Array, field: str | None, is_list: bool) -> np.ndarray | Lists:
    """Return a column's numbers, where null is NaN, and a null list is empty."""
    array = getattr(array, "storage", array)
    if is_list:
        counts = pc.list_value_length(array).fill_null(0).to_numpy()
        return Lists(counts, np.asarray(_leaf(array.flatten(), field, False)))
    if field is not None:
        return _leaf(pc.struct_field(array, [field]), None, False)
    return array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
