"""The reference lists the keys that the scene reader knows, and no others.

The reader names all of a table's keys when it refuses an unknown one.
"""

import re

import pytest
from harness import REPOSITORY, the_error

REFERENCE = REPOSITORY / "docs" / "reference"
UNKNOWN = "zzzzzzzz"

# A valid scene, with the required keys of each table that has inner tables.
SCENE = """
time = { end = 0 }
world = { periodic = { x = [0, 1], y = [0, 1], z = [0, 1] } }
material.glass = { density = 2500, friction = 0.4 }

[grains.bed]
material = "glass"
radius = 0.01
layout = { origin = [0.5, 0.5, 0.5], spacing = [0.1, 0.1, 0.1], counts = [1, 1, 1] }
"""
# A cell cannot go with these.
MACHINE = """
body.arm = { material = "glass", shape = { type = "sphere", radius = 0.01 } }
joint.pin = { type = "cylindrical", bodies = ["ground", "arm"], at = [0, 0, 0], axis = [0, 0, 1] }
"""

MATERIAL = "`[material.NAME]` and `[pair.A.B]`"
PROBE_AND_FIELD = "`[probe.NAME]` and `[field.NAME]`"

# A table's path in the scene, and the headings of the sections whose first columns list its keys.
SECTIONS = {
    "": ["Tables"],
    "time": ["`[time]`"],
    "world": ["`[world]`"],
    "cell": ["`[cell]`"],
    "fluid": ["`[fluid]`"],
    "solver": ["`[solver]`"],
    "material.glass": [MATERIAL, "Contact properties"],
    "pair.glass.glass": ["Contact properties"],
    "grains.bed": ["`[grains.NAME]`"],
    "grains.bed.layout": ["Layouts"],
    "sink.exit": ["`[sink.NAME]`"],
    "bond.cement": ["`[bond.NAME]`"],
    "meter.gate": ["`[meter.NAME]`"],
    "field.grid": [PROBE_AND_FIELD],
    "start": ["`[start]`"],
    "parallel": ["`[parallel]`"],
    "body.arm": ["`[body.NAME]`"],
    "body.arm.shape.repeat": ["Repeated shapes"],
    "body.arm.motion": ["Motion"],
    "joint.pin": ["`[joint.NAME]`"],
    "output": ["`[output]`"],
}

# Inner tables whose keys are listed in the row of the key that holds them.
ROWS = {
    "world.periodic": "`[world]`",
    "cell.strain_rate": "`[cell]`",
    "material.glass.liquid": "Contact properties",
    "body.arm.surface_spin": "`[body.NAME]`",
    "body.arm.wear": "`[body.NAME]`",
    "joint.pin.motor": "`[joint.NAME]`",
    "joint.pin.second": "`[joint.NAME]`",
}


def section(heading, page="scene.md"):
    """The text from this heading to the next, of any level."""
    parts = re.split(r"^#+ (.*)\n", (REFERENCE / page).read_text(), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))[heading]


def cells(line):
    return [cell.strip() for cell in line.split("|")[1:-1]]


def rows(text, *headers):
    """The cells of each row, in those tables whose first column has one of these headers."""
    found = []
    for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        head, _, *body = map(cells, table.splitlines())
        found += body if head[0] in headers else []
    return found


def keys_in(text):
    return set(re.findall(r"`(\w+)`", text))


def first_column(heading):
    return {key for row in rows(section(heading), "Key", "Table") for key in keys_in(row[0])}


def keys_by_type(text):
    """From the rows that begin with a `type` in quotes."""
    return {row[0].strip('`"'): keys_in(row[1]) for row in rows(text, "`type`")}


@pytest.fixture
def listed(scree, tmp_path):
    """The words that the reader offers when it refuses these settings."""

    def offered(*settings):
        has_cell = settings[0].startswith("cell.")
        scene = tmp_path / "scene.toml"
        scene.write_text(SCENE if has_cell else MACHINE + SCENE)
        options = [word for setting in settings for word in ("--set", setting)]
        message = the_error(scree.call("check", scene, *options))
        assert UNKNOWN in message
        [listing] = re.findall(r"; the \w+ are (.*)", message)
        assert "..." not in listing, "the reader has cut its list short"
        return set(listing.split(", "))

    return offered


def unknown_key_in(path):
    return f"{path}.{UNKNOWN}=1".removeprefix(".")


@pytest.mark.parametrize("path", SECTIONS, ids=lambda path: path or "top")
def test_a_section_lists_the_keys_of_its_table(listed, path):
    documented = set().union(*map(first_column, SECTIONS[path]))
    assert documented == listed(unknown_key_in(path))


def test_a_probe_has_the_keys_of_a_field_but_for_its_cells(listed):
    assert first_column(PROBE_AND_FIELD) - {"cells"} == listed(unknown_key_in("probe.core"))


@pytest.mark.parametrize("path", ROWS)
def test_a_row_lists_the_keys_of_its_inner_table(listed, path):
    holder = path.rpartition(".")[2]
    [row] = [row for row in rows(section(ROWS[path]), "Key") if holder in keys_in(row[0])]
    assert keys_in(row[-1]) == listed(unknown_key_in(path))


def test_the_regions_and_their_keys(listed):
    path = "probe.core.region"
    documented = keys_by_type(section("Regions"))
    assert set(documented) == listed(f"{path}.type={UNKNOWN}")
    for kind, keys in documented.items():
        assert keys | {"type"} == listed(f"{path}.type={kind}", unknown_key_in(path)), kind


def test_the_shapes_and_their_keys(listed):
    path = "body.arm.shape"
    documented = keys_by_type(section("Solids", "shapes.md") + section("Walls", "shapes.md"))
    of_every_shape = keys_in(section("Shapes", "shapes.md")) - {"shape"}
    assert set(documented) == listed(f"{path}.type={UNKNOWN}")
    for kind, keys in documented.items():
        written_by_a_run = {"checksum"} if "file" in keys else set()
        known = listed(f'{path}={{ type = "{kind}", {UNKNOWN} = 1 }}')
        assert keys | of_every_shape | written_by_a_run == known, kind


def test_the_types_of_joint(listed):
    assert set(keys_by_type(section("`[joint.NAME]`"))) == listed(f"joint.pin.type={UNKNOWN}")
