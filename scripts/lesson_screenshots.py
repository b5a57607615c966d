"""Saves a screenshot of every step of a course, as PageDown alone brings them up."""

import argparse
import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QScrollArea

from marginlab import lessons
from marginlab.gui import launch
from marginlab.gui.state.preferences import HOME_VARIABLE
from marginlab.gui.window import Window
from marginlab.worker import Worker

SIZE = 1280, 720
TICK_MILLISECONDS = 60


def settle(window: Window, seconds: float) -> None:
    """A view that plays never comes to rest, so there is a limit."""
    loop, calm = QEventLoop(), 0
    for _ in range(round(1000 * seconds / TICK_MILLISECONDS)):
        QTimer.singleShot(TICK_MILLISECONDS, loop.quit)
        loop.exec()
        calm = calm + 1 if window.session.idle else 0
        if calm == 4:
            return


def flaws(window: Window) -> list[str]:
    """What a lecturer would have to scroll for, or could not read from the back."""
    areas = [
        *window.slide.findChildren(QScrollArea),
        *window.sidebar.host.findChildren(QScrollArea),
    ]
    found = ["scrolls" for each in areas if each.isVisible() and each.verticalScrollBar().maximum()]
    if window.slide.isVisible() and window.slide.text.pixels < 20:
        found.append(f"type of {window.slide.text.pixels} px")
    found += ["still at work"] * (not window.session.idle)
    return found + ["window too large"] * (window.size().toTuple() != SIZE)


def give(
    window: Window, entries: list[lessons.Entry], mode: str, given: argparse.Namespace
) -> None:
    course, store = window.course, window.store
    if window.appearance.presenting != (mode == "presenting"):
        window.appearance.toggle_presenting()
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(*SIZE)
    course.open(0, entries, step=0)
    course.reset()
    while True:
        settle(window, given.wait)
        name = f"{entries[course.place].name}-{store.document.place + 1:02}"
        path = given.output / f"{name}{'b' * store.revealed}-{mode}.png"
        window.grab().save(str(path))
        print(path, *flaws(window), sep="  ", flush=True)
        if not course.has_next:
            return
        course.forward()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path, help="a folder of lessons, or one lesson")
    parser.add_argument("output", type=Path, help="a folder for the pictures")
    parser.add_argument("--only", choices=("presenting", "window"), help="by default, both")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--wait", type=float, default=30, help="seconds for a step, at most")
    given = parser.parse_args()
    course = given.course.absolute()
    entries = list(lessons.in_folder(course)) if course.is_dir() else [lessons.Entry(course)]
    for entry in entries:
        entry.scene()  # a lesson that is refused stops this at once
    given.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ[HOME_VARIABLE] = home
        launch.prepare(QApplication(["screenshots", "-platform", "offscreen"]))
        window = launch.open_window(Worker())
        window.appearance.choose("dark" if given.dark else "light")
        try:
            settle(window, 120)  # the workers start
            for mode in [given.only] if given.only else ["presenting", "window"]:
                give(window, entries, mode, given)
        finally:
            window.shut_down()


if __name__ == "__main__":
    main()
