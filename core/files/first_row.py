"""Whether a first row with numbers in it, such as years, holds the columns' names."""

from collections.abc import Sequence
from itertools import pairwise

from marginlab.files.numerals import is_number, is_word, resembles_a_number, unit_of
from marginlab.files.shape import SAMPLE_ROWS, RowShape

Rows = Sequence[Sequence[str]]


def must_be_names(first: Sequence[str], below: Rows, shape: RowShape) -> bool:
    """Years in step, or shares such as 25% and 75%, over columns that hold nothing of the kind."""
    names = shape.under_numbers(first)
    values = [cell for cells in below[:SAMPLE_ROWS] for cell in shape.under_numbers(cells)]
    if len(names) < 2 or len(below) < 2:
        return False
    if all(map(unit_of, names)):
        return not any(map(unit_of, values))
    if not all(map(_is_year, names)) or any(map(_is_year, values)):
        return False
    steps = {abs(int(later) - int(earlier)) for earlier, later in pairwise(names)}
    return steps in ({1}, {5}, {10})


def could_be_names(first: Sequence[str], below: Rows, shape: RowShape) -> bool:
    names, below = shape.under_numbers(first), below[:SAMPLE_ROWS]
    if len(names) > 1 and names == list(map(str, range(len(names)))):  # as pandas numbers them
        return True
    if any(is_word(cell) and not resembles_a_number(cell) for cell in names):
        return True
    columns = [[cells[k] for cells in below if k < len(cells)] for k in range(len(first))]
    years = [k for k in shape.numeric if k < len(first) and _is_year(first[k])]
    if len(years) == len(names) and any(not any(map(_is_year, columns[k])) for k in years):
        return True
    return any(map(_heads_classes, first, columns))


def _is_year(cell: str) -> bool:
    return len(cell) == 4 and cell.isdecimal() and 1800 <= int(cell) <= 2100


def _heads_classes(cell: str, column: Sequence[str]) -> bool:
    """A word that stands above a few others, each met again and again, and is none of them."""
    classes = {each.casefold() for each in column}
    are_classes = 1 < len(classes) <= len(column) / 3 and not any(map(is_number, classes))
    return are_classes and is_word(cell) and cell.casefold() not in classes
