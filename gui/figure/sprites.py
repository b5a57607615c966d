"""The fast path for a crowd of markers: copies of one small picture, stamped in one call."""

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import renderSymbol
from PySide6.QtGui import QPainter, QPixmap

from marginlab.gui.figure.mapping import InPixels, Surface
from marginlab.gui.figure.marks import Markers
from marginlab.gui.figure.symbols import scatter_style

# It is private to pyqtgraph. Should it go, ScatterPlotItem draws the crowds too.
PrimitiveArray = getattr(getattr(pg.Qt, "internals", None), "PrimitiveArray", None)
_OVERLAPPING = 5000  # above this many, markers that fall on one pixel are drawn once


class Sprites(InPixels):
    """Looks like a ScatterPlotItem, and keeps no record for each marker."""

    def draw(self, mark: Markers, surface: Surface) -> None:
        self._pixels = surface.mapping.visible(mark.xy)
        self._style = scatter_style(mark.symbol, surface.theme.scale, vector=False)

    def paint(self, painter: QPainter, *_: object) -> None:
        assert PrimitiveArray
        ratio = painter.device().devicePixelRatioF()
        sprite = QPixmap(renderSymbol(**self._style, dpr=ratio))
        pixels, side = self._pixels, sprite.width()
        if len(pixels) > _OVERLAPPING:
            pixels = pixels[np.unique(np.floor(pixels * ratio) @ (65536, 1), return_index=True)[1]]
        fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(pixels))
        rows = fragments.ndarray()
        rows[:, :2] = pixels
        # The source rectangle, two scale factors, a rotation and an opacity.
        rows[:, 2:] = (0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1)
        first, count = fragments.drawargs()
        painter.drawPixmapFragments(first, count, sprite)
