"""Points with no labels: shown on the canvas as the fit predicts them, and saved so."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from marginlab.dataset import Dataset
from marginlab.files.unlabelled import Doubt, Unlabelled, UnlabelledRequest, read_unlabelled
from marginlab.gui.canvas import viewport
from marginlab.gui.canvas.point_symbols import point_size, shape_of
from marginlab.gui.commands.opening import Opening
from marginlab.gui.dialogs import prompts
from marginlab.gui.figure.marks import Markers, Stroke, Symbol
from marginlab.gui.formats import one_line
from marginlab.gui.state.job_queue import CANCELLED, Request
from marginlab.gui.state.overlay import Overlay
from marginlab.gui.state.session import Session
from marginlab.gui.state.store import CONCEALED
from marginlab.gui.theme import translucent
from marginlab.gui.views.canvas import Canvas
from marginlab.gui.widgets.basic import Chooser
from marginlab.report.predictions import MOST_SHOWN, as_points, prediction_table
from marginlab.wording import counted
from marginlab.worker import Job

TITLE = "Open Points to Predict"
_KEY = "predictions"


class Predicting(QObject):
    """The points are no part of the scene: they change no fit, and go when it is replaced."""

    changed = Signal()  # whether there are any

    def __init__(self, session: Session, opening: Opening, canvas: Canvas) -> None:
        super().__init__(session)
        self._session, self._store, self._runner = session, session.store, session.runner
        self._opening, self._canvas = opening, canvas
        self._new: Unlabelled | None = None
        self._name, self._columns = "", self._store.document.points.columns
        self._shown: Dataset | None = None
        self._store.replaced.connect(self.remove)
        self._store.changed.connect(self._drop_if_unrelated)
        self._runner.fitted.connect(self._follow_the_fit)
        for signal in (self._store.theme_changed, self._store.stepped):
            signal.connect(self._lay_over)

    @property
    def has_points(self) -> bool:
        return self._new is not None

    def choose(self) -> None:
        if path := self._opening.ask_for_file(TITLE):
            self._read(UnlabelledRequest(path, self._store.document, self._opening.precedent()))

    def remove(self) -> None:
        self._new = None
        self._follow_the_fit()
        self.changed.emit()

    def export(self) -> None:
        analysis, notice = self._runner.analysis, self._session.notice.emit
        if self._store.concealed:
            notice(CONCEALED)
        elif analysis is None or not self._runner.current:
            notice(self._runner.failure or "The fit is not ready yet. Try again when it is.")
        elif not analysis.fit.has_fit:
            notice(f"There is no fit to predict with. {analysis.fit.message}")
        else:
            job = Job(prediction_table, (self._new, analysis.document.points, analysis.fit))
            offer = partial(self._session.table_offered.emit, "Predictions")
            self._session.study_queue.submit(Request(_KEY, "Predicting", job, offer, notice))

    def _read(self, request: UnlabelledRequest) -> None:
        job = Job(read_unlabelled, (request,), may_refuse=True)
        done, failed = partial(self._received, request), partial(self._refused, request.path)
        self._session.io_queue.submit(Request(_KEY, "Reading", job, done, failed))

    def _refused(self, path: Path, reason: str) -> None:
        if reason != CANCELLED:
            prompts.warn(self._canvas.window(), f"Could not open {path.name}.", reason)

    def _received(self, request: UnlabelledRequest, found: Unlabelled | Doubt) -> None:
        if isinstance(found, Doubt):
            self._ask(request, found)
            return
        self._new, self._name = found, one_line(request.path.name)
        self._columns, self._shown = request.trained.points.columns, None
        for remark in found.remarks:
            self._session.notice.emit(remark.text)
        self._session.done.emit("File > Export Predictions saves the predictions as a table.")
        self._drop_if_unrelated()
        self._follow_the_fit(reveal=True)
        self.changed.emit()

    def _ask(self, request: UnlabelledRequest, doubt: Doubt) -> None:
        chooser = Chooser(doubt.title, doubt.text, lambda _: None)
        chooser.offer([(key, words, "") for key, words in doubt.answers.items()], "")

        def answer() -> None:
            self._read(replace(request, answers={**request.answers, doubt.about: chooser.key}))

        prompts.Form(
            self._canvas.window(), TITLE, doubt.text, {doubt.title: chooser}, answer
        ).open()

    def _drop_if_unrelated(self) -> None:
        if self.has_points and self._store.document.points.columns != self._columns:
            self.remove()

    def _follow_the_fit(self, *, reveal: bool = False) -> None:
        analysis, queue = self._runner.analysis, self._session.view_queue
        has_fit = analysis and analysis.fit.has_fit
        if self._new and analysis and has_fit and analysis.document.points.columns == self._columns:
            job = Job(as_points, (self._new, analysis.document.points, analysis.fit))
            queue.submit(Request(_KEY, "Predicting", job, partial(self._show, reveal), patience=1))
        else:
            queue.drop(_KEY)
            self._show(False, None)

    def _show(self, reveal: bool, points: Dataset | None) -> None:
        self._shown = points
        self._lay_over()
        if reveal and points:
            (left, right, bottom, top), (x, y) = self._canvas.mapping.box, points.plane.T
            if ((x < left) | (x > right) | (y < bottom) | (y > top)).any():
                document = self._store.document
                around = replace(document, test=document.test.joined(points))
                self._canvas.go_to(*viewport.fitted(around))

    def _lay_over(self) -> None:
        if self._new is None or self._store.concealed:
            self._store.lay_over(_KEY, None)
            return
        total, shown = len(self._new.values), len(self._shown or ())
        if self._shown is None:
            remark = f"The points of {self._name} will be predicted once there is a fit."
        else:
            cause = (
                f"beyond the first {MOST_SHOWN:,}" if total > MOST_SHOWN else "for a missing value"
            )
            remark = (
                f"{counted(total, 'row')} in {self._name}: {total - shown:,} not shown, {cause}."
            )
        marks = self._markers(self._shown) if self._shown else []
        self._store.lay_over(_KEY, Overlay(front=marks, remark=remark if shown < total else ""))

    def _markers(self, points: Dataset) -> list[Markers]:
        """In the symbol of the predicted class, but pale, and with a dot in the middle."""
        theme, size = self._store.theme, point_size(len(points)) + 3
        key = Symbol("square", size - 2, edge=Stroke(theme.ink, 1.8))
        marks = [Markers(np.full((1, 2), np.nan), key, "Predicted")]  # only in the legend
        for label in np.unique(points.labels)[::-1].tolist():
            colour, xy = theme.of_class(label), points.plane[points.labels == label]
            pale = Symbol(shape_of(label), size, translucent(theme.paper, 0.8), Stroke(colour, 1.8))
            marks += [Markers(xy, pale), Markers(xy, Symbol("circle", size / 4, colour))]
        return marks
