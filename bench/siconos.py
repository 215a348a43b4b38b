#!/usr/bin/env python3
"""Sets `scree solve` beside Siconos on a folder of FCLib problems, on one core."""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from fclib_error import Problem, read_solution
from tiled_bed import add_program_option, milliseconds, output_of

HEADERS = Path("/usr/include/siconos")
ERROR = 1e-8

# Siconos's number for each solver, and the storage of W with which it is faster.
SOLVERS = {
    "NSGS": (500, "blocks"),
    "PROX": (502, "columns"),
    "NSN_AC": (504, "columns"),
    "ADMM": (523, "columns"),
}


def build_driver(folder: Path) -> Path:
    if not HEADERS.is_dir():
        sys.exit("this needs Siconos: apt-get install libsiconos-numerics-dev")
    source, driver = Path(__file__).with_name("siconos_solve.cpp"), folder / "siconos_solve"
    includes = [f"-isystem{path}" for path in (HEADERS, HEADERS / "numerics")]
    output_of(["g++", "-O2", "-std=c++20", *includes, source, "-lsiconos_numerics", "-o", driver])
    return driver


def call(command: Sequence[str | Path], limit: float) -> str | None:
    """Its output, or None if it fails or takes too long."""
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    try:
        done = subprocess.run(command, capture_output=True, timeout=limit, env=one_thread)
    except subprocess.TimeoutExpired:
        return None
    return done.stdout.decode(errors="replace") if done.returncode == 0 else None


def time_siconos(driver: Path, problem: Problem, limit: float) -> list[float]:
    """For each solver; infinite if it fails. Debian's Siconos cannot read FCLib's files."""
    rows, columns = np.nonzero(problem.w)
    entries = np.column_stack([rows, columns, problem.w[rows, columns]]).ravel()
    given, found = driver.with_name("problem.bin"), driver.with_name("solution.bin")
    np.concatenate([[len(problem.mu), len(rows)], problem.mu, problem.q, entries]).tofile(given)
    times = []
    for number, storage in SOLVERS.values():
        output = call([driver, given, found, str(number), storage, str(ERROR)], limit)
        is_solved = output and problem.error(np.fromfile(found)) <= 1.01 * ERROR
        times.append(float(output.split()[-1]) if output and is_solved else math.inf)
    return times


def time_scree(
    program: Path, file: Path, problem: Problem, out: Path, limit: float
) -> tuple[float, float]:
    """Its seconds and its error."""
    if (
        call([program, "solve", file, "--out", out, "--overwrite", f"--error={ERROR}"], limit)
        is None
    ):
        return math.inf, math.inf
    error = problem.error(read_solution(out))
    seconds = json.loads((out / "summary.json").read_text())["seconds"]
    return (seconds if error <= ERROR else math.inf), error


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of .hdf5 files without equality constraints")
    add_program_option(parser)
    parser.add_argument("--limit", type=float, default=10, help="s a solve; default: %(default)s")
    arguments = parser.parse_args()
    files = sorted(arguments.folder.glob("*.hdf5"))
    if not files:
        sys.exit(f"{arguments.folder} holds no .hdf5 files")

    print_row("Problem", "Contacts", "Our error", "Scree, ms", *SOLVERS, "Best of those")
    print("|---" * (5 + len(SOLVERS)) + "|")
    table = []
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as scratch:
        driver = build_driver(Path(scratch))
        for file in files:
            problem = Problem.read(file)
            ours, error = time_scree(
                arguments.program, file, problem, Path(scratch), arguments.limit
            )
            theirs = time_siconos(driver, problem, arguments.limit)
            table.append([ours, *theirs, min(theirs)])
            print_row(
                file.name.split(".")[0],
                str(len(problem.mu)),
                f"{error:.0e}",
                *map(milliseconds, table[-1]),
            )
    solved = [[time for time in column if time < math.inf] for column in zip(*table, strict=True)]
    print_row("Solved", "", "", *(str(len(times)) for times in solved))
    print_row("Time for those", "", "", *(milliseconds(sum(times)) for times in solved))


if __name__ == "__main__":
    main()
