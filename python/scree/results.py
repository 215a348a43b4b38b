"""Reads what a run has written."""

import codecs
import csv
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scree.errors import InputError
from scree.scene import Scene
from scree.snapshots import Snapshots, read_bytes

Table = dict[str, NDArray[Any]]

COLUMN_TYPES = {
    "id": np.uint64,
    "group": object,
    "bodies": np.int64,
    "contacts": np.int64,
    "iterations": np.int64,
    "count": np.int64,
}


class Results:
    """The folder of a run, which may still be going on: each call reads its files anew.

    A table is a dict with an array for each column, which `pandas.DataFrame` takes as it is.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        """Raises InputError if the folder holds no run."""
        self.folder = Path(folder).absolute()
        if not (self.folder / "summary.json").is_file():
            raise InputError(f"{folder}: there is no summary.json, so it holds no run")

    def summary(self) -> dict[str, Any]:
        """summary.json: its `status`, `state_hash`, counts and timings."""
        file = self.folder / "summary.json"
        try:
            return dict(json.loads(_text_of(file)))
        except (TypeError, ValueError) as error:
            raise InputError(f"{file}: the file is damaged: {error}") from None

    def scene(self) -> Scene:
        """The scene as run."""
        return Scene.load(self.folder / "scene.toml")

    def final(self, group: str | None = None) -> Table:
        """final.csv: the last state of every body, or of those in one group."""
        file = self.folder / "final.csv"
        table = _read_table(file)
        if group is None:
            return table
        chosen = table["group"] == group
        return {name: column[chosen] for name, column in table.items()}

    def steps(self) -> Table:
        """steps.csv: the residual, overlap and energy in time."""
        return _read_table(self.folder / "steps.csv")

    def body(self, name: str) -> Table:
        """A named body's motion, and the load on it."""
        return _read_table(self._named("body", name, ".csv"))

    def joint(self, name: str) -> Table:
        """A joint's reaction, error and coordinate."""
        return _read_table(self._named("joint", name, ".csv"))

    def sink(self, name: str) -> Table:
        """The `count` and `mass` that a sink has taken."""
        return _read_table(self._named("sink", name, ".csv"))

    def probe(self, name: str) -> Table:
        """A probe's averages."""
        return _read_table(self._named("probe", name, ".csv"))

    def frames(self) -> Snapshots:
        """The grains: `points`, `id`, `group`, `radius`, `velocity` and so on."""
        return Snapshots(self.folder / "frames.pvd")

    def contacts(self) -> Snapshots:
        """The contact network: `a`, `b`, `force`, `normal_force`, and two `points` for each."""
        return Snapshots(self.folder / "contacts.pvd")

    def field(self, name: str) -> Snapshots:
        """A field's averages, each indexed by its cell's [x, y, z]; `points` are their centres."""
        return Snapshots(self._named("field", name, ".pvd"))

    def _named(self, kind: str, name: str, suffix: str) -> Path:
        files = {file.stem: file for file in sorted((self.folder / kind).glob(f"*{suffix}"))}
        if name not in files:
            known = ", ".join(list(files)[:20]) or "none"
            raise InputError(f"{self.folder}: no {kind} {name!r} was recorded; there are: {known}")
        return files[name]


def _text_of(file: Path) -> str:
    data = read_bytes(file)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _read_table(file: Path) -> Table:
    """Takes it as a spreadsheet may have saved it, and drops a row that is still being written."""
    text = _text_of(file)
    head, *rows = [line for line in text.splitlines() if line.strip(",;\t ")] or [""]
    delimiter = max(",;\t", key=head.count)
    names = [name.strip() for name in next(csv.reader([head], delimiter=delimiter), [])]
    if len(set(names)) != len(names) or not {"t", "id"} & set(names):
        raise InputError(f"{file}:1: the file is damaged: this is not its header")
    if rows and not text.endswith(("\n", "\r")) and rows[-1].count(delimiter) < len(names) - 1:
        rows.pop()
    if delimiter != ",":
        rows = [row.replace(",", ".") for row in rows]
    dtype = np.dtype([(name, COLUMN_TYPES.get(name, np.float64)) for name in names])
    try:
        records = (
            np.loadtxt(rows, dtype, comments=None, delimiter=delimiter, quotechar='"', ndmin=1)
            if rows
            else np.empty(0, dtype)
        )
    except ValueError as error:
        raise InputError(f"{file}: the file is damaged: {error}") from None
    return {name: records[name].astype(str if name == "group" else dtype[name]) for name in names}
