"""How grains come into a scene, and what is said of their files and materials."""

import numpy as np
import pytest
from harness import columns, sphere_mass, the_error

TANK = """
time = { step = 1e-3, end = 0 }
material.glass = { density = 2500, friction = 0.5 }
body.tank = { material = "glass", shape = { type = "tank", size = [0.1, 0.1, 0.4] } }
"""
REGION = "region={type='box', min=[-0.05, -0.05, 0], max=[0.05, 0.05, 0.3]}"
NEW = f"grains.new={{material='glass', count=100, radius=0.01, {REGION}}}"
LAYOUT = (
    "grains.bed={material='glass', radius=0.01, layout={origin=[-0.04, -0.04, 0.01],"
    "spacing=[0.02, 0.02, 0.02], counts=[5, 5, 4]}}"
)


@pytest.fixture
def tank(tmp_path):
    (tmp_path / "tank.toml").write_text(TANK)
    return tmp_path / "tank.toml"


def from_file(path, more=""):
    return f"grains.bed={{material='glass', file='{path}'{more}}}"


def test_a_pour_that_is_not_active_leaves_its_grains_alone(scree, tank):
    pour = f"grains.p={{material='glass', count=99, rate=100, radius=0.01, {REGION}}}"
    results = scree.run(tank, pour, "grains.p.active=t < 0.0995", "time.end=0.6")
    assert len(results.final("p")) == 10
    load = -results.table("body/tank.csv")["fz"][-50:].mean()
    assert load == pytest.approx(10 * 9.81 * sphere_mass(0.01, 2500), rel=0.02)


def test_a_pour_in_short_pulses_keeps_its_rate(scree, tank):
    pour = f"grains.p={{material='glass', count=99, rate=15, radius=0.01, {REGION}}}"
    results = scree.run(tank, pour, "grains.p.active=sin(20 * pi * t) > 0", "time.end=1")
    assert len(results.final("p")) == 7


@pytest.mark.parametrize("source", ["layout", "file", "saved"])
def test_a_region_keeps_clear_of_given_grains(scree, tank, source):
    first = scree.run(tank, LAYOUT)
    given = {
        "layout": [LAYOUT],
        "file": [from_file(first.folder / "final.csv", ", group='bed'")],
        "saved": [LAYOUT, f"start.from='{first.folder}'"],
    }[source]
    results = scree.run(tank, *given, NEW)
    old, new = (columns(results.final(group), "x y z") for group in ("bed", "new"))
    assert np.linalg.norm(old[:, None] - new, axis=2).min() > 0.02 - 1e-12
    assert scree.run(tank, *given, NEW, ranks=3).state_hash == results.state_hash


def test_lammps_names_and_units_are_read_and_other_columns_are_named(scree, tank, tmp_path):
    (tmp_path / "g.csv").write_text(
        "x_m,y_m,z_m,radius_m,vx_mm_s,vy_mm_s,vz_mm_s,omegax,omegay,omegaz,type,mass,r_s\n"
        "0,0,0.1,0.01,100,200,300,4,5,6,1,7,red\n0,0,0.2,0.01,0,0,0,0,0,0,2,7,red\n"
    )
    results = scree.run(tank, from_file("g.csv", ", group=1"))
    assert columns(results.final("bed"), "vx vy vz wx wy wz").tolist() == [[0.1, 0.2, 0.3, 4, 5, 6]]
    [warning] = results.summary["warnings"]
    assert 'the columns "mass", "r_s" of "g.csv" are not used' in warning


@pytest.mark.parametrize(
    ("name", "text", "setting"),
    [
        ("g.csv", "x;y;z;r\n0;0;1\xa0000;0,01\n", from_file("g.csv")),
        ("m.obj", "v 0 0 0\nv\xa01 0 0\n", "body.tank.shape={type='mesh', file='m.obj'}"),
        ("tank.toml", "# Größe\n" + TANK, "time.end=0"),
    ],
)
def test_a_file_that_is_not_utf8_is_refused_as_such(scree, tank, tmp_path, name, text, setting):
    (tmp_path / name).write_bytes(text.encode("cp1252"))
    assert "is not UTF-8" in the_error(scree.call("check", tank, "--set", setting))


def test_a_column_in_another_encoding_is_named_as_far_as_it_can_be(scree, tank, tmp_path):
    (tmp_path / "g.csv").write_bytes("x,y,z,r,Größe\n0,0,0.1,0.01,3\n".encode("cp1252"))
    [warning] = scree.run(tank, from_file("g.csv")).summary["warnings"]
    assert '"Gr\ufffd' in warning
    assert "is not UTF-8" in warning


def test_a_dump_has_the_shapes_and_loads_as_it_was(scree, tank):
    shape = "shape={type='ellipsoid', radii=[0.002, 0.004, 0.006]}"
    eggs = f"grains.eggs={{material='glass', count=5, {shape}, {REGION}}}"
    first = scree.run(tank, eggs, NEW, "output.lammps_dumps=true")
    dump = first.folder / "frames" / "000000.dump"
    names = dump.read_text().splitlines()[8].split()[2:]
    rows = np.genfromtxt(dump, skip_header=9, names=names)[:5]
    assert np.allclose(columns(rows, "shapex shapey shapez"), [0.004, 0.008, 0.012])
    turns = columns(first.final("eggs"), "qw qx qy qz")
    assert np.allclose(columns(rows, "quatw quati quatj quatk"), turns)

    again = scree.run(tank, from_file(dump, f", group=1, {shape}"))
    assert np.allclose(columns(again.final("bed"), "qw qx qy qz"), turns, rtol=1e-15)
    assert not again.summary["warnings"]
    assert len(scree.run(tank, from_file(dump, ", group=2")).final("bed")) == 100
    assert "no sphere" in the_error(scree.call("check", tank, "--set", from_file(dump)))


def test_a_value_that_a_material_leaves_out_is_the_others(scree, tank):
    sand = "material.sand={density=2600, friction=0.6, restitution=0.4, rolling_friction=0.3}"
    ice = "material.ice={density=900, friction=0.1, restitution=0.2, spinning_friction=0}"
    said = scree.call("check", tank, "--set", sand, "--set", ice).stdout
    law = "pair.{}: friction {}, restitution {}, rolling_friction {}, spinning_friction {}\n"
    assert law.format("glass.glass", 0.5, 0, 0, 0) in said
    assert law.format("glass.sand", 0.5, 0.4, 0.3, 0.3) in said
    assert law.format("sand.ice", 0.1, 0.2, 0.3, 0) in said
    pairs = "pair={glass.glass.rolling_friction=0.2, ice.ice.rolling_friction=0.2}"
    said = scree.call("check", tank, "--set", ice, "--set", pairs).stdout
    assert law.format("glass.glass", 0.5, 0, 0.2, 0.2) in said
    assert law.format("ice.ice", 0.1, 0.2, 0.2, 0) in said


def test_a_hinge_reports_the_load_that_a_motion_bears_too(scree, tank):
    results = scree.run(
        tank,
        "body.tank.shape.position=[0.5, 0, 0]",
        "body.tank.motion={axis=[0, 1, 0], angle='free'}",
        "body.tank.mass=8",
        "body.tank.inertia=[2, 2, 2]",
        "joint.pin={type='revolute', bodies=['ground', 'tank'], at=[0, 0, 0], axis=[0, 1, 0],"
        "motor={position=0}}",
        "body.stone={material='glass', shape={type='sphere', radius=0.02}, mass=3,"
        "position=[0.5, 0.02, 0.02]}",
        "time.end=0.05",
    )
    [last] = columns(results.table("joint/pin.csv")[-1:], "fx fy fz tx ty tz")
    assert last == pytest.approx(9.81 * np.array([0, 0, 11, 0.06, -1.5, 0]), abs=0.02)


def test_a_report_takes_threads(scree, tank):
    results = scree.run(tank, LAYOUT)
    done = scree.call("report", results.folder, "--threads", 1)
    assert done.returncode == 0, done.stderr
    assert "data:image/jpeg" in (results.folder / "report.html").read_text()
