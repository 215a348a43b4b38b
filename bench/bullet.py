#!/usr/bin/env python3
"""Sets `scree contacts` beside Bullet, on random spheres and one core. Fails if they disagree."""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from loose_spheres import least, time_scree, time_search, write_scene
from tiled_bed import add_program_option, output_of, positive

LIBRARY = "bullet-float64"
HUGE_PAGES = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1"  # which Scree asks for by itself
LEAST_RADIUS, MOST_RADIUS = 0.0005, 0.002  # m
VOLUME_EACH = 8.6e-8  # m³, which gives 0.45 contacts a sphere
MOST_GAP_ERROR = 1e-6  # of the least radius


def build_driver(folder: Path) -> Path:
    if not shutil.which("pkg-config") or subprocess.run(["pkg-config", LIBRARY]).returncode != 0:
        sys.exit("this needs Bullet in double precision: apt-get install pkg-config libbullet-dev")
    flags = output_of(["pkg-config", "--cflags", "--libs", LIBRARY]).split()
    source, driver = Path(__file__).with_name("bullet_contacts.cpp"), folder / "bullet_contacts"
    output_of(["g++", "-O3", "-std=c++20", source, *flags, "-o", driver])
    return driver


def read_gaps(path: Path) -> dict[tuple[int, int], float]:
    gaps = {}
    with path.open() as file:
        next(file)
        for row in file:
            a, b, gap, _ = row.split(",", 3)
            if (int(a), int(b)) in gaps:
                sys.exit(f"{path.name} has the pair {a}, {b} twice")
            gaps[int(a), int(b)] = float(gap)
    return gaps


def require_agreement(
    ours: dict[tuple[int, int], float], theirs: dict[tuple[int, int], float]
) -> None:
    if disputed := ours.keys() ^ theirs.keys():
        sys.exit(f"{len(disputed)} pairs are in one list only, such as {min(disputed)}")
    error = max((abs(gap - theirs[pair]) for pair, gap in ours.items()), default=0) / LEAST_RADIUS
    print(f"  the same {len(ours)} pairs, with gaps within {error:.1e} of the least radius")
    if error > MOST_GAP_ERROR:
        sys.exit(f"the gaps differ by more than {MOST_GAP_ERROR} of a radius")


def compare(driver: Path, count: int, arguments: argparse.Namespace) -> None:
    folder = driver.parent
    uniform = random.Random(1).uniform
    radii = (uniform(LEAST_RADIUS, MOST_RADIUS) for _ in range(count))
    scene = write_scene(radii, (count * VOLUME_EACH) ** (1 / 3), folder)
    ours, theirs = folder / "scree.csv", folder / "bullet.csv"
    print(f"{count} spheres", flush=True)
    bullet, scree = [], []
    for _ in range(arguments.repeats):
        bullet.append(time_search(["env", HUGE_PAGES, driver, scene.with_suffix(".csv"), theirs]))
        scree.append(time_scree(arguments.program, scene, ours))
        print(f"  Bullet {bullet[-1]}; Scree {scree[-1]}", flush=True)
    require_agreement(read_gaps(ours), read_gaps(theirs))
    detection = least(bullet).detection / least(scree).detection
    command = least(bullet).command / least(scree).command
    print(f"  Bullet / Scree, each at its best: {detection:.1f} to detect, {command:.1f} in all")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument(
        "--counts",
        type=positive,
        nargs="+",
        default=[10**6, 5 * 10**6],
        help="default: %(default)s",
    )
    parser.add_argument("--repeats", type=positive, default=3, help="default: %(default)s")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="scree-bench-") as scratch:
        driver = build_driver(Path(scratch))
        for count in arguments.counts:
            compare(driver, count, arguments)


if __name__ == "__main__":
    main()
