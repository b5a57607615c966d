"""Installs the last commit outside the checkout, from a wheel and from a git URL, and tries each.

As for a user, nothing is pinned and no extra is installed. It needs uv and git.
"""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from checks import ROOT, START, check, run


def build_wheel(folder: Path) -> Path:
    """By way of the source archive, so that nothing comes from a stale build folder."""
    run(["git", "clone", "--quiet", ROOT, "source"], folder)
    run(["uv", "build", "--out-dir", "wheels", "source"], folder)
    shutil.rmtree(folder / "source", ignore_errors=True)
    return next(folder.glob("wheels/*.whl"))


def try_install(name: str, requirement: str | Path, folder: Path) -> None:
    programs = folder / name / ("Scripts" if os.name == "nt" else "bin")
    run(["uv", "venv", "--python", sys.executable, name], folder)
    run(["uv", "pip", "install", "--python", name, requirement], folder)
    check(name, [programs / "marginlab"], [programs / "python", START])


def main() -> None:
    argparse.ArgumentParser("scripts/check-install", description=__doc__).parse_args()
    if not (shutil.which("uv") and shutil.which("git")):
        sys.exit("This needs uv and git.")
    commit = run(["git", "rev-parse", "HEAD"], ROOT).strip()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as place:
        folder = Path(place)
        try_install("wheel", build_wheel(folder), folder)
        try_install("git-url", f"git+{ROOT.as_uri()}@{commit}", folder)


if __name__ == "__main__":
    main()
