"""A seeded random user of the real window, and the checks that must hold whenever it rests."""

import random

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QDialog, QMenu, QTabBar, QToolButton

from marginlab import files, lessons
from marginlab.analysis import analyse
from marginlab.frames import draw
from marginlab.gui.dialogs.crash import CrashDialog
from marginlab.gui.figure.marks import Markers
from marginlab.gui.panels.readings import fit_rows
from marginlab.gui.views.host import MOST_VIEWS, VIEWS
from marginlab.gui.widgets.basic import Chooser
from marginlab.gui.widgets.numbers import NumberField, StepSlider
from marginlab.populations import SIZE, TEST_SIZE
from marginlab.solvers.bounds import BOUNDS
from marginlab.solvers.multiclass import Multiclass
from support.driver import LEFT, MIDDLE, RIGHT, spin, wait_until

MOST_POINTS = 400  # large fits are the benchmarks' business, and would slow this down
_KEYS = [
    *["Ctrl+Z"] * 5,
    *["Ctrl+Shift+Z"] * 3,
    *"AAAABESGXRRLKFTP[][]HH12333450",
    *["Ctrl+Up", "Ctrl+Down"],
    *["Del", "Esc", "Esc", "Ctrl+A", "Left", "Up", "PgDown", "PgDown", "PgUp", "Home", "F5"],
]
_NOT_TRIGGERED = {"Quit", "About Marginlab", "Shortcuts"}
_TYPED = ["0", "1", "0.3", "2,5", "7", "1e-6", "40", "1e6", "-1", "abc", ""]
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


class Monkey:
    def __init__(self, ui, windows, folder, seed):
        self.ui, self.window, self._windows, self._folder = ui, ui.window, windows, folder
        self.random = random.Random(seed)
        self.log, self.checks = [], 0
        for name, text in _FILES.items():
            (folder / name).write_text(text)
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
            self.tend_classes: 4,
            self.open_file: 2,
            self.open_table: 2,
            self.use_columns: 10,
            self.open_scene: 1.5,
            self.open_view: 3,
            self.poke_chart: 3,
            self.hover_chart: 1,
            self.judge: 1,
            self.explain: 1.5,
            self.cancel: 1.5,
            self.resize: 0.3,
        }

    def run(self, steps):
        for _ in range(steps):
            (move,) = self.random.choices(list(self._moves), list(self._moves.values()))
            self.log = [*self.log[-30:], move.__name__]
            move()
            self.random.choice([spin, spin, spin, spin, self._let_a_fit_end])()
            self._answer_dialogs()
            if len(self.ui.xy) + len(self.ui.document.test) > MOST_POINTS:
                self.ui.command("Clear")
            if self.random.random() < 0.04:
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
            if not self._answer_dialogs() and not ui.runner.failure:
                break
            ui.runner.refit()
        assert not self._windows.faults, self._windows.faults[0]
        assert_shows_a_fresh_fit(ui)
        assert_the_matrix_is_the_fits(ui)
        self.checks += 1

    def _spot(self, widget=None):
        across, down = (self.random.uniform(0.01, 0.99) for _ in "xy")
        return self.ui.spot_in(widget or self.ui.canvas, across, down)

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
        mapping = self.ui.canvas.mapping
        shown = mapping.visible(mapping.to_pixels(self.ui.document.points.plane))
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
            self.ui.drag(*ends, steps=3)

    def type_number(self):
        if field := self._any(NumberField):
            counts = getattr(field.parent(), "parameter", None) in (SIZE, TEST_SIZE)
            self.ui.type_in(
                field, self.random.choice([t for t in _TYPED if not counts or t != "1e6"])
            )

    def choose(self):
        if chooser := self._any(Chooser, lambda each: each.count()):
            self.log.append(key := chooser.itemData(self.random.randrange(chooser.count())))
            self.ui.choose(chooser, key)

    def push(self):
        def opens_no_menu(button):
            return not (isinstance(button, QToolButton) and button.menu())

        if self.random.random() < 0.15 and (tabs := self._any(QTabBar)):
            shown = [place for place in range(tabs.count()) if tabs.isTabVisible(place)]
            tabs.setCurrentIndex(self.random.choice(shown))
        elif button := self._any(QAbstractButton, opens_no_menu):
            self.log.append(name := button.accessibleName())
            self._windows.pick(self._folder / ("out.svg" if "figure" in name else "out.csv"))
            button.click()

    def command(self):
        actions = self.window.commands.actions
        name = self.random.choice([n for n in actions if n not in _NOT_TRIGGERED])
        suffix = (
            ".svg"
            if "Figure" in name or "View" in name
            else ".json"
            if "Results" in name
            else ".csv"
        )
        suffix = ".mlab" if "Save" in name else suffix
        opened = self._folder / self.random.choice(list(_FILES))
        self._windows.pick(
            self._folder
            if "Folder" in name
            else opened
            if "Open" in name
            else self._folder / f"out{suffix}"
        )
        self.log.append(name)
        if actions[name].isEnabled():
            self.ui.command(name)

    def tend_classes(self):
        """Their section starts folded, and is often below the fold."""
        panel = self.window.classes
        panel.parent().heading.setChecked(True)
        if rows := [each for each in panel.rows if each.isVisible()]:
            row, text = self.random.choice(rows), self.random.choice([*_TYPED, "<b>A", "B"])
            if row.remove.isVisible() and self.random.random() < 0.2:
                row.remove.click()
            else:
                self.ui.type_in(self.random.choice([row.name, row.weight]), text)
        if (focus := self.window.focus_bar.focus).isVisible():
            self.ui.choose(focus, focus.itemData(self.random.randrange(focus.count())))

    def open_file(self):
        self.window.opening.open(self._folder / self.random.choice(list(_FILES)))

    def open_table(self):
        """One with other than two columns. It waits, so that the next moves meet it."""
        self.window.opening.open(
            self._folder / self.random.choice(["one.csv", "table.csv", "table.csv"])
        )
        self.ui.settle(queues=(self.ui.session.io_queue,))

    def use_columns(self):
        """Also where the panel is scrolled out of sight."""
        panel = self.window.columns
        controls = [*panel.findChildren(QAbstractButton), *panel.findChildren(StepSlider)]
        if usable := [each for each in controls if each.isVisible() and each.isEnabled()]:
            control = self.random.choice(usable)
            self.log.append(control.accessibleName())
            if isinstance(control, StepSlider):
                control.setValue(self.random.randint(0, control.maximum()))
            else:
                control.click()

    def open_scene(self):
        built_in = [*lessons.examples(), *lessons.data_sets().values()]
        if self.random.random() < 0.5:
            self.window.opening.example(self.random.choice(built_in))
        else:
            files.save(self.ui.store.workspace.scene, self._folder / "again.mlab")
            self.window.opening.open(self._folder / "again.mlab")

    def open_view(self):
        host = self.ui.host
        if kind := self.random.choice([None, *VIEWS]):
            host.open(kind, beside=len(host.views) < MOST_VIEWS and self.random.random() < 0.5)
        else:
            self.ui.store.set_layout(views=())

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

    def judge(self):
        self.random.choice([self.window.model.tune, self.window.model.evaluate]).click()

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
            if hasattr(dialog, "ok"):
                self.ui.settle(queues=(self.ui.session.io_queue,))
                dialog.ok.click()
            else:
                dialog.accept()
            dialog.reject()
        spin()
        return bool(dialogs)


def assert_the_matrix_is_the_fits(ui):
    view = ui.host.view_of("evaluation")
    if view and view.on == "train" and ui.store.classifies and (found := view.outcomes()):
        analysis, outcomes = found
        counts = outcomes.confusion(view.label)
        undecided = np.count_nonzero(analysis.fit.values == 0)  # an error for either class
        assert counts.sum() == len(ui.document.points)
        assert 0 <= analysis.scores.train_errors - (counts.sum() - counts.trace()) <= undecided


def assert_shows_a_fresh_fit(ui):
    shown, fresh = ui.runner.analysis, analyse(ui.document)
    assert shown.document == ui.document
    drawn = [
        m.xy for m in ui.canvas.figure.marks if isinstance(m, Markers) and m.points is not None
    ]
    assert sorted(np.vstack(drawn).tolist()) == sorted(ui.document.points.plane.tolist())
    if ui.sidebar.results.isVisible():
        assert ui.sidebar.results.numbers.rows == fit_rows(
            shown, ui.store.notation, ui.store.layout.focus
        )
    ours, theirs = shown.fit, fresh.fit
    if "inexact" in (ours.status, theirs.status):
        return  # near the limits of float64, one of the two may just reach the optimum
    assert ours.status == theirs.status
    assert (ui.runner.frame.picture is not None) == fresh.fit.has_fit
    assert shown.guarantee_status.guarantee == fresh.guarantee_status.guarantee
    if not theirs.has_fit:
        return
    floor = 1e-9 * float(theirs.y @ theirs.y)
    assert abs(ours.objective - theirs.objective) <= 1e-6 * theirs.objective + floor
    picture_request = ui.canvas.picture_request
    assert ui.runner.frame.picture.lattice == picture_request.lattice
    if theirs.method.penalty == "l1":
        return  # the weights can tie
    assert np.abs(ours.values - theirs.values).max() <= 1e-3 * max(
        np.abs(theirs.y).max(), np.abs(theirs.values).max()
    )
    if isinstance(theirs, Multiclass):  # where two functions tie, rounding picks the class
        assert (ui.runner.frame.part is not None) == bool(ui.store.layout.focus)
    elif (shades := ui.runner.frame.picture.shades) is not None:
        expected = draw(fresh, picture_request).picture.shades
        assert expected is None or (np.abs(shades.astype(int) - expected) > 2).mean() < 0.01
