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

    def usual(self, column: str) -> float:
        """The median of a column of steps.csv, over the second half."""
        steps = self.results.steps()
        return float(np.median(steps[column][steps["t"] > steps["t"][-1] / 2]))

    @property
    def has_budget(self) -> bool:
        return "solver.iterations" in self.results.scene()

    def row(self) -> list[str]:
        """How exactly it was solved."""
        summary = self.results.summary()
        return [
            self.name,
            "given" if self.has_budget else "chosen",
            f"{1e3 * self.usual('step'):g}",
            f"{self.usual('iterations'):.0f}",
            f"{100 * self.usual('max_overlap') / summary['min_grain_radius']:.2g}",
        ]


RUN_COLUMNS = ["Run", "Effort", "Step, ms", "Sweeps", "Overlap, % of r"]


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
        """The same with half the step, and half the tolerance or half the allowed overlap."""
        key = "solver.tolerance" if run.has_budget else "solver.max_overlap"
        halved = {"time.step" if run.has_budget else "time.max_step": run.usual("step") / 2}
        halved[key] = run.key(key) / 2
        return self.run(f"{run.name}-halved", run.scene, {**run.settings, **halved})

    def reference(self, name: str) -> np.ndarray:
        """The columns of a file of measurements."""
        return np.loadtxt(self.data / "granular" / name, delimiter=",", skiprows=1, unpack=True)
