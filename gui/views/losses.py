"""The losses against y·f, and the distribution of the margins with a θ to drag."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from marginlab.box import Box
from marginlab.document import Document
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.needs import Needs
from marginlab.gui.canvas.point_symbols import point_markers
from marginlab.gui.figure.marks import (
    Areas,
    Figure,
    Lines,
    Mark,
    Markers,
    Rule,
    Scale,
    Segments,
    Stroke,
    Symbol,
    Text,
)
from marginlab.gui.figure.shapes import rectangle
from marginlab.gui.formats import number
from marginlab.gui.loss_colours import loss_colour
from marginlab.gui.panels.parameter_slider import ParameterSlider
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.theme import translucent
from marginlab.gui.views.chart import box_around, span
from marginlab.gui.views.demonstration import Board, Demonstration
from marginlab.gui.views.theta import theta_drag
from marginlab.gui.widgets.basic import Part, button, column, holder, row
from marginlab.solvers import messages
from marginlab.solvers.bounds.settings import THETA
from marginlab.studies.losses import RAMP, TITLES, ZERO_ONE, Distribution, Losses, losses

_CHOICES = {"all": "All together", **TITLES}
_STEP = r"1[y f \leq 0]"
_FORMULAS = {
    ZERO_ONE: rf"\text{{loss}} = {_STEP}",
    "squared": rf"{_STEP} \ \leq \ (1 - y f)^2",
    "hinge": rf"{_STEP} \ \leq \ \max(0,\, 1 - y f)",
    "logistic": rf"{_STEP} \ \leq \ \log_2(1 + e^{{-y f}})",
    RAMP: r"1[t \leq 0] \ \leq \ \mathrm{ramp}(t / \theta) \ \leq \ 1[t \leq \theta]",
}
_MOST_STEMS = 300


class LossesView(Demonstration[None]):
    kind, title = "losses", "Losses and Margins"
    needs = Needs.TWO_CLASSES
    help = "Each loss against y·f with your points on it, and the margins with a θ line to drag"
    chart_names = "The losses", "The distribution of the margins"

    def make_controls(self) -> Sequence[Part]:
        self._theta: float | None = None
        self.control = ParameterSlider(self.session, THETA)
        help = "Let the bound choose θ, and pay for that"
        self.free = button("Automatic", help, self._free_theta)
        chooser = self.chooser("loss", "Loss", _CHOICES)
        self._of_theta = holder(row(self.control, self.free))
        self._of_classes = holder(column(chooser, self._of_theta))
        return (self._of_classes,)

    def board(self, context: Context, result: None) -> Board:
        analysis, self._theta = context.analysis, None
        key = self.choice("loss", _CHOICES)
        has_theta = key in ("all", RAMP) or self.option("chart", "") in ("all", "margins")
        self._of_classes.setVisible(self.store.classifies)
        self._of_theta.setVisible(has_theta)
        self.free.setEnabled(self.store.document.bounds.theta is not None)
        self.control.refresh()
        if analysis is None:
            return Board()
        if not analysis.solution.has_fit:
            return Board.saying(analysis.solution.message)
        if not analysis.solution.method.labelled:
            return Board.saying(messages.NO_LABELS)
        found, document = losses(analysis), analysis.document
        is_alone = key != "all" and document.model.task == "classify"
        figures = {
            "losses": self._one(found, key, document) if is_alone else self._all(found, document)
        }
        note = ""
        if (spread := found.distribution) and has_theta:
            self._theta, note = spread.theta, f"{spread.text} Drag the θ line to fix it."
            figures["margins"] = self._margins(spread, document)
        return Board(figures, [_FORMULAS[key]] if is_alone else [], note)

    def press(self, context: Context, at: Pointer) -> Drag | None:
        is_free = self.charts[at.chart].point_under(at) is None
        if self.pressed_on(at) == "margins" and is_free:
            return theta_drag(self.store, self._theta, at) or super().press(context, at)
        return super().press(context, at)

    def _all(self, found: Losses, document: Document) -> Figure:
        theme = self.store.theme
        own = next(curve for curve in found.curves if curve.minimised)
        marks: list[Mark] = [Rule("x", 0, Stroke(theme.rule))]
        for curve in found.curves:
            colour, name = loss_colour(curve.title, theme), curve.title
            name += f", mean {number(curve.mean, 2)}" * self.roomy
            marks.append(Lines([curve.path], Stroke(colour, 3 if curve is own else 1.4), name))
            if curve is not own:
                xy = np.column_stack([found.places, curve.at_points])
                marks.append(Markers(xy, Symbol("circle", 4, colour)))
        marks += self._ramps_end(found, found.level, "θ" if found.norm == 1 else "θ‖w‖")
        marks += point_markers(document, np.column_stack([found.places, own.at_points]), theme)
        wide = [-1.5, 2.0] if document.model.task == "classify" else []
        box = box_around(
            [found.places, *wide], [own.at_points, 0.0, *([-0.6, 2.5] if wide else [])]
        )
        return Figure(marks, Scale(found.axis), Scale("loss", whole=bool(wide)), box)

    def _one(self, found: Losses, key: str, document: Document) -> Figure:
        """Over the 0-1 loss, with a stem from each point's error up to its loss."""
        theme, curves = self.store.theme, {curve.title: curve for curve in found.curves}
        curve, step = curves[TITLES[key]], curves[TITLES[ZERO_ONE]]
        colour, grey = (loss_colour(each.title, theme) for each in (curve, step))
        is_scaled = key == RAMP and found.distribution is not None
        unit = np.array([found.norm if is_scaled else 1.0, 1.0])  # the ramp is drawn against t
        xy, errors = (np.column_stack([found.places, e.at_points]) / unit for e in (curve, step))
        level = found.level / unit[0]
        across = [-level, 2 * level] if key == RAMP else [-1.5, 2.5]
        box = box_around(
            [xy[:, 0], *across], [xy[:, 1], 0.0, 1.3 if key in (RAMP, ZERO_ONE) else 3]
        )
        box = box._replace(bottom=-0.3) if key == RAMP else box
        marks: list[Mark] = [
            Areas([rectangle(box.left, 0, 0, 1)], translucent(grey, 0.14)),
            Lines([step.path / unit], Stroke(grey, 1.8)),
            Text((box.left / 2, 0.5), "errors", grey),
        ]
        if key == RAMP:
            upper = np.array([(box.left, 1), (level, 1), (level, 0), (box.right, 0)])
            marks += [
                Lines([upper], Stroke(grey, 1.4, "dashed")),
                *self._ramps_end(found, level, "θ"),
            ]
        if len(xy) <= _MOST_STEMS:
            marks.append(Segments(errors, xy, Stroke(translucent(colour, 0.45))))
        marks += [
            Lines([curve.path / unit], Stroke(colour, 3)),
            *point_markers(document, xy, theme),
        ]
        title = f"Error rate {number(step.mean, 2)}"
        title += f" ≤ mean {curve.title.lower()} {number(curve.mean, 2)}" * (curve is not step)
        axis = f"t = {found.distribution.axis}" if found.distribution and is_scaled else found.axis
        return Figure(marks, Scale(axis), Scale(whole=True), box, title=title)

    def _ramps_end(self, found: Losses, x: float, name: str) -> Iterator[Mark]:
        if found.distribution and found.distribution.theta:
            colour = loss_colour(TITLES[RAMP], self.store.theme)
            yield Markers(np.array([(x, 0.0)]), Symbol("plus", 14, edge=Stroke(colour, 2)))
            yield Text((x, 0), name, colour, (0, 16))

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
            yield Text((theta, 0.95), "θ", colour)
            yield Text((theta, 0.95), "◂ θ ▸", colour, hint=True)

    def _free_theta(self) -> None:
        self.store.revise("Free θ", bounds=replace(self.store.document.bounds, theta=None))
