"""A periodic cell deforms at a strain rate or under a stress, with Lees and Edwards's shear."""

import csv
import itertools

import numpy as np
import pytest
from harness import REPOSITORY, columns, read_table, the_error, the_failure
from plant import FLOOR, box, one_grain, run, scene_file

from scree import InputError, Results, Scene, Simulation

LABORATORY = REPOSITORY / "cluster" / "scenes" / "laboratory.toml"
TRIAXIAL = REPOSITORY / "configs" / "triaxial.toml"
SHEAR = REPOSITORY / "configs" / "experiments" / "simple-shear.toml"
ALL_SIDES = "cell.stress = { xx = 1e4, yy = 1e4, zz = 1e4 }\n"


def cube(side):
    return f"world.periodic = {{ x = [0, {side}], y = [0, {side}], z = [0, {side}] }}\n"


def sample(side, solid_fraction, more="radius = 0.001"):
    region = box([0, 0, 0], [side] * 3)
    keys = f'material = "glass", solid_fraction = {solid_fraction}, region = {region}, {more}'
    return cube(side) + f"grains.sand = {{ {keys} }}\n"


def lattice(side=0.008):
    """Spheres that touch, in a simple cubic lattice."""
    layout = "{ origin = [1e-3, 1e-3, 1e-3], spacing = [2e-3, 2e-3, 2e-3], counts = [4, 4, 4] }"
    return (
        cube(side) + f'grains.sand = {{ material = "glass", radius = 1e-3, layout = {layout} }}\n'
    )


def stresses(cell):
    return columns(cell, "stress_xx stress_yy stress_zz")


def test_lengths_follow_the_integral_of_their_rates(scree):
    rates = 'cell.strain_rate = { xx = 0.5, yy = "-t", zz = "t < 0.25 ? 1 : -1" }\n'
    text = cube(1) + rates + one_grain("lone", 0.01, [0.25, 0.25, 0.5]) + "time.end = 1"
    results = run(scree, text)
    lengths = np.exp([-0.5, 0.5, 0.5])
    assert columns(results.table("cell.csv"), "lx ly lz")[-1] == pytest.approx(lengths, rel=1e-9)
    carried = 0.5 + lengths * [-0.25, -0.25, 0]
    assert columns(results.final("lone"), "x y z")[0] == pytest.approx(carried, rel=1e-9)


def test_a_free_grain_flies_straight_through_the_sliding_images(scree):
    """It leaves the top at t = 0.5, for a copy of the cell that moves at the rate × its height."""
    grain = one_grain("lone", 0.01, [0.5, 0.5, 0.5], ", velocity = [0, 0, 1]")
    [end] = run(scree, cube(1) + grain + "cell.strain_rate.xz = 0.3\ntime.end = 1.2").final("lone")
    assert [end[k] for k in ("x", "z", "vx", "vz")] == pytest.approx(
        [0.5 - 0.3 * 1.2, 0.7, -0.3, 1], abs=2e-3
    )


def test_a_lattice_carries_the_stresses_that_it_is_given(scree):
    text = lattice() + 'cell.stress = { xx = 1e3, yy = 5e4, zz = "1e6 * t" }\ntime.end = 0.01\n'
    results = run(scree, text + f"probe.all.region = {box([0, 0, 0], [0.008] * 3)}")
    cell = results.table("cell.csv")[-1:]
    assert stresses(cell)[0] == pytest.approx([1e3, 5e4, 1e4], rel=0.005)
    assert stresses(results.table("probe/all.csv"))[-1] == pytest.approx(
        stresses(cell)[0], rel=1e-3
    )
    assert cell["solid_fraction"] == pytest.approx(np.pi / 6, rel=1e-3)
    assert cell["coordination_number"] == 6


@pytest.mark.parametrize("drive", ["stress.zz = 1e5", 'strain_rate.zz = "t < 0.01 ? 0.45 : 0"'])
def test_an_elastic_lattice_shortens_by_hertzs_law(scree, drive):
    elastic = ["material.glass.youngs_modulus=1e9", "material.glass.poissons_ratio=0"]
    results = run(scree, lattice() + f"cell.{drive}\ntime.end = 0.02", *elastic)
    cell = results.table("cell.csv")[-1]
    force = 4 / 3 * 0.5e9 * np.sqrt(0.5e-3) * (0.002 - cell["lz"] / 4) ** 1.5
    assert cell["stress_zz"] == pytest.approx(force / 0.002**2, rel=0.01)
    assert cell["stress_zz"] > 9e4


def test_frictionless_spheres_reach_the_random_close_packing(scree):
    text = sample(0.026, 0.3) + ALL_SIDES + "time.end = 0.3\noutput.series_interval = 0.01"
    cell = run(scree, text, "material.glass.friction=0").table("cell.csv")
    assert cell["solid_fraction"][-1] == pytest.approx(0.639, abs=0.005)
    assert stresses(cell)[-1] == pytest.approx(1e4, rel=0.01)
    # It closes in at an inertial number of 0.003.
    assert np.log(0.026 / cell["lx"][4]) / cell["t"][4] == pytest.approx(3, rel=0.01)


def test_a_gas_holds_its_stress_on_average_and_gains_no_energy(scree, tmp_path):
    random = np.random.default_rng(1)
    places = 0.003 * (np.array(list(np.ndindex(6, 6, 6))) + 0.5)
    rows = np.column_stack([places, random.normal(0, 0.2, places.shape), np.full(216, 0.001)])
    np.savetxt(tmp_path / "gas.csv", rows, delimiter=",", header="x,y,z,vx,vy,vz,r", comments="")
    gas = f"grains.gas = {{ material = 'glass', file = '{tmp_path}/gas.csv' }}\ntime.end = 0.5\n"
    elastic = ["material.glass.restitution=1", "material.glass.friction=0"]
    results = run(scree, cube(0.018) + gas + ALL_SIDES.replace("1e4", "30"), *elastic)
    cell, steps = results.table("cell.csv"), results.table("steps.csv")
    late = cell["t"] > 0.1
    assert np.average(
        stresses(cell)[late].mean(axis=1), weights=steps["step"][late]
    ) == pytest.approx(30, rel=0.02)
    enthalpy = steps["kinetic_energy"] + 30 * cell["lx"] * cell["ly"] * cell["lz"]
    assert enthalpy[late].mean() == pytest.approx(enthalpy[0], rel=0.02)


def test_a_cell_that_is_unloaded_stays_as_it_is(scree):
    sides = ALL_SIDES.replace("1e4", "'t < 0.05 ? 1e4 : 0'")
    probe = f"probe.all.region = {box([0, 0, 0], [0.016] * 3)}\n"
    results = run(scree, sample(0.016, 0.5) + sides + probe + "time.end = 0.3")
    cell = results.table("cell.csv")
    assert cell["solid_fraction"][-1] == pytest.approx(cell["solid_fraction"].max(), abs=0.003)
    assert results.table("probe/all.csv")["grains"] == pytest.approx(results.summary["bodies"])


def test_ellipsoids_carry_the_stress_too(scree):
    shape = 'shape = { type = "ellipsoid", radii = [0.0014, 0.001, 0.001] }'
    text = sample(0.012, 0.25, shape) + ALL_SIDES + "cell.max_strain_rate = 20\ntime.end = 0.04"
    results = run(scree, text)
    assert stresses(results.table("cell.csv"))[-1] == pytest.approx(1e4, rel=0.01)
    assert results.summary["max_overlap"] < 1e-5


@pytest.mark.parametrize(("packing", "is_dense"), [(0.63, True), (0.55, False)])
def test_a_triaxial_test_holds_its_sides_and_only_a_dense_sample_peaks(scree, packing, is_dense):
    small = ["parameters.side=0.016", f"parameters.packing={packing}", "parameters.rate=5"]
    cell = scree.run(TRIAXIAL, *small, "output.frame_interval=0").table("cell.csv")
    strain = 5 * cell["t"]
    sides, ratio = stresses(cell)[strain > 0.03, :2], cell["stress_zz"] / 1e5
    assert sides.mean(axis=0) == pytest.approx(1e5, rel=0.001)
    assert np.quantile(abs(sides / 1e5 - 1), 0.95) < 0.01
    peak = ratio[(strain > 0.04) & (strain < 0.1)].mean()
    assert (peak > 1.05 * ratio[strain > 0.22].mean()) == is_dense
    loosening = cell["solid_fraction"][strain > 0.03][0] - cell["solid_fraction"][-1]
    assert (loosening > 0.015) == is_dense


def test_steady_shear_has_the_stress_ratio_and_the_packing_that_lammps_finds(scree):
    """Its figures are those of bench/validation/shear.py."""
    dumps = "output.frame_interval=0.001", "output.lammps_dumps=true"
    results = scree.run(SHEAR, "parameters.inertial_number=0.1", "time.end=0.025", *dumps)
    cell = results.table("cell.csv")
    steady = cell[cell["t"] > 0.01]
    assert steady["stress_zz"].mean() == pytest.approx(1e4, rel=0.005)
    assert -steady["stress_xz"].mean() / 1e4 == pytest.approx(0.435, rel=0.05)
    assert steady["solid_fraction"].mean() == pytest.approx(0.574, rel=0.01)
    # The profile of one instant scatters by 6%.
    frames = sorted(results.folder.glob("frames/*.dump"))[10:]
    z, vx = np.vstack([np.loadtxt(file, skiprows=9, usecols=(4, 6)) for file in frames]).T
    assert np.polyfit(z, vx, 1)[0] == pytest.approx(100, rel=0.1)


def nearest_gaps(simulation):
    """Between all pairs of spheres, by brute force over the images."""
    grains, edges = simulation.grains(), simulation.cell().edges
    a, b = np.triu_indices(len(grains.radius), 1)
    shifts = np.array(list(itertools.product((-2, -1, 0, 1, 2), repeat=3))) @ edges.T
    offsets = (grains.position[a] - grains.position[b])[:, None] + shifts
    gaps = np.linalg.norm(offsets, axis=2).min(axis=1) - grains.radius[a] - grains.radius[b]
    return dict(
        zip(zip(grains.id[a].tolist(), grains.id[b].tolist(), strict=True), gaps, strict=True)
    )


def test_no_contact_is_missed_while_the_cell_is_sheared_every_way(scree):
    rates = "cell.strain_rate = { xy = 70, xz = -100, yz = 45, xx = 5 }\ncell.stress.zz = 1e4\n"
    file = scene_file(scree, sample(0.009, 0.5, "radius = [8e-4, 1.2e-3]") + rates + "time.end = 1")
    simulation = Simulation(Scene.load(file), threads=1)
    while simulation.time < 0.03:
        simulation.step(37)
        gaps, contacts = nearest_gaps(simulation), simulation.contacts()
        assert min(gaps.values()) > -2e-5
        found = set(zip(contacts.a.tolist(), contacts.b.tolist(), strict=True))
        assert {pair for pair, gap in gaps.items() if gap < -1e-12} <= found


def test_it_has_the_same_files_on_any_ranks_and_across_a_restart(scree, tmp_path):
    small = "parameters.side=0.2"
    expected = scree.run(LABORATORY, small)
    assert min(expected.table("bond/cement.csv")[-1]) > 0
    assert scree.run(LABORATORY, small, ranks=4).outcome() == expected.outcome()
    assert scree.run(LABORATORY, small, threads=2).outcome() == expected.outcome()
    assert scree.run(LABORATORY, small, device="gpu-schedule").outcome() == expected.outcome()
    scree.run(LABORATORY, small, "time.end=0.005", out=tmp_path)
    resumed = scree.run(LABORATORY, small, "--resume", out=tmp_path, ranks=3)
    assert resumed.outcome() == expected.outcome()


def test_a_later_run_takes_over_the_shape_and_the_stress(scree):
    text = sample(0.012, 0.5) + "time.end = 0.04\n"
    first = run(scree, text + ALL_SIDES + "cell.strain_rate.xz = 't < 0.01 ? 10 : 0'")
    later = text + f"start.from = '{first.folder}'\n"
    before, after = first.table("cell.csv")[-1], run(scree, later + ALL_SIDES).table("cell.csv")
    assert after["lx"] == pytest.approx(before["lx"], rel=2e-3)
    assert stresses(after)[0] == pytest.approx(1e4, rel=0.02)
    refused = scree.attempt(scene_file(scree, later), scree.scratch / "no-cell")
    assert "Add a [cell] table" in the_error(refused)


def test_formulas_read_it(scree):
    squeeze = 'cell.strain_rate.zz = 1\ntime = { end = 9, until = "cell.solid_fraction > 0.3" }'
    cell = run(scree, sample(0.012, 0.2) + squeeze).table("cell.csv")
    assert cell["solid_fraction"][-2] <= 0.3 < cell["solid_fraction"][-1]


def test_python_the_dumps_and_the_results_tell_the_same(tmp_path):
    scene = Scene.load(LABORATORY)
    scene["parameters.side"] = 0.2
    simulation = Simulation(scene, tmp_path, threads=1)
    simulation.run()
    cell, results = simulation.cell(), Results(tmp_path)
    assert cell.stress[0, 2] == cell.stress[2, 0] == results.cell()["stress_xz"][-1] != 0
    assert cell.velocity_gradient[0, 2] == 30
    assert simulation.bond("cement").broken == results.bond("cement")["broken"][-1] > 0
    box_lines = sorted((tmp_path / "frames").glob("*.dump"))[-1].read_text().splitlines()[4:8]
    assert box_lines[0] == "ITEM: BOX BOUNDS xy xz yz pp pp pp"
    assert np.loadtxt(box_lines[1:])[:, 2] == pytest.approx(cell.edges[np.triu_indices(3, 1)])
    with pytest.raises(InputError, match=r"no \[cell\]"):
        Simulation(Scene.example("tank")).cell()


def test_the_report_and_a_sweep_read_the_cell_and_the_bonds(scree, browser, tmp_path):
    small = ["--set=parameters.side=0.2", "--set=time.end=0.004", "--vary=cell.stress.zz=2e4,3e4"]
    measures = ["--measure=last.cell.lz", "--measure=last.bond.cement.intact"]
    done = scree.call("sweep", LABORATORY, "--out", tmp_path, *small, *measures)
    assert done.returncode == 0, done.stderr
    folder = sorted(tmp_path.glob("case-*"))[0]
    cell, bonds = read_table(folder / "cell.csv"), read_table(folder / "bond" / "cement.csv")
    first = next(csv.DictReader((tmp_path / "sweep.csv").open()))
    assert float(first["last.cell.lz"]) == pytest.approx(cell["lz"][-1])
    assert float(first["last.bond.cement.intact"]) == bonds["intact"][-1]
    assert scree.call("report", folder).returncode == 0
    with browser.report_of(folder) as page:
        assert page.lines("periodic-cell", "Lengths")["lz"][-1][1] == pytest.approx(cell["lz"][-1])
        assert page.lines("bonds", "Bonds broken")["Bonds broken"][-1][1] == bonds["broken"][-1]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (lattice() + "cell.strain_rate.zz = 1", "the cell has jammed"),
        (sample(0.012, 0.01) + "cell.strain_rate.yy = 10", "has shrunk to 0.004"),
        (
            sample(0.012, 0.01)
            + "cell.strain_rate.xz = 1e5\ntime.step = 1e-3\nsolver.iterations = 9",
            "would deform by more than 10%",
        ),
    ],
)
def test_a_deformation_that_cannot_be_ends_the_run(scree, tmp_path, more, message):
    done = scree.attempt(scene_file(scree, more + "\ntime.end = 1"), tmp_path)
    assert message in the_failure(done)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("cell.stress.xz = 1", "cell.stress.xz cannot be held"),
        ("cell.stress.xx = 1e30", "cell.stress.xx must be"),
        ("cell.strain_rate.zx = 1", 'unknown key "zx"'),
        ("cell = { stress.xx = 1, strain_rate.xx = 1 }", "cannot go with cell.strain_rate.xx"),
        ("cell.max_strain_rate = 1", "no effect without a stress"),
        ("cell = {}\nworld.gravity = [0, 0, -1]", "must be zero with a [cell]"),
        ("cell = {}\n" + FLOOR, "cannot go with body.floor"),
        ("cell = {}\nsolver.method = 'pgs'", "needs a scene without a [cell]"),
        ("cell.stress.xx = 'cell.lw'", 'unknown column "lw"'),
        ("time.until = 'cell.lx < 1'", "needs a [cell] table"),
    ],
)
def test_a_cell_that_makes_no_sense_is_refused(scree, more, message):
    done = scree.call("check", scene_file(scree, lattice() + "time.end = 1\n" + more))
    assert message in the_error(done)
