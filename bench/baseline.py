#!/usr/bin/env python3
"""Times Scree beside another build of it, on one core, with equal steps and sweeps."""

import argparse
import json
import shlex
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path

import tiled_bed
from baseline_cases import CASES, Trial
from tiled_bed import positive


@dataclass(frozen=True)
class Measurement:
    seconds: float  # of its steps
    steps: int
    contacts: int  # in the last step
    peak_overlap: float  # the greatest of the steps' max_overlap, in % of the smallest radius
    mean_overlap: float  # their mean
    bytes_a_body: float

    def describe(self, with_memory: bool) -> str:
        memory = f", {self.bytes_a_body:.0f} bytes a sphere" if with_memory else ""
        return (
            f"{self.steps} steps, {self.contacts} contacts, overlap {self.peak_overlap:.3g}% at "
            f"its peak and {self.mean_overlap:.3g}% on average{memory}"
        )


def measure(program: Path, scene: Path, settings: list[str], out: Path, core: int) -> Measurement:
    options = ["--overwrite", "--device=cpu", "--threads=1", "--quiet"]
    options += [f"--set={setting}" for setting in settings]
    command = tiled_bed.pinned(core, program, "run", scene, "--out", out, *options)
    tiled_bed.output_of(command)
    summary = json.loads((out / "summary.json").read_text())
    rows = tiled_bed.read_rows(out / "steps.csv")
    overlaps = [100 * row["max_overlap"] / summary["min_grain_radius"] for row in rows]
    (out / "command.txt").write_text(shlex.join(command) + "\n")
    return Measurement(
        tiled_bed.stepping_seconds(summary),
        summary["steps"],
        summary["contacts"],
        max(overlaps),
        statistics.fmean(overlaps),
        summary["peak_bytes"] / (summary["bodies"] - 1),
    )


def compare(trial: Trial, arguments: argparse.Namespace) -> None:
    if trial.variants:
        sides = {name: (arguments.program, more) for name, more in trial.variants.items()}
    else:
        sides = {"baseline": (arguments.baseline, []), "program": (arguments.program, [])}
    settings = trial.settings(arguments.shorten)
    runs: dict[str, list[Measurement]] = {name: [] for name in sides}
    print(f"{trial.scene.parent.name} at {trial.effort}", flush=True)
    for _ in range(arguments.repeats):
        for name, (program, more) in sides.items():
            out = trial.scene.parent / f"{name}-{1e3 * trial.effort.step:g}ms"
            runs[name].append(
                measure(program.resolve(), trial.scene, [*settings, *more], out, arguments.core)
            )
    for name, found in runs.items():
        seconds = statistics.median(run.seconds for run in found)
        print(f"  {name}: {seconds:.3f} s, {found[-1].describe(trial.shows_memory)}")
    over, under = reversed(sides) if trial.variants else sides
    ratios = [a.seconds / b.seconds for a, b in zip(runs[over], runs[under], strict=True)]
    print(
        f"  {over} / {under}: {statistics.median(ratios):.2f} (median of {len(ratios)})", flush=True
    )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="the other build's program")
    parser.add_argument("folder", type=Path, help="holds bed20k.csv")
    parser.add_argument("cases", nargs="*", metavar="case", help=f"by default: {' '.join(CASES)}")
    tiled_bed.add_program_option(parser)
    parser.add_argument("--repeats", type=positive, default=3, help="default: %(default)s")
    parser.add_argument(
        "--core", type=int, default=tiled_bed.usable_cores()[-1], help="default: the last"
    )
    parser.add_argument(
        "--shorten", type=positive, default=1, metavar="N", help="takes 1/N of each case's steps"
    )
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="leaves the scenes, results and commands there"
    )
    arguments = parser.parse_intermixed_args()
    if unknown := [case for case in arguments.cases if case not in CASES]:
        parser.error(f"there is no case {unknown[0]}; choose from {', '.join(CASES)}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    for case in arguments.cases or CASES:
        with tempfile.TemporaryDirectory(prefix="scree-bench-") as scratch:
            folder = (arguments.keep or Path(scratch)).resolve() / case
            folder.mkdir(parents=True, exist_ok=True)
            for trial in CASES[case](arguments.folder, folder):
                compare(trial, arguments)


if __name__ == "__main__":
    main()
