"""The canvas as a view: the points and the fit, with what the other views lay over them."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtGui import QResizeEvent

from marginlab.dataset import Dataset
from marginlab.document import SampleSpec, ViewState
from marginlab.frames import Frame, PictureRequest
from marginlab.gui.canvas import viewport
from marginlab.gui.canvas.composition import compose, for_export, picture_request_of
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.layers import LAYERS
from marginlab.gui.canvas.needs import Needs
from marginlab.gui.canvas.plane import Plane
from marginlab.gui.figure.export import Page, Placed
from marginlab.gui.figure.marks import Figure
from marginlab.gui.state.overlay import Overlay
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.state.session import Session
from marginlab.gui.views.base import View
from marginlab.populations.floor import Floor
from marginlab.studies.leave_one_out import LeftOut, leave_one_out
from marginlab.worker import Job

_BRIEF_MILLISECONDS = 20


class Canvas(View[LeftOut], Plane):
    """Its picture comes with each frame, so its only job is for the leave-one-out layer."""

    kind, title, slow = "canvas", "Canvas", True
    needs = Needs.NOTHING
    _built = False  # pyqtgraph resizes it while it is being built

    def __init__(self, session: Session) -> None:
        Plane.__init__(self, session)
        View.__init__(self, session, ViewState("", self.kind))
        self.queue, self.job_title = session.extras_queue, "Leaving out each point"
        self._population = self._population_now()
        self._cloud: Dataset | None = None  # it outlives the extras, or it would blink in a drag
        self._floor: Floor | None = None  # likewise
        self._spec: SampleSpec | None = None
        self._plotted = self._plotted_now()
        self._soon = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._soon.timeout.connect(self.redraw)
        store = session.store
        store.replaced.connect(self._take_layout)
        store.turned.connect(self._take_box)
        store.changed.connect(self._document_changed)
        store.overlaid.connect(self._redraw_unless_due)
        for signal in (self.runner.drawn, self.moved):
            signal.connect(self.redraw)
        self.runner.extras_ready.connect(self._take_cloud)
        self.start()
        for signal in (store.layout_changed, store.theme_changed, self.moved):
            signal.connect(self._look)
        self._built = True
        self._take_layout()

    def job(self, frame: Frame, state: ViewState) -> Job | None:
        layer = LAYERS["leave-one-out"]
        wanted = layer.is_on(self.store.layout) and not layer.needs.unmet(frame.analysis.document)
        return Job(leave_one_out, (frame.analysis, self.store.lattice)) if wanted else None

    def figures(
        self, context: Context, result: LeftOut | None, editing: Sequence[Overlay] = ()
    ) -> Sequence[Figure]:
        runner, store = self.runner, self.store
        context = self._completed(context, result)
        figure = compose(context, store.layout, [*store.overlays.values(), *editing])
        waiting = "Fitting… What is drawn is the fit from before." if runner.frame else "Fitting…"
        remarks = (runner.failure or (waiting if runner.late else ""), figure.footnote)
        picture = runner.frame.picture if runner.frame else None
        coarse = picture is not None and picture.lattice != self.picture_request.lattice
        footnote, draft = "\n".join(filter(None, remarks)), coarse or not runner.current
        return [replace(figure, footnote=footnote, draft=draft)]

    def press(self, context: Context, at: Pointer) -> Drag | None:
        claims = (overlay.claim(at) for overlay in reversed(self.store.overlays.values()))
        return next(filter(None, claims), None) or self.tool.press(self.store, at)

    def redraw(self) -> None:
        self._soon.stop()
        (figure,) = self.figures(self.context, self.result, [Overlay(list(self.editing_marks()))])
        frame = self.frame
        self.show_figure(figure, self.store.theme)
        if self.frame != frame:  # the classes' names on an axis have taken more room, or less
            self._look()

    @property
    def picture_request(self) -> PictureRequest:
        return picture_request_of(self, self.store.layout)

    def page(self) -> Page:
        """For export: without the selection or anything else that belongs to editing."""
        context = self._completed(self.context, self.result)
        figure = compose(context, self.store.layout, for_export(self.store.overlays.values()))
        figure = replace(figure, box=self.mapping.box, message="")
        placed = Placed(figure, self.rect(), legend_inside=True)
        return Page([placed], self.store.theme)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._built:
            size = self.size()
            self._look()
            if self.size() != size:  # a scroll area ignores a resize that comes during another
                QCoreApplication.postEvent(self, QEvent(QEvent.Type.LayoutRequest))

    def _completed(self, context: Context, result: LeftOut | None) -> Context:
        left_out = result if result and self.answered[0] is context.analysis else None
        return replace(context, cloud=self._cloud, floor=self._floor, left_out=left_out)

    def _edit_at(self, pointer: Pointer) -> Drag | None:
        return self.press(self.context, pointer)

    def _redraw_unless_due(self) -> None:
        if not self._soon.isActive():
            self.redraw()

    def _document_changed(self) -> None:
        old, new = self._population, self._population_now()
        if new != old:
            self._population, self._cloud, self._floor = new, None, None
            if new and (old is None or new.population != old.population):
                self.fit_view()
        was, self._plotted = self._plotted, self._plotted_now()
        if was[1] != self._plotted[1]:
            self.store.set_layout(cuts={})  # they were places in another table
        if was != self._plotted:
            self.fit_view()
        provenance = self.store.document.provenance
        before, self._spec = self._spec, provenance.spec if provenance else None
        if self.store.document.lesson and before and self._spec and before != self._spec:
            self.reveal()  # its box was fitted to the last sample, and not to the population
        # A fit that is due within a frame is worth waiting for: one paint then serves for both.
        prompt = 1000 * self.runner.round_trip < _BRIEF_MILLISECONDS
        if not self._soon.isActive():
            self._soon.start(_BRIEF_MILLISECONDS if prompt else 0)

    def _look(self) -> None:
        request = self.picture_request
        if self.isVisible():
            self.runner.look(request)
        self.store.look(request.lattice)

    def _take_layout(self) -> None:
        self._population, self._cloud, self._floor = self._population_now(), None, None
        self._spec, self._plotted = None, self._plotted_now()
        self._take_box()

    def _take_box(self) -> None:
        layout = viewport.settled(self.store.workspace.scene)
        assert layout.box is not None
        self.go_to(layout.box, layout.equal_scales)

    def _take_cloud(self) -> None:
        if self.runner.current and self.runner.extras:
            self._cloud, self._floor = self.runner.extras.cloud, self.runner.extras.floor
            self.redraw()

    def _plotted_now(self) -> tuple[tuple[int, ...], int]:
        """Which columns, of how many."""
        points = self.store.document.points
        return points.roles.plotted, len(points.columns)

    def _population_now(self) -> SampleSpec | None:
        provenance = self.store.document.provenance
        return replace(provenance.spec, size=0, seed=0, test_size=0) if provenance else None
