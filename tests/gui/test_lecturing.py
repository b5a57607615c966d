"""A lesson given, and written, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

from marginlab import files, lessons
from marginlab.files.scene.patches import scenes_of
from marginlab.gui.canvas.layers import LAYERS
from marginlab.gui.panels.slide import Slide
from marginlab.gui.state.preferences import Preferences
from marginlab.gui.theme import SCROLL_BAR
from marginlab.gui.views.host import MOST_VIEWS, VIEWS
from marginlab.gui.widgets.readout import Readout
from marginlab.solvers.bounds import BOUNDS
from support.driver import pixels_of, spin, wait_until
from support.lessons import STEPS, at_step, lesson, lesson_text


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "course").mkdir()
    (folder / "1.mlab").write_text(lesson_text(*STEPS, title="Bands"))
    (folder / "2.mlab").write_text(lesson_text({"title": "One"}, {"title": "Two"}, title="End"))
    return folder


def labels(figure):
    return {getattr(mark, "label", "") for mark in figure.marks} - {""}


def captions(ui):
    return [tile.caption for tile in ui.window.headline.tiles]


def test_built_in_steps_name_only_views_and_layers_that_exist():
    made_up = [lesson(*STEPS)]
    for scene in [e.scene() for course in lessons.courses() for e in course.entries] + made_up:
        for each in scenes_of(scene.document.lesson) if scene.document.lesson else [scene]:
            assert {view.kind for view in each.layout.views} <= set(VIEWS)
            assert set(each.layout.layers) <= set(LAYERS) and len(each.layout.views) <= MOST_VIEWS


def test_page_down_alone_presents_a_course(ui, windows, folder):
    window = ui.window
    window.opening.open(folder)
    ui.key("P")
    window.setWindowState(Qt.WindowNoState)
    window.resize(1280, 720)
    ui.settle()
    assert window.title_bar.titles.title == "The widest band"
    assert "separate the classes" in window.slide.text.prose.text
    assert window.slide.text.prose.complete and window.slide.text.pixels >= 22
    assert captions(ui) == ["Band width", "Support vectors", "Training error"]
    controls = window.presenter_slider
    assert [p.name for p, each in controls.sliders.items() if each.isVisible()] == ["reg_lambda"]
    assert np.ptp(ui.canvas.mapping.to_pixels(ui.xy), axis=0).max() > 350
    ui.key("]")
    strength = ui.document.model.strength
    ui.key("PgDown")
    ui.settle()
    assert ui.document.model.strength == strength > 0.1 and len(ui.xy) == 21
    assert not controls.isVisible() and "Answer" not in window.slide.text.prose.text
    ui.key("PgDown")
    assert "Answer" in window.slide.text.prose.text and "Boundary" in labels(ui.canvas.figure)
    (view,) = ui.host.views
    assert view.charts[0].isVisible() and view.charts[0].plain.marks
    assert not any(each.isVisible() for each in view.findChildren(QAbstractButton))
    seen = []
    for key in ("PgDown",) * 4 + ("PgUp",) * 2:
        ui.key(key)
        seen.append(window.title_bar.titles.title)
    assert seen == ["A first bound", "One", "Two", "Two", "One", "A first bound"]
    assert (window.width(), window.height()) == (1280, 720)


def test_a_hidden_fit_and_an_untaught_bound_show_nowhere(ui, folder):
    window = ui.window
    window.opening.open(folder)
    ui.key("PgDown")
    ui.settle()
    ui.move(ui.xy[0])
    assert (
        not labels(ui.canvas.figure) & {"Boundary", "Free SV"}
        and ui.picture().side((0.2, 0.9)) == 0
    )
    assert "x" in window.status.spot.text() and "f =" not in window.status.spot.text()
    assert not ui.canvas.facts.isVisible() and not ui.host.views[0].charts[0].plain.marks
    assert [tile.value for tile in window.headline.tiles] == ["?"]
    assert not window.commands["Copy Results"].isEnabled()
    ui.key("Ctrl+0")
    ui.key("T")
    assert not ui.sidebar.results.bars.isVisible() and not ui.sidebar.points.isVisible()
    assert ui.sidebar.results.numbers.rows == []
    ui.push(window.note.reveal)
    assert ui.sidebar.results.numbers.rows and not any(
        each.topic for each in ui.sidebar.results.bars.entries
    )
    assert not [w for w in window.findChildren(QLabel) if w.isVisible() and "bound" in w.text()]
    ui.key("PgDown")
    ui.settle()
    titles = {bound.title for bound in BOUNDS.values()}
    drawn = set().union(*(labels(chart.plain) for chart in ui.host.views[0].charts))
    assert drawn & titles == {BOUNDS["margin-l2"].title} and len(captions(ui)) == 2
    ui.key("Ctrl+0")
    assert [each.topic for each in ui.sidebar.results.bars.entries if each.verdict] == ["margin-l2"]


def test_the_place_is_remembered_and_browsing_needs_no_saving(ui, windows, folder):
    ui.window.opening.open(folder)
    ui.key("Shift+PgDown")
    ui.key("PgDown")
    assert ui.window.close() and windows.asked == []
    again = windows.open()
    again.key("PgDown")
    assert again.document.step.title == "Two"


def test_a_lesson_is_written_reordered_and_saved(ui, windows, tmp_path):
    editor = ui.window.editor
    ui.key("Ctrl+K")
    QTest.keyClicks(editor.title, "Moons")
    QTest.keyClicks(editor.fields["text"], r"A **curve**, $\input")
    assert r"\input" in editor.problem.text() and r"\input" not in ui.document.step.text
    editor.fields["text"].setPlainText("A **curve**, $f = 0$")
    wait_until(lambda: ui.window.note.text.prose.complete)
    assert ui.window.note.text.prose.text.startswith("A curve,") and editor.problem.isHidden()
    ui.click(ui.spot_in(ui.canvas, 0.9, 0.3))
    assert len(ui.xy) == 51
    ui.store.set_layer("band", False)
    ui.push(editor.add)
    QTest.keyClicks(editor.title, "More")
    ui.push(editor.up)
    assert [editor.list.item(at).text() for at in range(2)] == ["1.  More", "2.  Moons"]
    ui.push(editor.delete)
    assert (editor.title.text(), len(ui.xy)) == ("Moons", 50)
    ui.command("Undo")
    assert (editor.title.text(), len(ui.xy)) == ("More", 51)
    windows.pick(tmp_path / "mine.mlab")
    ui.command("Save")
    first, second = scenes_of(files.read_file(tmp_path / "mine.mlab").document.lesson)
    assert (len(first.document.points), len(second.document.points)) == (51, 50)
    assert (first.layout.layers.get("band"), second.layout.layers.get("band")) == (False, None)
    ui.push(editor.preview)
    assert ui.window.title_bar.isVisible() and ui.window.title_bar.titles.title == "More"


def test_a_views_formula_has_its_full_height_unless_the_step_has_its_own(ui):
    patch = {"sample": {"population": "line"}, "view": {"views": [{"kind": "weight-space"}]}}
    ui.show(lesson({"patch": patch}, {"formula": "w"}))
    (view,) = ui.host.views
    for _ in ("in the window", "presenting"):
        ui.settle()
        assert view.formula.height() >= view.formula.heightForWidth(view.formula.width()) > 15
        assert view.controls.isVisible() != ui.store.theme.presenting
        ui.command("Present")
    ui.command("Present")
    ui.key("PgDown")
    assert ui.host.views == [view] and not view.formula.isVisible()


def test_a_question_stands_clear_of_the_formula_above_it(ui):
    ui.show(lesson({"formula": r"\sup_g \frac{1}{n}", "question": "Why?"}))
    ui.command("Present")
    wait_until(lambda: (prose := ui.window.slide.text.prose) and prose.complete)
    image = pixels_of(ui.window.slide.text.grab().toImage()).astype(int)
    in_box = (image[:, 2] != image[0, 2]).any(axis=1)
    top = in_box.argmax()
    assert top > 30 and (image[top - 1] == image[0, 2]).all()


def test_a_steps_text_settles_where_a_scroll_bar_would_let_smaller_type_fit(ui):
    ui.show(lesson({"text": "A few words of a step. " * 9}))
    slide = Slide(ui.session)
    slide.show()
    slide.text.fit(40, 8, 300)

    def height_at(width, room):
        slide.resize(width, room)
        spin()
        spin()
        return slide.text.minimumHeight()

    heights = {width: height_at(width, 900) for width in range(300, 480, SCROLL_BAR)}
    width = max(list(heights)[1:], key=lambda each: heights[each] - heights[each - SCROLL_BAR])
    narrow, wide = heights[width - SCROLL_BAR], heights[width]
    assert narrow + 4 < wide
    assert height_at(width, 50) == wide and slide.area.verticalScrollBar().isVisible()
    assert height_at(width, (narrow + wide) // 2 + 16) == wide
    assert slide.text.prose.width <= slide.text.width()
    slide.close()


def test_the_pen_and_the_pointer_draw_and_edit_nothing(ui):
    before, red = ui.document, ui.store.theme.bad
    ui.key("W")
    ui.drag((-0.5, 0.8), (0.5, 0.8))
    ui.key("Q")
    ui.click((0, -0.8))
    assert ui.picture().has(red, (0, 0.8)) and ui.picture().has(red, (0, -0.8))
    assert ui.document == before
    ui.key("Esc")
    ui.click((0, -0.8))
    assert len(ui.xy) == len(before.points) + 1
    ui.key("Shift+W")
    assert not ui.picture().has(red, (0, 0.8))


def test_the_results_are_whole_in_the_largest_type(ui):
    results = ui.window.sidebar.results
    ui.window.appearance.set_text_size(150)
    ui.settle()
    assert results.width() <= results.parentWidget().width()
    for each in results.findChildren(Readout):
        assert each.height() >= len(each.rows) * each.fontMetrics().height()


def test_a_window_opens_in_the_text_size_that_was_stored(windows):
    usual = windows.open().window.model.font().pointSizeF()
    Preferences().put("text_size", "150")
    assert windows.open().window.model.font().pointSizeF() == 1.5 * usual


def test_the_text_size_changes_the_window_and_its_figures(ui):
    def heights():
        spin()
        return ui.window.status.hint.fontMetrics().height(), ui.canvas.theme.font().pixelSize()

    usual = heights()
    ui.command("150%")
    large = heights()
    ui.command("100%")
    assert np.divide(large, usual) == pytest.approx(1.5, abs=0.15) and heights() == usual


def test_the_proof_follows_the_mouse_while_presenting(ui):
    ui.show(at_step("course-a", "largest-gap", "One point has little say").scene)
    ui.command("Present")
    for _ in ("the answer", "the next step"):
        ui.key("PgDown")
        ui.settle()
    (view,) = ui.host.views
    centre, jumped = view.result.corridor.centre, view.result.corridor.moved
    assert view.result.value == pytest.approx(centre + 1 / 30)
    ui.drag(ui.xy[jumped], -ui.xy[jumped])
    ui.settle()
    assert view.result.corridor.centre == centre
    assert centre - 1 / 30 <= view.result.value < centre + 0.01


def test_copied_results_have_only_the_bounds_that_the_step_has_reached(ui):
    def copied(bounds):
        ui.show(lesson(STEPS[0] | {"bounds": bounds}))
        ui.command("Copy Results")
        text = QGuiApplication.clipboard().text()
        assert "Training errors" in text
        return [name for name in BOUNDS if f"  {name} " in text], "Leading bound" in text

    assert copied([]) == ([], False)
    assert copied(["margin-l2"]) == (["margin-l2"], False)
    assert copied(["compression"]) == (["compression"], True)
