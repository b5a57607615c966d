"""A process that runs one job at a time, so that no computation can freeze the window.

A thread would not do: SciPy's factorisations hold the interpreter, and quadprog cannot be
interrupted. This module imports nothing heavy, so that a worker can start before Qt does.
"""

import importlib
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

REPORT_SECONDS = 0.1
_THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


@dataclass(frozen=True)
class Job:
    """Runs as function(*arguments, progress=...). Everything here must pickle."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    warm: bool = False  # also pass start=, the last warm job's result, which never left the worker
    may_refuse: bool = False  # a ValueError from it is a sentence for the user, and no fault
    tells: bool = False  # also pass so_far=, to be called with each unfinished result


class Cancelled(Exception):
    """The job gave up because it was asked to."""


class Refused(Exception):
    """The job cannot be done. The argument says why."""


class WorkerLost(Exception):
    """The process died. The next job starts another."""


class JobFailed(Exception):
    """The job raised. The argument is its traceback."""


class _Channel(Protocol):
    def send(self, obj: Any) -> None: ...
    def recv(self) -> Any: ...
    def poll(self, timeout: float = ..., /) -> bool: ...
    def close(self) -> None: ...


class Worker:
    """`run` blocks, so it belongs in a thread; `kill` may be called from any other."""

    def __init__(self, *preload: str, low_priority: bool = False) -> None:
        """`preload` names modules to import at once. At low priority it yields the processor."""
        # The process starts as `python -c`, which would import from the working folder first.
        os.environ["PYTHONSAFEPATH"] = "1"
        self._setup = preload, low_priority
        self._lock = threading.Lock()
        self._running: tuple[multiprocessing.process.BaseProcess, _Channel] | None = None
        self._closed = False
        self.ready = False  # it has answered once, so silence is not just a slow start

    @property
    def pid(self) -> int | None:
        running = self._running
        return running[0].pid if running else None

    def start(self) -> _Channel:
        with self._lock:
            if self._closed:
                raise WorkerLost
            if self._running is None:
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs, *self._setup), daemon=True)
                process.start()
                theirs.close()
                self._running = process, ours
            return self._running[1]

    def run(
        self,
        job: Job,
        heard: Callable[[float], None],
        unwanted: Callable[[], bool],
        so_far: Callable[[Any], None] = lambda result: None,
    ) -> Any:
        """The job's result. `heard` gets its progress; it is cancelled once `unwanted()` holds."""
        try:
            channel = self.start()
            channel.send(job)
            while (reply := channel.recv())[0] in ("progress", "so far"):
                self.ready = True
                if reply[0] == "so far":
                    so_far(reply[1])
                    continue
                heard(reply[1])
                if unwanted():
                    channel.send(None)
        except (EOFError, OSError) as error:
            self._reap()
            raise WorkerLost from error
        self.ready = True
        kind, value = reply
        if kind == "raised":
            raise value
        return value

    def kill(self) -> None:
        with self._lock:
            if self._running:
                self._running[0].kill()

    def close(self) -> None:
        """Ends the process, and starts no other."""
        with self._lock:
            self._closed = True
            if self._running:
                self._running[0].kill()
                self._running[0].join()

    def _reap(self) -> None:
        with self._lock:
            if self._running:
                process, channel = self._running
                process.kill()
                process.join()
                channel.close()
                self._running, self.ready = None, False


def _serve(channel: _Channel, preload: tuple[str, ...], low_priority: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the window to handle
    threading.Thread(target=_follow_parent, daemon=True).start()
    for variable in _THREAD_VARIABLES:
        # Spinning BLAS threads would take the core that the window paints on.
        os.environ.setdefault(variable, "1")
    if low_priority:
        _lower_priority()
    for module in preload:
        importlib.import_module(module)
    start = None
    with suppress(EOFError, OSError, MemoryError):  # the window sees it end, and starts another
        while True:
            job = channel.recv()
            if job is None:  # a request to cancel that arrived after its job had finished
                continue
            kind, value = _attempt(job, start, channel)
            if job.warm and kind == "returned":
                start = value
            channel.send((kind, value))


def _lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes
        from subprocess import BELOW_NORMAL_PRIORITY_CLASS

        this_process = ctypes.c_void_p(-1)  # what GetCurrentProcess always gives
        ctypes.windll.kernel32.SetPriorityClass(this_process, BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)


def _attempt(job: Job, start: object, channel: _Channel) -> tuple[str, object]:
    last_report = time.monotonic()

    def progress(share: float) -> None:
        nonlocal last_report
        if time.monotonic() - last_report >= REPORT_SECONDS:
            channel.send(("progress", share))
            # Waiting a moment for the answer makes a cancellation take one report, not two.
            if channel.poll(0.001):
                raise Cancelled
            last_report = time.monotonic()

    keywords = {"start": start} if job.warm else {}
    if job.tells:
        keywords["so_far"] = lambda result: channel.send(("so far", result))
    try:
        return "returned", job.function(*job.arguments, progress=progress, **keywords)
    except Cancelled:
        return "raised", Cancelled()
    except MemoryError:
        return "raised", MemoryError()
    except Exception as error:
        if job.may_refuse and isinstance(error, ValueError):
            return "raised", Refused(str(error))
        return "raised", JobFailed(traceback.format_exc())


def _follow_parent() -> None:
    """A killed window cannot stop its workers, so each one watches for that itself."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
