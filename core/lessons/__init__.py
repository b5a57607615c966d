"""The built-in examples, data sets and courses, and folders of a lecturer's own."""

import re
from dataclasses import dataclass, replace
from importlib.resources import files as package_files
from pathlib import Path

from marginlab import files
from marginlab.document import Scene

OPENING_EXAMPLE = "moons"
SUFFIX = ".mlab"
TITLE_FILE = "course.txt"  # its first line names the course in its folder


@dataclass(frozen=True)
class Entry:
    """A scene on a list. Every `scene()` reads it anew, so a lesson can always be reset."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        """The scene's own, or else its file's name: a bad file is reported when it is opened."""
        try:
            return self.scene().document.title or self.name
        except files.FileError:
            return self.name

    def scene(self) -> Scene:
        content = files.read_file(self.path)
        if not isinstance(content, Scene):
            raise files.FileError(f"{self.path.name} holds a table of data, and not a scene.")
        return content


@dataclass(frozen=True)
class Course:
    """A folder of lessons."""

    folder: Path

    @property
    def title(self) -> str:
        try:
            with (self.folder / TITLE_FILE).open(encoding="utf-8-sig", errors="replace") as file:
                return file.readline(200).strip() or self.folder.name
        except OSError:
            return self.folder.name

    @property
    def entries(self) -> tuple[Entry, ...]:
        return in_folder(self.folder)


def examples() -> tuple[Entry, ...]:
    """The opening example first."""
    found = in_folder(_built_in("examples"))
    return tuple(sorted(found, key=lambda entry: entry.name != OPENING_EXAMPLE))


def data_sets() -> dict[str, Entry]:
    """The real ones, by name. The note of each gives its credit."""
    return {entry.name: entry for entry in in_folder(_built_in("data"))}


def data_set_called(path: Path) -> Entry | None:
    """The one that a bare name stands for, unless there is a file of that name."""
    return None if path.is_file() else data_sets().get(str(path))


def courses() -> tuple[Course, ...]:
    """The built-in ones."""
    folders = filter(Path.is_dir, _built_in("lessons").iterdir())
    return tuple(map(Course, sorted(folders, key=_natural_order)))


def lessons() -> tuple[Entry, ...]:
    """Those of the first built-in course."""
    return courses()[0].entries


def is_built_in(path: Path) -> bool:
    return path.is_relative_to(_built_in("lessons"))


def titled(scene: Scene, name: str) -> Scene:
    """With this name for a title, if it has none."""
    return replace(scene, document=replace(scene.document, title=scene.document.title or name))


def opening_scene() -> Scene:
    return Entry(_built_in("examples") / f"{OPENING_EXAMPLE}{SUFFIX}").scene()


def in_folder(folder: Path) -> tuple[Entry, ...]:
    """A folder's scenes in the order of their names, with 2 before 10."""
    try:
        paths = [path for path in folder.iterdir() if _is_scene(path)]
    except OSError as error:
        raise files.FileError(f"The folder {folder} cannot be read: {error.strerror}.") from error
    if not paths:
        raise files.FileError(f"The folder {folder} has no {SUFFIX} scenes in it.")
    return tuple(Entry(path) for path in sorted(paths, key=_natural_order))


def _built_in(folder: str) -> Path:
    return Path(str(package_files("marginlab.resources") / folder))


def _is_scene(path: Path) -> bool:
    # macOS leaves a hidden ._ twin beside each file on a memory stick.
    return path.suffix.lower() == SUFFIX and not path.name.startswith(".") and path.is_file()


def _natural_order(path: Path) -> tuple[list[str], str]:
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [part.zfill(20) if part.isdigit() else part for part in parts], path.name
