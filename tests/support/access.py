"""Walks the widgets of a window, for what a screen reader or the keyboard would miss."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QScrollArea,
    QScrollBar,
    QTabBar,
    QTextEdit,
    QToolButton,
    QWidget,
)
from shiboken6 import isValid

from support.driver import wait_until

# Qt works the parts of these, such as the field of a spin box, through the whole.
WHOLES = QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QTextEdit
CONTROLS = (*WHOLES, QAbstractButton, QAbstractSlider, QTabBar)
_MOST_TABS = 400


def faults_in(window):
    """A line for each control in sight that has no name, or that no key reaches."""
    controls = [each for each in window.findChildren(QWidget) if _is_control(each, window)]
    assert controls
    stops = _tab_stops(window)
    controls = [each for each in controls if isValid(each) and _is_control(each, window)]  # still
    return [f"no name: {_path(each)}" for each in controls if not _is_named(each)] + [
        f"out of the keyboard's reach: {_path(each)}"
        for each in controls
        if each.isEnabled() and not _is_reached(each, stops)
    ]


def _ancestors(widget):
    while widget := widget.parentWidget():
        yield widget


def _is_control(widget, window):
    if not widget.isVisible() or widget.window() is not window or isinstance(widget, QScrollBar):
        return False
    if any(isinstance(each, WHOLES) for each in _ancestors(widget)):
        return False
    if widget.objectName() in ("ScrollLeftButton", "ScrollRightButton", "qt_toolbar_ext_button"):
        return False  # Qt's own: they show what the arrow keys or the menus reach anyway
    if isinstance(widget, QScrollArea):
        return widget.verticalScrollBar().maximum() > 0
    ours = (kind for kind in type(widget).__mro__ if kind.__module__.startswith("marginlab"))
    return isinstance(widget, CONTROLS) or any("mousePressEvent" in vars(kind) for kind in ours)


def _is_named(widget):
    words = [widget.accessibleName(), widget.text() if isinstance(widget, QAbstractButton) else ""]
    labels = widget.parentWidget().findChildren(QLabel)
    words += [each.text() for each in labels if each.buddy() is widget]
    return any(letter.isalnum() for letter in "".join(words))


def _tab_stops(window):
    """Presses Tab until it has gone round."""
    window.activateWindow()
    wait_until(window.isActiveWindow)
    visited = []
    for _ in range(_MOST_TABS):
        QTest.keyClick(window.windowHandle(), Qt.Key_Tab)
        focused = QApplication.focusWidget()
        if focused in visited[:-1]:
            return set(visited)
        if focused not in visited:  # a page's links are stops within one widget
            visited.append(focused)
    raise AssertionError(f"Tab is caught in {_path(focused)}")


def _is_reached(widget, stops):
    if widget in stops or widget.focusProxy() in stops:
        return True
    if isinstance(widget, QRadioButton) and widget.autoExclusive():  # the arrows go between them
        return not stops.isdisjoint(widget.parentWidget().findChildren(QRadioButton))
    if isinstance(widget, QToolButton) and (action := widget.defaultAction()):
        bar = widget.window().menuBar()
        commands = list(_commands_in(bar)) if bar.isVisible() else []
        opened = widget.menu() and widget.menu().menuAction()
        return not action.shortcut().isEmpty() or action in commands or opened in commands
    return False


def _commands_in(menu):
    for submenu in menu.findChildren(QWidget):
        yield from submenu.actions()


def _path(widget):
    parts = [widget, *_ancestors(widget)]
    names = (each.accessibleName() or type(each).__name__ for each in parts)
    return f"{type(widget).__name__} " + " < ".join(name for name in names if name != "QFrame")
