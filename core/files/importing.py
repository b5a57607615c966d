"""From a table and a choice to points."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.files import classes
from marginlab.files.choice import Choice, settle_columns
from marginlab.files.coordinates import coordinates
from marginlab.files.errors import FileError, Listener, Remark, counted, quoted, unheard
from marginlab.files.table import Table
from marginlab.files.totals import remark_on_totals
from marginlab.solvers.model import Model

BY_THE_RULES = Choice()
FIRST_MODELS = {"classify": Model(), "regress": Model(task="regress", method="ridge")}

Signed = tuple[classes.Labels, Sequence[int]]  # with each class's sign; 0 leaves a class out


def to_document(
    table: Table, choice: Choice = BY_THE_RULES, remark: Listener = unheard
) -> Document:
    """Raises NeedsChoice where the table is not obvious and the choice does not settle it."""
    choice = settle_columns(table, choice, remark)

    def signed(label: int) -> Signed:
        labels = classes.labels_of(table.columns[label], *choice.classes)
        return labels, classes.signs_for(table, label, choice.positive, choice.negative)

    return document_of(table, choice, signed, remark)


def document_of(
    table: Table, choice: Choice, signed: Callable[[int], Signed], remark: Listener
) -> Document:
    """For a settled choice. `signed` is asked about the label column."""
    assert choice.x is not None and choice.y is not None
    axes = choice.x, choice.y
    xy = np.column_stack([coordinates(table, index, choice, remark) for index in axes])
    row_signs, names = np.ones(len(table)), Dataset().classes
    if choice.label is not None:
        labels, signs = signed(choice.label)
        row_signs, names = labels.spread(signs), classes.class_names(labels.classes, signs)
        _remark_on_missing_labels(table, choice.label, labels, remark)
    wanted = row_signs != 0
    complete = ~np.isnan(xy).any(axis=1) & ~np.isnan(row_signs)
    if not (kept := wanted & complete).any():
        raise FileError("No row has a value in every one of the columns and classes used.")
    remark_on_totals(table, kept, choice.label, remark)
    x, y, label = (None if i is None else table.columns[i].name for i in choice.columns)
    dated = tuple(place for place, index in enumerate(axes) if table.columns[index].dated)
    points = Dataset.from_signs(xy[kept], row_signs[kept])
    return Document(
        points=replace(points, columns=(x, y), classes=names, label_column=label, dated=dated),
        model=FIRST_MODELS[choice.task or "classify"],
        skipped_rows=int((wanted & ~complete).sum()),
    )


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
