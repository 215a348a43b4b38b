"""Belts, meters, maps and a force on each grain, from Python."""

import sys

import numpy as np
import pytest
from harness import REPOSITORY, SCENES, WITH_PACKAGE, execute, sphere_mass

from scree import InputError, Results, Scene, Simulation

PLANT = REPOSITORY / "cluster" / "scenes" / "plant.toml"


def small_plant():
    scene = Scene.load(PLANT)
    scene["parameters.side"] = 0.2
    return scene


def test_a_simulation_and_its_results_tell_the_same(tmp_path):
    simulation = Simulation(small_plant(), tmp_path, threads=1)
    simulation.run()
    results = Results(tmp_path)
    assert simulation.meter("gate").mass == results.meter("gate")["mass"][-1] > 0
    assert (
        simulation.by_table("probe.bed")["stream"].mass
        == results.probe("bed")["mass_stream"][-1]
        > 0
    )
    worn = simulation.body("belt").wear_volume
    assert worn == results.body("belt")["wear_volume"][-1] > 0
    wall = results.wall("belt")[-1]
    a, b, c = np.moveaxis(wall.points[wall["triangles"]], 1, 0)
    assert np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2 @ wall["wear"] == pytest.approx(worn)


def test_a_field_has_the_grains_volume_in_the_right_cells():
    simulation = Simulation(small_plant(), threads=1)
    field = simulation.field([0, 0, 0], [0.2, 0.2, 0.12], [2, 1, 3])
    assert field.velocity.shape == (2, 1, 3, 3)
    assert field.solid_fraction[:, 0, 0].mean() == pytest.approx(0.4, abs=2e-3)
    assert not field.solid_fraction[:, :, 1:].any()
    with pytest.raises(InputError, match="period"):
        simulation.field([0, 0, 0], [1, 1, 1], [1, 1, 1])
    with pytest.raises(InputError, match="three whole numbers"):
        simulation.field([0, 0, 0], [0.1, 0.1, 0.1], [1, 1])


def test_a_force_on_a_grain_acts_until_it_is_replaced():
    scene = Scene(step=1e-3, end=1)
    scene["world.gravity"] = (0, 0, 0)
    scene.add_material("glass", density=2500, friction=0.4)
    layout = {"origin": [0, 0, 0], "spacing": [1, 0, 0], "counts": [3, 1, 1]}
    scene.add_grains("row", material="glass", radius=0.01, layout=layout)
    simulation = Simulation(scene, threads=1)
    mass = sphere_mass(0.01, 2500)
    simulation.set_grain_forces([2, 0, 77], mass * np.array([[0, 1, 0], [0, 0, 2], [5, 5, 5]]))
    simulation.step(100)
    simulation.set_grain_forces([], [])
    simulation.step(100)
    assert simulation.grains().velocity == pytest.approx(
        np.array([[0, 0, 0.2], [0, 0, 0], [0, 0.1, 0]])
    )
    for ids, forces in (([1, 1], np.ones((2, 3))), ([1], [[np.nan, 0, 0]]), ([1], [1, 2, 3])):
        with pytest.raises(InputError, match="the grains' forces"):
            simulation.set_grain_forces(ids, forces)


def test_forces_wake_a_bed_and_lift_it_off_its_floor(sleeping):
    scene = Scene.load(SCENES / "sleeping.toml")
    scene["time.end"], scene["grains.bed.seed"] = 2, sleeping[1]
    simulation = Simulation(scene, threads=1)
    while simulation.time < 1.6:
        simulation.step()
    assert simulation.last_step.iterations == 0
    grains = simulation.grains()
    simulation.set_grain_forces(grains.id, np.outer(sphere_mass(grains.radius, 2500), [0, 0, 12]))
    simulation.step(20)
    assert simulation.grains().velocity[:, 2].mean() > 0.05


def test_a_belt_is_steered():
    scene = Scene(step=1e-3, end=0.3)
    scene.add_material("glass", density=2500, friction=0.4)
    scene.add_body("belt", material="glass", shape={"type": "plane"})
    box = {"type": "box", "size": [0.1, 0.1, 0.02]}
    scene.add_body("parcel", material="glass", shape=box, position=[0, 0, 0.01])
    simulation = Simulation(scene, threads=1)
    simulation.set_surface_velocity("belt", [0, 0.5, 0])
    simulation.run()
    assert simulation.body("parcel").velocity == pytest.approx([0, 0.5, 0], abs=1e-4)


COUPLED = f"""
import scree
scene = scree.Scene.load({str(PLANT)!r})
scene["parameters.side"] = 0.2
simulation = scree.Simulation(scene, threads=1)
for _ in range(20):
    own = simulation.grains(own=True)
    simulation.set_grain_forces(own.id, 0.01 * own.position[:, ::-1], own=True)
    simulation.step()
state = simulation.state_hash()
if simulation.rank == 0:
    print(state)
"""


def test_ranks_that_each_give_their_own_forces_have_the_bits_of_one():
    alone, shared = (
        execute([*launcher, sys.executable, "-c", COUPLED], WITH_PACKAGE)
        for launcher in ([], ["mpirun", "-n", 3])
    )
    assert (alone.returncode, shared.returncode) == (0, 0), alone.stderr + shared.stderr
    assert alone.stdout == shared.stdout != ""
