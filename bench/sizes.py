#!/usr/bin/env python3
"""Times detection among random spheres whose radii differ a hundredfold, as their number grows."""

import argparse
import math
import tempfile
from pathlib import Path

from loose_spheres import least, time_scree, write_scene
from tiled_bed import add_program_option, positive

SOLID_FRACTION = 0.3  # with overlaps counted twice
# Each radius, in m, with its share of the spheres.
MIXTURES = {
    "one size": {0.001: 1.0},
    "1 : 100": {0.001: 0.99, 0.1: 0.01},
    "1 : 10 : 100": {0.001: 1 / 3, 0.01: 1 / 3, 0.1: 1 / 3},
    "eight sizes": {0.001 * 100 ** (k / 7): 1 / 8 for k in range(8)},
    "mostly fine": {0.001: 0.9899, 0.01: 0.01, 0.1: 0.0001},
}


def microseconds_each(
    shares: dict[float, float], count: int, arguments: argparse.Namespace
) -> float:
    radii = [radius for radius, share in shares.items() for _ in range(math.ceil(share * count))]
    volume = sum(4 / 3 * math.pi * radius**3 for radius in radii) / SOLID_FRACTION
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as scratch:
        scene = write_scene(radii, volume ** (1 / 3), Path(scratch))
        out = scene.with_name("contacts.csv")
        runs = [time_scree(arguments.program, scene, out) for _ in range(arguments.repeats)]
    return 1e6 * least(runs).detection / len(radii)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument(
        "--counts", type=positive, nargs="+", default=[10**5, 10**6], help="default: %(default)s"
    )
    parser.add_argument("--repeats", type=positive, default=3, help="default: %(default)s")
    arguments = parser.parse_args()
    print("| µs a sphere |", *(f"{count:,} |" for count in arguments.counts))
    print("|---" * (1 + len(arguments.counts)) + "|")
    for name, shares in MIXTURES.items():
        costs = (microseconds_each(shares, count, arguments) for count in arguments.counts)
        print(f"| {name} |", *(f"{cost:.2f} |" for cost in costs), flush=True)


if __name__ == "__main__":
    main()
