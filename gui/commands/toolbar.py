"""The toolbar, which repeats the commands that are used most."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from marginlab.gui.canvas.context import class_name
from marginlab.gui.canvas.tools import TOOLS
from marginlab.gui.commands.registry import Commands
from marginlab.gui.formats import menu_text, tip
from marginlab.gui.state.store import Store

_GROUPS = (
    ("Open", "Save", "Export Figure"),
    ("Undo", "Redo"),
    (*(tool.title for tool in TOOLS.values()), "Snap to Grid"),
    ("Class +1", "Class −1"),
    ("Clear", "Resample", "Fit View"),
)
_CLASSES = {"Class +1": 1, "Class −1": 0}
_MENUS = (
    ("Layers", "Layers", "layers", "Choose what the canvas draws"),
    ("Teach", "Teach", "teach", "Open a teaching view"),
    ("Lessons", "Go to Lesson", "lessons", "Courses on margins, step by step"),
)


def fill(toolbar: QToolBar, commands: Commands, store: Store) -> None:
    """Adds the buttons, once the menus have declared their commands."""

    def add(action: QAction, *, worded: bool = False) -> QToolButton:
        toolbar.addAction(action)
        button = toolbar.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setAccessibleName(action.data())
        if worded:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return button

    def name_classes() -> None:
        for name, label in _CLASSES.items():
            commands[name].setIconText(menu_text(class_name(store.document.points, label), 22))

    toolbar.setMovable(False)
    toolbar.setIconSize(QSize(20, 20))
    toolbar.toggleViewAction().setVisible(False)
    for place, group in enumerate(_GROUPS):
        if place:
            toolbar.addSeparator()
        for name in group:
            add(commands[name], worded=name in _CLASSES)
    commands.rules.append(name_classes)
    spring = QWidget()
    spring.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    toolbar.addWidget(spring)
    for title, menu, icon, help in _MENUS:
        action = QAction(title, toolbar, toolTip=tip(help))
        action.setData(title)
        commands.icons[action] = icon
        button = add(action, worded=True)
        button.setMenu(commands.menus[menu])
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    add(commands["Present"], worded=True)
    add(commands["Shortcuts"])
