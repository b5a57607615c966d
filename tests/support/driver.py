"""Drives the real window as a person would: with the mouse, at data coordinates, and the keys."""

import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marginlab.box import Box
from marginlab.dataset import Dataset
from marginlab.document import Document, Layout, Scene
from marginlab.gui.state.workspace import Origin
from support.drawings import model_of

LEFT, RIGHT, MIDDLE = Qt.LeftButton, Qt.RightButton, Qt.MiddleButton
SQUARE = Box(-2, 2, -2, 2)
PATIENCE_SECONDS = 180  # only a failing test waits this long, however busy the machine


def spin():
    """Handles the events that are due now. For anything later, wait for its condition."""
    QApplication.processEvents(QEventLoop.AllEvents)
    QApplication.sendPostedEvents(None, QEvent.DeferredDelete)


def wait_until(condition):
    end = time.monotonic() + PATIENCE_SECONDS
    spin()
    while not condition():
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.002)  # noqa: TID251  # unlike QTest.qWait, it lets the queues' threads run
        spin()


def rgb(colour):
    return np.array(QColor(colour).getRgb()[:3], dtype=float)


def pixels_of(image):
    image = image.convertToFormat(image.Format.Format_RGBA8888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
    return rows[:, : image.width(), :3].astype(float)


class Driver:
    def __init__(self, window):
        self.window, self.store, self.canvas = window, window.store, window.canvas
        self.session, self.runner = window.session, window.session.runner
        self.sidebar, self.host = window.sidebar, window.sidebar.host

    @property
    def document(self):
        return self.store.document

    @property
    def xy(self):
        return self.document.points.values

    @property
    def solution(self):
        return self.runner.analysis.solution

    @property
    def steps(self):
        history = self.store.workspace.history
        return [history.text(place) for place in range(history.index())]

    def settle(self, queues=None):
        queues = queues or self.session.queues
        wait_until(lambda: self.runner.at_rest and all(queue.idle for queue in queues))
        spin()

    def run_down(self):
        """Until every queue is empty and every delayed action has happened: nothing is to come."""

        def is_over():
            delays = [each for each in self.window.findChildren(QTimer) if each.isSingleShot()]
            return self.session.idle and not any(each.isActive() for each in delays)

        wait_until(is_over)

    def load(self, xy=(), labels=1, box=SQUARE, layout=None, **model):
        document = Document(
            Dataset.from_signs(np.reshape(xy, (-1, 2)), labels), model=model_of(**model)
        )
        self.show(Scene(document, replace(layout or Layout(), box=box)))

    def show(self, scene):
        self.store.load("Open", scene, Origin(scene.document))
        self.store.workspace.history.clear()
        self.settle()

    def place(self, xy, plot=None):
        """The pixel of the window where a plot shows these data coordinates."""
        plot = plot or self.canvas
        x, y = plot.mapping.to_pixels(xy)[0]
        return plot.viewport().mapTo(self.window, QPoint(round(x), round(y)))

    def data_at(self, place):
        inside = self.canvas.viewport().mapFrom(self.window, place)
        return self.canvas.mapping.to_data(QPointF(inside))

    def _spot(self, where, plot=None):
        return where if isinstance(where, QPoint) else self.place(where, plot)

    def move(self, where, plot=None):
        QTest.mouseMove(self.window.windowHandle(), self._spot(where, plot))

    def press(self, where, button=LEFT, keys=Qt.NoModifier, plot=None):
        self.move(where, plot)
        QTest.mousePress(self.window.windowHandle(), button, keys, self._spot(where, plot))

    def release(self, where, button=LEFT, keys=Qt.NoModifier, plot=None):
        QTest.mouseRelease(self.window.windowHandle(), button, keys, self._spot(where, plot))
        spin()

    def click(self, where, button=LEFT, keys=Qt.NoModifier, plot=None):
        spot = self._spot(where, plot)
        self.press(spot, button, keys)
        self.release(spot, button, keys)

    def drag(self, start, end, button=LEFT, steps=6, plot=None):
        start, end = self._spot(start, plot), self._spot(end, plot)
        self.press(start, button)
        for step in range(1, steps + 1):
            self.move(start + (end - start) * (step / steps))
            spin()
        self.release(end, button)

    def wheel(self, where, notches):
        spot = QPointF(self._spot(where))
        QTest.wheelEvent(self.window.windowHandle(), spot, QPoint(0, 120 * notches))
        spin()

    def spot_in(self, widget, across=0.5, down=0.5):
        inside = QPoint(round(across * widget.width()), round(down * widget.height()))
        return widget.mapTo(self.window, inside)

    def push(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        self.click(self.spot_in(widget, min(0.5, 8 / widget.width())))

    def key(self, text):
        if not self.window.isActiveWindow():
            self.window.activateWindow()
            spin()
        QTest.keySequence(self.window.windowHandle(), QKeySequence(text))
        spin()

    def command(self, name):
        action = self.window.commands[name]
        assert action.isEnabled(), name
        action.trigger()
        spin()

    def choose(self, chooser, key):
        index = chooser.findData(key)
        assert index >= 0, key
        chooser.setCurrentIndex(index)
        chooser.activated.emit(index)
        spin()

    def type_in(self, field, text):
        field.setFocus()
        spin()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key_Return)
        self.canvas.setFocus()
        spin()

    def open_view(self, name):
        self.host.open(name)
        self.settle()
        return self.host.view_of(name)

    def dialog(self, kind):
        def shown():
            return [each for each in self.window.findChildren(kind) if each.isVisible()]

        wait_until(shown)
        return shown()[0]

    def picture(self):
        return Screenshot(self)


class Screenshot:
    def __init__(self, driver):
        self._driver = driver
        image = driver.window.grab().toImage()
        self.ratio, self.pixels = image.devicePixelRatio(), pixels_of(image)

    def patch(self, xy, reach=0, shift=(0, 0)):
        """The colours within so many pixels of data coordinates, one a row."""
        canvas = self._driver.canvas
        corner = canvas.viewport().mapTo(self._driver.window, QPoint())
        spot = canvas.mapping.to_pixels(xy)[0] + (corner.x(), corner.y()) + shift
        (x, y), r = np.floor(spot * self.ratio).astype(int), round(reach * self.ratio)
        return self.pixels[y - r : y + r + 1, x - r : x + r + 1].reshape(-1, 3)

    def has(self, colour, xy, reach=1, shift=(0, 0), tolerance=70):
        distances = np.linalg.norm(self.patch(xy, reach, shift) - rgb(colour), axis=1)
        return bool(distances.min() <= tolerance)

    def side(self, xy):
        """The class whose colour the shading there leans to: +1, −1, or 0 for none."""
        return side_of(self.patch(xy)[0], self._driver.store.theme)


def side_of(colour, theme):
    lean = np.asarray(colour) - rgb(theme.paper)
    if np.linalg.norm(lean) < 3:
        return 0
    towards = [rgb(each) - rgb(theme.paper) for each in (theme.positive, theme.negative)]
    cosines = [lean @ each / np.linalg.norm(each) for each in towards]
    return 1 if cosines[0] > cosines[1] else -1
