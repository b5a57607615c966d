"""Finds the table among rows of cells: past titles and comments, under its header."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from marginlab.files import limits
from marginlab.files.column import Column, Role
from marginlab.files.content import AS_IT_SHOWS, Reading
from marginlab.files.errors import FileError, Remark
from marginlab.files.first_row import could_be_names, must_be_names
from marginlab.files.numerals import (
    SPREADSHEET_ERROR,
    Decimal,
    is_missing,
    is_number,
    resembles_a_number,
    unguard_heading,
)
from marginlab.files.shape import RowShape, shape_of
from marginlab.files.table import Heading, Row, Table, table_of
from marginlab.files.totals import without_totals
from marginlab.wording import counted, quoted

HEAD_ROWS, HEAD_CELLS = 5000, 100_000  # the header is looked for this far

# A colour such as #1f77b4 and a spreadsheet's #N/A are values.
COMMENT = re.compile(rf"\s*(?!{SPREADSHEET_ERROR.pattern})(?:#(?![0-9a-fA-F]{{6}}\b)|%|//)")
_UNIT = re.compile(r"[(\[].*[)\]]|[kcmµn]?[mgslVAWN]|k?Hz|°?[CFK]|min|h|days|years|[-%$€£°]?")
_INDEX_NAME = re.compile(r"Unnamed: 0(\.\d+)?|\.\.\.1|rownames|row\.names")
_ORANGE_NAME = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(.+)")  # cD#kind: a discrete class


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
    localised: bool = True  # numbers may be written as in the user's country


def find_table(rows: Iterable[Row], style: Style, reading: Reading = AS_IT_SHOWS) -> Table:
    if reading.bare:
        return _bare_table(rows, style)
    rows = iter(rows)
    head = _head(rows)
    shape = shape_of([cells for _, cells in head if not isinstance(cells, Comment)])
    header, start, remarks = _header_and_start(head, shape, style, reading.header)
    names = _column_names(header, shape, [cells for _, cells in head[start:]])
    body = _body(chain(head[start:], rows), header, shape, len(names), style)
    table = without_totals(_styled_table(list(map(_heading, names)), body, style))
    columns = [column for column in table.columns if column.name or _holds_something(column)]
    table = replace(table, columns=_with_index_marked(columns, has_header=bool(header)))
    return table.remarking(*remarks)


def _styled_table(headings: list[Heading], rows: Iterable[Row], style: Style) -> Table:
    return table_of(
        headings, rows, unit=style.unit, comma_means=style.comma_means, localised=style.localised
    )


def _bare_table(rows: Iterable[Row], style: Style) -> Table:
    filled = (row for row in rows if not isinstance(row[1], Comment) and "".join(row[1]).strip())
    first = list(islice(filled, 1))
    width = len(first[0][1]) if first else 0

    def checked(row: Row) -> Row:
        if len(row[1]) != width:
            raise _misfit(row, RowShape(width, width, [], []), style)
        return row

    return _styled_table([Heading(None)] * width, map(checked, chain(first, filled)), style)


def _header_and_start(
    head: list[Row], shape: RowShape, style: Style, has_header: bool | None
) -> tuple[list[str], int, list[Remark]]:
    """The names, the place in `head` where the data starts, and any doubt about the two."""
    start = _first_data_row(head, shape, numbered_names=has_header is not False)
    line, first = head[start]
    header = _header(head[:start], shape, line)
    if has_header is False:
        return [], start - (bool(header) and head[start - 1][1] is header), []
    below = [cells for _, cells in head[start + 1 :] if not isinstance(cells, Comment)]
    if not below or (header and not must_be_names(first, below, shape)):  # years under a title
        return header, start, []
    if has_header:
        return first, start + 1, []
    shown = f"{style.unit.capitalize()} {line}, {quoted(style.separator.join(first))},"
    if not header and must_be_names(first, below, shape):
        return first, start + 1, [Remark(f"{shown} was read as the columns' names.", "header")]
    doubt = Remark(f"{shown} was read as data, but may be the columns' names.", "header")
    return header, start, [doubt] if header or could_be_names(first, below, shape) else []


def _heading(name: str | None) -> Heading:
    if not (match := _ORANGE_NAME.fullmatch(name or "")):
        return Heading(name)
    flags = set(match[1])
    role: Role = "class" if "c" in flags else "aside" if flags & set("miwS") else "data"
    return Heading(match[2], role)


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


def _first_data_row(head: list[Row], shape: RowShape, *, numbered_names: bool) -> int:
    rows = [(i, cells) for i, (_, cells) in enumerate(head) if not isinstance(cells, Comment)]
    sound = (k for k, (_, cells) in enumerate(rows) if shape.is_data(cells))
    flawed = (k for k, (_, cells) in enumerate(rows) if shape.is_flawed_data(cells))
    first = next(chain(sound, flawed), 0)
    while first and not (numbered_names and shape.is_numbered_header(rows[first - 1][1])):
        above = rows[first - 1][1]
        if not shape.is_flawed_data(above) and not (first > 1 and shape.has_a_label(above)):
            break
        first -= 1
    if numbered_names and first + 1 < len(rows) and shape.is_numbered_header(rows[first][1]):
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
    # A name in two merged cells stands in both rows.
    are_units = all(_UNIT.fullmatch(cell) or cell in upper for cell in lower) and not named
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
