"""Windows for tests. They borrow running workers, since starting four takes seconds."""

import gc
import itertools
import multiprocessing
import sys
import threading
from collections import defaultdict
from unittest.mock import patch

from PySide6.QtWidgets import QApplication

from marginlab.gui import launch
from marginlab.gui.dialogs import prompts
from marginlab.gui.state import session, workspace
from marginlab.gui.widgets import toast
from marginlab.gui.window import Window
from marginlab.typeset import typeset
from marginlab.worker import Worker, WorkerLost
from support.driver import Driver, spin

_ABOUT_UNSAVED = prompts.about_unsaved
_STARTING = threading.Lock()
_FORMULAS = {}  # every window asks for the same few, and each takes a tenth of a second
_PRELOADED = ["marginlab.frames", "marginlab.extras", "marginlab.import_jobs", "ziamath"]
_PRELOADED += [f"scipy.{part}" for part in ("fft", "linalg", "ndimage", "optimize", "special")]


class ForkedWorker(Worker):
    """A copy of a process that has done the imports, so that it is cheap to kill and replace.

    tests/core/test_worker.py and the tests of the whole program start workers the usual way.
    """

    def start(self):
        with _STARTING:
            context = multiprocessing.get_context("forkserver")
            context.set_forkserver_preload(_PRELOADED)
            with patch("multiprocessing.get_context", lambda method: context):
                return super().start()


class Borrowed:
    """One that is handed back busy is retired: the next window would report it as crashed."""

    def __init__(self, worker, retire):
        self.worker, self._retire = worker, retire
        self._lock, self._busy, self._closed = threading.Lock(), False, False

    def __getattr__(self, name):
        return getattr(self.worker, name)

    def run(self, job, *arguments):
        if job.function is not typeset:
            return self._run(job, *arguments)
        if job.arguments not in _FORMULAS:
            _FORMULAS[job.arguments] = self._run(job, *arguments)
        return _FORMULAS[job.arguments]

    def _run(self, *arguments):
        with self._lock:
            if self._closed:
                raise WorkerLost
            self._busy = True
        try:
            return self.worker.run(*arguments)
        finally:
            self._busy = False

    def close(self):
        with self._lock:
            self._closed = True
            if self._busy:
                self._retire()


class SpareWorkers:
    def __init__(self):
        self._workers = defaultdict(ForkedWorker if sys.platform == "linux" else Worker)

    def number(self, place):
        return Borrowed(self._workers[place], lambda: self._workers.pop(place).close())

    def close(self):
        for worker in self._workers.values():
            worker.close()


class Windows:
    def __init__(self, app, spares, monkeypatch):
        self._spares, self._lent, self._drivers = spares, 0, []
        self.faults = []
        self.asked, self.answer = [], "discard"  # about unsaved work
        self._monkeypatch = monkeypatch
        if app.applicationName() != "Marginlab":
            launch.prepare(app)
        monkeypatch.setattr(session, "Worker", self._lend)
        monkeypatch.setattr(prompts, "about_unsaved", self._about_unsaved)
        # On a busy machine too, keys come in quick succession and a message is read before it goes.
        monkeypatch.setattr(workspace, "_MERGE_SECONDS", 3600)
        monkeypatch.setattr(toast, "_LINGER_MILLISECONDS", 3_600_000)

    def open(self, path=None, random=False):
        """Its samples have the seeds 1, 2, 3 and so on, unless they are to be `random`."""
        window = launch.open_window(self._lend(), path, None if random else itertools.count(1))
        window.resize(1280, 720)
        window.activateWindow()
        for queue in window.session.queues:
            queue.crashed.connect(self.faults.append)
        self._drivers.append(Driver(window))
        spin()
        self._drivers[-1].settle()
        return self._drivers[-1]

    def ask_for_real(self):
        """From now on the question about unsaved work is the window's own dialog."""
        self._monkeypatch.setattr(prompts, "about_unsaved", _ABOUT_UNSAVED)

    def pick(self, path):
        """What the next file dialogs answer."""
        for name in ("file_to_open", "file_to_save", "folder_to_open"):
            self.answer_with(name, lambda *arguments: path)

    def answer_with(self, prompt, answer):
        self._monkeypatch.setattr(prompts, prompt, answer)

    def close_all(self):
        for driver in self._drivers:
            driver.window.shut_down()
            driver.window.close()
            driver.window.deleteLater()
        self._drivers.clear()
        spin()
        gc.collect()
        gc.enable()  # the windows switched it off, and their threads have now ended
        assert not self.faults, self.faults[0]
        assert not [each for each in QApplication.topLevelWidgets() if isinstance(each, Window)]

    def _lend(self, **options):
        self._lent += 1
        return self._spares.number(self._lent - 1)

    def _about_unsaved(self, parent, name, others):
        self.asked.append(name)
        return self.answer
