"""Which theme is in force, from the user's choice, the system's, and the presenting mode."""

from dataclasses import replace

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from marginlab.gui.state.preferences import Preferences
from marginlab.gui.state.store import Store
from marginlab.gui.theme import DARK, LIGHT, PRESENTING_SCALE, apply_theme

THEME_CHOICES = {"system": "As the &System", "light": "&Light", "dark": "&Dark"}


class Appearance(QObject):
    presenting_changed = Signal()

    def __init__(self, store: Store, preferences: Preferences) -> None:
        super().__init__(store)
        self._store, self._preferences = store, preferences
        stored = preferences.text("theme")
        self.choice = stored if stored in THEME_CHOICES else "system"
        self.presenting = False
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, choice: str) -> None:
        self.choice = choice
        self._preferences.put("theme", choice)
        self._apply()

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self._apply()
        self.presenting_changed.emit()

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        is_dark = system_is_dark if self.choice == "system" else self.choice == "dark"
        theme = DARK if is_dark else LIGHT
        apply_theme(theme)
        self._store.set_theme(replace(theme, scale=PRESENTING_SCALE if self.presenting else 1.0))
