"""What measures the experiments and the peers gives the known answer on made-up data."""

from itertools import combinations

import numpy as np
import pytest
from contest import measures
from contest.scenes import BRICK, brick_wall
from validation import drum, findings, janssen, page, pebble_bed, silo


def test_the_deepest_overlap_of_spheres_is_that_of_brute_force():
    random = np.random.default_rng(1)
    centres, radii = random.uniform(0.1, 0.9, (200, 3)), random.uniform(0.02, 0.05, 200)
    depths = [
        radii[a] + radii[b] - np.linalg.norm(centres[a] - centres[b])
        for a, b in combinations(range(200), 2)
    ]
    assert measures.overlap_of_spheres(centres, radii, 1) == pytest.approx(max(depths))
    assert measures.overlap_of_spheres(np.array([[0.5, 0.9, 1]]), np.array([0.3]), 1) == (
        pytest.approx(0.2)
    )


def test_a_tilted_brick_sinks_by_its_corner():
    centres = brick_wall(2, 2)[:, :3]
    orientations = np.tile([1.0, 0, 0, 0], (3, 1))
    assert measures.overlap_of_bricks(centres, orientations) < 1e-12
    tilt = 0.01
    orientations[2] = [np.cos(tilt / 2), np.sin(tilt / 2), 0, 0]
    assert measures.overlap_of_bricks(centres, orientations) == pytest.approx(
        BRICK[1] / 2 * tilt, rel=0.01
    )


def test_the_laws_are_recovered_from_their_own_curves():
    orifices, weights = np.array([7, 8.5, 10, 12]), np.array([40.0, 80, 160, 320, 640])
    assert silo.fit_beverloo(orifices, 0.58 * (orifices - 1.4) ** 2.5) == pytest.approx((0.58, 1.4))
    loads = 120 * (1 - np.exp(-weights / 120))
    assert janssen.fit_janssen(weights, loads) == pytest.approx(120, rel=1e-3)


def test_the_porosity_of_a_ring_of_spheres_is_that_of_their_circles():
    porosity = pebble_bed.porosity_at(np.array([50.0, 50.3, 50.6]), np.full(100, 50.001), 1)
    circles = 100 * np.pi * np.array([0.25, 0.25 - 0.3**2, 0]) / (2 * np.pi * 50)
    assert 1 - porosity == pytest.approx(circles, rel=0.02)


def test_extremes_are_where_a_cosine_has_them():
    found = pebble_bed.extremes_of(np.cos(2 * np.pi * pebble_bed.FROM_WALL))
    assert found == pytest.approx([0.5, 1, 1.5, 2, 2.5, 3])


def test_the_slope_of_a_bed_is_found_in_spite_of_grains_in_flight():
    points = np.random.default_rng(2).uniform(-0.12, 0.12, (100_000, 3))
    bed = points[points[:, 2] < -0.03 - np.tan(np.radians(27)) * points[:, 0]]
    flying = [[-0.06, 0, 0.1], [-0.05, 0, 0.11]]
    assert np.degrees(drum.slope_of(np.vstack([bed, flying]))) == pytest.approx(27, abs=0.5)


def test_a_rate_has_the_error_of_its_blocks():
    times = np.arange(9.0)
    rate = findings.rate_of(times, np.cumsum([0, 4, 6, 4, 6, 4, 6, 4, 6.0]), 0, 8)
    assert (rate.mean, rate.error) == pytest.approx((5, 1 / np.sqrt(7)))


def test_a_finding_stands_beside_its_reference_and_source():
    rate = findings.Finding("rate", findings.Estimate(5.04, 0.3), findings.Reference("law", 4.567))
    assert rate.row() == ["rate", "5.0 ± 0.3", "4.57", "law"]
    deviation = findings.Finding("deviation", 10.24, findings.Reference("paper"))
    assert deviation.row() == ["deviation", "10.2", "–", "paper"]


def test_two_results_differ_by_their_combined_standard_errors():
    halving = findings.Halving("rate", findings.Estimate(5, 0.3), findings.Estimate(6, 0.4))
    assert halving.row() == ["rate", "5.0 ± 0.3", "6.0 ± 0.4", "2.0"]


def test_a_page_keeps_its_prose(tmp_path):
    file = tmp_path / "page.md"
    file.write_text("Before\n<!-- a -->\nold\n<!-- end -->\nAfter\n")
    page.fill(file, {"a": r"new \1"})
    assert file.read_text() == "Before\n<!-- a -->\n\nnew \\1\n\n<!-- end -->\nAfter\n"
    with pytest.raises(ValueError, match="no <!-- b -->"):
        page.fill(file, {"a": "lost", "b": ""})
    assert "new" in file.read_text()


def test_some_studies_replace_only_their_own_rows(tmp_path):
    old = page.table(["", "Scree"], [["silo", "1"], ["drum", "2"]])
    new = page.table(["", "Scree"], [["ball", "4"], ["silo", "3"]])
    both = page.table(["", "Scree"], [["silo", "3"], ["drum", "2"], ["ball", "4"]])
    file = tmp_path / "page.md"
    file.write_text("<!-- a -->\n<!-- end -->\n")
    page.fill(file, {"a": old})
    page.fill(file, {"a": new}, keeps_others=True)
    assert file.read_text() == f"<!-- a -->\n\n{both}\n\n<!-- end -->\n"
