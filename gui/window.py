"""The main window: it puts the parts together, and decides which of them are in sight."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QResizeEvent,
    QShortcut,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QGraphicsOpacityEffect,
    QMainWindow,
    QToolBar,
)

from marginlab.gui.commands import classes, editing, filing, teaching, toolbar, viewing
from marginlab.gui.commands.opening import Opening
from marginlab.gui.commands.registry import Commands
from marginlab.gui.commands.saving import Saving
from marginlab.gui.dialogs.crash import CrashDialog
from marginlab.gui.dialogs.shortcuts import ShortcutsOverlay
from marginlab.gui.formats import one_line
from marginlab.gui.panels.assumptions import AssumptionsPanel
from marginlab.gui.panels.classes import ClassesPanel
from marginlab.gui.panels.columns import ColumnsPanel, has_choice
from marginlab.gui.panels.explanation import Explanation
from marginlab.gui.panels.focus import FocusBar
from marginlab.gui.panels.headline import Headline
from marginlab.gui.panels.in_sklearn import SklearnPanel, differs
from marginlab.gui.panels.model import ModelPanel
from marginlab.gui.panels.note import NoteBanner
from marginlab.gui.panels.parameter_slider import ParameterSlider
from marginlab.gui.panels.population import PopulationPanel
from marginlab.gui.panels.presenter_slider import PresenterSlider
from marginlab.gui.panels.slide import Slide, TitleBar
from marginlab.gui.panels.status import StatusBar
from marginlab.gui.panels.step_editor import StepEditor
from marginlab.gui.panes import Panes
from marginlab.gui.sidebar import Sidebar
from marginlab.gui.state import parameter_values
from marginlab.gui.state.appearance import Appearance
from marginlab.gui.state.course import Course
from marginlab.gui.state.preferences import home
from marginlab.gui.state.recovery import Recovery
from marginlab.gui.state.session import Session
from marginlab.gui.state.store import NOTHING
from marginlab.gui.theme import style_sheet_lifted
from marginlab.gui.views.canvas import Canvas
from marginlab.gui.widgets.basic import Section, Tabs, column, holder, scrolling
from marginlab.gui.widgets.ink import Ink
from marginlab.gui.widgets.toast import Toasts
from marginlab.solvers.fit import uses_labels
from marginlab.worker import Worker

_FIRST_SIZE, _TITLE_BAR = QSize(1280, 720), 60
_SMALLEST = QSize(1024, 560)
_NESTED_LAYOUTS = 5  # round a section's body: each passes a new size outwards in turn
_OF_THE_FIT = "Copy Results", "Export Results", "Export Per-Point Table"


class Window(QMainWindow):
    def __init__(self, fitter: Worker) -> None:
        super().__init__()
        self.session = session = Session(fitter, self)
        self.store, self.preferences = session.store, session.preferences
        self.appearance = Appearance(self.store, self.preferences)
        self.course = Course(session)
        self.recovery = Recovery(self.store, home() / "recovery", self)
        with style_sheet_lifted():
            self._make_parts()
            self.saving = Saving(self, session)
            self.opening = Opening(
                session, self.saving, self.course, self.recovery, self.canvas, self.toasts
            )
            self._make_menus()
        self.shortcuts: ShortcutsOverlay | None = None  # until it is first asked for
        self._crash: CrashDialog | None = None
        self._closed = False
        self._state_before_presenting = self.windowState()
        self.setAcceptDrops(True)
        self.setMinimumSize(_SMALLEST.boundedTo(self.screen().availableSize()))
        self._connect()
        self._restore_layout()
        self.canvas.setFocus()

    def toggle_shortcuts(self) -> None:
        self.shortcuts = self.shortcuts or ShortcutsOverlay(self, self.commands.by_menu)
        self.shortcuts.setGeometry(self.rect())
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
        if self.shortcuts:
            self.shortcuts.setGeometry(self.rect())
        self._share_room()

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
        self.assumptions, self.columns = AssumptionsPanel(session), ColumnsPanel(session)
        self.classes, self.focus_bar = ClassesPanel(session), FocusBar(self.store)
        self.sections = (
            Section("Model", self.model),
            Section("Population", self.population),
            Section("Classes and weights", self.classes, unfolded=False),
            Section("Bound settings", self.assumptions, unfolded=False),
        )
        self.columns_section = Section("Columns", self.columns)
        self.sklearn = SklearnPanel(session)
        self.sklearn_section = Section("In scikit-learn", self.sklearn)
        listed = self.sections[0], self.columns_section, self.sklearn_section, *self.sections[1:]
        self.controls = scrolling(holder(column(*listed, None, margin=10, spacing=8)))
        self.editor = StepEditor(session, self.course, self._preview)
        self._editor_page = scrolling(self.editor)
        self.left = Tabs("The model, and the steps of a lesson")
        self.left.setTabBarAutoHide(True)
        self.left.addTab(self.controls, "Model")
        self._editor_page.setParent(self.left)
        self._editor_page.hide()
        self.note, self.slide = NoteBanner(session, self.course), Slide(session)
        self.title_bar = TitleBar(self.store, self.course)
        self.headline, self.presenter_slider = Headline(session), PresenterSlider(session)
        self.explanation = Explanation(session)
        self.sidebar = Sidebar(session)
        self._remembered = *self.sections, self.sklearn_section, self.sidebar.results.more
        self._right = holder(column(self.slide, self.sidebar, spacing=0))
        below = self.explanation, self.headline, self.presenter_slider
        middle = column(self.note, self.focus_bar, self.canvas, *below, spacing=0, grow=self.canvas)
        self.splitter = Panes(self.left, holder(middle), self._right)
        stage = holder(column(self.splitter))
        self.ink = Ink(self.store, stage)
        self.setCentralWidget(holder(column(self.title_bar, stage, spacing=0, grow=stage)))
        self.toolbar, self.status = QToolBar("Toolbar"), StatusBar(session)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self._veiled = False

    def _make_menus(self) -> None:
        self.commands = Commands(self)
        menu, session, store = self.commands.menu, self.session, self.store
        canvas, host = self.canvas, self.sidebar.host
        filing.file_menu(menu("&File"), session, self.opening, self.saving, canvas, host)
        editing.edit_menu(menu("&Edit"), store, self.opening, self.saving, canvas, host)
        editing.points_menu(menu("&Points"), session, canvas, self.population)
        viewing.view_menu(view := menu("&View"), session, canvas, self.sidebar, self.appearance)
        viewing.add_ink(view, self.ink)
        teaching.teach_menu(menu("&Teach"), store, host)
        teaching.lessons_menu(menu("&Lessons"), session, self.course, self._write_steps)
        viewing.help_menu(menu("&Help"), store, self.toggle_shortcuts)
        toolbar.fill(self.toolbar, self.commands, self.store)
        for name in ("Pointer", "Pen", "Back", "Forward"):
            self.title_bar.add_button(self.commands[name])
        self.commands.rules += [self._hint, self._withhold_results]

    def _connect(self) -> None:
        store, results = self.store, self.sidebar.results
        for signal in (
            store.history_changed,
            store.layout_changed,
            store.selection_changed,
            store.stepped,
            self.ink.changed,
            self.course.moved,
        ):
            signal.connect(self.commands.refresh)
        store.history_changed.connect(self._retitle)
        self.appearance.presenting_changed.connect(self._present)
        store.theme_changed.connect(lambda: self.commands.paint_icons(store.theme))
        self.sidebar.arranged.connect(self._arrange)
        self.canvas.hovered.connect(self.status.spot.setText)
        for signal in (store.stepped, store.theme_changed, self.course.moved):
            signal.connect(self._arrange)
        for signal in (store.stepped, store.changed):
            signal.connect(self._veil_sliders)
        store.changed.connect(self._offer_sections)
        store.overlaid.connect(self._show_numbers)
        store.turned.connect(lambda: self.explanation.show_topic(None))
        results.explain.connect(self.explanation.toggle)
        self.explanation.topic_changed.connect(results.bars.select)
        self.explanation.topic_changed.connect(self._allow_note)
        store.replaced.connect(lambda: self.explanation.show_topic(None))
        self.sklearn.copy_wanted.connect(self.saving.copy_sklearn)
        self.classes.asked.connect(self._hand_to_canvas)
        results.weighed.connect(self._show_classes)
        for section in (*self.sections, self.columns_section, self.sklearn_section):
            section.heading.clicked.connect(lambda _=False, at=section: self._scroll_to(at))
        self.session.notice.connect(self.toasts.say)
        self.recovery.failed.connect(self.session.notice)
        for queue in self.session.queues:
            queue.crashed.connect(self.report_fault)
        QShortcut(Qt.Key.Key_Escape, self).activated.connect(self._escape)
        self.commands.paint_icons(store.theme)
        for refresh in (self._retitle, self._offer_sections, self._arrange, self.commands.refresh):
            refresh()

    def _offer_sections(self) -> None:
        self.columns_section.setVisible(has_choice(self.store.document.points))
        self.sklearn_section.setVisible(differs(self.store))
        weights, has_classes = self.sections[2], uses_labels(self.store.document.model)
        weights.heading.setText(weights.title if has_classes else "Weights")

    def _escape(self) -> None:
        """Backs out of the innermost thing."""
        if self.shortcuts and not self.shortcuts.isHidden():
            self.shortcuts.hide()
        elif self.ink.mode:
            self.ink.toggle(self.ink.mode)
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
        other = classes.hint(self.store, self.canvas) if tool.adds else ""
        self.status.hint.setText(f"{tool.help}.{other}")

    def _hand_to_canvas(self, command: str) -> None:
        self.commands[command].trigger()
        self.canvas.setFocus()

    def _show_classes(self) -> None:
        section = next(each for each in self.sections if each.isAncestorOf(self.classes))
        section.heading.setChecked(True)
        self._scroll_to(section)

    def _scroll_to(self, section: Section) -> None:
        for _ in range(_NESTED_LAYOUTS):
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.controls.ensureVisible(0, section.geometry().bottom(), 0, 10)
        self.controls.ensureVisible(0, section.y(), 0, 10)

    def _retitle(self) -> None:
        workspace = self.store.workspace
        name = one_line(workspace.name).replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – Marginlab")
        self.setWindowModified(workspace.unsaved)

    def _write_steps(self, add: bool) -> None:
        if self.appearance.presenting:
            self.appearance.toggle_presenting()
        if self.left.count() == 1:
            self.left.addTab(self._editor_page, "Steps")
        self.left.setCurrentWidget(self._editor_page)
        if add:
            self.editor.add_step()

    def _preview(self) -> None:
        self.store.reveal(False)
        self.appearance.toggle_presenting()

    def _withhold_results(self) -> None:
        for name in _OF_THE_FIT:
            self.commands[name].setEnabled(not self.store.concealed)

    def _veil_sliders(self) -> None:
        """A slider that is not held shows what its value comes to, which is a number of the fit."""
        store = self.store
        if store.concealed or self._veiled:
            self._veiled = store.concealed
            for each in self.findChildren(ParameterSlider):
                derived = parameter_values.value_of(each.parameter, store.document, None) is None
                for part in (each.slider, each.field):
                    veil = (
                        QGraphicsOpacityEffect(part, opacity=0)
                        if self._veiled and derived
                        else None
                    )
                    part.setGraphicsEffect(veil)  # type: ignore[arg-type]

    def _arrange(self) -> None:
        presenting = self.appearance.presenting
        if presenting:
            self.splitter.keep_widths()
        self.splitter.fit_type()
        for part in (self.menuBar(), self.toolbar, self.status, self.left):
            part.setVisible(not presenting)
        self.title_bar.setVisible(presenting)
        self.slide.setVisible(presenting and self.note.wanted and self.slide.has_words)
        self.sidebar.setVisible(not presenting or bool(self.sidebar.host.views))
        self._right.setVisible(not (self.slide.isHidden() and self.sidebar.isHidden()))
        self.presenter_slider.setVisible(presenting and self.presenter_slider.wanted)
        results_hidden = presenting or self.sidebar.room > 0
        self._show_numbers()
        if results_hidden or self.store.concealed:
            self.explanation.show_topic(None)
        self._share_room()
        if not presenting:
            self.splitter.make_room(self.sidebar.room)

    def _show_numbers(self) -> None:
        presenting = self.appearance.presenting
        self.headline.setVisible(self.headline.wanted if presenting else self.sidebar.room > 0)

    def _share_room(self) -> None:
        self._allow_note()
        if self.appearance.presenting:
            views = len(self.sidebar.host.views)
            self.splitter.present(has_views=views > 0)
            self.slide.share(self.height() - self.title_bar.sizeHint().height(), views)

    def _allow_note(self) -> None:
        self.note.allow(not self.appearance.presenting and self.explanation.topic is None)

    def _remember_layout(self) -> None:
        if self.appearance.presenting:
            return
        self.preferences.put("geometry", self.saveGeometry())
        if not self.sidebar.room:
            self.preferences.put("columns", self.splitter.saveState())
        for section in self._remembered:
            self.preferences.put(f"unfolded/{section.title}", str(section.heading.isChecked()))

    def _restore_layout(self) -> None:
        if not self.restoreGeometry(self.preferences.blob("geometry")):
            room = self.screen().availableSize()
            self.resize(_FIRST_SIZE.boundedTo(room))
            if room.height() < _FIRST_SIZE.height() + _TITLE_BAR:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        if not self.splitter.restoreState(self.preferences.blob("columns")):
            self.splitter.set_widths()
        for section in self._remembered:
            stored = self.preferences.text(f"unfolded/{section.title}")
            if stored in ("True", "False"):
                section.heading.setChecked(stored == "True")
