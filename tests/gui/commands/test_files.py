import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QLabel, QMessageBox, QPushButton

from marginlab import files
from marginlab.dataset import Dataset
from marginlab.document import Document, Scene
from marginlab.gui.dialogs.importing import ImportDialog
from support.data import public_data
from support.driver import spin, wait_until
from tests.support.tables import named

TWO = "width,height,kind\n0,0,cat\n2,0,dog\n"
WIDE = "id,a,b,c,kind\n1,0,5,1,x\n2,1,6,2,y\n3,2,7,NA,z\n4,3,8,4,z\n"


@pytest.fixture
def write(tmp_path):
    def written(text, name="data.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return written


def opened(ui, path):
    ui.window.opening.open(path)
    ui.settle()


def answer_toast(ui, choice):
    buttons = ui.window.toasts.findChildren(QPushButton)
    next(each for each in buttons if each.isVisible() and each.text() == choice).click()
    ui.settle()


def test_an_obvious_file_opens_at_once_with_its_names_and_can_be_undone(ui, write):
    before = ui.document
    opened(ui, write(TWO))
    figure = ui.canvas.figure
    assert (figure.x.label, figure.y.label) == ("width", "height")
    assert {"dog (+1)", "cat (−1)"} <= {getattr(mark, "label", "") for mark in figure.marks}
    assert ui.window.windowTitle().startswith("data.csv")
    ui.key("Ctrl+Z")
    assert ui.document == before and "data.csv" not in ui.window.windowTitle()


def test_a_failed_open_names_the_line_and_leaves_the_work(ui, write):
    ui.click((0, 0.9))
    before = ui.document
    opened(ui, write("x,y,label\n0,0,-1\n1,0,-1\n2,1O.5,1\n3,1,1\n4,1,1\n"))
    assert "1O.5" in ui.dialog(QMessageBox).text()
    assert ui.document is before


def test_the_dialog_asks_for_columns_and_classes(ui, write):
    opened(ui, write(WIDE))
    dialog = ui.dialog(ImportDialog)
    ui.choose(dialog.classes, "two")
    for chooser, key in ((dialog.x_column, "1"), (dialog.y_column, "3"), (dialog.positive, "z")):
        ui.choose(chooser, key)
    ui.choose(dialog.negative, "x")
    ui.settle()
    assert "1 row with a missing value" in dialog.summary.text()
    dialog.ok.click()
    ui.settle()
    points = ui.document.points
    assert (points.plane.tolist(), points.signs.tolist()) == ([[0, 1], [3, 4]], [-1, 1])
    assert points.columns == ("a", "b", "c")
    assert ui.sidebar.results.numbers.value("Rows skipped").startswith("1")


def test_every_public_data_file_opens(ui):
    folder = public_data("synth.tr").parent
    paths = [path for path in folder.iterdir() if path.is_file() and path.suffix != ".md"]
    for path in paths:
        opened(ui, path)
        for dialog in ui.window.findChildren(ImportDialog):
            dialog.ok.click()
            ui.settle()
        assert ui.store.workspace.origin.name == path.name
        assert ui.runner.analysis.fit.status == "optimal", path.name


def test_unequal_scales_bring_an_offer_to_standardise(ui, write):
    opened(ui, write("age,salary,bought\n20,30000,0\n25,80000,0\n45,40000,1\n50,90000,1\n"))
    answer_toast(ui, "Standardise")
    assert ui.solution.model.standardize


def test_paste_and_drop_use_the_same_reader(ui, write):
    QGuiApplication.clipboard().setText("x\ty\tlabel\r\n0,5\t0\trot\r\n2,5\t0\tweiß\r\n")
    ui.key("Ctrl+V")
    ui.settle()
    assert ui.xy.tolist() == [[0.5, 0], [2.5, 0]]
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(write(TWO))])
    ui.window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))
    ui.settle()
    assert ui.document.points.classes[1] == "dog"


def test_a_test_file_feeds_the_holdout_bound(ui, windows, write):
    opened(ui, write(TWO))
    windows.pick(write("width,height,kind\n3,1,dog\n-1,0,dog\n", "test.csv"))
    ui.command("Open Test Points")
    ui.settle()
    assert ui.sidebar.results.details.value("Test errors").startswith("1 of 2")
    assert ui.sidebar.results.bars.entry("holdout")


def test_a_saved_scene_gives_the_same_picture_and_numbers(ui, windows, tmp_path):
    ui.key("]")
    ui.wheel((0.2, 0.2), 2)
    ui.command("θ Band")
    ui.open_view("losses")
    assert ui.window.isWindowModified()
    windows.pick(tmp_path / "mine.mlab")
    ui.key("Ctrl+S")
    assert not ui.window.isWindowModified()
    again = windows.open(tmp_path / "mine.mlab")
    assert again.host.view_of("losses") and again.document == ui.document
    assert again.canvas.mapping.box == pytest.approx(ui.canvas.mapping.box)
    assert again.window.headline.tiles == ui.window.headline.tiles


def test_saving_never_writes_over_an_imported_file(ui, windows, write, tmp_path):
    opened(ui, provenance := write(TWO))
    ui.click((1, 0.3))
    windows.pick(tmp_path / "scene.mlab")
    ui.key("Ctrl+S")
    assert provenance.read_text() == TWO and (tmp_path / "scene.mlab").exists()


def test_unsaved_work_is_asked_about_and_a_failed_save_keeps_the_window(ui, windows, tmp_path):
    ui.click((0, 0.9))
    windows.answer = "cancel"
    ui.command("New")
    assert not ui.window.close() and len(ui.xy) == 51 and len(windows.asked) == 2
    windows.answer = "save"
    windows.pick(tmp_path / "no such folder" / "a.mlab")
    assert not ui.window.close()
    assert "does not exist" in ui.dialog(QMessageBox).text()


def test_exports_and_copies(ui, windows, write, tmp_path):
    opened(ui, write(TWO))
    for command, name in (
        ("Export Results", "r.json"),
        ("Export Per-Point Table", "t.csv"),
        ("Export Points", "p.tsv"),
    ):
        windows.pick(tmp_path / name)
        ui.command(command)
    assert json.loads((tmp_path / "r.json").read_text())["w"] == pytest.approx([1, 0])
    assert len((tmp_path / "t.csv").read_text(encoding="utf-8").splitlines()) == 3
    assert (tmp_path / "p.tsv").read_text() == TWO.replace(",", "\t")
    ui.command("Copy as Python")
    namespace = {}
    exec(QGuiApplication.clipboard().text(), namespace)
    assert namespace["fit"].w == pytest.approx([1, 0])
    ui.command("Copy Figure")
    assert QGuiApplication.clipboard().image().size() == ui.canvas.size() * 2


def test_users_text_stays_text(ui, tmp_path):
    evil = "<b>a&b</b>"
    document = Document(
        named(Dataset.from_signs([(0, 0), (1, 1)], [1, -1]), *[evil] * 5), title=evil, note=evil
    )
    files.save(Scene(document), tmp_path / "s.mlab")
    opened(ui, tmp_path / "s.mlab")
    ui.move((0, 0))
    holders = [each for each in ui.window.findChildren(QLabel) if evil in each.text()]
    assert len(holders) >= 2 and all(each.textFormat() == Qt.PlainText for each in holders)
    assert ui.window.note.text.prose.text == ui.window.note.titles.title == evil
    assert "a&&b" in ui.window.commands["Class +1"].iconText()


def test_work_left_by_a_dead_window_is_offered_back_but_a_live_ones_is_not(windows, home):
    first = windows.open()
    first.click((0, 0.9))
    wait_until(lambda: list(home.glob("recovery/*.mlab")))
    second = windows.open()
    assert not second.window.toasts.cards
    second.click((0, -0.9))
    wait_until(lambda: len(list(home.glob("recovery/*.mlab"))) == 2)
    assert second.window.close()
    first.window.shut_down(keep_work=True)
    third = windows.open()
    answer_toast(third, "Restore")
    assert third.document.points == first.document.points and third.window.isWindowModified()
    assert third.window.close()
    assert list(home.glob("recovery/*")) == []


def test_recent_files_the_theme_and_the_layout_are_remembered(windows, write):
    first = windows.open(path := write(TWO))
    first.command("Dark")
    first.push(first.window.sections[-1].heading)
    first.window.splitter.moveSplitter(310, 1)
    first.window.close()
    second = windows.open()
    assert second.window.preferences.recent_files() == [path]
    assert second.store.theme.dark and second.window.assumptions.isVisible()
    assert second.window.splitter.sizes()[0] == 310


@pytest.mark.parametrize(
    "damage",
    [
        np.random.default_rng(0).bytes(3000),
        b"[General]\ngeometry=AAAA\ncolumns=1,2\ntheme=@Size(1 2)\n",
    ],
    ids=["noise", "wrong values"],
)
def test_damaged_settings_and_recovery_files_do_not_stop_a_start(windows, home, damage):
    (home / "recovery").mkdir(parents=True)
    (home / "settings.ini").write_bytes(damage)
    (home / "recovery" / "old.mlab").write_bytes(damage)
    ui = windows.open()
    assert ui.solution.status == "optimal"
    answer_toast(ui, "Restore")
    assert "could not be restored" in ui.dialog(QMessageBox).text()


def test_lessons_never_touch_unsaved_work(ui, windows):
    ui.click((0, 0.9))
    mine = ui.document
    ui.key("PgDown")
    first = ui.document
    assert ui.window.note.isVisible() and first.step.title == ui.window.note.titles.title
    ui.key("Ctrl+L")
    ui.key("Shift+PgDown")
    assert ui.document.title != first.title
    ui.key("Shift+PgUp")
    assert len(ui.xy) == 0
    ui.key("Home")
    assert ui.document == first
    ui.command("Back to My Work")
    assert ui.document == mine and ui.steps == ["Add Point"] and windows.asked == []


def test_a_folder_of_scenes_is_a_course_and_a_bad_one_can_be_passed(ui, windows, tmp_path):
    for number in (1, 10):
        files.save(Scene(replace(ui.document, title=f"Mine {number}")), tmp_path / f"{number}.mlab")
    (tmp_path / "2.mlab").write_text("{")
    windows.pick(tmp_path)
    ui.command("Open a Folder of Scenes")
    ui.click((0, 0.9))
    ui.key("PgDown")
    assert "could not be opened" in ui.document.note
    ui.key("PgDown")
    spin()
    assert ui.document.title == "Mine 10"
    windows.answer = "save"
    assert ui.window.close() and windows.asked == ["1.mlab"]
    assert len(files.read_file(tmp_path / "1.mlab").document.points) == 51
