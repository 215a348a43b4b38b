"""The manual's examples do what it says, and its links lead somewhere."""

import os
import re
import sys

import pytest
from harness import REPOSITORY, WITH_PACKAGE, Results, execute

DOCS = REPOSITORY / "docs"
PAGES = sorted([*DOCS.glob("*.md"), REPOSITORY / "README.md", *REPOSITORY.glob("[bc]*/README.md")])
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return [text for kind, text in BLOCK.findall((DOCS / page).read_text()) if kind == language]


def follow(page, scree, folder):
    """Saves each scene that names its file, and runs the commands; then all the Python as one."""
    env = WITH_PACKAGE | {"PATH": f"{scree.path.parent}:{os.environ['PATH']}"}
    for text in blocks(page, "toml"):
        (folder / re.match(r"# (\S+\.toml)\n", text)[1]).write_text(text)
    commands = [["bash", "-euc", text] for text in blocks(page, "sh")]
    commands.append([sys.executable, "-c", "".join(blocks(page, "python"))])
    said = []
    for command in commands:
        done = execute(command, env, folder)
        assert done.returncode == 0, command[-1] + done.stderr
        said.append(done.stdout)
    return said


def test_the_tutorial(scree, tmp_path):
    *_, hashes, reaches = follow("tutorial.md", scree, tmp_path)
    one, two = re.findall(r"\b[0-9a-f]{16}\b", hashes)
    assert one == two
    far, between, near = map(float, re.findall(r"within (\S+) m", reaches))
    assert far > between > near > 0.06
    for pattern in ("tank/images/still-*.png", "tank/report.html", "study/report.html"):
        assert list((tmp_path / "out").glob(pattern))


def test_the_page_on_python(scree, tmp_path):
    [said] = follow("python.md", scree, tmp_path)
    assert Results(tmp_path / "out" / "ball").state_hash in said
    assert scree.call("check", tmp_path / "ball.toml").returncode == 0


def test_the_first_scene_of_the_reference(scree, tmp_path):
    (tmp_path / "scene.toml").write_text(blocks("scene.md", "toml")[0])
    assert scree.run(tmp_path / "scene.toml", "time.end=0.01").summary["bodies"] == 5001


def test_the_first_scene_of_the_page_on_urdf(scree, tmp_path):
    assert scree.call("new", "rover", cwd=tmp_path).returncode == 0
    (tmp_path / "drive.toml").write_text(blocks("urdf.md", "toml")[0])
    results = scree.run(tmp_path / "drive.toml")
    # Its wheels, of radius 0.1 m, have turned by t² = 4 rad.
    assert results.final("rover_chassis")["x"][0] == pytest.approx(0.4, rel=0.01)


def test_the_look_of_the_page_on_pictures(scree, tmp_path):
    (tmp_path / "look.toml").write_text(*blocks("pictures.md", "toml"))
    tank = scree.run(REPOSITORY / "configs" / "tank.toml", "time.end=0.01")
    options = ["--look", tmp_path / "look.toml", "--still", "last", "--size", "160x90"]
    done = scree.call("render", tank.folder, *options)
    assert done.returncode == 0, done.stderr


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))
def test_links(page):
    for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", BLOCK.sub("", page.read_text())):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (REPOSITORY / "README.md").read_text()
    assert [page.name for page in DOCS.glob("*.md") if f"docs/{page.name}" not in readme] == []
