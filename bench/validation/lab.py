"""Runs scenes, and keeps their results so that none is run twice."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from tiled_bed import REPOSITORY, output_of

from scree import Results

Settings = Mapping[str, object]


@dataclass(frozen=True)
class Run:
    name: str
    scene: str | Path  # within configs/, unless it is absolute
    settings: Settings
    results: Results

    def key(self, name: str) -> float:
        """A number of the scene as run."""
        return float(self.results.scene()[name])

    def row(self) -> list[str]:
        """How exactly it was solved."""
        summary, steps = self.results.summary(), self.results.steps()
        later = steps["t"] > steps["t"][-1] / 2
        return [
            self.name,
            f"{1e3 * self.key('time.step'):g}",
            f"{self.key('solver.iterations'):g}",
            f"{100 * summary['unconverged_steps'] / summary['steps']:.0f}",
            f"{1e3 * np.median(steps['residual'][later]):.2g}",
            f"{100 * np.median(steps['max_overlap'][later]) / summary['min_grain_radius']:.2g}",
        ]


RUN_COLUMNS = ["Run", "Step, ms", "Sweeps", "Unconverged, %", "Residual, mm/s", "Overlap, % of r"]


@dataclass
class Lab:
    program: Path
    launcher: list[str]
    options: list[str]
    folder: Path
    data: Path
    runs: list[Run] = field(default_factory=list)

    def run(self, name: str, scene: str | Path, settings: Settings) -> Run:
        """Goes on with a run that was stopped, and begins anew if the scene or program changed."""
        file, out = REPOSITORY / "configs" / scene, self.folder / name
        overrides = [f"--set={key}={value}" for key, value in settings.items()]
        build = hashlib.sha256(self.program.read_bytes()).hexdigest()
        order, stamp = json.dumps([file.read_text(), overrides, build]), out / "order.json"
        if not stamp.exists() or stamp.read_text() != order:
            shutil.rmtree(out, ignore_errors=True)
            out.mkdir(parents=True)
            stamp.write_text(order)
        if not (out / "summary.json").exists() or Results(out).summary()["status"] != "done":
            print(f"Running {name}", flush=True)
            options = ["--out", str(out), "--resume", "--quiet", *self.options, *overrides]
            output_of([*self.launcher, self.program, "run", file, *options])
        self.runs.append(Run(name, scene, settings, Results(out)))
        return self.runs[-1]

    def refine(self, run: Run) -> Run:
        """The same with half the step and half the tolerance."""
        halved = {key: run.key(key) / 2 for key in ("time.step", "solver.tolerance")}
        return self.run(f"{run.name}-halved", run.scene, {**run.settings, **halved})

    def reference(self, name: str) -> np.ndarray:
        """The columns of a file of measurements."""
        return np.loadtxt(self.data / "granular" / name, delimiter=",", skiprows=1, unpack=True)
