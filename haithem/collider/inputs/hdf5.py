"""HDF5 tables, through h5py. pandas would unpickle parts of the file, and so run them."""

import pickletools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from haithem.collider.extra import require
from haithem.collider.inputs.columns import Chunk, Columns, chunk_rows, only
from haithem.files.errors import InputError

MAX_COLUMNS = 100_000


class _Block(NamedTuple):
    """Columns that are stored side by side: a dataset, or one field of its records."""

    dataset: Any
    field: str | None
    names: list[str]

    @property
    def numbers(self) -> np.dtype:
        return self.dataset.dtype[self.field].base if self.field else self.dataset.dtype


@contextmanager
def hdf5_columns(stream: BinaryIO, name: str | None, source: str) -> Iterator[Columns]:
    """Open a pandas frame, a dataset of records, a matrix, or a group of equally long vectors."""
    require("hdf5plugin")  # the LHC Olympics files are compressed with Blosc
    with require("h5py").File(stream) as file:
        tables = dict(_tables(file, "", source, set()))
        blocks = tables[only(list(tables), name, "table", source)]
        if len(lengths := {len(block.dataset) for block in blocks}) > 1:
            raise InputError(f"{source}: its columns differ in length. Save one row an event.")
        names = [name for block in blocks for name in block.names]

        def read(wanted: Sequence[str]) -> Iterator[Chunk]:
            if twice := [name for name in wanted if names.count(name) > 1]:
                raise InputError(f"{source}: two columns are called {twice[0]}. Keep one.")
            needed = [block for block in blocks if set(block.names) & set(wanted)]
            datasets = {block.dataset for block in needed}
            step = chunk_rows(sum(len(each.names) for each in blocks if each.dataset in datasets))
            for start in range(0, max(lengths), step):
                stored = {dataset: _rows(dataset, start, step) for dataset in datasets}
                chunk: dict[str, np.ndarray] = {}
                for dataset, field, own in needed:
                    rows = stored[dataset][field] if field else stored[dataset]
                    chunk |= dict(zip(own, rows.reshape(len(rows), -1).T, strict=True))
                yield {name: chunk[name] for name in wanted}

        yield Columns(source, dict.fromkeys(names, False), read, max(lengths))


def _rows(dataset: Any, start: int, step: int) -> np.ndarray:
    """Return rows as they are stored: h5py cannot convert pandas' booleans, which are bits."""
    stored = dataset.id.get_type()
    if dataset.dtype.hasobject or stored.get_size() != dataset.dtype.itemsize:
        return dataset[start : start + step]
    rows = np.empty((min(step, len(dataset) - start), *dataset.shape[1:]), dataset.dtype)
    space = dataset.id.get_space()
    space.select_hyperslab((start, 0)[: rows.ndim], rows.shape)
    dataset.id.read(require("h5py").h5s.create_simple(rows.shape), space, rows, stored)
    return rows


def _tables(
    group: Any, path: str, source: str, seen: set[Any]
) -> Iterator[tuple[str, list[_Block]]]:
    """Yield the path and the numeric columns of each table. No link to another file is followed."""
    h5py = require("h5py")
    seen.add(group)  # a group may be linked from many places, and from within itself
    members = {
        name: group[name]
        for name in group
        if isinstance(group.get(name, getlink=True), h5py.HardLink)
    }
    datasets = {
        name: member
        for name, member in members.items()
        if isinstance(member, h5py.Dataset)
        and member.ndim
        and not (member.external or member.is_virtual)
    }
    found: dict[str, list[_Block]] = {}
    if "pandas_type" in group.attrs:
        found[path] = list(_pandas_blocks(datasets, source))
    else:
        found[path] = []
        for name, dataset in datasets.items():
            if dataset.dtype.names and dataset.ndim == 1:
                fields = [field for field in dataset.dtype.names if not dataset.dtype[field].ndim]
                found[f"{path}/{name}"] = [_Block(dataset, field, [field]) for field in fields]
            elif dataset.ndim == 1:
                found[path].append(_Block(dataset, None, [name]))
            elif dataset.ndim == 2:
                numbered = list(map(str, range(_width(dataset.shape[1], source))))
                found[f"{path}/{name}"] = [_Block(dataset, None, numbered)]
        for name, member in members.items():
            if isinstance(member, h5py.Group) and member not in seen:
                yield from _tables(member, f"{path}/{name}", source, seen)
    for name, blocks in found.items():
        if numeric := [block for block in blocks if block.numbers.kind in "biuf"]:
            yield name.strip("/") or ".", numeric


def _width(columns: int, source: str) -> int:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{source}: a table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Save "
            "one row an event."
        )
    return columns


def _pandas_blocks(datasets: dict[str, Any], source: str) -> Iterator[_Block]:
    """Yield the blocks of pandas' formats "table" and "fixed"."""
    if table := datasets.get("table"):
        for field in table.dtype.names[1:]:  # the first is the index
            yield _Block(table, field, _pickled_names(bytes(table.attrs[f"{field}_kind"])))
    for name, values in datasets.items():
        if name.endswith("_values") and values.ndim == 2 and "value_type" not in values.attrs:
            items = datasets[name.replace("_values", "_items")]
            _width(items.size, source)
            if items.dtype.kind == "O":
                raise InputError(
                    f"{source}: its column names are pickled, which is not safe to read. Save it "
                    "again with names that are all text."
                )
            names = [item.decode() if isinstance(item, bytes) else str(item) for item in items[:]]
            yield _Block(values, None, names)


def _pickled_names(pickled: bytes) -> list[str]:
    """Return the text and integers in a pickled list, by scanning it. Nothing is loaded."""
    kinds = ("UNICODE", "STRING", "INT", "LONG")
    return [str(value) for code, value, _ in pickletools.genops(pickled) if code.name in kinds]
