"""Every control has a name and can be reached by keyboard. New ones are found by walking."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QWidget

from marginlab.document import ViewState
from marginlab.files.scene import steps
from marginlab.gui.dialogs.importing import ImportDialog
from marginlab.gui.views.host import VIEWS
from marginlab.gui.widgets.basic import Section, column, holder, titled
from marginlab.solvers.fit import METHODS, switched
from support.access import faults_in
from support.driver import spin
from support.lessons import STEPS, lesson

POINTS = [(-1, 0), (-1, 1), (0, -1), (1, 0.5), (1, 1), (0.2, 1)], [-1, -1, -1, 1, 1, 1]


def unfolded(ui):
    for section in ui.window.findChildren(Section):
        section.heading.setChecked(True)
    ui.settle([ui.session.view_queue])
    return faults_in(ui.window)


def test_the_walk_finds_what_is_wrong_and_a_label_names_its_field(qtbot):
    nameless, aloof = QLineEdit(), QPushButton("Go", focusPolicy=Qt.ClickFocus)
    window = holder(column(nameless, aloof, titled("Size", QLineEdit())))
    qtbot.addWidget(window)
    window.show()
    assert faults_in(window) == [
        "no name: QLineEdit QLineEdit",
        "out of the keyboard's reach: QPushButton QPushButton",
    ]


def test_the_window_with_each_method_and_tab(ui):
    ui.session.notice.emit("A message")
    faults = unfolded(ui)
    ui.sidebar.results.explain.emit("margin-l2")
    faults += unfolded(ui)
    ui.load(*POINTS)
    for method in METHODS.values():
        model = switched(replace(ui.document.model, task=method.tasks[0]), method.name, 6)
        ui.store.revise("Change Method", model=model)
        faults += unfolded(ui)
    ui.command("Point Table")
    faults += unfolded(ui)
    assert not faults, set(faults)


def test_every_view(ui):
    ui.load(*POINTS)
    faults = []
    for kind in VIEWS:
        ui.store.set_layout(views=(ViewState(kind, kind),))
        faults += unfolded(ui)
    assert not faults, set(faults)


def test_a_lesson_as_it_is_read_written_and_presented(ui):
    ui.show(lesson(STEPS[1] | {"controls": [*steps.sliders(), *steps.SWITCHES]}, STEPS[0]))
    faults = unfolded(ui)
    for command in ("Edit Steps", "Present", "Forward"):
        ui.command(command)
        faults += unfolded(ui)
    assert not faults, set(faults)


def test_every_dialog(ui, windows, tmp_path):
    def in_the_dialogs():
        spin()
        found = []
        for each in ui.window.findChildren(QWidget):
            if each.isWindow() and each.isVisible() and each.windowType() != Qt.ToolTip:
                found += faults_in(each)
                seen.add(type(each).__name__)
                each.close()
        return found

    seen, faults = set(), []
    windows.pick(None)
    asking = [name for name, each in ui.window.commands.actions.items() if each.text()[-1] == "…"]
    for name in (*asking, "Manual"):
        ui.window.commands[name].trigger()
        faults += in_the_dialogs()
    ui.window.report_fault("A fault")
    faults += in_the_dialogs()
    (tmp_path / "table.csv").write_text("a,b,c,label\n1,2,3,p\n4,5,6,q\n")
    windows.pick(tmp_path / "table.csv")
    ui.command("Open and Choose Columns")
    ui.dialog(ImportDialog)
    ui.settle()
    faults += in_the_dialogs()
    assert not faults, set(faults)
    assert seen >= {"Form", "FigureDialog", "ManualWindow", "CrashDialog", "ImportDialog"}


def test_the_shortcuts_take_the_keyboard_and_give_it_back(ui):
    ui.window.resize(1024, 560)
    ui.key("F1")
    ui.key("Down")
    assert QApplication.focusWidget().verticalScrollBar().value() > 0
    ui.key("Esc")
    assert ui.canvas.hasFocus()
