"""Maps of the loads on walls add up to what mechanics gives."""

import numpy as np
import pytest
from harness import SCENES, columns, sphere_mass, the_error
from meshes import quad, write_stl
from pictures import Camera, attempt, picture, require_pictures
from plant import FLOOR, G, box, integral, last_map, one_grain, run
from snapshots import cell_array, points

WEAR = "body.floor.wear={ coefficient = 1e-3, hardness = 2e9 }"
RATE = 1e-3 / 2e9
MAPS = "output.wall_interval=0.5"
SLIDER = """
time.end = 1
[body.block]
material = "glass"
shape = { type = "box", size = [0.1, 0.1, 0.02] }
position = [-0.3, 0.013, 0.01]
mass = 2
force = [0, 0, -80]
motion = { x = "0.5 * t", z = "free" }
"""


def sheet(cells):
    """A square metre about the origin."""
    edges = np.linspace(-0.5, 0.5, cells + 1)
    spans = list(zip(edges[:-1], edges[1:], strict=True))
    squares = (quad([a, c, 0], [b, c, 0], [b, d, 0], [a, d, 0]) for a, b in spans for c, d in spans)
    return np.array([triangle for square in squares for triangle in square])


def meshed_floor(folder, cells):
    file = write_stl(folder / "sheet.stl", sheet(cells))
    return f"body.floor.shape={{ type = 'mesh', file = '{file}' }}"


def centres(wall):
    triangles = range(wall.GetNumberOfCells())
    corners = [[wall.GetCell(i).GetPointId(k) for k in range(3)] for i in triangles]
    return points(wall)[corners].mean(axis=1)


@pytest.mark.parametrize("cells", [1, 40])
def test_a_sliding_block_wears_archards_volume_along_its_track(scree, tmp_path, cells):
    results = run(scree, FLOOR + SLIDER, meshed_floor(tmp_path, cells), WEAR, MAPS)
    wall, load = last_map(results, "floor"), 80 + 2 * G
    assert wall.GetNumberOfCells() == 2 * cells**2
    worn = results.table("body/floor.csv")["wear_volume"][-1]
    assert worn == pytest.approx(RATE * load * 0.5, rel=0.01)
    assert integral(wall, "wear") == pytest.approx(worn, rel=1e-9)
    assert integral(wall, "pressure") == pytest.approx(load, rel=1e-3)
    assert integral(wall, "shear") == pytest.approx(0.4 * load, rel=1e-3)
    assert "wear_volume" not in results.table("body/block.csv").dtype.names
    assert integral(last_map(results, "block"), "pressure") == pytest.approx(load, rel=1e-3)
    if cells > 1:
        x, y, _ = centres(wall)[cell_array(wall, "wear") > 0].T
        assert -0.38 < x.min() < -0.3 < 0.2 < x.max() < 0.28
        assert np.abs(y - 0.013).max() < 0.08


def test_what_rests_on_a_slope_wears_nothing(scree):
    slope = ["body.block.motion={ x = 'free', z = 'free' }", "world.gravity=[2, 0, -9]"]
    floor = run(scree, FLOOR + SLIDER, WEAR, *slope).table("body/floor.csv")
    assert floor["wear_volume"][-1] < RATE * 100 * 1e-6


@pytest.mark.parametrize("restitution", [0, 0.6])
@pytest.mark.parametrize("slant", [0.5, 4])
def test_an_impact_leaves_its_energy_and_the_work_of_its_slip(scree, restitution, slant):
    ball = one_grain("ball", 0.01, [0, 0, 0.0207], f", velocity = [{slant}, 0, -1]")
    settings = [WEAR, MAPS, "world.gravity=[0, 0, 0]", f"material.glass.restitution={restitution}"]
    wall = last_map(run(scree, FLOOR + ball + "time.end = 0.05", *settings), "floor")
    mass = sphere_mass(0.01, 2500)
    assert integral(wall, "impact_energy") == pytest.approx(mass / 2, rel=1e-3)
    # The slip falls by 7/2 μ for each m/s of the normal impulse, until it has stopped.
    last = max(slant - 3.5 * 0.4 * (1 + restitution), 0)
    sliding = mass * (slant**2 - last**2) / (7 * 0.4)
    assert integral(wall, "wear") == pytest.approx(RATE * sliding, rel=1e-3)


def test_a_map_adds_up_to_the_force_on_its_wall(scree):
    text = f"""
time = {{ step = 1e-3, end = 0.4 }}
solver.iterations = 30
[body.cone]
material = "glass"
shape = {{ type = "revolved", profile = [[0, 0], [0.1, 0.08], [0.1, 0.3]] }}
motion = {{ x = "0.2 * t * t" }}
[grains.bed]
material = "glass"
count = 200
radius = 0.008
region = {box([-0.06, -0.06, 0.08], [0.06, 0.06, 0.2])}
"""
    every = ["output.wall_interval=0.2", "output.series_interval=0.2"]
    results = run(scree, text, *every, "material.glass.restitution=0.5")
    force = columns(results.table("body/cone.csv"), "fx fy fz")[-1]
    total = cell_array(last_map(results, "cone"), "force").sum(axis=0)
    assert total == pytest.approx(force, abs=1e-5 * np.linalg.norm(force))
    assert np.linalg.norm(force) > 0.8 * G * 200 * sphere_mass(0.008, 2500)


def test_a_sleeping_bed_still_shows_and_a_map_changes_no_bit(scree, sleeping, tmp_path):
    scene, maps = SCENES / "sleeping.toml", "output.wall_interval=0.1"
    plain, seed = sleeping[0], f"grains.bed.seed={sleeping[1]}"
    results = scree.run(scene, seed, maps)
    assert results.summary["asleep"] == 3000
    assert results.state_hash == plain.state_hash
    weight = G * sphere_mass(results.final("bed")["r"], 2500).sum()
    forces = {b: cell_array(last_map(results, b), "force").sum(axis=0) for b in ("floor", "walls")}
    assert sum(forces.values()) == pytest.approx([0, 0, -weight], abs=1e-4 * weight)
    for body, force in forces.items():
        series = columns(results.table(f"body/{body}.csv"), "fx fy fz")
        assert force == pytest.approx(series[-1], abs=1e-4 * weight), body

    scree.run(scene, seed, maps, "time.end=1.5", out=tmp_path, ranks=2)
    resumed = scree.run(scene, seed, maps, "--resume", out=tmp_path).files()
    for name, data in results.files().items():
        assert not name.startswith("wall/") or resumed[name] == data, name


def test_overwriting_removes_the_maps(scree, tmp_path):
    run(scree, FLOOR + SLIDER, MAPS, out=tmp_path)
    assert list(tmp_path.glob("wall/floor/*.vtp"))
    run(scree, FLOOR + SLIDER, "--overwrite", out=tmp_path)
    assert not [path for path in tmp_path.glob("wall/**/*") if path.is_file()]


def test_a_picture_shows_the_wear_where_it_is(scree, tmp_path):
    require_pictures(scree)
    settings = [meshed_floor(tmp_path, 5), WEAR, "output.frame_interval=1"]
    camera = Camera((0, -0.01, 4), (0, 0, 0), 0.4)
    look = ["colour={ by = 'wear', map = ['#0000ff', '#ff0000'] }", *camera.settings]
    look += ["labels={ legend = false, time = false, scale = false }"]
    look += ["group.*.roughness=1", "light=[]"]
    light = picture(scree, run(scree, FLOOR + SLIDER, *settings, MAPS).folder, *look, frame=1)
    worn, whole = (camera.light_at(light, [0, y, 0]) for y in (0.01, 0.4))
    assert worn[0] > worn[2]
    assert whole[0] < 0.2 * whole[2]

    without = run(scree, FLOOR + SLIDER, *settings).folder
    assert "output.wall_interval" in the_error(attempt(scree, without, *look))
