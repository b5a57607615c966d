"""The canvas as something to point at: it pans, zooms and hovers, and carries out drags."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent

from marginlab.box import Box
from marginlab.gui.canvas import viewport
from marginlab.gui.canvas.hover import about_point, about_spot
from marginlab.gui.canvas.point_symbols import by_size, halo, point_size
from marginlab.gui.canvas.pointing import Panning, SpaceWatcher, cursor_of, grid_lines
from marginlab.gui.canvas.tools import TOOLS, Tool, nudge, point_under
from marginlab.gui.figure.marks import Mark
from marginlab.gui.figure.plot import Plot
from marginlab.gui.state.pacer import Pacer
from marginlab.gui.state.pointer import Drag, Pointer, grid_steps
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import column, holder, label
from marginlab.gui.widgets.crosshair import ARROWS, Crosshair
from marginlab.gui.widgets.events import Listener
from marginlab.solvers.fit import uses_labels

_ZOOM_PER_NOTCH = 1.2
_Button, _Shape = Qt.MouseButton, Qt.CursorShape


class Plane(Plot):
    """`Canvas` says what is drawn on it, and what a press does."""

    moved = Signal()  # to another part of the plane
    hovered = Signal(str)  # what to say about the spot under the mouse

    def __init__(self, session: Session) -> None:
        self.tool: Tool = TOOLS["place"]
        self.label = 1  # the current class. One beyond the last starts a new class
        self._label_before = 0
        self.snap = False
        self._drag: tuple[Qt.MouseButton, Drag] | None = None
        self._at: QPointF | None = None
        self._browsing = False  # the mouse has moved since the last press
        self.store, self.runner = session.store, session.runner
        super().__init__(self.store.theme, legend_inside=True)
        self.space = SpaceWatcher(self)
        self.space.changed.connect(self._hover)
        Listener(self.viewport(), QEvent.Type.NativeGesture, self._follow_gesture)
        self.crosshair = Crosshair(self)
        self.facts = label()
        self._card = holder(column(self.facts, margin=7), "card")
        self._card.setParent(self)
        self._card.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._card.hide()
        self.setAcceptDrops(False)  # a dropped file is the window's business
        self.viewport().setAcceptDrops(False)
        self.setAccessibleName("Canvas")
        self.setAccessibleDescription(
            "The points and the fit. Enter brings up a crosshair. The Points tab lists the points."
        )
        self.runner.fitted.connect(Pacer(session, self._hover, self).ask)
        self.store.stepped.connect(self._hover)
        for signal in (self.store.replaced, self.store.turned):
            signal.connect(self._end_drag)
        self.store.hover_changed.connect(self._follow_hover)
        self.store.changed.connect(self._keep_label_in_range)
        self.store.replaced.connect(lambda: self._keep_label_in_range(may_be_new=False))

    def redraw(self) -> None:
        raise NotImplementedError

    def go_to(self, box: Box, equal_scales: bool | None = None) -> None:
        equal = self.store.layout.equal_scales if equal_scales is None else equal_scales
        self.store.note_box(box, equal)
        self.look_at(box, equal)
        self.moved.emit()

    def _edit_at(self, pointer: Pointer) -> Drag | None:
        raise NotImplementedError

    def fit_view(self) -> None:
        self.go_to(*viewport.fitted(self.store.document))

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """About a pixel, or else the middle. A factor above 1 shows more of the plane."""
        if not self._drag and factor != 1:
            centre = self.mapping.to_data(about or self.frame.center())
            self.go_to(viewport.zoomed(self.mapping.box, centre, factor))
            self._hover()

    def reveal(self, share: float = 1.0) -> None:
        """Fits the view if less than this share of the points is in it."""
        x, y = self.store.document.points.plane.T
        left, right, bottom, top = self.mapping.box
        if len(x) and np.mean((x >= left) & (x <= right) & (y >= bottom) & (y <= top)) < share:
            self.fit_view()

    def set_tool(self, tool: Tool) -> None:
        self._end_drag()
        self.tool = tool
        self._hover()

    def set_label(self, label: int) -> None:
        if label != self.label:
            self.label, self._label_before = label, self.label

    @property
    def other_label(self) -> int:
        """What the right button adds: the class that was current before this one."""
        count = len(self.store.document.points.classes)
        is_usable = self._label_before < count and self._label_before != self.label
        return self._label_before if is_usable else int(self.label == 0)

    def _keep_label_in_range(self, *, may_be_new: bool = True) -> None:
        points = self.store.document.points
        if self.label >= len(points.classes) + (may_be_new and len(points) > 0):
            self.label = 1

    def toggle_snap(self) -> None:
        self.snap = not self.snap
        self.redraw()

    def escape(self) -> bool:
        """Takes back the drag in progress, if there is one."""
        dragging = self._drag is not None
        self.store.abort_gesture()
        self._end_drag()
        return dragging

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.crosshair.give_way_to(event)
        button = event.button()
        if self._drag and event.buttons() & self._drag[0] and button != self._drag[0]:
            return  # a second button during a drag
        self._end_drag()
        self.setFocus(Qt.FocusReason.MouseFocusReason)
        if not self.frame.contains(event.position()):
            return
        pointer = self._pointer(event)
        drag: Drag | None = None
        if button == _Button.MiddleButton or self.space.held:
            drag = Panning(pointer, self.go_to)
        elif button in (_Button.LeftButton, _Button.RightButton):
            drag = self._edit_at(pointer)
        self._drag, self._browsing = (button, drag) if drag else None, False
        self._hover()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.crosshair.give_way_to(event)
        self._at = event.position()
        self.space.pointed = True
        if self._drag and not event.buttons() & self._drag[0]:
            self._end_drag()  # the release went to a dialog or to another program
        if self._drag:
            drag = self._drag[1]
            drag.move(self._pointer(event))
            if list(drag.marks(self.theme)):
                self.redraw()
        else:
            self._browsing = True
            self._hover()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.button() == self._drag[0]:
            self._at = event.position()
            self._end_drag()
            self._hover()

    def leaveEvent(self, event: QEvent) -> None:
        self._at, self.space.pointed = None, False
        self._hover()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms. Two fingers, whose scrolling has phases, pan unless Ctrl is held."""
        is_swipe = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if is_swipe and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._slide(QPointF(event.pixelDelta()))
        else:
            notches = float(np.clip(event.angleDelta().y() / 120, -5, 5))
            self.zoom(_ZOOM_PER_NOTCH**-notches, event.position())

    def _follow_gesture(self, event: QNativeGestureEvent) -> bool:
        match event.gestureType():
            case Qt.NativeGestureType.ZoomNativeGesture:  # a pinch
                # Qt leaves a gesture's own position in the window's pixels.
                at = self.viewport().mapFromGlobal(event.globalPosition())
                self.zoom(float(np.exp(-event.value())), at)
            case Qt.NativeGestureType.PanNativeGesture:
                self._slide(event.delta())
            case Qt.NativeGestureType.SmartZoomNativeGesture if not self._drag:  # a double tap
                self.fit_view()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrow = ARROWS.get(Qt.Key(event.key()))
        if arrow is None or self._drag:
            event.ignore()
            return
        pixel = self.store.lattice.pixel
        far = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if len(self.store.selection):
            step = grid_steps(self.mapping) if self.snap else pixel * (20 if far else 2)
            nudge(self.store, step * arrow)
        else:
            self.go_to(viewport.shifted(self.mapping.box, 30 * pixel * arrow))

    def _slide(self, pixels: QPointF) -> None:
        """Moves the picture with the fingers."""
        if not self._drag and not pixels.isNull():
            mapping, middle = self.mapping, self.frame.center()
            by = mapping.to_data(middle) - mapping.to_data(middle + pixels)
            self.go_to(viewport.shifted(mapping.box, by))
            self._hover()

    def _pointer(self, event: QMouseEvent) -> Pointer:
        shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        other = bool(shift) or bool(event.buttons() & _Button.RightButton)
        label, document = self.other_label if other else self.label, self.store.document
        if not uses_labels(document.model) or document.points.roles.up is None:
            label = min(self.label, len(document.points.classes) - 1)
        return Pointer(event.position(), self.mapping, label, other, self.snap)

    def _end_drag(self) -> None:
        if self._drag:
            drag, self._drag = self._drag[1], None
            drag.release()
            self.redraw()

    def editing_marks(self) -> Iterable[Mark]:
        """The grid, the drag and the selection, none of which is exported."""
        if self.snap:
            yield grid_lines(self.mapping, self.theme)
        if self._drag:
            yield from self._drag[1].marks(self.theme)
        lit = self.store.highlighted if self._at is None else self.store.selection
        points = self.store.document.points
        for size, which in by_size(points, lit[lit < len(points)], point_size(len(points))):
            yield halo(points.plane, which, self.store.theme, size)

    def _follow_hover(self) -> None:
        if self._at is None:  # under the mouse, a point has its card instead
            self.redraw()

    def _hover(self) -> None:
        at, frame = self._at, None if self.store.concealed else self.runner.frame
        if at is None or not self.frame.contains(at):
            self._card.hide()
            self.hovered.emit("")
            self.store.hover(None)
            return
        pointer = Pointer(at, self.mapping)
        idle = not (self._drag or self.tool.radius or self.space.held)
        index = point_under(self.store, pointer) if idle else None
        self._set_cursor(index is not None)
        self.store.hover(index)
        if index is not None and frame and self.runner.current and self._browsing:
            self._show_card(about_point(index, frame, self.store.notation), at.toPoint())
        else:
            self._card.hide()
        store = self.store
        self.hovered.emit(about_spot(pointer.xy, store.lattice, store.document, frame))

    def _set_cursor(self, over_point: bool) -> None:
        if self._drag and not self.tool.radius:
            cursor = QCursor(_Shape.ClosedHandCursor if self.store.gesture else self.tool.cursor)
        elif over_point or self.space.held:
            cursor = QCursor(_Shape.OpenHandCursor)
        else:
            cursor = cursor_of(self.tool, self.theme.ink, self.devicePixelRatioF())
        self.viewport().setCursor(cursor)

    def _show_card(self, text: str, at: QPoint) -> None:
        card = self._card
        self.facts.setFont(self.theme.font())
        self.facts.setText(text)
        card.adjustSize()
        x = at.x() + 18 if at.x() + 18 + card.width() < self.width() else at.x() - 18 - card.width()
        card.move(max(0, x), max(0, min(at.y() + 14, self.height() - card.height() - 4)))
        card.show()
