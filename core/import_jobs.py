"""Reading as the window asks for it, in a worker: a big or damaged file cannot hurt it there."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from marginlab import files
from marginlab.document import Document, Scene
from marginlab.files import Choice, Condition, FileError, Precedent, Reading, Remark, Table
from marginlab.files.writing import point_header, weight_heading
from marginlab.regions import MOST_CLASSES
from marginlab.solvers.arrays import Progress
from marginlab.solvers.model import Task


@dataclass(frozen=True)
class ImportRequest:
    source: Path | str  # a file, or pasted text
    trained: Document | None = None  # if these are to be its test points
    ask: bool = False  # even if the table is obvious
    precedent: Precedent | None = None  # how the training points were read, if that is known
    reading: Reading = field(default_factory=Reading)
    labels: Path | None = None  # a second file
    where: str = ""  # conditions, parted by semicolons
    replaced: Document | None = None  # if these are pasted over its points

    @property
    def name(self) -> str:
        return self.source.name if isinstance(self.source, Path) else "the pasted text"


@dataclass(frozen=True, eq=False)
class TableQuestion:
    """A table whose columns or classes the user must choose, or confirm."""

    table: Table
    guess: Choice


@dataclass(frozen=True)
class Imported:
    document: Document
    precedent: Precedent | None = None  # for test points to come
    remarks: tuple[Remark, ...] = ()


def read(request: ImportRequest, progress: Progress) -> Scene | Imported | TableQuestion:
    """A stored scene, the points of a table that leaves no doubt, or a table to ask about."""
    table = _content(request, progress)
    if isinstance(table, Scene):
        return table
    if request.trained and table.sheets and request.reading.sheet is None:
        table = _test_sheet(request, table, progress)
    doubts: list[Remark] = []
    if not request.ask and not table.sheets:
        try:
            imported = points_of(table, _first_choice(table, request), request, progress)
            doubts = [each for each in imported.remarks if each.about not in (None, "encoding")]
            if not doubts:
                return imported
        except files.NeedsChoice as question:
            doubts = [Remark(str(question), question.about)]
    # These two are not said again once the dialog has made its choices.
    table = table.remarking(*(each for each in doubts if each.about in ("label", "matching")))
    return TableQuestion(table, _guess(table, request))


def points_of(table: Table, choice: Choice, request: ImportRequest, progress: Progress) -> Imported:
    remarks = list(table.remarks)
    if request.trained:
        known = request.precedent
        test = files.to_test_document(table, request.trained, choice, known, remarks.append)
        return Imported(test, None, tuple(remarks))
    choice = files.settle_columns(table, replace(choice, keep_others=True), remarks.append)
    document = files.to_document(table, choice, remarks.append)
    return Imported(document, Precedent.of(table, choice), tuple(remarks))


def likely(table: Table, task: Task | None = None) -> Choice:
    """The choice to offer first. It keeps all the classes, if the window can show them."""
    choice = files.guess(table, task)
    axes = (table.columns[each] for each in (choice.x, choice.y) if each is not None)
    has_words = any(not (column.numeric or column.dated) for column in axes)
    if task != "regress" and choice.label is None and (task or has_words):
        with suppress(files.NeedsChoice):  # one input, beside three or more classes
            choice = files.settle_columns(table, Choice(multiclass=True))
    return _with_all_classes(table, choice)


def _with_all_classes(table: Table, choice: Choice) -> Choice:
    if choice.label is None or not 2 < len(files.classes_in(table, choice.label)) <= MOST_CLASSES:
        return choice
    return replace(choice, multiclass=True)


def _content(request: ImportRequest, progress: Progress) -> Scene | Table:
    if isinstance(request.source, Path):
        table = files.read_file(request.source, request.reading, progress)
    else:
        table = files.read_text(request.source, request.reading, progress)
    if isinstance(table, Scene):
        return table
    table = files.aligned(table, request.precedent)
    if request.labels:
        try:
            table = files.with_labels(
                table, partial(files.read_file, request.labels), request.reading
            )
        except FileError as error:
            raise FileError(f"{request.labels.name}: {error}") from None
    conditions = [Condition.parse(text) for text in request.where.split(";") if text.strip()]
    return files.filtered(table, conditions)


def _first_choice(table: Table, request: ImportRequest) -> Choice:
    known, trained = request.precedent, request.trained
    if known is None or trained is None:
        return _same_roles(table, request.replaced) or Choice()
    return files.carried_over(known.following(trained), table, chosen=False)


def _guess(table: Table, request: ImportRequest) -> Choice:
    trained = request.trained
    if trained:
        return files.guess_test(table, trained, request.precedent)
    return _same_roles(table, request.replaced) or likely(table)


def _same_roles(table: Table, old: Document | None) -> Choice | None:
    """Those of the old points, if the table has the headings that a copy of them would have."""
    if old is None:
        return None
    header, order = point_header(old)
    names = [column.name for column in table.columns]
    if names[: len(header)] != header or names[len(header) :] not in ([], [weight_heading(header)]):
        return None
    roles, task = old.points.roles, old.model.task
    choice = Choice(
        task,
        order.index(roles.across),
        None if roles.up is None else order.index(roles.up),
        len(order) if len(header) > len(order) else None,
        inputs=roles.inputs and tuple(map(order.index, roles.inputs_for(task))),
        weights=len(header) if len(names) > len(header) else None,
        labelled=len(header) > len(order) or task == "regress",
    )
    return _with_all_classes(table, choice)


def _test_sheet(request: ImportRequest, first: Table, progress: Progress) -> Table:
    """A sheet that does not hold the training points, and if possible one that is called test."""
    for name in sorted(first.sheets, key=lambda name: "test" not in name.lower()):
        with suppress(FileError):
            reading = replace(request.reading, sheet=name)
            table = _content(replace(request, reading=reading), progress)
            if isinstance(table, Table) and not _holds_training_points(table, request, progress):
                return table
    return first


def _holds_training_points(table: Table, request: ImportRequest, progress: Progress) -> bool:
    """Most of them, as some may have been moved, added or left out since."""
    assert request.trained is not None
    try:
        values = points_of(table, _guess(table, request), request, progress).document.points.values
    except FileError:
        return False
    rows = set(map(tuple, values.tolist()))
    shared = np.array([tuple(row) in rows for row in request.trained.points.values.tolist()])
    return bool(2 * shared.sum() > len(shared) and 2 * len(values) > len(shared))
