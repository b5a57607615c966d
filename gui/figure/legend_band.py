"""The legend: rows of LegendItems in a band above the frame, where they can cover nothing."""

import html
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from marginlab.gui.figure.captions import ROW, elided
from marginlab.gui.figure.marks import Areas, Figure, Lines, Markers, Rule, Segments, Stroke, Symbol
from marginlab.gui.figure.symbols import pen_of, scatter_style
from marginlab.gui.theme import Theme

Entry = tuple[Symbol | Stroke, str]
_TYPE, _SAMPLE, _AFTER_LABEL = 11, 20, 9  # pixels, before the theme's scale
_GAP = {Symbol: 0, Stroke: 4}  # between a sample and its label


def entries_of(figure: Figure) -> tuple[Entry, ...]:
    """The labelled marks. The document's points come first, though they are drawn last."""
    classes: list[Entry] = []
    symbols: list[Entry] = []
    others: list[Entry] = []
    for mark in figure.marks:
        if isinstance(mark, Markers) and len(mark.xy):
            (symbols if mark.points is None else classes).append((mark.symbol, mark.label))
        elif isinstance(mark, Lines | Segments | Rule):
            others.append((mark.stroke, mark.label))
        elif isinstance(mark, Areas):
            others.append((Symbol("square", 12, mark.fill), mark.label))
    return tuple(entry for entry in (*classes, *symbols, *others) if entry[1])


def rows_of(entries: tuple[Entry, ...], theme: Theme, width: float) -> list[list[Entry]]:
    """The entries in rows of at most `width` pixels, with long labels cut short."""
    font, room = theme.font(_TYPE / theme.scale), width / theme.scale
    rows: list[list[Entry]] = []
    left = 0.0
    for swatch, label in entries:
        text = elided(label, font, min(0.7 * room, room - 2 * _SAMPLE))
        needed = _SAMPLE + _GAP[type(swatch)] + QFontMetricsF(font).horizontalAdvance(text)
        if needed > left:
            rows.append([])
            left = room
        rows[-1].append((swatch, text))
        left -= needed + _AFTER_LABEL
    return rows


class LegendBand(pg.ItemGroup):
    """It keeps within the rectangle that it is given: with too many entries, its type shrinks."""

    _due: tuple[list[list[Entry]], str] | None = None  # the rows and their ink, until drawn

    def arrange(self, entries: tuple[Entry, ...], theme: Theme, band: QRectF) -> None:
        rows = rows_of(entries, theme, band.width()) if band.isValid() else []
        while rows and len(rows) * ROW * theme.scale > band.height() + 0.01:
            theme = replace(theme, scale=0.95 * theme.scale)
            rows = rows_of(entries, theme, band.width())
        self.setPos(band.topLeft())
        self.setScale(theme.scale)
        self._due = rows, theme.ink

    def draw(self) -> None:
        """Makes the items. That is slow, and so waits for a paint."""
        if self._due is None:
            return
        (rows, ink), self._due = self._due, None
        for place in range(len(self.childItems()), len(rows)):
            self.addItem(row := _Row())
            row.setY(place * ROW - 1)
        for place, row in enumerate(self.childItems()):
            row.draw(rows[place] if place < len(rows) else [], ink)


class _Row(pg.LegendItem):
    def __init__(self) -> None:
        super().__init__(size=(0, 0), frame=False, colCount=1000, labelTextSize=f"{_TYPE}px")
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations, False)
        self.layout.setContentsMargins(0, 0, 0, 0)
        self.layout.setHorizontalSpacing(_AFTER_LABEL)
        self._swatches: list[Symbol | Stroke] = []

    def draw(self, entries: list[Entry], ink: str) -> None:
        if (swatches := [swatch for swatch, _ in entries]) != self._swatches:
            self._swatches = swatches
            self.clear()
            for place, swatch in enumerate(swatches):
                self.addItem(_sample(swatch), "")
                self.layout.setColumnSpacing(2 * place, _GAP[type(swatch)])
        for (_, label), (_, text) in zip(self.items, entries, strict=True):
            markup = f"<span style='white-space: pre; color: {ink}'>{html.escape(text)}</span>"
            if markup != label.text:
                label.item.document().setDocumentMargin(0)
                label.setText(markup)
                label.setMaximumHeight(label.minimumHeight())
                self.layout.setAlignment(label, Qt.AlignmentFlag.AlignVCenter)
        self.layout.activate()
        self.resize(0, 0)  # to the least that it needs


def _sample(swatch: Symbol | Stroke) -> pg.GraphicsObject:
    """An item without data, whose style the legend copies."""
    if isinstance(swatch, Symbol):
        symbol = replace(swatch, size=min(max(swatch.size, 7), 12))
        return pg.ScatterPlotItem(**scatter_style(symbol, 1, vector=True), antialias=True)
    colour = QColor(swatch.colour)
    colour.setAlpha(max(colour.alpha(), 150))  # one faint line alone would not show
    stroke = replace(swatch, colour=colour.name(QColor.NameFormat.HexArgb))
    return pg.PlotCurveItem(pen=pen_of(stroke, 1), antialias=True)
