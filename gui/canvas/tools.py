"""The editing tools. Each turns a press into a drag, and a drag into edits."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, Qt

from marginlab.dataset import Dataset
from marginlab.gui.canvas.point_symbols import by_size, point_size
from marginlab.gui.canvas.weighing import Weighing
from marginlab.gui.figure.marks import Areas, Lines, Mark, Stroke
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.state.store import NOTHING, Gesture, Store
from marginlab.gui.theme import Theme, translucent
from marginlab.solvers.arrays import Floats, Indices
from marginlab.wording import counted

GRAB_PIXELS = 8
_SLIP_PIXELS = 3  # a click that slips by less moves nothing
_BRUSH_PIXELS, _ERASER_PIXELS = 26, 16
_DAB_PIXELS = 9  # of brush travel for each point


class _Editing(Drag):
    def __init__(self, gesture: Gesture, pointer: Pointer) -> None:
        self._gesture, self._last = gesture, pointer

    @property
    def _points(self) -> Dataset:
        return self._gesture.store.document.points

    def _put(self, points: Dataset) -> None:
        self._gesture.update(replace(self._gesture.store.document, points=points))

    def release(self) -> None:
        self._gesture.finish()


class _Moving(_Editing):
    def __init__(self, gesture: Gesture, pointer: Pointer, held: int, which: Indices) -> None:
        super().__init__(gesture, pointer)
        self._which, self._started = which, False
        self._grip = self._points.plane[held] - pointer.xy
        self._around = self._points.plane[which] - self._points.plane[held]

    def move(self, pointer: Pointer) -> None:
        self._started |= np.hypot(*(pointer.pixel - self._last.pixel)) >= _SLIP_PIXELS
        if self._started and self._gesture.active:
            to = pointer.snapped(pointer.xy + self._grip) + self._around
            self._put(_dropped(self._points, self._which, to))


class _Brushing(_Editing):
    def __init__(self, store: Store, pointer: Pointer) -> None:
        super().__init__(store.begin("Brush"), pointer)
        self._random = np.random.default_rng(len(self._points))
        self._dab(pointer, pointer.pixel[None])

    def move(self, pointer: Pointer) -> None:
        """A fast stroke gives few events, so the dabs are spread along the way."""
        start, end = self._last.pixel, pointer.pixel
        if count := int(np.hypot(*(end - start)) // _DAB_PIXELS):
            self._dab(pointer, np.linspace(start, end, count + 1)[1:])
            self._last = pointer

    def _dab(self, pointer: Pointer, centres: Floats) -> None:
        share, turn = self._random.random((2, len(centres)))
        offsets = _BRUSH_PIXELS * np.sqrt(share) * np.exp(2j * np.pi * turn)
        spots = centres + np.column_stack([offsets.real, offsets.imag])
        xy = [pointer.snapped(pointer.mapping.to_data(QPointF(*spot))) for spot in spots]
        self._put(_with_added(self._gesture.store, np.array(xy), pointer.label))


class _Erasing(_Editing):
    def __init__(self, store: Store, pointer: Pointer) -> None:
        super().__init__(store.begin("Erase"), pointer)
        self.move(pointer)

    def move(self, pointer: Pointer) -> None:
        stroke = pointer.pixel - self._last.pixel
        offsets = pointer.mapping.to_pixels(self._points.plane) - self._last.pixel
        along = np.clip(offsets @ stroke / max(float(stroke @ stroke), 1e-9), 0, 1)
        touched = np.hypot(*(offsets - along[:, None] * stroke).T) <= _ERASER_PIXELS
        self._last = pointer
        if touched.any():
            self._put(self._points.without(touched))


class _Boxing(Drag):
    def __init__(self, store: Store, pointer: Pointer) -> None:
        self._store, self._start = store, pointer.xy
        self._document, self._kept = store.document, store.selection if pointer.other else NOTHING
        self.move(pointer)

    def move(self, pointer: Pointer) -> None:
        self._end = pointer.xy
        document = self._store.document
        low, high = np.minimum(self._start, self._end), np.maximum(self._start, self._end)
        xy = document.points.plane
        inside = np.flatnonzero(((xy >= low) & (xy <= high)).all(1))
        self._store.select(np.union1d(self._kept, inside) if document is self._document else inside)

    def marks(self, theme: Theme) -> Iterable[Mark]:
        (x0, y0), (x1, y1) = self._start, self._end
        outline = np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)])
        yield Areas([outline], translucent(theme.accent, 0.1))
        yield Lines([outline], Stroke(theme.accent, 1, "dashed"))


def _dropped(points: Dataset, which: Indices, xy: Floats) -> Dataset:
    """Where the label is plotted upwards, a point takes the class of the nearest row."""
    points = points.placed(which, xy)
    if points.roles.up is not None:
        return points
    last = len(points.classes) - 1
    return points.relabelled(which, np.clip(np.round((xy[:, 1] + 1) * last / 2), 0, last))


def _with_added(store: Store, xy: Floats, label: int) -> Dataset:
    """New points lie in the slice that is on show."""
    points = store.document.points.added(xy, label, store.layout.cuts)
    return _dropped(points, np.arange(len(points) - len(xy), len(points)), xy)


def _grab(store: Store, pointer: Pointer, held: int) -> Drag:
    if held not in store.selection:
        store.select(np.array([held]))
    count = len(store.selection)
    name = "Move Point" if count == 1 else f"Move {counted(count, 'Point')}"
    return _Moving(store.begin(name), pointer, held, store.selection)


def point_under(store: Store, pointer: Pointer) -> int | None:
    """A heavy point is large, and can be taken anywhere within its symbol."""
    points, nearest = store.document.points, pointer.mapping.nearest
    held = nearest(points.plane, pointer.position, GRAB_PIXELS * store.theme.scale)
    if held is None and points.is_weighted:
        for size, which in by_size(points, np.arange(len(points)), point_size(len(points))):
            found = nearest(points.plane[which], pointer.position, size / 2 * store.theme.scale)
            held = held if found is None else int(which[found])
    return held


def _place(store: Store, pointer: Pointer) -> Drag:
    if not pointer.other and (held := point_under(store, pointer)) is not None:
        return _grab(store, pointer, held)
    gesture = store.begin("Add Point")
    points = _with_added(store, pointer.snapped(pointer.xy)[None], pointer.label)
    gesture.update(replace(store.document, points=points))
    newest = len(points) - 1
    return _Moving(gesture, pointer, newest, np.array([newest]))


def _select(store: Store, pointer: Pointer) -> Drag | None:
    held = point_under(store, pointer)
    if held is None:
        return _Boxing(store, pointer)
    if not pointer.other:
        return _grab(store, pointer, held)
    store.select(np.setxor1d(store.selection, [held]))
    return None


def _weigh(store: Store, pointer: Pointer) -> Drag:
    held = point_under(store, pointer)
    if held is None:
        return _Boxing(store, pointer)
    if held not in store.selection:
        store.select(np.array([held]))
    return Weighing(store, pointer, held)


@dataclass(frozen=True)
class Tool:
    title: str
    key: str
    help: str
    press: Callable[[Store, Pointer], Drag | None]
    cursor: Qt.CursorShape = Qt.CursorShape.CrossCursor
    adds: bool = False
    radius: int = 0  # pixels; a tool with one acts on an area, and shows it as its cursor

    @property
    def name(self) -> str:
        return self.title.lower()


_PLACE_HELP = "Click to add a point, and drag one to move it"
_SELECT_HELP = "Drag a box around points, then move, relabel or delete them. Shift adds more"
_WEIGH_HELP = "Drag a point up or down to weigh it. A click doubles, and a right click halves"
TOOLS = {
    tool.name: tool
    for tool in (
        Tool("Place", "A", _PLACE_HELP, _place, adds=True),
        Tool("Brush", "B", "Drag to spray points", _Brushing, adds=True, radius=_BRUSH_PIXELS),
        Tool("Eraser", "E", "Drag over points to remove them", _Erasing, radius=_ERASER_PIXELS),
        Tool("Select", "S", _SELECT_HELP, _select, Qt.CursorShape.ArrowCursor),
        Tool("Weigh", "H", _WEIGH_HELP, _weigh, Qt.CursorShape.ArrowCursor),
    )
}


def nudge(store: Store, by: Floats) -> None:
    """Moves the selected points, as the arrow keys do."""
    points, which = store.document.points, store.selection
    moved = points.placed(which, points.plane[which] + by)
    store.edit("Nudge", replace(store.document, points=moved), repeats=True)
