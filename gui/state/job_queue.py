"""A queue of jobs for one worker process, seen from the interface thread."""

import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from marginlab.worker import Cancelled, Job, JobFailed, Refused, Worker, WorkerLost

CANCELLED = "It was cancelled."
_SAFE = "Your points are safe."
CANCEL_SECONDS = 1.5  # a worker that has not given up by then is killed
QUIET_SECONDS = 5.0  # of silence, before the user is told
HUNG_SECONDS = 45.0  # of silence, before it is killed; a big factorisation reports nothing
_START_SECONDS = 10.0  # in place of CANCEL_SECONDS, for one that may still be starting
_NOTICEABLE_SECONDS = 0.3
_TICK_MILLISECONDS = 100


@dataclass(eq=False)
class Request:
    """A job in a queue, with whom to tell when it is done or has failed."""

    key: str  # a newer request replaces a waiting one with the same key
    title: str  # for the status bar; "" for work that is not worth showing
    job: Job
    done: Callable[[Any], None]
    failed: Callable[[str], None] = lambda reason: None
    patience: float = 0.0  # seconds that it may run before a newer one cancels it
    subject: object = None  # a newer one about the very same subject lets it finish
    share: float | None = None
    so_far: Any = None  # the last unfinished result of a job that `tells`
    started: float = 0.0
    heard: float = 0.0
    abandoned: float | None = None
    retried: bool = False

    @property
    def age(self) -> float:
        return time.monotonic() - self.started

    @property
    def is_long(self) -> bool:
        """Worth a progress bar and a Cancel button."""
        return bool(self.title) and self.age > _NOTICEABLE_SECONDS

    @property
    def silence(self) -> float:
        return time.monotonic() - self.heard


class JobQueue(QObject):
    """One request runs, and one for each key waits. A thread does all the waiting on the pipe."""

    ticked = Signal()  # while a request runs, and when it ends
    restarted = Signal(str)  # the worker died or hung, and has been replaced
    crashed = Signal(str)  # a job raised: its traceback
    _ended = Signal(object, object)

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = worker
        self.running: Request | None = None
        self.last_duration = 0.0  # seconds that the last job took, however busy the interface was
        self._waiting: dict[str, Request] = {}
        self._handed: SimpleQueue[Request | None] = SimpleQueue()
        # A request refers to widgets, so the thread must never be the last to let go of one.
        self._last_carried: Request | None = None
        self._closed = False
        self._clock = QTimer(self, interval=_TICK_MILLISECONDS)
        self._clock.timeout.connect(self._watch)
        self._ended.connect(self._finish)
        self._thread = threading.Thread(target=self._carry, daemon=True)
        self._thread.start()

    @property
    def idle(self) -> bool:
        return self.running is None

    def submit(self, request: Request) -> None:
        if not self._closed:
            self._waiting[request.key] = request
            self._give_way()
            self._start_next()

    def drop(self, key: str) -> None:
        """Neither the running nor the waiting request with this key will report back."""
        self._waiting.pop(key, None)
        if self.running and self.running.key == key:
            self._abandon(self.running)

    def cancel(self) -> None:
        """At the user's wish: the owner is told."""
        if request := self.running:
            newest = self._waiting.get(request.key) or (None if request.abandoned else request)
            self.drop(request.key)
            if newest:
                newest.failed(CANCELLED)

    def close(self) -> None:
        self._closed = True
        self._waiting.clear()
        self._clock.stop()
        self.worker.close()
        self._handed.put(None)
        self._thread.join()
        self.running = self._last_carried = None

    def _start_next(self) -> None:
        if self.running is None and self._waiting:
            request = self.running = self._waiting.pop(next(iter(self._waiting)))
            request.started = request.heard = time.monotonic()
            self._handed.put(request)
            self._clock.start()

    def _give_way(self) -> None:
        request = self.running
        if request and (newer := self._waiting.get(request.key)):
            same = request.subject is not None and request.subject is newer.subject
            if request.age >= request.patience and not same:
                self._abandon(request)

    @staticmethod
    def _abandon(request: Request) -> None:
        request.abandoned = request.abandoned or time.monotonic()

    def _watch(self) -> None:
        self._give_way()
        if (request := self.running) is None:
            return
        if request.abandoned:
            allowed = CANCEL_SECONDS if self.worker.ready else _START_SECONDS
            if time.monotonic() - request.abandoned > allowed:
                self.worker.kill()
        elif request.silence > HUNG_SECONDS:
            self._abandon(request)
            self.worker.kill()
            self.restarted.emit(f"A calculation stopped answering and was ended. {_SAFE}")
            request.failed("The calculation stopped answering.")
        self.ticked.emit()

    def _carry(self) -> None:
        while request := self._handed.get():
            self._ended.emit(request, self._outcome(request))

    def _outcome(self, request: Request) -> object:
        def heard(share: float) -> None:
            request.share, request.heard = share, time.monotonic()

        def told(result: object) -> None:
            request.so_far = result

        try:
            value = self.worker.run(request.job, heard, lambda: bool(request.abandoned), told)
            self.last_duration = request.age
            return value
        except (Cancelled, Refused, WorkerLost, JobFailed, MemoryError) as error:
            return error
        except Exception:  # this thread must live on, or the queue would wait for ever
            return JobFailed(traceback.format_exc())

    def _finish(self, request: Request, outcome: object) -> None:
        if self._closed:
            return
        self.running, self._last_carried = None, request
        self._clock.stop()
        wanted = not request.abandoned
        if wanted and isinstance(outcome, WorkerLost):
            self.restarted.emit(f"A calculation crashed and was restarted. {_SAFE}")
            if not request.retried:
                request.retried, wanted = True, False
                self._waiting.setdefault(request.key, request)
        self._start_next()  # before the result is drawn, so that the two overlap
        if wanted:
            self._deliver(request, outcome)
        self.ticked.emit()

    def _deliver(self, request: Request, outcome: object) -> None:
        if not isinstance(outcome, Exception):
            request.done(outcome)
        elif isinstance(outcome, Refused):
            request.failed(str(outcome))
        elif isinstance(outcome, JobFailed):
            request.failed("The calculation ended with an unexpected error.")
            self.crashed.emit(str(outcome))
        elif isinstance(outcome, MemoryError):
            request.failed(
                "The calculation ran out of memory. Try fewer points or a simpler model."
            )
        else:
            request.failed("The calculation crashed twice, perhaps for lack of memory.")
