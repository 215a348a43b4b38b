"""The checks. Each returns a line that reports it, or raises CheckError or SkippedError."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gpu_check.program import CheckError, Program, Summary


class SkippedError(Exception):
    """This machine cannot make the check."""


@dataclass(frozen=True)
class Case:
    name: str
    scene: str
    settings: tuple[str, ...] = ()
    must_count: str = "contact_iterations"  # a field of the summary, without which it shows nothing


MANY_MECHANISMS = ("parameters.rows=26", "time.end=0.02")
BRIEF_JUMBLE = ("material.glass.restitution=0", "time.end=0.04")
ELASTIC = ("material.glass.youngs_modulus=1e8",)
CASES = (
    Case("shaken tank", "tank.toml"),
    Case("pgj", "tank.toml", ("solver.method=pgj", "time.end=0.08", "output.problem_steps=2")),
    Case("funnel, relaxed", "funnel.toml", ("solver.friction_model=relaxed",)),
    Case("fast impacts", "impacts.toml", must_count="envelope_retries"),
    Case("elastic impacts", "impacts.toml", ELASTIC),
    Case("a bed at rest, with chosen steps", "bed.toml"),
    Case("a bed that sleeps", "sleep.toml", must_count="asleep"),
    Case("periodic cascade", "cascade.toml", ("parallel.max_imbalance=1.02",), "removed"),
    Case("belt, fluid, meter and wear", "plant.toml", must_count="inserted"),
    Case("bonds in a sheared cell", "laboratory.toml"),
    Case("all shapes and laws", "jumble.toml"),
    Case("all shapes, relaxed", "jumble.toml", (*BRIEF_JUMBLE, "solver.friction_model=relaxed")),
    Case("all shapes, frictionless", "jumble.toml", (*BRIEF_JUMBLE, "solver.friction_model=none")),
    Case("free meshes", "buckets.toml"),
    Case("a jointed cart", "machines.toml", must_count="max_joint_error"),
    Case("hundreds of mechanisms", "machines.toml", MANY_MECHANISMS, "max_joint_error"),
)
TRANSPORTS = ("staged", "cuda-aware", "nccl")
# A free body's sums, ghosts of every kind, images and migrants.
TRANSPORT_CASES = [
    c for c in CASES if c.name.startswith(("shaken", "all shapes and", "periodic", "bonds"))
]
SANITIZER_TOOLS = ("memcheck", "initcheck", "racecheck")
# In these few steps the bullet and the shot land, solves are begun again, and grains are recycled.
SANITIZER_SCENES = {
    "impacts.toml": ("body.bullet.position=[0, 0, 0.16]", "time.end=0.004"),
    "bed.toml": ("material.glass.youngs_modulus=7e10", "time.end=0.004"),
    "sleep.toml": (),
    "cascade.toml": ("grains.stream.velocity=[5, 3, -40]", "time.end=0.01"),
    "plant.toml": ("time.end=0.01",),
    "laboratory.toml": ("time.end=0.002",),
    "jumble.toml": ("time.step=0.01", "time.end=0.04"),
    "machines.toml": (MANY_MECHANISMS[0], "time.end=0.008"),
}

SMALL_SCENE = ("parameters.side=0.2",)
SMALL_MILLION = (
    "grains.bed.count=300",
    "grains.bed.region.min=[-0.1, -0.1, 0]",
    "grains.bed.region.max=[0.1, 0.1, 0.1]",
    "body.tank.shape.size=[0.2, 0.2, 0.5]",
)
FEW_SPHERES = (
    "grains.bed.count=16000",
    "grains.bed.region.min=[-0.35, -0.35, 0]",
    "grains.bed.region.max=[0.35, 0.35, 0.3]",
    "body.tank.shape.size=[0.7, 0.7, 0.5]",
)
SETTLED, MEASURED_UNTIL = 0.2, 0.3  # simulated seconds of tank-million.toml


def stepping_seconds(summary: Summary) -> float:
    seconds = summary["seconds"]
    return float(seconds["total"] - seconds["setup"] - seconds["output"])


def require_alike(runs: dict[str, Summary]) -> Summary:
    """Returns the run with which the others are compared."""
    reference = runs["cpu on 1"]
    if any(run["state_hash"] != reference["state_hash"] for run in runs.values()):
        found = "".join(f"\n{run['state_hash']} {name}" for name, run in runs.items())
        raise CheckError(f"the hashes differ{found}")
    for name, run in runs.items():
        if differing := run["files"].items() ^ reference["files"].items():
            raise CheckError(f"{min(differing)[0]} differs between {name} and cpu on 1")
    return reference


@dataclass(frozen=True)
class Checks:
    program: Program
    root: Path  # of the repository or the pack
    rehearsal: bool
    ranks: int  # on which the transports are checked

    @property
    def device(self) -> str:
        return "gpu-schedule" if self.rehearsal else "gpu"

    @property
    def scenes(self) -> Path:
        return self.root / "cluster" / "scenes"

    def doctor(self) -> str:
        return self.program.call(["doctor", "--device", self.device])

    def hashes(self, case: Case) -> str:
        scene = self.scenes / case.scene
        settings = case.settings + (SMALL_SCENE if self.rehearsal else ())
        with ThreadPoolExecutor() as pool:
            on_cpu = {
                n: pool.submit(self.program.run, scene, settings, "cpu", n, 1) for n in (1, 2)
            }
            runs = {
                f"{self.device} on {n}": self.program.run(scene, settings, self.device, n, 1)
                for n in (1, 2)
            }
            runs |= {f"cpu on {n}": run.result() for n, run in on_cpu.items()}
        reference = require_alike(runs)
        if reference[case.must_count] == 0:
            raise CheckError(f"{case.must_count} is 0, so the scene does not test what it should")
        return (
            f"{reference['state_hash']} on cpu and {self.device}, 1 and 2 ranks; "
            f"{reference['bodies']} bodies, {reference['steps']} steps, "
            f"{reference['contacts']} contacts, {reference['envelope_retries']} envelope retries"
        )

    def transport(self, name: str) -> str:
        if self.rehearsal:
            raise SkippedError("it needs a GPU")
        try:
            self.program.call(["doctor", "--device", "gpu", "--transport", name], self.ranks)
        except CheckError as error:
            why = re.search(f"error: --transport {name}: (.*)", str(error))
            if why and "failed its test" not in why[1]:
                raise SkippedError(why[1]) from error
            raise
        for case in TRANSPORT_CASES:
            run = partial(self.program.run, self.scenes / case.scene, case.settings)
            on_gpus = run("gpu", self.ranks, transport=name)
            require_alike({"cpu on 1": run("cpu"), f"{name} on {self.ranks}": on_gpus})
        return f"the CPU's bits in {len(TRANSPORT_CASES)} scenes on {self.ranks} ranks"

    def sanitizer(self, tool: str) -> str:
        if self.rehearsal:
            raise SkippedError("it needs a GPU")
        folders = os.pathsep.join([*os.get_exec_path(), "/usr/local/cuda/bin"])
        sanitizer = shutil.which("compute-sanitizer", path=folders)
        if sanitizer is None:
            raise SkippedError("compute-sanitizer is neither on PATH nor in /usr/local/cuda/bin")
        brief = (*SMALL_SCENE, "solver.iterations=5", "solver.push_iterations=2")
        under = [sanitizer, "--tool", tool, "--error-exitcode", "99", "--print-limit", "5"]
        try:
            runs = [
                self.program.run(self.scenes / scene, brief + settings, "gpu", under=under)
                for scene, settings in SANITIZER_SCENES.items()
            ]
        except CheckError as error:
            if "Device not supported" in str(error):
                raise SkippedError("compute-sanitizer says 'Device not supported'") from error
            raise
        return f"no errors in {sum(run['steps'] for run in runs)} steps of {len(runs)} scenes"

    def timed_runs(
        self, settings: tuple[str, ...], under: tuple[str, ...] = ()
    ) -> tuple[Summary, Summary]:
        """Both take the same steps while the bed settles; the longer one's others count."""
        scene = self.root / "configs" / "tank-million.toml"
        settings, threads = (SMALL_MILLION, 1) if self.rehearsal else (settings, None)
        before, after = (
            self.program.run(scene, (*settings, f"time.end={end}"), self.device, 1, threads, under)
            for end in (SETTLED, MEASURED_UNTIL)
        )
        return before, after

    def graphs(self) -> str:
        if self.rehearsal:
            raise SkippedError("it needs a GPU")
        times = []
        for wish in (1, 0):
            before, after = self.timed_runs(FEW_SPHERES, ("env", f"SCREE_GRAPHS={wish}"))
            seconds = stepping_seconds(after) - stepping_seconds(before)
            times.append(1e3 * seconds / (after["steps"] - before["steps"]))
        return (
            f"{after['bodies']} bodies: {times[0]:.2f} ms a step, "
            f"and {times[1]:.2f} ms with SCREE_GRAPHS=0"
        )

    def speed(self) -> str:
        before, after = self.timed_runs(())
        steps = after["steps"] - before["steps"]
        whole = stepping_seconds(after) - stepping_seconds(before)
        detect, solve = (after["seconds"][p] - before["seconds"][p] for p in ("detect", "solve"))
        sweeps = after["contact_iterations"] - before["contact_iterations"]
        return (
            f"{after['bodies']} bodies and {after['contacts']} contacts, "
            f"from t = {SETTLED} to {MEASURED_UNTIL} s\n"
            f"{1e3 * whole / steps:.2f} ms a step: detect {1e3 * detect / steps:.2f} ms, "
            f"solve {1e3 * solve / steps:.2f} ms\n"
            f"{sweeps / solve:.3g} contact-sweeps a second in the solve, "
            f"{sweeps / whole:.3g} in whole steps\n"
            f"{after['peak_gpu_bytes'] / after['bodies']:.0f} bytes of GPU memory a body; "
            f"set-up {after['seconds']['setup']:.1f} s"
        )
