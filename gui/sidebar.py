"""The right-hand column: results, the point table, and one teaching view."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtWidgets import QTabBar, QTabWidget

from marginlab.gui.canvas.canvas import Canvas
from marginlab.gui.canvas.composition import NO_OVERLAY
from marginlab.gui.panels.points import PointsPanel
from marginlab.gui.panels.results import ResultsPanel
from marginlab.gui.state.session import Session
from marginlab.gui.views import VIEWS
from marginlab.gui.views.base import View
from marginlab.gui.widgets.basic import icon_button, scrolling

_FIXED_TABS = 2


class Sidebar(QTabWidget):
    """The store's view says which teaching view is on show, and this follows it."""

    tiles_changed = Signal(object)
    arranged = Signal()  # a tab has been opened, closed or chosen

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__()
        self._session, self._store, self._canvas = session, session.store, canvas
        self.results, self.points = ResultsPanel(session), PointsPanel(session)
        self.views: dict[str, View] = {}  # made when first needed, and kept
        self.teaching: View | None = None
        self._following = False
        self.addTab(scrolling(self.results), "Results")
        self.addTab(self.points, "Points")
        self.setAccessibleName("Results, points and teaching views")
        self.tabBar().setAccessibleName("Tabs")
        self.currentChanged.connect(self._tab_chosen)
        canvas.overlay = lambda: self.teaching.overlay() if self.teaching else NO_OVERLAY
        canvas.claim = lambda pointer: self.teaching.claim(pointer) if self.teaching else None
        runner, store = session.runner, self._store
        self._relay(runner.fitted, lambda view: view.refit())
        self._relay(runner.extras_ready, lambda view: view.redraw())
        self._relay(runner.rested, lambda view: view.rest())
        self._relay(store.history_changed, lambda view: view.rest())
        self._relay(store.theme_changed, lambda view: view.redraw())
        self._relay(store.selection_changed, lambda view: view.reselect())
        self._relay(canvas.looked, lambda view: view.look())
        store.replaced.connect(self._close_all)
        store.layout_changed.connect(self._follow_store)

    @property
    def wants_room(self) -> bool:
        return self.currentIndex() > 0

    def open_view(self, name: str | None) -> None:
        self._store.set_layout(replace(self._store.layout, opened=name))

    def toggle_points(self) -> None:
        if self.currentWidget() is self.points:
            self.setCurrentIndex(0)
        else:
            self.setCurrentWidget(self.points)
            self.points.table.setFocus()

    def close_view(self, name: str) -> None:
        if self._store.layout.opened == name:
            self.open_view(None)
        self._remove_tab(self.views[name])

    def _relay(self, signal: SignalInstance, react: Callable[[View], None]) -> None:
        signal.connect(lambda: react(self.teaching) if self.teaching else None)

    def _close_all(self) -> None:
        self._put_on_show(None)
        for view in self.views.values():
            self._remove_tab(view)

    def _remove_tab(self, view: View) -> None:
        if (index := self.indexOf(view)) >= 0:
            self._following = True
            if index == self.currentIndex():
                self.setCurrentIndex(0)
            self.removeTab(index)
            self._following = False
            self.arranged.emit()

    def _tab_chosen(self) -> None:
        if not self._following:
            chosen = self.currentWidget()
            self.open_view(chosen.name if isinstance(chosen, View) else None)
            self.arranged.emit()

    def _follow_store(self) -> None:
        name = self._store.layout.opened
        if name == (self.teaching.name if self.teaching else None):
            return
        self._following = True
        view = self._tab_for(name) if name and name in VIEWS else None
        if view or self.currentWidget() is self.teaching:
            self.setCurrentIndex(self.indexOf(view) if view else 0)
        self._following = False
        self.arranged.emit()
        self._put_on_show(view)

    def _put_on_show(self, view: View | None) -> None:
        if self.teaching:
            self.teaching.activate(False)
        self.teaching = view
        if view:
            view.activate(True)
        self._echo()

    def _echo(self) -> None:
        """The view on show has a say on the canvas and in the strip under it."""
        self._canvas.redraw()
        self.tiles_changed.emit(self.teaching.tiles() if self.teaching else [])

    def _tab_for(self, name: str) -> View:
        if name not in self.views:
            self.views[name] = VIEWS[name](
                self._session, lambda: self._canvas.picture_request.lattice
            )
            self.views[name].overlay_changed.connect(self._echo)
        view = self.views[name]
        if self.indexOf(view) < 0:
            if self.count() > _FIXED_TABS:  # more would push Results out of sight
                self.removeTab(_FIXED_TABS)
            index = self.addTab(view, view.title)
            close = icon_button("close", f"Close {view.title}", partial(self.close_view, name))
            close.setFixedSize(18, 18)
            self.tabBar().setTabButton(index, QTabBar.ButtonPosition.RightSide, close)
        return view
