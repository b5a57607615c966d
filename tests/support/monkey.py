"""A seeded random user of the real window. Whenever it rests, it checks the invariants."""

import csv
import random
import traceback
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QDialog,
    QLineEdit,
    QMenu,
    QTabBar,
    QToolTip,
)

from marginlab import files, lessons
from marginlab.gui.canvas.tools import TOOLS
from marginlab.gui.dialogs.crash import CrashDialog
from marginlab.gui.dialogs.manual import ManualWindow
from marginlab.gui.views.host import MOST_VIEWS, VIEWS
from marginlab.gui.widgets.basic import Chooser
from marginlab.gui.widgets.numbers import NumberField, StepSlider
from marginlab.populations import SIZE, TEST_SIZE
from marginlab.solvers.bounds import BOUNDS
from marginlab.solvers.fit import METHODS
from support import invariants
from support.driver import LEFT, MIDDLE, RIGHT, spin, wait_until

MOST_POINTS = 400  # large fits are the benchmarks' business, and would slow this down
_STEPS_BETWEEN_RESTS = 25
_KEYS = [
    *["Ctrl+Z"] * 5,
    *["Ctrl+Shift+Z"] * 3,
    *"AAAABESGXRRLKFTP[][]HH12333450",
    *["Ctrl+Up", "Ctrl+Down", "O", "N", "Return", "Return", "Shift+PgDown"],
    *["Del", "Esc", "Esc", "Ctrl+A", "Left", "Up", "PgDown", "PgDown", "PgUp", "Home", "F5"],
]
_NOT_TRIGGERED = {"Quit", "About Marginlab", "Shortcuts"}
_FILLED = [
    "Open Recent",
    "Open Example",
    "Open Real Data",
    "Relabel As",
    "Add a View",
    "Go to Lesson",
    "Go to Step",
]
_TYPED = ["0", "1", "0.3", "2,5", "7", "1e-6", "40", "1e6", "-1", "abc", ""]
_WORDS = [*_TYPED, "<b>A", "B", r"$\frac{1}{2} \|w\|^2$", "$x^", "**kernel** margin"]
_FILES = {
    "plain.csv": "x,y,label\n0,0,-1\n1,2,-1\n2,0,1\n3,1,1\n1.5,1,1\n",
    "salaries.csv": "age;salary;bought\n20;30000;no\n25;80000;no\n45;40000;yes\n50;90000;yes\n",
    "times.txt": "1700000000 0 1\n1700000001 1 -1\n1700000003 0.5 1\n",
    "tiny.txt": "0 0 -1\n0 1e-6 -1\n2e-6 0 1\n",
    "curve.tsv": "t\tv\n0\t1\n1\t3\n1\t2\n2\t2\n4\t7\n",
    "wide.csv": "a,b,c,kind\n0,5,1,x\n1,6,2,y\n2,7,NA,z\n3,8,4,z\n",
    "one.csv": "dose,lived\n1,yes\n2,yes\n3,no\n4,yes\n6,no\n",
    "table.csv": "day,p,q,r,ok\n"
    + "".join(
        f"2024-01-{k + 1:02},{k * 7 % 11},{k * 5 % 13 / 9},{k * k % 7}.5,{'ny'[k % 3 > 0]}\n"
        for k in range(14)
    ),
    "slip.csv": "x,y,label\n0,0,-1\n1,0,-1\n2,1O.5,1\n3,1,1\n",
}


def _unless_its_widget_goes(move):
    """A file that arrives may close a view under the hand. The program's own code may not fail."""
    try:
        move()
    except RuntimeError as error:
        where = Path(traceback.extract_tb(error.__traceback__)[-1].filename)
        if "already deleted" not in str(error) or where.parent != Path(__file__).parent:
            raise


class Monkey:
    def __init__(self, ui, windows, folder, seed):
        self.ui, self.window, self._windows, self._folder = ui, ui.window, windows, folder
        self.random = random.Random(seed)
        self.log, self.checks, self._decks = [], 0, {}
        for name, text in _FILES.items():
            (folder / name).write_text(text)
        self._to_open = folder / "plain.csv"
        windows.answer_with("file_to_open", lambda *_: self._to_open)
        windows.answer_with("folder_to_open", lambda *_: folder)
        windows.answer_with("file_to_save", self._file_to_save)
        answers = "rename", "replace", "cancel"
        windows.answer_with("about_changed_file", lambda *_: self.random.choice(answers))
        self._moves = {
            self.click: 14,
            self.drag: 8,
            self.drag_point: 10,
            self.interrupted_drag: 2,
            self.wheel: 3,
            self.key: 16,
            self.slide: 9,
            self.type_number: 3,
            self.choose: 10,
            self.push: 6,
            self.command: 7,
            self.use_menu: 3,
            self.choose_model: 4,
            self.choose_method: 4,
            self.leave_lesson: 5,
            self.use_tool: 3,
            self.weigh: 2,
            self.add_class: 1,
            self.tend_classes: 4,
            self.open_file: 2,
            self.open_table: 2,
            self.use_columns: 10,
            self.open_scene: 1.5,
            self.paste: 0.5,
            self.edit_cell: 1,
            self.predict: 1.5,
            self.open_step: 3,
            self.write_step: 1.5,
            self.read_manual: 0.4,
            self.open_view: 4,
            self.work_view: 6,
            self.poke_chart: 3,
            self.hover_chart: 1,
            self.ask_for_tip: 1,
            self.tune: 1,
            self.move_threshold: 1,
            self.explain: 1.5,
            self.cancel: 1.5,
            self.resize: 0.3,
        }

    def run(self, steps):
        for step in range(1, steps + 1):
            (move,) = self.random.choices(list(self._moves), list(self._moves.values()))
            self.log = [*self.log[-30:], move.__name__]
            _unless_its_widget_goes(move)
            self.random.choice([spin, spin, spin, spin, self._let_a_fit_end])()
            self._answer_dialogs()
            if len(self.ui.xy) + len(self.ui.document.test) > MOST_POINTS:
                self.ui.command("Clear")
            if step % _STEPS_BETWEEN_RESTS == 0:
                self.rest()
        self.rest()

    def _let_a_fit_end(self):
        queue = self.ui.session.fit_queue
        running = queue.running
        wait_until(lambda: queue.idle or queue.running is not running)

    def rest(self):
        """Studies can take long and change no fit, so they are left running."""
        ui = self.ui
        while True:
            ui.settle(queues=(ui.session.fit_queue, ui.session.io_queue))
            if self._answer_dialogs() or ui.runner.failure:
                ui.runner.refit()
            elif ui.runner.at_rest:  # a formula that came late may have resized the canvas
                break
        assert not self._windows.faults, self._windows.faults[0]
        invariants.assert_shows_a_fresh_fit(ui)
        invariants.assert_the_matrix_is_the_fits(ui)
        invariants.assert_no_bound_is_unproved(ui)
        self.checks += 1
        for text in list(self.window.toasts.cards):  # in tests they stay, and would hide the canvas
            self.window.toasts.dismiss(text)

    def _file_to_save(self, parent, title, stem, kinds):
        self.log.append(suffix := self.random.choice(list(kinds)))
        return self._folder / f"out{suffix}"

    def _deal(self, deck, every):
        """One of `every()`, and none again before all the others: a long run misses nothing."""
        if not self._decks.get(deck):
            cards = list(every())
            self._decks[deck] = self.random.sample(cards, len(cards))
        self.log.append(card := self._decks[deck].pop())
        return card

    def _use(self, control):
        """Also where it is scrolled out of sight."""
        self.log.append(control.accessibleName())
        if isinstance(control, StepSlider):
            control.setValue(self.random.randint(0, control.maximum()))
        elif isinstance(control, Chooser):
            self.log.append(key := control.itemData(self.random.randrange(control.count())))
            self.ui.choose(control, key)
        elif isinstance(control, QLineEdit):
            control.setText(self.random.choice(_TYPED))
        else:
            control.click()

    def _use_any(self, within, kinds=(QAbstractButton, StepSlider, Chooser)):
        controls = (each for kind in kinds for each in within.findChildren(kind))
        if usable := [each for each in controls if _is_usable(each)]:
            self._use(self.random.choice(usable))

    def _spot(self, widget=None):
        across, down = (self.random.uniform(0.01, 0.99) for _ in "xy")
        return self._in_window(self.ui.spot_in(widget or self.ui.canvas, across, down))

    def _in_window(self, spot):
        """A scrolling area may hide part of a widget."""
        right, bottom = self.window.rect().bottomRight().toTuple()
        return QPoint(min(max(spot.x(), 0), right), min(max(spot.y(), 0), bottom))

    def _any(self, kind, allowed=lambda widget: True):
        found = [
            each
            for each in self.window.splitter.findChildren(kind)
            if each.isEnabled()
            and each.visibleRegion().contains(each.rect().center())
            and allowed(each)
        ]
        return self.random.choice(found) if found else None

    def click(self):
        keys = self.random.choice([Qt.NoModifier] * 4 + [Qt.ShiftModifier])
        self.ui.click(self._spot(), self.random.choice([LEFT, RIGHT]), keys)

    def drag(self):
        button = self.random.choice([LEFT, LEFT, RIGHT, MIDDLE])
        self.ui.drag(self._spot(), self._spot(), button, steps=3)

    def drag_point(self):
        shown = self.ui.canvas.mapping.visible(self.ui.document.points.plane)
        if len(shown):
            inside = QPoint(*(round(each) for each in shown[self.random.randrange(len(shown))]))
            if self.ui.canvas.frame.contains(inside):
                self.ui.drag(self.ui.canvas.mapTo(self.window, inside), self._spot(), steps=3)

    def interrupted_drag(self):
        self.ui.press(self._spot())
        self.ui.move(self._spot())
        self.key()
        self.ui.move(self._spot())
        self.ui.release(self._spot())

    def wheel(self):
        self.ui.wheel(self._spot(), self.random.choice([-3, -1, 1, 4]))

    def key(self):
        self.ui.canvas.setFocus()
        self.log.append(key := self.random.choice(_KEYS))
        self.ui.key(key)

    def slide(self):
        if slider := self._any(StepSlider):
            reach = 0.45 if getattr(slider.parent(), "parameter", None) in (SIZE, TEST_SIZE) else 1
            ends = [
                self.ui.spot_in(slider, 0.02 + 0.96 * reach * self.random.random()) for _ in "ab"
            ]
            self.ui.drag(*map(self._in_window, ends), steps=3)

    def type_number(self):
        if field := self._any(NumberField):
            counts = getattr(field.parent(), "parameter", None) in (SIZE, TEST_SIZE)
            self.ui.type_in(
                field, self.random.choice([t for t in _TYPED if not counts or t != "1e6"])
            )

    def choose(self):
        if chooser := self._any(Chooser, _is_usable):
            self._use(chooser)

    def push(self):
        if self.random.random() < 0.15 and (tabs := self._any(QTabBar)):
            shown = [place for place in range(tabs.count()) if tabs.isTabVisible(place)]
            tabs.setCurrentIndex(self.random.choice(shown))
        elif button := self._any(QAbstractButton, _is_usable):
            self._use(button)

    def command(self):
        actions = self.window.commands.actions
        name = self._deal("commands", lambda: (n for n in actions if n not in _NOT_TRIGGERED))
        self._to_open = self._folder / self.random.choice(list(_FILES))
        if actions[name].isEnabled():
            self.ui.command(name)

    def use_menu(self):
        """One of those that are filled as they open, whose entries are no commands."""
        buttons = filter(_has_menu, self.window.splitter.findChildren(QAbstractButton))
        menus = [each.menu() for each in buttons if each.isVisible() and each.isEnabled()]
        menu = self.random.choice([*menus, *(self.window.commands.menus[n] for n in _FILLED)])
        while menu:
            menu.aboutToShow.emit()
            entries = [each for each in menu.actions() if each.isEnabled() and each.text()]
            if not entries:
                return
            entry = self.random.choice(entries)
            self.log.append(entry.text())
            menu = next((m for m in menu.findChildren(QMenu) if m.menuAction() is entry), None)
        entry.trigger()

    def choose_model(self):
        window = self.window
        model, others = window.model, [window.population.chooser, window.focus_bar.strategy]
        if _is_usable(chooser := self.random.choice([model.task, model.kernel, *others])):
            self._use(chooser)

    def choose_method(self):
        model, method = self.window.model, METHODS[self._deal("methods", lambda: METHODS)]
        if model.method.isVisible():
            self.ui.choose(model.task, method.tasks[0])
            if model.method.findData(method.name) >= 0:  # unless a file has opened meanwhile
                self.ui.choose(model.method, method.name)

    def leave_lesson(self):
        """Lessons and presenting hide most of the controls, so it must not stay there for long."""
        self.window.course.leave()
        if self.window.appearance.presenting:
            self.ui.command("Present")
        if self.window.ink.mode:
            self.ui.key("Esc")

    def use_tool(self):
        self.ui.command(self._deal("tools", lambda: (tool.title for tool in TOOLS.values())))
        self.random.choice([self.drag, self.drag_point])()

    def weigh(self):
        self.ui.command("Weigh")
        self.drag_point()

    def add_class(self):
        if self.window.commands["Add Class"].isEnabled():
            self.ui.command("Add Class")
            self.ui.command("Brush")
            self.ui.drag(self._spot(), self._spot(), steps=3)

    def tend_classes(self):
        """Their section starts folded, and is often below the fold."""
        panel = self.window.classes
        panel.parent().heading.setChecked(True)
        if rows := [each for each in panel.rows if each.isVisible()]:
            row, text = self.random.choice(rows), self.random.choice(_WORDS)
            if row.remove.isVisible() and self.random.random() < 0.2:
                row.remove.click()
            else:
                self.ui.type_in(self.random.choice([row.name, row.weight]), text)
        self._use_any(self.random.choice([panel, self.window.focus_bar]), [Chooser])

    def open_file(self):
        self.window.opening.open(self._folder / self.random.choice(list(_FILES)))

    def open_table(self):
        """One with other than two columns. It waits, so that the next moves meet it."""
        self.window.opening.open(
            self._folder / self.random.choice(["one.csv", "table.csv", "table.csv"])
        )
        self.ui.settle(queues=(self.ui.session.io_queue,))

    def use_columns(self):
        self._use_any(self.window.columns)

    def paste(self):
        data = QMimeData()
        data.setText(self.random.choice([*_FILES.values(), *_WORDS]))
        self.window.opening.take(data)

    def edit_cell(self):
        table = self.ui.sidebar.points
        if not table.isVisible():
            self.ui.sidebar.toggle_points()
        if table.isVisible() and (rows := table.model.rowCount()):
            row, column = (self.random.randrange(n) for n in (rows, table.model.columnCount()))
            if table.model.flags(cell := table.model.index(row, column)) & Qt.ItemIsEditable:
                table.model.setData(cell, self.random.choice(_WORDS), Qt.EditRole)

    def predict(self):
        """Rows with the scene's own columns: another file would seldom be accepted."""
        points, path = self.ui.document.points, self._folder / "new.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([points.titles, *(1.1 * points.values[:9]).tolist()])
        self._to_open = path
        self.ui.command("Open Points to Predict")
        self.ui.settle(queues=(self.ui.session.io_queue, self.ui.session.fit_queue))
        if self.window.commands["Export Predictions"].isEnabled():
            self.ui.command("Export Predictions")

    def open_step(self):
        """Any step of any built-in lesson, which it then often presents or reveals."""

        def every_step():
            for entries in (course.entries for course in lessons.courses()):
                for place, entry in enumerate(entries):
                    for step in range(len(entry.scene().document.lesson.steps)):
                        yield place, entries, step

        place, entries, step = self._deal("steps", every_step)
        self.log[-1] = entries[place].name, step
        self.window.course.open(place, entries, step)
        self.ui.settle(queues=(self.ui.session.fit_queue, self.ui.session.view_queue))
        self.ui.command(self.random.choice(["Forward", "Present", "Fit Again"]))

    def write_step(self):
        editor = self.window.editor
        self.ui.command("Edit Steps" if self.ui.document.lesson else "Add Step")
        if self.ui.document.step:
            field = self.random.choice(list(editor.fields.values()))
            field.setPlainText(self.random.choice(_WORDS))
        self._use_any(editor)
        self.window.left.setCurrentIndex(0)

    def read_manual(self):
        """By its search and its contents. A link in a page might start a browser."""
        self.ui.command("Manual")
        manual = self.window.findChild(ManualWindow)
        manual.query.setText(self.random.choice(_WORDS))
        if count := manual.contents.topLevelItemCount():
            item = manual.contents.topLevelItem(self.random.randrange(count))
            manual.contents.setCurrentItem(item)
        self.random.choice([manual.back, manual.forward]).click()
        spin()
        manual.close()

    def open_scene(self):
        built_in = [*lessons.examples(), *lessons.data_sets().values()]
        if self.random.random() < 0.5:
            self.window.opening.example(self.random.choice(built_in))
        else:
            files.save(self.ui.store.workspace.scene, self._folder / "again.mlab")
            self.window.opening.open(self._folder / "again.mlab")

    def open_view(self):
        host = self.ui.host
        if kind := self._deal("views", lambda: [None, *VIEWS]):
            host.open(kind, beside=len(host.views) < MOST_VIEWS and self.random.random() < 0.5)
        else:
            self.ui.store.set_layout(views=())

    def work_view(self):
        """It waits for the quick views, which have little to offer before their first result."""
        self.ui.settle(queues=(self.ui.session.fit_queue, self.ui.session.view_queue))
        if views := self.ui.host.views:
            self._use_any(self.random.choice(views))

    def _any_chart(self):
        shown = (each for view in self.ui.host.views for each in view.charts)
        charts = [each for each in shown if not each.viewport().visibleRegion().isEmpty()]
        return self.random.choice(charts) if charts else None

    def poke_chart(self):
        if chart := self._any_chart():
            self.ui.drag(self._spot(chart), self._spot(chart), steps=2)

    def hover_chart(self):
        if chart := self._any_chart():
            self.ui.move(self._spot(chart))

    def ask_for_tip(self):
        if widget := self.window.childAt(spot := self._spot(self.window)):
            inside, on_screen = widget.mapFrom(self.window, spot), self.window.mapToGlobal(spot)
            QApplication.sendEvent(widget, QHelpEvent(QEvent.ToolTip, inside, on_screen))
            QToolTip.hideText()

    def tune(self):
        """It adopts a cell as soon as a line of the map is in, unless other studies come first."""

        def has_no_more_to_wait_for():
            is_running = queue.running and queue.running.key == view.state.id
            return not is_running or (view.grid and view.grid.done.any())

        queue = self.ui.session.study_queue
        if view := self._opened_by(self.window.model.tune, "tuning"):
            wait_until(has_no_more_to_wait_for)
            self.ui.click(self._spot(view.charts[0]))
            view.adopt_best.click()

    def move_threshold(self):
        view = self._opened_by(self.window.model.evaluate, "evaluation")
        if view and not (roc := view.charts[1]).viewport().visibleRegion().isEmpty():
            self.ui.drag(self._spot(roc), self._spot(roc), steps=3)

    def _opened_by(self, link, kind):
        """A file that is still being read may close the view again."""
        link.click()
        self.ui.settle(queues=(self.ui.session.io_queue, self.ui.session.fit_queue))
        view = self.ui.host.view_of(kind)
        return view if view and view.isVisible() else None

    def explain(self):
        if self.random.random() < 0.3:
            self.ui.sidebar.results.detail.click()
        self.ui.sidebar.results.explain.emit(self.random.choice([*BOUNDS, "complexity"]))

    def cancel(self):
        self.random.choice(self.ui.session.queues).cancel()

    def resize(self):
        if not self.window.isFullScreen():
            self.window.resize(self.random.randint(1030, 1500), self.random.randint(620, 900))

    def _answer_dialogs(self):
        assert not [each for each in self.window.findChildren(CrashDialog) if each.isVisible()]
        assert not [each for each in self.window.findChildren(QMenu) if each.isVisible()]
        dialogs = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        for dialog in dialogs:
            # The handout of a whole course would keep the studies' worker to itself.
            if self.random.random() < 0.5 and dialog.windowTitle() != "Export Handout":
                self._use_any(dialog, [Chooser, QCheckBox, QLineEdit])
            if hasattr(dialog, "ok"):
                self.ui.settle(queues=(self.ui.session.io_queue,))
                dialog.ok.click()
            else:
                dialog.accept()
            dialog.reject()
        spin()
        return bool(dialogs)


def _has_menu(control):
    return hasattr(control, "menu") and control.menu() is not None


def _is_usable(control):
    """A button's menu would wait for the mouse, so `use_menu` takes those."""
    is_empty = isinstance(control, Chooser) and not control.count()
    return control.isVisible() and control.isEnabled() and not (is_empty or _has_menu(control))
