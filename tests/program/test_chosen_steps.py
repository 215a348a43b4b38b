"""A run that chooses its steps has one result, however it is stopped, shared or recorded."""

import numpy as np
import pytest
from harness import SCENES, Results

SCENE = """
time.end = 0.03
world.periodic = { x = [0, 0.1], y = [0, 0.1] }
material.glass = { density = 2500, friction = 0.4, restitution = 0.6 }
body.floor = { material = "glass", shape = { type = "plane" } }

[body.ball]
material = "glass"
shape = { type = "sphere", radius = 0.02 }
position = [0.045, 0.05, 0.23]
velocity = [0, 0, -0.5]

[grains.bed]
material = "glass"
radius = 0.01
layout = { origin = [0.01, 0.01, 0.01], spacing = [0.02, 0.02, 0.02], counts = [5, 5, 10] }
"""


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "drop.toml").write_text(SCENE)
    return tmp_path / "drop.toml"


@pytest.mark.parametrize("law", [(), ("material.glass.youngs_modulus=1e8",)], ids=["rigid", "soft"])
def test_one_hash_across_a_resume_on_other_ranks_and_with_other_output(scree, scene, law, tmp_path):
    straight = scree.run(scene, *law)
    assert len(set(straight.table("steps.csv")["step"])) > 2
    assert straight.summary["warnings"] == []

    out = tmp_path / "turns"
    scree.run(scene, *law, "time.end=0.0173", "output.contact_interval=0.0007", out=out, ranks=3)
    resumed = scree.attempt(scene, out, *law, "--resume", ranks=2)
    assert resumed.returncode == 0, resumed.stderr
    assert Results(out).state_hash == straight.state_hash


def test_the_steps_add_up_to_the_time(scree, scene):
    steps = scree.run(scene).table("steps.csv")
    np.testing.assert_allclose(steps["step"].cumsum(), steps["t"], rtol=1e-12)


def test_the_summary_lists_what_was_printed_as_a_warning(scree, scene):
    run = scree.run(scene, "solver.iterations=2", "time.end=0.002")
    [warning] = run.summary["warnings"]
    assert run.stderr == f"scree: warning: {warning}\n"


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("restitution", [0, 0.3])
def test_shapes_of_flush_parts_that_tumble_on_a_table_stay_apart(scree, seed, restitution):
    seeds = [f"grains.{table}.seed={seed}" for table in ("tablets", "twins")]
    plane = "body.table.shape={type='plane'}"
    results = scree.run(
        SCENES / "pieces.toml", plane, *seeds, f"material.wet.restitution={restitution}"
    )
    assert not results.summary["warnings"]
    assert results.summary["worst_overlap"] < 0.03 * 0.005
