"""The Gram matrix, the multipliers, and one point's term of f."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np

from marginlab.analysis import Analysis
from marginlab.box import Box
from marginlab.document import Document, ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.needs import Needs
from marginlab.gui.canvas.point_symbols import point_markers
from marginlab.gui.canvas.shading import shading
from marginlab.gui.figure.marks import (
    Figure,
    Lines,
    Mark,
    Rule,
    Scale,
    Segments,
    Stroke,
)
from marginlab.gui.formats import MISSING, number
from marginlab.gui.state.overlay import Overlay
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.theme import translucent
from marginlab.gui.views.chart import box_around
from marginlab.gui.views.demonstration import NO_AXIS, Board, Demonstration
from marginlab.gui.views.matrices import heat_map, row_points
from marginlab.gui.widgets.basic import Chooser, Part, holder, label, row
from marginlab.gui.widgets.readout import Reading, Readout
from marginlab.gui.widgets.system import WrittenSystem
from marginlab.notation import Notation
from marginlab.picture import Picture
from marginlab.solvers.arrays import Indices
from marginlab.solvers.monomials import subscript
from marginlab.solvers.parameters import REG_GAMMA
from marginlab.studies.dual import MOST_WRITTEN_OUT, Dual, Multipliers, dual
from marginlab.studies.function_pictures import pictured_term
from marginlab.worker import Job

_MOST_LIT = 12  # rows of the matrix


class DualView(Demonstration[Picture]):
    kind, title = "dual", "The Dual"
    needs = Needs.TWO_CLASSES
    help = "The Gram matrix and the multipliers. Select a point to see its term of f"
    chart_names = "The Gram matrix", "The multipliers"

    def make_controls(self) -> Sequence[Part]:
        self._dual_of = lru_cache(maxsize=1)(dual)
        choose = partial(self.set_option, "parametrisation", "0")
        self.parametrisation = Chooser("Spelling", "The same dual, scaled in two ways", choose)
        self._parametrisation_row = holder(row(label("Multipliers"), self.parametrisation, None))
        return (self._parametrisation_row,)

    def make_readings(self) -> Sequence[Part]:
        self.numbers = Readout("The balance and the two objectives")
        self.system = WrittenSystem("The ridge system, written out")
        return self.system, self.numbers

    def job(self, frame: Frame, state: ViewState) -> Job | None:
        """The picture of the selected point's term of f."""
        weights, chosen = frame.analysis.solution.coefficients, self.store.selection
        if weights is None or len(chosen) != 1 or chosen[0] >= len(weights):
            return None
        return Job(pictured_term, (frame.analysis, int(chosen[0]), self.store.lattice))

    def overlay(self, context: Context, picture: Picture | None) -> Overlay | None:
        if picture is None:
            return None
        analysis, index, _ = self.answered
        weights, theme = analysis.solution.coefficients, context.theme
        if not weights[index]:
            return Overlay(remark=f"Point {index + 1} has α = 0, so it adds nothing to f.")
        paths = [*picture.curve, *(path for each in picture.contours.values() for path in each)]
        lines = Lines(paths, Stroke(theme.accent, 2 if picture.curve else 1), "This point's term")
        term = f"{number(weights[index])}·k(x, x{subscript(index + 1)})"
        remark = f"Point {index + 1} adds {term} to f."
        return Overlay([*shading(picture, theme, "graded"), lines], remark=remark)

    def board(self, context: Context, result: Picture | None) -> Board:
        found, analysis, chart = self._dual, context.analysis, self.option("chart", "")
        form = self._form(found.parametrisations if found else ())
        has_numbers = self.roomy and chart != "system"
        rows = (
            _readings(form, self.store.selection, context.notation) if form and has_numbers else []
        )
        self.numbers.show_rows(rows)
        system = found.system if found and (self.roomy or chart == "system") else None
        self.system.show_system(system, context.theme)
        if found is None or analysis is None:
            return Board.saying(analysis.solution.message) if analysis else Board()
        figures = {"gram": self._gram(found, analysis)}
        if chart == "system" and system is None:
            advice = (
                f"Choose Ridge or Fisher, with γ above 0 and {MOST_WRITTEN_OUT} points or fewer."
            )
            return Board.saying(f"There is no system to write out. {advice}")
        if form and chart != "system" and (system is None or chart):
            figures["multipliers"] = self._multipliers(form, analysis.document)
        hint = "Select a point to see its term of f on the canvas."
        note = f"{found.note} {hint if form and len(self.store.selection) != 1 else ''}".strip()
        kernel = analysis.solution.space.kernel.formula
        formula = [system.formula] if system else [kernel] * (chart != "multipliers")
        return Board(figures, formula, note)

    def _form(self, forms: Sequence[Multipliers]) -> Multipliers | None:
        """The notation's, if that has a convention for the strength, and else the option's."""
        strength = self.store.notation.strength
        chosen = (
            str(int(strength == REG_GAMMA)) if strength else self.option("parametrisation", "0")
        )
        offered = [(str(at), each.title, each.objective) for at, each in enumerate(forms)]
        self.parametrisation.offer(offered, chosen)
        self._parametrisation_row.setVisible(len(forms) > 1 and strength is None)
        return forms[self.parametrisation.currentIndex()] if forms else None

    def press(self, context: Context, at: Pointer) -> Drag | None:
        if self.pressed_on(at) != "gram" or (found := self._dual) is None:
            return super().press(context, at)
        size = len(found.shown)
        index = found.shown[min(max(size - round(at.xy[1]), 0), size - 1)]
        if index < len(context.document.points):
            self.store.select(np.array([index]))
        return None

    @property
    def _dual(self) -> Dual | None:
        analysis = self.runner.analysis
        return self._dual_of(analysis) if analysis and len(analysis.solution.y) else None

    def _gram(self, found: Dual, analysis: Analysis) -> Figure:
        theme, size = self.store.theme, len(found.shown)
        gram, whole = found.gram, Box(0.5, size + 0.5, 0.5, size + 0.5)
        marks = [
            heat_map(gram, whole, theme),
            *row_points(analysis.document, found.shown, 0.5 - 0.04 * size, whole, theme),
            *self._frames(found),
        ]
        order = "by class, then by x" if analysis.solution.model.task == "classify" else "by x"
        order = "by number" if size <= MOST_WRITTEN_OUT else order
        name = f"K, sorted {order}" if self.roomy else "K"
        title = f"{name}: from {number(gram.min(), 2)} to {number(gram.max(), 2)}"
        box = Box(0.5 - 0.08 * size, size + 0.5, 0.5, size + 0.5)
        return Figure(marks, NO_AXIS, NO_AXIS, box, True, title)

    def _frames(self, found: Dual) -> Iterator[Mark]:
        """Round the row and the column of each selected point."""
        theme, size = self.store.theme, len(found.shown)
        for place in np.flatnonzero(np.isin(found.shown, self.store.selection))[:_MOST_LIT]:
            low, high = size - place - 1, size - place
            across = np.array([(0, low), (size, low), (size, high), (0, high), (0, low)]) + 0.5
            yield Lines([across, size + 1 - across[:, ::-1]], Stroke(theme.ink))

    def _multipliers(self, form: Multipliers, document: Document) -> Figure:
        theme, places = self.store.theme, np.arange(1.0, len(form.alpha) + 1)
        tops = np.column_stack([places, form.alpha])
        marks: list[Mark] = [Rule("y", 0, Stroke(theme.rule))]
        if len(places) <= 1000:
            marks.append(Segments(tops * (1, 0), tops, Stroke(translucent(theme.ink, 0.5)), "α"))
        if form.limit is not None:
            marks.append(Rule("y", form.limit, Stroke(theme.faint, 1, "dashed"), "α + β"))
            if len(places) <= 1000:
                ceiling = np.column_stack([places, np.full(len(places), form.limit)])
                marks.append(Segments(tops, ceiling, Stroke(translucent(theme.good, 0.3)), "β"))
        marks += point_markers(document, tops, theme)
        near = form.limit is not None and form.limit < 20 * form.alpha.max()
        box = box_around([places], [0.0, form.alpha, (form.limit or 0.0) if near else 0.0])
        return Figure(marks, Scale("point", whole=True), Scale("α"), box)


def _readings(form: Multipliers, selection: Indices, notation: Notation) -> list[list[Reading]]:
    gap = None if form.dual is None else form.primal - form.dual
    own = [Reading("α", MISSING, "Of the selected point")]
    own += [Reading("β", MISSING, "Of the selected point's ξ ≥ 0")] if form.beta is not None else []
    if len(selection) == 1 and (index := int(selection[0])) < len(form.alpha):
        values = (each[index] for each in (form.alpha, form.beta) if each is not None)
        own = [
            Reading(name + subscript(index + 1), number(value, 6), help)
            for (name, _, help), value in zip(own, values, strict=True)
        ]
    return [
        own,
        [Reading("In the form", form.objective_in(notation), "Other forms are multiples of it")],
        [
            Reading("Primal", number(form.primal, 9), form.objective),
            Reading(form.balance_title, number(form.balance, 2), "0 when there is an offset"),
        ],
        [
            Reading("Dual", number(form.dual, 9), "No w can bring the primal below this"),
            Reading("Primal − dual", number(gap, 2), "0 at the optimum, but for rounding"),
        ],
    ]
