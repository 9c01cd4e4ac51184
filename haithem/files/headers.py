"""Finding a table's header, and the wanted names in it."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import product, takewhile
from pathlib import Path
from typing import NamedTuple

from haithem.files.errors import InputError
from haithem.files.yaml import quoted, suggest

SPACES = " "
_SEPARATORS = (",", ";", "\t", SPACES)
NUMBER = r"(?i)[+-]?(([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[+-]?[0-9]+)?|nan|inf|infinity)"
_VALUE = re.compile(f"{NUMBER}|na|true|false")
# Meant as a number, though perhaps with thousands apart, Fortran's or Mathematica's exponent, or %.
_FIGURE = re.compile(
    r"(?i)[+-]?[0-9]+([\s.,'][0-9]{3})*([.,][0-9]*)?(([de]|\*\^)[+-]?[0-9]+)?\s?%?"
)
_FILLED = re.compile(r"[^#\w]*\w")  # neither an empty row nor a comment


def matches(cells: Sequence[str], names: Sequence[str]) -> dict[str, list[int]]:
    """Return the places of each name that is there. An exact name wins over another case."""
    exact: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    for place, cell in enumerate(map(str.strip, cells)):
        group, key = (exact, cell) if cell in names else (loose, cell.lower())
        group.setdefault(key, []).append(place)
    spellings = [name.lower() for name in names if name not in exact]
    loose = {cell: places for cell, places in loose.items() if spellings.count(cell) == 1}
    return {name: found for name in names if (found := exact.get(name) or loose.get(name.lower()))}


def locate(
    cells: Sequence[str], required: Sequence[str], optional: Sequence[str], source: str
) -> dict[str, int]:
    """Return the place among a header's cells of each name that is there, in any letter case."""
    found = matches(cells, [*required, *optional])
    taken = {places[0] for places in found.values()}
    others = [cell.strip()[:50] for place, cell in enumerate(cells) if place not in taken]
    if missing := [name for name in required if name not in found]:
        hint = suggest(missing[0], others)
        remedy = f"{hint} Rename it." if hint.endswith("?") else "Add it."
        raise InputError(f"{source}: no column for {', '.join(missing)}. {remedy}")
    for name, places in found.items():
        if len(places) > 1:
            raise InputError(f"{source}: {len(places)} columns are called {name}. Keep one.")
    absent = {_bare(name): name for name in optional if name not in found}
    for cell in others if absent else ():
        if name := absent.get(_bare(cell), ""):
            raise InputError(
                f"{source}: the column {quoted(cell)} looks like {name}, but would not be read. "
                "Rename it, or remove it."
            )
    return {name: places[0] for name, places in found.items()}


def _bare(name: str) -> str:
    """Return a name without a unit in brackets, punctuation or letter case."""
    return re.sub(r"(?<=.)(\[.*\]|\(.*\))$|[\W_]", "", name).lower()


class Header(NamedTuple):
    line: int
    separator: str
    cells: list[str]
    places: list[int]  # of the wanted names that it holds
    complete: bool


def cells_of(text: str, separator: str) -> list[str]:
    text = " ".join(text.split()) if separator == SPACES else text.rstrip("\n")
    return next(csv.reader([text], delimiter=separator, skipinitialspace=True))


def _as_headers(
    lines: Sequence[str], required: Sequence[str], optional: Sequence[str]
) -> Iterator[Header]:
    """Yield each line under each separator."""
    for (line, text), separator in product(enumerate(lines, start=1), _SEPARATORS):
        cells = cells_of(text.lstrip("# "), separator)
        found = matches(cells, [*required, *optional])
        complete = bool(found) and all(name in found for name in required)
        yield Header(line, separator, cells, [at[0] for at in found.values()], complete)


def _row_below(header: Header, lines: Sequence[str]) -> list[str]:
    filled = filter(_FILLED.match, lines[header.line :])
    return cells_of(next(filled, "").replace("−", "-"), header.separator)


def _heads_numbers(header: Header, lines: Sequence[str]) -> bool:
    cells = dict(enumerate(_row_below(header, lines)))
    values = [cells.get(place, "absent").strip() for place in header.places]
    return any(values) and all(map(_VALUE.fullmatch, filter(None, values)))


def _among_comments(
    first: Header, later: Iterator[Header], lines: Sequence[str], path: Path
) -> Header:
    """Return `first`, or a comment below it that holds the names and fits the numbers better."""
    rivals = {first.line: first}
    below = (row for row in later if row.line > first.line)
    for row in takewhile(lambda row: not _FILLED.match(lines[row.line - 1]), below):
        if row.complete and _heads_numbers(row, lines):
            rivals.setdefault(row.line, row)
    fitting = [row for row in rivals.values() if len(row.cells) == len(_row_below(row, lines))]
    for row in fitting:
        if row.places != fitting[0].places:
            raise InputError(
                f"{path}: lines {fitting[0].line} and {row.line} could both be the header. "
                "Remove the one that is not."
            )
    return fitting[0] if fitting else first


def find_header(
    lines: Sequence[str], required: Sequence[str], optional: Sequence[str], path: Path
) -> Header:
    """Return the first row that holds the names, unless it is a title that only mentions them."""
    best = Header(0, ",", [], [], False)
    rows = _as_headers(lines, required, optional)
    for row in rows:
        if row.complete and _heads_numbers(row, lines):
            return _among_comments(row, rows, lines, path)
        if not best.complete and len(row.places) > len(best.places):
            best = row
    if not best.places:
        raise InputError(
            f"{path}: no row names the columns {', '.join(required or optional)}. Give the table "
            "such a header, and save it as CSV in UTF-8."
        )
    return best


def names_above_numbers(lines: Sequence[str], path: Path) -> list[str]:
    """Return the names of the columns that hold a number, or nothing.

    The header is the row with the most names above numbers.
    """
    candidates = []
    for separator in _SEPARATORS:
        below: list[bool] = []  # which cells of the next row are numbers
        filled: set[int] = set()
        numeric: set[int] = set()
        for text in reversed([text for text in lines if re.search(r"\w", text)]):
            row = cells_of(text.lstrip("# ").replace("−", "-"), separator)
            cells, commented = [cell.strip() for cell in row], text.startswith("#")
            numbers = [bool(_VALUE.fullmatch(cell)) for cell in cells]
            if not any(numbers):
                named = {place: name for place, name in enumerate(cells) if name}
                rank = (sum(below[at] for at in named if at < len(below)), len(cells) == len(below))
                names = [name for at, name in named.items() if at in numeric or at not in filled]
                candidates.append(((*rank, not commented), names))
            if not (commented and below):
                below = numbers
                filled.update(place for place, cell in enumerate(cells) if cell)
                numeric.update(
                    at for at, cell in enumerate(cells) if numbers[at] or _FIGURE.fullmatch(cell)
                )
    score, names = max(candidates, key=lambda found: found[0], default=((0,), []))
    if not score[0]:
        raise InputError(
            f"{path}: no row of column names has numbers below it. Give the table a header and "
            "some rows, and save it as CSV in UTF-8."
        )
    return names
