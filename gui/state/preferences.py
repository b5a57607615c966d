"""What is remembered between runs. Whatever is damaged is treated as absent."""

import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

HOME_VARIABLE = "MARGINLAB_HOME"
_RECENT_FILES = 10


def home() -> Path:
    """The folder of the settings and the recovery files."""
    if chosen := os.environ.get(HOME_VARIABLE):
        return Path(chosen)
    place = QStandardPaths.StandardLocation.GenericDataLocation
    return Path(QStandardPaths.writableLocation(place)) / "marginlab"


class Preferences:
    def __init__(self) -> None:
        self._settings = QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)

    def text(self, key: str, default: str = "") -> str:
        value = self._settings.value(key)
        return value if isinstance(value, str) else default

    def blob(self, key: str) -> QByteArray:
        return QByteArray.fromBase64(self.text(key).encode("ascii", "ignore"))

    def put(self, key: str, value: str | QByteArray) -> None:
        """Only text is stored: PySide would unpickle other values when it read them."""
        text = value if isinstance(value, str) else bytes(value.toBase64().data()).decode()
        self._settings.setValue(key, text)
        self._settings.sync()

    def recent_files(self) -> list[Path]:
        self._settings.sync()  # another window may have added one
        names = (self.text(f"recent/{place}") for place in range(_RECENT_FILES))
        return [Path(name) for name in names if name and "\0" not in name]

    def remember_file(self, path: Path) -> None:
        others = [each for each in self.recent_files() if each != path]
        self.set_recent_files([path, *others])
        self.put("folder", str(path.parent))

    def set_recent_files(self, paths: list[Path]) -> None:
        self._settings.remove("recent")
        for place, path in enumerate(paths[:_RECENT_FILES]):
            self._settings.setValue(f"recent/{place}", str(path))
        self._settings.sync()
