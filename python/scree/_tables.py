"""Reads the CSV files of a run, also once a spreadsheet has saved them again."""

import codecs
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scree import _core
from scree.errors import InputError
from scree.snapshots import read_bytes

Table = dict[str, NDArray[Any]]

WHOLE_COLUMNS = ("bodies", "contacts", "iterations", "count", "intact", "broken")
# Others are the user's own, and are left out.
COLUMNS = re.compile(
    "t|[vwftl]?[xyz]|q[wxyz]|stress_[xyz]{2}|residual|max_overlap|kinetic_energy|error|"
    "step|position|speed|effort|mass|grains|solid_fraction|coordination_number|pressure|"
    "wear_volume|" + "|".join([*WHOLE_COLUMNS, *_core.final_header().split(",")])
)


def text_of(file: Path) -> str:
    data = read_bytes(file)
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_utf16 else "utf-8-sig", "replace")


def _column_name(cell: str) -> str:
    """In lower case, but for the NAME of a grains table."""
    kind, bar, rest = cell.strip(' "').partition("_")
    return kind.lower() + bar + (rest if kind.lower() in ("count", "mass") else rest.lower())


def _is_ours(name: str, names: list[str]) -> bool:
    """A grains table has both a count and a mass, which tells them from columns that users add."""
    kind, _, table = name.partition("_")
    is_of_table = kind in ("count", "mass") and {f"count_{table}", f"mass_{table}"} <= set(names)
    return is_of_table or bool(COLUMNS.fullmatch(name))


def _header_of(file: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """Its place among the lines, the delimiter and the names."""
    for place, line in enumerate(lines[:1000]):
        delimiter = max(",;\t", key=line.count)
        names = [_column_name(cell) for cell in line.split(delimiter)]
        if {"t", "id"} & set(names) and sum(bool(COLUMNS.fullmatch(n)) for n in names) > 2:
            return place, delimiter, names
    raise InputError(f"{file}:1: the file is damaged: it has no header")


def read_table(file: Path, is_growing: bool) -> Table:
    """If the file `is_growing`, a last row that has no end yet is left out."""
    text = text_of(file)
    lines = text.splitlines()
    head, delimiter, names = _header_of(file, lines)
    if is_growing and not text.endswith("\n"):
        lines.pop()
    places = [place for place in range(head + 1, len(lines)) if lines[place].strip(",;\t ")]
    rows = [
        lines[place] if delimiter == "," else lines[place].replace(",", ".") for place in places
    ]
    used = {name: names.index(name) for name in names if _is_ours(name, names)}
    dtype = np.dtype([(n, {"id": np.uint64, "group": object}.get(n, float)) for n in used])

    def parsed(rows: list[str]) -> NDArray[np.void]:
        columns = list(used.values())
        return np.loadtxt(rows, dtype, None, delimiter, usecols=columns, quotechar='"', ndmin=1)

    try:
        records = parsed(rows) if rows else np.empty(0, dtype)
    except ValueError:
        for place, row in zip(places, rows, strict=True):
            try:
                parsed([row])
            except ValueError:
                cause = f"this is not a row of {len(used)} values: {row[:80]!r}"
                raise InputError(f"{file}:{place + 1}: the file is damaged: {cause}") from None
        raise
    types = dict.fromkeys(WHOLE_COLUMNS, np.int64) | {"group": np.str_}
    return {name: records[name].astype(types.get(name, dtype[name])) for name in used}
