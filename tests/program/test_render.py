"""How `scree render` shares, skips and saves its work, and what it refuses."""

import fcntl
import json
import os
import shutil
import struct
import subprocess
import time

import pytest
from harness import OPEN_MPI_SETTINGS, PATIENCE, run_arguments, the_error
from pictures import attempt, render, require_pictures, run_text
from PIL import Image

SCENE = """
time = { step = 2e-3, end = 0.08 }
output.frame_interval = 0.02
material.glass = { density = 2500, friction = 0.4 }
body.tank = { material = "glass", shape = { type = "tank", size = [0.2, 0.2, 0.2] } }

[body.ball]
material = "glass"
shape = { type = "sphere", radius = 0.03 }
position = [0, 0, 0.2]

[grains.beads]
material = "glass"
count = 40
radius = 0.012
region = { type = "box", min = [-0.1, -0.1, 0.06], max = [0.1, 0.1, 0.15] }

[grains.dice]
material = "glass"
shape = { type = "box", size = [0.04, 0.04, 0.04] }
layout = { origin = [-0.04, 0, 0.02], spacing = [0.04, 0.04, 0.04], counts = [3, 2, 1] }
"""

ALL = [f"{frame:06}.png" for frame in range(5)]
TINY = ["--size=48x32", "--samples=1"]
NO_FILM = [*TINY, "--no-film"]

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffprobe"), reason="ffmpeg is not installed")


@pytest.fixture(scope="module")
def original(scree):
    require_pictures(scree)
    return run_text(scree, SCENE)


@pytest.fixture
def run(original, tmp_path):
    """A copy in another place, without the scene."""
    folder = shutil.copytree(original, tmp_path / "run")
    (folder / "scene.toml").unlink()
    return folder


def pictures_in(folder):
    return {file.name: file.read_bytes() for file in sorted(folder.glob("*.png"))}


def test_ranks_and_threads_give_the_same_bytes(scree, run):
    """Of five frames on three ranks, three are drawn whole and two in tiles."""
    words = ["--size=270x150", "--samples=2", "--no-film", "--colour=speed", "image.bounces=1"]
    assert render(scree, run, *words) == ALL
    alone = pictures_in(run / "images")
    assert render(scree, run, *words, f"--out={run / 'three'}", ranks=3) == ALL
    assert pictures_in(run / "three") == alone
    render(scree, run, *words, f"--out={run / 'one'}", "--frames=last", "--threads=2", ranks=3)
    assert pictures_in(run / "one") == {ALL[-1]: alone[ALL[-1]]}


def test_only_what_is_missing_or_damaged_is_drawn_again(scree, run):
    assert render(scree, run, *NO_FILM, "--frames=0,3:") == [ALL[0], *ALL[3:]]
    assert render(scree, run, *NO_FILM) == ALL[1:3]
    whole = pictures_in(run / "images")
    moved = run.rename(run.with_name("moved"))
    assert render(scree, moved, *NO_FILM, "film.rate=3") == []
    (moved / "images" / ALL[1]).write_bytes(whole[ALL[1]][:-20])
    (moved / "images" / ALL[2]).write_bytes(whole[ALL[3]])
    assert render(scree, moved, *NO_FILM) == ALL[1:3]
    assert pictures_in(moved / "images") == whole
    assert not list(moved.rglob("*.partial"))
    Image.open(moved / "images" / ALL[0]).verify()


@pytest.mark.parametrize("change", ["image.size=[48, 34]", "group.ball.colour=red", "--cut=half"])
def test_pictures_of_another_look_are_not_done(scree, run, change):
    render(scree, run, *NO_FILM)
    assert render(scree, run, *NO_FILM, change) == ALL


def test_pictures_of_an_overwritten_run_are_not_done_and_do_not_linger(scree, original, run):
    render(scree, run, *NO_FILM)
    (run / "images" / "000009.png").write_text("the user's own")
    scene = original.parent / "scene.toml"
    scree.run(scene, "--overwrite", "grains.beads.seed=7", "time.end=0.04", out=run)
    assert render(scree, run, *NO_FILM) == ALL[:3]
    assert list(pictures_in(run / "images")) == [*ALL[:3], "000009.png"]


def test_a_still_needs_only_its_frame_and_leaves_the_films_alone(scree, run):
    render(scree, run, *NO_FILM)
    before = pictures_in(run / "images")
    (run / "frames" / "000000.vtp").unlink()
    assert render(scree, run, *TINY, "--still=2,last") == ["still-000002.png", "still-000004.png"]
    assert before.items() < pictures_in(run / "images").items()


def test_a_frame_that_a_run_is_just_writing_is_left_for_later(scree, run):
    (run / "frames" / "bodies-000004.vtp").rename(run / "frames" / "bodies-000004.vtp.partial")
    lines = (run / "bodies.pvd").read_text().splitlines(keepends=True)
    (run / "bodies.pvd").write_text("".join(lines[:-3]) + lines[-3][:25])
    assert render(scree, run, *NO_FILM) == ALL[:4]


def test_a_run_is_rendered_while_it_goes_on(scree, original, tmp_path):
    scene, out = original.parent / "scene.toml", tmp_path / "going"
    command = [scree.path, *run_arguments(scene, out, "time.end=1e4", "output.frame_interval=0.2")]
    environment = OPEN_MPI_SETTINGS | dict(os.environ)
    with subprocess.Popen(map(str, command), env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while not (out / "frames" / "000002.vtp").exists() and time.monotonic() < deadline:
                time.sleep(0.02)
            assert render(scree, out, *NO_FILM, "--frames=0:1") == ALL[:2]
            assert process.poll() is None
        finally:
            process.kill()


@needs_ffmpeg
def test_the_film_has_every_picture_whatever_its_folder_is_called(scree, run):
    odd = run.rename(run.with_name("-100%d: it's $(touch x) #1?"))
    words = ["--size=49x33", "--samples=1", "film.rate=10", "labels.title=%s {} µ → $HOME"]
    render(scree, odd, *words)
    film = odd / "images" / "film.mp4"
    with film.open() as file:
        probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", "-"]
        [stream] = json.loads(subprocess.check_output(probe, stdin=file))["streams"]
    assert [stream[key] for key in ("nb_frames", "r_frame_rate", "width")] == ["5", "10/1", 50]
    made = film.stat().st_mtime_ns
    render(scree, odd, *words)
    assert film.stat().st_mtime_ns == made
    render(scree, odd, *words, "--frames=0:2")
    assert film.stat().st_mtime_ns == made
    assert film.with_name("film-0-2.mp4").is_file()
    render(scree, odd, *words, "film.rate=5")
    assert film.stat().st_mtime_ns != made


def test_without_a_working_ffmpeg_the_pictures_are_still_made(scree, run, tmp_path):
    done = attempt(scree, run, *TINY, env={"PATH": str(tmp_path)})
    assert done.returncode == 0
    assert "ffmpeg is not installed" in done.stdout
    (tmp_path / "ffmpeg").write_text("#!/bin/sh\necho 'no room left' >&2\nexit 1\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    message = the_error(attempt(scree, run, *TINY, env={"PATH": str(tmp_path)}), status=1)
    assert message.endswith("ffmpeg could not join them: no room left")
    assert sorted(file.name for file in (run / "images").iterdir()) == [
        ".lock",
        *ALL,
        "last-look.toml",
    ]


def spoil_radius(data):
    return data.replace(struct.pack("d", 0.012), struct.pack("d", float("nan")), 1)


@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        ("frames/000002.vtp", None, "No such file"),
        ("frames/bodies-000004.vtp", None, "No such file"),
        ("frames/groups.json", None, "No such file"),
        ("frames/000002.vtp", lambda data: b"", "empty"),
        ("frames/000002.vtp", lambda data: data[:-500], "cut short"),
        ("frames/000002.vtp", lambda data: bytes(len(data)), "does not begin as a frame"),
        ("frames/000002.vtp", lambda data: data.replace(b'ts="46', b'ts="99'), "wrong length"),
        ("frames/000002.vtp", lambda data: data.replace(b"radius", b"r"), 'no array "radius"'),
        ("frames/000002.vtp", spoil_radius, "point 0"),
        ("frames/groups.json", lambda data: data[:99], "not JSON"),
        ("frames.pvd", lambda data: bytes(reversed(data)), "no list of frames"),
        ("frames.pvd", lambda data: data.replace(b'"0.02"', b'"x"'), ":5: the file is damaged"),
    ],
)
def test_a_damaged_file_is_named_with_the_cause(scree, run, file, damage, cause):
    if damage:
        (run / file).write_bytes(damage((run / file).read_bytes()))
    else:
        (run / file).unlink()
    message = the_error(attempt(scree, run, *NO_FILM))
    assert message.startswith(str(run / file))
    assert cause in message
    assert not pictures_in(run / "images")


def test_all_ranks_end_with_one_message_if_one_cannot_write(scree, run):
    (run / "images" / ALL[1]).mkdir(parents=True)
    assert ALL[1] in the_error(attempt(scree, run, *NO_FILM, ranks=3), status=1)


def test_a_folder_without_frames_or_in_use_is_refused(scree, run, tmp_path):
    assert "no such folder" in the_error(attempt(scree, tmp_path / "nowhere"))
    assert "output.frame_interval" in the_error(attempt(scree, tmp_path))
    assert "cannot be made" in the_error(attempt(scree, run, f"--out={run / 'final.csv'}"))
    (run / "images").mkdir()
    with (run / "images" / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "is writing to this folder" in the_error(attempt(scree, run))


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("--frames=5", "--frames: there is no frame 5; the run has 0 to 4"),
        ("--still=1-3", '--still: "1-3" is no choice of frames'),
        ("--size=big", '--size: write it as 1920x1080, not "big"'),
        ("--size=100000x100", "--size: image.size[0] must be a whole number from 16 to 16384"),
        ("--colour=sped", '--colour: colour.by cannot be "sped"; did you mean "speed"?'),
        ("--follow=beads", '--follow: camera.follow names the unknown body "beads"'),
        ("--look=none.toml", "none.toml: "),
        ("group.bal.colour=red", "--set group.bal.colour=red: group.bal is not in this run; did"),
    ],
)
def test_a_bad_option_is_named(scree, run, word, message):
    assert the_error(attempt(scree, run, word)).startswith(message)
    assert not (run / "images").exists()


def test_a_look_saved_on_windows_or_by_the_program_is_the_same_look(scree, run, tmp_path):
    text = '[labels]\ntitle = "Größe"\n[group.ball]\ncolour = "#A03020"\n'
    look = tmp_path / "look.toml"
    look.write_text(text)
    assert render(scree, run, *NO_FILM, f"--look={look}") == ALL
    for encoding in ("utf-8-sig", "utf-16"):
        look.write_text(text, encoding=encoding, newline="\r\n")
        assert render(scree, run, *NO_FILM, f"--look={look}") == []
    assert render(scree, run, *NO_FILM, f"--look={run / 'images' / 'last-look.toml'}") == []


@pytest.mark.parametrize("name", ["000002.png", "film.mp4", "last-look.toml"])
def test_a_file_that_scree_did_not_make_stays(scree, run, name):
    (run / "images").mkdir()
    (run / "images" / name).write_text("the only copy of my figure")
    assert "Scree did not make this" in the_error(attempt(scree, run, *TINY))
    assert (run / "images" / name).read_text() == "the only copy of my figure"


@needs_ffmpeg
def test_an_excerpt_leaves_the_whole_film_and_an_edited_look_alone(scree, run):
    render(scree, run, *TINY)
    look, film = run / "images" / "last-look.toml", run / "images" / "film.mp4"
    look.write_text("# my own\n" + look.read_text())
    before = look.read_bytes(), film.read_bytes()
    render(scree, run, *TINY, "--frames=1:2", f"--look={look}")
    assert (look.read_bytes(), film.read_bytes()) == before
    assert (run / "images" / "film-1-2.mp4").is_file()
    assert "last-look.toml: Scree did not make this" in the_error(attempt(scree, run, *TINY))
    assert look.read_bytes() == before[0]
