"""The words on a figure. They are set as plain text, so no name is read as HTML."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QGraphicsItem

from marginlab.gui.formats import one_line
from marginlab.gui.theme import Theme, translucent

ROW = 18  # pixels, before the theme's scale


def elided(text: str, font: QFont, room: float) -> str:
    """On one line, and cut short with … to fit in `room` pixels."""
    return QFontMetricsF(font).elidedText(one_line(text), Qt.TextElideMode.ElideRight, room)


class Caption(pg.TextItem):
    """Text centred on its position. Over the data, a plate of paper keeps it readable."""

    def __init__(self, parent: QGraphicsItem | None = None) -> None:
        self.padding, self._plate = QPointF(4, 1), ""
        super().__init__(anchor=(0.5, 0.5))
        self.textItem.document().setDocumentMargin(0)
        self.setParentItem(parent)

    def write(self, text: str, font: QFont, colour: str, plate: str = "") -> None:
        self._plate = text and plate
        if font != self.textItem.font():
            self.setFont(font)
        self.setText(text, QColor(colour))

    def lower_end(self, letters: int) -> None:
        """Sets the last so many letters as a subscript."""
        cursor, lowered = QTextCursor(self.textItem.document()), QTextCharFormat()
        lowered.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSubScript)
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.movePosition(
            QTextCursor.MoveOperation.Left, QTextCursor.MoveMode.KeepAnchor, letters
        )
        cursor.mergeCharFormat(lowered)

    def wrap(self, text: str, size: int, theme: Theme, room: float, side: Qt.AlignmentFlag) -> None:
        """Breaks the text into lines, on a plate that is at most `room` pixels wide."""
        self.setVisible(bool(text))
        if text:
            self.padding = QPointF(0.8, 0.4) * size * theme.scale
            self.write(text, theme.font(size), theme.ink, theme.paper)
            self.textItem.document().setDefaultTextOption(QTextOption(side))
            self.setTextWidth(room - 2 * self.padding.x())
            self.setTextWidth(self.textItem.document().idealWidth())

    def boundingRect(self) -> QRectF:
        x, y = self.padding.x(), self.padding.y()
        return QRectF(super().boundingRect()).adjusted(-x, -y, x, y)

    def paint(self, painter: QPainter, *_: object) -> None:
        if self._plate:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(translucent(self._plate, 0.86)))
            painter.drawRoundedRect(self.boundingRect(), 5, 5)
