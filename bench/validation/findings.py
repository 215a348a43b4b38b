"""What an experiment hands back: estimates with their errors, and their reference values."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

BLOCKS = 8


@dataclass(frozen=True)
class Estimate:
    mean: float
    error: float  # the standard error

    @classmethod
    def of(cls, samples: ArrayLike) -> "Estimate":
        """From independent samples."""
        values = np.asarray(samples)
        return cls(float(values.mean()), float(values.std(ddof=1)) / math.sqrt(len(values)))

    def errors_from(self, other: "Estimate") -> float:
        return abs(self.mean - other.mean) / math.hypot(self.error, other.error)

    def __str__(self) -> str:
        """To the error's first figure."""
        places = max(0, -math.floor(math.log10(self.error))) if self.error > 0 else 3
        return f"{self.mean:.{places}f} ± {self.error:.{places}f}"


def mean_in_time(series: ArrayLike) -> Estimate:
    """Successive values depend on each other, but the means of long blocks hardly do."""
    return Estimate.of([block.mean() for block in np.array_split(np.asarray(series), BLOCKS)])


def rate_of(times: Floats, totals: Floats, start: float, end: float) -> Estimate:
    edges = np.linspace(start, end, BLOCKS + 1)
    return Estimate.of(np.diff(np.interp(edges, times, totals)) / np.diff(edges))


FINDING_COLUMNS = ["Quantity", "Scree", "Reference", "Source"]
HALVING_COLUMNS = ["Quantity", "As run", "Halved", "Standard errors apart"]


@dataclass(frozen=True)
class Reference:
    """What a result is compared with: a law, a measurement or another program."""

    source: str
    value: float | str = "–"  # a result that is itself a deviation from the source has none


def formatted(value: Estimate | float | str) -> str:
    return str(value) if isinstance(value, Estimate | str) else f"{value:.3g}"


@dataclass(frozen=True)
class Finding:
    what: str
    measured: Estimate | float | str
    reference: Reference

    def row(self) -> list[str]:
        reference = self.reference
        return [self.what, formatted(self.measured), formatted(reference.value), reference.source]


@dataclass(frozen=True)
class Halving:
    """A result, and the same with half the step and half the allowed error."""

    what: str
    plain: Estimate
    halved: Estimate

    def row(self) -> list[str]:
        moved = self.plain.errors_from(self.halved)
        return [self.what, str(self.plain), str(self.halved), f"{moved:.1f}"]


@dataclass(frozen=True)
class Outcome:
    findings: list[Finding]
    halvings: list[Halving]
