"""The mouse on a plot, as tools and views see it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF

from marginlab.gui.figure.axis import round_step
from marginlab.gui.figure.mapping import Mapping
from marginlab.gui.figure.marks import Mark
from marginlab.gui.theme import Theme
from marginlab.solvers.arrays import Floats

_GRID_PIXELS = 20


@dataclass(frozen=True)
class Pointer:
    """Where the mouse is on a plot, and what a press there means."""

    position: QPointF
    mapping: Mapping
    label: int = 1  # the class that this press adds
    other: bool = False  # the right button, or Shift
    snap: bool = False
    chart: int = 0  # which of its view's figures it is on

    @property
    def xy(self) -> Floats:
        return self.mapping.to_data(self.position)

    @property
    def pixel(self) -> Floats:
        return np.array([self.position.x(), self.position.y()])

    def snapped(self, xy: Floats) -> Floats:
        if not self.snap:
            return xy
        steps = grid_steps(self.mapping)
        # Through text, so that three steps of 0.1 are 0.3.
        return np.array([float(f"{value:.15g}") for value in np.round(xy / steps) * steps + 0.0])


def grid_steps(mapping: Mapping) -> Floats:
    """The spacing of the snapping grid along x and y."""
    box, frame = mapping.box, mapping.frame
    units = box.width / frame.width(), box.height / frame.height()
    return np.array([round_step(_GRID_PIXELS * unit) for unit in units])


class Drag:
    """What happens between a press and its release."""

    def move(self, pointer: Pointer) -> None:
        raise NotImplementedError

    def release(self) -> None:
        pass

    def marks(self, theme: Theme) -> Iterable[Mark]:
        return ()
