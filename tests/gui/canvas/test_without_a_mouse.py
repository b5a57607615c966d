"""The keyboard's crosshair, and the events that Qt makes of a Mac's trackpad."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QKeySequence, QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support.driver import RIGHT, spin

PAIR = [(-1, 0), (1, 0.5)], [-1, 1]


def keys(ui, *texts):
    for text in texts:
        ui.key(text)


def drag_with(ui, *texts):
    QTest.keyPress(ui.window.windowHandle(), Qt.Key_Return)
    keys(ui, *texts)
    QTest.keyRelease(ui.window.windowHandle(), Qt.Key_Return)
    spin()


def test_points_are_placed_selected_and_moved_with_the_keys(ui):
    ui.load(*PAIR)
    pixel = ui.store.lattice.pixel
    keys(ui, "Return")
    assert ui.canvas.crosshair.isVisible() and len(ui.xy) == 2
    keys(ui, "Shift+Up", "Return", "Down", "Down", "Down", "Shift+Return")
    assert ui.xy[2:] == pytest.approx(np.array([(0, 40), (0, 25)]) * pixel, abs=pixel[0])
    assert ui.document.points.labels.tolist() == [0, 1, 1, 0]

    keys(ui, "Ctrl+Left", "Return")
    assert ui.store.selection.tolist() == [0] and len(ui.xy) == 4
    drag_with(ui, "Shift+Down", "Left")
    moved = np.add((-1, 0), pixel * (-5, -40))
    assert ui.xy[0] == pytest.approx(moved, abs=pixel[0])
    drag_with(ui, "Shift+Down", "Esc")
    assert ui.xy[0] == pytest.approx(moved, abs=pixel[0])
    assert ui.steps == ["Add Point", "Add Point", "Move Point"]

    keys(ui, "Esc", "Right")
    assert ui.canvas.crosshair.isHidden() and ui.steps[-1] == "Nudge"
    keys(ui, "Return")
    ui.move((1.5, 1.5))
    assert ui.canvas.crosshair.isHidden()


def test_tab_brings_the_crosshair_to_a_chart_where_it_drags(ui):
    ui.load(*PAIR)
    view = ui.open_view("weight-space")
    for _ in range(60):
        if not view.charts[0].hasFocus():
            ui.key("Tab")
    assert view.charts[0].crosshair.isVisible() and ui.canvas.crosshair.isHidden()
    chart = view.charts[0]
    QTest.keyPress(ui.window.windowHandle(), Qt.Key_Return)
    ui.settle()
    start = np.array(view.state.options["w"])
    keys(ui, "Shift+Right")
    across = 40 * chart.mapping.box.width / chart.frame.width()
    assert view.state.options["w"][0] - start[0] == pytest.approx(across, rel=0.1)
    ui.key("Ctrl+0")
    assert not ui.host.views


def test_a_macs_trackpad_pans_zooms_and_right_clicks(ui):
    ui.load(*PAIR)
    handle, spot = ui.window.windowHandle(), ui.place((1, 1))

    def swipe(modifiers):
        by = QPoint(30, 20)
        QTest.wheelEvent(handle, QPointF(spot), 2 * by, by, modifiers, Qt.ScrollUpdate)

    def gesture(kind, value=0.0):
        at, pad = QPointF(spot), QPointingDevice.primaryPointingDevice()
        on_screen = handle.mapToGlobal(at)
        event = QNativeGestureEvent(kind, pad, 2, at, at, on_screen, value, QPointF())
        QApplication.sendEvent(handle, event)

    width = ui.canvas.mapping.box.width
    swipe(Qt.NoModifier)
    assert ui.place((1, 1)) == spot + QPoint(30, 20)
    assert ui.canvas.mapping.box.width == pytest.approx(width)
    under = ui.data_at(spot)
    gesture(Qt.ZoomNativeGesture, np.log(2))
    assert ui.canvas.mapping.box.width == pytest.approx(width / 2)
    swipe(Qt.ControlModifier)  # Cmd
    assert ui.canvas.mapping.box.width < 0.49 * width
    assert ui.data_at(spot) == pytest.approx(under)
    gesture(Qt.SmartZoomNativeGesture)
    tapped = ui.canvas.mapping.box
    ui.command("Fit View")
    assert ui.canvas.mapping.box == tapped

    ui.click((0, 0.2), RIGHT, Qt.MetaModifier)  # what Qt makes of Ctrl-click
    assert ui.document.points.labels.tolist() == [0, 1, 0]


def test_only_about_and_quit_go_to_a_macs_application_menu(ui):
    actions = [each for menu in ui.window.commands.menus.values() for each in menu.actions()]
    roles = {
        each.data(): each.menuRole()
        for each in actions
        if not each.isSeparator() and each.menuRole() != QAction.NoRole
    }
    assert roles == {"Quit": QAction.QuitRole, "About Marginlab": QAction.AboutRole}
    the_systems = "Ctrl+H", "Ctrl+Alt+H", "Ctrl+M", "Ctrl+Space", "Ctrl+`", "Ctrl+Shift+Q"
    ours = {keys for each in actions for keys in each.shortcuts()}
    assert ours.isdisjoint(map(QKeySequence, the_systems))
