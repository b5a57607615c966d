"""Strokes and symbols as the pens and paths that pyqtgraph takes."""

import math
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainterPath, QPen

from marginlab.gui.figure.marks import Shape, Stroke, Symbol

DASHES = {"dashed": [4.0, 3.0], "dotted": [1.8, 1.6]}  # in widths of the pen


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
    reach = (symbol.size + (symbol.edge.width if symbol.edge else 0)) * scale
    # A cached picture is a pixel wider than this, so it has a centre. Vectors are not magnified,
    # since Qt's SVG gives the wrong dashes to a pen narrower than 1.
    size = 1 if vector else 2 * math.ceil(reach / 2)
    return {
        "symbol": _outline(symbol.shape, symbol.size * scale / size / 2),
        "size": size,
        "pen": pen_of(symbol.edge, scale / size) if symbol.edge else QPen(Qt.PenStyle.NoPen),
        "brush": QBrush(QColor(symbol.fill)) if symbol.fill else QBrush(),
    }


def _outline(shape: Shape, radius: float) -> QPainterPath:
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(), radius, radius)
    elif shape == "square":
        half = 0.88 * radius  # the circle's area
        path.addRect(QRectF(-half, -half, 2 * half, 2 * half))
    else:
        for x, y in ((0.8, 0.8), (0.8, -0.8)) if shape == "cross" else ((1, 0), (0, 1)):
            path.moveTo(-x * radius, -y * radius)
            path.lineTo(x * radius, y * radius)
    return path
