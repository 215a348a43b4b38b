#!/usr/bin/env python3
"""Times the step of one free body with a hundred joints on it, and with a thousand."""

import argparse
import resource
import statistics
import tempfile
from pathlib import Path

from tiled_bed import add_program_option, output_of, positive

SCENE = """\
time = {{ step = 1e-3, end = 0 }}
output = {{ frame_interval = 0, checkpoint_interval = 0, series_interval = 0 }}
body.hub = {{ mass = 50, inertia = [20, 20, 20], torque = [0, 0, "{count} * sin(20 * t)"] }}
joint.bearing = {{ type = "spherical", bodies = ["ground", "hub"], at = [0, 0, 0.5] }}

[assembly.spoke.body.tip]
mass = "1 + mod(0.6181 * copy, 1)"
inertia = [0.01, 0.01, 0.01]
position = [1.2, 0, 0]

[assembly.spoke.joint.root]
type = "revolute"
bodies = ["hub", "tip"]
at = [1, 0, 0]
axis = [0, 1, 0]
{keys}

[include.spoke]
assembly = "spoke"
grid = {{ counts = [{count}, 1, 1], spacing = [0, 0, 0] }}
orientation = {{ axis = [0, 0, 1], angle = "2 * pi * copy / {count}" }}
"""

KINDS = {
    "Hinges": "",
    "With limits, which they strike": 'limits = [-1, "0.1 * mod(0.4143 * copy, 1)"]',
    "With weak motors": 'motor = { position = "0.02 * sin(10 * t)", max_effort = 3 }',
    "With stiff springs": "stiffness = 1e5",
}
COUNTS = (100, 1000)
STEPS = 200


def cpu_seconds(program: Path, scene: Path, steps: int) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command: list[str | Path] = [program, "run", scene, "--out", scene.parent / "out"]
    options = ["--overwrite", "--device=cpu", "--threads=1", "--quiet"]
    output_of([*command, *options, f"--set=time.end={1e-3 * steps}"])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def step_seconds(program: Path, scene: Path) -> float:
    return (cpu_seconds(program, scene, 1 + STEPS) - cpu_seconds(program, scene, 1)) / STEPS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument("--repeats", type=positive, default=3, help="default: %(default)s")
    arguments = parser.parse_args()
    print(f"| Joints | CPU time of a step with {COUNTS[0]}, ms | With {COUNTS[1]:,} | Ratio |")
    print("|---" * 4 + "|")
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as folder:
        scene = Path(folder) / "hub.toml"
        for kind, keys in KINDS.items():
            times: dict[int, list[float]] = {count: [] for count in COUNTS}
            for count in COUNTS * arguments.repeats:
                scene.write_text(SCENE.format(count=count, keys=keys))
                times[count].append(step_seconds(arguments.program, scene))
            few, many = (1e3 * statistics.median(times[count]) for count in COUNTS)
            print(f"| {kind} | {few:.2f} | {many:.1f} | {many / few:.1f} |", flush=True)


if __name__ == "__main__":
    main()
