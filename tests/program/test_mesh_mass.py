"""A free mesh has the mass of its matter. With `pytest -s` they print their errors."""

import itertools

import numpy as np
import pytest
from mesh_scenes import DENSITY, assert_mass, body, mass_as_run, mesh, scene
from meshes import box


def mass_of_blocks(*blocks):
    """Of boxes (low, high, sign), in closed form."""
    low, high, sign = (np.array(each, float) for each in zip(*blocks, strict=True))
    masses, middles = DENSITY * sign * (high - low).prod(axis=1), (low + high) / 2
    centre = masses @ middles / masses.sum()
    second = np.diag(masses @ (high - low) ** 2 / 12)
    second += np.einsum("b,bx,by->xy", masses, middles - centre, middles - centre)
    return masses.sum(), centre, np.trace(second) * np.eye(3) - second


A = ([0, 0, 0], [0.4, 0.3, 0.2])
WITHIN = ([0.05, 0.1, 0.05], [0.2, 0.25, 0.15])
APART = ([0.5, 0, 0], [0.6, 0.1, 0.3])
ABUTTING = ([0.4, 0, 0], [0.5, 0.3, 0.2])
AT_AN_EDGE = ([0.4, 0.3, 0], [0.5, 0.5, 0.2])
THROUGH = ([0.1, 0.1, -0.1], [0.2, 0.2, 0.4])


def flipped_at_random(triangles):
    flips = np.random.default_rng(1).random(len(triangles)) < 0.5
    return np.where(flips[:, None, None], triangles[:, ::-1], triangles)


def with_cracks(triangles):
    return triangles + np.random.default_rng(2).uniform(-1e-7, 1e-7, triangles.shape)


def with_t_junction(triangles, sliver):
    a, b, c = triangles[0]
    middle = (a + b) / 2
    parts = [[a, middle, c], [middle, b, c], *([[a, b, middle]] if sliver else [])]
    return np.vstack([triangles[1:], parts])


AS_CAD_SAVES = {
    "clean": (box(*A), []),
    "inside out": (box(*A)[:, ::-1], []),
    "wound at random": (flipped_at_random(box(*A)), []),
    "cracks": (with_cracks(box(*A)), []),
    "T-junction": (with_t_junction(box(*A), False), []),
    "sliver": (with_t_junction(box(*A), True), []),
    "a triangle twice": (np.vstack([box(*A), box(*A)[:1]]), []),
    "two-sided": (np.vstack([box(*A), box(*A)[:, ::-1]]), []),
    "cavity": (np.vstack([box(*A), box(*WITHIN)[:, ::-1]]), [(*WITHIN, -1)]),
    "cavity at random": (flipped_at_random(np.vstack([box(*WITHIN), box(*A)])), [(*WITHIN, -1)]),
    "one shell inside out": (np.vstack([box(*A), box(*APART)[:, ::-1]]), [(*APART, 1)]),
    "a shared face": (np.vstack([box(*A), box(*ABUTTING)]), [(*ABUTTING, 1)]),
    "a face cut two ways": (
        np.vstack([box(*A), box(ABUTTING[0], ABUTTING[1]) * [1, -1, 1] + [0, 0.3, 0]]),
        [(*ABUTTING, 1)],
    ),
    "a shared edge": (np.vstack([box(*A), box(*AT_AN_EDGE)]), [(*AT_AN_EDGE, 1)]),
    "shells that overlap": (
        np.vstack([box(*A), box(*THROUGH)]),
        [(*THROUGH, 1), ([0.1, 0.1, 0], [0.2, 0.2, 0.2], -1)],
    ),
}


@pytest.mark.parametrize("case", AS_CAD_SAVES)
def test_a_mesh_has_the_mass_of_its_matter_however_it_was_saved(scree, tmp_path, case):
    triangles, more = AS_CAD_SAVES[case]
    results = scree.run(scene(tmp_path, 0, body("it", mesh(tmp_path, "it", triangles))))
    tolerance = 1e-3 if case == "shells that overlap" else 1e-5
    assert_mass(mass_as_run(results, "it"), mass_of_blocks((*A, 1), *more), tolerance)
    assert "cavity" not in results.stderr


def test_a_mesh_that_is_stretched_and_mirrored_has_the_mass_of_its_new_shape(scree, tmp_path):
    shape = mesh(tmp_path, "it", box(*A), ", scale = [2, -1, 0.5]")
    found = mass_as_run(scree.run(scene(tmp_path, 0, body("it", shape))), "it")
    assert_mass(found, mass_of_blocks(([0, -0.3, 0], [0.8, 0, 0.1], 1)), 1e-5)


def test_a_mesh_and_a_solid_that_overlap_count_once(scree, tmp_path):
    bar = '{ type = "box", size = [0.1, 0.1, 0.5], position = [0.15, 0.15, 0.15] }'
    shapes = f"[{mesh(tmp_path, 'it', box(*A))}, {bar}]"
    expected = mass_of_blocks((*A, 1), *AS_CAD_SAVES["shells that overlap"][1])
    assert_mass(
        mass_as_run(scree.run(scene(tmp_path, 0, body("it", shapes))), "it"), expected, 1e-3
    )


def test_a_mesh_that_is_free_along_an_axis_has_its_mass_too(scree, tmp_path):
    lid = body("it", mesh(tmp_path, "it", box(*A)), 'motion.z = "free"')
    assert_mass(
        mass_as_run(scree.run(scene(tmp_path, 0, lid)), "it"), mass_of_blocks((*A, 1)), 1e-5
    )


def test_doubtful_meshes_get_a_warning(scree, tmp_path):
    def warnings(triangles):
        return scree.run(scene(tmp_path, 0, body("it", mesh(tmp_path, "it", triangles)))).stderr

    assert "counts as a cavity" in warnings(np.vstack([box(*A), box(*WITHIN)]))
    assert "400 m across. If it is in millimetres" in warnings(1000 * box(*A))


def mass_of_union(boxes):
    """By the cells into which their faces cut space."""
    cuts = [np.unique(boxes[..., axis]) for axis in range(3)]
    cells = (np.transpose(each) for each in itertools.product(*map(itertools.pairwise, cuts)))
    return mass_of_blocks(
        *(
            (low, high, 1)
            for low, high in cells
            if ((boxes[:, 0] <= low) & (high <= boxes[:, 1])).all(axis=1).any()
        )
    )


@pytest.mark.parametrize("seed", range(16))
def test_solids_that_overlap_and_are_flush_count_once(scree, tmp_path, seed):
    random = np.random.default_rng(seed)
    ends = [np.sort(random.choice(4, 2, replace=False)) for _ in range(9)]
    boxes = np.reshape(ends, (3, 3, 2)).transpose(0, 2, 1) / 8
    triangles = random.permutation(np.vstack([box(*each) for each in boxes]))
    shape = mesh(tmp_path, "it", triangles[:, :: (-1) ** seed])
    results = scree.run(scene(tmp_path, 0, body("it", shape)))
    assert_mass(mass_as_run(results, "it"), mass_of_union(boxes), 1e-3)


def test_slender_bars_that_overlap_count_once(scree, tmp_path):
    bars = np.array(
        [
            [[0, 0, 0], [2, 0.005, 0.005]],
            [[1, 0.001, 0.001], [3, 0.006, 0.006]],
            [[1.4, -1, 0.002], [1.405, 1, 0.007]],
        ]
    )
    shape = mesh(tmp_path, "it", np.vstack([box(*each) for each in bars]))
    results = scree.run(scene(tmp_path, 0, body("it", shape)))
    assert_mass(mass_as_run(results, "it"), mass_of_union(bars), 1e-3)
