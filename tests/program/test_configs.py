"""The scenes in configs/ are valid at every size that they name, and small versions obey mechanics.

SCREE_LONG_TESTS=1 takes the tests of balance and memory to their full size, which takes minutes.
With `pytest -s` they print their figures.
"""

import os
import re
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness import LONG, OPEN_MPI_SETTINGS, PATIENCE, REPOSITORY, Results, columns, sphere_mass

CONFIGS = REPOSITORY / "configs"
GRAVITY = 9.81
GLASS = 2500
NO_SNAPSHOTS = ["output.frame_interval=0", "output.field_interval=0"]


def run(scree, config, *settings, ranks=1):
    results = scree.run(CONFIGS / f"{config}.toml", *NO_SNAPSHOTS, *settings, ranks=ranks)
    assert results.summary["fallen"] == 0
    return results


def since(table, start):
    return table[table["t"] > start]


def distance_from_axis(grains):
    return np.hypot(grains["x"], grains["y"])


def silo_radius(count):
    return round((count * 7e-7) ** (1 / 3), 3)


@pytest.mark.parametrize(
    ("config", "count", "grains"),
    [
        ("drum", None, 226_080 * 24 // 360),
        ("packing", None, 220),
        ("pebble-bed", None, 170_000),
        ("pebble-bed", 2_000, 2_000),
        ("shear-box", None, 20_000),
        ("shear-box", 1_000, 1_000),
        ("silo", None, 16_000),
        ("silo", 128_000, 128_000),
        ("tank-cylinder", None, 200_000),
        ("tank-cylinder", 1_000_000, 1_000_000),
    ],
)
def test_a_config_is_valid_at_each_end_of_its_range(scree, config, count, grains):
    settings = ["--set", f"parameters.count={count}"] if count else []
    done = scree.call("check", CONFIGS / f"{config}.toml", *settings)
    assert (done.returncode, done.stderr) == (0, "")
    assert sum(map(int, re.findall(r"(\d+) spheres", done.stdout))) == grains


def test_the_silo_discharges_at_beverloos_rate(scree):
    settings = ["parameters.count=3000", "parameters.opens=0.25", "solver.iterations=10"]
    silo = run(scree, "silo", *settings, "time.step=2e-3", "time.end=1.2")
    discharged = silo.table("probe/discharged.csv")
    assert discharged["grains"][discharged["t"] < 0.25].max() < 1

    steady = since(discharged, 0.5)
    grain_mass = sphere_mass(silo.final("bed")["r"], GLASS).mean()
    rate = grain_mass * np.polyfit(steady["t"], steady["grains"], 1)[0]
    outlet_diameter = silo_radius(3000)
    beverloo = 0.58 * 0.6 * GLASS * GRAVITY**0.5 * (outlet_diameter - 1.4 * 0.02) ** 2.5
    assert rate == pytest.approx(beverloo, rel=0.15)


def test_the_round_tank_carries_its_bed_at_a_depth_that_the_count_does_not_change(scree):
    depths = []
    for count in (1000, 2500):
        settings = [f"parameters.count={count}", "parameters.depth=0.15"]
        tank = run(scree, "tank-cylinder", *settings, "time.end=0.25")
        bed = tank.final("bed")
        weight = GRAVITY * sphere_mass(bed["r"], GLASS).sum()
        load = -since(tank.table("body/tank.csv"), 0.2)["fz"]
        np.testing.assert_allclose(load, weight, rtol=0.01)
        depths.append(2 * bed["z"].mean())
    assert depths[0] == pytest.approx(depths[1], rel=0.1)


def test_the_pebble_bed_keeps_every_pebble_and_its_column_of_graphite(scree):
    settings = ["parameters.count=2000", "parameters.opens=0.6", "solver.iterations=10"]
    bed = run(scree, "pebble-bed", *settings, "time.step=4e-3", "time.end=4.5")
    graphite, fuel = bed.final("graphite"), bed.final("fuel")
    assert bed.summary["removed"] > 2000
    assert len(graphite) + len(fuel) + bed.summary["waiting"] == 2000
    assert len(graphite) <= 500
    assert len(fuel) <= 1500
    assert bed.summary["waiting"] < 20

    # The vessel's radius is 0.3 m, and the column's half that. Mixed kinds would each have a
    # quarter of their pebbles in the column. Those with new ids have been poured in again.
    for pebbles, least, most in ((graphite, 0.75, 1), (fuel, 0, 0.125)):
        poured = pebbles[(pebbles["id"] > 2001) & (pebbles["z"] > 0.3)]
        assert len(poured) > len(pebbles) / 2
        assert distance_from_axis(poured).max() < 0.3
        assert least <= np.mean(distance_from_axis(poured) < 0.15) <= most


def test_the_packing_comes_to_rest_with_its_weight_on_the_box(scree):
    packing = run(scree, "packing")
    load = -since(packing.table("body/box.csv"), 4.5)["fz"]
    assert load.mean() == pytest.approx(220 * 10 * GRAVITY, rel=1e-3)
    energy = packing.table("steps.csv")["kinetic_energy"]
    assert energy[-1] < 1e-3 * energy.max()

    # Walls six diameters apart keep it under random close packing, and hardly under loose.
    height = 2 * packing.final("spheres")["z"].mean()
    assert 0.5 < 220 * sphere_mass(1.6, 1) / (20 * 20 * height) < 0.64


def test_the_drum_holds_its_bed_at_a_steady_slope(scree):
    settings = ["parameters.diameter=0.008", "parameters.slice=3", "solver.iterations=10"]
    drum = run(scree, "drum", *settings, "time.step=2e-3", "time.end=4")
    bed = drum.final("bed")
    assert np.hypot(bed["x"], bed["z"]).max() < 0.12
    masses = sphere_mass(bed["r"], GLASS)
    x, z = np.average(columns(bed, "x z"), axis=0, weights=masses)
    assert x < 0

    # The torque balances the weight, whose arm is the sine of the slope times the distance of the
    # bed's centre from the axis. Alizadeh and others measured 27 degrees, with finer grains.
    torque = -since(drum.table("body/drum.csv"), 2)["ty"]
    moment = GRAVITY * masses.sum() * np.hypot(x, z)
    early, late = (np.degrees(np.arcsin(half.mean() / moment)) for half in np.split(torque, 2))
    assert late == pytest.approx(27, abs=4)
    assert late == pytest.approx(early, abs=1.5)


def test_the_shear_box_holds_its_load_and_resists_by_friction(scree):
    box = run(scree, "shear-box", "parameters.count=1000", "solver.iterations=30")
    radius = 0.033
    load = 2000 * np.pi * radius**2
    np.testing.assert_allclose(since(box.table("body/lid.csv"), 0.5)["fz"], load, rtol=0.02)

    sample = box.final("sample")
    lower, upper = (since(box.table(f"body/{half}.csv"), 0.7) for half in ("lower", "upper"))
    assert lower["x"][-1] == pytest.approx(0.2 * radius, rel=0.01)
    assert np.all(np.hypot(sample["x"] - lower["x"][-1] * (sample["z"] < 0), sample["y"]) < radius)

    masses = sphere_mass(sample["r"], GLASS)
    carried = -lower["fz"].mean() - upper["fz"].mean()
    assert carried == pytest.approx(load + GRAVITY * masses.sum(), rel=0.01)

    # Friction angles of 20 to 40 degrees span those of granular materials.
    normal = -lower["fz"].mean() - GRAVITY * masses[sample["z"] < 0].sum()
    assert 20 < np.degrees(np.arctan(-lower["fx"].mean() / normal)) < 40


@pytest.mark.parametrize(("sweeps", "published_error"), [(20, 0.031e-3), (80, 0.006e-3)])
def test_the_forklift_carries_its_pallet_round_the_corner(scree, sweeps, published_error):
    settings = ["parameters.load=500", f"solver.iterations={sweeps}", "output.series_interval=0.05"]
    job = run(scree, "forklift", *settings)
    assert job.summary["max_joint_error"] < published_error

    # From 4 to 5.5 s the speed is steady, and the lift bears the carriage and the pallet.
    lift = since(job.table("joint/lift.csv"), 4.2)[:24]
    assert lift["fz"].mean() == pytest.approx((120 + 525) * GRAVITY, rel=0.01)
    assert since(job.table("body/euro_pallet.csv"), 4.2)["z"][:24].min() > 0.4

    # The front axle turns about the point where it meets the rear one.
    radius = 1.4 / np.tan(0.6)
    [place] = columns(job.final("euro_pallet"), "x y z")
    np.testing.assert_allclose(place, [1.3 + radius, radius + 1.15, 0], atol=0.02)
    assert job.final("frame")["y"][0] == pytest.approx(radius - 1.3, abs=0.02)


def test_rows_of_forklifts_lift_their_pallets_alike_on_any_ranks(scree):
    settings = ["parameters.columns=3", "parameters.rows=2", "time.end=1.5"]
    one, two = (run(scree, "forklifts-1600", *settings, ranks=ranks) for ranks in (1, 2))
    assert one.state_hash == two.state_hash
    assert all(one.final(f"truck_{n}_euro_pallet")["z"][0] > 0.4 for n in range(6))


def test_the_palletizer_lays_six_cartons_on_its_pallet(scree):
    settings = ["parameters.layers=1", "output.series_interval=0.1"]
    job = run(scree, "palletizer", *settings)
    [pallet] = columns(job.final("euro_pallet"), "x y z")
    cartons = np.vstack([columns(job.final(f"carton_{n}_box"), "x y z") for n in range(6)])
    places = [[x, y, 0.144 + 0.125] for y in (0.19, -0.19) for x in (0.38, 0, -0.38)]
    np.testing.assert_allclose(cartons - pallet, places, atol=0.015)
    weight = (150 + 25 + 6 * 300 * 0.38**2 * 0.25) * GRAVITY
    assert job.table("joint/hoist.csv")["effort"][-1] == pytest.approx(-weight, rel=0.01)


def test_eight_ranks_stay_balanced_while_the_silo_empties(scree):
    if LONG:
        count, end = 32_000, 5.5
        settings = ["time.step=2e-3", "solver.iterations=30"]
    else:
        count, end = 4000, 1.5
        settings = ["time.step=5e-3", "solver.iterations=5", "solver.push_iterations=1"]
        settings += ["parameters.opens=0.1", "parameters.outlet=0.9 * radius"]
    settings.append(f"parameters.count={count}")
    silo = run(scree, "silo", *settings, f"time.end={end}", ranks=8)
    print({key: silo.summary[key] for key in ("max_imbalance", "rebalances")})
    assert silo.final("bed")["z"].max() < 2 * silo_radius(count)
    assert silo.summary["max_imbalance"] < 1.15

    # The first cuts would not have lasted for a third of the way.
    uncut = run(
        scree, "silo", *settings, f"time.end={end / 3}", "parallel.max_imbalance=0", ranks=8
    )
    assert uncut.summary["max_imbalance"] > 1.5


def resident_bytes(pid):
    """From the page tables: the counters of `statm` lag by hundreds of kilobytes."""
    rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
    return 1024 * int(re.search(r"^Rss: +(\d+) kB", rollup, re.M)[1])


def watch_memory(scree, scene, settings, ranks, folder):
    """The run's results, and the largest sum of its ranks' memory by the frames written so far."""
    out, pids = folder / "out", folder / "pids"
    command = ["mpirun", "--mca", "mpi_yield_when_idle", 1, "-n", ranks]
    command += ["sh", "-c", 'echo $$ >> "$0"; exec "$@"', pids]
    command += [scree.path, "run", scene, "--out", out, "--threads", 1, "--device", "cpu"]
    command += ["--quiet", *(word for setting in settings for word in ("--set", setting))]
    memory = {}
    deadline = time.monotonic() + 3 * PATIENCE
    with subprocess.Popen(
        [str(word) for word in command],
        env=OPEN_MPI_SETTINGS | dict(os.environ),
        stdin=subprocess.DEVNULL,
    ) as process:
        try:
            while process.poll() is None:
                assert time.monotonic() < deadline, "the run hangs"
                time.sleep(0.05)
                try:
                    size = sum(map(resident_bytes, pids.read_text().split()))
                except (FileNotFoundError, ProcessLookupError):
                    continue  # the ranks have yet to begin, or have ended
                frames = len(list(out.glob("frames/0*.vtp")))
                memory[frames] = max(size, memory.get(frames, 0))
        finally:
            process.terminate()
    assert process.returncode == 0
    return Results(out), memory


def test_memory_stays_level_in_steady_flow(scree, tmp_path):
    steps, sweeps, pushes = (50_000, 10, 10) if LONG else (2500, 4, 1)
    count, frames, step = 1000, 100, 2e-3
    end = steps * step
    settings = [f"parameters.count={count}", "parameters.recycle=1", "parameters.opens=0"]
    settings += ["parameters.outlet=0.065", "grains.bed.velocity=[0, 0, -1]"]
    settings += [f"time.step={step}", f"time.end={end}", f"solver.iterations={sweeps}"]
    settings += [f"output.{kind}_interval={end / frames}" for kind in ("frame", "field", "contact")]
    settings += [f"solver.push_iterations={pushes}", f"output.checkpoint_interval={end / 20}"]
    silo, memory = watch_memory(scree, CONFIGS / "silo.toml", settings, 2, tmp_path)

    def most(first, last):
        return max((size for n, size in memory.items() if first <= n < last), default=0)

    summary = silo.summary
    print({key: summary[key] for key in ("steps", "inserted", "removed", "waiting", "fallen")})
    print("bytes by tenths of the run:", [most(n, n + 10) for n in range(0, frames, 10)])
    assert (summary["steps"], summary["fallen"]) == (steps, 0)
    assert len(silo.final("bed")) + summary["waiting"] == count
    assert since(silo.table("sink/exit.csv"), end / 2)["count"][0] < 0.6 * summary["removed"]
    assert summary["removed"] > 5 * count

    # Buffers reach their sizes early on. What the ranks then gain must be less than one copy of
    # the grains that pass through, at 112 bytes each, and less than a megabyte.
    early, late = most(20, 40), most(80, 100)
    assert min(early, late) > 0
    assert late - early < min(112 * 0.6 * summary["removed"], 2**20)
