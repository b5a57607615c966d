"""Which column holds the classes, where neither the user nor the format says."""

import math
import re
from collections.abc import Sequence

import numpy as np

from marginlab.files.classes import key_of, labels_of
from marginlab.files.column import Column
from marginlab.files.errors import Listener, Remark
from marginlab.files.table import Table
from marginlab.wording import quoted

MOST_CLASSES = 20
GUESS_ROWS = 2000
LABEL_NAMES = ("label", "labels", "class", "target", "outcome", "species")


def label_left_over(table: Table, free: Sequence[int], classes: Sequence[str]) -> int | None:
    """Among several columns that x and y leave. `classes` are those that the user has named."""
    able = [i for i in free if _could_be_classes(table, i, classes)]
    able = [i for i in able if _holds(table.columns[i], classes)] or able
    named = [i for i in able if _is_called_label(table, i)]
    if len(named) == 1:
        return named[0]
    return able[0] if len(able) == 1 and not table.columns[able[0]].numeric else None


def label_among(table: Table, free: Sequence[int], classes: Sequence[str], remark: Listener) -> int:
    """Among columns of which all but one are coordinates. It is the last, if nothing else tells."""
    columns, last = table.columns, free[-1]
    words = [i for i in free if not (columns[i].numeric or columns[i].dated)]
    if words or _is_called_label(table, last):
        return words[0] if len(words) == 1 else last
    if len(spelled := [i for i in free if columns[i].dated or columns[i].has_units]) == 1:
        column = columns[spelled[0]]
        if _holds(column, classes) if classes else _variety(column) <= 2 < len(table):
            return spelled[0]
    rivals = [i for i in free[:-1] if _rivals(table, i, free) and _holds(columns[i], classes)]
    if not rivals:
        return last
    rival = min(rivals, key=lambda i: (not _is_called_label(table, i), _variety(columns[i])))
    is_named, variety = _is_called_label(table, rival), _variety(columns[last])
    recurs = 2 * variety <= len(table) and (classes or (variety <= MOST_CLASSES and not is_named))
    serves = _holds(columns[last], classes) and (variety <= 2 or recurs)
    taken, other = (last, rival) if serves and rival not in table.named("label") else (rival, last)
    if taken == last or not is_named:
        first, second = (quoted(table.title(index)) for index in (taken, other))
        remark(Remark(f"The label was taken from {first}, but {second} could be it.", "label"))
    return taken


def looks_like_labels(column: Column) -> bool:
    """Whether it holds a few words or a few whole numbers."""
    distinct = set(column.cells(GUESS_ROWS))
    if len(distinct) > MOST_CLASSES or not column.numeric:
        return len(distinct) <= (2 if column.dated else MOST_CLASSES)
    numbers = column.numbers()
    return bool(np.array_equal(numbers, numbers.round(), equal_nan=True))


def is_two_valued(column: Column) -> bool:
    """Whether it can only be two classes: two words, 0 and 1, or −1 and 1."""
    if not looks_like_labels(column) or column.dated:
        return False
    keys = [each.key[0] for each in labels_of(column).classes]
    return keys in ([0, 1], [-1, 1]) if column.numeric else len(keys) == 2


def _could_be_classes(table: Table, index: int, classes: Sequence[str]) -> bool:
    column = table.columns[index]
    if column.dated:
        return False
    if column.numeric:
        is_plain = _variety(column) == 2 or _is_called_label(table, index)
        return is_plain or (bool(classes) and _holds(column, classes))
    return len(table) <= 2 or len(set(column.cells())) < len(table)  # names and ids never recur


def _rivals(table: Table, index: int, free: Sequence[int]) -> bool:
    """Whether a column looks as much like classes as the last does."""
    column = table.columns[index]
    if column.dated or re.fullmatch(r"x_?\d*", (column.name or "").lower()):
        return False
    numbers, variety = column.numbers(), _variety(column)
    if variety > MOST_CLASSES or not np.array_equal(numbers, numbers.round(), equal_nan=True):
        return False
    if _is_called_label(table, index):
        return True
    others = [_variety(table.columns[i]) for i in free if i != index]
    is_tie = variety == others[-1] < max(others) and 3 * variety <= len(table)
    return is_tie or (1 < variety < others[-1] and 2 * variety <= len(table))


def _is_called_label(table: Table, index: int) -> bool:
    name = (table.columns[index].name or "").lower()
    return name in LABEL_NAMES or (name == "y" and not table.named("x"))


def _variety(column: Column) -> int:
    if column.dated:
        return len(set(column.cells()))
    numbers = column.numbers()
    return len(np.unique(numbers[~np.isnan(numbers)]))


def _holds(column: Column, classes: Sequence[str]) -> bool:
    if column.numeric and not column.has_units:  # quicker than making a class of each number
        wanted = (key_of(name)[0] for name in classes)
        return all(math.isfinite(each) and each in column.numbers() for each in wanted)
    found = labels_of(column, *classes).classes if classes else []
    return all(any(each.is_called(name) for each in found) for name in classes)
