"""Each way of installing gives a program that runs the tank, in an empty folder of its own.

The wheels are compiled anew, which ccache makes quick once build/ is there.
"""

import platform
import re
import shutil
import sys
from pathlib import Path

import pytest
from harness import REPOSITORY, Program, Results, cmake_setting, execute, run_arguments

BUILD = REPOSITORY / "build"
TANK_FROM_PYTHON = """
import scree
scene = scree.Scene.example("tank")
scene["time.end"] = 0.02
with scree.Simulation(scene) as simulation:
    simulation.run()
    print(simulation.state_hash(), scree.__version__, scree.__file__, sep="\\n")
"""


def output_of(*command, **settings):
    done = execute(command, patience=3600, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def tank_hash(scree):
    return scree.run(REPOSITORY / "configs" / "tank.toml", "time.end=0.02").state_hash


def hash_of_tank(program, wrapper=()):
    assert program.call("new", "tank").returncode == 0
    launched = Program(program.path, program.scratch, wrapper=wrapper)
    return launched.run("tank.toml", "time.end=0.02").state_hash


@pytest.fixture(scope="module")
def debian(tmp_path_factory):
    """The Debian package's /usr, unpacked somewhere else."""
    if not Path(cmake_setting("CMAKE_CXX_COMPILER")).is_relative_to("/usr"):
        pytest.skip("this build is not of Debian's libraries")
    folder = tmp_path_factory.mktemp("debian")
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    [package] = folder.glob("scree_*.deb")
    assert "libopenmpi" in output_of("dpkg-deb", "--field", package, "Depends")
    output_of("dpkg-deb", "--extract", package, folder / "root")
    return folder / "root" / "usr"


def test_the_debian_package(debian, tmp_path, tank_hash):
    assert hash_of_tank(Program(debian / "bin" / "scree", tmp_path)) == tank_hash
    assert (debian / "share" / "doc" / "scree" / "docs" / "tutorial.md").is_file()


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the package is for another processor")
@pytest.mark.parametrize(
    ("processor", "vectors"), [("qemu64", "baseline"), ("Haswell", "baseline, avx2")]
)
def test_it_uses_the_widest_vectors_of_an_older_processor(
    debian, tmp_path, tank_hash, processor, vectors
):
    emulator = ("qemu-x86_64", "-cpu", processor)
    program = Program(debian / "bin" / "scree", tmp_path)
    assert hash_of_tank(program, emulator) == tank_hash
    refusal = execute([*emulator, program.path, "doctor"], {"SCREE_VECTORS": "avx512"})
    assert f"this processor has {vectors}, but not" in refusal.stderr


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved."""
    folder = tmp_path_factory.mktemp("installed")
    output_of("cmake", "--install", BUILD, "--prefix", folder / "first place")
    return (folder / "first place").rename(folder / "moved")


def test_the_installed_cluster_scripts_find_their_program_and_scenes(prefix, tmp_path):
    scripts, program = prefix / "share" / "scree" / "cluster", prefix / "bin" / "scree"
    usage = output_of(scripts / "gpu-check", "--help", env={"COLUMNS": "999"})
    assert f"default: {program}" in usage
    for scene in (scripts / "scenes").glob("*.toml"):
        output_of(program, "check", scene)
    study = ["--strong", 2000, "--ranks", 1, "--settle", 0.002, "--steps", 2]
    output_of(scripts / "scaling", "run", *study, "--out", tmp_path / "study", cwd=tmp_path)
    assert (tmp_path / "study" / "scaling.csv").is_file()


def test_the_installed_readme_has_all_that_it_links_to(prefix):
    folder = prefix / "share" / "doc" / "scree"
    links = re.findall(r"\]\(([^)#]+)", (folder / "README.md").read_text())
    assert links
    assert [link for link in links if not (folder / link).is_file()] == []


def test_a_cxx_program_finds_an_installation_and_embeds_it(prefix, tmp_path):
    example = prefix / "share" / "scree" / "examples" / "embed"
    output_of("cmake", "-S", example, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", tmp_path / "build")
    alone = output_of(tmp_path / "build" / "hover")
    assert "The ball hovers at 0.300 m" in alone
    assert output_of("mpirun", "-n", 2, tmp_path / "build" / "hover") == alone


def pip(folder, *arguments):
    """In a new environment, set up as build/ is, so that ccache knows the objects."""
    if not (folder / "venv").exists():
        output_of(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    flags = {
        "CXX": cmake_setting("CMAKE_CXX_COMPILER"),
        "SKBUILD_CMAKE_DEFINE": f"SCREE_WERROR={cmake_setting('SCREE_WERROR')}",
    }
    python = folder / "venv" / "bin" / "python"
    output_of(sys.executable, "-m", "pip", "--python", python, *arguments, env=flags, cwd=folder)


def assert_runs_the_tank(folder, scree, tank_hash):
    programs = folder / "venv" / "bin"
    assert hash_of_tank(Program(programs / "scree", folder)) == tank_hash
    said = output_of(programs / "python", "-I", "-c", TANK_FROM_PYTHON, cwd=folder).splitlines()
    assert said[:2] == [tank_hash, scree.call("--version").stdout.split()[1]]
    package = Path(said[2]).parent
    assert package.is_relative_to(folder)
    assert {"py.typed", "_core.pyi"} <= {file.name for file in package.iterdir()}


def test_the_conda_package(scree, conda_channel, tmp_path, tank_hash):
    manager = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))))
    channels = ["--override-channels", "-c", conda_channel.as_uri(), "-c", "conda-forge"]
    # A cache of its own, which cannot hold an earlier package of the same name.
    cache = {"CONDA_PKGS_DIRS": str(tmp_path / "cache")}
    output_of(manager, "create", "--yes", "-p", tmp_path / "venv", *channels, "scree", env=cache)
    assert_runs_the_tank(tmp_path, scree, tank_hash)
    programs = tmp_path / "venv" / "bin"
    run = run_arguments("tank.toml", "out", "time.end=0.02")
    output_of(programs / "mpirun", "-n", 2, programs / "scree", *run, cwd=tmp_path)
    results = Results(tmp_path / "out")
    assert (results.summary["ranks"], results.state_hash) == (2, tank_hash)
    output_of(programs / "scree", "render", results.folder, "--still", "last", "--size", "160x90")
    assert len(list(results.folder.glob("images/*.png"))) == 1


def test_the_recipes_have_the_programs_version(scree):
    version = scree.call("--version").stdout.split()[1]
    for file in ("packaging/conda/recipe.yaml", "CITATION.cff"):
        assert f"version: {version}\n" in (REPOSITORY / file).read_text()
    [spack] = (REPOSITORY / "packaging").rglob("package.py")
    assert f'version("{version}")' in spack.read_text()


def test_a_wheel(scree, tmp_path, tank_hash):
    pip(tmp_path, "wheel", "--no-deps", REPOSITORY)
    pip(tmp_path, "install", *tmp_path.glob("scree-*.whl"))
    assert_runs_the_tank(tmp_path, scree, tank_hash)


@pytest.mark.skipif(not (REPOSITORY / ".git").exists(), reason="this is not a git checkout")
def test_pip_from_git(scree, tmp_path, tank_hash):
    # A repository of the files as they are now, committed or not.
    source = tmp_path / "source"
    listed = output_of("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=REPOSITORY)
    for name in listed.split("\0"):
        if (REPOSITORY / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, source / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in (["init"], ["add", "."], [*author, "commit", "--message", "Test"]):
        output_of("git", *words, cwd=source)
    pip(tmp_path, "install", f"git+{source.as_uri()}")
    shutil.rmtree(source)
    assert_runs_the_tank(tmp_path, scree, tank_hash)
