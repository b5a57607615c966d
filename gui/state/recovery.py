"""Keeps a copy of unsaved work, and finds the copies that a killed window left."""

import re
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from marginlab import files
from marginlab.document import Scene
from marginlab.gui.state.store import Store
from marginlab.gui.state.workspace import Workspace

_DELAY_MILLISECONDS = 700


def _lock_on(path: Path) -> QLockFile:
    """It is stale once its process is gone, and never merely because it is old."""
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock


@dataclass(frozen=True)
class AbandonedCopy:
    """A copy whose window is gone. Its lock is held, so no other window offers it too."""

    path: Path
    written: datetime
    lock: QLockFile

    @property
    def name(self) -> str:
        """Of the work, when the copy was first made."""
        return self.path.stem.partition("-")[2] or "Untitled"

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.lock.unlock()


def newest_abandoned(folder: Path) -> AbandonedCopy | None:
    """The latest copy that no living window holds."""
    found = []
    with suppress(OSError):
        for path in folder.glob("*.mlab"):
            with suppress(OSError):
                found.append((path.stat().st_mtime, path))
    for written, path in sorted(found, reverse=True):
        if (lock := _lock_on(path)).tryLock(0):
            if path.exists():  # its last holder may have removed it since it was listed
                return AbandonedCopy(path, datetime.fromtimestamp(written), lock)
            lock.unlock()
    return None


@dataclass
class _Copy:
    path: Path
    lock: QLockFile
    scene: Scene | None = None  # the newest
    written: Scene | None = None


class Recovery(QObject):
    """Each workspace of each window has its own file, so that none can damage another's."""

    failed = Signal(str)

    def __init__(self, store: Store, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self.folder = store, folder
        self._copies: dict[Workspace, _Copy] = {}
        self._warned = False
        self._writer = ThreadPoolExecutor(1)  # in order, and no waiting on a slow disk
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self.keep_up)
        self._signals = store.changed, store.history_changed  # a gesture has no history yet
        for signal in self._signals:
            signal.connect(self._soon)

    def keep_up(self) -> None:
        wanted = set(self._store.unsaved_workspaces)
        for workspace in set(self._copies) - wanted:
            self._writer.submit(self._remove, self._copies.pop(workspace))
        for workspace in wanted:
            if workspace not in self._copies:
                name = re.sub(r"[^\w. -]", "_", workspace.name)[:40]
                path = self.folder / f"{uuid.uuid4().hex}-{name}.mlab"
                self._copies[workspace] = _Copy(path, _lock_on(path))
            copy = self._copies[workspace]
            if copy.scene is None or copy.scene.document is not workspace.document:
                copy.scene = workspace.scene
                self._writer.submit(self._write, copy)

    def adopt(self, abandoned: AbandonedCopy) -> None:
        """Its work is now this window's. The old copy goes once the new one is written."""
        self.keep_up()
        self._writer.submit(lambda: None if self._warned else abandoned.discard())

    def close(self, *, keep: bool = False) -> None:
        self._timer.stop()
        for signal in self._signals:
            signal.disconnect(self._soon)
        if keep:
            self.keep_up()
        else:
            for copy in self._copies.values():
                self._writer.submit(self._remove, copy)
        self._writer.shutdown()
        for copy in self._copies.values():
            copy.lock.unlock()

    def _soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _write(self, copy: _Copy) -> None:
        """Always the newest scene, so that a slow disk cannot fall ever further behind a stroke."""
        if (scene := copy.scene) is None or scene is copy.written:
            return
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if not copy.lock.isLocked():
                copy.lock.tryLock(0)
            files.save(scene, copy.path)
            copy.written = scene
        except (OSError, files.FileError) as error:
            if not self._warned:
                self._warned = True
                self.failed.emit(f"Unsaved work would not survive a crash. {error}")

    @staticmethod
    def _remove(copy: _Copy) -> None:
        with suppress(OSError):
            copy.path.unlink()
        copy.lock.unlock()
