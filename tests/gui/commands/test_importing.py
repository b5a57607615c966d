"""The import dialog's choices, test points, and dates."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from marginlab import files
from marginlab.box import Box
from marginlab.gui.canvas.hover import about_spot
from marginlab.gui.dialogs.importing import ImportDialog
from marginlab.gui.figure.export import as_bytes
from marginlab.picture import Lattice
from support import tables


@pytest.fixture
def pick(ui, windows, tmp_path):
    """Runs a command on a file with that content."""

    def picked(command, data, name="data"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        windows.pick(tmp_path / name)
        if command:
            ui.command(command)
            ui.settle()

    return picked


def choose(ui, chooser, key):
    assert chooser.isVisible()
    ui.choose(chooser, key)
    ui.settle()


def confirm(ui, dialog):
    QTest.mouseClick(dialog.ok, Qt.LeftButton)
    ui.settle()


def test_another_sheet_is_shown_in_the_same_dialog_and_is_not_offered_as_its_own_test(ui, pick):
    book = tables.xlsx(A=[(1, 2, "p"), (3, 4, "q")], B=[(5, 6, "p"), (7, 8, "q")])
    pick("Open", book)
    dialog = ui.dialog(ImportDialog)
    ui.choose(dialog.file.sheet, "B")
    assert dialog.isVisible() and not dialog.ok.isEnabled()
    ui.settle()
    assert dialog.rows.item(0, 0).text() == "5"
    choose(ui, dialog.file.sheet, "A")
    confirm(ui, dialog)
    pick("Open Test Points", book)
    dialog = ui.dialog(ImportDialog)
    assert dialog.file.sheet.key == "B"
    confirm(ui, dialog)
    assert (ui.xy[:, 0].tolist(), ui.document.test.values[:, 0].tolist()) == ([1, 3], [5, 7])


def test_a_doubt_brings_the_dialog_which_can_settle_it(ui, pick):
    pick("Open", "0;1\n20;900\n30;30.000\n")
    dialog = ui.dialog(ImportDialog)
    assert "names" in dialog.remarks.text() and "30.000" in dialog.remarks.text()
    choose(ui, dialog.file.header, "yes")
    choose(ui, dialog.task, "regress")
    choose(ui, dialog.decimal, ",")
    assert not dialog.remarks.isVisible()
    confirm(ui, dialog)
    assert ui.xy.tolist() == [[20, 900], [30, 30_000]]


def test_encoding_labels_and_rows(ui, pick):
    data = "год,длина,масса\n1,1.5,2.5\n2,3.5,4.5\n1,5.5,6.5\n".encode("cp1251")
    pick("Open and Choose Columns", data)
    dialog = ui.dialog(ImportDialog)
    assert "cp1252" in dialog.remarks.text()
    choose(ui, dialog.file.encoding, "utf-8")
    assert not dialog.ok.isEnabled() and "Line 1" in dialog.plot.figure.message
    choose(ui, dialog.file.encoding, "cp1251")
    pick(None, "EU\nEU\nNA\n", "labels")
    choose(ui, dialog.file.labels, "other")
    QTest.keyClicks(dialog.file.where, "1=1")
    QTest.keyClick(dialog.file.where, Qt.Key_Return)
    ui.settle()
    for chooser, key in ((dialog.x_column, "1"), (dialog.y_column, "2"), (dialog.positive, "NA")):
        choose(ui, chooser, key)
    confirm(ui, dialog)
    points = ui.document.points
    assert (points.columns, points.classes) == (("длина", "масса"), ("EU", "NA"))
    assert points.values.tolist() == [[1.5, 2.5], [5.5, 6.5]]


def test_a_guessed_encoding_is_named_without_a_dialog(ui, pick):
    pick("Open", "Größe,b,c\n0,0,p\n1,1,q\n".encode("cp1252"))
    assert len(ui.xy) == 2 and any("cp1252" in text for text in ui.window.toasts.cards)


def test_test_points_keep_their_features_and_an_export_does_not_drop_them_in_silence(
    ui, pick, tmp_path
):
    pick("Open", "1 0:1 1:1\n-1 0:2\n")
    pick("Open Test Points", "1 1:5\n", "test")
    assert ui.document.test.values.tolist() == [[0, 5]]
    pick("Export Points", "", "points.csv")
    assert any("1 test point" in text for text in ui.window.toasts.cards)
    pick("Export Test Points", "", "test.csv")
    assert (tmp_path / "test.csv").read_text() == "x,y,label\n0,5,1\n"


def test_dates_that_read_two_ways(ui, pick):
    pick("Open", "day,level\n01/02/1970,1.5\n01/03/1970,2.5\n")
    dialog = ui.dialog(ImportDialog)
    assert "day or the month" in dialog.plot.figure.message
    choose(ui, dialog.dates, "day-first")
    confirm(ui, dialog)
    assert ui.xy[:, 0].tolist() == [31, 59]
    text = files.scene_to_text(ui.store.workspace.scene)
    assert '"version": 2' in text
    ui.show(files.scene_from_text(text))
    assert ui.canvas.axes[0].caption == "day (1970)"
    assert b"9 Feb" in as_bytes(ui.canvas.page(), ".svg")
    ui.key("T")
    table = ui.sidebar.points.model
    assert table.data(table.index(1, 0), Qt.DisplayRole) == "1970-03-01"
    assert table.setData(table.index(1, 0), "1970-03-02") and ui.xy[1, 0] == 60
    spot = about_spot(np.array([31.5, 2.0]), Lattice(Box(0, 8, 0, 8), 8, 8), ui.document, None)
    assert spot.startswith("day = 1970-02-01 ")


BIRDS = """id,kind,bill,wing,mass,age,count
1,wren,1,10,100,1,1
2,tit,2,30,200,NA,2
3,owl,3,20,400,3,1
4,owl,4,40,300,4,3
5,tit,5,60,500,5,1
6,wren,6,50,600,6,1
"""


def test_a_wide_table_keeps_its_columns_and_classes_and_its_test_file_follows(ui, pick):
    pick("Open", BIRDS)
    dialog = ui.dialog(ImportDialog)
    for chooser, key in (
        (dialog.label_column, "1"),
        (dialog.x_column, "2"),
        (dialog.y_column, "3"),
    ):
        choose(ui, chooser, key)
    choose(ui, dialog.weights, "6")
    assert dialog.classes.key == "all" and not dialog.positive.isVisible()
    assert "age" in dialog.remarks.text() and "6 points with 3 columns" in dialog.summary.text()
    choose(ui, dialog.inputs, "ticked")
    dialog.input_list.findItems("age", Qt.MatchExactly)[0].setCheckState(Qt.Checked)
    ui.settle()
    assert "1 row with a missing value" in dialog.summary.text()
    confirm(ui, dialog)
    points = ui.document.points
    assert (points.columns, points.classes) == (
        ("bill", "wing", "mass", "age"),
        ("owl", "tit", "wren"),
    )
    assert points.roles.inputs == (0, 1, 3) and points.weights.tolist() == [1, 1, 3, 1, 1]
    pick("Open Test Points", "age,mass,kind,wing,bill\n7,700,tit,70,8\n", "test")
    test = ui.document.test
    assert (test.values.tolist(), test.labels.tolist()) == ([[8, 70, 700, 7]], [1])


def test_one_column_and_a_label_are_one_input(ui, pick):
    pick("Open", "hours,grade\n1,C\n2,C\n3,B\n4,B\n5,A\n6,A\n")
    dialog = ui.dialog(ImportDialog)
    assert (dialog.y_column.key, dialog.classes.key) == ("", "all")
    choose(ui, dialog.classes, "two")
    choose(ui, dialog.positive, "A")
    confirm(ui, dialog)
    assert ui.document.points.plane.tolist() == [[k, 1 if k > 4 else -1] for k in range(1, 7)]
