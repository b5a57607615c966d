"""The pyqtgraph item for each kind of mark, and the pool that keeps them up to date."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from pyqtgraph.functions import arrayToQPolygonF
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem

from marginlab.gui.figure import sprites
from marginlab.gui.figure.captions import Caption
from marginlab.gui.figure.mapping import InPixels, Surface
from marginlab.gui.figure.marks import Areas, Lines, Mark, Markers, Raster, Rule, Segments, Text
from marginlab.gui.figure.symbols import DASHES, pen_of, scatter_style
from marginlab.solvers.arrays import Floats

CROWD = 2000  # a figure with more markers than this draws them as sprites
_MOST_JOINED = 4000  # segments
_FARTHEST = 3e4  # pixels; Qt's rasteriser works in 16.16 fixed point


class MarkersItem(InPixels, pg.ScatterPlotItem):
    """The points of one class, the rings of support vectors, or other markers that look alike."""

    data: np.ndarray  # a record for each marker

    def draw(self, mark: Markers, surface: Surface) -> None:
        """One marker's record is copied, where `setData` would look up the symbol of each."""
        pixels = surface.mapping.visible(mark.xy)
        style = scatter_style(mark.symbol, surface.theme.scale, surface.vector)
        if style["symbol"] is not self.opts["symbol"] or not len(self.data):
            self.setData([0], [0], **style)
        if len(self.data) != len(pixels):
            self.data = self.data[:1].repeat(len(pixels))
        self.data["x"], self.data["y"] = pixels.T

    def viewRect(self) -> None:
        """Nothing is culled, so pyqtgraph need not work it out at every paint."""

    def _maskAt(self, rect: QRectF) -> object:
        return self.data["visible"]  # all of them: it was given only those in view


class CurveItem(InPixels, pg.PlotCurveItem):
    """Contours, curves and segments. Qt draws segments many times faster than it strokes a path."""

    def draw(self, mark: Lines | Segments, surface: Surface) -> None:
        mapping, stroke, scale = surface.mapping, mark.stroke, surface.theme.scale
        pen, joined = QPen(pen_of(stroke, scale)), False
        if isinstance(mark, Segments):
            starts, ends = mapping.clipped(*_with_heads(mark, surface))
        else:
            starts, ends = mapping.segments(mark.paths)
            opaque = pen.color().alpha() == 255  # if not, crossings add up, as a path's do not
            joined = surface.vector or (opaque and not surface.draft and len(ends) <= _MOST_JOINED)
            if not joined and stroke.dash in DASHES and len(ends):
                starts, ends = _dashes(starts, ends, *(pen.widthF() * np.array(pen.dashPattern())))
                pen.setStyle(Qt.PenStyle.SolidLine)
            elif not joined and opaque:
                pen.setCapStyle(Qt.PenCapStyle.SquareCap)  # the overlap hides the joints
        corners = _joined(starts, ends) if joined else np.hstack([starts, ends]).reshape(-1, 2)
        self.setSegmentedLineMode("off" if joined else "on")
        self.setData(*corners.T, connect="finite" if joined else "pairs", pen=pen, antialias=True)


class AreaItem(InPixels, pg.PlotCurveItem):
    def draw(self, mark: Areas, surface: Surface) -> None:
        pixels, brush = surface.mapping.to_pixels(mark.outlines[0]), QColor(mark.fill)
        if np.abs(pixels).max() > _FARTHEST:
            near = arrayToQPolygonF(*pixels.T).intersected(QPolygonF(surface.mapping.frame))
            pixels = np.reshape([corner.toTuple() for corner in near], (-1, 2))
        self.setData(*pixels.T, pen=None, brush=brush, fillLevel="enclosed", antialias=True)


class RasterItem(pg.ImageItem):
    """The shading of f, or the cells of a matrix."""

    def draw(self, mark: Raster, surface: Surface) -> None:
        left, right, bottom, top = mark.box
        corners = surface.mapping.to_pixels([(left, top), (right, bottom)])
        rect, cells = QRectF(QPointF(*corners[0]), QPointF(*corners[1])), mark.cells[::-1]
        self._smooth = mark.smooth
        if np.abs(corners).max() > _FARTHEST:
            self.clear()  # left over from before a deep zoom; its successor is on the way
            return
        if surface.vector and not mark.smooth:  # viewers of SVG and PDF would blur the cells
            times = int(3 * rect.height() / len(cells)) + 1
            cells = cells.repeat(times, axis=0).repeat(times, axis=1)
        rgb = (np.array(mark.colours)[:, None] >> (16, 8, 0)).astype(np.uint8)
        self.setImage(rgb.take(cells, axis=0), autoLevels=False, axisOrder="row-major", rect=rect)
        self.render()
        self.qimage.convertTo(QImage.Format.Format_RGB32)  # which Qt scales fastest

    def paint(self, painter: QPainter, *rest: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._smooth)
        super().paint(painter, *rest)


class RuleItem(pg.InfiniteLine):
    def draw(self, mark: Rule, surface: Surface) -> None:
        frame, (x, y) = surface.mapping.frame, surface.mapping.to_pixels((mark.at, mark.at))[0]
        start = QPointF(x, frame.top()) if mark.axis == "x" else QPointF(frame.left(), y)
        seen = bool(np.isfinite(start.x() + start.y())) and frame.contains(start)
        self.setPen(pen_of(mark.stroke, surface.theme.scale) if seen else None)
        self.setAngle(90 if mark.axis == "x" else 0)
        self.setPos(start if seen else frame.center())
        self.viewTransformChanged()  # or it would keep the ends that it had

    def viewRect(self) -> QRectF:
        return QRectF(self.mapRectFromParent(self.parentItem().rect()))

    def paint(self, painter: QPainter, *rest: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        super().paint(painter, *rest)


class TextItem(Caption):
    """A few words at a place in the data, moved inwards if the frame would cut them."""

    def draw(self, mark: Text, surface: Surface) -> None:
        frame, theme = surface.mapping.frame, surface.theme
        anchor = surface.mapping.to_pixels(mark.at)[0]
        seen = bool(np.isfinite(anchor).all()) and frame.contains(*anchor)
        text = mark.text + mark.subscript if seen else ""
        self.write(text, theme.font(), mark.colour, theme.paper * mark.plate)
        if seen and mark.subscript:
            self.lower_end(len(mark.subscript))
        if seen:
            x, y = anchor + np.multiply(mark.shift, theme.scale)
            half, rise = self.boundingRect().width() / 2, self.boundingRect().height() / 2
            y = max(frame.top() + rise, min(y, frame.bottom() - rise))
            self.setPos(max(frame.left() + half, min(x, frame.right() - half)), y)


ITEMS: dict[type[Mark], type[pg.GraphicsObject]] = {
    Raster: RasterItem,
    Lines: CurveItem,
    Segments: CurveItem,
    Rule: RuleItem,
    Areas: AreaItem,
    Markers: MarkersItem,
    Text: TextItem,
}


class ItemPool(QGraphicsRectItem):
    """The parent of the marks' items. It clips them to the frame, and reuses them."""

    def __init__(self, parent: QGraphicsItem) -> None:
        super().__init__(parent)
        self.setPen(Qt.PenStyle.NoPen)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape)
        self._items: dict[tuple[type, int], pg.GraphicsObject] = {}  # the k-th of each kind
        self._drawn: dict[tuple[type, int], object] = {}

    def draw(self, marks: Sequence[Mark], surface: Surface) -> None:
        """Gives each mark an item, from back to front, and updates those whose mark has changed."""
        self.setRect(surface.mapping.frame.toRect())
        self.show()
        kinds, used = ITEMS, Counter[type]()
        crowded = sum(len(mark.xy) for mark in marks if isinstance(mark, Markers)) > CROWD
        if crowded and sprites.PrimitiveArray and not surface.vector:
            kinds = ITEMS | {Markers: sprites.Sprites}
        for depth, mark in enumerate(_pieces(marks, surface)):
            kind = kinds[type(mark)]
            key, wanted = (kind, used[kind]), (surface, *map(_contents, vars(mark).values()))
            used[kind] += 1
            if key not in self._items:
                self._items[key] = kind()
                self._items[key].setParentItem(self)
            if wanted != self._drawn.get(key):
                self._items[key].draw(mark, surface)
                self._drawn[key] = wanted
            if self._items[key].zValue() != depth:
                self._items[key].setZValue(depth)
        for (kind, place), item in self._items.items():
            if item.isVisible() != (place < used[kind]):
                item.setVisible(place < used[kind])


def _contents(value: object) -> object:
    """A copy that == can compare, with arrays as their bytes."""
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if isinstance(value, list | tuple) and value and isinstance(value[0], np.ndarray):
        return [_contents(each) for each in value]
    return value


def _pieces(marks: Sequence[Mark], surface: Surface) -> Iterator[Mark]:
    """Shapes that may overlap get an item each: within one path, the overlap would not show."""
    for mark in marks:
        if isinstance(mark, Areas):
            yield from (replace(mark, outlines=[each]) for each in mark.outlines if len(each))
        elif isinstance(mark, Lines) and (surface.vector or not len(mark.paths)):
            yield from (replace(mark, paths=[each]) for each in mark.paths)
        elif not isinstance(mark, Markers) or len(mark.xy):
            yield mark


def _joined(starts: Floats, ends: Floats) -> Floats:
    """The corners of the segments in order, with NaN before each that does not follow on."""
    leaps = np.append(True, (starts[1:] != ends[:-1]).any(axis=1))[: len(starts)]
    corners = np.stack([np.full_like(starts, np.nan), starts, ends], axis=1)
    return np.asarray(corners[np.column_stack([leaps, leaps, np.ones_like(leaps)])])


def _dashes(starts: Floats, ends: Floats, dash: float, gap: float) -> tuple[Floats, Floats]:
    """Chords at even distances along the segments, less those that would leap a break."""
    lengths = np.hypot(*(ends - starts).T)
    reached = np.cumsum(lengths)
    opens = np.arange(0, reached[-1] - dash, dash + gap)

    def at(distances: Floats) -> Floats:
        on = np.searchsorted(reached, distances, side="right").clip(max=len(reached) - 1)
        short = (reached[on] - distances) / np.maximum(lengths[on], 1e-9)
        places: Floats = ends[on] + short[:, None] * (starts[on] - ends[on])
        return places

    first, last = at(opens), at(opens + dash)
    whole = np.hypot(*(last - first).T) <= 1.001 * dash
    return first[whole], last[whole]


def _with_heads(mark: Segments, surface: Surface) -> tuple[Floats, Floats]:
    """The segments in pixels, and after them their arrows' barbs or their rulers' bars."""
    starts, ends = surface.mapping.to_pixels(mark.starts), surface.mapping.to_pixels(mark.ends)
    if mark.heads == "none":
        return starts, ends
    along, size = ends - starts, 8 * surface.theme.scale
    along *= size / np.maximum(np.hypot(*along.T), size)[:, None]
    across = along[:, ::-1] * (0.5, -0.5)
    if mark.heads == "arrow":
        extra = [(ends, ends - along + across), (ends, ends - along - across)]
    else:
        extra = [(starts - across, starts + across), (ends - across, ends + across)]
    return np.vstack([starts, *(a for a, _ in extra)]), np.vstack([ends, *(b for _, b in extra)])
