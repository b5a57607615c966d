"""Rows of named values that change at every frame."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QToolTip, QWidget

from marginlab.gui.formats import tip
from marginlab.gui.widgets.events import Listener

_GAP = 14


class Reading(NamedTuple):
    name: str
    value: str
    help: str = ""


class Readout(QWidget):
    """Painted in one go: a label for each value would redo the window's layout at every frame."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows: Sequence[Sequence[Reading]] = ()
        self.setAccessibleName(name)
        Listener(self, QEvent.Type.ToolTip, self._show_tip)
        Listener(self, QEvent.Type.FontChange, lambda _: self._fit_rows())

    def value(self, name: str) -> str | None:
        return next((each.value for line in self.rows for each in line if each.name == name), None)

    def show_rows(self, rows: Sequence[Sequence[Reading]]) -> None:
        if rows != self.rows:
            self.rows = rows
            self._fit_rows()
            readings = (f"{each.name} {each.value}" for line in rows for each in line)
            self.setAccessibleDescription("; ".join(readings))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, palette = self.fontMetrics(), self.palette()
        faint = palette.color(QPalette.ColorRole.PlaceholderText)
        ink = palette.color(QPalette.ColorRole.WindowText)
        with QPainter(self) as painter:
            for rect, reading in self._cells():
                if not event.rect().intersects(rect):
                    continue
                painter.setPen(faint)
                name = painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter, reading.name)
                room = rect.width() - name.width() - 6
                value = metrics.elidedText(reading.value, Qt.TextElideMode.ElideRight, room)
                painter.setPen(ink)
                right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                painter.drawText(rect, right, value)

    def _fit_rows(self) -> None:
        self.setFixedHeight(len(self.rows) * self._row_height)

    def _show_tip(self, event: QHelpEvent) -> bool:
        for rect, (name, value, help) in self._cells():
            if rect.contains(event.pos()):
                QToolTip.showText(event.globalPos(), tip(f"{name}: {value}\n{help}"), self, rect)
        return True

    @property
    def _row_height(self) -> int:
        return self.fontMetrics().height() + 3

    def _cells(self) -> list[tuple[QRect, Reading]]:
        height, cells = self._row_height, []
        for place, line in enumerate(self.rows):
            pitch = (self.width() + _GAP) // len(line)
            for index, reading in enumerate(line):
                cells.append((QRect(index * pitch, place * height, pitch - _GAP, height), reading))
        return cells
