"""The wheel holds the whole source, and works far from the checkout."""

import shutil
import zipfile
from pathlib import Path

import pytest

from support.commands import python

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = {
    "core": "marginlab",
    "docs": "marginlab/resources/manual",
    "gui": "marginlab/gui",
    "resources": "marginlab/resources",
    "solvers": "marginlab/solvers",
}
LITTER = shutil.ignore_patterns("__pycache__", ".*")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy, so that no stale build folder can hide a missing file."""
    folder = tmp_path_factory.mktemp("source")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, folder / name, ignore=LITTER)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source):
    run = python("-c", "import setuptools.build_meta as b; b.build_wheel('dist')", cwd=source)
    assert run.status == 0, run.err
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as archive:
        yield archive


def test_the_wheel_holds_every_source_file_and_no_other(source, wheel):
    expected = {
        f"{package}/{path.relative_to(source / folder).as_posix()}"
        for folder, package in PACKAGES.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected


@pytest.mark.parametrize("command", ["marginlab", "marginlab-gui"])
def test_the_wheel_runs_with_its_resources(wheel, tmp_path, command):
    wheel.extractall(tmp_path)
    script = """
import sys
sys.path.insert(0, sys.argv[1])
from importlib.metadata import distribution
from marginlab import lessons, manual
assert manual.FOLDER.is_relative_to(sys.argv[1]) and manual.pages()
example = lessons.examples()[0].path
assert example.is_relative_to(sys.argv[1]), example
(command,) = distribution("marginlab").entry_points.select(name=sys.argv[2])
sys.exit(command.load()(["plot", str(example), "-o", "example.png"]))
"""
    assert python("-c", script, tmp_path, command, cwd=tmp_path) == (0, "", "")
    assert (tmp_path / "example.png").stat().st_size > 10_000
