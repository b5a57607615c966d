"""Reading as the window asks for it, in a worker: a big or damaged file cannot hurt it there."""

from dataclasses import dataclass
from pathlib import Path

from marginlab import files
from marginlab.document import Document, Scene
from marginlab.files import Choice, Table
from marginlab.solvers.arrays import Progress


@dataclass(frozen=True)
class ImportRequest:
    source: Path | str  # a file, or pasted text
    trained: Document | None = None  # if these are to be its test points
    ask: bool = False  # even if the table is obvious
    sheet: str | None = None

    @property
    def name(self) -> str:
        return self.source.name if isinstance(self.source, Path) else "the pasted text"


@dataclass(frozen=True, eq=False)
class TableQuestion:
    """A table whose columns or classes the user must choose."""

    table: Table
    guess: Choice


def read(request: ImportRequest, progress: Progress) -> Scene | Document | TableQuestion:
    """A stored scene, the points of an obvious table, or a table to ask about."""
    if isinstance(request.source, Path):
        content = files.read_file(request.source, request.sheet, progress)
    else:
        content = files.read_text(request.source, progress)
    if isinstance(content, Scene):
        return content
    if not request.ask and not content.sheets:
        try:
            return points_of(content, Choice(), request.trained, progress)
        except files.NeedsChoice:
            pass
    trained = request.trained
    return TableQuestion(
        content, files.guess_test(content, trained) if trained else files.guess(content)
    )


def points_of(
    table: Table, choice: Choice, trained: Document | None, progress: Progress
) -> Document:
    if trained is None:
        return files.to_document(table, choice)
    return files.to_test_document(table, trained, choice)
