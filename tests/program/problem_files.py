"""Writes FCLib files, and solves them as a user does."""

import sys
import tempfile
from pathlib import Path

import h5py
import numpy as np
from harness import REPOSITORY, Results

sys.path.append(str(REPOSITORY / "bench"))
from fclib_error import Problem, read_solution  # noqa: E402

METHODS = ["accelerated", "pgj", "pgs", "cpg", "minres", "newton", "amg", "auto"]
BY_COLUMNS, BY_ROWS, TRIPLETS = -1, -2, 0


def matrix_entries(name, matrix, storage):
    lines = matrix.T if storage == BY_COLUMNS else matrix
    line, place = np.nonzero(lines)
    starts = np.searchsorted(line, np.arange(len(lines) + 1))
    p, i = (place, line) if storage == TRIPLETS else (starts, place)
    m, n = matrix.shape
    sizes = {"m": [m], "n": [n], "nzmax": [len(line)], "nz": [storage or len(line)], "p": p, "i": i}
    entries = {key: np.array(value, dtype="i4") for key, value in sizes.items()}
    return {f"{name}/{key}": value for key, value in (entries | {"x": lines[line, place]}).items()}


def entries_of(form, storage=BY_ROWS, **arrays):
    """By their paths in a file. Matrices have capital names."""
    entries = {"spacedim": [3]}
    for name, array in arrays.items():
        entries |= (
            matrix_entries(name, array, storage) if name.isupper() else {f"vectors/{name}": array}
        )
    return {f"fclib_{form}/{path}": value for path, value in entries.items()}


def write(path, entries, **options):
    with h5py.File(path, "w") as file:
        for name, value in entries.items():
            file.create_dataset(name, data=value, **options)
    return path


def solve(scree, file, *options, status=0):
    out = Path(tempfile.mkdtemp(dir=scree.scratch))
    done = scree.call("solve", file, "--out", out, *options)
    assert done.returncode == status, done.stderr
    return Results(out, done.stdout, done.stderr)


def error_of(file, results):
    """As a script finds it that shares no code with the program."""
    return Problem.read(file).error(read_solution(results.folder))
