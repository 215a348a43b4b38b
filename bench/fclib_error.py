#!/usr/bin/env python3
"""Recomputes the error of a solution to an FCLib problem, with none of Scree's code."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def read_matrix(group: h5py.Group) -> Floats:
    rows, columns, form = (int(group[name][()].item()) for name in ("m", "n", "nz"))
    p, i, x = (group[name][()] for name in "pix")
    if form >= 0:
        row, column = i[:form], p[:form]
    else:
        lines = rows if form == -2 else columns
        line = np.repeat(np.arange(lines), np.diff(p[: lines + 1]))
        row, column = (line, i[: len(line)]) if form == -2 else (i[: len(line)], line)
    matrix = np.zeros((rows, columns))
    np.add.at(matrix, (row, column), x[: len(row)])
    return matrix


def divided(loads: Floats, mass: Floats) -> Floats:
    diagonal = np.diag(mass)
    if np.count_nonzero(mass) == len(mass):
        return loads / diagonal[:, None]
    if not (np.triu(mass, 1).any() and np.tril(mass, -1).any()):
        mass = mass + mass.T - np.diag(diagonal)  # only one triangle is stored
    return np.asarray(np.linalg.solve(mass, loads), dtype=float)


@dataclass(frozen=True)
class Problem:
    """u = W r + q, with W dense. Any rows after those of the contacts are equalities."""

    w: Floats
    q: Floats
    mu: Floats

    @staticmethod
    def read(path: Path) -> "Problem":
        with h5py.File(path) as file:
            group = file["fclib_local" if "fclib_local" in file else "fclib_global"]
            vectors = {name: data[()] for name, data in group["vectors"].items()}
            matrices = {name: read_matrix(group[name]) for name in "WVRMHG" if name in group}
        if "W" in matrices:
            w = matrices["W"]
            if "V" in matrices:
                w = np.block([[w, matrices["V"]], [matrices["V"].T, matrices["R"]]])
            return Problem(w, np.append(vectors["q"], vectors.get("s", [])), vectors["mu"])
        rows = np.hstack([matrices[name] for name in "HG" if name in matrices])
        both = rows.T @ divided(np.column_stack([rows, vectors["f"]]), matrices["M"])
        free = np.append(vectors["w"], vectors.get("b", [])) + both[:, -1]
        return Problem(both[:, :-1], free, vectors["mu"])

    def natural_map(self, r: Floats) -> Floats:
        u, count = self.w @ r + self.q, 3 * len(self.mu)
        slip = np.linalg.norm(u[:count].reshape(-1, 3)[:, 1:], axis=1)
        z = (r - u)[:count].reshape(-1, 3)
        normal, size = z[:, 0] - self.mu * slip, np.linalg.norm(z[:, 1:], axis=1)
        on_cone = np.maximum((normal + self.mu * size) / (1 + self.mu**2), 0)
        is_inside = (size <= self.mu * normal) & (normal >= 0)
        share = np.where(is_inside, 1, self.mu * on_cone / np.maximum(size, 1e-300))
        nearest = np.column_stack([np.where(is_inside, normal, on_cone), z[:, 1:] * share[:, None]])
        return np.append(r[:count] - nearest.ravel(), u[count:])

    def error(self, r: Floats) -> float:
        unit = max(float(np.linalg.norm(v)) for v in (self.q, r, self.w @ r + self.q))
        return float(np.linalg.norm(self.natural_map(r))) / (unit or 1)


def read_solution(folder: Path) -> Floats:
    files = [folder / "solution.csv", *folder.glob("joints.csv")]
    lines = [line for file in files for line in file.read_text().splitlines()[1:]]
    return np.array([float(cell) for line in lines for cell in line.split(",")])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problem", type=Path, help="of up to a few thousand contacts")
    parser.add_argument("folder", type=Path, help="of scree solve, with Coulomb friction")
    arguments = parser.parse_args()
    try:
        print(f"{Problem.read(arguments.problem).error(read_solution(arguments.folder)):.3g}")
    except (OSError, LookupError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
