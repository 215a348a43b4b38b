"""Runs a series: a scene settles once, and each rank count goes on from its checkpoint."""

import os
import shutil
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from scaling_study.errors import InputError, StudyError
from scaling_study.launch import Launcher, Summary
from scaling_study.measurement import PHASES, Measurement, by_series

NO_OUTPUT = tuple(f"output.{kind}_interval=0" for kind in ("frame", "series", "contact", "field"))
WARM_UP_STEPS = 2


@dataclass(frozen=True)
class Point:
    series: str
    count: int
    ranks: int


@dataclass(frozen=True)
class Settled:
    folder: Path
    count: int
    steps: int
    step: float  # s, the mean


@dataclass(frozen=True)
class Study:
    launcher: Launcher
    scene: Path
    settings: Sequence[str]
    settle: float  # simulated seconds
    steps: int
    repeats: int
    timed: bool

    def measure(self, points: Sequence[Point], scratch: Path) -> Iterator[Measurement]:
        """Yields each measurement as it is made, the smaller scenes first."""
        for count in sorted({point.count for point in points}):
            alike = [point for point in points if point.count == count]
            rank_counts = sorted({point.ranks for point in alike})
            # Runs that are not timed may share their cores, and then more ranks are slower.
            settling_ranks = rank_counts[-1 if self.timed else 0]
            with tempfile.TemporaryDirectory(prefix="runs-", dir=scratch) as folder:
                settled = self.settle_in(Path(folder) / "settled", count, settling_ranks)
                for ranks in rank_counts:
                    found = self.typical_step(settled, ranks)
                    yield from (replace(found, series=p.series) for p in alike if p.ranks == ranks)

    def run(self, folder: Path, count: int, ranks: int, end: float) -> Summary:
        ours = [f"parameters.count={count}", f"time.end={end!r}", "time.until=0", *NO_OUTPUT]
        ours.append(f"output.checkpoint_interval={2 * end!r}")  # only the one at the end
        return self.launcher.resume(self.scene, [*self.settings, *ours], folder, ranks)

    def settle_in(self, folder: Path, count: int, ranks: int) -> Settled:
        summary = self.run(folder, count, ranks, self.settle)
        if summary["steps"] == 0 or summary["contacts"] == 0:
            raise InputError(f"there are no contacts at t = {self.settle:g} s; raise --settle")
        (folder / "final.csv").unlink()
        return Settled(folder, count, summary["steps"], summary["time"] / summary["steps"])

    def go_on(self, settled: Settled, ranks: int, steps: int) -> Summary:
        folder = settled.folder.with_name("resumed")
        shutil.copytree(settled.folder, folder, copy_function=copy_or_link)
        last = settled.steps + steps
        summary = self.run(folder, settled.count, ranks, float(f"{last * settled.step:.15g}"))
        shutil.rmtree(folder)
        if summary["first_step"] != settled.steps:
            raise StudyError(
                f"the run on {ranks} ranks began at step {summary['first_step']}, "
                f"not at {settled.steps}"
            )
        return summary

    def one_step(self, settled: Settled, ranks: int) -> Measurement:
        before, after = (self.go_on(settled, ranks, WARM_UP_STEPS + n) for n in (0, self.steps))
        if after["steps"] == before["steps"]:
            raise InputError("the scene's steps have grown too long to measure; raise --steps")
        counts = counts_between(before, after)
        return with_times_between(before, after, counts) if self.timed else counts

    def typical_step(self, settled: Settled, ranks: int) -> Measurement:
        repeats = [self.one_step(settled, ranks) for _ in range(self.repeats)]
        if len(hashes := {each.state_hash for each in repeats}) > 1:
            raise StudyError(f"repeats on {ranks} ranks differ: {', '.join(sorted(hashes))}")
        if not (times := [each.step_ms for each in repeats if each.step_ms]):
            return repeats[0]
        return next(each for each in repeats if each.step_ms == statistics.median_low(times))


def copy_or_link(source: str, target: str) -> None:
    """A checkpoint is large, and Scree replaces it without ever writing into it."""
    if Path(source).parent.name == "checkpoint":
        try:
            return os.link(source, target)
        except OSError:
            pass  # not every file system has links
    shutil.copy(source, target)


def growth_per_step(before: Summary, after: Summary, *path: str) -> float:
    """Both runs set up, warm up and write their results, so the difference holds only steps."""
    values: list[Any] = [before, after]
    for key in path:
        values = [value[key] for value in values]
    return float((values[1] - values[0]) / (after["steps"] - before["steps"]))


def counts_between(before: Summary, after: Summary) -> Measurement:
    traffic = partial(growth_per_step, before, after, "traffic")
    return Measurement(
        series="",
        ranks=after["ranks"],
        threads=after["threads"],
        device=after["device"],
        bodies=after["bodies"],
        contacts=after["contacts"],
        contact_sweeps=growth_per_step(before, after, "contact_iterations"),
        imbalance=after["imbalance"],
        rounds=traffic("exchanges"),
        messages=traffic("messages"),
        most_messages=traffic("most_messages"),
        bytes=traffic("bytes"),
        most_bytes=traffic("most_bytes"),
        most_neighbours=after["traffic"]["most_neighbours"],
        collectives=traffic("collectives"),
        state_hash=after["state_hash"],
    )


def with_times_between(before: Summary, after: Summary, counts: Measurement) -> Measurement:
    """Leaves the times out if noise was larger than they are."""
    seconds = partial(growth_per_step, before, after, "seconds")
    step = seconds("total") - seconds("setup") - seconds("output")
    if step <= 0:
        return counts
    detect, solve, exchange = (1e3 * max(seconds(phase), 0) for phase in PHASES)
    return replace(
        counts, step_ms=1e3 * step, detect_ms=detect, solve_ms=solve, exchange_ms=exchange
    )


def with_efficiency(measurements: Sequence[Measurement]) -> list[Measurement]:
    """A rank's contact-sweeps a second, against those on the fewest ranks of the same series."""
    rated = []
    for series in by_series(measurements).values():
        rates = [m.contact_sweeps / (m.ranks * m.step_ms) if m.step_ms else None for m in series]
        for each, rate in zip(series, rates, strict=True):
            rated.append(replace(each, efficiency=rate / rates[0] if rate and rates[0] else None))
    return rated


def require_one_hash(measurements: Sequence[Measurement]) -> None:
    strong = [each for each in measurements if each.series == "strong"]
    if len({each.state_hash for each in strong}) > 1:
        found = "".join(f"\n{each.state_hash} on {each.ranks}" for each in strong)
        raise StudyError(f"the strong series' hashes differ{found}")
