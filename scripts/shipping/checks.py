"""Tries an installed or bundled Marginlab from outside: first its commands, then its window."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import openpyxl
from scipy.io import savemat
from start import SMOKE_OPTION

ROOT = Path(__file__).resolve().parents[2]
START = Path(__file__).with_name("start.py")
MOST_SECONDS = 1800

Command = Sequence[str | Path]

# The widest margin between these is 1, about the line x = 1.
_ROWS = [(0, 0, -1), (0, 1, -1), (2, 0, 1), (2, 1, 1)]
_SIGNATURES = {".png": b"\x89PNG", ".svg": b"<svg", ".pdf": b"%PDF"}


def check(name: str, program: Command, window: Command) -> None:
    """`program` is the marginlab command, and `window` runs start.py. Exits if anything fails."""
    kept = ROOT / "build" / "checks" / name
    shutil.rmtree(kept, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix="marginlab ü ", ignore_cleanup_errors=True) as place:
        folder = Path(place)
        try:
            _check_fits(program, folder)
            _check_drawing(program, folder)
            _check_window(window, folder)
        finally:
            shutil.copytree(folder, kept)
    say(f"{name}: passed. The pictures are in {kept}.")


def _check_fits(program: Command, folder: Path) -> None:
    """A format for each library that reads one."""
    book = openpyxl.Workbook()
    for row in [("x", "y", "label"), *_ROWS]:
        book.active.append(row)
    book.save(folder / "points.xlsx")
    savemat(folder / "points.mat", {"points": np.array(_ROWS, float)})
    lines = ["Größe,Höhe,Klasse", *(",".join(map(str, row)) for row in _ROWS)]
    (folder / "数据.csv").write_text("\n".join(lines), "cp1252")
    names = ["数据.csv", "points.xlsx", "points.mat"]
    out = run([*program, "fit", *names, "--method", "hard-svm", "--json"], folder)
    for name, fit in zip(names, map(json.loads, out.splitlines()), strict=True):
        is_right = np.allclose([*fit["w"], fit["b"], fit["margin"]], [1, 0, -1, 1])
        expect(f"fit {name}", is_right and fit["file"] == name)


def _check_drawing(program: Command, folder: Path) -> None:
    run([*program, "plot", "数据.csv", "--kernel", "rbf", "-o", "plot.png"], folder)
    expect("plot", _is_figure(folder / "plot.png"))


def _check_window(window: Command, folder: Path) -> None:
    report = folder / "report.txt"
    try:
        run(with_display([*window, SMOKE_OPTION, folder]), folder)
    finally:
        lines = report.read_text("utf-8").splitlines() if report.exists() else []
        say("\n".join(f"  {line}" for line in lines))
    expect("the window", lines[-1:] == ["passed"])
    for suffix in _SIGNATURES:
        expect(f"exported {suffix}", _is_figure(folder / f"exported{suffix}"))


def _is_figure(path: Path) -> bool:
    content = path.read_bytes()
    return _SIGNATURES[path.suffix] in content[:500] and len(content) > 5000


def with_display(command: Command) -> Command:
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        return command
    if not shutil.which("xvfb-run"):
        sys.exit("The window needs a display. Without one, install xvfb.")
    return ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1440x900x24", *command]


def run(command: Command, folder: Path) -> str:
    """Its output. Exits if it fails."""
    finished = subprocess.run(
        command,
        cwd=folder,
        input="",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=MOST_SECONDS,
        check=False,
    )
    if finished.returncode:
        words = " ".join(map(str, command))
        sys.exit(f"{finished.stdout}{finished.stderr}Status {finished.returncode} from {words}")
    return finished.stdout


def expect(what: str, holds: bool) -> None:
    if not holds:
        sys.exit(f"{what}: FAILED")
    say(f"{what}: ok")


def say(message: str) -> None:
    print(message.encode("ascii", "backslashreplace").decode(), flush=True)  # on any console
