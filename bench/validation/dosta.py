"""The silo, drum and impact of the open benchmark of Dosta and others, elastic and rigid."""

import tomllib
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from tiled_bed import REPOSITORY

from validation import dosta_speed
from validation.findings import Finding, Floats, Outcome, Reference
from validation.lab import Lab, Run, Settings

KINDS = ("elastic", "rigid")
STEADY = np.linspace(0.5, 3.5, 31)  # s, of the silo
# The small silo is lowered until its cone is that of the large one, so that one bed fits both.
LOWERED = 0.0206992 - 0.0145778  # m
SMALL = {"body.silo.shape.position": [0, 0, -LOWERED], "parameters.orifice": -0.0593008 - LOWERED}
# The ball's height in mm, as the range of the paper's codes.
LOWEST_Z = Reference("Dosta and others", "-79 to -77.8")
FINAL_Z = Reference("Dosta and others", "-55 to -35")


def scene_of(case: str) -> Path:
    return REPOSITORY / "bench" / "scenes" / f"dosta-{case}.toml"


def files(lab: Lab, names: dict[str, str]) -> dict[str, object]:
    return {f"{key}.file": (lab.data / "dosta" / name).resolve() for key, name in names.items()}


def reference(lab: Lab, name: str) -> NDArray[np.void]:
    return np.genfromtxt(lab.data / "dosta" / name, delimiter=",", names=True)


def without_moduli(case: str) -> dict[str, object]:
    materials = tomllib.loads(scene_of(case).read_text())["material"]
    keys = ("density", "friction", "restitution")
    return {
        f"material.{name}": "{" + ", ".join(f"{key} = {table[key]}" for key in keys) + "}"
        for name, table in materials.items()
    }


def run_case(lab: Lab, case: str, name: str, kind: str, settings: Settings) -> Run:
    changes = without_moduli(case) if kind == "rigid" else {}
    return lab.run(f"{name}-{kind}", scene_of(case), {**settings, **changes})


def discharge(lab: Lab, size: str, kind: str) -> Run:
    large = files(lab, {"body.silo.shape": "silo_wall_large.stl"})
    bed = run_case(lab, "silo", "dosta-bed", "elastic", large)
    settings = files(lab, {"body.silo.shape": f"silo_wall_{size}.stl"})
    settings |= {"start.from": bed.results.folder, "body.gate.active": "false"}
    settings |= {"time.end": STEADY[-1], **(SMALL if size == "small" else {})}
    return run_case(lab, "silo", f"dosta-silo-{size}", kind, settings)


def left_in(run: Run) -> Floats:
    """The grains that are left at the times STEADY."""
    sink = run.results.sink("exit")
    return run.key("grains.m1.count") - np.interp(STEADY, sink["t"], sink["count"])


def rate_of(left: Floats) -> float:
    return float(-np.polyfit(STEADY, left, 1)[0])


def silo(lab: Lab, figure: Figure) -> Outcome:
    axes, findings = figure.subplots(), []
    cases = (("large", "elastic"), ("large", "rigid"), ("small", "elastic"))
    runs = {case: discharge(lab, *case) for case in cases}
    for (size, kind), run in runs.items():
        theirs = reference(lab, f"silo_{size}_remaining.csv")
        rerun = np.interp(STEADY, theirs["time"], theirs["m1_musen_rerun"])
        left = left_in(run)
        axes.plot(STEADY, rerun, "k.", label="MUSEN" if size == "small" else None)
        axes.plot(STEADY, left, label=f"{size}, {kind}")
        what = f"Benchmark, {size} silo, {kind}: rate ÷ MUSEN's"
        findings.append(Finding(what, rate_of(left) / rate_of(rerun), Reference("MUSEN", 1)))
    small = runs["small", "elastic"]
    findings.append(dosta_speed.finding("small silo", lab, small, dosta_speed.SILO, ["m1"]))
    axes.set(xlabel="time, s", ylabel="grains left")
    axes.legend()
    return Outcome(findings, [])


def mixing(lab: Lab, kind: str) -> Run:
    names = {f"grains.{each}": f"drum_particles_{each}.csv" for each in ("m1", "m2")}
    settings = files(lab, {"body.drum.shape": "drum_wall.stl", **names})
    return run_case(lab, "drum", "dosta-drum", kind, settings)


def drum(lab: Lab, figure: Figure) -> Outcome:
    theirs = reference(lab, "drum_zone_counts.csv")[1:]
    rerun = theirs["zone2_m1_liggghts_rerun"]
    axes, findings = figure.subplots(), []
    axes.plot(theirs["time"], rerun, "k.", label="LIGGGHTS")
    runs = {kind: mixing(lab, kind) for kind in KINDS}
    for kind, run in runs.items():
        times, counts = [], []
        for frame in run.results.frames():
            x, _, z = frame.points[frame["group"] == 0].T
            times.append(frame.time)
            counts.append(np.count_nonzero((x < 0) & (z < 0)))
        axes.plot(times, counts, label=kind)
        error = float(np.sqrt(np.nanmean((np.interp(theirs["time"], times, counts) - rerun) ** 2)))
        what = f"Benchmark, drum, {kind}: RMS deviation of the count of M1 in zone 2"
        findings.append(Finding(what, error, Reference("LIGGGHTS")))
    elastic = runs["elastic"]
    findings.append(dosta_speed.finding("drum", lab, elastic, dosta_speed.DRUM, ["m1", "m2"]))
    axes.set(xlabel="time, s", ylabel="grains of M1 in zone 2")
    axes.legend()
    return Outcome(findings, [])


def impact(lab: Lab, figure: Figure) -> Outcome:
    theirs = reference(lab, "impact_ball_z.csv")
    axes = figure.subplots()
    axes.plot(theirs["time"], 1e3 * theirs["liggghts_rerun"], "k.", label="LIGGGHTS")
    names = {"body.box.shape": "impact_box.stl", "grains.m1": "impact_particles_m1.csv"}
    findings: list[Finding] = []
    for kind in KINDS:
        ball = run_case(lab, "impact", "dosta-impact", kind, files(lab, names)).results.body("ball")
        heights = 1e3 * ball["z"]
        axes.plot(ball["t"], heights, label=kind)
        what = f"Benchmark, ball, {kind}"
        findings.append(Finding(f"{what}: lowest z, mm", heights.min(), LOWEST_Z))
        findings.append(Finding(f"{what}: z at 0.05 s, mm", heights[-1], FINAL_Z))
    axes.set(xlabel="time, s", ylabel="z of the ball, mm", xlim=(0.015, 0.05), ylim=(-85, -15))
    axes.legend()
    return Outcome(findings, [])
