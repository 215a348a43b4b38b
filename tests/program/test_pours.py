"""Pours by mass, meters, counts by table, and regions that are filled to a solid fraction."""

import numpy as np
import pytest
from harness import REPOSITORY, columns, sphere_mass, the_error
from plant import FLOOR, box, one_grain, run, scene_file
from snapshots import cell_array, read_collection

FALLING = f"""
time.end = 2
output.series_interval = 0.05
meter.level = {{ center = [0, 0, 0.5], normal = [0, 0, -1], radius = 1 }}
sink.exit.region = {box([-9, -9, -1], [9, 9, 0])}
[grains.ore]
material = "glass"
radius = [0.004, 0.008]
velocity = [0, 0, -1]
region = {box([-0.2, -0.2, 1], [0.2, 0.2, 1.1])}
"""
SIEVED = "grains.ore.sieve=[[0.008, 0], [0.016, 1]]"
LARGEST = sphere_mass(0.008, 2500)


def slope(table, column, start):
    steady = table[table["t"] > start]
    return np.polyfit(steady["t"], steady[column], 1)[0]


def poured_mass(results):
    return (
        sphere_mass(results.final("ore")["r"], 2500).sum()
        + results.table("sink/exit.csv")["mass"][-1]
    )


@pytest.mark.parametrize("is_sieved", [False, True])
def test_a_pour_passes_a_meter_and_reaches_a_sink_at_its_mass_rate(scree, is_sieved):
    text = FALLING.replace("radius = [0.004, 0.008]", "") if is_sieved else FALLING
    results = run(scree, text, "grains.ore.mass_rate=2", *[SIEVED] * is_sieved)
    assert results.table("meter/level.csv").dtype.names == ("t", "count", "mass")
    for series in ("meter/level.csv", "sink/exit.csv"):
        assert slope(results.table(series), "mass", 0.6) == pytest.approx(2, rel=0.01)
    assert 4 - LARGEST < poured_mass(results) < 4 + 1e-9


def test_a_rate_follows_its_formula_and_is_never_negative(scree):
    by_mass = run(scree, FALLING, "grains.ore.mass_rate=sin(pi * t)")
    assert poured_mass(by_mass) == pytest.approx(2 / np.pi, abs=LARGEST)
    by_count = run(scree, FALLING, "grains.ore.rate=t < 1 ? 200 * t : 50")
    assert by_count.summary["inserted"] == 150


def test_a_pour_ends_at_its_mass_and_a_formula_can_read_a_meter(scree):
    ends = run(scree, FALLING, "grains.ore.rate=1000", "grains.ore.mass=0.5")
    assert poured_mass(ends) == pytest.approx(0.5, abs=LARGEST / 2)
    stopped = run(scree, FALLING, "grains.ore.mass_rate=1", "time.until=meter.level.mass > 0.3")
    assert stopped.table("meter/level.csv")["mass"][-1] == pytest.approx(0.3, abs=3 * LARGEST)


def test_a_mass_is_placed_as_so_many_mean_grains(scree):
    placed = run(scree, FALLING, "grains.ore.mass=3", "grains.ore.radius=0.005", "time.end=0")
    assert len(placed.final("ore")) == round(3 / sphere_mass(0.005, 2500))


def test_a_meter_counts_with_sign_and_only_within_its_outline(scree):
    grains = "".join(
        one_grain(name, 0.01, at, ", velocity = [0, 0, 3]")
        for name, at in {"a": [0.25, 0, 0], "b": [0, 0.25, 0], "c": [0.05, 0.05, 0]}.items()
    )
    meters = """
meter.slot = { center = [0, 0, 0.3], normal = [0, 0, 1], size = [0.6, 0.2] }
meter.disc = { center = [0, 0, 0.3], normal = [0, 0, -1], radius = 0.1 }
"""
    results = run(scree, grains + meters + "time.end = 0.6\noutput.series_interval = 0.3")
    assert results.table("meter/slot.csv")["count"].tolist() == [2, 0]
    assert results.table("meter/disc.csv")["mass"] == pytest.approx([-sphere_mass(0.01, 2500), 0])


@pytest.mark.parametrize("x", [0, 0.1, 0.25])
def test_a_meter_counts_each_lap_of_a_period_once(scree, x):
    grain = one_grain("a", 0.01, [0.2, 0.01, 0], ", velocity = [2, 0.7, 0]")
    meter = f"meter.m = {{ center = [{x}, 0, 0], normal = [1, 0, 0], radius = 100 }}\n"
    space = "world = { gravity = [0, 0, 0], periodic = { x = [0, 0.25], y = [0, 0.1] } }\n"
    results = run(scree, grain + meter + space + "time.end = 1")
    assert results.table("meter/m.csv")["count"][-1] == 8


def test_probes_sinks_and_fields_tell_the_tables_apart(scree):
    tables = "".join(
        one_grain(name, radius, at)
        for name, radius, at in [("Fine", 0.01, [0.1, 0, 0.5]), ("coarse", 0.02, [-0.1, 0, 1])]
    )
    all_of_it = box([-0.2, -0.2, 0], [0.2, 0.2, 2])
    text = f"""
time = {{ end = 1, until = "sink.exit.count_Fine > 0" }}
probe.all.region = {all_of_it}
field.all = {{ region = {all_of_it}, cells = [2, 1, 1] }}
sink.exit.region = {box([-1, -1, -1], [1, 1, 0])}
"""
    results = run(scree, tables + text)
    fine, coarse = sphere_mass(np.array([0.01, 0.02]), 2500)
    names = "count_Fine mass_Fine count_coarse mass_coarse"
    probe = columns(results.table("probe/all.csv"), names)
    assert probe[0] == pytest.approx([1, fine, 1, coarse])
    assert probe[-1] == pytest.approx([0, 0, 1, coarse])
    assert columns(results.table("sink/exit.csv"), names)[-1] == pytest.approx([1, fine, 0, 0])
    field = read_collection(results.folder / "field" / "all.pvd")[0]
    assert cell_array(field, "mass_Fine") == pytest.approx([0, fine])
    assert cell_array(field, "count_coarse") == pytest.approx([1, 0])


def filled(region, fraction=0.58, sizes="radius = 0.005"):
    table = f'material = "glass", solid_fraction = {fraction}, {sizes}, region = {region}'
    return f"time.end = 0\ngrains.bed = {{ {table} }}\n"


CUBE = box([0, 0, 0], [0.14, 0.14, 0.14])
RING = (
    '{ type = "cylinder", base = [0, 0, 0], axis = [1, 1, 0], '
    "radius = 0.1, inner_radius = 0.02, height = 0.12 }"
)


def solid_volume(grains):
    return sphere_mass(grains["r"], 1).sum()


@pytest.mark.parametrize(
    ("region", "volume", "sizes"),
    [
        (CUBE, 0.14**3, "radius = 0.005"),
        (CUBE, 0.14**3, "sieve = [[0.007, 0], [0.02, 1]]"),
        (RING, np.pi * (0.1**2 - 0.02**2) * 0.12, "radius = [0.004, 0.006]"),
    ],
)
def test_a_filled_region_has_its_solid_fraction_and_no_overlap(scree, region, volume, sizes):
    probe = f"probe.all.region = {region}\nworld.gravity = [0, 0, 0]\n"
    results = run(scree, filled(region, sizes=sizes) + probe, "time.end=1e-9")
    assert solid_volume(results.final("bed")) / volume == pytest.approx(0.58, abs=1e-3)
    assert results.table("probe/all.csv")["solid_fraction"] == pytest.approx([0.58], abs=1e-3)
    assert results.summary["max_overlap"] == 0


def test_a_periodic_cell_is_filled_densely_and_without_order_on_any_ranks(scree):
    cell = "world.periodic = { x = [0, 0.1], y = [0, 0.1], z = [0, 0.1] }\n"
    text = filled(box([0, 0, 0], [0.1] * 3), 0.625) + cell
    results = run(scree, text)
    assert results.summary["max_overlap"] == 0
    assert run(scree, text, ranks=3).state_hash == results.state_hash
    # A crystal's peaks are as high as its number of grains; a glass's stay under 50.
    centres = columns(results.final("bed"), "x y z")
    waves = 2 * np.pi / 0.1 * np.indices([15, 15, 15]).reshape(3, -1)[:, 1:]
    structure_factor = np.abs(np.exp(1j * centres @ waves).sum(axis=0)) ** 2 / len(centres)
    assert structure_factor.max() < 0.05 * len(centres)


def test_tables_share_a_region_and_keep_clear_of_what_is_in_it(scree):
    others = one_grain("given", 0.02, [0.03, 0.03, 0.1]) + FLOOR
    others += f"""
grains.more = {{ material = "glass", solid_fraction = 0.2, radius = 0.003, region = {CUBE} }}
[body.rock]
material = "glass"
shape = {{ type = "box", size = [0.05, 0.05, 0.05] }}
position = [0.09, 0.09, 0.07]
"""
    results = run(scree, filled(CUBE, 0.35) + others, "body.floor.position=[0, 0, 0.02]")
    room = 0.14**2 * 0.12 - 0.05**3 - sphere_mass(0.02, 1)
    assert solid_volume(results.final("bed")) / room == pytest.approx(0.35, abs=2e-3)
    assert solid_volume(results.final("more")) / room == pytest.approx(0.2, abs=2e-3)
    assert results.summary["max_overlap"] == 0


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("grains.bed.solid_fraction=0.7", "jam before they reach a solid_fraction of 0.7"),
        ("grains.bed.count=5", 'solid_fraction cannot go with "count"'),
        ("grains.bed.rate=5", 'rate cannot go with "solid_fraction"'),
        ("grains.bed.radius=1e-5", "the limit is 4000000"),
        ("meter.m={ center = [0, 0, 0], normal = [0, 0, 1] }", 'needs "radius"'),
    ],
)
def test_what_cannot_be_is_refused(scree, setting, cause):
    scene = scene_file(scree, filled(box([0, 0, 0], [0.06] * 3)))
    assert cause in the_error(scree.call("check", scene, "--set", setting))


def test_the_report_has_meters_wear_and_a_mixing_index(scree, browser):
    settings = ["time.end=0.1", "parameters.radius=0.008", "output.frame_interval=0"]
    settings += ["meter.m={ center = [0, 0, 0], normal = [0, 0, -1], radius = 1 }"]
    settings += ["body.rotor.wear={ coefficient = 1, hardness = 1e9 }"]
    settings += [f"field.whole={{ region = {box([-1, -1, -1], [1, 1, 1])}, cells = [1, 1, 1] }}"]
    results = scree.run(REPOSITORY / "configs" / "mixer.toml", *settings)
    assert scree.call("report", results.folder).returncode == 0
    with browser.report_of(results.folder) as page:
        index = page.lines("mixing", "Lacey's mixing index")["Lacey's mixing index"]
        assert index[0] == pytest.approx([0, 0], abs=1e-6)
        passed = page.lines("meters", "Mass passed")["Mass passed"]
        assert passed[-1][1] == pytest.approx(results.table("meter/m.csv")["mass"][-1])
        page.press("bodies", "rotor")
        assert page.lines("bodies", "Volume worn away")["Volume worn away"][-1][1] > 0


def test_the_transfer_chute_delivers_its_throughput_and_wears(scree):
    scene = REPOSITORY / "configs" / "transfer-chute.toml"
    results = scree.run(scene, "parameters.throughput=3", "time.end=3.2", "output.frame_interval=0")
    assert slope(results.table("meter/belt_scale.csv"), "mass", 2.4) == pytest.approx(3, rel=0.1)
    assert results.table("sink/spilt.csv")["mass"][-1] < 0.02 * 3 * 3.2
    assert results.table("body/chute.csv")["wear_volume"][-1] > 0


def test_a_plant_has_the_same_files_on_any_ranks_and_across_a_restart(scree, tmp_path):
    scene, small = REPOSITORY / "cluster" / "scenes" / "plant.toml", "parameters.side=0.2"
    expected = scree.run(scene, small)
    assert expected.table("meter/gate.csv")["count"][-1] > 0
    assert scree.run(scene, small, ranks=5).outcome() == expected.outcome()
    assert scree.run(scene, small, device="gpu-schedule").outcome() == expected.outcome()
    scree.run(scene, small, "time.end=0.04", out=tmp_path)
    assert (
        scree.run(scene, small, "--resume", out=tmp_path, ranks=3).outcome() == expected.outcome()
    )
