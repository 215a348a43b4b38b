"""`cluster/scaling project` fits measured traffic, and projects it to many GPUs."""

import csv
import re

import pytest
from harness import REPOSITORY
from made_up_cluster import scaling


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


def test_a_projected_step_is_the_sum_of_its_parts(tmp_path):
    table = write_grid_traffic(tmp_path / "grid.csv", [3, 4, 5, 6])
    machine = ["--gpu-rate", 1e10, "--latency", 10, "--bandwidth", 1, "--host-bandwidth", 4]
    done = scaling("project", table, "--gpus", 64, "--weak", 1e6, *machine, "--round-overhead", 20)
    assert "PROJECTION, not a measurement" in done.stdout
    # A round is 4 messages of 32 kB, and an even share of the work takes 40 ms.
    compute, network = 40 * 1.25, 100 * (4 * 0.01 + 0.128)
    staging, collectives = 100 * (0.02 + 2 * 0.032), (20 * 6 + 2 * 63) * 0.01
    step = compute + network + staging + collectives
    assert cells_after(done.stdout, "64", "64,000,000", "4", "128") == [
        *(f"{time:.1f}" for time in (step, compute, network, staging, collectives)),
        *(f"{40 / time:.0%}" for time in (step, step - network)),
    ]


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
    manual = (REPOSITORY / "docs" / "scaling.md").read_text()
    assert len(tables) == 16
    assert [line for line in tables if line not in manual] == []
