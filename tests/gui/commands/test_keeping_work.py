"""No work is lost to another window, to a kill or to quitting."""

import os

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton

from marginlab import files
from marginlab.document import Scene
from support.driver import wait_until
from support.scenes import drawn

TWO = [[-1, -1, -1], [1, 1, 1]]


def points_in(path):
    return len(files.read_file(path).document.points)


def answering(act, *answers):
    """Does `act`, and clicks these buttons in the questions that it asks. Gives their texts."""
    left, asked = list(answers), []

    def answer():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            asked.append(box.text())
            wanted = left.pop(0) if left else "Cancel"
            buttons = {each.text().replace("&", ""): each for each in box.buttons()}
            QTest.mouseClick(buttons.get(wanted, buttons["Cancel"]), Qt.LeftButton)

    watch = QTimer(interval=0)
    watch.timeout.connect(answer)
    watch.start()
    act()
    watch.stop()
    assert len(asked) == len(answers), asked
    return asked


def answer_offer(ui, answer):
    (card,) = ui.window.toasts.cards.values()
    ui.push(next(each for each in card.findChildren(QPushButton) if each.text() == answer))


def offer(ui):
    return " ".join(ui.window.toasts.cards)


@pytest.fixture
def scene_file(tmp_path):
    files.save(Scene(drawn(TWO)), tmp_path / "shared.mlab")
    return tmp_path / "shared.mlab"


def test_saving_over_another_windows_save_is_asked_about(windows, scene_file, tmp_path):
    first = windows.open(scene_file)
    first.click((0, 0.5))
    second = windows.open(scene_file)
    for spot in ((0, -0.5), (0.5, 0)):
        second.click(spot)
    answering(lambda: first.command("Save"))
    (question,) = answering(lambda: second.command("Save"), "Cancel")
    assert "“shared.mlab” has been changed" in question
    assert points_in(scene_file) == 3 and second.window.isWindowModified()
    answering(lambda: second.command("Save"), "Replace")
    assert points_in(scene_file) == 4
    answering(lambda: second.command("Save"))
    windows.pick(tmp_path / "mine.mlab")
    answering(lambda: first.command("Save"), "Save As…")
    assert (points_in(scene_file), points_in(tmp_path / "mine.mlab")) == (4, 3)


def test_only_new_contents_count_as_a_change_and_quitting_notices_them(windows, scene_file):
    ui = windows.open(scene_file.parent)  # as a course
    ui.click((0, 0.5))
    os.utime(scene_file, (0, 0))
    answering(lambda: ui.command("Save"))
    scene_file.unlink()
    answering(lambda: ui.command("Save"))
    assert points_in(scene_file) == 3
    ui.click((0, -0.5))
    scene_file.write_text("Typed by hand, and not finished")
    windows.answer = "save"
    answering(ui.window.close, "Cancel")
    assert ui.window.isVisible() and "by hand" in scene_file.read_text()


def test_a_stroke_is_copied_aside_while_it_goes_on(ui, home):
    def copied():
        return [points_in(each) for each in home.glob("recovery/*.mlab")]

    ui.load()
    ui.run_down()
    ui.command("Brush")
    ui.press((-1.5, 0))
    for x in (0, 1.5):
        before = len(ui.xy)
        ui.move((x, 0))
        wait_until(lambda before=before: len(ui.xy) > before and copied() == [len(ui.xy)])
    assert ui.store.gesture and not ui.steps
    ui.store.abort_gesture()
    wait_until(lambda: not list(home.glob("recovery/*.mlab")))
    ui.release((1.5, 0))


def test_every_abandoned_copy_is_offered_in_turn(windows, home):
    (folder := home / "recovery").mkdir(parents=True)
    for age, name in enumerate(("newest", "damaged", "older", "oldest"), 1):
        path = folder / f"{age}-{name}.mlab"
        files.save(Scene(drawn(TWO * age)), path)
        if name == "damaged":
            path.write_text("{")
        os.utime(path, (1e9 - age, 1e9 - age))
    ui = windows.open()
    answer_offer(ui, "Restore")
    assert len(ui.xy) == 2 and "“damaged”" in offer(ui)
    answer_offer(ui, "Restore")
    ui.dialog(QMessageBox).accept()
    windows.answer = "cancel"
    answer_offer(ui, "Restore")
    assert len(ui.xy) == 2 and "“older”" in offer(ui)
    answer_offer(ui, "Discard")
    windows.answer = "discard"
    answer_offer(ui, "Restore")
    assert len(ui.xy) == 8 and not offer(ui)
    assert ui.window.close()
    assert [each.name for each in folder.iterdir()] == ["2-damaged.mlab"]


def test_edited_lessons_are_copied_aside_and_asked_about_at_quit(ui, windows, home, tmp_path):
    windows.ask_for_real()
    names = []
    for place in range(4):
        ui.window.course.open(place)
        if place:  # the first is only looked at
            ui.command("Clear")
            names.append(ui.store.workspace.origin.name)
    ui.command("Back to My Work")
    wait_until(lambda: len(list(home.glob("recovery/*.mlab"))) == 3)
    (question,) = answering(ui.window.close, "Cancel")
    assert all(name in question for name in names) and ui.window.isVisible()
    windows.pick(tmp_path / "kept.mlab")
    answering(ui.window.close, "Save", "Discard All")
    assert not ui.window.isVisible() and points_in(tmp_path / "kept.mlab") == 0
    assert not list(home.glob("recovery/*"))
