"""The manual's examples run, and its links lead somewhere.

A page's blocks run in order, in an empty folder. A block with a file name after its language
(```csv pets.csv) is saved under that name. `python` blocks share their variables. In `sh` blocks
every marginlab command that needs no window must succeed. Other blocks are only for reading.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from marginlab.cli import COMMANDS
from support.commands import marginlab, python

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*) *(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([^)\s]+)\)|\b(?:src|srcset|href)=\"([^\"]+)\"")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def commands_in(script):
    for line in script.replace("\\\n", " ").splitlines():
        program, *arguments = shlex.split(line, comments=True) or [""]
        if program in ("marginlab", "scripts/run") and set(arguments[:1]) & set(COMMANDS):
            yield arguments


def prose_of(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_the_examples_run(page, qapp, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "resources", "resources")
    scope = {}
    for language, name, text in BLOCK.findall(page.read_text("utf-8")):
        if name:
            Path(name).write_text(text, "utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), scope)
        elif language in ("sh", "bash"):
            for words in commands_in(text):
                # Only here is a handout made by a process that has to start Qt for itself.
                alone = words[0] == "handout" and page.name == "lessons.md"
                run = python("-m", "marginlab", *words) if alone else marginlab(*words)
                assert run.status == 0, f"{shlex.join(words)}: {run.err}"


@each_page
def test_the_links_lead_somewhere(page):
    for link in map("".join, LINK.findall(re.sub(r"`[^`]*`", "", prose_of(page)))):
        if link.startswith("https://"):
            continue
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_documented(command):
    manual = (ROOT / "docs" / "commands.md").read_text("utf-8")
    options = set(re.findall(r"(?<![\w-])--\w[\w-]*\w", marginlab(command, "--help").out))
    assert {each for each in options if not re.search(rf"{each}\b(?!-)", manual)} == set()
