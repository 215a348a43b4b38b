"""What one dense step costs, and the CSV file that keeps it."""

import csv
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from scaling_study.errors import InputError

PHASES = ("detect", "solve", "exchange")


@dataclass(frozen=True)
class Measurement:
    """Counts and times are for one step. docs/validation/scaling.md describes each field."""

    series: str
    ranks: int
    threads: int
    device: str
    bodies: int
    contacts: int
    contact_sweeps: float
    imbalance: float
    rounds: float
    messages: float
    most_messages: float
    bytes: float
    most_bytes: float
    most_neighbours: int
    collectives: float
    state_hash: str
    step_ms: float | None = None
    detect_ms: float | None = None
    solve_ms: float | None = None
    exchange_ms: float | None = None
    efficiency: float | None = None

    def phase_ms(self, phase: str) -> float | None:
        time: float | None = getattr(self, f"{phase}_ms")
        return time


def by_series(measurements: Sequence[Measurement]) -> dict[str, list[Measurement]]:
    series: dict[str, list[Measurement]] = {}
    for each in sorted(measurements, key=lambda each: (each.series, each.ranks)):
        series.setdefault(each.series, []).append(each)
    return series


def write_csv(path: Path, measurements: Sequence[Measurement]) -> None:
    with path.open("w", newline="") as file:
        names = [field.name for field in fields(Measurement)]
        writer = csv.DictWriter(file, names, lineterminator="\n")
        writer.writeheader()
        for each in measurements:
            cells = asdict(each).items()
            writer.writerow({k: f"{v:.10g}" if isinstance(v, float) else v for k, v in cells})


def amount(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def whole_amount(text: str) -> int:
    return int(amount(str(int(text))))


PARSERS: dict[Any, Callable[[str], Any]] = {
    str: str,
    int: whole_amount,
    float: amount,
    float | None: lambda text: amount(text) if text else None,
}


def parse_row(cells: dict[str, str], where: str) -> Measurement:
    values = {}
    for field in fields(Measurement):
        if cells.get(field.name) is None:
            raise InputError(f"{where}: there is no {field.name}; is this a scaling.csv?")
        try:
            values[field.name] = PARSERS[field.type](cells[field.name])
        except (ValueError, OverflowError):
            raise InputError(f"{where}: {field.name} cannot be {cells[field.name]!r}") from None
    measurement = Measurement(**values)
    if measurement.ranks == 0 or measurement.bodies == 0:
        raise InputError(f"{where}: ranks and bodies must be above zero")
    return measurement


def read_csv(path: Path) -> list[Measurement]:
    try:
        with path.open(newline="", errors="replace") as file:
            reader = csv.DictReader(file)
            measurements = [parse_row(cells, f"{path}:{reader.line_num}") for cells in reader]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}") from error
    if not measurements:
        raise InputError(f"{path} has no measurements")
    return measurements
