"""Grains and free bodies from mesh files. With `pytest -s` they print their figures."""

import numpy as np
import pytest
from harness import REPOSITORY, columns, sphere_mass, the_error
from mesh_scenes import DENSITY, assert_mass, body, mass_as_run, mesh, scene
from meshes import bowl, box, mass_properties, read_text_stl, ring, rock, turned

EXCAVATOR = REPOSITORY / "configs" / "excavator.toml"
GRAVITY = 9.81
PLANE = '{ type = "plane" }'
A = ([0, 0, 0], [0.4, 0.3, 0.2])


def turn_matrix(row):
    w, *v = (row[name] for name in ("qw", "qx", "qy", "qz"))
    skew = np.cross(np.eye(3), v)
    return np.eye(3) + 2 * w * skew + 2 * skew @ skew


def placed(triangles, row):
    """The corners of a body's mesh, in the world."""
    return triangles.reshape(-1, 3) @ turn_matrix(row).T + [row["x"], row["y"], row["z"]]


def test_an_open_mesh_is_refused_with_its_hole_unless_its_mass_is_given(scree, tmp_path):
    shape = mesh(tmp_path, "it", box(*A)[:-2])
    message = the_error(scree.call("check", scene(tmp_path, 0, body("it", shape))))
    assert "4 edges border a hole" in message
    assert message.count(", 0.2]") == 2
    assert '"mass", "center_of_mass" and "inertia"' in message
    grains = f'[grains.g]\nmaterial = "m"\nshape = {shape}'
    assert "border a hole" in the_error(scree.call("check", scene(tmp_path, 0, grains)))

    mass = ["mass = 1", "center_of_mass = [0.2, 0.15, 0.07]", "inertia = [0.02, 0.02, 0.03]"]
    floor = body("floor", mesh(tmp_path, "floor", box([-1, -1, -1], [1, 1, 0])[-2:]), fixed=True)
    results = scree.run(
        scene(tmp_path, 0.4, body("it", shape, *mass, "position = [0, 0, 0.1]"), floor)
    )
    assert results.final("it")["z"][0] == pytest.approx(0, abs=1e-4)


def sheet(folder, name, triangles, *keys):
    middle = triangles.mean(axis=(0, 1)).tolist()
    mass = ["mass = 1", f"center_of_mass = {middle}", "inertia = [0.003, 0.003, 0.003]"]
    return body(name, mesh(folder, name, triangles), *mass, *keys)


BLOCK = box([-0.1, -0.1, -0.1], [0.1, 0.1, 0])
FLAT = BLOCK[(BLOCK[..., 2] == 0).all(axis=1)]
SHEETS = {"a cap": BLOCK[(BLOCK[..., 2] == 0).any(axis=1)], "a flat sheet": FLAT}


@pytest.mark.parametrize("case", SHEETS)
def test_an_open_mesh_rests_with_its_inner_side_on_a_mesh(scree, tmp_path, case):
    post = body(
        "post", mesh(tmp_path, "post", box([-0.05, -0.05, -1], [0.05, 0.05, 0])), fixed=True
    )
    results = scree.run(
        scene(tmp_path, 0.4, post, sheet(tmp_path, "it", SHEETS[case], "position = [0, 0, 0.02]"))
    )
    assert results.final("it")["z"][0] == pytest.approx(0, abs=1e-4)


def test_a_flat_sheet_rests_on_a_larger_one(scree, tmp_path):
    start = ["position = [0, 0, 0.05]", "orientation = { axis = [1, 2, 0], angle = 0.2 }"]
    floor = body("floor", floors(tmp_path)["sheet"], fixed=True)
    results = scree.run(scene(tmp_path, 0.6, floor, sheet(tmp_path, "it", FLAT, *start)))
    assert 0 < results.final("it")["z"][0] < 0.005 * 0.1 * np.sqrt(2) + 1e-5


@pytest.mark.parametrize("order", [1, -1])
def test_an_open_cup_rests_in_an_open_tray(scree, tmp_path, order):
    tray = sheet(tmp_path, "tray", box([-0.2, -0.2, 0], [0.2, 0.2, 0.1])[:-2])
    cup = sheet(
        tmp_path,
        "cup",
        box([-0.05, -0.05, 0], [0.05, 0.05, 0.1])[:-2],
        "position = [0.02, 0, 0.02]",
    )
    # The floor is clear of the cup, which only the tray can then hold.
    rails = '{ type = "box", size = [0.05, 1, 0.1], position = [0.15, 0, -0.05], '
    rails += "repeat = { count = 2 } }"
    results = scree.run(
        scene(tmp_path, 0.4, body("rails", rails, fixed=True), *[tray, cup][::order])
    )
    assert results.final("cup")["z"][0] == pytest.approx(0, abs=1e-4)


def test_a_body_that_begins_too_deep_in_a_mesh_gets_a_warning(scree, tmp_path):
    block = mesh(tmp_path, "block", box([-0.1, -0.1, 0], [0.1, 0.1, 0.2]))
    floor = body("floor", floors(tmp_path)["sheet"], fixed=True)
    ball = '{ type = "sphere", radius = 0.01 }'

    def warnings(height, *more):
        return scree.run(
            scene(tmp_path, 0, floor, body("block", block, f"position = [0, 0, {height}]"), *more)
        ).stderr

    assert warnings(0) == warnings(-1e-4) == ""
    assert "block begins too deep in the mesh of floor" in warnings(-0.02)
    assert "ball begins too deep in the mesh of block" in warnings(
        0, body("ball", ball, "position = [0, 0, 0.1]")
    )
    (tmp_path / "g.csv").write_text("x,y,z,r\n0,0,0.1,0.01\n0,0.05,0.1,0.01\n1,0,0.1,0.01\n")
    assert "(one of 2 such pairs)" in warnings(0, '[grains.g]\nmaterial = "m"\nfile = "g.csv"')


def test_grains_are_placed_outside_a_solid_mesh_that_is_fixed_and_rest_on_it(scree, tmp_path):
    block = body(
        "block",
        mesh(tmp_path, "block", box([0, 0, 0], [0.4, 0.4, 0.2])),
        "solid = true",
        fixed=True,
    )
    region = '{ type = "box", min = [0.1, 0.1, 0], max = [0.3, 0.3, 0.23] }'
    grains = f'[grains.g]\nmaterial = "m"\ncount = 20\nradius = 0.01\nregion = {region}'
    results = scree.run(scene(tmp_path, 0.2, block, grains))
    np.testing.assert_allclose(results.final("g")["z"], 0.21, atol=1e-4)


def floors(folder):
    """Each has its top at z = 0."""
    slab = box([-1, -1, -0.002], [1, 1, 0])
    return {
        "plane": PLANE,
        "tank": '{ type = "tank", size = [2, 2, 1] }',
        "shallow tank": '{ type = "tank", size = [2, 2, 0.01] }',
        "revolved": '{ type = "revolved", profile = [[0, 0], [1, 0], [1, 1]] }',
        "sheet": mesh(folder, "sheet", slab[-2:]),
        "box": '{ type = "box", size = [20, 20, 1], position = [0, 0, -0.5] }',
        "cylinder": '{ type = "cylinder", radius = 1, length = 0.1, position = [0, 0, -0.05] }',
    }


@pytest.mark.parametrize("speed", [0, 20])
@pytest.mark.parametrize(
    "floor", ["plane", "tank", "shallow tank", "revolved", "sheet", "box", "cylinder"]
)
def test_a_thin_bowl_comes_to_rest_on_any_floor(scree, tmp_path, floor, speed):
    triangles = bowl(wall=0.001, sectors=16, rings=3)
    start = ["position = [0.1, 0, 0.1]", "orientation = { axis = [1, 2, 0], angle = 0.15 }"]
    dropped = body("it", mesh(tmp_path, "it", triangles), *start, f"velocity = [0, 0, {-speed}]")
    path = scene(tmp_path, 0.5, dropped, body("floor", floors(tmp_path)[floor], fixed=True))
    results = scree.run(path, "material.m.friction=0.5" if speed == 0 else "time.end=0.1")
    series = results.table("body/it.csv")
    lowest = [placed(triangles, row)[:, 2].min() for row in series]
    print(f"sinks in by {-min(lowest):.1e} m")
    assert min(lowest) > -2e-4
    if speed == 0:
        assert series["z"][-1] == pytest.approx(0, abs=2e-5)
        weight = mass_properties(triangles, DENSITY)[0] * GRAVITY
        assert series["fz"][-1] == pytest.approx(weight, rel=0.01)


def test_a_tower_of_flush_and_overhanging_meshes_stands(scree, tmp_path):
    cube = mesh(tmp_path, "cube", box([-0.05] * 3, [0.05] * 3))
    places = [[0, 0, 0.05], [0, 0, 0.15], [0.002, 0, 0.25], [-0.02, 0.01, 0.35], [0, 0, 0.45]]
    tower = [body(f"b{n}", cube, f"position = {at}") for n, at in enumerate(places)]
    tower[-1] += "orientation = { axis = [0, 0, 1], angle = 0.7 }"
    results = scree.run(scene(tmp_path, 1, *tower, body("floor", PLANE, fixed=True)))
    ends = np.vstack([columns(results.final(f"b{n}"), "x y z") for n in range(5)])
    np.testing.assert_allclose(ends, places, atol=5e-5)


@pytest.mark.parametrize("floor", ["sheet", "tiles"])
def test_a_mesh_slides_as_far_as_friction_allows(scree, tmp_path, floor):
    tile = '{ type = "box", size = [0.1, 1, 0.1], position = [-0.1, 0, -0.05], repeat = '
    tile += "{ count = 8, angle = 0, shift = 0.1, axis = [1, 0, 0] } }"
    ground = body("floor", tile if floor == "tiles" else floors(tmp_path)[floor], fixed=True)
    slab = mesh(tmp_path, "it", box([-0.04, -0.04, 0], [0.04, 0.04, 0.02]))
    results = scree.run(scene(tmp_path, 0.6, body("it", slab, "velocity = [2, 0, 0]"), ground))
    assert results.final("it")["x"][0] == pytest.approx(2**2 / (2 * 0.5 * GRAVITY), rel=0.01)


@pytest.mark.parametrize("floor", ["plane", "sheet", "box"])
def test_a_wheel_loses_the_speed_that_its_facets_take(scree, tmp_path, floor):
    sides, radius, bore = 96, 0.1, 0.02
    profile = [[bore, -0.02], [radius, -0.02], [radius, 0.02], [bore, 0.02], [bore, -0.02]]
    shape = mesh(tmp_path, "it", turned(profile, sides)[..., [0, 2, 1]])
    start = ["position = [0, 0, 0.1]", "velocity = [0.6, 0, 0]", "angular_velocity = [0, 6, 0]"]
    ground = body("floor", floors(tmp_path)[floor], fixed=True)
    # A step adds a loss of its own, in proportion to its length, as it does for a hull.
    path = scene(tmp_path, 0.8, body("it", shape, *start), ground)
    end = scree.run(path, "time.max_step=2e-4").final("it")[0]
    # Each corner that lands keeps the angular momentum about itself.
    angle, gyration = 2 * np.pi / sides, (1 + (bore / radius) ** 2) / 2
    kept = (gyration + np.cos(angle)) / (gyration + 1)
    assert end["wy"] == pytest.approx(6 * kept ** (end["x"] / radius / angle), rel=0.02)


def test_a_chain_of_rings_hangs_together(scree, tmp_path):
    radius, tube = 0.05, 0.008
    triangles = ring(radius, tube)
    shape = mesh(
        tmp_path, "ring", triangles, ", orientation = { axis = [1, 0, 0], angle = 1.5708 }"
    )
    links = [
        body(
            f"r{n}",
            shape,
            f"position = [0, 0, {-0.07 * n}]",
            f"orientation = {{ axis = [0, 0, 1], angle = {1.5 * n} }}",
            fixed=n == 0,
        )
        for n in range(5)
    ]
    results = scree.run(scene(tmp_path, 1, *links))
    pitches = -np.diff([results.final(f"r{n}")["z"][0] for n in range(5)])
    np.testing.assert_allclose(pitches, 2 * (radius - tube), rtol=0.03)
    load = -results.table("body/r0.csv")["fz"][-40:].mean()
    assert load == pytest.approx(4 * mass_properties(triangles, DENSITY)[0] * GRAVITY, rel=0.02)


def test_a_plate_rests_on_the_rim_of_a_pipe_and_a_ring_on_a_cone(scree, tmp_path):
    plate = mesh(tmp_path, "plate", box([-0.1, -0.1, 0], [0.1, 0.1, 0.002]))
    washer = turned([[0.05, 0], [0.08, 0], [0.08, 0.01], [0.05, 0.01], [0.05, 0]], 24)
    tables = [
        body("plate", plate, "position = [0.01, 0, 0.05]"),
        body("pipe", '{ type = "revolved", profile = [[0.05, -1], [0.05, 0]] }', fixed=True),
        body("washer", mesh(tmp_path, "washer", washer), "position = [1, 0, 0]"),
        body(
            "cone",
            '{ type = "revolved", profile = [[0, 0], [0.2, -0.2]], position = [1, 0, 0] }',
            fixed=True,
        ),
    ]
    results = scree.run(scene(tmp_path, 0.4, *tables))
    assert results.final("plate")["z"][0] == pytest.approx(0, abs=2e-5)
    assert results.final("washer")["z"][0] == pytest.approx(-0.05 * np.cos(np.pi / 24), abs=5e-5)


def test_two_thin_plates_that_collide_keep_their_momentum_and_their_sides(scree, tmp_path):
    plate = mesh(tmp_path, "plate", box([-0.0005, -0.1, -0.1], [0.0005, 0.1, 0.1]))
    turn = "orientation = { axis = [1, 0, 0], angle = 0.5 }"
    tables = [body("a", plate, "position = [0.95, 0, 0]", "velocity = [30, 0, 0]")]
    tables += [body("b", plate, "position = [0.1, 0, 0]", turn)]
    world = "[world]\ngravity = [0, 0, 0]\nperiodic.x = [0, 1]"
    results = scree.run(scene(tmp_path, 0.02, world, *tables))
    for name in "ab":
        np.testing.assert_allclose(
            columns(results.final(name), "vx vy vz"), [[15, 0, 0]], atol=0.05
        )


@pytest.fixture
def bowl_of_grains(tmp_path):
    """The file is in millimetres, with the bowl 3 m from its origin."""
    triangles = bowl()
    shape = mesh(tmp_path, "bowl", 1000 * triangles + [3000, 0, 0], ", scale = 0.001")
    region = '{ type = "cylinder", base = [0, 0, 0.15], radius = 0.08, height = 0.05 }'
    return scene(
        tmp_path,
        0.7,
        body("bowl", shape, "position = [-3, 0, 0.1]"),
        body("floor", PLANE, fixed=True),
        f'[grains.g]\nmaterial = "m"\ncount = 250\nradius = [0.005, 0.006]\nregion = {region}',
    )


def test_a_dropped_bowl_holds_its_grains(scree, bowl_of_grains):
    results = scree.run(bowl_of_grains)
    assert results.stderr == ""
    mass, centre, inertia = mass_properties(bowl(), DENSITY)
    assert_mass(mass_as_run(results, "bowl"), (mass, centre + [3, 0, 0], inertia), 1e-3)
    grains = results.final("g")
    assert len(grains) == 250
    from_middle = np.linalg.norm(columns(grains, "x y z") - [0, 0, 0.1 * np.cos(0.5)], axis=1)
    assert (from_middle + grains["r"]).max() < 0.0975
    weight = (mass + sphere_mass(grains["r"], DENSITY).sum()) * GRAVITY
    assert -results.table("body/floor.csv")["fz"][-10:].mean() == pytest.approx(weight, rel=0.01)


@pytest.fixture
def rubble(tmp_path):
    """Rocks, boxes and spheres, in a free bowl in a tank."""

    def grains(name, seed, kind):
        region = '{ type = "cylinder", base = [0, 0, 0], radius = 0.09, height = 0.16 }'
        return (
            f'[grains.{name}]\nmaterial = "m"\ncount = 12\nseed = {seed}\nregion = {region}\n{kind}'
        )

    return scene(
        tmp_path,
        0.5,
        body("bowl", mesh(tmp_path, "bowl", bowl(sectors=12, rings=3)), "position = [0, 0, 0.005]"),
        body("tank", '{ type = "tank", size = [0.3, 0.3, 0.3] }', fixed=True),
        grains("rocks", 1, f"shape = {mesh(tmp_path, 'rock', rock(0.02))}\nscale = [0.7, 1]"),
        grains("dice", 2, 'shape = { type = "box", size = [0.015, 0.015, 0.015] }'),
        grains("balls", 3, "radius = 0.008"),
    )


def test_rubble_has_one_hash_on_any_ranks_and_across_a_restart(scree, rubble):
    straight = scree.run(rubble, "time.end=0.2")
    assert straight.summary["contacts"] > 36
    half = scree.run(rubble, "time.end=0.13", ranks=3)
    resumed = scree.run(
        rubble, "time.end=0.2", "--resume", out=half.folder, ranks=2, device="gpu-schedule"
    )
    assert resumed.summary["first_step"] > 0
    assert resumed.state_hash == straight.state_hash


def test_rubble_resumes_after_its_files_have_moved(scree, rubble, tmp_path):
    straight = scree.run(rubble, "time.end=0.02")
    half = scree.run(rubble, "time.end=0.01")
    (tmp_path / "moved").mkdir()
    for file in [rubble, *tmp_path.glob("*.stl")]:
        file.rename(tmp_path / "moved" / file.name)
    moved = tmp_path / "moved" / rubble.name
    resumed = scree.run(moved, "time.end=0.02", "--resume", out=half.folder)
    assert resumed.summary["first_step"] > 0
    assert resumed.state_hash == straight.state_hash


def test_no_fast_grain_of_any_shape_leaves_a_thin_jar_that_tumbles(scree, tmp_path):
    inner = [[0, 0.001], [0.0695, 0.001], [0.089, 0.05], [0.089, 0.299], [0, 0.299]]
    jar = turned([[0, 0], [0.07, 0], [0.09, 0.05], [0.09, 0.3], [0, 0.3], *inner[::-1]], 16)
    start = ["position = [0, 0, 0.02]", "angular_velocity = [3, 2, 0]"]
    tables = [body("jar", mesh(tmp_path, "jar", jar), *start)]
    tables += [body("floor", floors(tmp_path)["sheet"], fixed=True)]
    shapes = [
        '{ type = "sphere", radius = 0.005 }',
        '{ type = "box", size = [0.01, 0.012, 0.006] }',
        '{ type = "capsule", radius = 0.003, length = 0.012 }',
        '{ type = "ellipsoid", radii = [0.004, 0.006, 0.009] }',
        '{ type = "cylinder", radius = 0.006, length = 0.008 }',
        mesh(tmp_path, "rock", rock(0.01)),
    ]
    region = '{ type = "cylinder", base = [0, 0, 0.1], radius = 0.06, height = 0.15 }'
    common = f'material = "m"\ncount = 8\nvelocity = [0, 0, -15]\nregion = {region}'
    tables += [f"[grains.g{n}]\n{common}\nshape = {shape}" for n, shape in enumerate(shapes)]
    results = scree.run(scene(tmp_path, 0.15, *tables))
    assert results.stderr == ""
    cavity = placed(turned(inner, 16), results.final("jar")[0]).reshape(-1, 3, 3)
    assert cavity[..., 2].min() > 0
    outwards = np.cross(cavity[:, 1] - cavity[:, 0], cavity[:, 2] - cavity[:, 0])
    centres = np.vstack([columns(results.final(f"g{n}"), "x y z") for n in range(6)])
    assert len(centres) == 48
    assert np.einsum("gtx,tx->gt", centres[:, None] - cavity[:, 0], outwards).max() < 0


def test_no_grain_is_placed_in_the_matter_of_a_mesh(scree, tmp_path):
    region = '{ type = "box", min = [0, 0, 0], max = [0.4, 0.3, 0.4] }'
    grains = f'[grains.g]\nmaterial = "m"\ncount = 100\nradius = 0.01\nregion = {region}'
    results = scree.run(scene(tmp_path, 0, body("it", mesh(tmp_path, "it", box(*A))), grains))
    assert results.final("g")["z"].min() > 0.2


def test_the_excavator_lifts_a_bucketful(scree):
    results = scree.run(EXCAVATOR, "parameters.grain=0.035", "output.frame_interval=0")
    assert results.stderr == ""
    triangles = read_text_stl(EXCAVATOR.parent / "shapes" / "bucket.stl") / 1000
    assert_mass(mass_as_run(results, "bucket"), mass_properties(triangles, 7800), 1e-9)
    bed = results.final("bed")
    lifted = bed[bed["z"] > 0.15]
    mass = sphere_mass(lifted["r"], 2600).sum()
    print(f"{len(lifted)} grains are lifted, with {mass:.2f} kg")
    # The bucket holds 5.3 litres, and a bed of these grains has about 1.4 kg in each.
    assert 0.5 * 5.3 * 1.4 < mass < 1.3 * 5.3 * 1.4
    load = -results.table("body/bucket.csv")["fz"][-10:].mean()
    assert load == pytest.approx(mass * GRAVITY, rel=0.02)
