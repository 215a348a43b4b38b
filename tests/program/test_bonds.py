"""Bonds are elastic beams, and break at their strength."""

import numpy as np
import pytest
from harness import REPOSITORY, columns, sphere_mass, the_error
from plant import FLOOR, box, run, scene_file

from scree import Scene, Simulation

RADIUS, RATIO, TENSILE, SHEAR, MODULUS = 0.01, 0.5, 1e6, 4e5, 2e9
BEAM = RATIO * RADIUS
AREA, MASS = np.pi * BEAM**2, sphere_mass(RADIUS, 2500)
GLUE = f"""
[bond.glue]
grains = ["beads"]
radius_ratio = {RATIO}
tensile_strength = {TENSILE}
shear_strength = {SHEAR}
youngs_modulus = {MODULUS}
"""
CUBES = f"count = 2, shape = {{ type = 'box', size = [1, 1, 1] }}, region = {box([0] * 3, [9] * 3)}"
SPACE = "world.gravity = [0, 0, 0]\n"


def beads(counts, origin=(RADIUS, 0.05, 0.05), spacing=2 * RADIUS):
    layout = f"{{ origin = {list(origin)}, spacing = {[spacing] * 3}, counts = {list(counts)} }}"
    return f'grains.beads = {{ material = "glass", radius = {RADIUS}, layout = {layout} }}\n'


def ring(drive):
    """Ten beads in an endless chain along x."""
    cell = f"world.periodic = {{ x = [0, 0.2], y = [0, 0.1], z = [0, 0.1] }}\ncell.{drive}\n"
    return cell + beads([10, 1, 1]) + 'time = { end = 2, until = "bond.glue.broken" }\n' + GLUE


@pytest.mark.parametrize("drive", ["strain_rate.xx = -0.01", "stress.xx = '-1e4 * t'"])
def test_a_chain_breaks_at_its_strength_times_its_area(scree, drive):
    results = run(scree, ring(drive))
    cell, bonds = results.table("cell.csv"), results.table("bond/glue.csv")
    pull = -cell["stress_xx"] * 0.1**2
    assert pull.max() == pytest.approx(TENSILE * AREA, rel=0.002)
    assert pull[-2] == pytest.approx(MODULUS * AREA * (cell["lx"][-2] / 0.2 - 1), rel=0.02)
    assert set(bonds["intact"] + bonds["broken"]) == {10}
    assert bonds["broken"][-1] > 0 == bonds["broken"][-2]


def test_a_chain_that_is_pulled_for_thousands_of_steps_breaks_as_well(scree):
    stiff = ["bond.glue.youngs_modulus=2e11", "bond.glue.tensile_strength=1e7"]
    cell = run(scree, ring("strain_rate.xx = -2e-4"), *stiff).table("cell.csv")
    assert -cell["stress_xx"].min() * 0.1**2 == pytest.approx(1e7 * AREA, rel=0.002)
    assert cell["lx"][-1] / 0.2 - 1 == pytest.approx(1e7 / 2e11, rel=0.02)


def solid(more=""):
    region = box([0] * 3, [0.012] * 3)
    return f"""
world.periodic = {{ x = [0, 0.012], y = [0, 0.012], z = [0, 0.012] }}
grains.rock = {{ material = "glass", radius = 0.001, solid_fraction = 0.58, region = {region} }}
bond.glue = {{ grains = ["rock"], tensile_strength = 1e7 {more} }}
time.end = 4e-4
"""


def test_a_solids_stiffness_is_in_proportion_to_that_of_its_bonds(scree):
    """Its bonds range from a hundred times as quick as the longest step to thousands of times."""
    text = solid(", gap = 3e-4") + "cell.strain_rate.zz = -0.02"
    moduli = np.array([2e9, 2e10, 2e11])
    pulls = [
        -run(scree, text, f"bond.glue.youngs_modulus={modulus}").table("cell.csv")["stress_zz"][-1]
        for modulus in moduli
    ]
    assert pulls / moduli == pytest.approx(pulls[0] / moduli[0], rel=0.02)


def test_a_later_run_keeps_bonds_that_are_wider_than_its_own_gap(scree):
    first = run(scree, SPACE + solid(", gap = 8e-4"), "time.end=1e-5")
    later = run(scree, SPACE + solid(), "time.end=1e-5", f"start.from={first.folder}")
    assert later.table("bond/glue.csv")["intact"][-1] == first.table("bond/glue.csv")["intact"][-1]


def test_too_few_sweeps_for_the_bonds_get_a_warning(scree):
    given = ["time.step=1e-3", "solver.iterations=20", "time.end=0.01"]
    assert "too long for the bonds" in run(scree, ring("strain_rate.xx = -0.01"), *given).stderr
    assert run(scree, ring("strain_rate.xx = -0.01")).stderr == ""


def loaded_chain(scree, forces, seconds=0.02):
    """The forces are on each bead in turn. They rise so slowly that nothing swings."""
    text = SPACE + beads([len(forces), 1, 1]) + "time.end = 1\n" + GLUE
    simulation = Simulation(Scene.load(scene_file(scree, text)), threads=1)
    while simulation.time < 1.2 * seconds:
        share = np.sin(np.pi / 2 * min(simulation.time / seconds, 1)) ** 2
        simulation.set_grain_forces(range(len(forces)), share * np.array(forces))
        simulation.step()
    return simulation


@pytest.mark.parametrize(("load", "holds"), [(0.98, True), (1.02, False)])
def test_a_chain_holds_a_pull_just_below_that(scree, load, holds):
    pull = np.array([load * TENSILE * AREA, 0, 0])
    assert (loaded_chain(scree, [-pull, *[0 * pull] * 3, pull]).bond("glue").broken == 0) == holds


@pytest.mark.parametrize(("load", "holds"), [(0.98, True), (1.02, False)])
def test_a_beam_on_two_supports_bends_and_breaks_as_beam_theory_says(scree, load, holds):
    """Its middle bond has no shear, and the moment of one force over two spacings."""
    force = np.array([0, 0, load * TENSILE * AREA * BEAM / 4 / (4 * RADIUS)])
    simulation = loaded_chain(scree, [force, 0 * force, -force, -force, 0 * force, force], 0.05)
    assert (simulation.bond("glue").broken == 0) == holds
    if not holds:
        return
    arm, span, height = 4 * RADIUS, 10 * RADIUS, simulation.grains().position[:, 2]
    bending = force[2] * arm**2 * (3 * span - 4 * arm) / (6 * MODULUS * AREA * BEAM**2 / 4)
    shearing = force[2] * arm / (0.9 * 0.4 * MODULUS * AREA)
    assert height[0] - height[2] == pytest.approx(bending + shearing, rel=0.02)


@pytest.mark.parametrize(("load", "holds"), [(0.98, True), (1.02, False)])
def test_a_bond_is_sheared_off_at_its_own_strength(scree, load, holds):
    """Bending cannot break these first."""
    force = np.array([0, 0, load * 1e4 * AREA])
    text = SPACE + beads([3, 1, 1]) + "time.end = 1\n" + GLUE
    scene = Scene.load(scene_file(scree, text))
    scene["bond.glue.shear_strength"] = 1e4
    simulation = Simulation(scene, threads=1)
    while simulation.time < 0.06:
        share = min(simulation.time / 0.05, 1)
        simulation.set_grain_forces([0, 1, 2], share * np.array([force, -2 * force, force]))
        simulation.step()
    assert (simulation.bond("glue").broken == 0) == holds


def grain_file(path, positions, velocities, spin):
    rows = np.column_stack([positions, velocities, np.tile([*spin, RADIUS], (len(positions), 1))])
    np.savetxt(path, rows, delimiter=",", header="x,y,z,vx,vy,vz,wx,wy,wz,r", comments="")
    return f"grains.beads = {{ material = 'glass', file = '{path}' }}\n"


def test_a_spinning_lump_keeps_its_shape_its_momentum_and_its_energy(scree, tmp_path):
    start = 2.05 * RADIUS * (np.array(list(np.ndindex(3, 3, 3))) - 1)
    spin = np.array([10.0, 20, 30])
    text = SPACE + grain_file(tmp_path / "lump.csv", start, np.cross(spin, start), spin)
    results = run(scree, text + "time.end = 1\n" + GLUE, "bond.glue.gap=0.001")
    lump = results.final("beads")
    end, velocity, spins = (columns(lump, names) for names in ("x y z", "vx vy vz", "wx wy wz"))
    momentum = np.cross(end, velocity).sum(axis=0) + 0.4 * RADIUS**2 * spins.sum(axis=0)
    inertia = 2 / 3 * np.sum(start**2) + 27 * 0.4 * RADIUS**2
    assert results.table("bond/glue.csv")[-1].tolist()[1:] == (54, 0)
    energy = results.table("steps.csv")["kinetic_energy"][-1]
    assert momentum == pytest.approx(inertia * spin, rel=1e-3)
    assert energy == pytest.approx(MASS * inertia * (spin @ spin) / 2, rel=0.01)
    assert end @ end.T == pytest.approx(start @ start.T, abs=2e-3 * np.max(start @ start.T))


@pytest.mark.parametrize(("energy", "holds"), [(0.8, True), (1.7, False)])
def test_a_blow_breaks_a_bond_if_it_has_the_energy(scree, tmp_path, energy, holds):
    """That of the spring at its strength. Damping takes up to a quarter of it on the way."""
    stored = TENSILE**2 * AREA * 2 * RADIUS / (2 * MODULUS)
    speed = np.sqrt(energy * stored / MASS)
    ends = np.array([[-1.0, 0, 0], [1, 0, 0]])
    text = SPACE + grain_file(tmp_path / "pair.csv", RADIUS * ends, speed * ends, [0, 0, 0])
    results = run(scree, text + "time.end = 0.01\n" + GLUE)
    assert results.table("bond/glue.csv")["intact"][-1] == holds


@pytest.mark.parametrize("materials", [[], ["material.glass.youngs_modulus=2e9"]])
def test_a_lump_lands_whole_from_a_low_fall_and_in_pieces_from_a_high_one(scree, materials):
    def broken_at(speed, *more):
        text = FLOOR + beads([3, 3, 3], [0, 0, 0.012]) + f"time.end = {0.004 / speed}\n" + GLUE
        results = run(scree, text, f"grains.beads.velocity=[0.3, 0, -{speed}]", *materials, *more)
        return results.table("bond/glue.csv")["broken"][-1]

    assert broken_at(0.001, "time.end=0.002", "grains.beads.velocity=[0, 0, 0]") == 0
    assert broken_at(5) > 5


def test_only_grains_that_touch_and_are_named_are_cemented(scree):
    others = beads([3, 1, 1], [RADIUS, 0.05, 0.07]).replace("beads", "others")
    across = "[bond.across]\ngrains = ['beads', 'others']\ntensile_strength = 1e6\n"
    results = run(scree, SPACE + beads([4, 1, 1]) + others + "time.end = 1e-3\n" + GLUE + across)
    assert results.table("bond/glue.csv")["intact"][-1] == 3
    assert results.table("bond/across.csv")["intact"][-1] == 2 + 3
    apart = run(scree, SPACE + beads([4, 1, 1], spacing=0.0202) + "time.end = 1e-3\n" + GLUE)
    assert "bond.glue has no bonds" in apart.stderr


def test_a_sink_takes_bonds_away_with_their_grains(scree):
    sink = f"sink.out.region = {box([-1, -1, -1], [1, 1, 0])}\n"
    results = run(scree, beads([1, 1, 4]) + sink + "time.end = 0.13\n" + GLUE)
    assert results.table("bond/glue.csv")[-1].tolist()[1:] == (1, 0)


def test_a_later_run_keeps_the_bonds_of_a_table_and_does_not_make_them_anew(scree):
    stretched = run(scree, ring("strain_rate.xx = -0.01"), "time.end=0.02")
    held = run(scree, ring("strain_rate.xx = 0"), f"start.from={stretched.folder}", "time.end=0.01")
    pull = stretched.table("cell.csv")["stress_xx"][-1]
    assert held.table("cell.csv")["stress_xx"] == pytest.approx(pull, rel=0.01)
    assert pull < -3000

    torn = run(scree, ring("strain_rate.xx = -0.01"))
    later = [f"start.from={torn.folder}", "time.end=0.001"]
    left = run(scree, ring("strain_rate.xx = 0"), *later).table("bond/glue.csv")["intact"][0]
    assert left == torn.table("bond/glue.csv")["intact"][-1] < 10
    anew = run(scree, ring("strain_rate.xx = 0").replace("glue", "new"), *later)
    assert anew.table("bond/new.csv")["intact"][0] == 10


def test_a_rock_carries_a_rising_load_until_it_is_crushed(scree):
    small = [
        "parameters.grain=0.0025",
        "grains.core.solid_fraction=0.55",
        "parameters.speed=0.2",
        "time.end=0.015",
    ]
    rock = scree.run(
        REPOSITORY / "configs" / "crushed-rock.toml", *small, "output.frame_interval=0"
    )
    load, bonds = rock.table("body/lid.csv")["fz"], rock.table("bond/cement.csv")
    peak = load.argmax()
    assert 5e6 < load[peak] / (np.pi * 0.02**2) < 2e7
    assert bonds["broken"][peak] < 0.2 * bonds["intact"][0] < bonds["broken"][-1]
    assert load[-20:].mean() < 0.2 * load[peak]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("bond.glue.grains=['bead']", 'did you mean "beads"'),
        ("bond.glue.grains=[]", "at least one"),
        ("bond.glue.tensile_strength=0", "bond.glue.tensile_strength must be"),
        ("bond.glue.tensile_strength=1e9", "would stretch a bond by more than 5%"),
        (f"grains.beads={{ material = 'glass', {CUBES} }}", "only spheres can be bonded"),
        ("grains.beads.active='t > 1'", "must then always be active"),
        ("bond.glue.gap=0.25", "more than the largest grain's diameter"),
        ("world.periodic.x=[0, 0.04025]", "more than twice its longest bond"),
        ("solver.warm_start=false", "needs a scene without bonds"),
    ],
)
def test_a_bond_that_makes_no_sense_is_refused(scree, setting, message):
    file = scene_file(scree, beads([2, 1, 1]) + "time.end = 1\n" + GLUE)
    assert message in the_error(scree.call("check", file, "--set", setting))
