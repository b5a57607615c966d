"""The toolbar, which repeats the commands that are used most."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from marginlab.gui.canvas.tools import TOOLS
from marginlab.gui.commands.classes import OF_MORE, OF_TWO
from marginlab.gui.commands.registry import Commands
from marginlab.gui.formats import tip
from marginlab.gui.state.store import Store
from marginlab.gui.widgets.events import Listener

_CLASSES = OF_TWO | OF_MORE
_GROUPS = (
    ("Open", "Save", "Export Figure"),
    ("Undo", "Redo"),
    (*(tool.title for tool in TOOLS.values()), "Snap to Grid"),
    (*_CLASSES,),
    ("Clear", "Resample", "Fit View"),
)
_MENUS = (
    ("Layers", "Layers", "layers", "Choose what the canvas draws"),
    ("Teach", "Teach", "teach", "Open a teaching view"),
    ("Lessons", "Go to Lesson", "lessons", "Courses on margins, step by step"),
)


class _Namer(QObject):
    """Shows the names of three or more classes only while the toolbar has room for them."""

    def __init__(self, toolbar: QToolBar, buttons: list[QToolButton]) -> None:
        super().__init__(toolbar)
        self._toolbar, self._buttons = toolbar, buttons
        self._laid_out: object = None
        Listener(toolbar, QEvent.Type.Resize, lambda _: self.refresh())

    def refresh(self) -> None:
        toolbar, styles = self._toolbar, Qt.ToolButtonStyle
        names = [each.text() for each in self._buttons if each.defaultAction().isVisible()]
        state = names, toolbar.width(), len(toolbar.actions())
        if names and state != self._laid_out:
            self._laid_out = state
            for style in (styles.ToolButtonTextBesideIcon, styles.ToolButtonIconOnly):
                for button in self._buttons:
                    button.setToolButtonStyle(style)
                if toolbar.sizeHint().width() <= toolbar.width():
                    break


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

    def offer_weighing() -> None:
        if not (commands["Weigh"].isChecked() or store.document.points.is_weighted):
            toolbar.removeAction(commands["Weigh"])
        elif commands["Weigh"] not in toolbar.actions():
            toolbar.insertAction(commands["Snap to Grid"], commands["Weigh"])
            toolbar.widgetForAction(commands["Weigh"]).setAccessibleName("Weigh")

    buttons: dict[str, QToolButton] = {}
    toolbar.setMovable(False)
    toolbar.setIconSize(QSize(20, 20))
    toolbar.toggleViewAction().setVisible(False)
    for place, group in enumerate(_GROUPS):
        if place:
            toolbar.addSeparator()
        for name in group:
            buttons[name] = add(commands[name], worded=name in _CLASSES)
    namer = _Namer(toolbar, [buttons[name] for name in OF_MORE])
    commands.rules += [offer_weighing, namer.refresh]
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
