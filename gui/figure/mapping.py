"""Between the units of the data and pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

from marginlab.box import Box
from marginlab.gui.theme import Theme
from marginlab.solvers.arrays import Floats

_MARGIN = 6  # pixels beyond the frame that are still drawn: some SVG viewers do not clip
_EVERYWHERE = QRectF(0, 0, 3e4, 3e4)


@dataclass(frozen=True)
class Mapping:
    """Subtracts before it scales, which a QTransform cannot: far-off data keeps its digits."""

    box: Box  # of the logarithms, on a logarithmic axis
    frame: QRectF
    logarithmic: tuple[bool, bool] = (False, False)

    def to_pixels(self, xy: ArrayLike) -> Floats:
        values = np.array(xy, dtype=np.float64).reshape(-1, 2)
        with np.errstate(all="ignore"):
            for axis in (0, 1):
                if self.logarithmic[axis]:
                    values[:, axis] = np.log10(values[:, axis])
            values -= (self.box.left, self.box.top)
            values *= self._gain
        values += (self.frame.left(), self.frame.top())
        return values

    def to_data(self, position: QPointF) -> Floats:
        offset = np.array([position.x() - self.frame.left(), position.y() - self.frame.top()])
        values = offset / self._gain + (self.box.left, self.box.top)
        return np.array(
            [10**v if log else v for v, log in zip(values, self.logarithmic, strict=True)]
        )

    def visible(self, xy: Floats) -> Floats:
        """The pixels (k, 2) of those points (n, 2) that are in the frame or near it."""
        pixels, (low, high) = self.to_pixels(xy), self._reach
        x, y = pixels.T
        near: Floats = pixels[(x > low[0]) & (x < high[0]) & (y > low[1]) & (y < high[1])]
        return near

    def clipped(self, starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
        """The parts of segments near the frame. Qt's rasteriser stalls on enormous ones."""
        low, high = self._reach
        with np.errstate(all="ignore"):
            step = ends - starts
            safe = np.where(step == 0, 1e-300, step)
            to_low, to_high = (low - starts) / safe, (high - starts) / safe
            enter = np.maximum(np.maximum(*np.minimum(to_low, to_high).T), 0)
            leave = np.minimum(np.minimum(*np.maximum(to_low, to_high).T), 1)
            keep = (enter < leave) & np.isfinite(step[:, 0] + step[:, 1])
        starts, ends, step = starts[keep], ends[keep], step[keep]
        return starts + enter[keep, None] * step, ends - (1 - leave[keep, None]) * step

    def segments(self, paths: Sequence[Floats]) -> tuple[Floats, Floats]:
        """The straight pieces of paths, in pixels, as far as they are near the frame."""
        gap = np.full((1, 2), np.nan)
        pixels = self.to_pixels(np.concatenate([gap, *(p for path in paths for p in (path, gap))]))
        (low, high), is_drawn = self._reach, ~np.isnan(pixels[:-1] + pixels[1:]).any(axis=1)
        if ((pixels < low) | (pixels > high)).any():
            return self.clipped(pixels[:-1], pixels[1:])
        return pixels[:-1][is_drawn], pixels[1:][is_drawn]  # as for the contours of every frame

    def nearest(self, xy: Floats, position: QPointF, reach: float) -> int | None:
        """The row of `xy` within `reach` pixels. Of two on one spot, the one drawn on top."""
        if not len(xy):
            return None
        offsets = self.to_pixels(xy) - (position.x(), position.y())
        distances = np.nan_to_num(np.hypot(offsets[::-1, 0], offsets[::-1, 1]), nan=np.inf)
        best = int(distances.argmin())
        return len(xy) - 1 - best if distances[best] <= reach else None

    @cached_property
    def _gain(self) -> tuple[float, float]:
        return self.frame.width() / self.box.width, -self.frame.height() / self.box.height

    @cached_property
    def _reach(self) -> tuple[Floats, Floats]:
        frame = self.frame
        low, high = (frame.left(), frame.top()), (frame.right(), frame.bottom())
        return np.array(low) - _MARGIN, np.array(high) + _MARGIN


@dataclass(frozen=True)
class Surface:
    """All that decides how a mark is drawn, apart from the mark."""

    mapping: Mapping
    theme: Theme
    vector: bool  # for an export
    draft: bool


class InPixels(pg.GraphicsObject):
    """An item whose data are pixels in its parent's frame, so pyqtgraph need not measure it."""

    def boundingRect(self) -> QRectF:
        return _EVERYWHERE  # its parent clips it
