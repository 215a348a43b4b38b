"""Writes tables into a page of the manual, and leaves its prose alone."""

import re
from pathlib import Path


def table(columns: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in [columns, *rows]]
    return "\n".join([lines[0], "|---" * len(columns) + "|", *lines[1:]])


def merged(old: str, new: str) -> str:
    """A row of the new table replaces that of the old one which has the same first cell."""
    rows = {row.split("|")[1]: row for row in old.splitlines()[2:] + new.splitlines()[2:]}
    return "\n".join([*new.splitlines()[:2], *rows.values()])


def fill(page: Path, tables: dict[str, str], keeps_others: bool = False) -> None:
    """Each table replaces what stands between <!-- NAME --> and <!-- end -->, or only its rows."""
    text = page.read_text()
    for name, lines in tables.items():
        found = re.search(rf"<!-- {name} -->\n(.*?)<!-- end -->", text, re.DOTALL)
        if found is None:
            raise ValueError(f"{page}: there is no <!-- {name} --> with an <!-- end --> after it")
        new = merged(found[1].strip(), lines) if keeps_others else lines
        # Python-Markdown needs a blank line on either side of a table.
        text = f"{text[: found.start(1)]}\n{new}\n\n{text[found.end(1) :]}"
    page.write_text(text)
