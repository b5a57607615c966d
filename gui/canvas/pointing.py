"""Panning, cursors and the snapping grid."""

from collections.abc import Callable
from functools import cache

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QCursor, QKeyEvent, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from marginlab.box import Box
from marginlab.gui.canvas import viewport
from marginlab.gui.canvas.tools import Tool
from marginlab.gui.figure.mapping import Mapping
from marginlab.gui.figure.marks import Segments, Stroke
from marginlab.gui.state.pointer import Drag, Pointer, grid_steps
from marginlab.gui.theme import Theme, translucent


class Panning(Drag):
    def __init__(self, pointer: Pointer, go_to: Callable[[Box], None]) -> None:
        self._start, self._go_to = pointer, go_to

    def move(self, pointer: Pointer) -> None:
        by = self._start.xy - self._start.mapping.to_data(pointer.position)
        self._go_to(viewport.shifted(self._start.mapping.box, by))


class SpaceWatcher(QObject):
    """Filters the window's events, so that Space pans whichever control has the keyboard."""

    changed = Signal()

    def __init__(self, canvas: QWidget) -> None:
        super().__init__(canvas)
        self.held = False
        self.pointed = False  # the mouse has moved over the canvas since the last other key

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.FocusOut:
            self._hold(False)
        if kind not in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
            return False
        assert isinstance(event, QKeyEvent)
        if event.key() != Qt.Key.Key_Space:
            self.pointed = False
            return False
        ours = self.pointed or QApplication.focusWidget() is self.parent()
        if not event.isAutoRepeat():
            self._hold(kind == QEvent.Type.KeyPress)
        return ours

    def _hold(self, held: bool) -> None:
        if held != self.held:
            self.held = held
            self.changed.emit()


@cache
def cursor_of(tool: Tool, ink: str, ratio: float) -> QCursor:
    if not tool.radius:
        return QCursor(tool.cursor)
    middle = tool.radius + 2
    pixmap = QPixmap(round(2 * middle * ratio), round(2 * middle * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(ink), 1.3))
        for radius in (tool.radius, 0.7):
            painter.drawEllipse(QPointF(middle, middle), radius, radius)
    return QCursor(pixmap, middle, middle)


def grid_lines(mapping: Mapping, theme: Theme) -> Segments:
    left, right, bottom, top = mapping.box
    across, up = grid_steps(mapping)
    xs = across * np.arange(np.ceil(left / across), right / across)
    ys = up * np.arange(np.ceil(bottom / up), top / up)
    starts = np.array([(x, bottom) for x in xs] + [(left, y) for y in ys]).reshape(-1, 2)
    ends = np.array([(x, top) for x in xs] + [(right, y) for y in ys]).reshape(-1, 2)
    return Segments(starts, ends, Stroke(translucent(theme.ink, 0.08)))
