#!/usr/bin/env python3
"""Times a picture of a million spheres at 1920x1080, and draws it again on three ranks."""

import resource
import tempfile
import time
from pathlib import Path

import tiled_bed

VIEWS = {
    "whole bed": [],
    "filling the picture, by force": ["--set=camera.zoom=2.6", "--colour=force"],
}


def main() -> None:
    parser = tiled_bed.argument_parser(__doc__, repeats=False)
    parser.add_argument("--keep", type=Path, help="a folder for the run and its pictures")
    arguments = parser.parse_args()
    cores = ",".join(map(str, tiled_bed.usable_cores()[:2]))
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as scratch:
        bed = tiled_bed.read_bed(arguments.folder)
        scene = tiled_bed.write_scene(bed, 10, 5, arguments.sweeps, Path(scratch))
        run = arguments.keep or Path(scratch) / "run"
        one_step = ["--set=time.end=1e-3", "--set=output.frame_interval=1"]
        tiled_bed.output_of([arguments.program, "run", scene, "--out", run, *one_step])
        render: list[str | Path] = [arguments.program, "render", run, "--frames=last"]

        for number, (name, options) in enumerate(VIEWS.items()):
            began, before = time.perf_counter(), cpu_seconds()
            out = f"--out={run}/view-{number}"
            tiled_bed.output_of(["taskset", "--cpu-list", cores, *render, out, *options])
            seconds, cpu = time.perf_counter() - began, cpu_seconds() - before
            print(f"{name}: {seconds:.1f} s on cores {cores}, {cpu:.1f} s of CPU time", flush=True)

        tiled_bed.output_of(["mpirun", "-n", "3", *render, f"--out={run}/ranks"])
        alone, shared = ((run / name / "000001.png").read_bytes() for name in ("view-0", "ranks"))
    if alone != shared:
        raise SystemExit("three ranks give another picture than one")
    print("three ranks give the same bytes as one")


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
