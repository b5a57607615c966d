"""How well the fit does: a confusion matrix and an ROC curve, or R² and the residuals."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from marginlab.analysis import Analysis
from marginlab.document import Document, ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.needs import Needs
from marginlab.gui.canvas.tools import GRAB_PIXELS
from marginlab.gui.figure.marks import (
    Lines,
    Stroke,
)
from marginlab.gui.formats import number, percent
from marginlab.gui.state.overlay import Overlay
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.theme import Theme
from marginlab.gui.views.demonstration import Board, Demonstration, Follow
from marginlab.gui.views.exports import export_buttons
from marginlab.gui.views.outcome_charts import (
    confusion_figure,
    rate_text,
    residual_figures,
    roc_figure,
    roc_point,
)
from marginlab.gui.widgets.basic import Chooser, Part, button, holder, label, row
from marginlab.picture import Paths
from marginlab.solvers.arrays import Progress
from marginlab.solvers.fit import uses_labels
from marginlab.studies import evenly
from marginlab.studies.cross_validation import USUAL_FOLDS, cross_validated
from marginlab.studies.outcomes import Outcomes, Roc, precision_and_recall
from marginlab.studies.threshold import boundary_at
from marginlab.worker import Job

_SOURCES = {"test": "Test points", "train": "Training points", "cv": "Cross-validation"}
_STILL_0 = "Results and the bounds still use threshold 0."
_ALARMS = "To this method every point belongs inside, so its errors are false alarms."
_MOST_STOPS = 200  # of the slider


class EvaluationView(Demonstration[Paths]):
    """Its job traces the moved boundary. All else comes with the frame, and so follows a drag."""

    kind, title = "evaluation", "Evaluation"
    help = "The confusion matrix, precision, recall and the ROC curve; or R² and the residuals"
    chart_names = "Confusion matrix, or predictions", "ROC curve, or residuals"
    needs = Needs.NOTHING

    def make_controls(self) -> Sequence[Part]:
        self._validated: tuple[Analysis, Outcomes] | None = None  # the last, kept during a drag
        self._roc: Roc | None = None
        self.source = Chooser(
            "Points", "Which points to judge the fit on", lambda key: self.put(on=key)
        )
        help = "The class that counts as positive, against all the others"
        self.positive = Chooser("Class", help, lambda key: self.put(label=int(key), threshold=None))
        self._class_row = holder(row(label("Class"), self.positive, grow=self.positive))
        help = "A point counts as positive where its score is above this"
        slider = self.slider("threshold", "Threshold", help, self._threshold_stops)
        self.reset = button(
            "Back to 0", "The fit's own threshold", lambda: self.put(threshold=None)
        )
        self._thresholds = holder(row(slider, self.reset, grow=slider))
        return row(label("On"), self.source, self._class_row, grow=self.source), self._thresholds

    def make_readings(self) -> Sequence[Part]:
        self.reading = label(role="heading", wrap=True)
        self._exported = label(wrap=True)
        self.exports = export_buttons(self, self._table_name, self._table)
        return self.reading, row(self._exported, *self.exports, grow=self._exported)

    @property
    def on(self) -> str:
        """A key of _SOURCES."""
        return self.choice("on", self._sources)

    @property
    def label(self) -> int:
        """The class that counts as positive."""
        if not self._has_many:
            return 1
        return int(self.amount("label", 0, len(self.store.document.points.classes) - 1) or 0)

    @property
    def threshold(self) -> float:
        is_offered = uses_labels(self.store.document.model)
        return (self.amount("threshold", -1e100, 1e100) or 0.0) if is_offered else 0.0

    def outcomes(self) -> tuple[Analysis, Outcomes] | None:
        """With the analysis that they belong to, which may be older than the document."""
        analysis = self.runner.analysis
        if analysis is None or not analysis.fit.has_fit:
            return None
        found: tuple[Analysis, Outcomes] | None
        if self.on == "cv":
            if self.runner.validated:
                self._keep(analysis, self.runner.cross_validated)
            found = self._validated
        elif self.on == "test":
            test, values = analysis.document.test, analysis.scores.test_values
            found = (analysis, Outcomes.of(analysis.fit, test, values)) if len(test) else None
        else:
            found = (
                analysis,
                Outcomes.of(analysis.fit, analysis.document.points, analysis.fit.values),
            )
        return found if found and _kind(found[0].document) == _kind(self.store.document) else None

    def job(self, frame: Frame, state: ViewState) -> Job | None:
        if not self.threshold or _kind(frame.analysis.document) != _kind(self.store.document):
            return None
        return Job(boundary_at, (frame.analysis, self.label, self.threshold, self.store.lattice))

    @contextmanager
    def worked_out(self, progress: Progress) -> Iterator[None]:
        if self.on == "cv" and not self.runner.validated and (analysis := self.runner.analysis):
            self._keep(analysis, cross_validated(analysis, progress))
        with super().worked_out(progress):
            yield

    def board(self, context: Context, result: Paths | None) -> Board:
        found, self._roc = self.outcomes(), None
        self._show_controls(context.document, found is not None)
        if found is None:
            return Board.saying(self._why_nothing())
        analysis, outcomes = found
        if self.store.classifies:
            board = self._of_classes(outcomes, context.theme)
        else:
            board = self._of_targets(analysis.document, outcomes, context.theme)
        if analysis is self.runner.analysis:
            return board
        late = {key: replace(each, footnote="Updating…") for key, each in board.figures.items()}
        return replace(board, figures=late)

    def press(self, context: Context, at: Pointer) -> Drag | None:
        if self.pressed_on(at) == "roc":
            return Follow(self._drag_threshold, at)
        return super().press(context, at)

    def overlay(self, context: Context, result: Paths | None) -> Overlay | None:
        if not self.threshold:
            return None
        name, theme = f"Threshold {number(self.threshold, 3)}", context.theme
        lines = [
            Lines(result or (), Stroke(theme.paper, 4.5)),
            Lines(result or (), Stroke(theme.series[4], 2.6), name),
        ]
        return Overlay(front=lines, remark=_STILL_0)

    @property
    def _sources(self) -> dict[str, str]:
        has_test = len(self.store.document.test) > 0
        return {key: title for key, title in _SOURCES.items() if has_test or key != "test"}

    @property
    def _has_many(self) -> bool:
        return self.store.document.points.is_multiclass and uses_labels(self.store.document.model)

    @property
    def _names(self) -> tuple[str, ...]:
        document = self.store.document
        return (
            document.points.class_titles if uses_labels(document.model) else ("outside", "inside")
        )

    def _keep(self, analysis: Analysis, outcomes: Outcomes | None) -> None:
        self._validated = (analysis, outcomes) if outcomes else None

    def _show_controls(self, document: Document, has_outcomes: bool) -> None:
        self.source.offer(((key, title, "") for key, title in self._sources.items()), self.on)
        self.positive.offer(
            ((str(k), name, "") for k, name in enumerate(self._names)), str(self.label)
        )
        self.positive.setMinimumContentsLength(min(14, max(map(len, self._names))))
        self._class_row.setVisible(self._has_many)
        self._thresholds.setVisible(has_outcomes and uses_labels(document.model))
        self.reset.setEnabled(bool(self.threshold))
        self.reading.clear()
        self._exported.setText(self._table_name().capitalize())
        for each in self.exports:
            each.setEnabled(has_outcomes)

    def _why_nothing(self) -> str:
        analysis = self.runner.analysis
        if analysis and not analysis.fit.has_fit:
            return analysis.fit.message
        if self.on == "cv" and self.runner.validated and self.runner.current:
            return "Without one of the folds there is no fit, so nothing can be cross-validated."
        return self.runner.failure or "Working…"

    def _threshold_stops(self) -> tuple[float, Sequence[float]]:
        levels = self._roc.thresholds if self._roc else np.zeros(1)
        return self.threshold, sorted({0.0, *levels[evenly(len(levels), _MOST_STOPS)].tolist()})

    def _drag_threshold(self, to: Pointer) -> None:
        """To the nearest corner of the curve, or back to 0 at the fit's own."""
        if roc := self._roc:
            corners = np.column_stack([roc.false_rates, roc.true_rates])
            nearest = to.mapping.nearest(corners, to.position, np.inf) or 0
            found = self.outcomes()
            own = (
                roc_point(found[1].confusion(self.label), self.label) if found else np.empty((0, 2))
            )
            is_home = to.mapping.nearest(own, to.position, GRAB_PIXELS / 2) is not None
            is_home |= bool((corners[nearest] == own).all())
            self.put(threshold=None if is_home else float(roc.thresholds[nearest]))

    def _of_classes(self, outcomes: Outcomes, theme: Theme) -> Board:
        chosen, threshold, names = self.label, self.threshold, self._names
        counts, self._roc = outcomes.confusion(chosen, threshold), outcomes.roc(chosen)
        precision, recall = (each[chosen] for each in precision_and_recall(counts))
        size, wrong = int(counts.sum()), int(counts.sum() - counts.trace())
        ties = 0 if threshold else int(outcomes.errors.sum()) - wrong
        on_boundary = f", and {ties:,} more with f = 0, which Results counts as wrong" * (ties > 0)
        self.reading.setText(
            f"{wrong:,} of {size:,} wrong ({percent(wrong / size)}){on_boundary}\n"
            f"{names[chosen]}: precision {rate_text(precision)}, recall {rate_text(recall)}"
        )
        title = f"Confusion matrix: {self._what_is_counted}"
        figures = {"matrix": confusion_figure(counts, names, title, theme)}
        if self._roc is None:
            note = f"An ROC curve needs points both of {names[chosen]} and of another class."
            return Board(figures, note=note if uses_labels(self.store.document.model) else _ALARMS)
        rates = roc_point(outcomes.confusion(chosen), chosen), roc_point(counts, chosen)
        rest = " against the rest" if self._has_many else ""
        title = f"ROC of {names[chosen]}{rest}: area {self._roc.area:.3f}"
        figures["roc"] = roc_figure(self._roc, *rates, threshold, title, theme)
        score = "this class's lead over the rest" if self._has_many else "f"
        note = f"Drag along the curve to move the threshold on {score}. {_STILL_0}"
        return Board(figures, note=f"{note} {self._about_the_points}".strip())

    def _of_targets(self, document: Document, outcomes: Outcomes, theme: Theme) -> Board:
        y, f, name = outcomes.truth, outcomes.values, document.axis_titles[1]
        r_squared, mse = number(outcomes.r_squared, 3), outcomes.error
        self.reading.setText(f"R² {r_squared}, MSE {number(mse)}, RMSE {number(mse**0.5)}")
        title, rows = f"{_SOURCES[self.on]}: R² = {r_squared}", outcomes.rows
        figures = residual_figures(y, f, None if self.on == "test" else rows, name, title, theme)
        note = f"R² is 1 for a perfect fit, and 0 for the mean of y. {self._about_the_points}"
        return Board(figures, note=note.strip())

    @property
    def _what_is_counted(self) -> str:
        of_class = f" for {self._names[self.label]}" if self._has_many else ""
        moved = f", threshold {number(self.threshold, 3)}{of_class}" if self.threshold else ""
        return _SOURCES[self.on].lower() + moved

    @property
    def _about_the_points(self) -> str:
        if self.on == "cv":
            return f"Each of {USUAL_FOLDS.count} folds is predicted by a fit to the others."
        return "The fit has seen these points, so they flatter it." if self.on == "train" else ""

    def _table_name(self) -> str:
        return "Confusion Matrix" if self.store.classifies else "Residuals"

    def _table(self) -> tuple[Sequence[str], Sequence[Sequence[float | str]]]:
        if (found := self.outcomes()) is None:
            return [], []
        outcomes = found[1]
        if self.store.classifies:
            counts = outcomes.confusion(self.label, self.threshold).tolist()
            rows = [[name, *line] for name, line in zip(self._names, counts, strict=True)]
            return [f"true \\ predicted ({self._what_is_counted})", *self._names], rows
        columns = (
            outcomes.rows + 1,
            outcomes.truth,
            outcomes.values,
            outcomes.truth - outcomes.values,
        )
        return ["point", "y", "f", "residual"], sorted(
            zip(*(c.tolist() for c in columns), strict=True)
        )


def _kind(document: Document) -> object:
    """What must be the same for an older fit's outcomes to be shown under the document's names."""
    return document.model.task, uses_labels(document.model), document.points.classes
