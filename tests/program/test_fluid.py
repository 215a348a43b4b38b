"""Buoyancy and drag, against Stokes, the standard curve, Archimedes, and Richardson and Zaki."""

import numpy as np
import pytest
from harness import columns, sphere_mass, the_error
from plant import FLOOR, G, box, one_grain, run, scene_file
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkUnstructuredGrid
from vtkmodules.vtkIOLegacy import vtkStructuredPointsWriter
from vtkmodules.vtkIOXML import vtkXMLImageDataWriter, vtkXMLUnstructuredGridWriter

RADIUS = 1e-3
SYRUP = "fluid = { density = 1000, viscosity = 1 }\n"
STOKES = 2 / 9 * 1500 * G * RADIUS**2
GRAIN = one_grain("ball", RADIUS, [0.3, 0.2, 0.1])
SPHERE = f'{{ type = "sphere", radius = {RADIUS} }}'
BODY = f'body.ball = {{ material = "glass", shape = {SPHERE}, position = [0.3, 0.2, 0.1] }}\n'
EITHER = pytest.mark.parametrize("ball", [GRAIN, BODY], ids=["grain", "body"])


@EITHER
@pytest.mark.parametrize("effort", ["time.max_step=1", "time.step=1e-2", "solver.iterations=10"])
def test_a_sphere_settles_at_stokess_speed(scree, ball, effort):
    results = run(scree, SYRUP + ball + "time.end = 0.05", effort)
    assert -results.final("ball")["vz"] == pytest.approx(STOKES, rel=0.01)


def test_a_step_that_is_far_too_long_for_the_drag_is_stable(scree):
    results = run(scree, SYRUP + GRAIN + "time = { step = 0.01, end = 0.2 }", "solver.iterations=1")
    assert -results.final("ball")["vz"] == pytest.approx(STOKES, rel=0.01)


@EITHER
@pytest.mark.parametrize(("reynolds", "drag"), [(10, 4.26), (100, 1.087), (1000, 0.471)])
def test_a_sphere_settles_as_the_standard_curve_says(scree, ball, reynolds, drag):
    """The coefficients are those of Clift, Grace and Weber, "Bubbles, Drops, and Particles"."""
    speed = np.sqrt(8 / 3 * 1.5 * G * RADIUS / drag)
    viscosity = f"fluid.viscosity={1000 * speed * 2 * RADIUS / reynolds}"
    results = run(scree, SYRUP + ball + "time.end = 0.3", viscosity)
    assert -results.final("ball")["vz"] == pytest.approx(speed, rel=0.03)


@EITHER
def test_a_light_sphere_floats_as_deep_as_archimedes_says(scree, ball):
    pool = [f"fluid.region={box([0, 0, 0], [1, 1, 0.105])}", "fluid.viscosity=0.02"]
    results = run(scree, SYRUP + ball + "time.end = 1", *pool, "material.glass.density=300")
    draught = (0.105 + RADIUS - results.final("ball")["z"]) / RADIUS
    assert draught**2 * (3 - draught) / 4 == pytest.approx(0.3, rel=1e-3)


def test_a_shaped_grain_weighs_less_by_the_fluid_of_its_own_volume(scree):
    layout = "{ origin = [0, 0, 0.005], spacing = [0, 0, 0], counts = [1, 1, 1] }"
    shape = '{ type = "box", size = [0.04, 0.03, 0.01] }'
    tile = f'grains.tile = {{ material = "glass", layout = {layout}, shape = {shape} }}\n'
    floor = run(scree, SYRUP + FLOOR + tile + "time.end = 0.1").table("body/floor.csv")
    assert -floor["fz"][-1] == pytest.approx(1500 * G * 0.04 * 0.03 * 0.01, rel=1e-3)


def suspension(fraction, height=0.024):
    cell = box([0, 0, 0], [0.024, 0.024, height])
    filling = f"solid_fraction = {fraction}, region = {cell}"
    return f"""
world.periodic = {{ x = [0, 0.024], y = [0, 0.024] }}
grains.bed = {{ material = "glass", radius = {RADIUS}, {filling} }}
"""


@pytest.mark.parametrize("fraction", [0.1, 0.3])
def test_a_suspension_settles_as_richardson_and_zaki_found(scree, fraction):
    text = SYRUP + suspension(fraction) + "time.end = 0.002"
    results = run(scree, text, "world.periodic.z=[0, 0.024]")
    hindered = STOKES * (1 - fraction) ** 4.65
    assert -results.final("bed")["vz"].mean() == pytest.approx(hindered, rel=0.06)


@pytest.mark.parametrize("law", ["friction=0.4", "youngs_modulus=1e7"])
def test_a_bed_under_water_rests_on_its_floor_with_its_buoyant_weight(scree, law):
    text = SYRUP + FLOOR + suspension(0.55, 0.01) + "time.end = 0.4"
    results = run(scree, text, "fluid.viscosity=1e-3", f"material.glass.{law}")
    weight = G * sphere_mass(results.final("bed")["r"], 1500).sum()
    assert -results.table("body/floor.csv")["fz"][-20:].mean() == pytest.approx(weight, rel=0.01)


def test_a_grain_follows_a_flow_of_place_and_time(scree):
    swirl = "fluid.velocity=['-10 * y', '10 * x', '0.1 * t']"
    text = SYRUP + GRAIN + "time.end = 0.1\nworld.gravity = [0, 0, 0]"
    [ball] = run(scree, text, swirl, "fluid.viscosity=2").final("ball")
    expected = (0.3 + 0.2j) * np.exp(1j)
    assert (ball["x"], ball["y"]) == pytest.approx((expected.real, expected.imag), abs=3e-3)
    assert ball["vz"] == pytest.approx(0.01, rel=0.01)


def linear_flow(places):
    return places @ np.array([[0.1, 0.2, 0], [0, -0.3, 0.1], [0.5, 0, 0.2]])


def image(of_cells=False, dtype=np.float64, names=("U",)):
    grid = vtkImageData()
    grid.SetExtent(1, 6, 0, 4, 0, 3)
    grid.SetOrigin(-0.1, 0, -0.2)
    grid.SetSpacing(0.1, 0.1, 0.2)
    counts = np.array([6, 5, 4]) - of_cells
    places = np.indices(counts[::-1]).reshape(3, -1)[::-1].T + 0.5 * of_cells
    data = grid.GetCellData() if of_cells else grid.GetPointData()
    arrays = {"p": places[:, 0]} | dict.fromkeys(
        names, linear_flow(places * [0.1, 0.1, 0.2] + [0, 0, -0.2])
    )
    for name, values in arrays.items():
        array = numpy_to_vtk(np.ascontiguousarray(values, dtype), deep=True)
        array.SetName(name)
        data.AddArray(array)
    return grid


def saved(path, grid, *calls):
    writers = {
        ".vti": vtkXMLImageDataWriter,
        ".vtk": vtkStructuredPointsWriter,
        ".vtu": vtkXMLUnstructuredGridWriter,
    }
    writer = writers[path.suffix]()
    for call in calls:
        getattr(writer, call)()
    writer.SetInputData(grid)
    writer.SetFileName(str(path))
    assert writer.Write()
    return path


RAW, BARE = "EncodeAppendedDataOff", "SetCompressorTypeToNone"


@pytest.mark.parametrize(
    ("name", "calls"),
    [
        ("a.vti", []),
        ("a.vti", [BARE, "SetHeaderTypeToUInt64"]),
        ("a.vti", [RAW]),
        ("a.vti", [RAW, BARE, "SetByteOrderToBigEndian"]),
        ("a.vti", ["SetDataModeToBinary", "SetHeaderTypeToUInt64"]),
        ("a.vti", ["SetDataModeToBinary", BARE]),
        ("a.vti", ["SetDataModeToAscii"]),
        ("a.vtk", []),
        ("a.vtk", ["SetFileTypeToBinary"]),
    ],
)
@pytest.mark.parametrize(("of_cells", "dtype"), [(False, np.float64), (True, np.float32)])
def test_a_flow_is_read_however_vtk_has_saved_it(scree, tmp_path, name, calls, of_cells, dtype):
    file = saved(tmp_path / name, image(of_cells, dtype), *calls)
    text = SYRUP + GRAIN + "time.end = 0.01\nworld.gravity = [0, 0, 0]"
    ball = run(scree, text, f"fluid.velocity='{file}'").final("ball")
    expected = linear_flow(columns(ball, "x y z"))
    assert columns(ball, "vx vy vz") == pytest.approx(expected, abs=1e-4)


def test_a_file_that_is_no_flow_is_refused_with_the_cause(scree, tmp_path):
    whole = saved(tmp_path / "whole.vti", image(), RAW, BARE).read_bytes()
    (tmp_path / "short.vti").write_bytes(whole[:-900])
    (tmp_path / "notes.vti").write_text("velocity = 3")
    scene = scene_file(scree, SYRUP + "time.end = 0")
    for file, cause in {
        saved(tmp_path / "a.vtu", vtkUnstructuredGrid()): "Resample To Image",
        saved(tmp_path / "none.vti", image(names=())): "no array of vectors",
        saved(tmp_path / "two.vtk", image(names=("a", "b"))): '"a", "b" could be the velocity',
        saved(tmp_path / "lz4.vti", image(), "SetCompressorTypeToLZ4"): "save it with ZLib",
        tmp_path / "short.vti": "but its grid needs 360",
        tmp_path / "notes.vti": "no VTK file",
        tmp_path / "missing.vti": "cannot be read",
    }.items():
        error = the_error(scree.call("check", scene, "--set", f"fluid.velocity='{file}'"))
        assert cause in error
        assert file.name in error


def test_a_run_is_not_resumed_with_another_flow(scree, tmp_path):
    flow = f"fluid.velocity='{saved(tmp_path / 'a.vti', image())}'"
    scene, out = scene_file(scree, SYRUP + GRAIN + "time.end = 0.002"), tmp_path / "out"
    scree.run(scene, flow, out=out)
    scree.run(scene, flow, "--resume", "time.end=0.004", out=out)
    saved(tmp_path / "a.vti", image(of_cells=True))
    assert "fluid.checksum" in the_error(scree.attempt(scene, out, flow, "--resume", "time.end=1"))
