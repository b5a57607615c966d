"""The right-hand column: a tab each for the results, the point table and the teaching views."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabBar

from marginlab.document import ViewState
from marginlab.gui.panels.points import PointsPanel
from marginlab.gui.panels.results import ResultsPanel
from marginlab.gui.state.session import Session
from marginlab.gui.views.host import ViewHost
from marginlab.gui.widgets.basic import Tabs, icon_button, link, scrolling

_VIEWS_TAB = 2


class Sidebar(Tabs):
    """Views close when another tab is chosen, but their tab stays and opens them again."""

    arranged = Signal()  # a tab or a view has been opened, closed or chosen

    def __init__(self, session: Session) -> None:
        super().__init__("Results, points and teaching views")
        self._store = session.store
        self.results, self.points = ResultsPanel(session), PointsPanel(session)
        self.host = ViewHost(session)
        self._set_aside: tuple[ViewState, ...] = ()
        self.addTab(scrolling(self.results), "Results")
        self.addTab(self.points, "Points")
        self.addTab(self.host, "")
        self.close_views = icon_button("close", "Close this tab", self._close_tab)
        self.close_views.setParent(self.tabBar())  # not every PySide hands it to the tab bar
        self.close_views.setFixedSize(18, 18)
        self.tabBar().setTabButton(_VIEWS_TAB, QTabBar.ButtonPosition.RightSide, self.close_views)
        self.setTabVisible(_VIEWS_TAB, False)
        self.add_view = link(" + View ", "Open another view as well", self.host.list_additions)
        self.add_view.setAccessibleName("Add a view")
        self.add_view.setStyleSheet("QToolButton { margin-bottom: 5px; }")  # level with the tabs
        self.setCornerWidget(self.add_view)
        self.add_view.hide()
        self.currentChanged.connect(self._tab_chosen)
        self.host.arranged.connect(self._follow_host)
        self._store.replaced.connect(lambda: self.setTabVisible(_VIEWS_TAB, False))
        for signal in (self._store.stepped, self._store.theme_changed):
            signal.connect(self._follow_step)
        self._follow_step()

    @property
    def room(self) -> int:
        """How wide it wants to be: 0 for the results, 1 for the table or a view, 2 for more."""
        return 2 if len(self.host.views) > 1 else min(self.currentIndex(), 1)

    def toggle_points(self) -> None:
        if self.currentWidget() is self.points:
            self.setCurrentIndex(0)
        elif not self._store.concealed:
            self.setCurrentWidget(self.points)
            self.points.table.setFocus()

    def _follow_step(self) -> None:
        store = self._store
        if store.concealed and self.currentWidget() is self.points:
            self.setCurrentIndex(0)
        self.setTabEnabled(self.indexOf(self.points), not store.concealed)
        self.tabBar().setVisible(not store.theme.presenting)
        self.add_view.setVisible(bool(self.host.views) and not store.theme.presenting)

    def _close_tab(self) -> None:
        self._store.set_layout(views=())
        self.setTabVisible(_VIEWS_TAB, False)

    def _tab_chosen(self, index: int) -> None:
        if index == _VIEWS_TAB and not self.host.views:
            self._store.set_layout(views=self._set_aside)
        elif index != _VIEWS_TAB and self.host.views:
            self._set_aside = self._store.layout.views
            self._store.set_layout(views=())
        self.arranged.emit()

    def _follow_host(self) -> None:
        if views := self.host.views:
            self.setTabText(_VIEWS_TAB, f"{len(views)} Views" if views[1:] else views[0].title)
            self.setTabVisible(_VIEWS_TAB, True)
            self.setCurrentIndex(_VIEWS_TAB)
        elif self.currentIndex() == _VIEWS_TAB:
            self.setCurrentIndex(0)
            self.setTabVisible(_VIEWS_TAB, False)
        self._follow_step()
        self.arranged.emit()
