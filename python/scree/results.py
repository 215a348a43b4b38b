"""Reads what a run has written."""

import json
import os
from pathlib import Path
from typing import Any

from scree._tables import Table, read_table, text_of
from scree.errors import InputError
from scree.scene import Scene
from scree.snapshots import Snapshots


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
            return dict(json.loads(text_of(file)))
        except (TypeError, ValueError) as error:
            raise InputError(f"{file}: the file is damaged: {error}") from None

    def scene(self) -> Scene:
        """The scene as run."""
        return Scene.load(self.folder / "scene.toml")

    def final(self, group: str | None = None) -> Table:
        """final.csv: the last state of every body, or of those in one group."""
        file = self.folder / "final.csv"
        table = self._table(file)
        if group is None:
            return table
        chosen = table["group"] == group
        if not chosen.any():
            known = ", ".join(dict.fromkeys(table["group"]))
            raise InputError(f"{file}: no body is in the group {group!r}; there are: {known[:400]}")
        return {name: column[chosen] for name, column in table.items()}

    def steps(self) -> Table:
        """steps.csv: the residual, overlap and energy in time."""
        return self._table(self.folder / "steps.csv")

    def body(self, name: str) -> Table:
        """A named body's motion, and the load on it."""
        return self._table(self._named("body", name, ".csv"))

    def joint(self, name: str) -> Table:
        """A joint's reaction, error and coordinate."""
        return self._table(self._named("joint", name, ".csv"))

    def sink(self, name: str) -> Table:
        """The `count` and `mass` that a sink has taken."""
        return self._table(self._named("sink", name, ".csv"))

    def meter(self, name: str) -> Table:
        """The `count` and `mass` that have crossed a meter."""
        return self._table(self._named("meter", name, ".csv"))

    def bond(self, name: str) -> Table:
        """How many of a table's bonds are `intact`, and how many `broken`."""
        return self._table(self._named("bond", name, ".csv"))

    def cell(self) -> Table:
        """cell.csv: the lengths, the solid fraction and the stress of a cell that deforms."""
        return self._table(self.folder / "cell.csv")

    def probe(self, name: str) -> Table:
        """A probe's averages."""
        return self._table(self._named("probe", name, ".csv"))

    def frames(self) -> Snapshots:
        """The grains: `points`, `id`, `group`, `radius`, `velocity` and so on."""
        return Snapshots(self.folder / "frames.pvd")

    def contacts(self) -> Snapshots:
        """The contact network: `a`, `b`, `force`, `normal_force`, and two `points` for each."""
        return Snapshots(self.folder / "contacts.pvd")

    def field(self, name: str) -> Snapshots:
        """A field's averages, each indexed by its cell's [x, y, z]; `points` are their centres."""
        return Snapshots(self._named("field", name, ".pvd"))

    def wall(self, name: str) -> Snapshots:
        """The map of a body: `pressure`, `wear` and so on, for each of its `triangles`."""
        return Snapshots(self._named("wall", name, ".pvd"))

    def _table(self, file: Path) -> Table:
        return read_table(file, is_growing=self.summary().get("status") == "running")

    def _named(self, kind: str, name: str, suffix: str) -> Path:
        files = {file.stem: file for file in sorted((self.folder / kind).glob(f"*{suffix}"))}
        if name not in files:
            known = ", ".join(list(files)[:20]) or "none"
            raise InputError(f"{self.folder}: no {kind} {name!r} was recorded; there are: {known}")
        return files[name]
