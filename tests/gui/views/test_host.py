import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from marginlab.document import Layout, ViewState
from marginlab.files import FileError, scene_from_text
from marginlab.gui.figure.marks import Markers
from marginlab.gui.views.host import VIEWS
from marginlab.populations import SIZE
from support.driver import spin, wait_until
from support.lessons import at_step

SIX = [(-1, -1), (-1, 1), (-1.6, 0.2), (1, -1), (1, 1), (1.5, 0)], [-1, -1, -1, 1, 1, 1]


def kinds(ui):
    return [view.kind for view in ui.host.views]


def add_by_mouse(ui, kind):
    """The button's menu runs its own event loop, so the second click comes from a timer."""
    menu = ui.sidebar.add_view.menu()

    def choose():
        action = next(each for each in menu.actions() if each.text() == VIEWS[kind].title)
        QTest.mouseClick(menu, Qt.LeftButton, pos=menu.actionGeometry(action).center())
        menu.close()

    menu.aboutToShow.connect(lambda: QTimer.singleShot(0, choose), Qt.SingleShotConnection)
    ui.click(ui.spot_in(ui.sidebar.add_view))
    wait_until(lambda: not menu.isVisible())
    ui.settle()
    return ui.host.view_of(kind)


def close_by_mouse(ui, kind):
    name = f"Close {VIEWS[kind].title}"
    ui.push(next(b for b in ui.host.findChildren(QToolButton) if b.accessibleName() == name))


def click_tab(ui, index):
    bar = ui.sidebar.tabBar()
    rect = bar.tabRect(index)
    ui.click(bar.mapTo(ui.window, (rect.topLeft() * 3 + rect.bottomRight()) / 4))


def place_of(chart, index):
    marks = (m for m in chart.plain.marks if isinstance(m, Markers) and m.points is not None)
    return next(m.xy[list(m.points).index(index)] for m in marks if index in m.points)


def test_a_second_view_opens_beside_the_first_and_each_can_be_closed(ui):
    losses = ui.open_view("losses")
    dual = add_by_mouse(ui, "dual")
    assert kinds(ui) == ["losses", "dual"] and ui.window.size().toTuple() == (1280, 720)
    assert all(
        not chart.viewport().visibleRegion().isEmpty() for chart in (*losses.charts, *dual.charts)
    )
    ui.key("Ctrl+1")
    assert kinds(ui) == ["losses", "compare"] and ui.host.views[0] is losses
    close_by_mouse(ui, "losses")
    assert kinds(ui) == ["compare"] and ui.sidebar.tabText(2) == "Compare"
    ui.push(ui.sidebar.close_views)
    assert ui.store.layout.views == () and ui.sidebar.results.isVisible()
    assert not ui.sidebar.isTabVisible(2) and not ui.sidebar.add_view.isVisible()


def test_the_views_come_back_with_their_options_after_a_look_at_the_results(ui):
    ui.load(*SIX)
    ui.open_view("losses")
    ui.push(add_by_mouse(ui, "sweep").with_bounds)
    click_tab(ui, 0)
    assert kinds(ui) == [] and ui.sidebar.results.isVisible()
    click_tab(ui, 2)
    ui.settle()
    assert kinds(ui) == ["losses", "sweep"]
    sweep = ui.host.views[1]
    assert sweep.state.options == {"bounds": False} and sweep.charts[1].isHidden()
    ui.push(sweep.with_bounds)
    assert sweep.state.options == {} and sweep.charts[1].isVisible()


def test_three_views_follow_a_drag_before_its_release(ui):
    ui.load(*SIX)
    losses, line = ui.open_view("losses"), add_by_mouse(ui, "beat")
    dual = add_by_mouse(ui, "dual")
    before = place_of(losses.charts[0], 5)[0]
    ui.press((1.5, 0))
    for to in ((1.6, -0.6), (1.9, -1.5)):
        ui.move(to)
    ui.settle()
    assert ui.store.gesture and ui.xy[5] == pytest.approx((1.9, -1.5), abs=0.03)
    assert place_of(losses.charts[0], 5)[0] == pytest.approx(ui.solution.values[5])
    assert ui.solution.values[5] > before + 0.3
    assert line.answered[0] is dual.answered[0] is ui.runner.analysis
    assert "Drag your line" in ui.canvas.figure.footnote and "Point 6" in ui.canvas.figure.footnote
    ui.release((1.9, -1.5))
    assert add_by_mouse(ui, "coins") is None


def test_a_long_study_holds_up_neither_the_fit_nor_another_view(ui):
    ui.type_in(ui.window.population.sliders[SIZE].field, "3000")
    line = ui.open_view("beat")
    ui.host.open("repeat", beside=True)
    wait_until(lambda: ui.session.study_queue.running and not line.stale)
    study, before = ui.session.study_queue.running, line.result
    ui.drag(line.handles[0], (-0.5, -0.5))
    ui.settle(queues=(ui.session.fit_queue, ui.session.view_queue))
    assert line.result.yours.objective != before.yours.objective
    assert ui.session.study_queue.running is study and not study.abandoned
    close_by_mouse(ui, "repeat")
    assert study.abandoned
    ui.settle()


def test_a_point_under_the_mouse_lights_up_in_the_other_views(ui):
    ui.load(*SIX, method="logistic")
    margins, multipliers = ui.open_view("losses").charts[1], add_by_mouse(ui, "dual").charts[1]
    ui.move(place_of(margins, 2), plot=margins)
    spin()
    assert ui.store.hovered == 2 and not len(ui.store.selection)
    assert multipliers.figure.marks[0].xy.tolist() == [place_of(multipliers, 2).tolist()]
    assert ui.picture().has(ui.store.theme.accent, SIX[0][2], 1, shift=(11, 0), tolerance=110)
    ui.move(SIX[0][4])
    assert margins.figure.marks[0].xy.tolist() == [place_of(margins, 4).tolist()]
    ui.move((0, 1.8))
    assert ui.store.hovered is None


def test_a_view_closed_in_mid_drag_leaves_nothing_on_the_canvas(ui):
    ui.load(*SIX)
    ui.press(ui.open_view("beat").handles[0])
    ui.key("Ctrl+0")
    QApplication.sendPostedEvents(None, QEvent.DeferredDelete)
    ui.move((0.3, 0.3))
    ui.release((0.3, 0.3))
    ui.settle()
    assert ui.store.overlays == {} and ui.steps == []


def test_an_unknown_view_and_an_option_of_the_wrong_type_do_no_harm(ui):
    views = ViewState("a", "from the future"), ViewState("b", "sweep", {"bounds": [1]})
    ui.load(*SIX, layout=replace(Layout(), views=views))
    assert kinds(ui) == ["sweep"] and ui.host.views[0].with_bounds.isChecked()
    assert ui.store.layout.views == views


def test_a_scene_keeps_its_views_and_needs_version_2_only_for_several(ui, windows, tmp_path):
    def saved():
        ui.command("Save")
        return json.loads(path.read_text())

    windows.pick(path := tmp_path / "views.mlab")
    ui.load(*SIX)
    ui.open_view("losses")
    ui.push(add_by_mouse(ui, "sweep").with_bounds)
    assert saved()["version"] == 2
    assert [view.state for view in windows.open(path).host.views] == [
        ViewState("losses", "losses"),
        ViewState("sweep", "sweep", {"bounds": False}),
    ]
    with pytest.raises(FileError, match="all different"):
        scene_from_text(path.read_text().replace('"id": "sweep"', '"id": "losses"'))
    close_by_mouse(ui, "losses")
    assert saved()["version"] == 2
    ui.settle()
    ui.push(ui.host.views[0].with_bounds)
    assert (saved()["version"], saved()["view"]["opened"]) == (1, "sweep")


def test_the_teach_menu_groups_the_views_and_fits_a_small_screen(ui):
    menus = ui.window.commands.menus
    assert menus["Teach"].sizeHint().height() < 600
    (lift,) = (each for each in menus["Geometry"].actions() if each.text() == "Lift")
    lift.trigger()
    assert [view.kind for view in ui.host.views] == ["lift"] and lift.isChecked()


def test_a_step_presents_the_lifts_slider_without_its_other_controls(ui):
    ui.show(at_step("course-b", "kernels", "A third feature").scene)
    ui.key("P")
    ui.settle()
    controls = ui.host.view_of("lift").control_for
    assert controls["height"].isVisible() and not controls["plane"].isVisible()


def test_two_points_are_picked_in_the_lift_as_its_step_says(ui):
    ui.show(at_step("course-b", "kernels", "The kernel trick").scene)
    ui.key("P")
    ui.settle()
    chart, points = ui.host.view_of("lift").charts[0], ui.document.points
    before = chart.plain.title
    places = np.vstack([e.xy for e in chart.plain.marks if getattr(e, "points", None) is not None])
    ui.click(places[places[:, 1].argmax()], plot=chart)
    ui.click(places[places[:, 1].argmin()], keys=Qt.ShiftModifier, plot=chart)
    ui.settle()
    assert len(ui.store.selection) == 2 and ui.document.points == points
    assert chart.plain.title != before
