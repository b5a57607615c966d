import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from support.driver import MIDDLE, RIGHT, wait_until

CORNERS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]


@pytest.fixture
def four(ui):
    ui.load(CORNERS, [-1, -1, 1, 1])
    return ui


def test_clicks_add_each_class_exactly_under_the_cursor(ui):
    ui.load()
    spots = [ui.place(xy) for xy in ((0.3, 0.7), (-1.2, 0.1), (1, -1))]
    ui.click(spots[0])
    ui.click(spots[1], RIGHT)
    ui.click(spots[2], keys=Qt.ShiftModifier)
    assert ui.xy == pytest.approx(np.array([ui.data_at(spot) for spot in spots]), abs=1e-12)
    assert ui.document.points.signs.tolist() == [1, -1, -1]
    assert ui.steps == ["Add Point"] * 3


def test_the_mapping_agrees_with_pyqtgraph_whose_axes_are_drawn(four):
    spot = four.canvas.viewport().mapFrom(four.window, four.place((0.5, -1.5)))
    theirs = four.canvas.view.mapSceneToView(four.canvas.mapToScene(spot))
    assert (theirs.x(), theirs.y()) == pytest.approx((0.5, -1.5), abs=0.01)


def test_switching_the_class_swaps_the_buttons(ui):
    ui.load()
    ui.key("X")
    ui.click((0, 0))
    ui.click((1, 1), RIGHT)
    assert ui.document.points.signs.tolist() == [-1, 1]


def test_a_drag_is_one_step_and_the_fit_follows_before_the_release(four):
    four.press((1, 1))
    four.move((0.2, 0.5))
    four.settle()
    assert four.solution.X[3] == pytest.approx((0.2, 0.5), abs=0.02)
    four.move((0.1, 0))
    four.release((0.1, 0))
    assert four.steps == ["Move Point"]
    four.key("Ctrl+Z")
    assert four.xy.tolist() == [list(each) for each in CORNERS]
    four.key("Ctrl+Shift+Z")
    assert four.xy[3] == pytest.approx((0.1, 0), abs=0.02)


def test_a_click_that_slips_selects_and_moves_nothing(four):
    spot = four.place((1, 1))
    four.drag(spot, spot + QPoint(2, 0), steps=1)
    assert four.store.selection.tolist() == [3]
    assert four.steps == []


def test_escape_takes_back_a_drag(four):
    four.press((1, 1))
    four.move((0, 0))
    four.key("Esc")
    four.move((0.5, 0))
    four.release((0.5, 0))
    assert four.xy[3].tolist() == [1, 1]
    assert four.steps == []


def test_an_edit_in_mid_drag_ends_the_drag(four):
    four.press((1, 1))
    four.move((0, 0))
    four.key("Ctrl+L")
    four.move((0.5, 0))
    four.release((0.5, 0))
    assert len(four.xy) == 0
    assert four.steps == ["Move Point", "Clear"]


def test_a_fast_brush_stroke_leaves_no_gaps_and_the_eraser_misses_nothing(ui):
    ui.load()
    ui.key("B")
    ui.drag((-1.5, 0), (1.5, 0), steps=1)
    assert np.diff(np.sort(ui.xy[:, 0])).max() < 0.4
    assert np.ptp(ui.xy[:, 0]) > 2.6
    near = int((np.abs(ui.xy[:, 1]) < 0.1).sum())
    ui.key("E")
    ui.drag((-1.9, 0), (1.9, 0), steps=1)
    assert near > 0
    assert not (np.abs(ui.xy[:, 1]) < 0.1).any()
    assert ui.steps == ["Brush", "Erase"]


def test_a_selection_is_moved_relabelled_and_deleted(four):
    four.key("S")
    four.drag((0.5, -1.5), (1.5, 1.5))
    assert four.store.selection.tolist() == [2, 3]
    four.drag((1, 1), (1.5, 1.25))
    assert four.xy[2:] == pytest.approx(np.array([(1.5, -0.75), (1.5, 1.25)]), abs=0.02)
    four.key("L")
    assert four.document.points.signs.tolist() == [-1] * 4
    four.key("Del")
    assert len(four.xy) == 2
    assert four.steps == ["Move 2 Points", "Relabel 2 Points", "Delete 2 Points"]


def test_held_arrow_keys_nudge_in_one_step(four):
    four.click((1, 1))
    for _ in range(5):
        four.key("Right")
    assert four.xy[3, 0] > 1.03
    assert four.steps == ["Nudge"]


def test_snapping_gives_round_coordinates(ui):
    ui.load()
    ui.key("G")
    ui.click((0.63, -1.17))
    assert ui.xy.tolist() == [[0.6, -1.2]]


def test_the_table_takes_typed_coordinates_and_names_a_slip(four):
    four.key("T")
    table = four.sidebar.points.table
    for text in ("0,25", "1O"):
        table.edit(table.model().index(2, 1))
        editor = table.indexWidget(table.model().index(2, 1))
        QTest.keyClicks(editor, text)
        four.settle()  # the last edit's fit arrives, and must leave the typing alone
        assert editor.text() == text
        QTest.keyClick(editor, Qt.Key_Return)
        wait_until(lambda: table.indexWidget(table.model().index(2, 1)) is None)
    assert four.xy[2].tolist() == [1, 0.25]
    assert any("1O" in text for text in four.window.toasts.cards)


def test_the_table_and_the_canvas_share_the_selection(four):
    four.key("T")
    table = four.sidebar.points.table
    table.selectRow(1)
    assert four.store.selection.tolist() == [1]
    four.click((1, -1))
    assert [index.row() for index in table.selectionModel().selectedRows()] == [2]


def test_panning_adds_no_point(four):
    before = four.canvas.mapping.box
    four.drag((0, 0), (0.5, 0), MIDDLE)
    assert four.canvas.mapping.box.left == pytest.approx(before.left - 0.5, abs=0.02)
    four.window.model.offset.setFocus()  # where Space would otherwise untick a box
    four.move((0, 0.1))
    QTest.keyPress(four.window.windowHandle(), Qt.Key_Space)
    four.drag((0, 0), (0, 0.5))
    QTest.keyRelease(four.window.windowHandle(), Qt.Key_Space)
    assert four.canvas.mapping.box.bottom == pytest.approx(before.bottom - 0.5, abs=0.02)
    assert four.steps == []


def test_the_wheel_zooms_about_the_cursor_and_one_key_fits_the_view(four):
    spot, width = four.place((1, 1)), four.canvas.mapping.box.width
    under = four.data_at(spot)
    four.wheel(spot, 3)
    assert four.canvas.mapping.box.width == pytest.approx(width / 1.2**3)
    assert four.data_at(spot) == pytest.approx(under)
    four.key("F")
    left, right, bottom, top = four.canvas.mapping.box
    assert -1.5 < left < -1 and 1 < right < 1.5 and bottom < -1 and top > 1


def test_zooming_stops_before_float64_does(four):
    for _ in range(60):
        four.wheel(four.spot_in(four.canvas, 0.7, 0.3), 5)
    four.settle()
    assert four.canvas.mapping.box.width > 1e-13


def test_the_view_holds_still_while_editing(ui):
    ui.load()
    before = ui.canvas.mapping
    ui.click((1, 1))
    ui.click((-1, -1), RIGHT)
    ui.drag((1, 1), ui.place((1, 1)) + QPoint(400, 0))
    ui.settle()
    assert ui.canvas.mapping == before


def test_scales_are_equal_unless_that_is_useless_and_then_the_canvas_says_so(ui):
    ui.load([(0, 0), (4, 2)], [1, -1], box=None)
    across, up = ui.canvas.picture_request.lattice.pixel
    assert across == pytest.approx(up, rel=0.01)
    assert ui.canvas.figure.footnote == ""
    ui.load([(20, 30000), (50, 90000)], [1, -1], box=None)
    assert "different scales" in ui.canvas.figure.footnote


def test_the_demonstration_edits(four):
    four.load([*CORNERS, (3, 0)], [-1, -1, 1, 1, 1], method="hard-svm")
    four.key("K")
    four.settle()
    assert [3, 0] not in four.xy.tolist()
    assert four.solution.w == pytest.approx([1, 0])
    four.load([(1, 1), (3, 5)], [-1, 1])
    four.command("Centre")
    assert four.xy.tolist() == [[-1, -2], [1, 2]]


def test_a_form_keeps_a_refusal_in_sight(four):
    from marginlab.gui.dialogs.prompts import Form

    four.command("Scale")
    form = four.dialog(Form)
    form.fields["Multiply x by"].setText("0")
    form.accept()
    assert form.isVisible() and "0" in form.problem.text()
    form.fields["Multiply x by"].setText("10")
    form.accept()
    assert four.xy[3].tolist() == [10, 2]
    assert four.canvas.mapping.box.right > 10
