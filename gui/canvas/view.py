"""The canvas as a picture: it follows the store and the runner, and says which picture it needs."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent

from marginlab.box import Box
from marginlab.frames import PictureRequest
from marginlab.gui.canvas import viewport
from marginlab.gui.canvas.composition import Overlay, compose, picture_request_of
from marginlab.gui.canvas.context import Context, halo
from marginlab.gui.canvas.supplements import Supplements
from marginlab.gui.figure.export import Page, Placed
from marginlab.gui.figure.marks import Figure, Mark
from marginlab.gui.figure.plot import Plot
from marginlab.gui.state.runner import Runner
from marginlab.gui.state.store import Store

_BRIEF_MILLISECONDS = 20


class CanvasView(Plot):
    looked = Signal()  # the part of the plane on show has changed

    def __init__(self, store: Store, runner: Runner, supplements: Supplements) -> None:
        self._built = False
        super().__init__(store.theme, legend_inside=True)
        self.store, self.runner, self._supplements = store, runner, supplements
        self.overlay: Callable[[], Overlay] = Overlay  # from the teaching view on show
        self._population, self._heading = self._population_now(), ""
        self._soon = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._soon.timeout.connect(self.redraw)
        store.replaced.connect(self._take_view)
        store.changed.connect(self._document_changed)
        for signal in (store.layout_changed, store.theme_changed):
            signal.connect(self._appearance_changed)
        for signal in (
            runner.drawn,
            runner.extras_ready,
            store.selection_changed,
            supplements.changed,
        ):
            signal.connect(self.redraw)
        self._built = True
        self._take_view()

    @property
    def picture_request(self) -> PictureRequest:
        return picture_request_of(self, self.store.layout)

    def go_to(self, box: Box, equal_scales: bool | None = None) -> None:
        equal = self.store.layout.equal_scales if equal_scales is None else equal_scales
        self.store.note_box(box, equal)
        self.look_at(box, equal)
        self._appearance_changed()

    def fit_view(self) -> None:
        self.go_to(*viewport.fitted(self.store.document))

    def zoom(self, factor: float) -> None:
        mapping = self.mapping
        self.go_to(viewport.zoomed(mapping.box, mapping.to_data(mapping.frame.center()), factor))

    def reveal(self, share: float = 1.0) -> None:
        """Fits the view if less than this share of the points is in it."""
        x, y = self.store.document.points.values.T
        left, right, bottom, top = self.mapping.box
        if len(x) and np.mean((x >= left) & (x <= right) & (y >= bottom) & (y <= top)) < share:
            self.fit_view()

    def set_heading(self, heading: str) -> None:
        if heading != self._heading:
            self._heading = heading
            self._appearance_changed()

    def page(self) -> Page:
        """For export: without the selection or anything else that belongs to editing."""
        return Page([Placed(self._figure(self.mapping.box), self.rect(), True)], self.store.theme)

    def redraw(self) -> None:
        self._soon.stop()
        store = self.store
        extra = [
            *self._editing_marks(),
            halo(store.document.points.values, store.selection, store.theme),
        ]
        self.show_figure(self._figure(None, extra), store.theme)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._built:
            self._look()

    def _editing_marks(self) -> Iterable[Mark]:
        return ()

    def _figure(self, box: Box | None, extra: Iterable[Mark] = ()) -> Figure:
        store, runner, supplements = self.store, self.runner, self._supplements
        context = Context(
            store.document,
            store.theme,
            self.mapping.box,
            runner.frame,
            runner.extras,
            supplements.cloud,
            supplements.left_out,
        )
        overlay = self.overlay()
        figure = compose(context, store.layout, replace(overlay, marks=[*overlay.marks, *extra]))
        waiting = "Fitting… What is drawn is the fit from before." if runner.frame else "Fitting…"
        remarks = (runner.failure or (waiting if runner.late else ""), figure.footnote)
        picture = runner.frame.picture if runner.frame else None
        draft = not runner.current or (
            picture is not None and picture.lattice != self.picture_request.lattice
        )
        footnote = "\n".join(filter(None, remarks))
        return replace(figure, box=box, title=self._heading, footnote=footnote, draft=draft)

    def _document_changed(self) -> None:
        if (population := self._population_now()) != self._population:
            self._population = population
            if population:
                self.fit_view()
        # A fit that is due within a frame is worth waiting for: one paint then serves for both.
        prompt = 1000 * self.runner.round_trip < _BRIEF_MILLISECONDS
        if not self._soon.isActive():
            self._soon.start(_BRIEF_MILLISECONDS if prompt else 0)

    def _appearance_changed(self) -> None:
        self.redraw()
        self._look()

    def _look(self) -> None:
        if self.isVisible():
            picture_request = self.picture_request
            self.runner.look(picture_request)
            self._supplements.look(picture_request.lattice)
            self.looked.emit()

    def _take_view(self) -> None:
        self._population = self._population_now()
        layout = viewport.settled(self.store.workspace.scene)
        assert layout.box is not None
        self.go_to(layout.box, layout.equal_scales)

    def _population_now(self) -> str | None:
        provenance = self.store.document.provenance
        return provenance.spec.population if provenance else None
