"""Choosing one or two parameters by an error or a bound, on a map that fills in as it goes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QProgressBar

from marginlab import sliders
from marginlab.document import Document, ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.needs import Needs
from marginlab.gui.figure.marks import Figure
from marginlab.gui.formats import number
from marginlab.gui.state import edits, parameter_values
from marginlab.gui.state.job_queue import CANCELLED
from marginlab.gui.state.pointer import Pointer
from marginlab.gui.views.chart import ChartView
from marginlab.gui.views.exports import export_buttons
from marginlab.gui.views.grid_chart import grid_figure
from marginlab.gui.views.tuning_choices import (
    called,
    ceiling,
    measures_for,
    partners,
    usual_first,
)
from marginlab.gui.widgets.basic import Chooser, Part, button, column, describe, holder, label, row
from marginlab.gui.widgets.events import Listener
from marginlab.gui.widgets.wrapping import WrappingRow
from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds import BOUNDS, rounded_up
from marginlab.solvers.fit import METHODS, uses_labels
from marginlab.solvers.kernels import FEATURES, KERNELS, Gaussian
from marginlab.solvers.parameters import PARAMETRISATIONS, Parameter
from marginlab.studies import tuning
from marginlab.studies.cross_validation import MOST_FOR_ALL_FOLDS, USUAL_FOLDS, Folds
from marginlab.studies.tuning import BALANCED, CV, Cell, Grid, Plan
from marginlab.worker import Job

_UNEQUAL = 5  # whoever tunes wants the best fit, so a smaller ratio of scales is worth a word
_NOTHING = "nothing"
_NARROWEST_LIST = 56  # pixels, so that three fit across the narrowest sidebar
_FOLD_COUNTS = 2, 3, 4, 5, 10, 20
_DETAILS = (
    ("coarse", "Coarse", "About 20 positions of each slider"),
    ("fine", "Fine", "About 50 positions of each slider"),
    ("full", "Full", "Every position of each slider"),
)
_FLATTERS = "The best of many tries flatters the fit."
_CAVEATS = {
    CV: _FLATTERS,
    BALANCED: f"Each class counts equally, however few its points. {_FLATTERS}",
    "train": "The training error favours the roughest fit, so it is no way to choose.",
    "test": "Once the test points have chosen the fit, its test error flatters it.",
    "true": f"On up to {tuning.FRESH:,} fresh points, which real data never offers.",
}


class TuningView(ChartView[Grid]):
    kind, title = "tuning", "Tuning"
    help = "Choose C and σ, or any two parameters, by cross-validation"
    chart_names = ("The map of the settings",)
    needs, slow = Needs.NOTHING, True

    def build(self) -> tuple[Sequence[Part], Sequence[Part]]:
        self._unfinished: tuple[object, Grid] | None = None  # with its subject
        self._hovered: Cell | None = None
        self.across = self._chooser("across", "First parameter", "It runs across the map")
        self.up = self._chooser("up", "Second parameter", "It runs up the map")
        self.measure = self._chooser("measure", "Choose by", "What the colours show")
        self.detail = self._chooser("detail", "Grid", "How many of the sliders' positions to try")
        help = "The points are dealt into so many parts, and each is predicted from the others"
        self.folds = Chooser("Folds", help, lambda key: self.set_option("folds", 0, int(key)))
        self.folds.setMinimumContentsLength(2)
        self.shuffle = button("Shuffle", "Deal the points into other folds", self._shuffle)
        varied = label("Vary"), self.across, label("and"), self.up
        folds = label("Folds"), self.folds, self.shuffle
        self.controls = holder(
            column(
                row(*varied, None, label("Grid"), self.detail),
                row(label("By"), self.measure, *folds, grow=self.measure),
            )
        )
        self.advice = label(wrap=True)
        self.remedy = button("Standardise", "Do as the sentence beside it advises", self._remedy)
        self._advised = holder(row(self.advice, self.remedy, margin=6, grow=self.advice), "card")
        self.reading = label(role="heading", wrap=True)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setMaximumHeight(8)
        describe(self.bar, "Progress of the tuning")
        self.cancel = button("Cancel", "Stop, and keep what has been found", self._cancel)
        self.resume = button("Go on", "Work out the rest of the map", self.run_again)
        self._running = holder(row(self.bar, self.cancel, self.resume, grow=self.bar))
        self.adopt_best = button(
            "Adopt the best", "Set the sliders to the ringed cell", self._adopt_best
        )
        self.exports = export_buttons(self, lambda: "Tuning Map", self._table)
        Listener(self.charts[0].viewport(), QEvent.Type.MouseMove, self._follow_mouse)
        Listener(self.charts[0].viewport(), QEvent.Type.Leave, lambda _: self._hover(None))
        self.queue.ticked.connect(self._catch_up)
        buttons = WrappingRow(self.adopt_best, *self.exports)
        return (self.controls, self._advised), (self.reading, self._running, buttons, self.note)

    @property
    def plan(self) -> Plan:
        document, wanted = self.store.document, self.option("measure", CV)
        first = called(tuning.tunable(document), self.option("across", "")) or usual_first(document)
        others = partners(document, first)
        second = called(others, self.option("up", ""))
        if second is None and self.option("up", "") != _NOTHING:
            second = next((each for each in others if each != FEATURES), None)
        count = max(2, self.option("folds", USUAL_FOLDS.count))
        detail = self.option("detail", "")
        return Plan(
            (first, second) if second else (first,),
            (wanted if wanted in measures_for(document) else CV,),
            Folds(count, self.option("seed", 0)),
            detail if detail in tuning.DETAILS else "coarse",
        )

    @property
    def grid(self) -> Grid | None:
        """The one on show: what there is of the newest, or else an outdated one."""
        grid = self._begun(self._subject) if self.stale else None
        grid, plan = grid or self.result, self.plan
        return (
            grid
            if grid and (grid.plan.over, grid.plan.measures) == (plan.over, plan.measures)
            else None
        )

    def job(self, frame: Frame, state: ViewState) -> Job:
        job = Job(tuning.search, (self.store.document, self.plan), tells=True)
        return replace(job, arguments=(*job.arguments, self._begun(self.subject(job))))

    def subject(self, job: Job) -> object:
        """All that the map depends on, which the present values of its parameters are not."""
        document, plan, *_ = job.arguments
        document, origin = tuning.without_the_tuned(document, plan.over), document.provenance
        fitted = plan, document.points, document.test, document.model, origin and origin.spec
        if plan.measures[0] not in BOUNDS:
            return fitted
        tuned = {each.name for each in plan.over}
        return fitted, document.bounds, origin and (origin.moved - tuned, origin.spoiled)

    def figures(self, context: Context, result: Grid | None) -> Sequence[Figure]:
        document, grid = context.document, self.grid
        self._show_controls(document, grid)
        if grid is None:
            return []
        over, measure = grid.plan.over, grid.plan.measures[0]
        if grid.done.all() and grid.best is None:
            return [Figure(message=self._why_empty(measure))]
        concrete, analysis = sliders.with_sigma(document), self.runner.analysis
        now = [parameter_values.value_of(each, concrete, analysis) for each in over]
        figure = grid_figure(
            grid,
            [self._symbol(each) for each in over],
            tuning.title_of(measure, document.model),
            ceiling(document, measure),
            [np.nan if each is None else each for each in now],
            self._hovered_in(grid),
            context.theme,
        )
        return [
            replace(figure, footnote="" if self._is_current(grid) else "Out of date: updating…")
        ]

    def press(self, context: Context, at: Pointer) -> None:
        self._adopt(self._cell_at(at.xy))

    def lie_flat(self, flat: bool) -> None:
        """Beside its controls the map would be too narrow to read."""
        super().lie_flat(False)
        self.charts[0].setMinimumHeight(220)

    def _follow_mouse(self, event: QMouseEvent) -> None:
        chart = self.charts[0]
        inside = chart.frame.contains(event.position())
        self._hover(self._cell_at(chart.mapping.to_data(event.position())) if inside else None)

    def _chooser(self, option: str, name: str, help: str) -> Chooser:
        chooser = Chooser(name, help, partial(self.set_option, option, ""))
        chooser.setMinimumContentsLength(3)
        chooser.setMinimumWidth(_NARROWEST_LIST)
        return chooser

    def _symbol(self, parameter: Parameter) -> str:
        return self.store.notation.written(parameter.symbol)

    def _begun(self, subject: object) -> Grid | None:
        return self._unfinished[1] if self._unfinished and self._unfinished[0] == subject else None

    def _is_current(self, grid: Grid) -> bool:
        return not self.stale or grid is self._begun(self._subject)

    def _catch_up(self) -> None:
        """With the lines that the worker has finished."""
        request = self.queue.running
        is_mine = self._started and request and request.key == self.state.id
        if is_mine and request and request.so_far and not request.abandoned:
            if request.so_far is not self._begun(self._subject):
                self._unfinished = self._subject, request.so_far
                self.redraw()
            self.bar.setValue(round(100 * (request.share or 0)))

    def _cancel(self) -> None:
        self.queue.drop(self.state.id)
        self._receive(None, CANCELLED)

    def _shuffle(self) -> None:
        self.set_option("seed", 0, self.option("seed", 0) + 1)

    def _cell_at(self, xy: Floats) -> Cell | None:
        shape = grid.done.shape if (grid := self.grid) else ()
        cell = tuple(round(place) for place in xy[: len(shape)].tolist())
        is_inside = all(0 <= place < count for place, count in zip(cell, shape, strict=True))
        return cell if cell and is_inside else None

    def _hover(self, cell: Cell | None) -> None:
        if cell != self._hovered:
            self._hovered = cell
            self.redraw()

    def _hovered_in(self, grid: Grid) -> Cell | None:
        """The grid may have changed under the pointer."""
        is_alike = self._hovered and len(self._hovered) == grid.done.ndim
        return self._cell_at(np.array(self._hovered)) if is_alike else None

    def _adopt_best(self) -> None:
        self._adopt(grid.best if (grid := self.grid) else None)

    def _adopt(self, cell: Cell | None) -> None:
        if cell and (grid := self.grid) and self._is_current(grid):
            names = " and ".join(each.symbol for each in grid.plan.over)
            self.store.edit(f"Adopt {names}", tuning.adopt(self.store.document, grid.setting(cell)))

    def _table(self) -> tuning.Table:
        return grid.table() if (grid := self.grid) else ([], [])

    def _remedy(self) -> None:
        if _should_standardise(self.store.document):
            edits.standardise(self.store, True)
        else:
            model = replace(self.store.document.model, kernel=Gaussian.name)
            self.store.revise("Change Kernel", model=model)

    def _show_controls(self, document: Document, grid: Grid | None) -> None:
        plan = self.plan
        first, measure = plan.over[0], plan.measures[0]

        def offered(parameters: Sequence[Parameter]) -> list[tuple[str, str, str]]:
            return [(each.name, self._symbol(each), each.help) for each in parameters]

        self.across.offer(offered(tuning.tunable(document)), first.name)
        others = [(_NOTHING, "none", "Vary the first alone"), *offered(partners(document, first))]
        self.up.offer(others, plan.over[-1].name)
        titles = (
            (key, tuning.title_of(key, document.model), _CAVEATS.get(key, ""))
            for key in measures_for(document)
        )
        self.measure.offer(titles, measure)
        self.detail.offer(_DETAILS, plan.detail)
        counts = map(str, sorted({*_FOLD_COUNTS, plan.folds.count}))
        self.folds.offer(((each, each, "") for each in counts), str(plan.folds.count))
        for control in (self.folds, self.shuffle):
            control.setEnabled(measure in (CV, BALANCED))
        self._show_advice(document, plan)
        is_working = self.stale and not self.failure
        self._running.setVisible(is_working or self.failure == CANCELLED)
        self.cancel.setVisible(is_working)
        self.resume.setVisible(not is_working)
        best = grid.best if grid and self._is_current(grid) else None
        self.bar.setValue(round(100 * grid.done.mean()) if grid and self._is_current(grid) else 0)
        for control in (self.adopt_best, *self.exports):
            control.setEnabled(best is not None)
        self.reading.setText(self._read(grid) if grid else "")
        self.note.setText(" ".join(self._notes(document, grid, best)) if grid and best else "")

    def _show_advice(self, document: Document, plan: Plan) -> None:
        model, advice, remedy = document.model, "", ""
        if _should_standardise(document):
            advice = "The inputs have very different scales, so one of them decides the fit."
            remedy = "Standardise"
        elif (
            len(plan.over) == 1
            and KERNELS[model.kernel].explicit
            and METHODS[model.method].takes_kernels
        ):
            advice, remedy = "The linear kernel has no width σ to choose.", "Use the rbf kernel"
        self._advised.setVisible(bool(advice))
        self.advice.setText(advice)
        self.remedy.setText(remedy)
        self.remedy.setAccessibleName(remedy or "Follow the advice")

    def _read(self, grid: Grid) -> str:
        """The hovered cell, or else the best."""
        if (cell := self._hovered_in(grid) or grid.best) is None:
            return ""
        setting = ", ".join(
            f"{self._symbol(p)} = {number(v)}" for p, v in grid.setting(cell).items()
        )
        value, measure = float(grid.heights[cell]), grid.plan.measures[0]
        if np.isnan(value):
            return f"{setting}: {'no value' if grid.done[cell] else 'still to come'}"
        start = "" if cell != grid.best else "Best: " if grid.done.all() else "Best so far: "
        if measure in BOUNDS:
            standing = "guarantee" if grid.guarantees[cell] else "illustrative"
            return f"{start}{setting}, bound {rounded_up(value)} ({standing})"
        return (
            f"{start}{setting}, {'MSE' if grid.task == 'regress' else 'error'} {number(value, 3)}"
        )

    def _notes(self, document: Document, grid: Grid, best: Cell) -> Iterator[str]:
        measure = grid.plan.measures[0]
        yield "Click to adopt any setting. Ties go to the smoother fit."
        yield _CAVEATS.get(measure, "Each bound is what adopting its cell would give.")
        if not uses_labels(document.model) and grid.task == "classify":
            yield "With one class the errors are false alarms, and the loosest boundary has fewest."
        if measure in (CV, BALANCED) and len(document.points) > MOST_FOR_ALL_FOLDS:
            yield grid.plan.folds.note(len(document.points))
        if grid.done.all() and (ends := grid.at_an_end()):
            yield f"The best {self._symbol(ends[0])} is at the end of its range."
        before, after = document.provenance, tuning.adopt(document, grid.setting(best)).provenance
        if before and after and after.spoiled and not before.spoiled:
            held = self._symbol(PARAMETRISATIONS[document.model.parametrisation])
            yield f"Adopting ends the guarantee, which pays only for {held}, σ and the like."
        elif measure == "test" and self._is_guaranteed:
            yield "The held-out bound still holds: it pays for the choice with a smaller δ."

    @property
    def _is_guaranteed(self) -> bool:
        analysis = self.runner.analysis
        is_paid = not self.store.document.bounds.textbook
        return is_paid and analysis is not None and analysis.guarantee_status.guarantee

    def _why_empty(self, measure: str) -> str:
        analysis = self.runner.analysis
        if analysis and not analysis.fit.has_fit:
            return analysis.fit.message
        if analysis and measure in BOUNDS:
            return analysis.bounds[measure].reason or "This bound has no value at any setting."
        return tuning.NO_FOLD_FITS


def _should_standardise(document: Document) -> bool:
    return not document.provenance and edits.needs_standardising(document, _UNEQUAL)
