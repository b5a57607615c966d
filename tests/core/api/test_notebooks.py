"""Pictures and windows from Python, which run in processes of their own."""

import base64
import os
import signal
import sys
from pathlib import Path

import nbformat
import numpy as np
import psutil
import pytest
from nbclient import NotebookClient
from PySide6.QtGui import QImage

import marginlab
from marginlab.api import window
from support.drawings import moons
from support.driver import pixels_of, wait_until

ROOT = Path(__file__).resolve().parents[3]
X, SIGNS = moons(20)
GUEST = """
import os, signal, sys
from pathlib import Path
sys.path.insert(0, {tests!r})
from PySide6.QtCore import QTimer
from marginlab.gui import guest, launch
from marginlab.gui.dialogs import prompts
from support.driver import RIGHT, Driver, wait_until

said, opened = Path({said!r}), launch.open_window
prompts.about_unsaved = lambda *_: said.write_text("asked to save") and "discard"

def act(ui):
    ui.settle()
    {script}
    ui.window.close()

def open_window(*arguments):
    window = opened(*arguments)
    QTimer.singleShot(0, lambda: act(Driver(window)))
    return window

launch.open_window = open_window
sys.exit(guest.main(sys.argv[1] == "draw"))
"""


@pytest.fixture
def user(home, tmp_path, monkeypatch):
    """Puts somebody at the next window, who runs a line and closes it. Gives what they noted."""

    def seat(script):
        said = tmp_path / "said"
        source = GUEST.format(tests=str(ROOT / "tests"), said=str(said), script=script)
        monkeypatch.setattr(window, "GUEST", ("-c", source))
        return said

    return seat


def test_draw_returns_what_was_clicked_with_no_saving_step(user):
    said = user("ui.click((-0.5, 0.25)); ui.click((0.5, 0), RIGHT)")
    points, labels = marginlab.draw()
    assert points == pytest.approx(np.array([[-0.5, 0.25], [0.5, 0]]), abs=0.02)
    assert labels.tolist() == [1, -1] and not said.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no process groups to signal")
def test_after_an_interrupt_the_window_stays_and_offers_to_save(user, tmp_path):
    go = tmp_path / "go"
    said = user(
        "assert os.getpgid(0) != os.getpgid(os.getppid()); ui.click((0, 0)); "
        f"os.kill(os.getppid(), signal.SIGUSR1); wait_until(Path({str(go)!r}).exists)"
    )
    usual = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            marginlab.draw()
    finally:
        signal.signal(signal.SIGUSR1, usual)
    go.touch()
    wait_until(said.exists)


def test_show_returns_while_the_window_is_open_on_the_points(user, tmp_path):
    go = tmp_path / "go"
    said = user(
        f"wait_until(Path({str(go)!r}).exists); "
        "said.write_text(f'{len(ui.xy)} {ui.solution.model.kernel} {ui.document.points.classes}')"
    )
    marginlab.show(X, np.where(SIGNS > 0, "up", "down"), kernel="rbf")
    go.touch()
    wait_until(lambda: said.exists() and said.read_text())
    assert said.read_text() == "20 rbf ('down', 'up')"


@pytest.mark.parametrize(
    ("points", "y", "keywords"),
    [
        (X, SIGNS, {}),
        (X[:, :1], np.where(SIGNS > 0, "a", "b"), {}),
        (np.c_[X, X], np.arange(20) % 3 * 10, {}),
        (X, X[:, 0] ** 2, {"method": "ridge"}),
    ],
)
def test_untouched_points_come_back_as_they_went(points, y, keywords):
    given = window.Arguments.of(points, y, None, keywords)
    text = window.files.scene_to_text(window.Scene(given.document))
    back = window._points(window.files.scene_from_text(text).document, given)
    assert (back[0].tolist(), back[1].tolist()) == (points.tolist(), y.tolist())


@pytest.mark.skipif(sys.platform != "linux", reason="there is always a display")
def test_no_display_is_a_message(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    before = psutil.Process().children()
    with pytest.raises(RuntimeError, match="needs a display"):
        marginlab.draw()
    assert set(psutil.Process().children()) <= set(before)


def test_a_picture_that_cannot_be_saved_says_why(tmp_path):
    with pytest.raises(ValueError, match=r"figure\.gif.*\.png|\.png.*figure\.gif"):
        marginlab.fit(X, SIGNS).plot(tmp_path / "figure.gif")


def test_the_example_notebook_runs_with_no_display(tmp_path, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", os.pathsep.join([str(Path(sys.executable).parent), os.defpath]))
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("import sys; 'PySide6' in sys.modules"))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        out.data for cell in notebook.cells for out in cell.get("outputs", ()) if "data" in out
    ]
    (fit,) = (each for each in shown if "image/png" in each)
    picture = pixels_of(QImage.fromData(base64.b64decode(fit["image/png"])))
    assert len(np.unique(picture.reshape(-1, picture.shape[-1]), axis=0)) > 100
    assert "Support vectors" in fit["text/html"] and "95% confidence" in fit["text/html"]
    assert "<svg" in (tmp_path / "figure.svg").read_text("utf-8")
    assert shown[-1]["text/plain"] == "False"
