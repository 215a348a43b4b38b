"""The CUDA host code, on a stand-in whose streams run in adverse orders: its bits and its waits."""

import re

import pytest
from gpu_check.checks import CASES
from gpu_stand_in import CHECK_SCENES, RESTING, TRANSPORTS, machine
from harness import LONG, Results, execute, run_arguments
from scaling_study.timeline import count, kernel_of, list_change, steps_of

SMALL = "parameters.side=0.2"
WITHOUT_IMPACTS = "material.glass.restitution=0"
KINDS = {
    "spheres": ("tank.toml", SMALL, "time.end=0.04"),
    "shapes": ("jumble.toml", SMALL, "time.end=0.03", WITHOUT_IMPACTS),
    "joints": ("machines.toml", "parameters.side=0.3", "time.end=0.02", WITHOUT_IMPACTS),
    "restitution": ("impacts.toml", SMALL, "time.end=0.003", "material.glass.restitution=0.3"),
    "sleep": ("sleep.toml",),
    "a pour": ("cascade.toml", SMALL, "time.end=0.08"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_transport_gives_the_bits_of_the_cpu(scree, stand_in, kind):
    """Between them, the short cases have each transport on each number of ranks up to 4."""
    name, *settings = KINDS[kind]
    expected = scree.run(CHECK_SCENES / name, *settings).outcome()
    turn = list(KINDS).index(kind)
    trials = [(1, "auto"), *((2 + (i + turn) % 3, t) for i, t in enumerate(TRANSPORTS))]
    if LONG or kind == "spheres":
        trials += [(n, t) for n in (range(2, 9) if LONG else [8]) for t in TRANSPORTS]
    for seed, (ranks, transport) in enumerate(trials):
        results, _ = stand_in.on_gpus(
            CHECK_SCENES / name, *settings, ranks=ranks, transport=transport, seed=seed
        )
        assert results.outcome() == expected, (ranks, transport)


def test_a_small_scene_has_the_same_bits_and_fewer_launches_with_graphs(scree, stand_in):
    runs = [stand_in.on_gpus(RESTING, env={"SCREE_GRAPHS": wish})[0] for wish in "10"]
    assert {run.state_hash for run in runs} == {scree.run(RESTING).state_hash}
    with_graphs, without = (run.summary["traffic"]["launches"] for run in runs)
    assert with_graphs < without / 2


def test_no_event_of_a_step_can_be_left_out(scree, stand_in, tmp_path):
    """For the kinds of event that order the streams, or guard a message or a value that is read."""
    expected = scree.run(RESTING).state_hash
    _, timeline = stand_in.on_gpus(RESTING, ranks=2, transport="staged")
    step = steps_of(timeline)[-1]
    holding = {call[2] for call in step if call[0] == "hold"}
    awaited = {call[1] for call in step if call[0] == "wait_event"}
    assert len(holding) == 5

    def shows(event, seed):
        out = tmp_path / f"{event}-{seed}"
        arguments = run_arguments(RESTING, out, "--transport=staged", device="gpu")
        command = ["mpirun", "--timeout", 20, "-n", 2, stand_in.path, *arguments]
        done = execute(command, machine(drop_event=event, seed=seed))
        return done.returncode != 0 or Results(out).state_hash != expected

    assert not shows(-1, 1)
    for event in sorted(holding | (awaited if LONG else set(sorted(awaited)[:3]))):
        assert any(shows(event, seed) for seed in range(1, 7)), event


@pytest.mark.parametrize(("ranks", "transport"), [(1, "auto"), *((3, t) for t in TRANSPORTS)])
def test_a_step_that_keeps_its_list_hardly_waits(stand_in, ranks, transport):
    results, timeline = stand_in.on_gpus(RESTING, ranks=ranks, transport=transport)
    assert results.table("body/ball.csv")["fz"][-1] > 0
    steps = steps_of(timeline)[-8:]
    assert set(map(list_change, steps)) == {"none"}
    for counts in map(count, steps):
        assert counts.idle_waits_in_sweeps == 0
        assert counts.idle_waits <= 6
        assert counts.blocking_collectives <= 4
        assert counts.growing_collectives == 0
        # The ball lies on several ranks, so each sweep has a sum.
        assert ranks == 1 or counts.overlapped_collectives > 30


def test_the_summary_counts_what_the_stand_in_sees(stand_in):
    fewer, more = (
        stand_in.on_gpus(RESTING, f"time.end={end}", "output.frame_interval=0", transport="staged")
        for end in (0.006, 0.012)
    )
    seen = count(fewer[1]), count(more[1])
    traffic = fewer[0].summary["traffic"], more[0].summary["traffic"]
    assert traffic[1]["launches"] - traffic[0]["launches"] == seen[1].launches - seen[0].launches
    waits = traffic[1]["host_waits"] - traffic[0]["host_waits"]
    assert waits == seen[1].idle_waits - seen[0].idle_waits > 0


def test_open_mpi_counts_as_many_collectives(scree, tmp_path):
    """Its monitoring files them under "all to all", whether they block or not."""

    def counts(end):
        monitor = {
            "OMPI_MCA_pml": "ob1,monitoring",
            "OMPI_MCA_pml_monitoring_enable": "2",
            "OMPI_MCA_pml_monitoring_enable_output": "3",
            "OMPI_MCA_pml_monitoring_filename": str(tmp_path / str(end)),
        }
        settings = f"time.end={end}", "output.frame_interval=0"
        traffic = scree.run(RESTING, *settings, ranks=3, env=monitor).summary["traffic"]
        text = (tmp_path / f"{end}.0.prof").read_text()
        seen = sum(map(int, re.findall(r"^A2A\t.*\t(\d+) msgs", text, re.M)))
        return seen, traffic["collectives"], traffic["blocking_collectives"]

    seen, all_of_them, blocking = (b - a for a, b in zip(counts(0.006), counts(0.012), strict=True))
    assert seen == all_of_them
    assert 0 < blocking <= 4 * 6


def test_the_scenes_of_gpu_check_launch_every_kernel(stand_in):
    listed, launched = set(), set()
    takes_time = "cascade.toml", "sleep.toml"
    for case in CASES:
        settings = (*case.settings, SMALL, *["time.end=0.004"] * (case.scene not in takes_time))
        timeline = stand_in.on_gpus(CHECK_SCENES / case.scene, *settings, ranks=2)[1]
        listed |= {call[1] for call in timeline if call[0] == "kernel"}
        launched |= set(map(kernel_of, timeline))
    assert len(listed) > 150
    # Only the narrow phase's own tests give it two spheres.
    assert sorted(listed - launched) == ["CollideSphereGrains"]
