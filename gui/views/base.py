"""What all teaching views have in common."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from PySide6.QtCore import QRect, Signal
from PySide6.QtWidgets import QWidget

from marginlab.gui.canvas.composition import NO_OVERLAY, Overlay
from marginlab.gui.canvas.tools import Drag, Pointer
from marginlab.gui.figure.export import Page, Placed
from marginlab.gui.figure.marks import Figure
from marginlab.gui.panels.headline import Tile
from marginlab.gui.state.job_queue import Request
from marginlab.gui.state.session import Session
from marginlab.gui.views.chart import Chart
from marginlab.gui.widgets.basic import Part, column, label
from marginlab.picture import Lattice
from marginlab.worker import Job

_STUDY = "study"


class View(QWidget):
    """It does no work unless it is the view on show."""

    name: ClassVar[str]  # stored in scenes
    title: ClassVar[str]
    help: ClassVar[str]
    overlay_changed = Signal()

    def __init__(self, session: Session, lattice: Callable[[], Lattice]) -> None:
        super().__init__()
        self.session, self.store, self.runner = session, session.store, session.runner
        self.lattice = lattice  # the canvas's
        self.active = False
        self.failure = ""  # why there is nothing to show
        self.charts: list[Chart] = []
        self.note = label(wrap=True)
        self.setAccessibleName(self.title)
        self.build()

    def build(self) -> None:
        """Makes the widgets, and ends by calling `arrange`."""
        raise NotImplementedError

    def figures(self) -> Sequence[Figure]:
        """For the first so many charts; the others are hidden. It also sets the view's words."""
        raise NotImplementedError

    def study(self) -> None:
        """Called whenever there is a new fit."""

    def rest(self) -> None:
        """Called when the document has stopped changing."""

    def look(self) -> None:
        """Called when the canvas has been panned, zoomed or resized."""

    def reselect(self) -> None:
        self.redraw()

    def forget(self) -> None:
        """Drops every result, because another scene has been opened or the view is hidden."""

    def overlay(self) -> Overlay:
        return NO_OVERLAY

    def tiles(self) -> list[Tile]:
        """Its own leading numbers, in place of the fit's."""
        return []

    def claim(self, pointer: Pointer) -> Drag | None:
        """The first say on a press on the canvas."""
        return None

    def chart(self, name: str) -> Chart:
        self.charts.append(Chart(self.store, name))
        return self.charts[-1]

    def arrange(self, *parts: Part) -> None:
        layout = column(*parts, margin=8)
        for chart in self.charts:
            layout.setStretchFactor(chart, 1)
        self.setLayout(layout)

    def activate(self, active: bool) -> None:
        self.active = active
        self.reset()
        if active:
            self.refit()
            self.rest()

    def reset(self) -> None:
        self.abandon()
        self.failure = ""
        self.forget()

    def refit(self) -> None:
        self.study()
        self.redraw()

    def redraw(self) -> None:
        waiting = self.failure or self.runner.failure or "Working…"
        figures = self.figures() or [Figure(message=waiting)]
        for place, chart in enumerate(self.charts):
            chart.setVisible(place < len(figures))
            if place < len(figures):
                chart.present(figures[place])
        self.note.setVisible(bool(self.note.text()))
        self.overlay_changed.emit()

    def ask(
        self,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        done: Callable[[Any], None],
        *,
        patience: float = 0.5,
    ) -> None:
        def received(result: Any) -> None:
            self.failure = ""
            done(result)
            self.redraw()

        job = Job(function, arguments, may_refuse=True)
        self.session.study_queue.submit(
            Request(_STUDY, self.title, job, received, self.fail, patience)
        )

    def abandon(self) -> None:
        self.session.study_queue.drop(_STUDY)

    def fail(self, reason: str) -> None:
        self.forget()
        self.failure = reason
        self.redraw()

    def page(self) -> Page:
        placed, top = [], 0
        for chart in self.charts:
            if not chart.isHidden():
                height = max(chart.height(), 260)
                placed.append(Placed(chart.plain, QRect(0, top, max(chart.width(), 560), height)))
                top += height
        return Page(placed, self.store.theme)
