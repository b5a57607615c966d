"""The interface of the canvas and of every teaching view."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

from marginlab.document import ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.needs import Needs
from marginlab.gui.figure.marks import Figure
from marginlab.gui.state.job_queue import Request
from marginlab.gui.state.overlay import Overlay
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.state.session import Session
from marginlab.lessons.taught import taught_part
from marginlab.solvers.arrays import Progress
from marginlab.worker import Job

Result = TypeVar("Result")
Option = TypeVar("Option", bool, int, str)
_PATIENCE_SECONDS = 0.5  # cancelling every outdated job would freeze a view during a drag


class View(Generic[Result]):
    """A view says which `job` it needs, draws `figures` from the result, and answers a `press`.

    It knows no other view. It reads the store, and may lay an `overlay` in it.
    """

    kind: ClassVar[str]  # stored in scenes
    title: ClassVar[str]
    slow: ClassVar[bool] = False  # its job waits until the document rests
    needs: ClassVar[Needs] = Needs.ALL  # without which it gets no job, and draws nothing

    def __init__(self, session: Session, state: ViewState) -> None:
        self.session, self.store, self.runner = session, session.store, session.runner
        self.state = state
        self.queue = session.study_queue if self.slow else session.view_queue
        self.job_title = self.title  # for the status bar
        self.result: Result | None = None
        self.answered: Any = None  # the subject that the result is about
        self.failure = ""  # why there is no result
        self.refusal = ""  # likewise, in the last export
        self._subject: object = None
        self._asked = self._started = self._overlaid = False

    def job(self, frame: Frame, state: ViewState) -> Job | None:
        """What a worker must compute. It is run again whenever its subject changes."""
        return None

    def subject(self, job: Job) -> object:
        """All that the job's result depends on."""
        return job.arguments

    def figures(self, context: Context, result: Result | None) -> Sequence[Figure]:
        """What to draw. The result is the last that came, and may be `stale`."""
        raise NotImplementedError

    def press(self, context: Context, at: Pointer) -> Drag | None:
        """Answers a press on one of its figures."""
        raise NotImplementedError

    def overlay(self, context: Context, result: Result | None) -> Overlay | None:
        return None

    def redraw(self) -> None:
        """Puts its figures on the screen."""
        raise NotImplementedError

    @property
    def context(self) -> Context:
        store, runner = self.store, self.runner
        document, theme, box = store.document, store.theme, store.lattice.box
        return Context(
            document,
            theme,
            box,
            runner.frame,
            runner.extras,
            notation=store.notation,
            concealed=store.concealed,
        )

    @property
    def unmet(self) -> str:
        """Why it cannot show the document, or else the frame, which may be older."""
        frame, now = self.runner.frame, self.store.document
        return self.needs.unmet(now) or self.needs.unmet(frame.analysis.document if frame else now)

    @property
    def taught(self) -> Result | None:
        """The result, less the bounds that the lesson has not reached."""
        return taught_part(self.result, self.store.document)

    def current_overlay(self, context: Context) -> Overlay | None:
        return None if context.concealed or self.unmet else self.overlay(context, self.taught)

    @contextmanager
    def worked_out(self, progress: Progress) -> Iterator[None]:
        """For an export: with the result of its job, which is run here if no worker has done it."""
        kept = self.result, self.answered, self.failure, self._subject
        frame = None if self.store.concealed or self.unmet else self.runner.frame
        job = self.job(frame, self.state) if frame else None
        self._subject = job and self.subject(job)
        try:
            if job and self.stale:
                self.result = job.function(*job.arguments, progress=progress)
                self.answered, self.failure = self._subject, ""
        except ValueError as refusal:
            self.result, self.failure = None, str(refusal)
        self.refusal = self.unmet or self.failure
        try:
            yield
        finally:
            self.result, self.answered, self.failure, self._subject = kept

    @property
    def stale(self) -> bool:
        return bool(self.answered != self._subject)

    def option(self, name: str, default: Option) -> Option:
        """A setting that is saved with the scene. One of the wrong type counts as absent."""
        value = self.state.options.get(name)
        return value if isinstance(value, type(default)) else default

    def set_option(self, name: str, default: Option, value: Option) -> None:
        self.put(**{name: None if value == default else value})

    def put(self, **changes: object) -> None:
        """Sets options. None takes one away."""
        merged = {**self.state.options, **changes}
        new = replace(self.state, options={k: v for k, v in merged.items() if v is not None})
        views = self.store.layout.views
        self.store.set_layout(views=tuple(new if each.id == new.id else each for each in views))

    def start(self) -> None:
        """Follows the store from now on, until `stop`."""
        if self._started:
            return
        store, runner, self._started = self.store, self.runner, True
        for signal in (store.changed, store.looked, runner.rested):
            signal.connect(self.keep_up)
        for signal in (store.layout_changed, store.selection_changed, store.theme_changed):
            signal.connect(self.refresh)
        for signal in (runner.fitted, runner.extras_ready, store.stepped):
            signal.connect(self.refresh)
        self.refresh()

    def stop(self) -> None:
        self._started = False
        self.queue.drop(self.state.id)
        self.store.lay_over(self.state.id, None)

    def refresh(self) -> None:
        if self._started:
            views = self.store.layout.views
            self.state = next((each for each in views if each.id == self.state.id), self.state)
            self.keep_up()
            self.redraw()

    def run_again(self) -> None:
        self._subject = None
        self.refresh()

    def keep_up(self) -> None:
        """Renews its job and its overlay, but not its figures."""
        if self._started:
            frame = None if self.unmet else self.runner.frame
            self._ask(self.job(frame, self.state) if frame else None)
            overlay = self.current_overlay(self.context)
            if overlay or self._overlaid:
                self._overlaid = overlay is not None
                self.store.lay_over(self.state.id, overlay)

    def _ask(self, job: Job | None) -> None:
        if (subject := job and self.subject(job)) != self._subject:
            self._subject, self._asked = subject, False
            if self.slow or job is None:
                self.queue.drop(self.state.id)
                self.failure = ""
        if job is None:
            self.result = None
        elif not self._asked and (self.runner.settled or not self.slow):
            self._asked, job = True, replace(job, may_refuse=True)
            done, failed = partial(self._receive, subject, ""), partial(self._receive, None)
            request = Request(self.state.id, self.job_title, job, done, failed, _PATIENCE_SECONDS)
            self.queue.submit(request)

    def _receive(self, subject: object, failure: str, result: Result | None = None) -> None:
        self.answered, self.failure, self.result = subject, failure, result
        self.refresh()
