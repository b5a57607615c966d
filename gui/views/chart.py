"""A plot in a teaching view: it shares the selection, and reports clicks."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from marginlab.box import Box
from marginlab.gui.canvas.context import halo
from marginlab.gui.canvas.tools import GRAB_PIXELS, Drag, Pointer
from marginlab.gui.figure.marks import Figure, Markers, Scale
from marginlab.gui.figure.plot import Plot
from marginlab.gui.state.store import NOTHING, Store
from marginlab.solvers.arrays import Floats


class Chart(Plot):
    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store.theme)
        self._store = store
        self.plain = Figure()  # without the selection
        self.pressed: Callable[[Pointer], Drag | None] = self.pick
        self._drag: Drag | None = None
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)

    def present(self, figure: Figure) -> None:
        """The range holds still during a drag."""
        self.plain = replace(figure, box=self.plain.box) if self._drag else figure
        if not figure.marks:
            self.plain = replace(self.plain, x=Scale(hidden=True), y=Scale(hidden=True))
        xy = self._places()
        lit = halo(xy, self._store.selection, self._store.theme)
        shown = replace(self.plain, marks=[lit, *figure.marks], draft=bool(self._store.gesture))
        self.show_figure(shown, self._store.theme)

    def point_under(self, pointer: Pointer) -> int | None:
        return pointer.mapping.nearest(self._places(), pointer.position, GRAB_PIXELS)

    def pick(self, pointer: Pointer) -> Drag | None:
        index = self.point_under(pointer)
        chosen = NOTHING if index is None else np.array([index])
        self._store.select(np.setxor1d(self._store.selection, chosen) if pointer.other else chosen)
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._release()
        if event.button() == Qt.MouseButton.LeftButton and self.frame.contains(event.position()):
            self._drag = self.pressed(self._pointer(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.buttons():
            self._drag.move(self._pointer(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._release()

    def _release(self) -> None:
        if drag := self._drag:
            self._drag = None
            drag.release()

    def _pointer(self, event: QMouseEvent) -> Pointer:
        shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        return Pointer(event.position(), self.mapping, other=bool(shift))

    def _places(self) -> Floats:
        """Where each of the document's points is on this chart, or NaN."""
        places = np.full((len(self._store.document.points), 2), np.nan)
        for mark in self.plain.marks:
            if isinstance(mark, Markers) and mark.points is not None:
                known = mark.points < len(places)
                places[mark.points[known]] = mark.xy[known]
        return places


def span(values: Iterable[Floats | float], pad: float = 0.05) -> tuple[float, float]:
    """A range that holds all the finite values, with some room."""
    every = np.concatenate([np.ravel(each) for each in values])
    every = np.clip(every[np.isfinite(every)], -1e150, 1e150)
    low, high = (float(every.min()), float(every.max())) if len(every) else (0.0, 1.0)
    room = (
        pad * (high - low) if high - low > max(1e-9 * abs(high), 1e-150) else abs(high) / 2 or 1.0
    )
    return low - room, high + room


def box_around(xs: Iterable[Floats | float], ys: Iterable[Floats | float]) -> Box:
    return Box(*span(xs), *span(ys))
