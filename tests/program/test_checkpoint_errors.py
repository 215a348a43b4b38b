"""Whatever goes wrong, there is one message, every rank ends, and the last checkpoint stays."""

import dataclasses
import os
import random
import re
import resource
import shutil
import signal
from contextlib import contextmanager, suppress

import pytest
from checkpoint_files import CLOSING_BYTES, rewrite_head
from harness import CHECKPOINT, SCENES, VERSION, the_error, the_failure
from jobs import Job
from silo import ENDLESS, LAST_GOOD_STEP, NO_OUTPUT, SILO

on_1_and_3_ranks = pytest.mark.parametrize("ranks", [1, 3])


def refusal(scree, results, *words, ranks=1, scene=SILO):
    before = results.files()
    done = scree.attempt(scene, results.folder, *words, ranks=ranks)
    assert done.stdout == ""
    assert results.files() == before
    return the_error(done)


def flipped(data, place, bit=0):
    return data[:place] + bytes([data[place] ^ 1 << bit]) + data[place + 1 :]


def assert_called_damaged(scree, results, data, ranks=1):
    path = results.folder / CHECKPOINT
    path.write_bytes(data)
    message = refusal(scree, results, "--resume", ranks=ranks)
    assert re.match(f"{re.escape(str(path))}: .*damaged", message)


def test_a_checkpoint_that_is_cut_short_or_added_to_is_refused(scree, interrupted):
    whole = interrupted.files()[CHECKPOINT]
    for size in (0, 7, 16, 24, 39, 40, len(whole) // 2, -CLOSING_BYTES, -1):
        assert_called_damaged(scree, interrupted, whole[:size])
    assert_called_damaged(scree, interrupted, whole + b"\0")
    assert_called_damaged(scree, interrupted, SILO.read_bytes())


def test_one_altered_bit_anywhere_is_refused(scree, interrupted):
    whole = interrupted.files()[CHECKPOINT]
    draw = random.Random(1)
    places = [
        0,
        *range(VERSION.start - 1, VERSION.stop + 1),
        *range(len(whole) - CLOSING_BYTES - 1, len(whole)),
    ]
    places += range(VERSION.stop + 1, len(whole), len(whole) // 30)
    for place in places:
        assert_called_damaged(scree, interrupted, flipped(whole, place, draw.randrange(8)))


def test_damage_that_only_one_of_three_ranks_reads_ends_them_all(scree, interrupted):
    whole = interrupted.files()[CHECKPOINT]
    assert_called_damaged(scree, interrupted, flipped(whole, 1000), ranks=3)


def test_start_from_refuses_a_damaged_checkpoint_too(scree, interrupted, tmp_path):
    path = interrupted.folder / CHECKPOINT
    path.write_bytes(flipped(path.read_bytes(), 1000))
    done = scree.attempt(SILO, tmp_path / "out", f"start.from={interrupted.folder}")
    assert re.match(f"{re.escape(str(path))}: .*damaged", the_error(done))
    assert not (tmp_path / "out").exists()


def test_a_scene_with_keys_of_a_later_version_names_its_writer(scree, interrupted):
    rewrite_head(interrupted, old=b"omega = ", new=b"gamma = ")
    version = scree.call("--version").stdout.split()[1]
    message = refusal(scree, interrupted, "--resume")
    assert re.match(rf"\S*state\.bin: Scree {re.escape(version)} wrote it.*gamma", message)


@on_1_and_3_ranks
def test_a_newer_format_is_refused(scree, interrupted, ranks):
    rewrite_head(interrupted, version=99)
    assert re.search(
        "format 99.*newer version", refusal(scree, interrupted, "--resume", ranks=ranks)
    )


@pytest.mark.parametrize("version", [1, 2])
def test_a_format_that_was_never_released_is_refused(scree, interrupted, version):
    rewrite_head(interrupted, version=version)
    assert f"format {version}, which no released" in refusal(scree, interrupted, "--resume")


def test_a_grain_field_of_a_later_version_is_not_dropped(scree, interrupted):
    rewrite_head(interrupted, old=b"generation", new=b"saturation")
    assert 'a field "saturation" of 4 bytes' in refusal(scree, interrupted, "--resume")


@on_1_and_3_ranks
def test_a_checkpoint_of_another_scene_is_refused(scree, interrupted, ranks):
    message = refusal(scree, interrupted, "--resume", ranks=ranks, scene=SCENES / "small.toml")
    assert "the checkpoint is of another scene" in message


def test_a_checkpoint_that_cannot_be_read_does_not_pass_for_none(scree, interrupted):
    path = interrupted.folder / CHECKPOINT
    path.unlink()
    path.symlink_to(interrupted.folder / "on a disk that is not mounted")
    assert refusal(scree, interrupted, "--resume").startswith(f"{path}: cannot be read")


@on_1_and_3_ranks
def test_a_disk_too_full_for_a_checkpoint_keeps_the_last(scree, silo, interrupted, ranks):
    folder, good = interrupted.folder, interrupted.files()[CHECKPOINT]
    words = ["--resume", ENDLESS, "output.checkpoint_interval=0"]
    with Job(scree, SILO, folder, *words, ranks=ranks) as job:
        job.wait_until_stepping()
        (folder / f"{CHECKPOINT}.partial").symlink_to("/dev/full")
        job.send(signal.SIGUSR1)
        message = the_failure(job.finish())
    assert message == f"{folder / CHECKPOINT}: cannot be written: No space left on device"
    assert (interrupted.summary["status"], interrupted.summary["error"]) == ("failed", message)
    assert interrupted.files()[CHECKPOINT] == good
    silo.assert_resumes(folder)


@pytest.mark.parametrize(
    ("kind", "file", "ranks", "limited"),
    [
        ("checkpoint", CHECKPOINT, 1, [0]),
        ("checkpoint", CHECKPOINT, 3, [2]),
        ("frame", r"frames/\S+", 3, [0, 1, 2]),
        ("contact", r"contacts/\d+\.vtp", 1, [0]),
        ("series", r"\S+\.csv", 3, [0]),
    ],
)
def test_a_write_that_breaks_off_ends_every_rank(
    scree, silo, interrupted, kind, file, ranks, limited
):
    """A limit on the size of files, set while the run goes on, breaks a write in its middle."""
    folder, good = interrupted.folder, interrupted.files()[CHECKPOINT]
    words = ["--resume", ENDLESS, *NO_OUTPUT, "output.checkpoint_interval=0"]
    if kind != "checkpoint":
        words.append(f"output.{kind}_interval=0.002")
    with Job(scree, SILO, folder, *words, ranks=ranks) as job:
        job.wait_until_stepping()
        job.freeze()
        for rank in limited:
            resource.prlimit(job.pid(rank), resource.RLIMIT_FSIZE, (9000, 9000))
        job.thaw()
        if kind in ("checkpoint", "series"):
            job.send(signal.SIGUSR1)
        message = the_failure(job.finish())
    assert re.fullmatch(
        f"{re.escape(str(folder))}/{file}: cannot be written: File too large", message
    )
    assert interrupted.files()[CHECKPOINT] == good
    silo.assert_resumes(folder)


@pytest.fixture
def unprivileged(scree):
    """The program, bound by permissions even if the tests run as root."""
    drop = ("setpriv", "--inh-caps=-dac_override", "--bounding-set=-dac_override")
    return dataclasses.replace(scree, wrapper=drop if os.geteuid() == 0 else ())


@on_1_and_3_ranks
def test_a_folder_that_cannot_be_written_is_refused(unprivileged, interrupted, ranks):
    for path in [interrupted.folder, *interrupted.folder.rglob("*")]:
        path.chmod(0o555 if path.is_dir() else 0o444)
    message = refusal(unprivileged, interrupted, "--resume", ranks=ranks)
    assert re.match(f"{re.escape(str(interrupted.folder))}.*Permission denied", message)

    inside = interrupted.folder / "new"
    message = the_error(unprivileged.attempt(SILO, inside, "--resume"))
    assert re.match(f"{re.escape(str(inside))}.*Permission denied", message)


def test_a_second_run_in_a_folder_is_refused_and_disturbs_nothing(scree, silo, interrupted):
    folder = interrupted.folder
    words = ["--resume", ENDLESS, "output.checkpoint_interval=0"]
    with Job(scree, SILO, folder, *words) as job:
        job.wait_until_stepping()
        job.freeze()
        for option, ranks in [("--resume", 1), ("--resume", 3), ("--overwrite", 1), ("--quiet", 1)]:
            message = refusal(scree, interrupted, option, ranks=ranks)
            assert message.startswith(f"{folder}: another run is writing")
        job.kill()
    silo.assert_resumes(folder)


@on_1_and_3_ranks
def test_a_checkpoint_that_could_not_be_written_is_refused_at_the_start(
    unprivileged, silo, interrupted, ranks
):
    folder = interrupted.folder
    (folder / "checkpoint").chmod(0o555)
    message = the_error(unprivileged.attempt(SILO, folder, "--resume", ranks=ranks))
    assert re.match(f"{re.escape(str(folder))}/checkpoint.*Permission denied", message)
    (folder / "checkpoint").chmod(0o755)
    silo.assert_resumes(folder)


@contextmanager
def held_at_its_start(scree, folder):
    """Resumes the silo. Its scene comes through a pipe, which stays empty until this ends."""
    pipe = folder.with_name("scene.toml")
    os.mkfifo(pipe)
    writers = []

    def is_waiting():
        with suppress(OSError):
            writers.append(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
        return writers

    with Job(scree, pipe, folder, "--resume") as job:
        job.wait_for(is_waiting)
        with os.fdopen(writers[0], "wb") as writer:
            yield job
            writer.write(SILO.read_bytes())
        job.wait()


def test_a_run_takes_its_folder_before_it_reads_the_checkpoint(scree, silo, interrupted):
    with held_at_its_start(scree, interrupted.folder) as job:
        assert "another run is writing" in refusal(scree, interrupted, "--resume")
    assert job.process.returncode == 0
    assert interrupted.outcome() == silo.straight().outcome()


def test_a_checkpoint_that_is_replaced_while_it_is_read_is_read_whole(scree, silo, interrupted):
    folder = interrupted.folder
    with held_at_its_start(scree, folder) as job:
        shutil.copy(silo.straight().folder / CHECKPOINT, folder / "later").rename(
            folder / CHECKPOINT
        )
    assert job.process.returncode == 0
    assert interrupted.summary["first_step"] == LAST_GOOD_STEP
    assert interrupted.outcome() == silo.straight().outcome()


def test_a_slow_start_does_not_replace_a_run_that_came_and_went(scree, silo, tmp_path):
    with held_at_its_start(scree, tmp_path / "out") as job:
        quick = silo.resume(tmp_path / "out", steps=10)
        before = quick.files()
    assert job.process.returncode == 2
    assert quick.files() == before
