"""Two models on the same points."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from marginlab.analysis import Analysis, Scores
from marginlab.document import Document
from marginlab.evaluation import error_title
from marginlab.extras import Extras, TrueError
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.model_names import settings_of, told_apart
from marginlab.gui.canvas.needs import Needs
from marginlab.gui.canvas.straight_boundary import is_straight
from marginlab.gui.formats import MISSING, number
from marginlab.gui.panels.readings import PENDING, scores
from marginlab.gui.views.chart import against
from marginlab.gui.views.demonstration import Board, Demonstration
from marginlab.gui.widgets.basic import Part, button, row
from marginlab.gui.widgets.grid import Grid
from marginlab.solvers.fit import uses_labels
from marginlab.solvers.multiclass import Fitted, Multiclass
from marginlab.solvers.solution import Solution


class CompareView(Demonstration[None]):
    kind, title = "compare", "Compare"
    needs = Needs.NOTHING
    help = "Pin a model and choose another; both follow the same points"
    chart_names = ("Each point under both models",)

    def make_controls(self) -> Sequence[Part]:
        self.pin = button("Pin this model", "Keep it on the canvas, and choose another", self._pin)
        self.swap = button("Swap", "Edit the pinned model, and pin this one", self._swap)
        unpin = partial(self.store.revise, "Unpin Model", pinned=None)
        self.unpin = button("Unpin", "Remove the pinned model", unpin)
        return (row(self.pin, self.swap, self.unpin, None),)

    def make_readings(self) -> Sequence[Part]:
        self.numbers = Grid(self.session.typesetter, "The two models' numbers")
        return (self.numbers,)

    def board(self, context: Context, result: None) -> Board:
        analysis, pinned = context.analysis, context.document.pinned
        for control in (self.swap, self.unpin):
            control.setEnabled(pinned is not None)
        cells = self._cells(analysis) if analysis and self.roomy else []
        self.numbers.show_cells(cells, context.theme.ink)
        if pinned is None:
            return Board.saying("Pin this model, then choose another one on the left.")
        if analysis is None or analysis.document.pinned is None:
            return Board()
        if analysis.pinned is None:
            return Board.saying("The pinned method cannot do this task. Pin another.")
        if isinstance(analysis.fit, Multiclass) or isinstance(analysis.pinned_fit, Multiclass):
            return Board.saying(_about_several(analysis))
        both = analysis.pinned, analysis.solution
        if unfit := next((each for each in both if not each.has_fit), None):
            return Board.saying(unfit.message)
        names = told_apart(*both)
        names = ("pinned", "current") if names[0] == names[1] else names
        figure = against(analysis, [each.values for each in both], names, context.theme)
        if all(is_straight(each) for each in both):
            figure = replace(figure, title=f"The boundaries meet at {_angle(*both):.1f}°")
        return Board({"points": figure})

    def _cells(self, analysis: Analysis) -> list[list[str]]:
        extras = self.runner.extras or Extras()
        sides = {"Current": (analysis.fit, analysis.scores, extras.true_error)}
        if analysis.pinned_fit:
            true = extras.pinned_true_error
            sides = {"Pinned": (analysis.pinned_fit, analysis.pinned_scores, true), **sides}
        columns = [dict(_numbers(analysis.document, *side)) for side in sides.values()]
        longest_first = sorted(columns, key=len, reverse=True)
        names = dict.fromkeys(name for each in longest_first for name in each)
        return [["", *sides], *([name, *(c.get(name, MISSING) for c in columns)] for name in names)]

    def _pin(self) -> None:
        self.store.revise("Pin Model", pinned=self.store.document.model)

    def _swap(self) -> None:
        if pinned := self.store.document.pinned:
            self.store.revise("Swap Models", model=pinned, pinned=self.store.document.model)


def _about_several(analysis: Analysis) -> str:
    """Three or more classes have no single f to plot."""
    both = analysis.pinned_fit, analysis.fit
    if unfit := next((each for each in both if each and not each.has_fit), None):
        return unfit.message
    labelled = [each.predictions for each in both if isinstance(each, Multiclass)]
    said = "The pinned model is dashed on the canvas."
    if len(labelled) < 2:
        return said
    differ = int((labelled[0] != labelled[1]).sum())
    return f"{said} They predict different classes for {differ:,} of {len(labelled[0]):,} points."


def _numbers(
    document: Document, solution: Fitted, found: Scores, true: TrueError | None
) -> Iterator[tuple[str, str]]:
    model = solution.model
    yield "Method", solution.method.title
    yield "Kernel", solution.space.kernel.title + ("" if model.offset else ", no offset")
    yield "Settings", ", ".join(settings_of(solution)) or MISSING
    yield "Status", solution.status.replace("-", " ")
    if not solution.has_fit:
        return
    for reading in scores(
        found, len(document.points), len(document.test), labelled=solution.method.labelled
    ):
        yield reading.name, reading.value
    if document.provenance:
        yield error_title("True", model), true.text if true else PENDING
    if isinstance(solution, Multiclass):
        yield "Strategy", solution.strategy
    else:
        yield from _of_one_function(solution)
    if solution.support is not None:
        yield "Support vectors", f"{len(solution.support):,}"


def _of_one_function(solution: Solution) -> Iterator[tuple[str, str]]:
    yield "‖w‖", number(solution.norm_w)
    if uses_labels(solution.model) and solution.margin:
        yield "Smallest margin", number((solution.y * solution.values).min() * solution.margin)
    if solution.w is not None and len(solution.w) <= 2:
        yield "w", f"({', '.join(number(each, 3) for each in solution.w)})"
    yield "b", number(solution.b)


def _angle(first: Solution, second: Solution) -> float:
    assert first.w is not None and second.w is not None
    turn = math.degrees(math.atan2(*first.w) - math.atan2(*second.w)) % 180
    return min(turn, 180 - turn)
