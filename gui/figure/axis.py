"""An axis with short, round tick labels that also draws as vectors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from marginlab.document import Document
from marginlab.gui.figure import calendar
from marginlab.gui.figure.captions import elided
from marginlab.gui.figure.marks import Scale
from marginlab.gui.formats import number
from marginlab.gui.theme import Theme
from marginlab.solvers.fit import METHODS
from marginlab.solvers.losses import Logistic

_DATE_ROOM = 1.3  # a date's label is that much wider than a number's
_WIDEST_NAME = 90  # pixels


@dataclass(frozen=True)
class DateScale(Scale):
    """Its values are days since 1970, and its ticks are dates."""


@dataclass(frozen=True)
class NamedScale(Scale):
    """Evenly spaced values have names, as the rows or columns of a table do."""

    names: tuple[str, ...] = ()
    every: bool = False  # none may be left out, so they are cut short instead
    first: float = 0.0  # the value of the first name
    step: float = 1.0


def scales_of(document: Document) -> tuple[Scale, Scale]:
    points, (across, up) = document.points, document.axis_titles
    x = (DateScale if points.roles.across in points.dated else Scale)(across)
    if points.roles.up is None:
        return x, _label_scale(document, up)
    return x, (DateScale if points.roles.up in points.dated else Scale)(up)


def _label_scale(document: Document, title: str) -> Scale:
    """The labels run from −1 to 1. Between two of them is f, or the chance of +1."""
    points, model = document.points, document.model
    names = points.class_titles
    if model.task == "regress" or not METHODS[model.method].labelled:
        return Scale(title if model.task == "regress" else "f")
    if points.is_multiclass:
        return NamedScale(title, names=names, every=True, first=-1, step=2 / (len(names) - 1))
    if METHODS[model.method].loss is not Logistic:
        return Scale(f"f, and {title} as ±1")
    chances = "0%", "25%", "50%", "75%", "100%"
    return NamedScale(f"chance of {names[1]}", names=chances, every=True, first=-1, step=0.5)


def round_step(at_least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is `at_least` this large."""
    power = 10.0 ** math.floor(math.log10(at_least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= at_least * 0.999)


class Axis(pg.AxisItem):
    def __init__(self, orientation: str) -> None:
        super().__init__(orientation)
        self._scale = Scale()
        self._pixels_apart = self._name_room = 1.0
        self.enableAutoSIPrefix(False)  # or every change of range would set an unused label anew

    def dress(self, scale: Scale, theme: Theme) -> None:
        """Its thickness is fixed: were it to follow the labels, the data would shift."""
        self._scale, self._name_room = scale, _WIDEST_NAME * theme.scale + 1
        self.setPen(QPen(QColor(theme.rule), 1))
        self.setTickPen(QPen(QColor(theme.faint), 1))
        self.setTextPen(QPen(QColor(theme.faint), 1))
        self.setStyle(tickFont=theme.font(11), tickLength=4, hideOverlappingLabels=False)
        labelled = 16 if scale.label else 0
        self.setVisible(not scale.hidden)
        if self.orientation == "left":
            self._pixels_apart = 44 * theme.scale
            wider = 16 if isinstance(scale, DateScale) else 0
            if isinstance(scale, NamedScale):
                wider = round(min(self._name_width(scale) / theme.scale, _WIDEST_NAME)) - 36
                wider += 14 * theme.presenting
            self.setWidth(((38 if theme.presenting else 52) + wider + labelled) * theme.scale)
        else:
            self._pixels_apart = (48 if theme.presenting else 58) * theme.scale
            self.setHeight(((18 if theme.presenting else 22) + labelled) * theme.scale)

    @property
    def caption(self) -> str:
        """Its label, with the origin that has been taken off the ticks."""
        if self._shows_dates:
            return f"{self._scale.label} ({calendar.period(*self.range)})"
        origin = self._origin()
        shift = f" {'−' if origin > 0 else '+'} {abs(origin):.15g}" if origin else ""
        return self._scale.label + shift

    @property
    def _shows_dates(self) -> bool:
        return isinstance(self._scale, DateScale) and calendar.covers(*self.range)

    def _name_width(self, scale: NamedScale) -> float:
        metrics = QFontMetricsF(self.style["tickFont"])
        return max(map(metrics.horizontalAdvance, scale.names), default=0.0)

    def _named_ticks(self, scale: NamedScale, pixels_each: float) -> list[float]:
        """As many as there is room for, at a stride that keeps a slider's decades together."""
        is_left = self.orientation == "left"
        room = self._pixels_apart / 2 if is_left else self._name_width(scale) + 8
        strides = (each for each in (1, 2, 4, 5, 10, 20) if each * pixels_each >= room)
        stride = 1 if scale.every else next(strides, 40)
        first = next((k for k, name in enumerate(scale.names) if name.strip("0.") == "1"), 0)
        return [
            scale.first + k * scale.step for k in range(first % stride, len(scale.names), stride)
        ]

    def _tick_names(
        self, scale: NamedScale, values: Sequence[float], pixels_each: float
    ) -> list[str]:
        font = self.style["tickFont"]
        room = self._name_room if self.orientation == "left" else pixels_each - 4
        names = [scale.names[round((value - scale.first) / scale.step)] for value in values]
        return [elided(name, font, room) for name in names] if scale.every else names

    def _origin(self) -> float:
        """Taken off the labels when they would differ only in their last digits."""
        low, high = self.range
        if self._scale.logarithmic or not 0 < 2000 * (high - low) < abs(low):
            return 0.0
        return float(round((low + high) / 2, -math.ceil(math.log10(high - low)) - 1))

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if not (high > low and size > 0):
            return []
        if isinstance(self._scale, NamedScale):
            pixels_each = self._scale.step * size / (high - low)
            return [(pixels_each, self._named_ticks(self._scale, pixels_each))]
        apart = (
            (high - low) * min(self._pixels_apart, max(size / 5, 0.55 * self._pixels_apart)) / size
        )
        if self._shows_dates:
            return [
                calendar.ticks(low, high, _DATE_ROOM * self._pixels_apart * (high - low) / size)
            ]
        if self._scale.logarithmic and apart < 0.5:
            factors = (1, 2, 5) if apart < 0.3 else (1, 3)
            decades = range(math.floor(low), math.ceil(high) + 1)
            return [(1, [decade + math.log10(each) for decade in decades for each in factors])]
        whole = self._scale.whole or self._scale.logarithmic
        step = round_step(max(apart, 1) if whole else apart)
        counts = range(math.ceil(low / step), math.floor(high / step) + 1)
        return [(step, [count * step for count in counts])]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if isinstance(self._scale, NamedScale):
            return self._tick_names(self._scale, values, spacing)
        if self._shows_dates:
            return [calendar.tick_label(value, spacing) for value in values]
        if self._scale.logarithmic:
            return [number(10**value, 2) for value in values]
        origin = self._origin()
        return [number(round((value - origin) / spacing) * spacing, 6) for value in values]

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget) -> None:
        if self._exportOpts is False:
            super().paint(painter, option, widget)
        elif specs := self.generateDrawSpecs(painter):
            # pyqtgraph would replay a QPicture, which comes out garbled in SVG and PDF.
            self.drawPicture(painter, *specs)
