"""Tiles the teaching views that the store's layout lists."""

from functools import partial
from typing import Any

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSplitter

from marginlab.document import ViewState
from marginlab.gui.figure.export import Page, Placed
from marginlab.gui.state.session import Session
from marginlab.gui.views.balls import BallsView
from marginlab.gui.views.chart import ChartView
from marginlab.gui.views.compare import CompareView
from marginlab.gui.views.contraction import ContractionView
from marginlab.gui.views.cross_terms import CrossTermsView
from marginlab.gui.views.dual import DualView
from marginlab.gui.views.dual_play import PlayDualView
from marginlab.gui.views.evaluation import EvaluationView
from marginlab.gui.views.ghost import GhostView
from marginlab.gui.views.kernelising import KerneliseView
from marginlab.gui.views.largest_gap import LargestGapView
from marginlab.gui.views.lift import LiftView
from marginlab.gui.views.losses import LossesView
from marginlab.gui.views.manual_fit import ManualFitView
from marginlab.gui.views.partial_sums import SumView
from marginlab.gui.views.projection import ProjectionView
from marginlab.gui.views.rademacher import RademacherView
from marginlab.gui.views.repeat import RepeatView
from marginlab.gui.views.replace_one import ReplaceOneView
from marginlab.gui.views.sweep import SweepView
from marginlab.gui.views.tuning import TuningView
from marginlab.gui.views.weight_space import WeightSpaceView
from marginlab.gui.widgets.basic import column, holder, icon_button, label, row, scrolling

# By the title of their submenu. The first group stands in the Teach menu itself.
VIEW_GROUPS: dict[str, tuple[type[ChartView[Any]], ...]] = {
    "": (
        CompareView,
        LossesView,
        SweepView,
        RademacherView,
        DualView,
        ManualFitView,
        RepeatView,
        TuningView,
        EvaluationView,
    ),
    "Steps of the Proofs": (
        LargestGapView,
        GhostView,
        ContractionView,
        CrossTermsView,
        BallsView,
        ReplaceOneView,
    ),
    "Geometry": (WeightSpaceView, ProjectionView, LiftView),
    "Duals and Kernels": (SumView, KerneliseView, PlayDualView),
}
VIEWS = {view.kind: view for group in VIEW_GROUPS.values() for view in group}
MOST_VIEWS = 3
_COLUMN_WIDTH = 380  # with this much for each, views stand side by side
_FLAT_WIDTH = 500  # with this much, the charts of a stacked view do


class ViewHost(QSplitter):
    """A view lives only while it is open. One of an unknown kind is kept in the layout, unseen."""

    arranged = Signal()  # a view has been opened or closed

    def __init__(self, session: Session) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._session, self._store = session, session.store
        self.views: list[ChartView[Any]] = []
        self._tiles: dict[ChartView[Any], tuple[QFrame, QFrame]] = {}  # each with its heading
        self._store.replaced.connect(lambda: self._show([]))
        self._store.layout_changed.connect(self._follow_store)
        self._store.theme_changed.connect(self._follow_theme)
        session.view_wanted.connect(self.open)

    def view_of(self, kind: str) -> ChartView[Any] | None:
        return next((view for view in self.views if view.kind == kind), None)

    def open(self, kind: str, *, beside: bool = False) -> None:
        """In place of the last view, or beside it."""
        if not self.view_of(kind):
            kept = [view.state for view in (self.views if beside else self.views[:-1])]
            name = kind
            while any(state.id == name for state in kept):
                name += "+"
            self._store.set_layout(views=(*kept, ViewState(name, kind)))

    def close_view(self, view: ChartView[Any]) -> None:
        views = self._store.layout.views
        self._store.set_layout(views=tuple(each for each in views if each.id != view.state.id))

    def list_additions(self, menu: QMenu) -> None:
        """Fills a menu with the views, each of which it opens beside the others."""
        for group in VIEW_GROUPS.values():
            for view in group:
                action = menu.addAction(view.title, partial(self.open, view.kind, beside=True))
                action.setEnabled(len(self.views) < MOST_VIEWS and not self.view_of(view.kind))
            menu.addSeparator()
        if len(self.views) == MOST_VIEWS:
            menu.addAction(f"There is room for {MOST_VIEWS}: close one first").setEnabled(False)

    def page(self) -> Page:
        """For export: a column of charts for each view."""
        placed: list[Placed] = []
        for view in self.views:
            left, top = placed[-1].rect.right() + 1 if placed else 0, 0
            for chart in (each for each in view.charts if not each.isHidden()):
                rect = QRect(left, top, max(view.width() - 16, 560), max(chart.height(), 260))
                placed.append(Placed(chart.plain, rect))
                top += rect.height()
        return Page(placed, self._store.theme)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._tile()

    def _follow_theme(self) -> None:
        theme = self._store.theme
        sheet = f"QWidget {{ font-size: {theme.font(10.5).pixelSize()}px; }}" * theme.presenting
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)
        self._tile()

    def _follow_store(self) -> None:
        self._show([each for each in self._store.layout.views if each.kind in VIEWS][:MOST_VIEWS])

    def _show(self, states: list[ViewState]) -> None:
        old = {(view.state.id, view.kind): view for view in self.views}
        wanted = {(state.id, state.kind): state for state in states}
        if list(old) == list(wanted):
            return
        self.views = [old.pop(key) if key in old else self._make(wanted[key]) for key in wanted]
        for view in old.values():
            view.stop()
            tile, _ = self._tiles.pop(view)
            tile.hide()
            tile.deleteLater()
        for place, view in enumerate(self.views):
            self.insertWidget(place, self._tiles[view][0])
        self.arranged.emit()  # first, so that the views start on the canvas at its new size
        self._tile()
        self.setSizes([max(self.width(), self.height())] * self.count())
        for view in self.views:
            view.start()

    def _make(self, state: ViewState) -> ChartView[Any]:
        view = VIEWS[state.kind](self._session, state)
        close = icon_button("close", f"Close {view.title}", partial(self.close_view, view))
        heading = holder(row(label(view.title, "heading"), None, close))
        heading.setContentsMargins(8, 0, 4, 0)
        area = scrolling(view)  # sideways too, where large text meets a narrow sidebar
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._tiles[view] = holder(column(heading, area, spacing=0)), heading
        return view

    def _tile(self) -> None:
        stacked = (
            self.width() < _COLUMN_WIDTH * len(self.views) * self._store.theme.scale
            and len(self.views) > 1
        )
        self.setOrientation(Qt.Orientation.Vertical if stacked else Qt.Orientation.Horizontal)
        presenting = self._store.theme.presenting
        for view in self.views:
            view.crowded = len(self.views) > 1
            view.lie_flat(stacked and self.width() >= _FLAT_WIDTH)
            self._tiles[view][1].setVisible(
                view.crowded and not presenting
            )  # else its tab names it
