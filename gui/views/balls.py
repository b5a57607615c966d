"""The l1, l2 and l∞ balls nested in d dimensions, and the √d that lies between them."""

import math
from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np

from marginlab.box import Box
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.needs import Needs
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
)
from marginlab.gui.formats import number
from marginlab.gui.theme import Theme, translucent
from marginlab.gui.views.demonstration import NO_AXIS, Board
from marginlab.gui.views.proof import OptionSlider, ProofView, Shown
from marginlab.gui.views.statistics import beside
from marginlab.gui.widgets.basic import Part
from marginlab.solvers.arrays import Floats
from marginlab.studies.proofs import balls

_DIMENSIONS = (2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 200)
_FORMULAS = {
    "weights": r"\|w\|_2 \le \|w\|_1 \le \sqrt{d} \, \|w\|_2",
    "points": r"\|x\|_\infty \le \|x\|_2 \le \sqrt{d} \, \|x\|_\infty",
    "price": r"B_2 R_2 / \sqrt{n} \quad \text{or} \quad B_1 R_\infty \sqrt{2 \ln (2 d) / n}",
}
_CUT = "This is a true cut, through the first axis and the diagonal (1, …, 1)."


class BallsView(ProofView[int]):
    """It needs no job: all that it draws follows from d."""

    kind, title = "balls", "Nested Balls"
    needs = Needs.NOTHING
    help = "The l1 and l2 balls in d dimensions: each bound loses √d in the other's setting"
    choices: ClassVar = {
        "weights": "The weights: l1 in l2",
        "points": "The points: l2 in l∞",
        "price": "Each bound in each setting",
    }

    def make_readings(self) -> Sequence[Part]:
        self.dimensions = OptionSlider("Features", "The number of features")
        self.dimensions.slider.moved_to.connect(lambda d: self.put(d=int(d)))
        return (self.dimensions,)

    @property
    def d(self) -> int:
        """By default the fit's own."""
        w = _weights(self.context)
        return min(max(int(self.option("d", 2 if w is None else len(w))), 2), _DIMENSIONS[-1])

    def show_controls(self) -> None:
        super().show_controls()
        self.dimensions.show_value("d features", self.d, _DIMENSIONS)

    def formula_lines(self) -> Sequence[str]:
        return (_FORMULAS[self.chart],)

    def board(self, context: Context, result: int | None) -> Board:
        return super().board(context, self.d)

    def show_result(self, context: Context, d: int) -> Shown:
        if self.chart == "price":
            return self._price(d, context.theme)
        return _of_weights(d, context) if self.chart == "weights" else _of_points(d, context.theme)

    def _price(self, d: int, theme: Theme) -> Shown:
        ds = np.geomspace(2, _DIMENSIONS[-1], 60)
        curves, now = balls.prices(ds), balls.prices(np.array([float(d)]))
        l2, l1 = theme.accent, theme.series[3]
        looks = (
            (Stroke(l2, 2.2), "l2 bound"),
            (Stroke(l1, 2.2, "dashed"), ""),
            (Stroke(l1, 2.2), "l1 bound"),
            (Stroke(l2, 2.2, "dashed"), ""),
        )
        marks: list[Mark] = [Rule("x", d, Stroke(theme.ink, 1.2))]
        for curve, value, (stroke, name) in zip(curves, now, looks, strict=True):
            marks.append(Lines([np.column_stack([ds, curve])], stroke, name))
            marks.append(Markers(np.array([(d, value[0])]), Symbol("circle", 7, stroke.colour)))
        marks.append(Lines([], Stroke(theme.faint, 2.2, "dashed"), "other setting"))
        x, y = Scale("d", logarithmic=True), Scale(f"Rad·√{self.n}", logarithmic=True)
        title = f"d = {d}: the wrong setting costs √d = {number(math.sqrt(d), 3)}"
        note = (
            "The l2 setting has ‖w‖₂, ‖x‖₂ ≤ 1, and the l1 setting ‖w‖₁, ‖x‖∞ ≤ 1. A dashed curve "
            "is √d times the solid one of its colour. Even in its own setting the l1 bound wins "
            "only from d = 5 up."
        )
        return Shown([Figure(marks, x, y, Box(1.9, 215, 0.8, 60), title=title)], note)


def _of_weights(d: int, context: Context) -> Shown:
    theme, root = context.theme, math.sqrt(d)
    marks: list[Mark] = [
        *_ball(balls.l2_ball(), theme.accent, "‖w‖₂ ≤ 1"),
        *_ball(balls.l1_ball(d), theme.series[3], "‖w‖₁ ≤ 1"),
        Lines([root * balls.l1_ball(d)], Stroke(theme.series[3], 1.6, "dashed"), "‖w‖₁ ≤ √d"),
        *_diagonal(balls.diagonal(d) / root, balls.diagonal(d), theme),
    ]
    title = f"d = {d}: the l1 ball grows by √d = {number(root, 3)}"
    note = f"To hold the l2 ball, the l1 ball needs the radius √d. {_CUT}"
    if (w := _weights(context)) is not None and len(w) == d:
        tip = balls.in_plane(w / np.linalg.norm(w))
        marks.append(Segments(np.zeros((1, 2)), tip[None], Stroke(theme.ink, 2), heads="arrow"))
        marks.append(
            beside(tuple(tip), "your w", theme.ink, theme, "right" if tip[0] > 0 else "left")
        )
        note += f" Your w has ‖w‖₁/‖w‖₂ = {number(np.abs(w).sum() / np.linalg.norm(w), 3)}."
    box = Box(-1.5, 1.5, -1.45, 1.45)
    return Shown([Figure(marks, NO_AXIS, NO_AXIS, box, equal_scales=True, title=title)], note)


def _of_points(d: int, theme: Theme) -> Shown:
    root = math.sqrt(d)
    marks: list[Mark] = [
        *_ball(balls.max_ball(d), theme.series[3], "‖x‖∞ ≤ 1"),
        *_ball(balls.l2_ball(), theme.accent, "‖x‖₂ ≤ 1"),
        Lines([root * balls.l2_ball()], Stroke(theme.accent, 1.6, "dashed"), "‖x‖₂ ≤ √d"),
        *_diagonal(balls.diagonal(d), root * balls.diagonal(d), theme),
    ]
    box = Box(*(1.16 * root * np.array([-1, 1, -1, 1])))
    title = f"d = {d}: the l2 ball grows by √d = {number(root, 3)}"
    note = f"To hold the cube's corners, the l2 ball needs the radius √d. {_CUT}"
    return Shown([Figure(marks, NO_AXIS, NO_AXIS, box, equal_scales=True, title=title)], note)


def _ball(outline: Floats, colour: str, name: str) -> Iterator[Mark]:
    yield Areas([outline], translucent(colour, 0.2))
    yield Lines([outline], Stroke(colour, 2), name)


def _diagonal(inner: Floats, outer: Floats, theme: Theme) -> Iterator[Mark]:
    """The growth along the diagonal, where the two balls differ most."""
    yield Segments(-inner[None], -outer[None], Stroke(theme.bad, 2), heads="arrow")
    yield Markers(np.array([-inner, -outer]), Symbol("circle", 5, theme.bad))
    yield beside(tuple(-outer), "× √d", theme.bad, theme, "left", 6)


def _weights(context: Context) -> Floats | None:
    w = context.analysis.solution.fitted_w if context.analysis else None
    return w if w is not None and np.linalg.norm(w) > 0 else None
