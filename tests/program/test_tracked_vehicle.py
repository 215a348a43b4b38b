"""The tracked vehicle of configs/, and the checks that bench/tracked_vehicle.py makes of a run."""

import csv
import re
import shutil
import sys

import numpy as np
import pytest
from harness import REPOSITORY, execute, sphere_mass

CONFIGS = REPOSITORY / "configs"
RIGID, GRAVEL = CONFIGS / "tracked-vehicle.toml", CONFIGS / "tracked-vehicle-gravel.toml"
MASS = 200 + 2 * (7 * 15 + 1 + 61 * 0.34)
PITCH, TEETH = 0.07, 12


def track(**parameters):
    return [f"assembly.track.parameters.{name}={value}" for name, value in parameters.items()]


def examine(folder, *options):
    """The script's status, and the findings that failed."""
    done = execute([sys.executable, REPOSITORY / "bench/tracked_vehicle.py", folder, *options])
    return done.returncode, "\n".join(re.findall(r"(.*)FAILED", done.stdout))


@pytest.mark.parametrize(
    ("config", "grains"), [("", 0), ("-gravel", 84_000), ("-terrain", 480_000)]
)
def test_each_ground_is_valid_at_the_papers_size(scree, config, grains):
    done = scree.call("check", CONFIGS / f"tracked-vehicle{config}.toml")
    assert (done.returncode, done.stderr) == (0, "")
    assert sum(map(int, re.findall(r"(\d+) spheres", done.stdout))) == grains
    joints = 2 * (61 + 5 + 3) + (1 if grains else 0)  # a crane sets it down on grains
    assert f"joints: {joints}, in 3 mechanisms, of which the largest has 61\n" in done.stdout


@pytest.fixture(scope="module")
def driven(scree):
    """Its wheels have no friction, so only the teeth can move the tracks."""
    settings = [
        "assembly.track.material.wheel.friction=0",
        "assembly.track.joint.tensioner.damping=2e4",
    ]
    settings += ["time.end=0.8", "solver.iterations=100", "output.frame_interval=0"]
    return scree.run(RIGID, *track(locks=0.4, starts=0.4), *settings)


def test_the_idler_tensions_both_runs_of_the_track_and_then_stays(driven):
    idler = driven.table("joint/vehicle_left_tensioner.csv")
    pin = driven.table("joint/vehicle_left_shoe_pin_30.csv")
    taut = (idler["t"] > 0.3) & (idler["t"] < 0.4)
    assert idler["effort"][taut].mean() == pytest.approx(2000, rel=0.1)
    assert np.hypot(pin["fx"], pin["fz"])[taut].mean() == pytest.approx(1000, rel=0.1)
    assert np.ptp(idler["position"][idler["t"] > 0.41]) < 1e-6


def test_each_tooth_takes_the_vehicle_on_by_one_shoe(driven):
    drive = driven.table("joint/vehicle_left_drive.csv")
    teeth = drive["position"][-1] * TEETH / (2 * np.pi)
    assert teeth > 2
    assert driven.final("vehicle_chassis")["x"][0] == pytest.approx(teeth * PITCH, rel=0.05)
    assert drive["effort"].max() == pytest.approx(100)
    ground = driven.table("body/ground.csv")
    assert -ground["fz"].mean() == pytest.approx(9.81 * MASS, rel=0.02)


def test_the_script_passes_a_sound_run_and_plots_it(driven, tmp_path):
    assert examine(driven.folder, "--plot", tmp_path / "force.png") == (0, "")
    assert (tmp_path / "force.png").read_bytes().startswith(b"\x89PNG")


def test_the_script_sees_that_a_short_run_made_no_lap_and_crossed_no_border(driven):
    status, failed = examine(driven.folder, "--laps=1", "--border")
    assert status == 1
    assert re.findall("marked shoe|border", failed) == ["marked shoe", "marked shoe", "border"]


@pytest.mark.parametrize(
    ("axis", "shift", "finding"), [("y", 0.02, "beside the wheels"), ("z", 0.11, "round 2 of 7")]
)
def test_the_script_sees_a_thrown_track(driven, tmp_path, axis, shift, finding):
    final = shutil.copytree(driven.folder, tmp_path / "thrown") / "final.csv"
    rows = list(csv.DictReader(final.read_text().splitlines()))
    for row in rows:
        if row["group"].startswith("vehicle_left_shoe"):
            row[axis] = float(row[axis]) + shift
    with final.open("w") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    status, failed = examine(final.parent)
    assert status == 1
    assert finding in failed
    assert "right" not in failed


def test_the_script_sees_a_sprocket_without_teeth_slip(scree):
    smooth = "{type='cylinder', radius=0.154, length=0.08, orientation=[1, 1, 0, 0]}"
    settings = [f"assembly.track.body.sprocket.shape={smooth}", "time.end=0.1"]
    status, failed = examine(scree.run(RIGID, *track(starts=0), *settings).folder)
    assert status == 1
    assert re.findall(r"(\w+) sprocket", failed) == ["left", "right"]


def test_the_script_refuses_a_folder_without_the_vehicle(small_run, tmp_path):
    assert examine(small_run.folder) == examine(tmp_path) == (2, "")


# One layer of stones, across whose middle the vehicle stands. In 30 steps it lands, starts, and has
# its idlers locked.
SMALL_BED = [
    *("parameters.length=3", "parameters.width=1.5", "parameters.fill=0.152"),
    *("parameters.count=180", "parameters.start=0"),
    *("grains.gravel.radius=0.075", "joint.crane.active=false"),
    *track(starts=0.02, locks=0.09),
    *("time.step=4e-3", "time.end=0.12", "solver.iterations=30", "output.frame_interval=0"),
]


@pytest.fixture(scope="module")
def on_stones(scree):
    results = scree.run(GRAVEL, *SMALL_BED)
    carried = -results.table("body/pit.csv")["fz"][15:].mean() / 9.81
    assert carried > 180 * sphere_mass(0.075, 1900) + MASS / 2, "it must stand on the stones"
    return results


@pytest.mark.parametrize("how", [{"ranks": 2}, {"ranks": 4}, {"device": "gpu-schedule"}], ids=str)
def test_on_a_small_bed_it_has_the_same_results_however_it_is_run(scree, on_stones, how):
    assert scree.run(GRAVEL, *SMALL_BED, **how).outcome() == on_stones.outcome()


def test_on_a_small_bed_it_has_the_same_results_across_a_restart_on_three_ranks(scree, on_stones):
    first = scree.run(GRAVEL, *SMALL_BED, "time.end=0.08", ranks=3)
    resumed = scree.run(GRAVEL, *SMALL_BED, "--resume", out=first.folder, ranks=3)
    assert resumed.summary["first_step"] == 20
    assert resumed.outcome() == on_stones.outcome()
