"""Keeps a frame up to date with the store, through the workers."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from marginlab.analysis import Analysis
from marginlab.document import Document
from marginlab.extras import Extras, extras
from marginlab.frames import Frame, PictureRequest, frame
from marginlab.gui.state.job_queue import JobQueue, Request
from marginlab.gui.state.store import Store
from marginlab.picture import COARSE_PIXELS
from marginlab.studies.cross_validation import cross_validated
from marginlab.studies.outcomes import Outcomes
from marginlab.worker import Job

REST_MILLISECONDS = 130
_LATE_MILLISECONDS = 350
_PATIENCE_SECONDS = 1.0  # cancelling every outdated fit would freeze the picture during a drag
_FIT, _EXTRAS, _FOLDS = "fit", "extras", "folds"


class Runner(QObject):
    """While things change, frames are coarse. At rest a fine one follows, and then the extras."""

    fitted = Signal()  # the analysis, `failure` or `late`
    drawn = Signal()  # a new picture of the same analysis
    extras_ready = Signal()  # the extras, and then once more for the cross-validation
    rested = Signal()  # the analysis is that of the document, which has stopped changing

    def __init__(self, store: Store, fit_queue: JobQueue, extras_queue: JobQueue) -> None:
        super().__init__(store)
        self._store, self._fit_queue, self._extras_queue = store, fit_queue, extras_queue
        self.frame: Frame | None = None
        self.extras: Extras | None = None
        self.validated = False  # the cross-validation has ended, though perhaps with no result
        self.cross_validated: Outcomes | None = None
        self.failure = ""  # why there is no frame
        self.late = False  # the document changed a while ago, and its fit has not come
        self.round_trip = 0.0  # seconds that the last fit took
        self._picture_request: PictureRequest | None = None
        self._epoch = store.epoch
        self._answered: Document | None = None  # the very object that the frame was asked with
        self._rested_on: Analysis | None = None
        self._rest = QTimer(self, singleShot=True, interval=REST_MILLISECONDS)
        self._rest.timeout.connect(self._come_to_rest)
        self._lateness = QTimer(self, singleShot=True, interval=_LATE_MILLISECONDS)
        self._lateness.timeout.connect(self._fall_behind)
        store.replaced.connect(self._forget)
        store.changed.connect(self.refit)

    @property
    def analysis(self) -> Analysis | None:
        return self.frame.analysis if self.frame else None

    @property
    def current(self) -> bool:
        """Whether the frame is that of the document as it is now."""
        return self._answered is self._store.document

    @property
    def settled(self) -> bool:
        """Whether `rested` has been emitted for the document as it is now."""
        return self.current and self._rested_on is not None

    @property
    def at_rest(self) -> bool:
        return self._fit_queue.idle and not self._rest.isActive()

    def look(self, picture_request: PictureRequest) -> None:
        """Says which picture the canvas needs."""
        if picture_request != self._picture_request:
            self._picture_request = picture_request
            if not self.failure:
                self._request(fine=False)

    def refit(self) -> None:
        document, analysis = self._store.document, self.analysis
        if self._epoch != self._store.epoch:
            self._epoch = self._store.epoch
            self._fit_queue.drop(_FIT)
        other_task = analysis and analysis.document.model.task != document.model.task
        if self.failure or other_task or (analysis and not len(document.points)):
            self._forget()
        self._request(fine=False)

    def _request(self, *, fine: bool) -> None:
        if self._picture_request is None:
            return
        lattice = replace(self._picture_request.lattice, step=1 if fine else COARSE_PIXELS)
        document = self._store.document
        job = Job(frame, (document, replace(self._picture_request, lattice=lattice)), warm=True)
        title = "Drawing" if self.current else "Fitting"
        done = partial(self._receive, document, fine)
        request = Request(_FIT, title, job, done, self._fail, _PATIENCE_SECONDS, subject=document)
        self._fit_queue.submit(request)
        if not fine:
            self._rest.start()
        if not self.current and not self._lateness.isActive():
            self._lateness.start()

    def _receive(self, document: Document, fine: bool, result: Frame) -> None:
        if self.frame and document is self._answered:
            self.frame = replace(result, analysis=self.frame.analysis)
            self.drawn.emit()
        else:
            self.round_trip = self._fit_queue.last_duration
            self._show(result, document)
        if not self.current:
            self._lateness.start()
        elif not fine and not self._rest.isActive():
            self._come_to_rest()

    def _show(self, result: Frame | None, document: Document | None, failure: str = "") -> None:
        self.frame, self._answered, self.failure = result, document, failure
        self.extras, self._rested_on, self.late = None, None, False
        self._lateness.stop()
        self.validated, self.cross_validated = False, None
        self._extras_queue.drop(_EXTRAS)
        self._extras_queue.drop(_FOLDS)
        self.fitted.emit()

    def _forget(self) -> None:
        self._fit_queue.drop(_FIT)
        self._show(None, None)

    def _fail(self, reason: str) -> None:
        self._rest.stop()
        self._fit_queue.drop(_FIT)
        advice = "Press F5 or make any change to fit again."
        self._show(None, None, f"There is no fit. {reason} {advice}")

    def _fall_behind(self) -> None:
        if not self.current and not self.late:
            self.late = True
            self.fitted.emit()

    def _come_to_rest(self) -> None:
        if not self.current or (analysis := self.analysis) is None:
            return
        self._request(fine=True)
        if analysis is not self._rested_on:
            self._rested_on = analysis
            job = Job(extras, (analysis,))
            self._extras_queue.submit(Request(_EXTRAS, "", job, self._receive_extras))
            job, done = Job(cross_validated, (analysis,)), self._receive_folds
            self._extras_queue.submit(Request(_FOLDS, "", job, done, lambda _: done(None)))
            self.rested.emit()

    def _receive_extras(self, result: Extras) -> None:
        self.extras = result
        self.extras_ready.emit()

    def _receive_folds(self, result: Outcomes | None) -> None:
        self.validated, self.cross_validated = True, result
        self.extras_ready.emit()
