"""From a table and a choice to points."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from marginlab.dataset import SIGNS, Dataset
from marginlab.document import Document, Scene
from marginlab.files import classes, numerals
from marginlab.files.choice import Choice, guess, settle_columns, with_likely_classes
from marginlab.files.errors import FileError, NeedsChoice, quoted
from marginlab.files.table import SparseColumn, Table
from marginlab.solvers.arrays import Floats
from marginlab.solvers.model import Model

BY_THE_RULES = Choice()
FIRST_MODELS = {"classify": Model(), "regress": Model(task="regress", method="ridge")}


def to_document(table: Table, choice: Choice = BY_THE_RULES) -> Document:
    """Raises NeedsChoice where the table is not obvious and the choice does not settle it."""
    return _document(table, settle_columns(table, choice), None)


def to_test_document(table: Table, trained: Document, choice: Choice = BY_THE_RULES) -> Document:
    """Test points for a document: the columns of the same names, and the same two classes."""
    choice = settle_columns(table, _same_columns(table, trained, choice))
    return _document(table, choice, trained.points)


def guess_test(table: Table, trained: Document) -> Choice:
    """Like `guess`, but with the training points' columns and classes if the table has them."""
    try:
        choice = settle_columns(table, _same_columns(table, trained, BY_THE_RULES))
    except NeedsChoice:
        choice = guess(table, trained.model.task)
    if choice.label is None:
        return choice
    found = classes.labels_of(table.columns[choice.label]).classes
    names = _class_names(trained.points)
    negative, positive = (next((c.text for c in found if c.is_called(n)), None) for n in names)
    if positive is None and negative is None:
        return with_likely_classes(table, choice)
    return replace(choice, positive=positive, negative=negative)


def scene_as_test(scene: Scene, trained: Document) -> Document:
    """The points of a scene as test points, with its classes matched by name."""
    document = replace(scene.document, model=trained.model)
    if trained.model.task == "regress":
        return document
    points = document.points
    swapped = zip(points.classes, reversed(trained.points.classes), strict=True)
    if any(a and b and classes.key_of(a) == classes.key_of(b) for a, b in swapped):
        points = replace(points, labels=1 - points.labels, classes=points.classes[::-1])
        return replace(document, points=points)
    return document


def carried_over(table: Table, choice: Choice, other: Table) -> Choice:
    """A choice for another table: its columns of the same names, or else in the same places."""
    places = [choice.x, choice.y, choice.label]
    found = _namesakes(other, [None if i is None else table.columns[i].name for i in places])
    agree = all(index in (None, place) for index, place in zip(found, places, strict=True))
    if agree and [c.numeric for c in table.columns] == [c.numeric for c in other.columns]:
        return choice
    # A sparse file is only as wide as its last feature that is not zero.
    are_sparse = all(isinstance(each.columns[0], SparseColumn) for each in (table, other))
    if are_sparse and max(choice.x or 0, choice.y or 0) < len(other.columns) - 1:
        return replace(choice, label=None)
    return replace(choice, x=found[0], y=found[1], label=found[2])


def _same_columns(table: Table, trained: Document, choice: Choice) -> Choice:
    choice, points = replace(choice, task=trained.model.task), trained.points
    if any(index is not None for index in (choice.x, choice.y, choice.label)):
        return choice
    x, y, label = _namesakes(table, [*points.columns, points.label_column])
    return replace(choice, x=x, y=y, label=label)


def _namesakes(table: Table, names: list[str | None]) -> list[int | None]:
    found = (table.named(name or "") for name in names)
    return [matches[0] if len(matches) == 1 else None for matches in found]


def _class_names(points: Dataset) -> list[str]:
    return [name or str(sign) for name, sign in zip(points.classes, SIGNS, strict=True)]


def _same_signs(table: Table, found: Sequence[classes.Class], trained: Dataset) -> list[int]:
    negative, positive = _class_names(trained)
    signs = classes.chosen_signs(
        found,
        None if positive == classes.rest_name(negative) else positive,
        None if negative == classes.rest_name(positive) else negative,
    )
    if all(signs):
        return signs
    # Labels that are plain signs, as in a LIBSVM export, serve unless they contradict a name.
    plain = [each.stated_sign or each.key[0] for each in found]
    if all(p in (-1, 1) and s in (0, p) for p, s in zip(plain, signs, strict=True)):
        return [int(sign) for sign in plain]
    strangers = [each for each, sign in zip(found, signs, strict=True) if not sign]
    raise NeedsChoice(
        f"The training points have the classes {quoted(negative)} and {quoted(positive)}, "
        f"but the test points have {classes.listing(table, strangers)}.",
        "classes",
    )


def _axis(table: Table, index: int, choice: Choice) -> Floats:
    column, title = table.columns[index], quoted(table.title(index))
    numbers = column.numbers(choice.decimal)
    if len(flawed := np.flatnonzero(np.isinf(numbers))):
        row = int(flawed[0])
        text = column.cells(row + 1)[row]
        number = numerals.parse(text, choice.decimal or column.decimal or ".")
        fault = "is not a number" if number is None else "is infinite, or too large to hold"
        if number is None and numerals.is_number(text):
            fault = "has another decimal mark than the rest"
        message = f"{table.place(row).capitalize()}: {quoted(text)} in {title} {fault}."
        raise FileError(message) if column.numeric else NeedsChoice(message, "columns")
    if choice.decimal is None and column.decimal is None:
        for row, text in enumerate(column.cells()):
            if numerals.reads_two_ways(text):
                raise NeedsChoice(
                    f"{table.place(row).capitalize()}: {quoted(text)} in {title} could have a "
                    "decimal mark or a thousands separator, and no other value tells which.",
                    "decimal",
                )
    return numbers


def _signs(table: Table, column: int, choice: Choice, trained: Dataset | None) -> list[int]:
    """Of each class in the label column. 0 leaves a class out."""
    if trained is None:
        return classes.signs_for(table, column, choice.positive, choice.negative)
    found = classes.labels_of(table.columns[column]).classes
    if choice.positive is None and choice.negative is None:
        return _same_signs(table, found, trained)
    return classes.chosen_signs(found, choice.positive, choice.negative)


def _document(table: Table, choice: Choice, trained: Dataset | None) -> Document:
    """`trained` is given if these are to be its test points."""
    assert choice.x is not None and choice.y is not None
    xy = np.column_stack([_axis(table, index, choice) for index in (choice.x, choice.y)])
    row_signs, names = np.ones(len(table)), Dataset().classes
    if choice.label is not None:
        signs = _signs(table, choice.label, choice, trained)
        labels = classes.labels_of(table.columns[choice.label])
        row_signs, names = labels.spread(signs), classes.class_names(labels.classes, signs)
    wanted = row_signs != 0
    complete = ~np.isnan(xy).any(axis=1) & ~np.isnan(row_signs)
    if not (kept := wanted & complete).any():
        raise FileError("No row has a value in every one of the columns and classes used.")
    x, y, label = (
        None if index is None else table.columns[index].name
        for index in (choice.x, choice.y, choice.label)
    )
    points = Dataset.from_signs(xy[kept], row_signs[kept])
    return Document(
        points=replace(points, columns=(x, y), classes=names, label_column=label),
        model=FIRST_MODELS[choice.task or "classify"],
        skipped_rows=int((wanted & ~complete).sum()),
    )
