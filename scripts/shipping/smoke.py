"""Opens the real window and has it fit, play a lesson, read a workbook and export figures.

It runs inside the installation that is being checked, and leaves a report and pictures in a folder.
"""

import os
import time
import traceback
from collections.abc import Callable, Iterator
from importlib.metadata import distribution
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialog, QLabel

from marginlab.gui.dialogs import prompts
from marginlab.gui.launch import Application
from marginlab.gui.state.preferences import HOME_VARIABLE
from marginlab.gui.window import Window
from marginlab.lessons.markup import formulas_in
from marginlab.typeset import INK

PATIENCE_SECONDS = 300

Waits = Iterator[Callable[[], object]]  # a step yields each condition that it waits for


def fit(window: Window, folder: Path) -> Waits:
    yield lambda: window.session.runner.frame and window.session.idle
    assert _status(window) == "optimal", _status(window)


def lesson(window: Window, folder: Path) -> Waits:
    """Every step of the first lesson, with every formula."""
    session, store, formulas = window.session, window.store, set()
    window.commands["Forward"].trigger()
    while True:
        assert store.document.lesson
        assert store.document.step
        wanted = formulas_in(store.document.step)
        yield lambda: all(map(session.typesetter.svg, wanted)) and session.idle  # noqa: B023
        formulas |= set(wanted)
        if store.document.place + 1 == len(store.document.lesson.steps):
            break
        window.commands["Forward"].trigger()
    unset = [each for each in formulas if INK not in (session.typesetter.svg(each) or "")]
    assert formulas
    assert not unset, unset


def workbook(window: Window, folder: Path) -> Waits:
    window.opening.open(folder / "points.xlsx")
    yield lambda: window.store.workspace.origin.name == "points.xlsx" and window.session.idle
    assert window.store.document.points.values.tolist() == [[0, 0], [0, 1], [2, 0], [2, 1]]
    assert _status(window) == "optimal", _status(window)


def export(window: Window, folder: Path) -> Waits:
    for suffix in (".png", ".svg", ".pdf"):
        path = folder / f"exported{suffix}"
        setattr(prompts, "file_to_save", lambda *_, answer=path: answer)  # noqa: B010
        QTimer.singleShot(0, window.commands["Export Figure"].trigger)
        yield path.exists


def _status(window: Window) -> str:
    analysis = window.session.runner.analysis
    return analysis.solution.status if analysis else "no fit"


def _refuse_dialogs(folder: Path) -> None:
    """None is expected, so one that shows holds a refusal or a fault."""
    for each in QApplication.topLevelWidgets():
        if isinstance(each, QDialog) and each.isVisible():
            each.grab().save(str(folder / "dialog.png"))
            raise AssertionError([label.text() for label in each.findChildren(QLabel)])


def _steps(folder: Path, report: list[str]) -> Waits:
    (window,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, Window))
    report.append(f"window on {QApplication.platformName()}")
    for step in (fit, lesson, workbook, export):
        yield from step(window, folder)
        window.grab().save(str(folder / f"window-{step.__name__}.png"))
        report.append(step.__name__)


def main(folder: Path) -> int:
    """The folder holds points.xlsx."""
    os.environ[HOME_VARIABLE] = str(folder / "home")
    app = Application()
    report: list[str] = []
    steps = _steps(folder, report)
    condition: Callable[[], object] | None = None
    since = time.monotonic()

    def advance() -> None:
        nonlocal condition, since
        try:
            _refuse_dialogs(folder)
            if condition is None or condition():
                condition, since = next(steps), time.monotonic()
            elif time.monotonic() - since > PATIENCE_SECONDS:
                raise TimeoutError("The next step did not finish.")
        except Exception as error:
            timer.stop()
            failed = not isinstance(error, StopIteration)
            report.append(traceback.format_exc() if failed else "passed")
            app.exit(failed)
        (folder / "report.txt").write_text("\n".join(report), "utf-8")

    timer = QTimer(app, interval=100)
    timer.timeout.connect(advance)
    timer.start()
    (command,) = distribution("marginlab").entry_points.select(group="gui_scripts")
    status: int = command.load()([])
    return status
