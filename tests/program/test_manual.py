"""The manual's examples do what it says, and its links lead somewhere."""

import re

import pytest
from harness import REPOSITORY, Results
from manual import BLOCK, DOCS, blocks, follow

PAGES = sorted([*DOCS.rglob("*.md"), *REPOSITORY.glob("*.md"), *REPOSITORY.glob("[bc]*/README.md")])
HOW_TO = sorted(page.name for page in (DOCS / "how-to").glob("*.md") if page.name != "python.md")


def test_the_tutorial(scree, tmp_path):
    *_, hashes, reaches = follow("tutorial.md", scree, tmp_path)
    one, two = re.findall(r"\b[0-9a-f]{16}\b", hashes)
    assert one == two
    far, between, near = map(float, re.findall(r"within (\S+) m", reaches))
    assert far > between > near > 0.06
    for pattern in ("tank/images/still-*.png", "tank/report.html", "study/report.html"):
        assert list((tmp_path / "out").glob(pattern))


def test_the_page_on_python(scree, tmp_path):
    *_, said = follow("how-to/python.md", scree, tmp_path)
    assert Results(tmp_path / "out" / "ball").state_hash in said
    assert scree.call("check", tmp_path / "ball.toml").returncode == 0


@pytest.mark.parametrize("page", HOW_TO)
def test_a_how_to_page_can_be_followed(scree, tmp_path, page):
    assert follow(f"how-to/{page}", scree, tmp_path)
    runs = [Results(summary.parent) for summary in tmp_path.rglob("summary.json")]
    assert "done" in [run.summary["status"] for run in runs]


def test_the_first_scene_of_the_reference(scree, tmp_path):
    (tmp_path / "scene.toml").write_text(blocks("reference/scene.md", "toml")[0])
    assert scree.run(tmp_path / "scene.toml", "time.end=0.01").summary["bodies"] == 5001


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


def test_the_first_page_lists_every_other():
    index = (DOCS / "index.md").read_text()
    pages = [str(page.relative_to(DOCS)) for page in DOCS.rglob("*.md")]
    assert [page for page in pages if f"]({page})" not in index] == ["index.md"]
