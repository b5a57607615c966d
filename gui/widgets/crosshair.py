"""A mouse that is worked with the keys, so that every click and drag on a plot needs none."""

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from marginlab.gui.figure.marks import Markers
from marginlab.gui.figure.plot import Plot
from marginlab.gui.theme import translucent
from marginlab.solvers.arrays import Floats

_Key, _Type, _Modifier = Qt.Key, QEvent.Type, Qt.KeyboardModifier
ARROWS = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, 1),
    _Key.Key_Down: (0, -1),
}
_ENTER = _Key.Key_Return, _Key.Key_Enter
_TAB = _Key.Key_Tab, _Key.Key_Backtab
_STEP, _STRIDE = 5, 40  # pixels; the step is less than a point's reach, so none is passed over
_GAP, _ARM = 6, 15  # pixels, before the theme's scale


def jump_keys() -> str:
    """Ctrl+arrows, as this system writes it."""
    return QKeySequence("Ctrl+A").toString(QKeySequence.SequenceFormat.NativeText)[:-1] + "arrows"


class Crosshair(QWidget):
    """Tab or Enter brings it up. The arrows move it, and Enter is its button.

    It sends the plot ordinary mouse events, so a tool or a view has nothing to add for it.
    """

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self._plot = plot
        self.at = QPointF(-1, -1)  # in the plot's pixels
        self._pressed_with: Qt.KeyboardModifier | None = None  # while Enter is down
        self._has_pressed = False
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        plot.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isValid(self._plot):
            return False  # it loses the focus while it is being deleted
        kind = event.type()
        if isinstance(event, QKeyEvent):
            return self._plot.hasFocus() and self._take_key(event)  # not those of a message on it
        if kind == _Type.Resize:
            self.setGeometry(self._plot.rect())
        elif kind == _Type.FocusOut and not self.isHidden():
            QTimer.singleShot(0, self, self.put_away)  # so never, if the program is ending
        return False

    def give_way_to(self, event: QMouseEvent) -> None:
        """Goes when the real mouse is used."""
        if event.spontaneous() and self._pressed_with is None:
            self.hide()

    def put_away(self) -> None:
        self._let_go()
        self.hide()
        QCoreApplication.sendEvent(self._plot, QEvent(_Type.Leave))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, frame = self._plot.theme, self._plot.frame
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self._has_pressed:
                self._paint_keys(painter)
            painter.setPen(QPen(QColor(theme.accent), 1.5))
            painter.drawRect(frame)
            for colour, width in ((theme.paper, 4.5), (theme.ink, 1.8)):
                painter.setPen(QPen(QColor(colour), width * theme.scale))
                for way in ARROWS.values():
                    unit = QPointF(*way) * theme.scale
                    painter.drawLine(self.at + unit * _GAP, self.at + unit * _ARM)

    def _paint_keys(self, painter: QPainter) -> None:
        theme = self._plot.theme
        text = f"Arrows move, and {jump_keys()} jump. Enter clicks; hold it to drag."
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
        room = self._plot.frame.adjusted(10, 6, -10, 0)
        painter.setFont(theme.font())
        plate = painter.boundingRect(room, flags, text).adjusted(-6, -2, 6, 2)
        painter.fillRect(plate, QColor(translucent(theme.paper, 0.86)))
        painter.setPen(QColor(theme.ink))
        painter.drawText(room, flags, text)

    def _take_key(self, event: QKeyEvent) -> bool:
        kind, key, modifiers = event.type(), _Key(event.key()), event.modifiers()
        if kind == _Type.KeyRelease:
            # The press of Tab went to the control before. With Alt it came from another program.
            if key in _TAB and not modifiers & ~_Modifier.ShiftModifier:
                self._bring_up()
            elif key in _ENTER and not event.isAutoRepeat():
                self._let_go()
            return False
        backs_out = key == _Key.Key_Escape and self._pressed_with is None  # a drag is the window's
        if not (key in _ENTER or (self.isVisible() and (key in ARROWS or backs_out))):
            return False
        event.accept()
        if kind == _Type.ShortcutOverride:
            return True
        if backs_out:
            self.put_away()
        elif key in ARROWS:
            self._step(np.multiply(ARROWS[key], (1.0, -1.0)), modifiers)
        elif self.isHidden():
            self._bring_up()
        elif self._pressed_with is None and not event.isAutoRepeat():
            self._pressed_with, self._has_pressed = modifiers & _Modifier.ShiftModifier, True
            self._send(_Type.MouseButtonPress)
        return True

    def _bring_up(self) -> None:
        frame = self._plot.frame
        self.setGeometry(self._plot.rect())
        self.show()
        self._go_to(self.at if frame.contains(self.at) else frame.center())

    def _step(self, way: Floats, modifiers: Qt.KeyboardModifier) -> None:
        if modifiers & _Modifier.ControlModifier:
            by = self._to_next_marker(way)
        else:
            by = way * (_STRIDE if modifiers & _Modifier.ShiftModifier else _STEP)
        self._go_to(self.at + QPointF(*by))

    def _to_next_marker(self, way: Floats) -> Floats:
        """The offset of the nearest point or handle that lies this way, or 0 if none does."""
        plot = self._plot
        places = [
            plot.mapping.visible(mark.xy)
            for mark in plot.figure.marks
            if isinstance(mark, Markers) and (mark.points is not None or mark.hint)
        ]
        offsets = np.vstack([np.empty((0, 2)), *places]) - (self.at.x(), self.at.y())
        offsets = offsets[offsets @ way > 0.5]
        if not len(offsets):
            return np.zeros(2)
        ahead, aside = offsets @ way, np.abs(offsets @ way[::-1])
        nearest: Floats = offsets[np.argmin(ahead + 2 * aside)]
        return nearest

    def _go_to(self, at: QPointF) -> None:
        inside = self._plot.frame.adjusted(1, 1, -1, -1)
        x = min(max(at.x(), inside.left()), inside.right())
        self.at = QPointF(x, min(max(at.y(), inside.top()), inside.bottom()))
        self._send(_Type.MouseMove)

    def _let_go(self) -> None:
        if self._pressed_with is not None:
            self._pressed_with = None
            self._send(_Type.MouseButtonRelease)

    def _send(self, kind: QEvent.Type) -> None:
        left, none, viewport = (
            Qt.MouseButton.LeftButton,
            Qt.MouseButton.NoButton,
            self._plot.viewport(),
        )
        button = none if kind == _Type.MouseMove else left
        held = none if self._pressed_with is None else left
        keys = self._pressed_with or _Modifier.NoModifier
        event = QMouseEvent(kind, self.at, viewport.mapToGlobal(self.at), button, held, keys)
        QCoreApplication.sendEvent(viewport, event)
        self.update()
