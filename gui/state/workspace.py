"""One document with its history and its file. The user's work is one, and so is each lesson."""

import hashlib
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from PySide6.QtGui import QUndoCommand, QUndoStack

from marginlab.document import Document, Scene
from marginlab.populations import POPULATIONS

UNDO_LIMIT = 1000
_MERGE_SECONDS = 0.8


@dataclass(frozen=True)
class Origin:
    """What is safely on disk."""

    document: Document | None = field(default_factory=Document)  # None: nothing is
    path: Path | None = None
    name: str = "Untitled"
    digest: bytes | None = None  # of the file, as this window last read or wrote it

    def __post_init__(self) -> None:
        if self.digest is None:
            object.__setattr__(self, "digest", _digest_of(self.path))

    def has_changed_on_disk(self) -> bool:
        """Whether saving would destroy something that this window has never read."""
        return _digest_of(self.path) not in (b"", self.digest)


def _digest_of(path: Path | None) -> bytes:
    """Empty if there is no file to read. Unlike a date, it changes only with the contents."""
    with suppress(OSError):
        if path and path.is_file():
            return hashlib.sha256(path.read_bytes()).digest()
    return b""


class Workspace:
    def __init__(self, scene: Scene, origin: Origin) -> None:
        self.document, self.layout, self.origin = scene.document, scene.layout, origin
        self.history = QUndoStack()
        self.history.setUndoLimit(UNDO_LIMIT)

    @property
    def scene(self) -> Scene:
        return Scene(self.document, self.layout)

    @property
    def name(self) -> str:
        """That of its own file. Otherwise it says what the points are now."""
        document = self.document
        if self.origin.path or not document.started_over:
            return self.origin.name
        drawn = _population_of(document)
        return document.title or (POPULATIONS[drawn].title if drawn else Origin.name)

    def followed(self, document: Document) -> Document:
        """The next document. Once the points of an example have gone, so do its title and note."""
        old, opened = self.document, self.origin.document
        is_emptied = len(old.points) and not len(document.points)
        is_drawn_anew = _population_of(document) not in (None, _population_of(old))
        if document.lesson or not (is_emptied or is_drawn_anew or document.started_over):
            return document
        if opened and not self.origin.path and not old.started_over:
            title = "" if document.title == opened.title else document.title
            note = "" if document.note == opened.note else document.note
            document = replace(document, title=title, note=note)
        return replace(document, started_over=True)

    @property
    def unsaved(self) -> bool:
        saved = self.origin.document
        return saved is None or _work_in(self.document) != _work_in(saved)


def _population_of(document: Document) -> str | None:
    return document.provenance.spec.population if document.provenance else None


def _work_in(document: Document) -> object:
    """What has been seen of a sample outlasts undo, and is not work that could be lost."""
    return replace(document, provenance=None), document.provenance and document.provenance.spec


class Edit(QUndoCommand):
    """Pushed once the edit has been made."""

    def __init__(
        self,
        name: str,
        before: Document,
        after: Document,
        restore: Callable[[Document], None],
        *,
        repeats: bool = False,
    ) -> None:
        super().__init__(name)
        self._before, self._after, self._restore = before, after, restore
        self._repeats, self._made = repeats, time.monotonic()
        self._in_force = True

    def undo(self) -> None:
        self._in_force = False
        self._restore(self._before)

    def redo(self) -> None:
        if not self._in_force:
            self._restore(self._after)

    def id(self) -> int:
        return 1 if self._repeats else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        """Holding a key down is one gesture."""
        assert isinstance(other, Edit)
        if other.text() != self.text() or other._made - self._made > _MERGE_SECONDS:
            return False
        self._after, self._made = other._after, other._made
        return True


class SwapScene(QUndoCommand):
    """Swaps the whole scene and its file for another, as Open does. It is its own inverse."""

    def __init__(
        self,
        name: str,
        other: tuple[Scene, Origin],
        swap: Callable[[Scene, Origin], tuple[Scene, Origin]],
    ) -> None:
        super().__init__(name)
        self._other, self._swap = other, swap

    def redo(self) -> None:
        self._other = self._swap(*self._other)

    def undo(self) -> None:
        self.redo()
