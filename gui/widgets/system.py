"""A linear system in numbers, between brackets."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from marginlab.gui.formats import number
from marginlab.gui.theme import LIGHT, Theme, translucent
from marginlab.solvers.arrays import Floats
from marginlab.studies.dual import System

_TYPE, _PAD, _GAP, _ROW = 13, 0.22, 0.9, 1.3  # pixels, and the rest in ems


@dataclass(frozen=True)
class Cell:
    text: str
    rect: QRectF  # in ems


class WrittenSystem(QWidget):
    """Its type shrinks until every column is as wide as its longest number, so none is cut."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.system: System | None = None
        self.blocks: list[list[list[Cell]]] = []  # the matrix, unknowns and targets, by columns
        self._theme, self._ems = LIGHT, (1.0, 0.0)
        self.setAccessibleName(name)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.hide()

    def show_system(self, system: System | None, theme: Theme) -> None:
        self.setVisible(system is not None)
        if system is None or (system is self.system and theme == self._theme):
            self.system = system
            return
        before, self.system, self._theme = self.heightForWidth(self.width()), system, theme
        font = self._font(100)
        metrics, left, self.blocks = QFontMetricsF(font), 0.3, []
        for place, block in enumerate((system.matrix, system.unknowns[None], system.targets[None])):
            left += (0, _GAP, 2 * _GAP)[place]
            self.blocks.append([])
            for texts in _written(block, 3 if len(system.names) <= 5 else 2):
                width = max(map(metrics.horizontalAdvance, texts)) / 100 + 2 * _PAD
                rects = (QRectF(left, _ROW * (k + 1), width, _ROW) for k in range(len(texts)))
                self.blocks[-1].append(list(map(Cell, texts, rects)))
                left += width
        self._ems = left + 0.3, _ROW * (len(system.names) + 1) + 0.2
        rows = zip(*(column for block in self.blocks for column in block), strict=True)
        self.setAccessibleDescription("; ".join(" ".join(c.text for c in row) for row in rows))
        if self.heightForWidth(self.width()) != before:
            self.updateGeometry()
        self.update()

    def em(self, width: int) -> float:
        """The size of its type in pixels."""
        return min(_TYPE * self._theme.scale, width / self._ems[0])

    def sizeHint(self) -> QSize:
        return QSize(200, self.heightForWidth(self.width()))

    def heightForWidth(self, width: int) -> int:
        return round(self._ems[1] * self.em(width))

    def paintEvent(self, event: QPaintEvent) -> None:
        if (system := self.system) is None:
            return
        theme, em, side = self._theme, self.em(self.width()), Qt.AlignmentFlag
        matrix, unknowns, targets = self.blocks
        largest = float(np.abs(system.matrix).max()) or 1.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate((self.width() - em * self._ems[0]) / 2, 0)
            painter.scale(em / _TYPE, em / _TYPE)
            painter.setFont(self._font(_TYPE))

            def write(text: str, rect: QRectF, colour: str, align: Qt.AlignmentFlag) -> None:
                painter.setPen(QColor(colour))
                inner = _pixels(rect.adjusted(_PAD, 0, -_PAD, 0))
                painter.drawText(inner, align | side.AlignVCenter | Qt.TextFlag.TextDontClip, text)

            for name, column, values in zip(system.names, matrix, system.matrix, strict=True):
                write(name, column[0].rect.translated(0, -_ROW), theme.faint, side.AlignHCenter)
                for cell, value in zip(column, values, strict=True):
                    tint = theme.accent if value > 0 else theme.bad
                    ground = translucent(tint, 0.3 * abs(value) / largest)
                    painter.fillRect(_pixels(cell.rect), QColor(ground))
            for block in self.blocks:
                colour = theme.accent if block is unknowns else theme.ink
                for cell in (cell for column in block for cell in column):
                    write(cell.text, cell.rect, colour, side.AlignRight)
                painter.setPen(QPen(QColor(theme.ink), 1))
                _bracket(painter, _pixels(block[0][0].rect | block[-1][-1].rect))
            between = QRectF(unknowns[0][0].rect.topRight(), targets[0][-1].rect.bottomLeft())
            write("=", between, theme.ink, side.AlignHCenter)

    def _font(self, pixels: int) -> QFont:
        font = self._theme.font(pixels / self._theme.scale)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # so that widths scale
        return font


def _written(columns: Floats, digits: int) -> list[list[str]]:
    """To one number of decimals, so that the points line up. (A symmetric matrix's rows serve.)"""
    largest = float(np.abs(columns).max())
    if not 0.01 <= largest < 1e5:
        return [[number(value, digits) for value in column] for column in columns]
    decimals = int(np.clip(digits - np.floor(np.log10(largest)), 0, digits))

    def text(value: float, whole: bool) -> str:
        places = 0 if whole else decimals
        return f"{round(value, places) + 0.0:.{places}f}".replace("-", "−")

    return [[text(value, not (column % 1).any()) for value in column] for column in columns]


def _pixels(ems: QRectF) -> QRectF:
    return QRectF(ems.topLeft() * _TYPE, ems.size() * _TYPE)


def _bracket(painter: QPainter, rect: QRectF) -> None:
    for x, inwards in ((rect.left() - 2, 4), (rect.right() + 2, -4)):
        top, bottom = rect.top(), rect.bottom()
        corners = (x + inwards, top), (x, top), (x, bottom), (x + inwards, bottom)
        painter.drawPolyline([QPointF(*corner) for corner in corners])
