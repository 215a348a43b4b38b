"""The benchmarks run, and give both sides the same bed. Their times are not looked at."""

import os
import re
import sys

import pytest
from harness import REPOSITORY, Results, execute


def benchmark(script, scree, folder, *brief):
    """Returns the number of spheres, and the contacts of the two sides."""
    options = ["--program", scree.path, "--repeats", 1, *brief]
    done = execute([sys.executable, REPOSITORY / "bench" / script, folder, *options])
    assert done.returncode == 0, done.stderr
    assert "(median of 1)" in done.stdout
    return [int(count) for count in re.findall(r"(\d+) (?:spheres|contacts)", done.stdout)]


def test_the_yardstick_and_scree_solve_the_same_tiled_bed(scree, yardstick):
    if os.uname().machine != "x86_64":
        pytest.skip("the yardstick is written for x86-64")
    brief = ["--tiles", 2, "--seconds", 0.004]
    spheres, theirs, ours, *_ = benchmark("yardstick.py", scree, yardstick, *brief)
    assert spheres == 80_000
    # The two differ in which open contacts they keep.
    assert ours == pytest.approx(theirs, rel=0.05)


def test_every_mixture_of_sizes_is_timed(scree):
    brief = ["--program", scree.path, "--counts", 1000, "--repeats", 1]
    done = execute([REPOSITORY / "bench" / "sizes.py", *brief])
    assert done.returncode == 0, done.stderr
    assert len(re.findall(r"\| \d+\.\d\d \|$", done.stdout, re.MULTILINE)) == 5


def test_two_ranks_get_twice_the_bed_of_one(scree, poured_bed):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("it needs two cores")
    brief = ["--tiles", 1, "--steps", 1, "--sweeps", 50]
    spheres, half, whole = benchmark("two_ranks.py", scree, poured_bed, *brief)
    assert spheres == 40_000
    assert whole == pytest.approx(2 * half, rel=0.05)


@pytest.mark.parametrize("case", ["column", "gas", "bricks", "ellipsoids", "hopper"])
def test_a_baseline_reports_what_both_sides_ran(scree, poured_bed, tmp_path, case):
    brief = ["--program", scree.path, "--repeats", 1, "--shorten", 30, "--keep", tmp_path]
    script = REPOSITORY / "bench" / "baseline.py"
    done = execute([sys.executable, script, scree.path, poured_bed, case, *brief])
    assert done.returncode == 0, done.stderr
    [sweeps] = re.findall(r" ms, (\d+) \+", done.stdout)
    sides = [Results(file.parent) for file in tmp_path.glob("*/*/command.txt")]
    assert len(sides) == 2
    for side in sides:
        steps = side.table("steps.csv")
        assert steps["iterations"].max() >= int(sweeps)
        assert f"{len(steps)} steps, {steps['contacts'][-1]} contacts" in done.stdout
    assert (sides[0].state_hash == sides[1].state_hash) == (case != "hopper")
