"""Labels or targets that come in a file of their own, row for row."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from marginlab.document import Scene
from marginlab.files.column import Column, TextColumn, join
from marginlab.files.content import Reading
from marginlab.files.decimal_marks import with_marks
from marginlab.files.errors import FileError, NeedsChoice
from marginlab.files.label_column import LABEL_NAMES
from marginlab.files.numerals import is_word
from marginlab.files.table import Table
from marginlab.wording import counted, quoted


def with_labels(table: Table, read: Callable[[Reading], Scene | Table], reading: Reading) -> Table:
    """`read` reads the second file, and `reading` is what the user has said about the first."""
    labels, header = read(Reading(encoding=reading.encoding, bare=True)), reading.header
    if isinstance(labels, Scene):
        raise FileError("This is a scene, not a column of labels.")
    if len(labels) == 1 and len(labels.columns) > 1:  # written along one line
        row = [TextColumn(join(labels.preview()[0]))]
        lines = np.repeat(labels.lines, len(labels.columns))
        labels = replace(labels, columns=with_marks(row, ".", localised=False), lines=lines)
    if len(labels) == len(table) + 1 and (header or (header is None and _has_header(labels))):
        names = labels.preview(1)[0]
        named = (replace(c, name=name) for c, name in zip(labels.columns, names, strict=True))
        labels = replace(labels, columns=tuple(named)).only(np.arange(len(labels)) > 0)
    if len(labels) != len(table):
        message = f"There are {len(labels):,} labels for {counted(len(table), 'row')} of points."
        is_one_off = abs(len(labels) - len(table)) == 1
        raise NeedsChoice(message, "header") if is_one_off else FileError(message)
    own = (replace(c, role="data") if c.role == "class" else c for c in table.columns)
    columns = (*own, replace(_label_column(table, labels), role="class"))
    return replace(table, columns=columns, target=len(columns) - 1).remarking(*labels.remarks)


def _has_header(labels: Table) -> bool:
    first, *others = labels.columns[-1].cells()
    return is_word(first) and first not in others


def _label_column(table: Table, labels: Table) -> Column:
    *others, last = labels.columns
    for column in others:
        for index in table.named(column.name or "")[:1]:
            if column.cells() != table.columns[index].cells():
                title = quoted(table.title(index))
                raise FileError(f"The two files differ in {title}, so their rows do not pair up.")
    named = [each for each in labels.columns if (each.name or "").lower() in LABEL_NAMES]
    if len(named) == 1:
        return named[0]
    if len(others) > 1 or (others and not _is_index(table, others[0])):
        raise FileError(f"The labels must be one column, but there are: {labels.listing()}.")
    return last


def _is_index(table: Table, column: Column) -> bool:
    counts = column.numeric and bool(
        np.array_equal(column.numbers()[1:], column.numbers()[:-1] + 1)
    )
    return counts or bool(table.named(column.name or ""))
