"""The ramp between two indicators, the margins passing through it, and what it costs in Rad."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np

from marginlab.box import Box
from marginlab.document import ViewState
from marginlab.frames import Frame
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
    Text,
)
from marginlab.gui.formats import number
from marginlab.gui.loss_colours import loss_colour
from marginlab.gui.panels.parameter_slider import ParameterSlider
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.theme import Theme, translucent
from marginlab.gui.views.chart import span
from marginlab.gui.views.demonstration import NO_AXIS
from marginlab.gui.views.proof import ProofView, Shown, Trials
from marginlab.gui.views.statistics import BANDED_FLIPS, beside, settling
from marginlab.gui.views.theta import theta_drag
from marginlab.gui.widgets.basic import Part
from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.settings import THETA
from marginlab.studies import evenly
from marginlab.studies.proofs.contraction import FLIPS, Contraction, Suprema, contraction
from marginlab.studies.proofs.estimates import running_mean
from marginlab.wording import counted
from marginlab.worker import Job

_MOST_THREADS = 300
_RAMP = r"\mathrm{ramp}(t / \theta)"
_FORMULAS = {
    "sandwich": rf"1[t \le 0] \le {_RAMP} \le 1[t \le \theta]",
    "distances": rf"|{_RAMP} - \mathrm{{ramp}}(u / \theta)| \le |t - u| / \theta",
    "means": r"\mathrm{Rad}(\mathrm{ramp}(y f / \theta)) \le \mathrm{Rad}(f) / \theta",
}
_ONLY_LINES = "This searches all lines in the plane. Choose the linear kernel, with D = 1."


class ContractionView(ProofView[Contraction]):
    kind, title = "contraction", "Contraction"
    needs = Needs.TWO_CLASSES
    help = "The ramp stretches no distance by more than 1/θ, and so no complexity either"
    choices: ClassVar = {
        "sandwich": "The ramp between two indicators",
        "distances": "Margins through the ramp",
        "means": "The two complexities",
    }

    def make_readings(self) -> Sequence[Part]:
        self.theta = ParameterSlider(self.session, THETA)
        return (self.theta,)

    def trials(self) -> Trials | None:
        return Trials("flips", FLIPS, FLIPS) if self.chart == "means" else None

    def show_controls(self) -> None:
        super().show_controls()
        self.theta.setVisible(self.store.classifies)
        self.theta.refresh()

    def job(self, frame: Frame, state: ViewState) -> Job:
        return Job(contraction, (frame.analysis, self.chart == "means"))

    def formula_lines(self) -> Sequence[str]:
        return (_FORMULAS[self.chart],)

    def show_result(self, context: Context, found: Contraction) -> Shown | None:
        if self.chart != "means":
            return (_sandwich if self.chart == "sandwich" else _distances)(context, found)
        if found.suprema is None:
            return Shown([Figure(message=_ONLY_LINES)], "") if self.answered[1] else None
        return self._means(found.suprema, len(found.margins), context.theme)

    def press(self, context: Context, at: Pointer) -> Drag | None:
        on_point = self.charts[0].point_under(at) is not None
        theta = self.result.theta if self.result and self.chart != "means" else None
        return (None if on_point else theta_drag(self.store, theta, at)) or super().press(
            context, at
        )

    def _means(self, found: Suprema, points: int, theme: Theme) -> Shown:
        ramps, ball = found.ramps[: self.count], found.ball[: self.count]
        most = float(ramps.mean()) + found.allowance
        marks: list[Mark] = [
            *settling(ball, theme.accent, "Rad(f)/θ"),
            *settling(ramps, loss_colour("Ramp", theme), "Rad(ramp)"),
            Rule("y", most, Stroke(loss_colour("Ramp", theme), 1.2, "dotted"), "at most"),
        ]
        top = 1.15 * max(*(running_mean(e)[0].max() for e in (found.ball, found.ramps)), most)
        sign = "≤" if ramps.mean() <= ball.mean() else ">"
        means = f"{number(ramps.mean(), 2)} {sign} {number(ball.mean(), 2)}"
        title = f"Means of {counted(len(ball), 'flip')}: {means}"
        box = Box(1, 1.1 * FLIPS, 0, top or 1.0)
        figure = Figure(marks, BANDED_FLIPS, Scale("agreement"), box, title=title)
        some = "" if found.n == points else f" Only the first {found.n} points have coins."
        note = (
            "The same coins serve both classes. The inequality is about the means: one flip may "
            "break it. The best ramp is sought on a lattice of w, and the dotted line adds the "
            f"most that any w between its points could gain.{some}"
        )
        return Shown([figure], note)


def _sandwich(context: Context, found: Contraction) -> Shown:
    theme, theta = context.theme, found.theta
    left, right = span([found.margins, -0.5 * theta, 1.5 * theta])

    def fall(start: float, end: float) -> Floats:
        return np.array([(left, 1), (start, 1), (end, 0), (right, 0)])

    marks: list[Mark] = [
        Areas([np.array([(0, 0), (theta, 0), (theta, 1), (0, 1)])], translucent(theme.good, 0.1)),
        Lines([fall(theta, theta)], Stroke(theme.accent, 5), "1[t ≤ θ]"),
        Lines([fall(0, theta)], Stroke(loss_colour("Ramp", theme), 3), "ramp"),
        Lines([fall(0, 0)], Stroke(theme.ink, 1.4), "1[t ≤ 0]"),
        *_points(context, np.column_stack([found.margins, found.ramps])),
        Text((theta, 1), f"θ = {number(theta, 3)}", theme.good, (0, -13)),
    ]
    title = "Means: " + " ≤ ".join(number(each, 3) for each in found.sandwich)
    figure = Figure(marks, _axis(found), Scale("loss"), Box(left, right, -0.08, 1.3), title=title)
    note = (
        "At every point the ramp is at least the error, and at most the margin error. So are its "
        "means. Unlike the other two it has a slope, of 1/θ. Drag the step at θ to move it."
    )
    return Shown([figure], note)


def _distances(context: Context, found: Contraction) -> Shown:
    theme, theta, n = context.theme, found.theta, len(found.margins)
    above = np.column_stack([found.margins, np.ones(n)])
    below = np.column_stack([1 - found.ramps, np.zeros(n)])
    some, (left, right) = evenly(n, _MOST_THREADS), span([found.margins, -0.1, theta, 1.1])
    fan = np.array([(0, 1), (theta, 1), (1, 0), (0, 0)])
    marks: list[Mark] = [
        Areas([fan], translucent(theme.good, 0.14)),
        Segments(above[some], below[some], Stroke(translucent(theme.faint, 0.55))),
        Rule("y", 1, Stroke(theme.ink, 1.4)),
        Lines([fan[2:]], Stroke(loss_colour("Ramp", theme), 3)),
        Lines([fan[:2]], Stroke(theme.good, 4)),
        *_points(context, below),
        *_points(context, above),
        Text((0, 1), "0", theme.ink, (0, -16)),
        beside((theta, 1), f"θ = {number(theta, 3)}", theme.good, theme, down=-16),
        beside((right - 0.01, 1), "margin t", theme.faint, theme, "left", -16),
        Text((0, 0), "ramp = 1", loss_colour("Ramp", theme), (0, 17)),
        Text((1, 0), "ramp = 0", loss_colour("Ramp", theme), (0, 17)),
    ]
    title = f"Largest stretch {number(found.stretch, 3)} ≤ 1/θ = {number(1 / theta, 3)}"
    note = (
        "Both lines have the same scale. Between 0 and θ the ramp spreads the margins out by "
        "exactly 1/θ. Outside, it presses them together. Drag θ to change the fan."
    )
    return Shown(
        [Figure(marks, NO_AXIS, NO_AXIS, Box(left, right, -0.25, 1.25), title=title)], note
    )


def _points(context: Context, xy: Floats) -> Iterator[Markers]:
    if len(xy) == len(context.document.points):
        yield from point_markers(context.document, xy, context.theme)


def _axis(found: Contraction) -> Scale:
    return Scale("margin t = y·f/‖w‖" if found.normalised else "margin t = y·f")
