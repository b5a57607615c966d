"""Going through lessons and their steps. Each has its own workspace, apart from the user's."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from marginlab import files, lessons
from marginlab.document import Document, Scene
from marginlab.gui.state.session import Session
from marginlab.gui.state.workspace import Origin, Workspace
from marginlab.lessons import Entry, stepping

_LAST = -1
_DROPPED = "This step does not suit the changes that were made, so they were set aside."


class Course(QObject):
    """The user's own scene may have steps too. They are gone through in its own workspace."""

    moved = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._store = session, session.store
        self.entries: Sequence[Entry] = lessons.lessons()
        self.place = 0
        self.workspaces: dict[Path, Workspace] = {}
        self._last_step = 0
        self._recall()
        for signal in (self.moved, self._store.turned):
            signal.connect(self._remember)

    @property
    def active(self) -> bool:
        return self._store.workspace is not self._store.own

    @property
    def has_next(self) -> bool:
        """Whether `forward` has anything to do."""
        if self._store.has_secret or self._store.document.place + 1 < self._steps:
            return True
        return self.place + 1 < len(self.entries) if self.active else not self._steps

    @property
    def has_previous(self) -> bool:
        return self._store.document.place > 0 or (self.active and self.place > 0)

    def open(
        self, place: int, entries: Sequence[Entry] | None = None, step: int | None = None
    ) -> None:
        """At a step, with −1 for the last, or else as the lesson was left."""
        self.entries, self.place = entries or self.entries, place
        entry = self.entries[place]
        if entry.path not in self.workspaces:
            scene, origin = _contents(entry)
            if scene.document.lesson and scene == stepping.at_step(scene, 0):
                scene = stepping.with_own_seed(scene, self._store.seen)
            origin = replace(origin, document=scene.document)
            self.workspaces[entry.path] = self._store.new_workspace(scene, origin)
        self._store.enter(self.workspaces[entry.path])
        if step is not None and self._steps:
            last = self._steps - 1
            self.go_to_step(last if step == _LAST else min(step, last), revealed=step == _LAST)
        self.moved.emit()

    def open_folder(self, folder: Path) -> None:
        try:
            self.open(0, lessons.in_folder(folder.absolute()))
        except files.FileError as error:
            self._session.notice.emit(str(error))

    def resume(self) -> None:
        """Where the last course was left, also in an earlier run."""
        self.open(self.place, step=self._last_step)

    def forward(self) -> None:
        """Reveals what the step hides, or else goes to the next step, or else the next lesson."""
        store = self._store
        store.finish_gesture()
        if store.has_secret:
            store.reveal(True)
        elif store.document.place + 1 < self._steps:
            try:
                scene = stepping.following(store.workspace.scene)
            except files.FileError:
                scene = stepping.at_step(store.workspace.scene, store.document.place + 1)
                self._session.notice.emit(_DROPPED)
            self._turn("Next Step", scene)
        elif self.has_next:
            self.skip(1)

    def back(self) -> None:
        if place := self._store.document.place:
            self.go_to_step(place - 1, revealed=True)
        elif self.has_previous:
            self.open(self.place - 1, step=_LAST)

    def go_to_step(self, place: int, *, revealed: bool = False) -> None:
        """Another step comes as its author left it. Undo brings back the live edits."""
        if place != self._store.document.place:
            scene = stepping.at_step(self._store.workspace.scene, place)
            self._turn(f"Go to Step {place + 1}", scene, revealed)
        else:
            self._store.reveal(revealed)

    def skip(self, direction: int) -> None:
        """To the start of the next lesson, or of the one before."""
        if not self.active:
            self.resume()
        elif 0 <= self.place + direction < len(self.entries):
            self.open(self.place + direction, step=0)

    def reset(self) -> None:
        """Drops the live edits. Steps that have been written are kept."""
        store = self._store
        if self._steps:
            scene = stepping.at_step(store.workspace.scene, store.document.place)
            self._turn("Reset Step", scene)
        elif self.active:
            store.load("Reset Lesson", *_contents(self.entries[self.place]))

    def leave(self) -> None:
        if self.active:
            self._store.enter(self._store.own)
            self.moved.emit()

    @property
    def _steps(self) -> int:
        lesson = self._store.document.lesson
        return len(lesson.steps) if lesson else 0

    def _turn(self, name: str, scene: Scene, revealed: bool = False) -> None:
        scene = stepping.with_own_seed(scene, self._store.seen)
        self._store.turn(name, scene, revealed=revealed, browsing=True)

    def _remember(self) -> None:
        if self.active:
            self._last_step = self._store.document.place
            self._session.preferences.put("course/lesson", str(self.entries[self.place].path))
            self._session.preferences.put("course/step", str(self._last_step))

    def _recall(self) -> None:
        """A lesson that has gone since is forgotten."""
        if name := self._session.preferences.text("course/lesson"):
            with suppress(ValueError, OSError):
                entries = lessons.in_folder(Path(name).parent)
                self.entries, self.place = entries, entries.index(Entry(Path(name)))
                self._last_step = max(0, int(self._session.preferences.text("course/step")))


def _contents(entry: Entry) -> tuple[Scene, Origin]:
    """A bad file becomes a page that says so. Neither it nor a built-in lesson is saved over."""
    try:
        scene, path = entry.scene(), None if lessons.is_built_in(entry.path) else entry.path
    except files.FileError as error:
        note = f"This scene could not be opened. {error}"
        scene, path = Scene(Document(title=entry.name, note=note)), None
    return scene, Origin(scene.document, path, path.name if path else entry.title)
