"""Dragging θ along a chart whose x axis is the margin."""

import numpy as np

from marginlab import sliders
from marginlab.gui.canvas.tools import GRAB_PIXELS
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.state.store import Store
from marginlab.solvers.bounds.settings import THETA


class _ThetaDrag(Drag):
    def __init__(self, store: Store) -> None:
        self._gesture = store.begin("Change θ")

    def move(self, pointer: Pointer) -> None:
        document = self._gesture.store.document
        stops = np.array(sliders.positions(THETA, document))
        nearest = float(stops[np.abs(stops - pointer.xy[0]).argmin()])
        self._gesture.update(sliders.with_value(THETA, document, nearest))

    def release(self) -> None:
        self._gesture.finish()


def theta_drag(store: Store, theta: float | None, at: Pointer) -> Drag | None:
    """If the press is on the line where θ is."""
    if theta is None:
        return None
    line = at.mapping.to_pixels((theta, 0))[0, 0]
    return _ThetaDrag(store) if abs(line - at.position.x()) <= 1.5 * GRAB_PIXELS else None
