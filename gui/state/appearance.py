"""Which theme is in force, from the user's choice, the system's, and the presenting mode."""

from dataclasses import replace

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from marginlab.gui.state.preferences import Preferences
from marginlab.gui.state.store import Store
from marginlab.gui.theme import DARK, LIGHT, PRESENTING_SCALE, apply_theme

THEME_CHOICES = {"system": "As the &System", "light": "&Light", "dark": "&Dark"}
TEXT_SIZES = (80, 90, 100, 110, 125, 150)  # per cent
_SIZE_KEYS = {False: "text_size", True: "presenting_text_size"}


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

    @property
    def text_size(self) -> int:
        """In per cent. Presenting has one of its own, since a hall is not a desk."""
        return self._size_when(self.presenting)

    def set_text_size(self, size: int) -> None:
        self._preferences.put(_SIZE_KEYS[self.presenting], str(size))
        self._apply()

    def step_text_size(self, direction: int) -> None:
        place = TEXT_SIZES.index(self.text_size) + direction
        self.set_text_size(TEXT_SIZES[min(max(place, 0), len(TEXT_SIZES) - 1)])

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self._apply()
        self.presenting_changed.emit()

    def _size_when(self, presenting: bool) -> int:
        stored = self._preferences.text(_SIZE_KEYS[presenting])
        return next((size for size in TEXT_SIZES if str(size) == stored), 100)

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        is_dark = system_is_dark if self.choice == "system" else self.choice == "dark"
        theme = DARK if is_dark else LIGHT
        apply_theme(theme, self._size_when(False) / 100)
        scale = self.text_size / 100 * (PRESENTING_SCALE if self.presenting else 1.0)
        self._store.set_theme(replace(theme, scale=scale, presenting=self.presenting))
