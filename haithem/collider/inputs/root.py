"""ROOT trees (TTree or RNTuple), through uproot."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np

from haithem.collider.extra import require
from haithem.collider.inputs.columns import Chunk, Columns, Lists, chunk_rows, only
from haithem.files.errors import InputError

_TREES = ("TTree", "TNtuple", "TNtupleD", "ROOT::RNTuple")
_CPP_NAME = re.compile(r"[\w:<>, *&\[\]-]*")


@contextmanager
def root_columns(stream: BinaryIO, name: str | None, source: str) -> Iterator[Columns]:
    """Open a tree. Branches are read by name, never through uproot's expressions."""
    with require("uproot").open(stream, object_cache=None, array_cache=None) as folder:
        if folder.file.fEND > stream.seek(0, 2):
            raise InputError(f"{source}: the file is truncated. Copy or make it again.")
        _check_class_descriptions(folder.file, source)
        trees = folder.classnames(filter_classname=_TREES, cycle=False)
        name = only(list(trees), name, "tree", source)
        columns = _rntuple_columns if trees[name] == "ROOT::RNTuple" else _ttree_columns
        yield columns(folder[name], source)


def _check_class_descriptions(file: Any, source: str) -> None:
    """uproot pastes the names in a file's class descriptions into Python code, which it runs."""
    for versions in file.streamers.values():
        for streamer in versions.values():
            for part in (streamer, *streamer.elements):
                for key in ("fName", "fTypeName", "fCountName"):
                    if part.has_member(key) and not _CPP_NAME.fullmatch(part.member(key)):
                        raise InputError(
                            f"{source}: describes a class whose names are not C++. Write the "
                            "branches that you need to a new file."
                        )


def _ttree_columns(tree: Any, source: str) -> Columns:
    uproot = require("uproot")
    branches, is_list = {}, {}
    uses = Counter(branch.name for branch in tree.itervalues())
    for path, branch in tree.iteritems():
        if branch.branches:  # such as Delphes's Jet, which holds Jet.PT
            continue
        kind = branch.interpretation
        content = kind.content if isinstance(kind, uproot.AsJagged) else kind
        if isinstance(content, uproot.interpretation.numerical.Numerical):
            numbers = content.to_dtype
            dimensions = numbers.ndim + (content is not kind)
            if numbers.base.kind in "biuf" and dimensions <= 1:
                name = branch.name if uses[branch.name] == 1 else path
                branches[name], is_list[name] = branch, bool(dimensions)

    def read(names: Sequence[str]) -> Iterator[Chunk]:
        baskets = max(np.diff(branches[name].entry_offsets).max(initial=0) for name in names)
        for span in _spans(tree.num_entries, len(names), baskets):
            yield {name: _column(branches[name].array(**span)) for name in names}

    return Columns(source, is_list, read, tree.num_entries)


def _rntuple_columns(tree: Any, source: str) -> Columns:
    paths, is_list = {}, {}
    for path, dimensions in _leaves(tree.to_akform()[0], (), 0):
        if dimensions <= 1 and not path[0].startswith("_collection"):  # which others repeat
            paths[".".join(path)], is_list[".".join(path)] = path, bool(dimensions)

    def read(names: Sequence[str]) -> Iterator[Chunk]:
        clusters = max((cluster.num_entries for cluster in tree.cluster_summaries), default=0)
        for span in _spans(tree.num_entries, len(names), clusters):
            arrays = tree.arrays(filter_field=lambda field: field.path in names, **span)
            yield {name: _column(arrays[paths[name]]) for name in names}

    return Columns(source, is_list, read, tree.num_entries)


def _leaves(form: Any, path: tuple[str, ...], depth: int) -> Iterator[tuple[tuple[str, ...], int]]:
    """Yield the path of each numeric field of an Awkward form, and how many lists enclose it."""
    if form.is_record:
        for field in form.fields:
            yield from _leaves(form.content(field), (*path, field), depth)
    elif form.is_numpy:
        if not form.parameter("__array__"):  # else characters
            yield path, depth + len(form.inner_shape)
    elif hasattr(form, "content") and not form.is_union:
        yield from _leaves(form.content, path, depth + form.is_list)


def _spans(entries: int, width: int, compressed: int) -> Iterator[dict[str, int]]:
    """No span is shorter than what is compressed as one, lest that be unpacked over and over."""
    step = max(chunk_rows(width), int(compressed))
    for start in range(0, entries, step):
        yield {"entry_start": start, "entry_stop": min(start + step, entries)}


def _column(array: Any) -> np.ndarray | Lists:
    ak = require("awkward")
    if array.ndim > 1:
        return Lists(np.asarray(_column(ak.num(array))), np.asarray(_column(ak.flatten(array))))
    return ak.to_numpy(ak.fill_none(array, np.nan) if array.layout.is_option else array)
