"""The drag of the Weigh tool."""

from collections.abc import Iterable
from dataclasses import replace

from marginlab.gui.figure.marks import Mark, Text
from marginlab.gui.formats import number
from marginlab.gui.state import classes
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.state.store import Store
from marginlab.gui.theme import Theme

_STEP_PIXELS = 10
_STEPS_TO_DOUBLE = 4


class Weighing(Drag):
    """Of the selection. Upwards is heavier. A click doubles, or with the other button halves."""

    def __init__(self, store: Store, pointer: Pointer, held: int) -> None:
        self._store, self._start, self._held, self._which = store, pointer, held, store.selection
        self._gesture, self._dragged = store.begin("Change Weight"), False

    def move(self, pointer: Pointer) -> None:
        steps = round((self._start.pixel[1] - pointer.pixel[1]) / _STEP_PIXELS)
        self._dragged |= steps != 0
        self._scale(2 ** (steps / _STEPS_TO_DOUBLE))

    def release(self) -> None:
        if not self._dragged:
            self._scale(0.5 if self._start.other else 2)
        self._gesture.finish()

    def marks(self, theme: Theme) -> Iterable[Mark]:
        if self._gesture.active:
            points = self._store.document.points
            text = f"weight {number(points.weights[self._held], 3)}"
            yield Text(tuple(points.plane[self._held]), text, theme.ink, (56, -18))

    def _scale(self, factor: float) -> None:
        points, which = self._gesture.before.points, self._which
        weights = classes.scaled(points.weights[which], factor)
        self._gesture.update(
            replace(self._store.document, points=points.reweighted(which, weights))
        )
