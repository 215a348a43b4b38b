"""Runs cluster/scaling, and stands in for the program and its launcher."""

import csv
import sys

from harness import REPOSITORY, execute

SCALING = REPOSITORY / "cluster" / "scaling"


def scaling(*arguments, plot=False):
    """Without its site packages, Python has no matplotlib, and starts sooner."""
    return execute([sys.executable, *([] if plot else ["-S"]), SCALING, *arguments])


def rows_of(folder):
    with (folder / "scaling.csv").open() as file:
        return {(row["series"], int(row["ranks"])): row for row in csv.DictReader(file)}


def write_commands(folder, **texts):
    for name, text in texts.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)


# Setting up takes 7 s, writing 2 s, and a run's first step 1 s too long. Detection takes 1 ms a
# step for each 1,000 of a rank's grains, the solve 3 ms, and the exchange 1 ms for each other rank.
MADE_UP_SCREE = """
import json, os, sys
words, ranks = sys.argv, int(os.environ["RANKS"])
given = dict(word[6:].split("=") for word in words if word.startswith("--set="))
count, last = int(given["parameters.count"]), round(float(given["time.end"]) * 1000)
out = words[words.index("--out") + 1]
os.makedirs(out, exist_ok=True)
first = json.load(open(out + "/summary.json"))["steps"] if os.listdir(out) else 0
steps = last - first
detect, exchange = 1e-6 * count / ranks * steps, 1e-3 * (ranks - 1) * steps
seconds = dict(setup=7, output=2, detect=detect, solve=3 * detect + 1, exchange=exchange)
sent = dict(messages=6, most_messages=3, bytes=800, most_bytes=500, exchanges=2, collectives=4)
summary = dict(
    status="done", device=words[words.index("--device") + 1], ranks=ranks, threads=1, imbalance=1,
    first_step=first, steps=last, time=last / 1000, bodies=count, contacts=3 * count,
    state_hash=hex(count), contact_iterations=300 * count * last,
    seconds=dict(seconds, total=sum(seconds.values())),
    traffic=dict({{name: 99 + n * steps for name, n in sent.items()}}, most_neighbours=1),
)
if ranks == 4 and first:
    summary.update({fault})
open(out + "/final.csv", "w").close()
json.dump(summary, open(out + "/summary.json", "w"))
"""
MADE_UP_LAUNCHER = """#!/bin/sh
echo "$*" >> "$0.log"
while [ "$1" != -n ]; do shift; done
export RANKS="$2"
shift 2
exec "$@"
"""


def made_up_machine(folder, fault=""):
    program = f"#!{sys.executable} -S" + MADE_UP_SCREE.format(fault=fault)
    write_commands(folder, scree=program, srun=MADE_UP_LAUNCHER)
    return ["--program", folder / "scree", "--launcher", folder / "srun", "--out", folder / "out"]
