"""Strokes and symbols as the pens and paths that pyqtgraph takes."""

import math
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainterPath, QPen, QPolygonF

from marginlab.gui.figure.marks import Polygon, Shape, Stroke, Symbol

DASHES = {"dashed": [4.0, 3.0], "dotted": [1.8, 1.6]}  # in widths of the pen


def _spokes(*lengths: float) -> list[complex]:
    """Corners at equal angles, from the top. As on the screen, y runs down."""
    return [-1j * length * 1j ** (4 * k / len(lengths)) for k, length in enumerate(lengths)]


_ARM = (-0.42 - 1.12j, 0.42 - 1.12j, 0.42 - 0.42j)
# The corners x + iy of shapes that look about as large as the circle of radius 1.
_CORNERS: dict[Polygon, list[complex]] = {
    "triangle": _spokes(1.4, 1.4, 1.4),
    "diamond": _spokes(1.35, 1.1, 1.35, 1.1),
    "wedge": _spokes(-1.4, -1.4, -1.4),
    "star": _spokes(*(1.45, 0.68) * 5),
    "greek": [corner * 1j**turn for turn in range(4) for corner in _ARM],
    "hourglass": [-1 - 1j, 1 - 1j, 0.25, 1 + 1j, -1 + 1j, -0.25],
    "dome": [0.65j - (1.25 * 1j ** (k / 5)).real - 1.4j * (1j ** (k / 5)).imag for k in range(11)],
    "bar": [-0.52 - 1.25j, 0.52 - 1.25j, 0.52 + 1.25j, -0.52 + 1.25j],
}


@lru_cache(maxsize=256)
def pen_of(stroke: Stroke, scale: float) -> QPen:
    """Not cosmetic, unlike pyqtgraph's own pens: it widens with a dense screen or an export."""
    pen = QPen(QColor(stroke.colour), stroke.width * scale)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if stroke.dash in DASHES:
        pen.setDashPattern(DASHES[stroke.dash])
    return pen


@lru_cache(maxsize=256)
def scatter_style(symbol: Symbol, scale: float, vector: bool) -> dict[str, Any]:
    """The keywords of a ScatterPlotItem, which magnifies both the path and the pen by `size`."""
    span = symbol.size * (1.45 if symbol.shape in _CORNERS else 1)
    reach = (span + (symbol.edge.width if symbol.edge else 0)) * scale
    # A cached picture is a pixel wider than this, so it has a centre. Vectors are not magnified,
    # since Qt's SVG gives the wrong dashes to a pen narrower than 1.
    size = 1 if vector else 2 * math.ceil(reach / 2)
    return {
        "symbol": outline_of(symbol.shape, symbol.size * scale / size / 2),
        "size": size,
        "pen": pen_of(symbol.edge, scale / size) if symbol.edge else QPen(Qt.PenStyle.NoPen),
        "brush": QBrush(QColor(symbol.fill)) if symbol.fill else QBrush(),
    }


def outline_of(shape: Shape, radius: float) -> QPainterPath:
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(), radius, radius)
    elif shape == "square":
        half = 0.88 * radius  # the circle's area
        path.addRect(QRectF(-half, -half, 2 * half, 2 * half))
    elif shape == "cross" or shape == "plus":
        for x, y in ((0.8, 0.8), (0.8, -0.8)) if shape == "cross" else ((1, 0), (0, 1)):
            path.moveTo(-x * radius, -y * radius)
            path.lineTo(x * radius, y * radius)
    else:
        path.addPolygon(QPolygonF([QPointF(z.real, z.imag) * radius for z in _CORNERS[shape]]))
        path.closeSubpath()
    return path
