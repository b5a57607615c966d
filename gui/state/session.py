"""The parts that every panel, view and command works with."""

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QObject, Signal

from marginlab.gui.state.job_queue import JobQueue
from marginlab.gui.state.preferences import Preferences
from marginlab.gui.state.runner import Runner
from marginlab.gui.state.store import Store
from marginlab.gui.state.typesetter import Typesetter
from marginlab.worker import Worker


class Session(QObject):
    """Each queue has its own process, started when first needed, so none waits for another."""

    notice = Signal(str)  # something to tell the user, that needs no answer
    done = Signal(str)  # something that went as asked
    view_wanted = Signal(str)  # the kind of a teaching view that a panel offers to open
    table_offered = Signal(str, object)  # by a view, to be exported: its name, and (header, rows)
    figure_offered = Signal(str, object)  # likewise: its name, and a Page

    def __init__(self, fitter: Worker, parent: QObject) -> None:
        super().__init__(parent)
        # Python collects garbage on whichever thread allocates, but a Qt object may be freed only
        # on its own. So before any thread starts, collecting is handed to a timer on this one.
        self._collector = GarbageCollector(interval=0.25)
        self.store, self.preferences = Store(self), Preferences()
        self.fit_queue = JobQueue(fitter, self)
        self.extras_queue = JobQueue(Worker(low_priority=True), self)  # what follows a fit
        self.view_queue = JobQueue(Worker(low_priority=True), self)  # views that follow a drag
        self.study_queue = JobQueue(Worker(low_priority=True), self)  # views that take seconds
        self.io_queue = JobQueue(Worker(), self)  # reading files, and typesetting
        in_background = self.study_queue, self.view_queue, self.extras_queue
        self.queues = (self.fit_queue, self.io_queue, *in_background)
        self.runner = Runner(self.store, self.fit_queue, self.extras_queue)
        self.typesetter = Typesetter(self.io_queue)
        for queue in self.queues:
            queue.restarted.connect(self.notice)
        self.runner.fitted.connect(self._start_typesetting)

    @property
    def idle(self) -> bool:
        return self.runner.at_rest and all(queue.idle for queue in self.queues)

    def cancel(self) -> bool:
        """Stops the work that the status bar shows. False if there is none."""
        busy = [queue for queue in self.queues if queue.running and queue.running.is_long]
        for queue in busy:
            queue.cancel()
        return bool(busy)

    def close(self) -> None:
        for queue in self.queues:
            queue.close()
        self._collector.timer.stop()

    def _start_typesetting(self) -> None:
        if self.runner.frame or self.runner.late or self.runner.failure:
            self.typesetter.start()
