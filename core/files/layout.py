"""Finds the table among rows of cells: past titles and comments, under its header."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from marginlab.files import limits
from marginlab.files.errors import FileError, counted, quoted
from marginlab.files.numerals import (
    Decimal,
    is_missing,
    is_number,
    resembles_a_number,
    unguard_heading,
)
from marginlab.files.shape import RowShape, shape_of
from marginlab.files.table import Column, Heading, Row, Table, table_of

HEAD_ROWS, HEAD_CELLS = 5000, 100_000  # the header is looked for this far

# A colour such as #1f77b4 and a spreadsheet's #N/A are values.
COMMENT = re.compile(r"\s*(?:#(?![0-9a-fA-F]{6}\b|N/A|[A-Z/0]+[!?])|%|//)")
_UNIT = re.compile(r"[(\[].*[)\]]|[kcmµn]?[mgslVAWN]|k?Hz|°?[CFK]|min|h|days|years|[-%$€£°]?")
_INDEX_NAME = re.compile(r"Unnamed: 0(\.\d+)?|\.\.\.1|rownames|row\.names")


class Comment(list[str]):
    """The cells of a comment line. It is no data, but may be the header."""


class Aligned(list[str]):
    """The words of a line. As a header it may mean its `phrases`: "petal length   kind"."""

    phrases: list[str]


@dataclass(frozen=True)
class Style:
    """What the way of separating cells says about the rows."""

    separator: str = ","  # to show a row in a message
    unit: str = "line"
    comma_means: Decimal | None = None  # the decimal mark of 1,234 when nothing else tells
    ragged: bool = False  # rows may stop at their last value


def find_table(rows: Iterable[Row], style: Style) -> Table:
    rows = iter(rows)
    head = _head(rows)
    shape = shape_of([cells for _, cells in head if not isinstance(cells, Comment)])
    start = _first_data_row(head, shape)
    header = _header(head[:start], shape, head[start][0])
    names = _column_names(header, shape, [cells for _, cells in head[start:]])
    body = _body(chain(head[start:], rows), header, shape, len(names), style)
    headings = [Heading(name) for name in names]
    table = table_of(headings, body, unit=style.unit, comma_means=style.comma_means)
    columns = [column for column in table.columns if column.name or _holds_something(column)]
    return replace(table, columns=_with_index_marked(columns, has_header=bool(header)))


def _head(rows: Iterator[Row]) -> list[Row]:
    head: list[Row] = []
    size = 0
    for line, cells in rows:
        limits.check_extent(1, len(cells))
        cells[:] = map(str.strip, cells)
        if not any(cells):
            continue
        if _is_lone_comment(cells):
            cells = Comment(cells)
        if isinstance(cells, Comment) and head and isinstance(head[-1][1], Comment):
            size -= len(head.pop()[1])  # only the last line of a comment can be the header
        head.append((line, cells))
        size += len(cells)
        if len(head) >= HEAD_ROWS or (size > HEAD_CELLS and len(head) > 20):
            break
    return head


def _first_data_row(head: list[Row], shape: RowShape) -> int:
    rows = [(i, cells) for i, (_, cells) in enumerate(head) if not isinstance(cells, Comment)]
    sound = (k for k, (_, cells) in enumerate(rows) if shape.is_data(cells))
    flawed = (k for k, (_, cells) in enumerate(rows) if shape.is_flawed_data(cells))
    first = next(chain(sound, flawed), 0)
    while first and not shape.is_numbered_header(rows[first - 1][1]):
        above = rows[first - 1][1]
        if not shape.is_flawed_data(above) and not (first > 1 and shape.has_a_label(above)):
            break
        first -= 1
    if first + 1 < len(rows) and shape.is_numbered_header(rows[first][1]):
        first += 1
    return rows[first][0]


def _body(
    rows: Iterable[Row], header: list[str], shape: RowShape, width: int, style: Style
) -> Iterator[Row]:
    """The rows of data, all of one width. Lines of prose may follow them, but not part them."""
    prose: list[Row] = []
    for row in rows:
        line, cells = row
        if isinstance(cells, Comment):
            continue
        if len(cells) == width and cells[-1].strip() and cells != header and not prose:
            yield row  # the common case, met a million times
            continue
        cells = [cell.strip() for cell in cells]
        if not any(cells) or cells == header or _is_lone_comment(cells):
            continue
        if _is_prose(cells, shape, style):
            prose.append(row)
            continue
        if prose:
            raise _misfit(prose[0], shape, style)
        if any(cells[width:]) or (len(cells) < shape.used and not style.ragged):
            raise _misfit(row, shape, style)
        yield line, cells[:width] + [""] * (width - len(cells))


def _is_lone_comment(cells: list[str]) -> bool:
    """A comment that has been through a spreadsheet, which pads it or puts it in quotes."""
    return not any(cells[1:]) and bool(COMMENT.match(cells[0]))


def _is_prose(cells: list[str], shape: RowShape, style: Style) -> bool:
    filled = [cell for cell in cells if cell]
    if resembles_a_number(filled[0]) or is_missing(filled[0]) or shape.has_a_label(cells):
        return False
    if style.separator == " ":
        return len(cells) != shape.width and sum(map(is_number, cells)) < 2
    return shape.used > 1 and len(filled) == 1 and bool(cells[0])


def _misfit(row: Row, shape: RowShape, style: Style) -> FileError:
    line, cells = row
    text = style.separator.join(cells).rstrip(style.separator)
    count = len(cells) if len(cells) != shape.width else sum(map(bool, cells))
    return FileError(
        f"{style.unit.capitalize()} {line} has {counted(count, 'value')} where the other rows "
        f"have {shape.used}: {quoted(text)}."
    )


def _holds_something(column: Column) -> bool:
    return any(column.cells(1)) or any(column.cells())


def _with_index_marked(columns: list[Column], *, has_header: bool) -> tuple[Column, ...]:
    first, *others = columns
    if first.name or len(others) < 2:
        return tuple(columns)
    numbers = first.numbers()
    if has_header:
        is_index = not first.numeric or np.array_equal(numbers, numbers.round())
        return (replace(first, role="aside") if is_index else first, *others)
    # With no header, 1, 2, 3, … may just as well be the x values.
    counts = len(numbers) > 2 and any(
        np.array_equal(numbers, np.arange(start, start + len(numbers))) for start in (0, 1)
    )
    ends_in_labels = len(others) == 2 and len(set(others[-1].cells())) <= 2
    return (replace(first, role="spare") if counts and not ends_in_labels else first, *others)


def _header(above: list[Row], shape: RowShape, data_line: int) -> list[str]:
    """The row of names, from those just above the data. There may be units or groups as well."""
    written = [row for row in above if not isinstance(row[1], Comment)]
    candidates = [(line, _as_header(cells, shape)) for line, cells in written[-2:]]
    lower_line, lower = candidates[-1] if candidates else (0, [])
    if not lower or (len(lower) < shape.used and lower_line + 1 < data_line):  # only a title
        return _commented_header(above[-1][1], shape) if above else []
    upper_line, upper = candidates[0]
    complete = len(upper) >= len(lower) and len({*upper} - {""}) >= len({*lower} - {""})
    named = {"x", "y"} <= {cell.lower() for cell in lower}
    are_units = all(map(_UNIT.fullmatch, lower)) and not named
    return upper if complete and are_units and lower_line == upper_line + 1 else lower


def _as_header(cells: list[str], shape: RowShape) -> list[str]:
    if isinstance(cells, Aligned) and len(cells) > len(cells.phrases) == shape.used:
        return cells.phrases
    if len(cells) == shape.used + 1 and cells[0].endswith(":"):  # as in "Data:  y  x"
        return cells[1:]
    filled = sum(map(bool, cells))
    long_enough = len(cells) >= shape.used - 1 and filled >= min(2, shape.used)
    return cells if long_enough else []


def _commented_header(cells: list[str], shape: RowShape) -> list[str]:
    """The names in a line such as "# x y label", which NumPy and gnuplot users write."""
    if not isinstance(cells, Comment):
        return []
    names = [cells[0].lstrip("#").strip() if cells[0] != "%" else "", *cells[1:]]
    if len(names) > shape.used and not names[0]:
        names = names[1:]
    fits = len(names) >= shape.used and not any(names[shape.width :])
    return names if fits and not any(map(is_number, names)) and any(names[1:]) else []


def _column_names(header: list[str], shape: RowShape, data: list[list[str]]) -> list[str | None]:
    names: list[str | None] = [unguard_heading(cell) for cell in header]
    if header and len(header) == shape.used - 1 and _has_row_names(data, shape):
        names.insert(0, None)
    if names and _INDEX_NAME.fullmatch(names[0] or ""):
        names[0] = None
    return names + [None] * (shape.width - len(names))


def _has_row_names(data: list[list[str]], shape: RowShape) -> bool:
    """R gives them no heading. They are distinct, and are words or count from 1."""
    rows = [cells for cells in data if len(cells) >= shape.used and not isinstance(cells, Comment)]
    firsts = [cells[0] for cells in rows]
    if len(set(firsts)) < len(firsts) or 0 not in shape.numeric:
        return len(set(firsts)) == len(firsts)
    # Under a title of two words, they may be the x of x, y and a label.
    has_labels = shape.used == 3 and len({cells[2] for cells in rows}) <= 2 < len(rows)
    return all(map(str.isdecimal, firsts)) and not has_labels
