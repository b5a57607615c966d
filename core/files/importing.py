"""From a table and a choice to points."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from marginlab.dataset import Dataset, Roles
from marginlab.document import Document
from marginlab.files import classes, limits
from marginlab.files.choice import Choice, settle_columns
from marginlab.files.classes import LEFT_OUT, MISSING, Sorting
from marginlab.files.coordinates import coordinates, optional_coordinates, weights_in
from marginlab.files.errors import FileError, Listener, Remark, unheard
from marginlab.files.inputs import is_index
from marginlab.files.table import Table
from marginlab.files.totals import remark_on_totals
from marginlab.solvers.arrays import Floats, Mask
from marginlab.solvers.model import Model
from marginlab.wording import counted, listed, quoted

BY_THE_RULES = Choice()
FIRST_MODELS = {"classify": Model(), "regress": Model(task="regress", method="ridge")}
MOST_OTHERS, MOST_OTHER_CELLS = 200, 2_000_000  # of the columns that are kept and not in use
_HAS_GAPS = "as some points have no number there. Choosing such a column skips those rows"


def to_document(
    table: Table, choice: Choice = BY_THE_RULES, remark: Listener = unheard
) -> Document:
    """Raises NeedsChoice where the table is not obvious and the choice does not settle it."""
    choice = settle_columns(table, choice, remark)

    def sort(label: int) -> Sorting:
        if not choice.classes and (choice.multiclass or not choice.labelled):
            return classes.all_classes(table, label)
        labels = classes.labels_of(table.columns[label], *choice.classes)
        signs = classes.signs_for(table, label, choice.positive, choice.negative)
        return Sorting.by_signs(labels, signs if choice.labelled else [max(s, 0) for s in signs])

    document, kept = document_of(table, choice, sort, remark)
    points, order = document.points, in_use(choice)
    if choice.keep_others and (others := _others(table, choice, kept, remark)):
        columns = dict(sorted((dict(zip(order, points.values.T, strict=True)) | others).items()))
        points, order = _arranged(table, choice, columns, points), [*columns]
    elif choice.inputs is None or len(table.columns) <= 3 or order == [*range(len(order))]:
        return document
    # Columns with no names go by their numbers in the file, not by those among the ones kept.
    return replace(document, points=replace(points, columns=tuple(map(table.title, order))))


def in_use(choice: Choice) -> list[int]:
    """The columns of a settled choice that are fitted or plotted, the inputs first."""
    return [i for i in dict.fromkeys((*choice.fitted, choice.x, choice.y)) if i is not None]


def document_of(
    table: Table, choice: Choice, sort: Callable[[int], Sorting], remark: Listener
) -> tuple[Document, Mask]:
    """The columns `in_use`, and which rows gave points. `sort` is asked about the label column."""
    limits.check_cells(len(table) * len(in_use(choice)))
    columns = {index: coordinates(table, index, choice, remark) for index in in_use(choice)}
    labels, names, label_column = np.ones(len(table), np.intp), Dataset().classes, None
    if choice.label is not None:
        sorting, label_column = sort(choice.label), table.columns[choice.label].name
        labels, names = sorting.rows, sorting.names
        _remark_on_missing_labels(table, choice.label, sorting.labels, remark)
        if len(names) > 2:
            _remark_on_likely_slips(sorting.labels.classes, remark)
    wanted = labels != LEFT_OUT
    weights = weights_in(table, choice, wanted, remark)
    complete = (labels != MISSING) & ~np.isnan([*columns.values(), weights]).any(axis=0)
    if not (kept := wanted & complete).any():
        raise FileError("No row has a value in every one of the columns and classes used.")
    remark_on_totals(table, kept, choice.label, remark)
    points = Dataset(
        labels=labels[kept], weights=weights[kept], classes=names, label_column=label_column
    )
    document = Document(
        points=_arranged(table, choice, {i: each[kept] for i, each in columns.items()}, points),
        model=FIRST_MODELS[choice.task or "classify"],
        skipped_rows=int((wanted & ~complete).sum()),
    )
    return document, kept


def _arranged(
    table: Table, choice: Choice, columns: Mapping[int, Floats], points: Dataset
) -> Dataset:
    """The points with these of the table's columns, in this order."""
    assert choice.x is not None
    place = {index: place for place, index in enumerate(columns)}
    roles = Roles(place[choice.x], None if choice.y is None else place[choice.y])
    inputs = tuple(place[index] for index in choice.fitted)
    is_plotted = inputs == roles.plotted_inputs(choice.task or "classify")
    return replace(
        points,
        values=np.column_stack([*columns.values()]),
        columns=tuple(table.columns[index].name for index in columns),
        dated=tuple(place[index] for index in columns if table.columns[index].dated),
        roles=roles if is_plotted else replace(roles, inputs=inputs),
    )


def _others(table: Table, choice: Choice, kept: Mask, remark: Listener) -> dict[int, Floats]:
    """The columns that are not in use, if they have a number or a date for every point."""
    taken = {*in_use(choice), choice.label, choice.weights}
    free = [(i, c) for i, c in enumerate(table.columns) if i not in taken and c.role == "data"]
    offered = [i for i, column in free if column.dated or (column.numeric and not is_index(column))]
    room = min(MOST_OTHERS, MOST_OTHER_CELLS // len(table))
    found = {i: optional_coordinates(table, i, choice)[kept] for i in offered[:room]}
    flawed = [index for index, values in found.items() if np.isnan(values).any()]
    _remark_on_columns(table, flawed, _HAS_GAPS, remark)
    _remark_on_columns(table, offered[room:], "as the table is so large", remark)
    return {index: values for index, values in found.items() if index not in flawed}


def _remark_on_columns(table: Table, columns: Sequence[int], why: str, remark: Listener) -> None:
    if columns:
        titles = listed([quoted(table.title(index)) for index in columns], most=5)
        remark(Remark(f"{titles} {'was' if len(columns) == 1 else 'were'} left out, {why}."))


def _remark_on_likely_slips(found: Sequence[classes.Class], remark: Listener) -> None:
    """A stray full stop makes a class of its own, which nobody may notice among several."""
    first: dict[classes.Key, str] = {}
    for each in found:
        alike = first.setdefault(classes.key_of(each.text.rstrip(".,;:")), each.text)
        if alike != each.text and not each.exact:
            remark(Remark(f"{quoted(alike)} and {quoted(each.text)} were read as two classes."))


def _remark_on_missing_labels(
    table: Table, column: int, labels: classes.Labels, remark: Listener
) -> None:
    """NA may be North America, and blanks may be what is left of merged cells."""
    if not (missing := np.flatnonzero(labels.codes < 0).tolist()):
        return
    cells, names = table.columns[column].cells(), [each.text for each in labels.classes]
    count = sum(cells[row] == "NA" for row in missing)
    are_codes = all(name.isupper() and 1 < len(name) < 5 for name in names)
    if count and (are_codes or (len(names) == 1 and names[0].isalpha())):
        text = f"{quoted('NA')} in {counted(count, 'row')} was read as missing, not as a class."
        remark(Remark(text, "classes"))
    elif 2 * len(missing) >= len(table):
        remark(Remark(f"There is no label in {len(missing):,} of the {len(table):,} rows."))
