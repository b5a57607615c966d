"""The Gram matrix, the multipliers, and one point's term of f."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np

from marginlab.analysis import Analysis
from marginlab.box import Box
from marginlab.document import Document, ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context, blend, point_markers, shading
from marginlab.gui.figure.marks import (
    Figure,
    Lines,
    Mark,
    Markers,
    Raster,
    Rule,
    Scale,
    Segments,
    Stroke,
    Symbol,
)
from marginlab.gui.formats import MISSING, number
from marginlab.gui.state.overlay import Overlay
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.theme import translucent
from marginlab.gui.views.chart import ChartView, box_around
from marginlab.gui.widgets.basic import Chooser, Part, holder, label, row
from marginlab.gui.widgets.formula import Formula
from marginlab.gui.widgets.grid import Grid
from marginlab.gui.widgets.readout import Reading, Readout
from marginlab.picture import Picture
from marginlab.solvers.arrays import Indices
from marginlab.studies.dual import MOST_WRITTEN_OUT, Dual, Multipliers, System, dual
from marginlab.studies.function_pictures import pictured_term
from marginlab.worker import Job

_MOST_LIT = 12  # rows of the matrix


class DualView(ChartView[Picture]):
    kind, title = "dual", "The Dual"
    help = "The Gram matrix and the multipliers. Select a point to see its term of f"
    chart_names = "The Gram matrix", "The multipliers"

    def build(self) -> tuple[Sequence[Part], Sequence[Part]]:
        self._dual_of = lru_cache(maxsize=1)(dual)
        choose = partial(self.set_option, "parametrisation", "0")
        self.parametrisation = Chooser("Spelling", "The same dual, scaled in two ways", choose)
        self.numbers = Readout("The balance and the two objectives")
        self._equation = Formula(self.session.typesetter, "The ridge system", largest=0.85)
        self.system = Grid(self.session.typesetter, "The ridge system, written out", spacing=4)
        self.system.setFont(self.store.theme.font(10))
        self._parametrisation_row = holder(row(label("Multipliers"), self.parametrisation, None))
        parts = self._parametrisation_row, self.numbers, self._equation, self.system, self.note
        return (), parts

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
        term = f"{number(weights[index])}·k(x, x{_subscript(index + 1)})"
        remark = f"Point {index + 1} adds {term} to f."
        return Overlay([*shading(picture, theme, "graded"), lines], remark=remark)

    def figures(self, context: Context, result: Picture | None) -> Sequence[Figure]:
        found, analysis = self._dual, context.analysis
        forms = found.parametrisations if found else ()
        offered = [(str(at), each.title, each.objective) for at, each in enumerate(forms)]
        self.parametrisation.offer(offered, self.option("parametrisation", "0"))
        self._parametrisation_row.setVisible(len(forms) > 1)
        form = forms[self.parametrisation.currentIndex()] if forms else None
        self.numbers.show_rows(_readings(form, self.store.selection) if form else [])
        self._write_out(found.system if found else None)
        hint = "Select a point to see its term of f on the canvas."
        hint = hint if form and len(self.store.selection) != 1 else ""
        self.note.setText(f"{found.note} {hint}".strip() if found else "")
        if found is None or analysis is None:
            return [Figure(message=analysis.solution.message)] if analysis else []
        multipliers = [self._multipliers(form, analysis.document)] if form else []
        return [self._gram(found, analysis), *multipliers]

    def press(self, context: Context, at: Pointer) -> Drag | None:
        if at.chart > 0 or (found := self._dual) is None:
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
        gram = np.nan_to_num(found.gram, posinf=0, neginf=0)
        largest = float(np.abs(gram).max()) or 1.0
        cells = np.round(127.5 + 127.49 * gram[::-1] / largest).astype(np.uint8)
        levels = np.linspace(-1, 1, 256)
        tints = [theme.accent if level > 0 else theme.bad for level in levels]
        whole = Box(0.5, size + 0.5, 0.5, size + 0.5)
        marks: list[Mark] = [Raster(whole, cells, blend(theme.paper, tints, np.abs(levels)), False)]
        marks += self._row_marks(found, analysis.document)
        order = "by class, then by x" if analysis.solution.model.task == "classify" else "by x"
        order = "by number" if size <= MOST_WRITTEN_OUT else order
        title = f"K, sorted {order}: from {number(gram.min(), 2)} to {number(gram.max(), 2)}"
        box = Box(0.5 - 0.08 * size, size + 0.5, 0.5, size + 0.5)
        return Figure(marks, Scale(hidden=True), Scale(hidden=True), box, True, title)

    def _row_marks(self, found: Dual, document: Document) -> Iterator[Mark]:
        """Each row's point stands beside it, and the rows of selected points are framed."""
        theme, size = self.store.theme, len(found.shown)
        xy = np.full((len(document.points), 2), np.nan)
        xy[found.shown, 0], xy[found.shown, 1] = 0.5 - 0.04 * size, size - np.arange(size)
        for each in point_markers(document, xy, theme):
            symbol = Symbol(each.symbol.shape, 7 if size < 20 else 4, each.symbol.fill)
            yield Markers(each.xy, symbol, points=each.points)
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

    def _write_out(self, system: System | None) -> None:
        ink = self.store.theme.ink
        self._equation.setVisible(system is not None)
        cells = []
        if system:
            self._equation.show_lines((system.formula,), ink)
            cells = [["", *(f"·{name}" for name in system.names), "="]]
            for line, target in zip(system.matrix, system.targets, strict=True):
                cells.append(["", *(number(each, 3) for each in (*line, target))])
            cells.append(["so", *(number(each, 3) for each in system.unknowns), ""])
        self.system.show_cells(cells, ink)


def _readings(form: Multipliers, selection: Indices) -> list[list[Reading]]:
    gap = None if form.dual is None else form.primal - form.dual
    own = [Reading("α", MISSING, "Of the selected point")]
    own += [Reading("β", MISSING, "Of the selected point's ξ ≥ 0")] if form.beta is not None else []
    if len(selection) == 1 and (index := int(selection[0])) < len(form.alpha):
        values = (each[index] for each in (form.alpha, form.beta) if each is not None)
        own = [
            Reading(name + _subscript(index + 1), number(value, 6), help)
            for (name, _, help), value in zip(own, values, strict=True)
        ]
    return [
        own,
        [
            Reading("Primal", number(form.primal, 9), form.objective),
            Reading(form.balance_title, number(form.balance, 2), "0 when there is an offset"),
        ],
        [
            Reading("Dual", number(form.dual, 9), "No w can bring the primal below this"),
            Reading("Primal − dual", number(gap, 2), "0 at the optimum, but for rounding"),
        ],
    ]


def _subscript(count: int) -> str:
    return str(count).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
