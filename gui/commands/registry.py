"""Commands by name, each with the rules for when it is enabled and when it is ticked."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from marginlab.gui.formats import tip
from marginlab.gui.theme import Theme, icon
from marginlab.gui.widgets.basic import refilled

Key = str | QKeySequence.StandardKey
Rule = Callable[[], object]


class Commands:
    def __init__(self, window: QMainWindow) -> None:
        self.window = window
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        self.by_menu: dict[str, list[QAction]] = {}
        self.rules: list[Callable[[], None]] = []
        self.icons: dict[QAction, str] = {}

    def __getitem__(self, name: str) -> QAction:
        return self.actions[name]

    def menu(self, title: str) -> "Menu":
        name = _plain(title)
        self.menus[name] = self.window.menuBar().addMenu(title)
        return Menu(self, self.menus[name], self.by_menu.setdefault(name, []))

    def refresh(self) -> None:
        for rule in self.rules:
            rule()

    def paint_icons(self, theme: Theme) -> None:
        colours = {"positive": theme.positive, "negative": theme.negative}
        for action, name in self.icons.items():
            action.setIcon(icon(name, colours.get(name, theme.ink)))


@dataclass(frozen=True)
class Menu:
    commands: Commands
    widget: QMenu
    listed: list[QAction]

    @property
    def parent(self) -> QMainWindow:
        """For the dialogs that its commands open."""
        return self.commands.window

    def add(
        self,
        title: str,
        run: Callable[[], object],
        *keys: Key,
        icon: str = "",
        help: str = "",
        enabled: Rule | None = None,
        checked: Rule | None = None,
    ) -> QAction:
        """A command. `enabled` and `checked` are asked again at each `Commands.refresh`."""
        commands, name = self.commands, _plain(title)
        action = commands.actions[name] = QAction(title, commands.window)
        action.setData(name)
        action.setShortcuts(list(dict.fromkeys(each for key in keys for each in _sequences(key))))
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        heading = f"{name} ({shortcut})" if shortcut else name
        action.setToolTip(tip(f"{heading}\n{help}".strip()))
        action.setMenuRole(QAction.MenuRole.NoRole)  # or macOS would move it by its title
        action.triggered.connect(lambda: run())
        action.triggered.connect(commands.refresh)
        if icon:
            commands.icons[action] = icon
            action.setIconVisibleInMenu(checked is None)  # it would hide the tick
        if enabled:
            commands.rules.append(lambda: action.setEnabled(bool(enabled())))
        if checked:
            action.setCheckable(True)
            commands.rules.append(lambda: action.setChecked(bool(checked())))
        self.widget.addAction(action)
        commands.window.addAction(action)  # or its key would die with the menu bar when presenting
        self.listed.append(action)
        return action

    def separate(self) -> None:
        self.widget.addSeparator()

    def submenu(self, title: str) -> "Menu":
        widget = self.commands.menus[_plain(title)] = self.widget.addMenu(title)
        widget.menuAction().setMenuRole(QAction.MenuRole.NoRole)
        return Menu(self.commands, widget, self.listed)

    def changing_submenu(self, title: str, fill: Callable[[QMenu], None]) -> None:
        """One that is filled each time it opens."""
        refilled(self.submenu(title).widget, fill)


def _plain(title: str) -> str:
    return title.replace("&", "").removesuffix("…")


def _sequences(key: Key) -> list[QKeySequence]:
    return [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
