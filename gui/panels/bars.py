"""The rows of the bounds panel, painted: errors and bounds as bars on one scale."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from marginlab.gui.formats import tip
from marginlab.gui.panels.ledger import ERROR, Entry
from marginlab.gui.theme import LIGHT, Theme, translucent
from marginlab.gui.widgets.events import Listener
from marginlab.solvers.bounds import TERMS

# Unclipped, or R̂ would lose its hat.
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_GAP, _SMALL = 6, 0.86


def term_colours(theme: Theme) -> dict[str, str]:
    """The colour of each kind of term in a bound's bar."""
    return dict(zip(TERMS, (theme.series[4], theme.series[2], theme.series[1]), strict=True))


class BoundBars(QWidget):
    """A full bar is vacuous, and one that runs further ends in an arrowhead."""

    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self.selected: str | None = None
        self._theme, self._full = LIGHT, 1.0
        self._true: float | None = None
        self._measure_fonts()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Errors and bounds. Up and Down choose one to explain")
        Listener(self, QEvent.Type.ToolTip, self._show_tip)

    def show_entries(
        self, entries: Sequence[Entry], full: float, true: float | None, theme: Theme
    ) -> None:
        """`full` is where the bars end. The `true` error is marked on each bound's."""
        self.entries, self._full, self._true, self._theme = entries, full, true, theme
        self.setFixedHeight(sum(map(self._height_of, entries)))
        words = (f"{each.title} {each.value} {each.verdict}".strip() for each in entries)
        self.setAccessibleDescription("; ".join(words))
        self.update()

    def entry(self, name: str) -> Entry | None:
        """By its topic or its title."""
        return next((each for each in self.entries if name in (each.topic, each.title)), None)

    def row_of(self, name: str) -> QRectF:
        return next(row for each, row in self._rows() if name in (each.topic, each.title))

    def select(self, name: str | None) -> None:
        self.selected = name
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        entry = self._entry_at(event.position())
        hand, arrow = Qt.CursorShape.PointingHandCursor, Qt.CursorShape.ArrowCursor
        self.setCursor(hand if entry and entry.topic else arrow)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (entry := self._entry_at(event.position())) and entry.topic:
            self.picked.emit(entry.topic)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Return: 0, Qt.Key.Key_Space: 0}
        step = steps.get(Qt.Key(event.key()))
        names = [each.topic for each in self.entries if each.topic]
        if step is None or not names:
            event.ignore()
        elif self.selected in names:
            self.picked.emit(names[(names.index(self.selected) + step) % len(names)])
        else:
            self.picked.emit(names[0])

    def paintEvent(self, event: QPaintEvent) -> None:
        barred = [each for each in self.entries if each.bar]
        titles = [self._advance(each.title, bold=each.bold) for each in barred]
        values = [self._advance(each.value, bold=each.bold) for each in barred]
        # With room for the usual widest, so that the bars hold still.
        left = max([self._advance("Growth function"), *titles]) + _GAP + 2
        right = self.width() - max([self._advance("0.0000"), *values]) - 2 * _GAP - 2
        with QPainter(self) as painter:
            for entry, row in self._rows():
                if not event.rect().intersects(row.toRect()):
                    continue
                if entry.is_heading:
                    self._draw_heading(painter, entry, row)
                    continue
                if entry.topic and entry.topic == self.selected:
                    painter.fillRect(row, QColor(translucent(self._theme.accent, 0.18)))
                self._draw_words(painter, entry, row.adjusted(2, 1, -2, 0))
                if entry.bar:
                    top, height = row.top() + 1 + self._line / 4, self._line / 2
                    self._draw_bar(painter, entry, QRectF(left, top, right - left, height))
            if self.hasFocus() and self.selected is None:
                painter.setPen(QColor(self._theme.accent))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._measure_fonts()

    def _show_tip(self, event: QHelpEvent) -> bool:
        if entry := self._entry_at(QPointF(event.pos())):
            row = self.row_of(entry.title).toRect()
            QToolTip.showText(event.globalPos(), tip(entry.help), self, row)
        return entry is not None

    def _measure_fonts(self) -> None:
        """Once, as this is painted at every frame."""
        self._line = self.fontMetrics().height()
        self._small_line = round(_SMALL * self._line)
        self._font, self._advance = cache(self._make_font), lru_cache(256)(self._width_of)
        self._elided = lru_cache(64)(self._elide)

    def _make_font(self, *, bold: bool = False, small: bool = False) -> QFont:
        font = self.font()
        font.setBold(bold)
        if small:
            font.setPixelSize(round(_SMALL * self.fontInfo().pixelSize()))
        return font

    def _width_of(self, text: str, *, bold: bool = False, small: bool = False) -> float:
        return QFontMetricsF(self._font(bold=bold, small=small)).horizontalAdvance(text)

    def _elide(self, caption: str, room: float) -> str:
        metrics = QFontMetricsF(self._font(small=True))
        return metrics.elidedText(caption, Qt.TextElideMode.ElideRight, room)

    def _height_of(self, entry: Entry) -> int:
        if entry.is_heading:
            return self._line + 13
        lines = bool(entry.caption) + bool(entry.parts)
        return self._line + 4 + lines * (self._small_line + 1)

    def _rows(self) -> Iterator[tuple[Entry, QRectF]]:
        top = 0
        for entry in self.entries:
            yield entry, QRectF(0, top, self.width(), self._height_of(entry))
            top += self._height_of(entry)

    def _entry_at(self, position: QPointF) -> Entry | None:
        return next((entry for entry, row in self._rows() if row.contains(position)), None)

    def _draw_heading(self, painter: QPainter, entry: Entry, row: QRectF) -> None:
        painter.setPen(QColor(self._theme.rule))
        painter.drawLine(QLineF(0, row.top() + 3, row.right(), row.top() + 3))
        painter.setFont(self._font(bold=True))
        painter.setPen(QColor(self._theme.ink))
        painter.drawText(row.adjusted(0, 5, 0, 0), _LEFT, entry.title)

    def _draw_words(self, painter: QPainter, entry: Entry, row: QRectF) -> None:
        theme = self._theme
        line = QRectF(row.left(), row.top(), row.width(), self._line)
        painter.setFont(self._font(bold=entry.bold))
        painter.setPen(QColor(theme.ink))
        painter.drawText(line, _LEFT, entry.title)
        painter.drawText(line, _RIGHT, entry.value)
        line = QRectF(row.left(), line.bottom(), row.width(), self._small_line)
        painter.setFont(self._font(small=True))
        tone = {"guarantee": theme.good, "illustrative": theme.caution}.get(
            entry.verdict, theme.bad
        )
        painter.setPen(QColor(tone))
        painter.drawText(line, _RIGHT, entry.verdict)
        room = round(line.width() - self._advance(f" {entry.verdict}", small=True))
        caption = self._elided(entry.caption, room)
        painter.setPen(QColor(theme.faint))
        painter.drawText(line, _LEFT, caption)
        if entry.parts:
            self._draw_sum(painter, entry, line.translated(0, self._small_line))

    def _draw_sum(self, painter: QPainter, entry: Entry, line: QRectF) -> None:
        """Each term is underlined in its colour, so this is also the key to all the bars."""
        colours, x = term_colours(self._theme), line.left()
        signs = ["≈ ", *[" + "] * (len(entry.parts) - 1)]
        squeeze = min(
            1.0, line.width() / self._advance("".join((*signs, *entry.parts)), small=True)
        )
        painter.save()
        painter.scale(squeeze, 1)
        painter.setPen(QColor(self._theme.ink))
        for sign, part, term in zip(signs, entry.parts, entry.bar, strict=True):
            start, end = (x + self._advance(text, small=True) for text in (sign, sign + part))
            painter.drawText(QRectF(x, line.top(), end - x + 2, line.height()), _LEFT, sign + part)
            painter.fillRect(
                QRectF(start, line.bottom() - 1, end - start, 2), QColor(colours[term])
            )
            x = end
        painter.restore()

    def _draw_bar(self, painter: QPainter, entry: Entry, track: QRectF) -> None:
        def x(value: float) -> float:
            return track.left() + track.width() * (value / self._full if value < self._full else 1)

        theme, total = self._theme, 0.0
        colours = term_colours(theme) | {ERROR: theme.ink}
        painter.fillRect(track, QColor(translucent(theme.faint, 0.16)))
        squeeze = min(1.0, self._full / (sum(entry.bar.values()) or 1.0))  # keep each term's share
        for term, value in entry.bar.items():
            piece = QRectF(
                x(squeeze * total), track.top(), x(squeeze * value) - x(0), track.height()
            )
            painter.fillRect(piece, QColor(colours[term]))
            total += value
        if total > self._full:
            painter.setFont(self._font(bold=True))
            painter.setPen(QColor(theme.bad))
            beyond = QRectF(track.right() + 1, track.center().y() - 21, 4 * _GAP, 40)
            painter.drawText(beyond, _LEFT, "»")
        if entry.topic and self._true is not None and squeeze == 1:
            mark = QRectF(x(self._true) - 0.5, track.top() - 2, 1.5, track.height() + 4)
            painter.fillRect(mark, QColor(theme.ink))
