"""Reads the frames, networks, fields and maps of a run with NumPy alone.

They are the few kinds of VTK file that Scree writes. For others, use VTK or PyVista.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, overload
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from scree.errors import InputError

DAMAGE = (ElementTree.ParseError, LookupError, TypeError, ValueError)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One moment. `snapshot["velocity"]` is one of its `arrays`; `groups` names each `group`."""

    time: float
    points: NDArray[np.float64]
    arrays: dict[str, NDArray[Any]]
    groups: list[str]

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.arrays:
            raise KeyError(f"there is no array {name!r}; this snapshot has {list(self.arrays)}")
        return self.arrays[name]


class Snapshots(Sequence[Snapshot]):
    """Those that a .pvd file lists, at their `times`. Each is read when it is asked for."""

    def __init__(self, collection: Path) -> None:
        """Raises InputError if the run wrote none."""
        text = read_bytes(collection)
        try:
            entries = [entry.attrib for entry in ElementTree.fromstring(text).iter("DataSet")]
            self.times = [float(entry["timestep"]) for entry in entries]
            self._files = [collection.parent / entry["file"] for entry in entries]
        except DAMAGE as error:
            raise InputError(f"{collection}: the file is damaged: {error}") from None

    def __len__(self) -> int:
        return len(self._files)

    @overload
    def __getitem__(self, index: int) -> Snapshot: ...
    @overload
    def __getitem__(self, index: slice) -> list[Snapshot]: ...
    def __getitem__(self, index: int | slice) -> Snapshot | list[Snapshot]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        file = self._files[index]
        data = read_bytes(file)
        try:
            return _parse(data, self.times[index])
        except DAMAGE as error:
            raise InputError(f"{file}: the file is damaged: {error}") from None


def read_bytes(file: Path) -> bytes:
    """Raises InputError."""
    try:
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None


def _parse(data: bytes, time: float) -> Snapshot:
    head_end = data.find(b"<AppendedData")
    if head_end < 0:
        raise ValueError("it has no appended data")
    start = data.index(b"_", head_end) + 1
    root = ElementTree.fromstring(data[:head_end] + b"</VTKFile>")
    order: Literal["<", ">"] = "<" if root.get("byte_order") == "LittleEndian" else ">"

    def read(declared: ElementTree.Element) -> NDArray[Any]:
        dtype = np.dtype(declared.attrib["type"].lower()).newbyteorder(order)
        offset = start + int(declared.attrib["offset"])
        size = int(np.frombuffer(data, f"{order}u8", 1, offset)[0])
        if size > len(data):
            raise ValueError("an array is longer than the file")
        values = np.frombuffer(data, dtype, size // dtype.itemsize, offset + 8)
        components = int(declared.attrib["NumberOfComponents"])
        return values if components == 1 else values.reshape(-1, components)

    arrays = {
        declared.attrib["Name"]: read(declared)
        for kind in ("PointData", "CellData")
        for declared in root.iterfind(f".//{kind}/DataArray")
    }
    if (image := root.find("ImageData")) is not None:
        return _on_grid(image.attrib, arrays, time)
    if (corners := root.find(".//Polys/DataArray[@Name='connectivity']")) is not None:
        arrays["triangles"] = read(corners).reshape(-1, 3)
    codes = root.findtext(".//Array[@Name='group_name']", "")
    groups = bytes(int(code) for code in codes.split()).decode().split("\0")[:-1]
    return Snapshot(time, read(root.findall(".//Points/DataArray")[0]), arrays, groups)


def _on_grid(image: dict[str, str], arrays: dict[str, NDArray[Any]], time: float) -> Snapshot:
    cells = [int(bound) for bound in image["WholeExtent"].split()[1::2]]
    if any(len(array) != math.prod(cells) for array in arrays.values()):
        raise ValueError("an array does not fit the grid")
    origin, spacing = (np.array(image[key].split(), float) for key in ("Origin", "Spacing"))
    centres = origin + spacing * (np.moveaxis(np.indices(cells), 0, -1) + 0.5)
    # In VTK, x varies fastest.
    by_cell = {
        name: array.reshape(*cells[::-1], *array.shape[1:]).swapaxes(0, 2)
        for name, array in arrays.items()
    }
    return Snapshot(time, centres, by_cell, [])
