"""Every bound as a stacked bar on one axis."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from marginlab.analysis import Analysis
from marginlab.extras import Extras
from marginlab.gui.figure.axis import round_step
from marginlab.gui.figure.marks import Stroke
from marginlab.gui.figure.symbols import pen_of
from marginlab.gui.formats import number, tip
from marginlab.gui.panels.readings import bound_value
from marginlab.gui.theme import LIGHT, Theme, translucent
from marginlab.solvers.bounds import BOUNDS, TERMS, BoundValue, rounded_up

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class _Axis:
    left: float
    right: float
    limit: float

    def x(self, value: float) -> float:
        return self.left + (self.right - self.left) * min(value / self.limit, 1)


def term_colours(theme: Theme) -> dict[str, str]:
    """The colour of each kind of term in a bound's bar."""
    return dict(zip(TERMS, (theme.series[4], theme.series[2], theme.series[1]), strict=True))


class BoundBars(QWidget):
    """A bar that runs off the axis ends in an arrowhead. Its value is always written in full."""

    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.bounds: dict[str, BoundValue] = {}
        self.selected: str | None = None
        self._leading, self._theme = "", LIGHT
        self._errors: dict[str, float] = {}
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Bounds. Up and Down choose one to explain")

    def show_bounds(self, analysis: Analysis, extras: Extras | None, theme: Theme) -> None:
        self.bounds = {name: b for name, b in analysis.bounds.items() if b.value is not None}
        self._leading, self._theme = analysis.leading, theme
        true = extras.true_error.value if extras and extras.true_error else None
        unseen = ("true", true) if analysis.document.provenance else ("test", analysis.scores.test)
        errors = (("training", analysis.scores.train), unseen)
        self._errors = {name: value for name, value in errors if value is not None}
        self.setFixedHeight(round(self._row * (len(self.bounds) + 2.7)) if self.bounds else 0)
        values = (f"{BOUNDS[name].title} {bound_value(b)}" for name, b in self.bounds.items())
        self.setAccessibleDescription("; ".join(values))
        self.update()

    def select(self, name: str | None) -> None:
        self.selected = name
        self.update()

    def row_of(self, name: str) -> QRectF:
        return QRectF(0, list(self.bounds).index(name) * self._row, self.width(), self._row)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if name := self._name_at(event.position()):
            self.picked.emit(name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Return: 0, Qt.Key.Key_Space: 0}
        step, names = steps.get(Qt.Key(event.key())), list(self.bounds)
        if step is None or not names:
            event.ignore()
        elif self.selected in names:
            self.picked.emit(names[(names.index(self.selected) + step) % len(names)])
        else:
            self.picked.emit(names[0])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (name := self._name_at(QPointF(event.pos()))):
            titles, terms = BOUNDS[name].terms, self.bounds[name].terms
            lines = [f"{titles[term]}: {rounded_up(value)}" for term, value in terms.items()]
            text = "\n".join([*lines, "Click for the formula and why it holds."])
            QToolTip.showText(event.globalPos(), tip(text), self, self.row_of(name).toRect())
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bounds:
            return
        axis = self._axis()
        with QPainter(self) as painter:
            for name, bound in self.bounds.items():
                self._draw_bar(painter, axis, name, bound)
            painter.setFont(self._theme.font(10 / self._theme.scale))
            self._draw_axis(painter, axis)
            self._draw_key(painter)
            if self.hasFocus() and self.selected is None:
                painter.setPen(QColor(self._theme.accent))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    @property
    def _row(self) -> int:
        return self.fontMetrics().height() + 4

    @property
    def _line(self) -> float:
        return next(iter(self.bounds.values())).line

    def _name_at(self, position: QPointF) -> str | None:
        return next((name for name in self.bounds if self.row_of(name).contains(position)), None)

    def _axis(self) -> _Axis:
        """Long enough for the bars, unless one would dwarf the rest. It grows in steps."""
        values = [bound.value or 0 for bound in self.bounds.values()]
        wanted = max(1.2 * self._line, min(max(values), max(3 * self._line, 2 * min(values))))
        wanted = min(max(wanted, 1e-290), 1e290)
        step = round_step(wanted / 6)
        bold = self.font()
        bold.setBold(True)
        advance = QFontMetrics(bold).horizontalAdvance
        plain = self.fontMetrics().horizontalAdvance
        titles = max(
            advance(BOUNDS[self._leading].title),
            *(plain(BOUNDS[name].title) for name in self.bounds),
        )
        figures = max(advance("0.0000"), *(advance(bound_value(b)) for b in self.bounds.values()))
        return _Axis(titles + 10, self.width() - figures - 10, math.ceil(wanted / step) * step)

    def _draw_bar(self, painter: QPainter, axis: _Axis, name: str, bound: BoundValue) -> None:
        theme, row = self._theme, self.row_of(name)
        if name == self.selected:
            painter.fillRect(row, QColor(translucent(theme.accent, 0.18)))
        font = self.font()
        font.setBold(name == self._leading)
        painter.setFont(font)
        painter.setPen(QColor(theme.faint if bound.vacuous else theme.ink))
        painter.drawText(row.adjusted(2, 0, 0, 0), _LEFT, BOUNDS[name].title)
        painter.drawText(row.adjusted(0, 0, -2, 0), _RIGHT, bound_value(bound))
        colours, total = term_colours(theme), 0.0
        for term, value in bound.terms.items():
            start, end = axis.x(total), axis.x(total + value)
            piece = QRectF(start, row.top() + 4, end - start, row.height() - 8)
            painter.fillRect(piece, QColor(colours[term]))
            total += value
        if total > axis.limit:
            painter.drawText(QRectF(axis.right + 1, row.top(), 12, row.height() - 2), _LEFT, "»")

    def _strokes(self) -> Iterator[tuple[str, float, Stroke]]:
        theme = self._theme
        for name, value in self._errors.items():
            stroke = Stroke(theme.ink, 1, "dotted") if name == "training" else Stroke(theme.ink, 2)
            yield name, value, stroke
        yield "vacuous", self._line, Stroke(theme.bad, 1)

    def _draw_axis(self, painter: QPainter, axis: _Axis) -> None:
        theme, bottom = self._theme, len(self.bounds) * self._row
        beyond = QRectF(axis.x(self._line), 0, axis.right - axis.x(self._line), bottom)
        painter.fillRect(beyond, QColor(translucent(theme.panel, 0.5)))
        painter.fillRect(beyond, QColor(translucent(theme.bad, 0.07)))
        painter.setPen(QColor(theme.faint))
        painter.drawLine(QLineF(axis.left, bottom, axis.right, bottom))
        step = round_step(axis.limit / 3.5)
        for count in range(int(axis.limit / step + 1e-9) + 1):
            x = axis.x(count * step)
            painter.drawLine(QLineF(x, bottom, x, bottom + 2))
            rect = QRectF(x - 40, bottom + 2, 80, 0.7 * self._row)
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, number(count * step, 3))
        for _, value, stroke in self._strokes():
            painter.setPen(pen_of(stroke, 1))
            painter.drawLine(QLineF(axis.x(value), 0, axis.x(value), bottom))

    def _draw_key(self, painter: QPainter) -> None:
        height, ink = 0.85 * self._row, QColor(self._theme.faint)
        top, pitch = self.height() - 2 * height, self.width() / 3
        for place, (term, colour) in enumerate(term_colours(self._theme).items()):
            painter.fillRect(QRectF(place * pitch + 2, top + height / 2 - 4, 8, 8), QColor(colour))
            painter.setPen(ink)
            painter.drawText(QRectF(place * pitch + 14, top, pitch, height), _LEFT, term)
        for name, _, stroke in self._strokes():
            x, y = {"training": 0, "vacuous": 2}.get(name, 1) * pitch, top + height
            painter.setPen(pen_of(stroke, 1))
            painter.drawLine(QLineF(x + 6, y + 2, x + 6, y + height - 2))
            painter.setPen(ink)
            caption = "vacuous beyond" if name == "vacuous" else f"{name} error"
            painter.drawText(QRectF(x + 14, y, pitch, height), _LEFT, caption)
