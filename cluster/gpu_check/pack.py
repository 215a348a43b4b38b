"""Writes a folder that runs the check on a node with no MPI: the program, its libraries, and as
much of Open MPI 4 as one node needs."""

import gzip
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from gpu_check.program import CheckError

# glibc must match the node's loader, and the driver's libraries the node's kernel.
NODES_OWN = re.compile(
    r"(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|util|resolv|anl|cuda|nvidia-.*))\.so(\.\d+)*"
)

# Open MPI's components, as FRAMEWORK_NAME. Those for networks and batch systems stay behind.
COMPONENTS = """
    allocator_* bml_r2 btl_self btl_vader coll_basic coll_inter coll_libnbc coll_self coll_tuned
    errmgr_* ess_env ess_hnp ess_pmi ess_singleton fbtl_posix fcoll_* filem_raw fs_ufs
    grpcomm_direct io_ompio iof_* odls_default oob_tcp osc_sm patcher_overwrite plm_isolated
    pmix_ext* pmix_pmix* pml_ob1 rcache_grdma reachable_weighted regx_* rmaps_ppr rmaps_round_robin
    rml_oob routed_* rtc_hwloc schizo_ompi schizo_orte sharedfp_sm shmem_mmap shmem_posix state_*
""".split()  # noqa: SIM905

MCA_SETTINGS = """\
btl = self,vader
# Sandboxed containers lack cross-memory attach.
btl_vader_single_copy_mechanism = none
rmaps_base_oversubscribe = 1
hwloc_base_binding_policy = none
"""

ENVIRONMENT_WRAPPER = """\
#!/bin/sh
# Runs a command with this pack's libraries and Open MPI.
pack=$(dirname "$(dirname "$(readlink -f "$0")")")
for packed in "$pack"/lib/*.gz "$pack"/libexec/*.gz; do
  file=${packed%.gz}
  [ -e "$file" ] && continue
  # Several ranks may come here at once.
  part=$(mktemp "$file.XXXXXX") && gzip -dc "$packed" >"$part" && chmod 755 "$part" &&
    mv "$part" "$file" || exit 1
done
export LD_LIBRARY_PATH="$pack/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export OPAL_PREFIX="$pack" OPAL_BINDIR="$pack/libexec" OPAL_LIBDIR="$pack/lib"
export OPAL_PKGLIBDIR="$pack/lib/openmpi" OPAL_SYSCONFDIR="$pack/etc"
export OPAL_DATADIR="$pack/share" OPAL_PKGDATADIR="$pack/share/openmpi"
export PMIX_PREFIX="$pack" PMIX_INSTALL_PREFIX="$pack" PMIX_LIBDIR="$pack/lib"
export PMIX_PKGLIBDIR="$pack/lib/pmix" PMIX_SYSCONFDIR="$pack/etc"
export PMIX_DATADIR="$pack/share" PMIX_PKGDATADIR="$pack/share/pmix"
# The other stores need shared memory at fixed addresses, or robust locks, which sandboxes lack.
export PMIX_MCA_gds=hash
export HWLOC_PLUGINS_PATH="$pack/lib/hwloc"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
exec "$@"
"""

COMMAND_WRAPPER = """\
#!/bin/sh
bin=$(dirname "$(readlink -f "$0")")
exec "$bin/in-pack" "$bin/../libexec/{name}" "$@"
"""


def output_of(*command: str | Path) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise CheckError(f"packing needs {command[0]}: {error}") from error


def open_mpi_folders() -> dict[str, Path]:
    if not re.search(r"v4\.", version := output_of("ompi_info", "--version")):
        raise CheckError(f"packing needs Open MPI 4, not {version.splitlines()[0]}")
    listing = output_of("ompi_info", "--path", "all", "--parsable")
    return {name: Path(path) for name, path in re.findall(r"^path:(\w+):(.*)$", listing, re.M)}


def libraries_of(binaries: Iterable[Path]) -> dict[str, Path]:
    """All that the binaries load, directly or not, by the name under which they ask for it."""
    listing = output_of("ldd", *binaries)
    found = {}
    for name, place in re.findall(r"^\s+(\S+) => (.*?)(?: \(0x\w+\))?$", listing, re.M):
        if NODES_OWN.fullmatch(Path(name).name):
            continue
        if place == "not found":
            raise CheckError(f"the library {name} is not on this machine")
        found[name] = Path(place).resolve()
    return found


def copy_into(folder: Path, files: Iterable[Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copy(file, folder)


def write_script(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def copy_binaries(program: Path, pack: Path) -> None:
    mpi = open_mpi_folders()
    launchers = [mpi["bindir"] / "orterun", mpi["bindir"] / "orted"]
    components = [file for name in COMPONENTS for file in mpi["pkglibdir"].glob(f"mca_{name}.so")]
    libraries = libraries_of([program, *launchers, *components])
    # Open MPI has its own PMIx, or uses one that is installed apart.
    pmix = [path.parent for name, path in libraries.items() if name.startswith("libpmix.")]
    pmix_lib = pmix[0] if pmix else mpi["libdir"]
    pmix_components = [file for file in pmix_lib.glob("pmix/*.so") if "slurm" not in file.name]
    libraries |= libraries_of([program, *pmix_components])

    copy_into(pack / "libexec", launchers)
    shutil.copy(program, pack / "libexec" / "scree")
    copy_into(pack / "lib" / "openmpi", components)
    copy_into(pack / "lib" / "pmix", pmix_components)
    for name, path in libraries.items():
        shutil.copy(path, pack / "lib" / name)
    copy_into(pack / "share" / "openmpi", mpi["pkgdatadir"].glob("help-*.txt"))
    copy_into(pack / "share" / "pmix", pmix_lib.parent.glob("share/pmix/help-*.txt"))
    if shutil.which("strip"):
        output_of("strip", pack / "libexec" / "scree")


def compress_large_files(pack: Path) -> None:
    """The pack's wrapper restores them when it is first used."""
    for file in [*pack.glob("lib/*"), *pack.glob("libexec/*")]:
        if file.is_file() and file.stat().st_size > 2**17:
            file.with_name(f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes(), 6))
            file.unlink()


def write_pack(program: Path, root: Path, pack: Path) -> int:
    """Returns the pack's size in bytes."""
    if pack.exists() and (not pack.is_dir() or any(pack.iterdir())):
        raise CheckError(f"{pack} is in the way; remove it, or name a new folder")
    copy_binaries(program, pack)
    compress_large_files(pack)
    (pack / "etc").mkdir()
    (pack / "etc" / "openmpi-mca-params.conf").write_text(MCA_SETTINGS)
    (pack / "etc" / "openmpi-default-hostfile").touch()
    write_script(pack / "bin" / "in-pack", ENVIRONMENT_WRAPPER)
    write_script(pack / "bin" / "scree", COMMAND_WRAPPER.format(name="scree"))
    write_script(pack / "bin" / "mpirun", COMMAND_WRAPPER.format(name="orterun"))
    for folder in ("cluster", "configs"):
        shutil.copytree(root / folder, pack / folder, ignore=shutil.ignore_patterns("__pycache__"))
    return sum(file.stat().st_size for file in pack.rglob("*") if file.is_file())
