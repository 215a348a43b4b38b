"""Grains at rest are left out of the work, and the results do not show it."""

import numpy as np
import pytest
from harness import SCENES, columns, sphere_mass, the_error

SCENE = SCENES / "sleeping.toml"
GRAINS = 3000
AWAKE = "solver.sleep=false"


@pytest.fixture(scope="module")
def bed(sleeping):
    return sleeping[0]


@pytest.fixture(scope="module")
def go_on(scree, bed):
    """Branches from the bed, which is asleep again after 0.3 s."""
    return lambda *settings, **how: scree.run(SCENE, f"start.from='{bed.folder}'", *settings, **how)


def weight_of(results):
    return 9.81 * sphere_mass(results.final("bed")["r"], 2500).sum()


def load_on(results, *bodies):
    return -sum(results.table(f"body/{body}.csv")["fz"] for body in bodies)


def deepest_overlap(results):
    grains = results.final("bed")
    centres, radii = columns(grains, "x y z"), grains["r"]
    to_walls = np.column_stack([centres[:, 2], [0.3, 0.1] - np.abs(centres[:, :2])]).min(axis=1)
    between = [
        np.max(radii[:i] + radii[i] - np.linalg.norm(centres[:i] - centres[i], axis=1))
        for i in range(1, len(radii))
    ]
    return max(*between, np.max(radii - to_walls))


def sweeps_between(results, start, end):
    steps = results.table("steps.csv")
    return steps["iterations"][(steps["t"] > start) & (steps["t"] <= end)]


def lid(force):
    shape = '{ type = "plane", normal = [0, 0, -1] }'
    motion = '{ x = 0, y = 0, z = "free" }'
    return (
        f'body.lid={{ material = "gravel", mass = 2, position = [0, 0, 0.225], '
        f'shape = {shape}, motion = {motion}, force = [0, 0, "{force}"] }}'
    )


def test_a_sleeping_bed_costs_no_sweeps_and_its_weight_shows(bed):
    assert sweeps_between(bed, 1.55, 1.6).max() == 0
    weight = weight_of(bed)
    assert load_on(bed, "floor", "walls")[-1] == pytest.approx(weight, rel=1e-5)
    # About the origin, the floor and the walls balance the moment of that weight, to a millimetre.
    grains = bed.final("bed")
    moment = 9.81 * np.sum(sphere_mass(grains["r"], 2500) * grains["x"])
    floor, walls = (bed.table(f"body/{body}.csv")[-1] for body in ("floor", "walls"))
    felt = floor["ty"] + walls["ty"] - 0.5 * walls["fx"]
    assert felt == pytest.approx(moment, abs=weight * 0.001)


def test_the_contacts_of_sleepers_are_still_measured(go_on):
    settings = "time.end=0.5", "output.frame_interval=0.5", "output.contact_interval=0.5"
    asleep, awake = go_on(*settings), go_on(*settings, AWAKE)
    assert (asleep.summary["asleep"], awake.summary["asleep"]) == (GRAINS, 0)
    assert asleep.summary["bodies"] == awake.summary["bodies"]
    assert asleep.summary["contacts"] == pytest.approx(awake.summary["contacts"], rel=0.02)
    # A cell keeps the overlap with which it fell asleep, which a neighbour may have eased since.
    assert 0.999 < asleep.summary["max_overlap"] / deepest_overlap(asleep) < 1.05
    ours, theirs = (each.table("probe/middle.csv")[-1] for each in (asleep, awake))
    for column in ("grains", "coordination_number", "pressure", "stress_zz"):
        assert ours[column] == pytest.approx(theirs[column], rel=0.02)
    assert load_on(asleep, "floor")[-1] == pytest.approx(load_on(awake, "floor")[-1], rel=0.005)
    sizes = [
        [len(data) for name, data in sorted(each.files().items()) if name.endswith(".vtp")]
        for each in (asleep, awake)
    ]
    assert len(sizes[0]) >= 3
    assert sizes[0] == pytest.approx(sizes[1], rel=0.02)


@pytest.mark.parametrize(
    "change",
    ['body.floor.active="t < 0.4"', 'body.floor.motion={ z = "-10 * max(t - 0.4, 0)^2" }'],
)
def test_a_bed_falls_freely_when_its_floor_is_taken_away(go_on, change):
    results = go_on(change, "time.end=0.5")
    assert sweeps_between(results, 0.35, 0.395).max() == 0
    np.testing.assert_allclose(np.median(results.final("bed")["vz"]), -0.981, rtol=0.03)


@pytest.mark.parametrize(
    "motion",
    [
        '{ axis = [0, 1, 0], angle = "3 * max(t - 0.4, 0)^2" }',
        '{ x = "0.01 * (1 - cos(40 * max(t - 0.4, 0)))" }',
    ],
)
def test_a_bed_wakes_when_its_tank_tilts_or_shakes(go_on, motion):
    settings = f"body.walls.motion={motion}", f"body.floor.motion={motion}", "time.end=0.44"
    asleep, awake = go_on(*settings), go_on(*settings, AWAKE)
    assert sweeps_between(asleep, 0.35, 0.395).max() == 0
    assert asleep.summary["asleep"] == 0
    energies = [each.table("steps.csv")["kinetic_energy"][-1] for each in (asleep, awake)]
    assert energies[0] > 0.01
    assert energies[0] == pytest.approx(energies[1], rel=0.03)


def test_a_slow_load_on_a_lid_reaches_the_floor(go_on, tmp_path):
    settings = lid("-150 * max(t - 1.2, 0)"), "output.series_interval=0.1"
    out = tmp_path / "out"
    assert go_on(*settings, "time.end=1.2", out=out).summary["asleep"] > GRAINS / 3
    asleep = go_on(*settings, "time.end=2.2", "--resume", out=out)
    awake = go_on(*settings, "time.end=2.2", AWAKE)
    on_top = asleep.table("body/lid.csv")["fz"]
    assert on_top[-1] > 140
    carried = load_on(asleep, "floor", "walls") - on_top
    np.testing.assert_allclose(carried[-10:], weight_of(asleep), rtol=0.005)
    # Friction leaves open what the walls take. Two runs without sleep differ by 3% on the floor.
    on_floor = [load_on(each, "floor")[-10:] for each in (asleep, awake)]
    np.testing.assert_allclose(*on_floor, rtol=0.04)
    stresses = [each.table("probe/middle.csv")["stress_zz"][-10:] for each in (asleep, awake)]
    assert stresses[0].mean() == pytest.approx(stresses[1].mean(), rel=0.05)


def test_a_wall_that_creeps_into_the_bed_feels_its_full_force(go_on):
    wall = (
        'body.wall={ material = "gravel", position = [0.3, 0, 0], '
        'shape = { type = "plane", normal = [-1, 0, 0] }, '
        'motion = { x = "-3e-4 * max(t - 0.4, 0)" } }'
    )
    forces = []
    for sleep in ("true", "false"):
        series = go_on(wall, "time.end=2.5", f"solver.sleep={sleep}").table("body/wall.csv")
        forces.append(series["fx"][series["t"] > 1.5].mean())
    assert forces[0] == pytest.approx(forces[1], rel=0.1)


def test_a_table_can_be_switched_off_while_it_is_partly_asleep(go_on):
    ball = BALL.replace("1.0]", "0.26]")
    results = go_on(ball, "time.end=1.1", 'grains.bed.active="t < 1.0"')
    assert results.summary["asleep"] == 0
    assert results.table("body/ball.csv")["vz"][-1] == pytest.approx(-0.981, rel=0.03)


def test_the_energy_of_a_sleeping_bed_lets_a_run_end(go_on):
    results = go_on('time.until="t > 0.2 && kinetic_energy < 1e-6"', "time.end=2")
    assert results.summary["time"] < 2


def test_a_bed_on_a_scale_does_not_hold_itself_up(bed, go_on):
    """Its tank is carried by a force, which is halved once the bed could have fallen asleep."""
    carried = weight_of(bed) + 9.81 * 5
    results = go_on(
        'body.scale={ material = "gravel", mass = 5, motion = { x = 0, y = 0, z = "free" }, '
        'shape = { type = "tank", size = [0.6, 0.2, 1] }, '
        f'force = [0, 0, "(t < 0.4 ? 1 : 0.5) * {carried}"] }}',
        "body.floor.active=false",
        "body.walls.active=false",
        "time.end=0.5",
    )
    assert results.summary["asleep"] == 0
    assert results.table("body/scale.csv")["vz"][-1] == pytest.approx(-9.81 / 2 * 0.1, rel=0.03)


BALL = (
    'body.ball={ material = "gravel", position = [0.2, 0, 1.0], '
    'shape = { type = "sphere", radius = 0.04 } }'
)
LAWS = {
    "spheres": (),
    "all laws": (
        "material.gravel.rolling_friction=0.1",
        "material.gravel.restitution=0.3",
        "material.gravel.cohesion_force=0.01",
    ),
}


@pytest.mark.parametrize("laws", LAWS)
def test_a_ball_dropped_on_a_sleeping_bed_gives_one_hash(scree, bed, go_on, tmp_path, laws):
    settings = BALL, *LAWS[laws], "output.series_interval=0.05"
    whole = go_on(*settings, "time.end=0.6")
    assert whole.table("body/ball.csv")["z"][-1] > 0.1
    trials = [{"ranks": 3}, {"device": "gpu-schedule"}]
    for how in trials + [{"ranks": 8}, {"threads": 2}] * (laws == "spheres"):
        assert go_on(*settings, "time.end=0.6", **how).outcome() == whole.outcome(), how
    asleep = []
    for end, ranks in ((0.35, 2), (0.45, 1), (0.6, 3)):
        parts = go_on(*settings, f"time.end={end}", "--resume", ranks=ranks, out=tmp_path / "out")
        asleep.append(parts.summary["asleep"])
    assert asleep[0] > 0.8 * GRAINS > asleep[1]
    assert parts.state_hash == whole.state_hash
    assert parts.files()["body/floor.csv"] == whole.files()["body/floor.csv"]


ROLLING = """
material.glass = { density = 2500, friction = 0.5 }
body.floor = { material = "glass", shape = { type = "plane" } }
output = { frame_interval = 0, series_interval = 0.1 }

[grains.layer]
material = "glass"
radius = 0.01
layout = { origin = [0, 0, 0.01], spacing = [0.05, 0.05, 0.05], counts = [35, 35, 1] }

[grains.roller]
material = "glass"
radius = 0.01
layout = { origin = [0.522, 0.525, 0.01], spacing = [1, 1, 1], counts = [1, 1, 1] }
velocity = [0.018, 0, 0]
"""


def test_a_grain_that_rolls_into_a_sleeping_cell_goes_on_across_restarts(scree, tmp_path):
    scene = tmp_path / "rolling.toml"
    scene.write_text("time.end = 3\n" + ROLLING)
    whole = scree.run(scene)
    assert whole.summary["asleep"] > 1000
    assert whole.final("roller")["vx"][0] == pytest.approx(5 / 7 * 0.018, rel=0.01)
    for end in [*np.arange(0.3, 3, 0.025), 3]:
        parts = scree.run(scene, f"time.end={end}", "--resume", out=tmp_path / "out")
    assert parts.state_hash == whole.state_hash


def test_elastic_grains_cannot_sleep(scree, tmp_path):
    done = scree.attempt(
        SCENE, tmp_path / "out", "solver.sleep=true", "material.gravel.youngs_modulus=1e9"
    )
    assert "needs rigid materials" in the_error(done, 2)
