"""The main window: it puts the parts together, and decides which of them are in sight."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QResizeEvent,
    QShortcut,
    QShowEvent,
)
from PySide6.QtWidgets import QMainWindow, QSplitter, QToolBar

from marginlab.gui.commands import editing, filing, teaching, toolbar, viewing
from marginlab.gui.commands.opening import Opening
from marginlab.gui.commands.registry import Commands
from marginlab.gui.commands.saving import Saving
from marginlab.gui.dialogs.crash import CrashDialog
from marginlab.gui.dialogs.shortcuts import ShortcutsOverlay
from marginlab.gui.formats import one_line
from marginlab.gui.panels.assumptions import AssumptionsPanel
from marginlab.gui.panels.explanation import Explanation
from marginlab.gui.panels.headline import Headline
from marginlab.gui.panels.model import ModelPanel
from marginlab.gui.panels.note import NoteBanner
from marginlab.gui.panels.population import PopulationPanel
from marginlab.gui.panels.presenter_slider import PresenterSlider
from marginlab.gui.panels.status import StatusBar
from marginlab.gui.sidebar import Sidebar
from marginlab.gui.state.appearance import Appearance
from marginlab.gui.state.course import Course
from marginlab.gui.state.preferences import home
from marginlab.gui.state.recovery import Recovery
from marginlab.gui.state.session import Session
from marginlab.gui.state.store import NOTHING
from marginlab.gui.views.canvas import Canvas
from marginlab.gui.widgets.basic import Section, column, holder, scrolling
from marginlab.gui.widgets.toast import Toasts
from marginlab.worker import Worker

_FIRST_SIZE, _TITLE_BAR = QSize(1280, 720), 60
_SMALLEST = QSize(1024, 560)
_SIDEBAR_WIDTHS = 330, 440, 560  # for each `Sidebar.room`
_SIDEBAR_SHARES = 0.36, 0.36, 0.44  # of the window, at most


class Window(QMainWindow):
    def __init__(self, fitter: Worker) -> None:
        super().__init__()
        self.session = session = Session(fitter, self)
        self.store, self.preferences = session.store, session.preferences
        self.appearance = Appearance(self.store, self.preferences)
        self.course = Course(session)
        self.recovery = Recovery(self.store, home() / "recovery", self)
        self._make_parts()
        self.saving = Saving(self, session)
        self.opening = Opening(
            session, self.saving, self.course, self.recovery, self.canvas, self.toasts
        )
        self._make_menus()
        self.shortcuts = ShortcutsOverlay(self, self.commands.by_menu)
        self._crash: CrashDialog | None = None
        self._closed = False
        self._state_before_presenting = self.windowState()
        self.setAcceptDrops(True)
        self.setMinimumSize(_SMALLEST.boundedTo(self.screen().availableSize()))
        self._connect()
        self._restore_layout()
        self.canvas.setFocus()

    def toggle_shortcuts(self) -> None:
        self.shortcuts.setVisible(self.shortcuts.isHidden())
        self.shortcuts.raise_()

    def report_fault(self, traceback: str) -> None:
        if not self._closed:
            self.store.finish_gesture()
            self._crash = self._crash or CrashDialog(self)
            self._crash.report(traceback)

    def shut_down(self, *, keep_work: bool = False) -> None:
        """With `keep_work`, what is unsaved will be offered at the next start."""
        if not self._closed:
            self._closed = True
            self.session.close()
            self.recovery.close(keep=keep_work)
            self.opening.release_recovery()

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self.canvas.space)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.shortcuts.setGeometry(self.rect())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opening.take(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the cells at the source
        event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed or self.saving.may_close(*self.store.unsaved_workspaces):
            self._remember_layout()
            self.shut_down()
        else:
            event.ignore()

    def _make_parts(self) -> None:
        session = self.session
        self.canvas = Canvas(session)
        self.toasts = Toasts(self.canvas)
        self.model, self.population = ModelPanel(session), PopulationPanel(session)
        self.assumptions = AssumptionsPanel(session)
        self.sections = (
            Section("Model", self.model),
            Section("Population", self.population),
            Section("Bound settings", self.assumptions, unfolded=False),
        )
        self.controls = scrolling(holder(column(*self.sections, None, margin=10, spacing=8)))
        self.controls.setMinimumWidth(22 * self.fontMetrics().horizontalAdvance("M") + 50)
        self.note = NoteBanner(self.store, self.course)
        self.headline, self.presenter_slider = Headline(session), PresenterSlider(session)
        self.explanation = Explanation(session)
        self.sidebar = Sidebar(session)
        self.sidebar.setMinimumWidth(_SIDEBAR_WIDTHS[0])
        below = self.explanation, self.headline, self.presenter_slider
        middle = column(self.note, self.canvas, *below, spacing=0, grow=self.canvas)
        self.splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        for part in (self.controls, holder(middle), self.sidebar):
            self.splitter.addWidget(part)
        self.splitter.setStretchFactor(1, 1)
        self.setCentralWidget(self.splitter)
        self.toolbar, self.status = QToolBar("Toolbar"), StatusBar(session)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self._sidebar_widths = list(_SIDEBAR_WIDTHS)
        self._room = 0

    def _make_menus(self) -> None:
        self.commands = Commands(self)
        menu, session, store = self.commands.menu, self.session, self.store
        canvas, host = self.canvas, self.sidebar.host
        filing.file_menu(menu("&File"), self.opening, self.saving, canvas, host)
        editing.edit_menu(menu("&Edit"), store, self.opening, self.saving, canvas, host)
        editing.points_menu(menu("&Points"), session, canvas, self.population)
        viewing.view_menu(menu("&View"), session, canvas, self.sidebar, self.appearance)
        teaching.teach_menu(menu("&Teach"), store, host)
        teaching.lessons_menu(menu("&Lessons"), self.course, self.preferences)
        viewing.help_menu(menu("&Help"), self.toggle_shortcuts)
        toolbar.fill(self.toolbar, self.commands, self.store)
        self.commands.rules.append(self._hint)

    def _connect(self) -> None:
        store, results = self.store, self.sidebar.results
        for signal in (
            store.history_changed,
            store.layout_changed,
            store.selection_changed,
            self.course.moved,
        ):
            signal.connect(self.commands.refresh)
        store.history_changed.connect(self._retitle)
        self.appearance.presenting_changed.connect(self._present)
        store.theme_changed.connect(lambda: self.commands.paint_icons(store.theme))
        self.sidebar.arranged.connect(self._arrange)
        self.canvas.hovered.connect(self.status.spot.setText)
        self.course.moved.connect(self._announce_lesson)
        results.explain.connect(self.explanation.toggle)
        self.explanation.topic_changed.connect(results.bars.select)
        self.explanation.topic_changed.connect(self._make_room)
        store.replaced.connect(lambda: self.explanation.show_topic(None))
        self.session.notice.connect(self.toasts.say)
        self.recovery.failed.connect(self.session.notice)
        for queue in self.session.queues:
            queue.crashed.connect(self.report_fault)
        QShortcut(Qt.Key.Key_Escape, self).activated.connect(self._escape)
        self.commands.paint_icons(store.theme)
        for refresh in (self._retitle, self._arrange, self.commands.refresh):
            refresh()

    def _escape(self) -> None:
        """Backs out of the innermost thing."""
        if not self.shortcuts.isHidden():
            self.shortcuts.hide()
        elif self.canvas.escape() or self.session.cancel():
            return
        elif self.appearance.presenting:
            self.appearance.toggle_presenting()
        elif self.explanation.topic:
            self.explanation.show_topic(None)
        else:
            self.store.select(NOTHING)

    def _present(self) -> None:
        self._arrange()
        if self.appearance.presenting:
            self._state_before_presenting = self.windowState()
            self.setWindowState(self.windowState() | Qt.WindowState.WindowFullScreen)
        else:
            self.setWindowState(self._state_before_presenting)
        self.canvas.setFocus()
        self.commands.refresh()

    def _hint(self) -> None:
        tool = self.canvas.tool
        other = (
            " The right button adds the other class." if tool.adds and self.store.classifies else ""
        )
        self.status.hint.setText(f"{tool.help}.{other}")

    def _retitle(self) -> None:
        workspace = self.store.workspace
        name = one_line(workspace.origin.name).replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – Marginlab")
        self.setWindowModified(workspace.unsaved)

    def _announce_lesson(self) -> None:
        shown = self.appearance.presenting and self.course.active
        self.canvas.set_heading(self.note.title.text() if shown else "")

    def _arrange(self) -> None:
        presenting = self.appearance.presenting
        for part in (self.menuBar(), self.toolbar, self.status, self.controls, self.sidebar):
            part.setVisible(not presenting)
        self._make_room()
        self.presenter_slider.setVisible(presenting)
        self._announce_lesson()
        results_hidden = presenting or self.sidebar.room > 0
        self.headline.setVisible(results_hidden)
        if results_hidden:
            self.explanation.show_topic(None)
        if not presenting and self.sidebar.room != self._room:
            left, _, right = self.splitter.sizes()
            if self.isVisible() and right:
                self._sidebar_widths[self._room] = right
            self._room = self.sidebar.room
            self._set_widths(left)

    def _make_room(self) -> None:
        self.note.allow(not self.appearance.presenting and self.explanation.topic is None)

    def _set_widths(self, left: int) -> None:
        left, right = max(left, self.controls.minimumWidth()), self._sidebar_widths[self._room]
        right = min(right, round(_SIDEBAR_SHARES[self._room] * self.width()))
        self.splitter.setSizes([left, self.width() - left - right - 2, right])

    def _remember_layout(self) -> None:
        if self.appearance.presenting:
            return
        self.preferences.put("geometry", self.saveGeometry())
        if not self.sidebar.room:
            self.preferences.put("columns", self.splitter.saveState())
        for section in self.sections:
            self.preferences.put(f"unfolded/{section.title}", str(section.heading.isChecked()))

    def _restore_layout(self) -> None:
        if not self.restoreGeometry(self.preferences.blob("geometry")):
            room = self.screen().availableSize()
            self.resize(_FIRST_SIZE.boundedTo(room))
            if room.height() < _FIRST_SIZE.height() + _TITLE_BAR:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        if not self.splitter.restoreState(self.preferences.blob("columns")):
            self._set_widths(0)
        for section in self.sections:
            stored = self.preferences.text(f"unfolded/{section.title}")
            if stored in ("True", "False"):
                section.heading.setChecked(stored == "True")
