"""LaTeX as SVG, for the formulas on screen."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from marginlab.gui.state.job_queue import JobQueue, Request
from marginlab.typeset import typeset
from marginlab.worker import Job


class Typesetter(QObject):
    """Keeps what has been set, and asks a worker for the rest."""

    learned = Signal()

    def __init__(self, queue: JobQueue) -> None:
        super().__init__(queue)
        self._queue, self._started = queue, False
        self._svg: dict[str, str | None] = {}

    def start(self) -> None:
        """Nothing is set before this: its worker's start would compete with the first fit's."""
        if not self._started:
            self._started = True
            self.learned.emit()

    def svg(self, latex: str) -> str | None:
        if self._started and latex not in self._svg:
            self._svg[latex] = None
            done, failed = partial(self._learn, latex), lambda _: self._svg.__delitem__(latex)
            self._queue.submit(Request(latex, "", Job(typeset, (latex,)), done, failed))
        return self._svg.get(latex)

    def _learn(self, latex: str, svg: str) -> None:
        self._svg[latex] = svg
        self.learned.emit()
