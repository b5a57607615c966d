"""Stepping through lessons. Each has its own workspace, so the user's work is never touched."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from marginlab import files, lessons
from marginlab.document import Document, Scene
from marginlab.gui.state.session import Session
from marginlab.gui.state.workspace import Origin, Workspace
from marginlab.lessons import Entry


class Course(QObject):
    moved = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._store = session, session.store
        self.entries: Sequence[Entry] = lessons.lessons()
        self.place = 0
        self.workspaces: dict[Path, Workspace] = {}

    @property
    def active(self) -> bool:
        return self._store.workspace is not self._store.own

    def open(self, place: int, entries: Sequence[Entry] | None = None) -> None:
        self.entries, self.place = entries or self.entries, place
        entry = self.entries[place]
        if entry.path not in self.workspaces:
            self.workspaces[entry.path] = self._store.new_workspace(*_contents(entry))
        self._store.enter(self.workspaces[entry.path])
        self.moved.emit()

    def open_folder(self, folder: Path) -> None:
        try:
            self.open(0, lessons.in_folder(folder))
        except files.FileError as error:
            self._session.notice.emit(str(error))

    def step(self, direction: int) -> None:
        place = self.place + direction if self.active else self.place
        if 0 <= place < len(self.entries):
            self.open(place)

    def reset(self) -> None:
        if self.active:
            self._store.load("Reset Lesson", *_contents(self.entries[self.place]))

    def leave(self) -> None:
        if self.active:
            self._store.enter(self._store.own)
            self.moved.emit()


def _contents(entry: Entry) -> tuple[Scene, Origin]:
    """A bad file becomes a page that says so. Neither it nor a built-in lesson is saved over."""
    try:
        scene, path = entry.scene(), None if entry in lessons.lessons() else entry.path
    except files.FileError as error:
        note = f"This scene could not be opened. {error}"
        scene, path = Scene(Document(title=entry.name, note=note)), None
    return scene, Origin(scene.document, path, path.name if path else entry.title)
