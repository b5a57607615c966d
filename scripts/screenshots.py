"""Regenerates the pictures in docs/images from the real window."""

import itertools
import os
import tempfile
from pathlib import Path

import animation
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from marginlab import lessons
from marginlab.gui import launch
from marginlab.gui.state.preferences import HOME_VARIABLE
from marginlab.gui.window import Window
from marginlab.worker import Worker

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def settle(window: Window) -> None:
    loop = QEventLoop()
    calm = 0
    while calm < 3:
        QTimer.singleShot(100, loop.quit)
        loop.exec()
        calm = calm + 1 if window.session.idle else 0


def capture(window: Window, name: str) -> None:
    settle(window)
    window.grab().save(str(IMAGES / f"{name}.png"))


def open_example(window: Window, name: str) -> None:
    window.opening.example(next(each for each in lessons.examples() if each.name == name))


def main() -> None:
    window = launch.open_window(Worker(), seeds=itertools.count(1))
    window.resize(1280, 720)
    window.appearance.choose("light")
    capture(window, "window")
    animation.record(window, lambda: settle(window), IMAGES / "drag.gif")
    window.appearance.choose("dark")
    open_example(window, "hard-margin")
    window.store.set_layer("theta", True)
    window.explanation.show_topic("margin-l2")
    capture(window, "bound")
    window.appearance.choose("light")
    open_example(window, "moons")
    window.sidebar.host.open("repeat")
    capture(window, "repeat")
    window.shut_down()


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ[HOME_VARIABLE] = home
        app = QApplication(["screenshots", "-platform", "offscreen"])
        launch.prepare(app)
        main()
