"""A row of controls that goes on in another line when it runs out of room."""

from PySide6.QtCore import QEvent, QPoint, QRect, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from marginlab.gui.widgets.events import Listener

_GAP = 6


class WrappingRow(QWidget):
    def __init__(self, *parts: QWidget) -> None:
        super().__init__()
        self._parts = parts
        for part in parts:
            part.setParent(self)
        Listener(self, QEvent.Type.LayoutRequest, lambda _: self._lay_out())

    def minimumSizeHint(self) -> QSize:
        return QSize(max(part.sizeHint().width() for part in self._parts), 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        left = top = bottom = 0
        for part in (each for each in self._parts if each.isVisibleTo(self)):
            size = part.sizeHint()
            if left and left + size.width() > self.width():
                left, top = 0, bottom + _GAP
            part.setGeometry(QRect(QPoint(left, top), size))
            left, bottom = left + size.width() + _GAP, max(bottom, top + size.height())
        self.setFixedHeight(bottom)
