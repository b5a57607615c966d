"""What the teaching views are made of: charts, between controls and words."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QBoxLayout,
    QComboBox,
    QFrame,
    QSizePolicy,
    QWidget,
)

from marginlab.analysis import Analysis
from marginlab.box import Box
from marginlab.document import ViewState
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.point_symbols import halo, point_markers
from marginlab.gui.canvas.tools import GRAB_PIXELS
from marginlab.gui.figure.marks import Figure, Lines, Mark, Markers, Rule, Scale, Stroke
from marginlab.gui.figure.plot import Plot
from marginlab.gui.state.pacer import Pacer
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.state.session import Session
from marginlab.gui.state.store import CONCEALED, NOTHING, Store
from marginlab.gui.theme import Theme
from marginlab.gui.views.base import Result, View
from marginlab.gui.widgets.basic import Part, column, holder, label
from marginlab.gui.widgets.crosshair import Crosshair
from marginlab.gui.widgets.formula import Formula
from marginlab.solvers.arrays import Floats

_CONTROLS = QAbstractButton, QAbstractSlider, QComboBox
_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


class Chart(Plot):
    """A plot that shares the selection and the hover, and hands presses to its view."""

    def __init__(self, store: Store, name: str, pressed: Callable[[Pointer], Drag | None]) -> None:
        super().__init__(store.theme)
        self._store, self._pressed = store, pressed
        self.plain = Figure()  # without the selection
        self._drag: Drag | None = None
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.crosshair = Crosshair(self)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        store.hover_changed.connect(self._light_up)

    @property
    def is_held(self) -> bool:
        """Whether something on it is being dragged."""
        return self._drag is not None

    def present(self, figure: Figure) -> None:
        """The range holds still during a drag on it, and as long as it can during any other."""
        box = self.plain.box
        holds = self.is_held or (self._store.gesture and _are_close(box, figure.box))
        self.plain = replace(figure, box=box) if holds else figure
        if not figure.marks:
            self.plain = replace(self.plain, x=Scale(hidden=True), y=Scale(hidden=True))
        self._light_up()

    def point_under(self, pointer: Pointer) -> int | None:
        return pointer.mapping.nearest(self._places(), pointer.position, GRAB_PIXELS)

    def pick(self, pointer: Pointer) -> None:
        """Selects the point under the pointer."""
        index = self.point_under(pointer)
        chosen = NOTHING if index is None else np.array([index])
        self._store.select(np.setxor1d(self._store.selection, chosen) if pointer.other else chosen)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._release()
        if event.button() == Qt.MouseButton.LeftButton and self.frame.contains(event.position()):
            self._drag = self._pressed(self._pointer(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.crosshair.give_way_to(event)
        if self._drag and event.buttons():
            self._drag.move(self._pointer(event))
        else:
            self._store.hover(self.point_under(self._pointer(event)))

    def leaveEvent(self, event: QEvent) -> None:
        self._store.hover(None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._release()

    def _light_up(self) -> None:
        store = self._store
        marks = [halo(self._places(), store.highlighted, store.theme), *self.plain.marks]
        self.show_figure(replace(self.plain, marks=marks, draft=bool(store.gesture)), store.theme)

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


class ChartView(View[Result], QWidget):
    """A teaching view. Its figures go on its first charts, and the others are hidden."""

    help: ClassVar[str]
    chart_names: ClassVar[tuple[str, ...]]
    chart_shares: ClassVar[tuple[int, ...]] = (1, 1, 1)  # of the room
    controls: QWidget | None = None  # the holder of its ordinary controls, if `build` makes one

    def __init__(self, session: Session, state: ViewState) -> None:
        QWidget.__init__(self)
        View.__init__(self, session, state)
        self.note = label(wrap=True)
        self._pacer = Pacer(session, self._draw, self)
        self.charts = [
            Chart(self.store, name, partial(self._press_on, place))
            for place, name in enumerate(self.chart_names)
        ]
        self._parts: dict[QFrame, bool] = {}  # each in a holder of its own; True if it has controls
        self.crowded = False  # it shares the room with another view
        above, below = ([self._held(part) for part in parts] for parts in self.build())
        words, self._charts = column(*above), column(*self.charts)
        for chart, share in zip(self.charts, self.chart_shares, strict=False):
            self._charts.setStretchFactor(chart, share)
        words.addStretch(0)  # an alignment would give a formula the height that it has at no width
        self._body = column(words, self._charts, grow=self._charts)
        self.setLayout(column(self._body, *below, margin=8, grow=self._body))
        self.setAccessibleName(self.title)

    def build(self) -> tuple[Sequence[Part], Sequence[Part]]:
        """Makes the widgets that go above the charts, and those that go below."""
        raise NotImplementedError

    def press(self, context: Context, at: Pointer) -> Drag | None:
        self.charts[at.chart].pick(at)
        return None

    @property
    def shown_formula(self) -> list[str]:
        """The lines of LaTeX that go with the figures that it last drew."""
        found = (frame.findChild(Formula, options=_DIRECT) for frame in self._parts)
        return [line for each in found if each and not _is_put_away(each) for line in each.lines]

    def current_figures(self) -> Sequence[Figure]:
        """Its figures, or one that says why there are none."""
        if self._withheld:
            return [_saying(self._withheld)]
        figures = self.figures(self.context, self.taught)
        return figures or [_saying(self.failure or self.runner.failure or "Working…")]

    def redraw(self) -> None:
        if any(chart.is_held for chart in self.charts):
            self._pacer.draw_now()
        else:
            self._pacer.ask()

    def stop(self) -> None:
        self._pacer.stop()
        super().stop()

    def _draw(self) -> None:
        figures = self.current_figures()
        for place, chart in enumerate(self.charts):
            chart.setVisible(place < len(figures))
            if place < len(figures):
                chart.present(figures[place])
        self.note.setVisible(bool(self.note.text()))
        self._show_parts()

    def lie_flat(self, flat: bool) -> None:
        """For a low, wide tile: the charts go side by side, or a single one beside the words."""
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        turned = self._charts if len(self.charts) > 1 else self._body
        presenting = self.store.theme.presenting  # then there are no controls to stand beside
        turned.setDirection(across if flat and (len(self.charts) > 1 or not presenting) else down)
        for chart in self.charts:
            chart.setMinimumHeight(190 if flat and not presenting else 120)

    @property
    def _withheld(self) -> str:
        """Why it shows nothing but this sentence."""
        return CONCEALED if self.store.concealed else self.unmet

    def _held(self, part: Part) -> Part:
        """So that hiding a part never undoes what the view itself has shown or hidden."""
        if part is None:
            return None
        frame = holder(column(part))
        self._parts[frame] = any(frame.findChild(kind) for kind in _CONTROLS)
        return frame

    def _show_parts(self) -> None:
        for frame, has_controls in self._parts.items():
            inside = (each for each in frame.children() if isinstance(each, QWidget))
            filled = any(each.isVisibleTo(frame) for each in inside) and not self._withheld
            frame.setVisible(filled and self._is_wanted(frame, has_controls))

    def _is_wanted(self, frame: QFrame, has_controls: bool) -> bool:
        """When presenting, its controls and its note are shown only if the step names them."""
        step = self.store.document.step
        if not self.store.theme.presenting:
            return True
        if self.note.parent() is frame:
            return "view" in step.numbers if step else not self.crowded
        if step and step.formula and frame.findChild(Formula, options=_DIRECT):
            return False  # the step's own formula takes its place
        if not has_controls or (step and "view" in step.controls):
            return True
        is_ordinary = self.controls is not None and frame.isAncestorOf(self.controls)
        is_slider = not is_ordinary and frame.findChild(QAbstractSlider) is not None
        return is_slider and (step is None or "view-sliders" in step.controls)

    def _press_on(self, chart: int, at: Pointer) -> Drag | None:
        if self._withheld:
            return None
        return self.press(self.context, replace(at, chart=chart))


def _are_close(old: Box | None, new: Box | None) -> bool:
    """No edge has moved by as much as the room that `span` leaves."""
    if old is None or new is None:
        return False
    sizes = np.repeat([new.width, new.height], 2)
    return bool((np.abs(np.subtract(old, new)) < 0.04 * sizes).all())


def _is_put_away(widget: QWidget) -> bool:
    """Hidden on purpose, and not just never shown."""
    return widget.isHidden() and widget.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide)


def _saying(message: str) -> Figure:
    return Figure(x=Scale(hidden=True), y=Scale(hidden=True), message=message)


def against(
    analysis: Analysis, values: list[Floats], names: tuple[str, str], theme: Theme
) -> Figure:
    """Each point's y·f, or y − f, under one function against that under another."""
    y, classifies = analysis.solution.y, analysis.solution.model.task == "classify"
    xy = np.column_stack([y * f if classifies else y - f for f in values])
    low, high = span([xy, 0.0])
    marks: list[Mark] = [
        Rule("x", 0, Stroke(theme.rule)),
        Rule("y", 0, Stroke(theme.rule)),
        Lines([np.array([(low, low), (high, high)])], Stroke(theme.faint, 1, "dashed"), "Equal"),
        *point_markers(analysis.document, xy, theme, labelled=True),
    ]
    across, up = (Scale(f"{'y·f' if classifies else 'y − f'}, {name}") for name in names)
    return Figure(marks, across, up, Box(low, high, low, high))


def span(values: Iterable[Floats | float], pad: float = 0.05) -> tuple[float, float]:
    """A range that holds all the finite values, with some room."""
    every = np.concatenate([np.ravel(each) for each in values])
    every = np.clip(every[np.isfinite(every)], -1e150, 1e150)
    low, high = (float(every.min()), float(every.max())) if len(every) else (0.0, 1.0)
    distinct = high - low > max(1e-9 * abs(high), 1e-150)
    room = pad * (high - low) if distinct else abs(high) / 2 or 1.0
    return low - room, high + room


def box_around(xs: Iterable[Floats | float], ys: Iterable[Floats | float]) -> Box:
    return Box(*span(xs), *span(ys))
