"""A rectangle in the data's own coordinates."""

from typing import NamedTuple

from marginlab.solvers.arrays import Floats


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @staticmethod
    def around(xy: Floats) -> "Box":
        """The smallest box that holds the rows of `xy` (n, 2), of which there must be one."""
        (left, bottom), (right, top) = xy.min(axis=0), xy.max(axis=0)
        return Box(float(left), float(right), float(bottom), float(top))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom
