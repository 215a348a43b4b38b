"""The manual's reference of the command line lists just what the program's help does."""

import re

import pytest
from manual import DOCS

PAGE = (DOCS / "reference" / "commands.md").read_text()
SECTIONS = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", PAGE, re.MULTILINE | re.DOTALL))
COMMANDS = re.findall(r"^## `scree (\S+)`$", PAGE, re.MULTILINE)


def help_of(scree, *command):
    done = scree.call(*command, "--help")
    assert done.returncode == 0, done.stderr
    return done.stdout


def options_in(text, line_start):
    """Only how a line starts counts, since a description may name other options."""
    starts = re.findall(line_start, text, re.MULTILINE)
    return set(re.findall(r"--[a-z][a-z0-9-]*", " ".join(starts)))


def offered(scree, *command):
    return options_in(help_of(scree, *command), r"^ {1,10}(-[^\s,]+(?:, *-[^\s,]+)*)")


def documented(heading):
    return options_in(SECTIONS[heading], r"^\|([^|]*)\|")


def test_every_command_has_a_section_and_a_row_of_the_overview(scree):
    _, listing = re.split("Subcommands:", help_of(scree), flags=re.IGNORECASE)
    commands = sorted(re.findall(r"^  (\S+)", listing, re.MULTILINE))
    assert "run" in commands
    assert sorted(COMMANDS) == commands
    assert sorted(re.findall(r"^\| \[`scree (\S+)`\]", PAGE, re.MULTILINE)) == commands


def test_the_general_options(scree):
    assert documented("General options") == offered(scree)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_options_of_a_command(scree, command):
    assert documented(f"`scree {command}`") | {"--help"} == offered(scree, command)
