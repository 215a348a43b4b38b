"""`cluster/scaling project` fits measured traffic, and projects it to many GPUs."""

import csv
import re

import pytest
from harness import REPOSITORY
from made_up_cluster import scaling
from scaling_study.timeline import write_timeline


def write_grid_traffic(path, sides, dimensions=2, last_sends=1):
    """Ranks in a grid send 100 rounds of 32 bytes for each body on a face."""
    rows = []
    for side in sides:
        ranks, each = side**dimensions, 2**18 if side == 3 else 2**12
        messages = 100 * 2 * dimensions * (side - 1) * side ** (dimensions - 1)
        size = 32 * each ** (1 - 1 / dimensions) * (last_sends if side == sides[-1] else 1)
        rows.append(
            {"series": "weak", "ranks": ranks, "threads": 1, "device": "cpu", "state_hash": "0"}
            | {"bodies": each * ranks, "contacts": 1, "contact_sweeps": 400 * each * ranks}
            | {"imbalance": 1.25, "rounds": 100, "collectives": 20, "most_neighbours": 4}
            | {"messages": messages, "most_messages": 200 * dimensions}
            | {"bytes": size * messages, "most_bytes": size * 200 * dimensions}
            | dict.fromkeys(["step_ms", "detect_ms", "solve_ms", "exchange_ms", "efficiency"], "")
        )
    with path.open("w") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def cells_after(text, *first):
    lines = ([cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines())
    return next(cells[len(first) :] for cells in lines if tuple(cells[: len(first)]) == first)


@pytest.mark.parametrize(
    ("dimensions", "last_sends", "law", "held_out"),
    [(2, 1, "n^(1/2)", 0), (3, 1, "n^(2/3)", 0), (2, 1.02, "n^(1/2)", -2)],
)
def test_the_fit_finds_a_grid_and_is_tested_on_a_run_that_it_has_not_seen(
    tmp_path, dimensions, last_sends, law, held_out
):
    table = write_grid_traffic(tmp_path / "grid.csv", [3, 4, 5, 8], dimensions, last_sends)
    found, _, error = cells_after(scaling("project", table).stdout, "bytes, mean")
    assert found.endswith(law)
    assert int(error.rstrip("%")) == held_out


def write_steps(folder, name, *after_border):
    """Two steps of 111 sweeps over 1,000 rows. Among others, each sweep has a border of 10."""
    improve, add = "ImproveSlots<ContactSweep>", "SumOnGrains<ContactSweep<0,false,false>>"
    border = ["record 0 1", "hold 1 1", "launch 1 10 Gather<Row,GhostRow>", *after_border]
    sweep = [*(border if after_border else []), f"launch 0 3400 {improve}", f"launch 0 1000 {add}"]
    step = ["launch 0 1000 FindSplittingFactors", *sweep * 111, "launch 0 1000 MoveGrains"]
    write_timeline(folder / f"{name}.gz", [tuple(line.split()) for line in step * 3])


@pytest.mark.parametrize(("is_hidden", "exposed"), [(True, 0), (False, 111 * 0.14)])
def test_a_projected_step_has_the_time_of_the_messages_that_the_gpu_waits_for(
    tmp_path, is_hidden, exposed
):
    table = write_grid_traffic(tmp_path / "grid.csv", [3, 4, 5, 6])
    write_steps(tmp_path, "alone")
    write_steps(tmp_path, "nccl", "nccl_exchange 1 240", *["wait_stream 1"] * (not is_hidden))
    machine = ["--latency", 10, "--bandwidth", 1.6, "--round-overhead", 9]
    done = scaling("project", table, "--gpus", 64, "--weak", 1e6, "--timelines", tmp_path, *machine)
    assert "PROJECTION, not a measurement" in done.stdout
    # A round is 4 messages of 32 kB, in 9 + 40 + 80 us. If the host waits, the GPU also waits
    # for the packing (2 us), the host's waking (5) and a launch (4). The imbalance is 1.25.
    alone, step, idle, efficiency = cells_after(done.stdout, "64", "64,000,000", "4", "128")
    compute = 22.8 * (1.25 + 128e3 / 24 / 2 / 1e6)
    assert (float(alone), float(idle)) == pytest.approx((22.8, exposed), abs=0.06)
    assert float(step) == pytest.approx(compute + exposed, abs=0.06)
    assert efficiency == f"{22.8 / (compute + exposed):.0%}"


@pytest.mark.parametrize(
    ("sides", "damage", "cause"),
    [
        ([3, 4, 5], ("", ""), "needs traffic from 4 rank counts"),
        ([4, 5, 6, 7], ("", ""), "add a strong series, or give --dimensions"),
        ([3, 4, 5, 6], ("1.25", "nan"), "grid.csv:2: imbalance cannot be 'nan'"),
        ([3, 4, 5, 6], ("rounds", "laps"), "there is no rounds"),
    ],
)
def test_a_projection_refuses_a_table_that_it_cannot_fit(tmp_path, sides, damage, cause):
    table = write_grid_traffic(tmp_path / "grid.csv", sides)
    table.write_text(table.read_text().replace(*damage))
    done = scaling("project", table)
    assert done.returncode == 2
    assert cause in done.stderr


def test_the_manual_has_the_projection_that_the_kept_traffic_gives():
    tables = re.findall(r"^\|.*", scaling("project").stdout, re.M)
    manual = (REPOSITORY / "docs" / "validation" / "scaling.md").read_text()
    assert len(tables) == 16
    assert [line for line in tables if line not in manual] == []
