"""What two optional layers need: the population's cloud, and the leave-one-out fits."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from marginlab.analysis import Analysis
from marginlab.dataset import Dataset
from marginlab.gui.canvas.layers import LAYERS
from marginlab.gui.state.job_queue import JobQueue, Request
from marginlab.gui.state.runner import Runner
from marginlab.gui.state.store import Store
from marginlab.picture import Lattice
from marginlab.studies.leave_one_out import LeftOut, leave_one_out
from marginlab.worker import Job

_LAYER = "leave-one-out"


class Supplements(QObject):
    changed = Signal()

    def __init__(self, store: Store, runner: Runner, queue: JobQueue) -> None:
        super().__init__(store)
        self._store, self._runner, self._queue = store, runner, queue
        self.cloud: Dataset | None = None
        self.left_out: LeftOut | None = None
        self._population: object = None
        self._lattice: Lattice | None = None
        self._asked: tuple[Analysis | None, Lattice | None] = None, None
        store.changed.connect(self._check_cloud)
        store.layout_changed.connect(self._ask)
        runner.extras_ready.connect(self._take_cloud)
        runner.fitted.connect(self._drop_left_out)

    def look(self, lattice: Lattice) -> None:
        self._lattice = lattice
        self._ask()

    def _check_cloud(self) -> None:
        """The cloud outlives the extras that brought it, or it would blink during a drag."""
        provenance = self._store.document.provenance
        population = provenance and replace(provenance.spec, size=0, seed=0, test_size=0)
        if population != self._population:
            self._population, self.cloud = population, None

    def _take_cloud(self) -> None:
        if self._runner.current and self._runner.extras:
            self.cloud = self._runner.extras.cloud
            self.changed.emit()
        self._ask()

    def _drop_left_out(self) -> None:
        self._queue.drop(_LAYER)
        self.left_out, self._asked = None, (None, None)

    def _ask(self) -> None:
        analysis = self._runner.analysis
        if not LAYERS[_LAYER].is_on(self._store.layout):
            self._drop_left_out()
        elif analysis and self._runner.extras and self._asked != (analysis, self._lattice):
            self._asked = analysis, self._lattice
            job = Job(leave_one_out, self._asked, may_refuse=True)
            self._queue.submit(Request(_LAYER, "Leaving out each point", job, self._take_left_out))

    def _take_left_out(self, result: LeftOut) -> None:
        self.left_out = result
        self.changed.emit()
