"""The whole program, started in a process of its own as a desktop starts it."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from support.commands import python
from support.driver import wait_until

TESTS = Path(__file__).resolve().parents[1]
START = """
import os, sys, traceback
from pathlib import Path
sys.path.insert(0, {tests!r})
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from marginlab.gui import launch
from marginlab.worker import Worker
from support.driver import Driver, wait_until

def act():
    try:
        (window,) = (each for each in app.topLevelWidgets() if isinstance(each, launch.Window))
        use(Driver(window))
    except Exception:
        traceback.print_exc()
    app.exit(0)

app = launch.Application()
{script}
QTimer.singleShot(0, act)
sys.exit(launch.run(Worker(), None))
"""


def started(script, folder, **env):
    """What the program printed, when the script's `use` had been given its window."""
    run = python("-c", START.format(tests=str(TESTS), script=script), env=env, cwd=folder)
    assert run.status == 0 and "Traceback" not in run.err, run.err
    return run.out.split()


def test_a_file_from_finder_opens_even_if_it_comes_before_the_window(home, tmp_path):
    (tmp_path / "two.csv").write_text("x,y,label\n0,0,-1\n2,0,1\n")
    script = """
app.sendEvent(app, QFileOpenEvent(os.path.abspath("two.csv")))
def use(ui):
    wait_until(lambda: len(ui.xy) == 2)
    print(ui.store.workspace.origin.name)
"""
    assert started(script, tmp_path) == ["two.csv"]


@pytest.fixture
def weston(qapp, monkeypatch):
    if not shutil.which("weston"):
        pytest.skip("weston is not installed")
    with tempfile.TemporaryDirectory() as folder:  # pytest's own is too long for a socket's name
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        monkeypatch.setenv("WAYLAND_DISPLAY", "marginlab")
        options = "--backend=headless-backend.so --use-pixman --no-config --socket=marginlab"
        command = ["weston", *options.split(), "--width=1400", "--height=900"]
        with subprocess.Popen(command) as compositor:
            try:
                wait_until(lambda: Path(folder, "marginlab").exists() or compositor.poll())
                yield
            finally:
                compositor.terminate()


def test_under_wayland_a_click_is_fitted_and_drawn(weston, home, tmp_path):
    script = """
def use(ui):
    wait_until(ui.window.windowHandle().isExposed)
    ui.load([(-1, 0)], -1, method="hard-svm")
    ui.click((1, 0))
    ui.settle()
    picture = ui.picture()
    sides = picture.side((-1.5, 1)), picture.side((1.5, 1))
    ui.command("Present")
    wait_until(lambda: ui.window.size() == ui.window.screen().size())
    print(app.platformName(), round(ui.solution.margin, 1), *sides, ui.window.width())
"""
    printed = started(script, tmp_path, QT_QPA_PLATFORM="wayland", DISPLAY=None)
    assert printed == ["wayland", "1.0", "-1", "1", "1400"]
