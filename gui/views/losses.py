"""The losses against y·f, and the distribution of the margins with a θ to drag."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from marginlab import sliders
from marginlab.box import Box
from marginlab.document import Document
from marginlab.gui.canvas.context import Context, point_markers
from marginlab.gui.canvas.tools import GRAB_PIXELS
from marginlab.gui.figure.marks import (
    Areas,
    Figure,
    Lines,
    Mark,
    Markers,
    Rule,
    Scale,
    Stroke,
    Symbol,
    Text,
)
from marginlab.gui.formats import number
from marginlab.gui.panels.parameter_slider import ParameterSlider
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.state.store import Store
from marginlab.gui.theme import translucent
from marginlab.gui.views.chart import ChartView, box_around, span
from marginlab.gui.widgets.basic import Part, button, holder, row
from marginlab.solvers.bounds.settings import THETA
from marginlab.studies.losses import Distribution, Losses, losses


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


class LossesView(ChartView[None]):
    kind, title = "losses", "Losses and Margins"
    help = "Each loss against y·f with your points on it, and the margins with a θ line to drag"
    chart_names = "The losses", "The distribution of the margins"

    def build(self) -> tuple[Sequence[Part], Sequence[Part]]:
        self._theta: float | None = None
        self.control = ParameterSlider(self.session, THETA)
        help = "Let the bound choose θ, and pay for that"
        self.free = button("Automatic", help, self._free_theta)
        self._controls = holder(row(self.control, self.free))
        return (), (self._controls, self.note)

    def figures(self, context: Context, result: None) -> Sequence[Figure]:
        analysis, self._theta = context.analysis, None
        self.note.clear()
        self._controls.setVisible(self.store.classifies)
        self.free.setEnabled(self.store.document.bounds.theta is not None)
        self.control.refresh()
        if analysis is None:
            return []
        if not analysis.solution.has_fit:
            return [Figure(message=analysis.solution.message)]
        found = losses(analysis)
        figures = [self._losses(found, analysis.document)]
        if spread := found.distribution:
            self._theta = spread.theta
            self.note.setText(f"{spread.text} Drag the θ line to fix it.")
            figures.append(self._margins(spread, analysis.document))
        return figures

    def press(self, context: Context, at: Pointer) -> Drag | None:
        if at.chart == 1 and self._theta is not None and self.charts[1].point_under(at) is None:
            line = at.mapping.to_pixels((self._theta, 0))[0, 0]
            if abs(line - at.position.x()) <= 1.5 * GRAB_PIXELS:
                return _ThetaDrag(self.store)
        return super().press(context, at)

    def _losses(self, found: Losses, document: Document) -> Figure:
        theme = self.store.theme
        own = next(curve for curve in found.curves if curve.minimised)
        marks: list[Mark] = [Rule("x", 0, Stroke(theme.rule))]
        for curve, colour in zip(
            found.curves, (theme.faint, *theme.series[:2], *theme.series[3:]), strict=False
        ):
            name = f"{curve.title}, mean {number(curve.mean, 2)}"
            stroke = Stroke(theme.ink, 2) if curve is own else Stroke(colour, 1.4)
            marks.append(Lines([curve.path], stroke, name))
            if curve is not own:
                xy = np.column_stack([found.places, curve.at_points])
                marks.append(Markers(xy, Symbol("circle", 4, colour)))
        marks += point_markers(document, np.column_stack([found.places, own.at_points]), theme)
        wide = [-1.5, 2.0] if len(found.curves) > 1 else []
        box = box_around([found.places, *wide], [own.at_points, 0.0, *(2.5 for _ in wide)])
        return Figure(marks, Scale(found.axis), Scale("loss"), box)

    def _margins(self, spread: Distribution, document: Document) -> Figure:
        theme = self.store.theme
        left, right = span([spread.margins, 0.0, spread.theta or 0.0])
        marks = [
            *self._theta_marks(spread.theta, left),
            Rule("x", 0, Stroke(theme.rule)),
            Lines([spread.steps], Stroke(theme.faint, 1.4)),
            *point_markers(document, np.column_stack([spread.margins, spread.shares]), theme),
        ]
        x, y = Scale(f"margin {spread.axis}"), Scale("share at or below")
        return Figure(marks, x, y, Box(left, right, -0.05, 1.05))

    def _theta_marks(self, theta: float | None, left: float) -> Iterator[Mark]:
        if theta is not None:
            colour = self.store.theme.good
            below = np.array([(left, -1), (theta, -1), (theta, 2), (left, 2)])
            yield Areas([below], translucent(colour, 0.1))
            yield Rule("x", theta, Stroke(colour, 2.5))
            yield Text((theta, 0.95), "◂ θ ▸", colour)

    def _free_theta(self) -> None:
        self.store.revise("Free θ", bounds=replace(self.store.document.bounds, theta=None))
