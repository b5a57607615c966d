"""Any number of inputs: which columns are all of them, and which is left to be predicted."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from marginlab.files.column import Column
from marginlab.files.errors import Listener, Remark
from marginlab.files.label_column import label_among, label_left_over, looks_like_labels
from marginlab.files.table import Table
from marginlab.wording import quoted

TARGET_NAMES = ("target", "y", "response", "outcome", "label")

_MEASURE = re.compile(r"[-+−]?\d[\d.,]* ?[^\d\s]+")
_INDEX_NAME = re.compile(r"(.*[ _.])?(id|index|no|nr)\.?|row_?(id|names?)?|unnamed: 0|#")


def all_inputs(table: Table, taken: Collection[int | None]) -> list[int]:
    """Every numeric column but those `taken` and an index."""
    free = [(i, c) for i, c in enumerate(table.columns) if i not in taken and c.numeric]
    plain = [i for i, column in free if column.role == "data" and not is_index(column)]
    return plain or [i for i, column in free if column.role == "spare"]


def remark_on_units(table: Table, label: int | None, remark: Listener) -> None:
    """A column of measurements such as 41.1 mm is text, and so is not among all the inputs."""
    for index, column in enumerate(table.columns):
        if index != label and not (column.numeric or column.dated):
            cells = [*filter(None, column.cells(20))]
            if 2 * sum(bool(_MEASURE.fullmatch(cell)) for cell in cells) > len(cells):
                why = "as there are words after the numbers. Move a unit to the column's name"
                remark(Remark(f"{quoted(table.title(index))} was left out, {why}."))


def is_index(column: Column) -> bool:
    """Whether it is called an id or the like, and gives each row a whole number of its own."""
    if not _INDEX_NAME.fullmatch((column.name or "").lower()):
        return False
    numbers = column.numbers()
    return np.array_equal(numbers, numbers.round()) and len(np.unique(numbers)) == len(numbers)


def label_beside(
    table: Table, inputs: Collection[int], classes: Sequence[str], remark: Listener
) -> int | None:
    """The label, where `inputs` are chosen. With none, all but the label will be inputs."""
    free = _left(table, inputs)
    if (stated := _stated(table, free)) is not None or not free:
        return stated
    if inputs and len(free) == 1:
        return free[0]
    if (label := label_left_over(table, free, classes)) is not None:
        return label
    if inputs or len(free) < 2 or sum(not table.columns[i].numeric for i in free) > 1:
        return None
    label = label_among(table, free, classes, remark)
    return label if classes or looks_like_labels(table.columns[label]) else None


def target_beside(table: Table, inputs: Collection[int], remark: Listener) -> int | None:
    """Likewise, what a regression predicts."""
    free = _left(table, inputs)
    if (stated := _stated(table, free)) is not None:
        return stated
    free = [index for index in free if table.columns[index].numeric]
    named = [i for i in free if (table.columns[i].name or "").lower() in TARGET_NAMES]
    if len(named) == 1 or (inputs and len(free) == 1):
        return (named or free)[0]
    if inputs or len(free) < 2:
        return None
    title = quoted(table.title(free[-1]))
    remark(Remark(f"The last column of numbers, {title}, was taken as the target.", "target"))
    return free[-1]


def _left(table: Table, inputs: Collection[int]) -> list[int]:
    usable = (i for i, c in enumerate(table.columns) if c.role in ("data", "class"))
    return [i for i in usable if i not in inputs and not is_index(table.columns[i])]


def _stated(table: Table, free: Sequence[int]) -> int | None:
    """The column that the user has brought as the labels, or that the format marks."""
    marked = [index for index in free if table.columns[index].role == "class"]
    return table.target if table.target in free else marked[0] if len(marked) == 1 else None
