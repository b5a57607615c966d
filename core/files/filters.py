"""Keeping only some rows of a table: COLUMN=VALUE, or COLUMN!=VALUE."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from marginlab.files import classes
from marginlab.files.errors import FileError
from marginlab.files.table import Table
from marginlab.solvers.arrays import Mask
from marginlab.wording import listed, quoted


class Condition(NamedTuple):
    column: str  # a name or a number
    value: str
    wanted: bool = True  # False for !=

    @staticmethod
    def parse(text: str) -> "Condition":
        column, equals, value = text.partition("=")
        if not (equals and (name := column.removesuffix("!").strip())):
            raise FileError(f"{quoted(text)} is neither COLUMN=VALUE nor COLUMN!=VALUE.")
        return Condition(name, value.removeprefix("=").strip(), not column.endswith("!"))


def filtered(table: Table, conditions: Sequence[Condition]) -> Table:
    """The rows that meet the conditions. Several values for one column are alternatives."""
    kept, columns = np.ones(len(table), dtype=bool), list(table.columns)
    places = [table.find(each.column) for each in conditions]
    for index in set(places):
        own = [each for each, place in zip(conditions, places, strict=True) if place == index]
        wanted = [_rows_with(table, index, each) for each in own if each.wanted]
        unwanted = [_rows_with(table, index, each) for each in own if not each.wanted]
        kept &= (np.any(wanted, axis=0) if wanted else True) & ~np.any(unwanted, axis=0)
        if len(wanted) == 1 and columns[index].role != "class":  # it is constant now
            columns[index] = replace(columns[index], role="aside")
    if not kept.any():
        raise FileError("No row meets all the conditions.")
    return replace(table, columns=tuple(columns)).only(kept) if conditions else table


def _rows_with(table: Table, index: int, condition: Condition) -> Mask:
    """Values are compared as labels are, so that 1 is 1.0 and Red is red."""
    column, value = table.columns[index], condition.value
    labels = classes.labels_of(column, value)
    codes = [code for code, each in enumerate(labels.classes) if each.is_called(value)]
    rows = np.isin(labels.codes, codes if value else [-1])
    if condition.wanted and not rows.any():
        there = listed([quoted(each.text) for each in labels.classes])
        title = quoted(table.title(index))
        raise FileError(f"No row has {quoted(value)} in {title}. It has: {there or 'nothing'}.")
    return rows
