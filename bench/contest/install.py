"""Installs the peers from their packages, and builds our drivers for them."""

import os
import shutil
import sys
from pathlib import Path

from tiled_bed import output_of

HERE = Path(__file__).parent
COMPILER = ["g++", "-O3", "-std=c++20", "-DNDEBUG"]


def install_with_apt(package: str, proof: str) -> None:
    if Path(proof).exists():
        return
    print(f"Installing {package} with apt", file=sys.stderr)
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    output_of([*as_root, "apt-get", "install", "-y", "--no-install-recommends", package])


def is_stale(driver: Path) -> bool:
    sources = (HERE / f"{driver.name}.cpp", HERE / "task.hpp")
    return not driver.exists() or any(s.stat().st_mtime > driver.stat().st_mtime for s in sources)


def lammps() -> Path:
    install_with_apt("lammps", "/usr/bin/lmp")
    return Path("/usr/bin/lmp")


def bullet(folder: Path) -> Path:
    install_with_apt("libbullet-dev", "/usr/include/bullet")
    driver = folder / "bullet"
    if is_stale(driver):
        flags = output_of(["pkg-config", "--cflags", "--libs", "bullet"]).split()
        output_of([*COMPILER, HERE / "bullet.cpp", *flags, "-o", driver])
    return driver


def chrono(folder: Path) -> Path:
    prefix, driver = folder / "conda", folder / "chrono"
    if not (prefix / "lib" / "libChrono_core.so").exists():
        conda = shutil.which("micromamba") or shutil.which("conda")
        if conda is None:
            sys.exit(
                "Chrono comes from conda-forge: install micromamba, or leave it out of --peers"
            )
        print(f"Installing Chrono into {prefix}", file=sys.stderr)
        channel = ["--override-channels", "--channel", "conda-forge"]
        output_of([conda, "create", "--yes", "--prefix", prefix, *channel, "chrono=10.0.0"])
    if is_stale(driver):
        headers = ["", "eigen3", "chrono", "chrono/collision/bullet"]
        flags = [f"-isystem{prefix / 'include' / each}" for each in headers]
        flags += [f"-L{prefix / 'lib'}", f"-Wl,-rpath,{prefix / 'lib'}", "-lChrono_core"]
        output_of([*COMPILER, "-fopenmp", HERE / "chrono.cpp", *flags, "-o", driver])
    return driver
