"""A pointer and a pen. They lie over the window like a sheet of glass, and edit nothing."""

from typing import Literal

from PySide6.QtCore import QEvent, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from marginlab.gui.state.store import Store
from marginlab.gui.theme import translucent
from marginlab.gui.widgets.events import Listener

Mode = Literal["", "pointer", "pen"]
_GLOW, _DOT, _LINE = 15, 5, 2.4  # pixels, before the theme's scale


class Ink(QWidget):
    """With neither in hand, the mouse passes through. Strokes last until the step changes."""

    changed = Signal()

    def __init__(self, store: Store, covered: QWidget) -> None:
        super().__init__(covered)
        self._store = store
        self.mode: Mode = ""
        self.strokes: list[list[QPointF]] = []
        self._at: QPointF | None = None
        self.setAccessibleName("Pointer and pen")
        self.setMouseTracking(True)
        Listener(covered, QEvent.Type.Resize, lambda _: self.wipe())  # what it marked has moved
        for signal in (store.replaced, store.turned):
            signal.connect(self.wipe)
        self._take_mode()

    def toggle(self, mode: Mode) -> None:
        self.mode = "" if mode == self.mode else mode
        self._take_mode()

    def wipe(self) -> None:
        self.strokes = []
        self._take_mode()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.wipe()
        elif self.mode == "pen":
            self.strokes.append([event.position()])
            self.mouseMoveEvent(event)
            self.changed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before, self._at = self._at or event.position(), event.position()
        if self.mode == "pen" and self.strokes and event.buttons() & Qt.MouseButton.LeftButton:
            self.strokes[-1].append(self._at + QPointF(0, 0.01))  # so that a tap leaves a dot
        reach = round(_GLOW * self._store.theme.scale) + 3
        swept = QRect(before.toPoint(), self._at.toPoint()).normalized()
        self.update(swept.adjusted(-reach, -reach, reach, reach))

    def leaveEvent(self, event: QEvent) -> None:
        self._at = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._store.theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pen = QPen(QColor(theme.bad), _LINE * theme.scale)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            for stroke in self.strokes:
                painter.drawPolyline(QPolygonF(stroke))
            if self.mode == "pointer" and self._at is not None:
                painter.setPen(Qt.PenStyle.NoPen)
                for radius, opacity in ((_GLOW, 0.28), (_DOT, 1.0)):
                    painter.setBrush(QColor(translucent(theme.bad, opacity)))
                    painter.drawEllipse(self._at, radius * theme.scale, radius * theme.scale)

    def _take_mode(self) -> None:
        shapes = Qt.CursorShape
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not self.mode)
        self.setCursor(shapes.BlankCursor if self.mode == "pointer" else shapes.CrossCursor)
        if covered := self.parentWidget():
            self.setGeometry(covered.rect())
        self.setVisible(bool(self.mode or self.strokes))
        self.raise_()
        self.update()
        self.changed.emit()
