"""A line to drag by hand, scored beside the optimum."""

from collections.abc import Callable, Sequence

import numpy as np

from marginlab.box import Box
from marginlab.document import ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.tools import GRAB_PIXELS
from marginlab.gui.figure.marks import Lines, Mark, Markers, Stroke, Symbol
from marginlab.gui.figure.shapes import straight
from marginlab.gui.formats import number
from marginlab.gui.state.overlay import Overlay, Tile
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.views.chart import against
from marginlab.gui.views.demonstration import Board, Demonstration
from marginlab.gui.widgets.basic import Part, button, row
from marginlab.gui.widgets.grid import Grid
from marginlab.solvers.arrays import Floats
from marginlab.solvers.parameters import PARAMETRISATIONS, REG_C, REG_GAMMA
from marginlab.studies.manual_fit import Line, ManualFit, opening_handles, score_line
from marginlab.worker import Job

_REACH = 1e3  # the line is drawn this many times the handles' distance each way
_STEP_PIXELS, _STEP_DEGREES = 4, 2


class _LineDrag(Drag):
    def __init__(
        self, handles: Floats, held: Floats, start: Pointer, put: Callable[[Floats], None]
    ) -> None:
        self._handles, self._held, self._start, self._put = handles, held, start.xy, put

    def move(self, pointer: Pointer) -> None:
        self._put(self._handles + np.outer(self._held, pointer.xy - self._start))


class ManualFitView(Demonstration[ManualFit]):
    kind, title = "beat", "Try to Beat It"
    help = "Drag a line by hand, and see its objective and smallest margin beside the optimum's"
    chart_names = ("Each point under both lines",)

    def make_controls(self) -> Sequence[Part]:
        self._opening: Floats | None = None
        buttons = row(
            button("↺", "Turn the line anticlockwise", lambda: self._turn(1)),
            button("↻", "Turn the line clockwise", lambda: self._turn(-1)),
            button("↑", "Move the line one way", lambda: self._slide(1)),
            button("↓", "Move the line the other way", lambda: self._slide(-1)),
            None,
            button("New line", "Put the line back in the middle", lambda: self._put(None)),
        )
        return (buttons,)

    def make_readings(self) -> Sequence[Part]:
        self.numbers = Grid(self.session.typesetter, "Your line beside the optimum")
        return (self.numbers,)

    @property
    def handles(self) -> Floats | None:
        """Two points of the line, (2, 2)."""
        given = self.amounts("handles", 4)
        return self._opening if given is None else given.reshape(2, 2)

    def job(self, frame: Frame, state: ViewState) -> Job:
        if self._opening is None:
            self._opening = opening_handles(self.store.lattice.box)
        return Job(score_line, (frame.analysis, self._shown_handles().tolist()))

    def overlay(self, context: Context, result: ManualFit | None) -> Overlay | None:
        if self.handles is None:
            return None
        theme, handles = self.store.theme, self._shown_handles()
        ends = handles[0] + np.outer([-_REACH, _REACH], handles[1] - handles[0])
        stroke = Stroke(theme.series[4], 2.6)
        grip = Symbol("circle", 15, theme.paper, stroke)
        marks: list[Mark] = [Lines([ends], stroke, "Your line"), Markers(handles, grip, hint=True)]
        if result and result.note and (best := result.best):
            rival = _across(best, context.box)  # the fit on the canvas is not straight
            marks.insert(0, Lines([rival], Stroke(theme.good, 2, "dashed"), "The best line"))
        table = self._cells(result)[1:] if result else []
        tiles = [Tile(name, yours, f"optimum: {optimum}") for name, yours, optimum in table]
        remark = "Drag your line, or one of its two handles."
        return Overlay(front=marks, remark=remark, tiles=tiles, claim=self._claim)

    def _claim(self, pointer: Pointer) -> Drag | None:
        if self.handles is None or pointer.other:
            return None
        handles = self._shown_handles()
        end = pointer.mapping.nearest(handles, pointer.position, 1.5 * GRAB_PIXELS)
        if end is not None:
            return _LineDrag(handles, np.eye(2)[end], pointer, self._put)
        first, second = pointer.mapping.to_pixels(handles)
        (dx, dy), (px, py) = second - first, pointer.pixel - first
        if abs(dx * py - dy * px) <= 0.7 * GRAB_PIXELS * np.hypot(dx, dy):
            return _LineDrag(handles, np.ones(2), pointer, self._put)
        return None

    def board(self, context: Context, result: ManualFit | None) -> Board:
        self.numbers.show_cells(
            self._cells(result) if result and self.roomy else [], context.theme.ink
        )
        if result is None:
            return Board()
        if result.best is None:
            return Board.saying(f"There is no optimum to compare with. {result.verdict}")
        analysis, _ = self.answered
        values = [line.decision(analysis.solution.X) for line in (result.best, result.yours)]
        figure = against(analysis, values, ("the optimum", "your line"), context.theme)
        formula = analysis.solution.method.formula(self._form()[0])
        return Board({"points": figure}, [formula], f"{result.verdict} {result.note}".strip())

    def _form(self) -> tuple[str, float]:
        """The notation's parametrisation of the objective, and its multiple of the λ form."""
        solution = self.answered[0].solution
        name = self.store.notation.parametrisation(solution.method, solution.model)
        if name == REG_GAMMA.name and solution.method.averages_loss:
            return name, 1 / len(solution.y)
        is_c = name == REG_C.name and solution.reg_lambda > 0 and not solution.method.hard
        return name, 1 / solution.reg_lambda if is_c else 1.0

    def _cells(self, found: ManualFit) -> list[list[str]]:
        (name, weight), classifies = self._form(), len(found.yours.w) == 2
        has_forms = self.answered[0].solution.method.parametrisations
        form = f", {PARAMETRISATIONS[name].symbol} form" if has_forms else ""
        titles = f"Objective{form}", "Errors" if classifies else "MSE", "Smallest margin"
        yours, best = (
            (weight * line.objective, line.error, line.smallest_margin) if line else (None,) * 3
            for line in (found.yours, found.best)
        )
        rows = [
            [title, number(a, 5), number(b, 5)]
            for title, a, b in zip(titles, yours, best, strict=True)
        ]
        return [["", "Your line", "The optimum"], *rows[: 2 + classifies]]

    def _shown_handles(self) -> Floats:
        """Without an offset the line must pass through the origin."""
        assert self.handles is not None
        along = self.handles[1] - self.handles[0]
        if self.store.document.model.offset or not along.any():
            return self.handles
        across = np.array([-along[1], along[0]]) / np.hypot(*along)
        through: Floats = self.handles - (self.handles[0] @ across) * across
        return through

    def _put(self, handles: Floats | None) -> None:
        if handles is None:
            self._opening = None
        self.put(handles=None if handles is None else handles.ravel().tolist())
        self.keep_up()

    def _turn(self, direction: int) -> None:
        if self.handles is not None:
            angle, pixel = np.radians(direction * _STEP_DEGREES), self.store.lattice.pixel
            turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
            middle = self.handles.mean(axis=0)
            self._put(middle + (self.handles - middle) / pixel @ turn * pixel)

    def _slide(self, direction: int) -> None:
        if self.handles is not None:
            pixel = self.store.lattice.pixel
            dx, dy = (self.handles[1] - self.handles[0]) / pixel
            across = np.array([-dy, dx]) / (np.hypot(dx, dy) or 1) * (1 if dx >= 0 else -1)
            self._put(self.handles + direction * _STEP_PIXELS * across * pixel)


def _across(line: Line, box: Box) -> Floats:
    """Two points of the line, beyond either side of the box."""
    if len(line.w) == 1:
        xs = np.array([[box.left], [box.right]])
        return np.column_stack([xs, line.decision(xs)])
    return straight(line.w, line.b, box)
