"""The real window, moved by real mouse events and timed until it has painted."""

import gc
import itertools
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice, pairwise
from typing import NamedTuple

from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marginlab.document import Document, Scene
from marginlab.gui import launch
from marginlab.gui.state.preferences import HOME_VARIABLE
from marginlab.gui.state.workspace import Origin
from marginlab.gui.window import Window
from marginlab.solvers.parameters import Parameter
from marginlab.worker import Worker

SIZE = 1280, 720
STEPS = 40
MOUSE_MILLISECONDS = 8  # an ordinary mouse reports 125 times a second
SECONDS, FEWEST_FRAMES = 1.5, 8
_PATIENCE_MILLISECONDS = 10_000
_LEFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Timed(NamedTuple):
    wall: float  # from the mouse move to the painted fit and bounds
    interface: float  # of that, the processor time of the interface thread


def application() -> QApplication:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication.instance() or QApplication(["benchmark"])
    assert isinstance(app, QApplication)
    return app


@contextmanager
def scratch_home() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ[HOME_VARIABLE] = folder
        yield


@contextmanager
def stage() -> Iterator["Stage"]:
    with scratch_home():
        launch.prepare(application())
        window = launch.open_window(Worker(), seeds=itertools.count(1))
        window.resize(*SIZE)
        gc.freeze()  # as the program does
        try:
            yield Stage(window)
        finally:
            window.shut_down()
            window.close()


class Stage:
    def __init__(self, window: Window) -> None:
        self.window, self.runner = window, window.session.runner
        self._painted: list[float] = []  # when each new fit was
        self._last: object = None
        window.canvas.scene().sigPrepareForPaint.connect(self._note_paint)

    def show(self, document: Document, view: str = "") -> None:
        self.window.store.load("Open", Scene(document), Origin(document))
        if view:
            self.window.sidebar.host.open(view)
        self.settle()

    def settle(self) -> None:
        self._wait(lambda: self.window.session.idle)

    def drag(self, index: int) -> list[QPoint]:
        """The path of a drag of one point. It starts where the button goes down."""
        canvas = self.window.canvas
        x, y = canvas.mapping.to_pixels(self.window.store.document.points.values[index])[0]
        start = canvas.mapTo(self.window, QPoint(round(x), round(y)))
        return [start + QPoint(3, 2) * step for step in _there_and_back(10)]

    def drag_of_a_support_vector(self) -> list[QPoint]:
        """Or of the first point, where all of them count."""
        assert self.runner.analysis
        support = self.runner.analysis.fit.support
        return self.drag(0 if support is None else int(support[0]))

    def slide(self, parameter: Parameter) -> list[QPoint]:
        """Likewise for a slider, at about a position a step."""
        slider = self.window.model.sliders[parameter].slider
        pitch = (slider.width() - 14) / slider.maximum()
        inside = QPoint(round(7 + pitch * slider.value()), slider.height() // 2)
        start = slider.mapTo(self.window, inside)
        steps = _there_and_back(min(10, (slider.maximum() - slider.value()) // 2))
        return [start + QPoint(round(max(pitch, 1.5) * step), 0) for step in steps]

    def latencies(self, path: list[QPoint]) -> list[Timed]:
        """Each move waits until the last one's fit has been painted."""
        times = []
        with self._holding(path[0]):
            for spot in islice(cycle(path[1:]), STEPS):
                began = time.perf_counter(), time.thread_time()
                self._move(spot)
                self._await_paint()
                times.append(Timed(time.perf_counter() - began[0], time.thread_time() - began[1]))
        return times

    def intervals(self, path: list[QPoint]) -> list[float]:
        """Between the paints of new fits, while the mouse goes on moving as a real one does."""
        spots, painted = cycle(path[1:]), self._painted
        mouse = QTimer(interval=MOUSE_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        mouse.timeout.connect(lambda: self._move(next(spots)))
        with self._holding(path[0]):
            painted.clear()
            mouse.start()
            while len(painted) <= FEWEST_FRAMES or painted[-1] - painted[0] < SECONDS:
                self._await_paint()
            mouse.stop()
            return [later - earlier for earlier, later in pairwise(painted)]

    def _move(self, spot: QPoint) -> None:
        """QTest would also process events, and so let a frame slip by uncounted."""
        where = QPointF(spot), QPointF(self.window.mapToGlobal(spot))
        event = QMouseEvent(QEvent.Type.MouseMove, *where, Qt.MouseButton.NoButton, *_LEFT)
        QApplication.sendEvent(self.window.windowHandle(), event)

    @contextmanager
    def _holding(self, spot: QPoint) -> Iterator[None]:
        handle = self.window.windowHandle()
        QTest.mouseMove(handle, spot)
        QTest.mousePress(handle, *_LEFT, spot)
        self.settle()
        yield
        QTest.mouseRelease(handle, *_LEFT, spot)
        self.window.store.undo()
        self.settle()

    def _note_paint(self) -> None:
        if self.runner.analysis is not self._last:
            self._last = self.runner.analysis
            self._painted.append(time.perf_counter())

    def _await_paint(self) -> None:
        """Of the next fit to arrive."""
        more = QEventLoop.ProcessEventsFlag.WaitForMoreEvents
        count, limit = len(self._painted), QTimer(singleShot=True)
        limit.start(_PATIENCE_MILLISECONDS)
        while len(self._painted) == count:
            QApplication.processEvents(more)
            if not limit.isActive():
                raise AssertionError(f"No frame came: {self.window.store.document.model}")
        if self.runner.frame is None or self.runner.frame.picture is None:
            raise AssertionError(f"There is no fit to time: {self.window.store.document.model}")

    @staticmethod
    def _wait(condition: Callable[[], bool]) -> None:
        loop = QEventLoop()
        while True:
            QTimer.singleShot(20, loop.quit)
            loop.exec()
            if condition():
                return


def _there_and_back(reach: int) -> list[int]:
    return [0, *range(2, reach + 1), *range(reach - 1, 0, -1)]
