"""`scree new` copies an example with all that it reads, and replaces nothing."""

import pytest
from harness import REPOSITORY, the_error

CONFIGS = REPOSITORY / "configs"
NAMES = sorted(file.stem for file in CONFIGS.glob("*.toml"))


def test_it_lists_each_example_with_a_sentence(scree):
    lines = [line.split(maxsplit=1) for line in scree.call("new").stdout.splitlines()[2:]]
    assert [name for name, _ in lines] == NAMES
    assert dict(lines)["packing"] == "220 spheres settle in a box"


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("hopper-mesh", ["shapes/hopper.obj", "shapes/pebble.csv"]),
        ("tracked-vehicle", [f"parts/track{end}.toml" for end in ("", "-roller", "ed-vehicle")]),
    ],
)
def test_a_copy_stands_alone(scree, tmp_path, name, files):
    copied = scree.call("new", name, cwd=tmp_path).stdout.split()
    assert {file for file in copied if not file.startswith("looks/")} == {f"{name}.toml", *files}
    for file in copied:
        assert (tmp_path / file).read_bytes() == (CONFIGS / file).read_bytes()
    assert scree.call("check", f"{name}.toml", cwd=tmp_path).returncode == 0


def test_examples_may_share_a_folder_but_an_edited_file_stops_the_copy(scree, tmp_path):
    out = tmp_path / "my study"
    assert scree.call("new", "tracked-vehicle.toml", "--out", out, ranks=2).returncode == 0
    assert scree.call("new", "tracked-vehicle-gravel", "--out", out).returncode == 0
    (out / "parts" / "track.toml").write_text("mine")
    error = the_error(scree.call("new", "tracked-vehicle-terrain", "--out", out))
    assert "track.toml: is there already" in error
    assert (out / "parts" / "track.toml").read_text() == "mine"
    assert not (out / "tracked-vehicle-terrain.toml").exists()


def test_a_wrong_name_or_folder_is_refused(scree, tmp_path):
    assert 'did you mean "silo"' in the_error(scree.call("new", "sillo", cwd=tmp_path))
    assert "no example" in the_error(scree.call("new", "parts/track", cwd=tmp_path))
    assert not list(tmp_path.iterdir())
    (tmp_path / "file").touch()
    assert "file" in the_error(scree.call("new", "tank", "--out", tmp_path / "file"))
